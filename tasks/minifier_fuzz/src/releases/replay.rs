//! Are findings, or seeds, still as recorded?

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::ReplayTarget;
use super::fixes::{Fix, assess, fails_on, followed_release};
use crate::findings::KnownBugs;
use crate::minifier::MinifierSpec;
use crate::process::interrupted;
use crate::runner::{Job, Runner};
use crate::triage::{Examined, Plan, Triager, Witness};
use crate::verdict::{Verdict, bad_input, is_wrong};

/// One target on one minifier.
#[derive(Clone)]
pub struct Replayed {
    pub minifier: String,
    pub verdict: Verdict,
    pub outcome: &'static str,
    /// A failure that nobody has marked known, that was fixed once, or that a seed does not expect.
    pub is_unexpected: bool,
    /// What still fails where the finding's own witness passes.
    pub survivor: Option<Witness>,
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
        let followed = followed_release(minifier);
        let judge = |job: &mut Job, position: u64| {
            let index = indices[position as usize];
            let replayed =
                replay_one(&mut job.triager, &targets[index], followed.as_ref(), accept_published)?;
            Ok(Some((index, replayed)))
        };
        let keep = |(index, replayed): (usize, Replayed)| {
            rows[index].push(replayed);
            Ok(())
        };
        Runner { plan, minifier, jobs }.run(indices.len() as u64, judge, keep)?;
        ensure!(!interrupted(), "interrupted");
    }
    Ok(rows)
}

/// `followed` is the release that a local build follows. What that does too is no news.
fn replay_one(
    triager: &mut Triager,
    target: &ReplayTarget,
    followed: Option<&MinifierSpec>,
    accept_published: bool,
) -> Result<Replayed> {
    let examined = target.examine(triager)?;
    let is_fixed =
        examined.verdict == Verdict::Equivalent && target.can_be_fixed_in(&triager.minifier);
    let Some(finding) = target.finding().filter(|_| is_fixed) else {
        let failing = examined.witness.clone();
        let is_other = match (target.finding(), &failing) {
            (Some(finding), Some(failing)) => KnownBugs::is_other_bug(triager, finding, failing)?,
            _ => false,
        };
        let mut replayed = record(target, &triager.minifier, examined, is_other, accept_published)?;
        if let (Some(release), Some(failing), "other fault") = (followed, failing, replayed.outcome)
        {
            replayed.is_unexpected &= !fails_on(triager, release, &failing)?;
        }
        return Ok(replayed);
    };
    let fix = assess(triager, finding, followed)?;
    let minifier = triager.plan.minifier.clone();
    let unrecorded = |outcome, survivor: Option<Witness>| Replayed {
        verdict: survivor.as_ref().map_or(Verdict::Equivalent, |it| it.failure.clone().into()),
        is_unexpected: survivor.is_some(),
        minifier: minifier.clone(),
        outcome,
        survivor,
    };
    // A checkout keeps its name, and must not count as having had a fix that it never had.
    let is_released = MinifierSpec::is_release(&minifier);
    if is_released || matches!(fix, Fix::Whole(_) | Fix::AnotherBug(_)) {
        record(target, &triager.minifier, examined, false, accept_published)?;
    }
    Ok(match fix {
        Fix::NotYetBroken => unrecorded("not yet broken", None),
        Fix::Incomplete(relative) => unrecorded("incomplete fix", Some(*relative)),
        Fix::AnotherBug(variant) => unrecorded("another bug", Some(*variant)),
        Fix::Whole(right) => {
            target.record(|it| it.witness.passes_on = right.or(it.witness.passes_on.take()))?;
            unrecorded("fixed", None)
        }
    })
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
    if let Some(name) = by_minifier.keys().find(|name| !MinifierSpec::is_release(name)) {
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
    is_other: bool,
    accept_published: bool,
) -> Result<Replayed> {
    let name = minifier.to_string();
    let (fails, is_this_bug) = (
        verdict.failure().is_some(),
        is_wrong(&verdict, target.kind_for(minifier.family)).is_some() && !is_other,
    );
    let regressed =
        fails && is_this_bug && target.finding().is_some_and(|it| it.is_fixed_in(minifier));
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
        is_unexpected: fails && (!is_expected || regressed || is_other_bug),
        verdict,
        outcome,
        survivor: None,
    })
}
