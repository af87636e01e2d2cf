//! `refresh`, and the same work for the findings that another command has just stored.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::arguments::Common;
use super::{Outcome, print, print_json};
use crate::cure::Cure;
use crate::findings::{Finding, Reproduction, Store};
use crate::minifier::MinifierSpec;
use crate::process::{Node, interrupted};
use crate::progress::announce;
use crate::runner::in_order;
use crate::triage::{Engines, Origin, Triager, Witness};
use crate::verdict::bad_input;

type Stored = (Store, Finding);

pub fn refresh(names: &[PathBuf], again: bool, common: &Common) -> Result<Outcome> {
    let mut chosen = Vec::new();
    if names.is_empty() {
        chosen = Store::open_existing(common.out())?.starting_with("")?;
    }
    for name in names {
        let found = Store::select(name, common.out())?;
        if found.is_empty() {
            return Err(bad_input!(
                "{} is no finding in {}",
                name.display(),
                common.out().display()
            ));
        }
        chosen.extend(found);
    }
    find_cures(&chosen, again, common)?;
    let mut by_minifier = BTreeMap::<&str, Vec<&Stored>>::new();
    for stored in chosen.iter().filter(|(_, it)| it.can_be_reproduced() && (again || is_due(it))) {
        by_minifier.entry(stored.1.newest_failing()).or_default().push(stored);
    }
    let (mut run, mut left) = (0, Vec::new());
    for (name, findings) in by_minifier {
        // Findings come from other people's machines too, and must not choose what runs on this one.
        if !MinifierSpec::is_release(name) && common.minifier_spec()? != Some(name) {
            announce(&format!("{name:?} is a local minifier: to run it, give it as --minifier."));
            left.extend(findings.iter().map(|(_, it)| it.id.clone()));
            continue;
        }
        let missed =
            reproduce(&findings, &MinifierSpec::resolve(name)?, Node::require("refresh")?, common)?;
        ensure!(!interrupted(), "interrupted");
        missed
            .iter()
            .for_each(|id| announce(&format!("{id} does not fail on {name} as recorded.")));
        run += findings.len() - missed.len();
        left.extend(missed);
    }
    chosen.iter().try_for_each(|(store, it)| store.write_views(&it.id))?;
    match common.json {
        true => print_json(
            &json!({"written": chosen.len(), "reproduced": run, "not_reproduced": left}),
        )?,
        false => {
            print(&format!("Issue texts written: {}. Findings run again: {run}.", chosen.len()))?
        }
    }
    Ok(Outcome {
        incomplete: (!left.is_empty()).then_some("some findings were not reproduced"),
        ..Outcome::default()
    })
}

/// Diagnoses each witness that has no cure on the build that it is from. With `--minifier`, those
/// of that minifier are diagnosed there instead, which gives places to a release that has none.
fn find_cures(chosen: &[Stored], again: bool, common: &Common) -> Result<()> {
    let given = common.minifier_spec()?;
    let family = given.map(MinifierSpec::family_of).transpose()?;
    let mut by_minifier = BTreeMap::<&str, Vec<(&Stored, &Witness)>>::new();
    for stored in chosen {
        for witness in stored.1.witnesses().filter(|it| it.reduced) {
            let other = given.filter(|_| family == Some(witness.family));
            let lacks = |it: &Cure| other.is_some() && it.conditions.is_none();
            if (again || witness.cure.as_ref().is_none_or(lacks))
                && (other.is_some() || MinifierSpec::is_release(&witness.minifier))
            {
                let name = other.unwrap_or(&witness.minifier);
                by_minifier.entry(name).or_default().push((stored, witness));
            }
        }
    }
    for (name, witnesses) in by_minifier {
        let minifier = &MinifierSpec::resolve(name)?;
        let plan = common.plan_for(Origin::Files, minifier);
        let diagnose = |triager: &mut Triager, task: u64| {
            let (stored, witness) = witnesses[task as usize];
            Ok(Some((stored, triager.diagnose_again(witness)?)))
        };
        let keep = |((store, finding), diagnosed): (&Stored, Witness)| {
            store.update(&finding.id, |it| {
                let mut all = std::iter::once(&mut it.witness).chain(&mut it.variants);
                if let Some(own) = all.find(|it| it.is_identical(&diagnosed)) {
                    (own.cure, own.blame) = (diagnosed.cure, diagnosed.blame);
                }
            })
        };
        let start = || Triager::new(&plan, minifier);
        in_order(common.jobs(), witnesses.len() as u64, start, diagnose, keep)?;
        ensure!(!interrupted(), "interrupted");
    }
    Ok(())
}

fn is_due(finding: &Finding) -> bool {
    finding.reproduction().is_none_or(|it| it.minifier != finding.newest_failing())
}

/// Makes the issue texts of those of `ids` ready that are new, and were just seen on `minifier`.
pub fn prepare_new<'a>(
    ids: impl IntoIterator<Item = &'a String>,
    store: &Store,
    minifier: &MinifierSpec,
    common: &Common,
) -> Result<()> {
    let mut due = Vec::new();
    for id in ids {
        let is_wanted = |it: &Finding| {
            !it.is_known()
                && it.can_be_reproduced()
                && is_due(it)
                && it.newest_failing() == minifier.to_string()
        };
        due.extend(store.find(id)?.filter(is_wanted).map(|it| (store.clone(), it)));
    }
    if due.is_empty() || common.engine == Engines::Quickjs || interrupted() {
        return Ok(());
    }
    Node::find()
        .map_or(Ok(()), |node| reproduce(&Vec::from_iter(&due), minifier, node, common).map(drop))
}

/// Returns the ids of those that did not fail.
fn reproduce(
    findings: &[&Stored],
    minifier: &MinifierSpec,
    node: &Node,
    common: &Common,
) -> Result<Vec<String>> {
    let (plan, mut missed) = (common.plan_for(Origin::Files, minifier), Vec::new());
    let make = |triager: &mut Triager, task: u64| {
        let stored = findings[task as usize];
        Ok(Some((stored, Reproduction::make(&stored.1.witness, triager, node)?)))
    };
    let keep = |((store, finding), made): (&Stored, Option<Reproduction>)| {
        missed.extend(made.is_none().then(|| finding.id.clone()));
        store.update(&finding.id, |it| it.reproduction = made.or(it.reproduction.take()))
    };
    in_order(common.jobs(), findings.len() as u64, || Triager::new(&plan, minifier), make, keep)?;
    Ok(missed)
}
