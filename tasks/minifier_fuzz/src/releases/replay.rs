//! Are findings, or seeds, still as recorded?

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::ReplayTarget;
use crate::minifier::MinifierSpec;
use crate::process::interrupted;
use crate::runner::{Job, Runner};
use crate::triage::{Examined, Plan};
use crate::verdict::{Verdict, bad_input, is_wrong};

/// One target on one minifier.
#[derive(Clone)]
pub struct Replayed {
    pub minifier: String,
    pub verdict: Verdict,
    pub outcome: &'static str,
    /// A failure that nobody has marked known, that was fixed once, or that a seed does not expect.
    pub is_news: bool,
}

/// For each target, its result on each of `minifiers`, or else on the one that it was recorded on.
pub fn replay(
    targets: &[ReplayTarget],
    minifiers: &[String],
    plan: &Plan,
    jobs: usize,
    accept_published: bool,
) -> Result<Vec<Vec<Replayed>>> {
    let mut rows = vec![Vec::new(); targets.len()];
    for (name, indices) in assign(targets, minifiers)? {
        let minifier = &MinifierSpec::resolve(name)?;
        let judge = |job: &mut Job, position: u64| {
            let index = indices[position as usize];
            Ok(Some((index, targets[index].examine(&mut job.triager)?)))
        };
        let keep = |(index, examined): (usize, Examined)| {
            rows[index].push(record(&targets[index], minifier, examined, accept_published)?);
            Ok(())
        };
        Runner { plan, minifier, jobs }.run(indices.len() as u64, judge, keep)?;
        ensure!(!interrupted(), "interrupted");
    }
    expose_variants(targets, &mut rows);
    Ok(rows)
}

/// A variant that still fails where its finding is fixed has a cause of its own.
fn expose_variants(targets: &[ReplayTarget], rows: &mut [Vec<Replayed>]) {
    let mut fixed_on = Vec::new();
    for (target, cells) in targets.iter().zip(rows) {
        if !target.is_variant {
            fixed_on = cells
                .iter()
                .filter(|it| it.outcome == "fixed")
                .map(|it| it.minifier.clone())
                .collect();
        }
        for cell in cells
            .iter_mut()
            .filter(|it| it.outcome == "still fails" && fixed_on.contains(&it.minifier))
        {
            (cell.outcome, cell.is_news) = ("another bug", true);
        }
    }
}

/// Each minifier to run, and the targets that it gets.
fn assign<'a>(
    targets: &'a [ReplayTarget],
    minifiers: &'a [String],
) -> Result<Vec<(&'a str, Vec<usize>)>> {
    if !minifiers.is_empty() {
        return Ok(minifiers
            .iter()
            .map(|name| (name.as_str(), (0..targets.len()).collect()))
            .collect());
    }
    let mut by_minifier = BTreeMap::<&str, Vec<usize>>::new();
    for (index, target) in targets.iter().enumerate() {
        by_minifier.entry(&target.minifier).or_default().push(index);
    }
    // Findings come from other people's machines too, and must not choose what runs on this one.
    if let Some(name) = by_minifier.keys().find(|name| !MinifierSpec::is_published(name)) {
        return Err(bad_input!(
            "a record names a local minifier, {name:?}: to run it, give it as --minifier"
        ));
    }
    Ok(by_minifier.into_iter().collect())
}

fn record(
    target: &ReplayTarget,
    minifier: &MinifierSpec,
    Examined { verdict, witness, .. }: Examined,
    accept_published: bool,
) -> Result<Replayed> {
    let name = minifier.to_string();
    let (fails, is_this_bug) = (
        verdict.failure().is_some(),
        is_wrong(&verdict, target.kind_for(minifier.family)).is_some(),
    );
    let regressed = fails
        && is_this_bug
        && !target.is_variant
        && target.finding().is_some_and(|it| it.is_fixed_in(minifier));
    target.record(|finding| {
        if regressed {
            finding.regressions.insert(name.clone());
        } else if is_this_bug || !fails {
            finding.regressions.remove(&name);
            finding.replays.insert(name.clone(), verdict.name().to_owned());
        }
        if let Some(again) =
            witness.filter(|it| is_this_bug && it.is_from_build_of(&finding.witness))
        {
            let blame = again.blame.filter(|_| finding.witness.reduced);
            finding.witness.blame = blame.or(finding.witness.blame.take());
        }
    })?;
    let outcome = match (&verdict, target.can_be_fixed_in(minifier)) {
        _ if regressed => "regressed",
        (Verdict::Failed(_), _) if !is_this_bug => "other fault",
        (Verdict::Failed(_), true) => "still fails",
        (Verdict::Failed(_), false) => "fails",
        (Verdict::Equivalent, true) => "fixed",
        (Verdict::Equivalent, false) => "passes",
        _ => verdict.name(),
    };
    let is_expected = target.finding().map_or(target.verdict == "failed", |it| {
        it.is_accepted(accept_published && !it.is_regression_on(minifier))
    });
    let is_other_bug = !is_this_bug && target.belongs_to(minifier.family);
    Ok(Replayed {
        minifier: name,
        is_news: fails && (!is_expected || regressed || is_other_bug),
        verdict,
        outcome,
    })
}
