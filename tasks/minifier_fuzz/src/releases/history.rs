//! The same cases on a range of releases: what each release broke, and what it fixed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use anyhow::Result;
use semver::Version;

use super::Selection;
use super::bisect::{AffectedReleases, Bisection, Outputs, Suspect, open_release};
use crate::findings::{Finding, Span, Store};
use crate::process::interrupted;
use crate::runner::{Job, Runner, Source};
use crate::syntax::features;
use crate::triage::{Constraints, Origin, Plan, Triager, Witness};
use crate::verdict::is_wrong;

/// A bug, told from others by its witness and by the releases that it affects.
pub struct DatedBug {
    pub witness: Witness,
    pub spans: Vec<Span>,
    pub count: u64,
}

#[derive(Default)]
pub struct Sweep {
    /// The releases that ran, oldest first.
    pub ran: Vec<Version>,
    pub unloadable: Vec<Version>,
    pub outputs: u64,
    pub executed: u64,
    pub inconclusive: u64,
    pub bugs: Vec<DatedBug>,
}

pub struct History<'a> {
    pub plan: &'a Plan,
    pub source: &'a Source,
    pub numbers: Range<u64>,
    pub jobs: usize,
}

/// What one release made of one case.
#[derive(Default)]
struct Judged {
    wrong: Option<bool>,
    executed: bool,
    witnesses: Vec<Witness>,
}

impl History<'_> {
    pub fn sweep(&self, releases: &[Version], mut progress: impl FnMut(&Version)) -> Result<Sweep> {
        let (mut sweep, outputs) = (Sweep::default(), Outputs::default());
        let mut witnesses = BTreeMap::<(String, String), (Witness, u64)>::new();
        for version in releases.iter().take_while(|_| !interrupted()) {
            progress(version);
            let Some(minifier) = &open_release(self.plan.family, version)? else {
                sweep.unloadable.push(version.clone());
                continue;
            };
            let count = |judged: Judged| {
                sweep.outputs += 1;
                sweep.executed += u64::from(judged.executed);
                sweep.inconclusive += u64::from(judged.wrong.is_none());
                for witness in judged.witnesses {
                    let key = (witness.shape_id(), witness.case.source.clone());
                    witnesses.entry(key).or_insert((witness, 0)).1 += 1;
                }
                Ok(())
            };
            let Range { start, end } = self.numbers;
            let judge = |job: &mut Job, task| {
                self.judge(&mut job.triager, start + task, &outputs).map(Some)
            };
            Runner { plan: self.plan, minifier, jobs: self.jobs }.run(end - start, judge, count)?;
            sweep.ran.extend((!interrupted()).then(|| version.clone()));
        }
        sweep.bugs = regroup(self.date(witnesses.into_values().collect(), &sweep.ran)?);
        Ok(sweep)
    }

    /// Each new wrong output is reduced, since it may show another bug.
    fn judge(&self, triager: &mut Triager, number: u64, outputs: &Outputs) -> Result<Judged> {
        let mut judged = Judged::default();
        let Ok(case) = self.source.case(number) else { return Ok(judged) };
        judged.wrong = outputs.recall(triager, (number, &case), |triager| {
            let examined = triager.examine(case.clone(), &self.source.name(number))?;
            let wrong = is_wrong(&examined.verdict, None);
            judged.executed = true;
            judged.witnesses = match examined.witness.filter(|_| wrong == Some(true)) {
                Some(witness) if self.plan.shrink => {
                    triager.shrink(&witness, Constraints::default())?
                }
                witness => witness.into_iter().collect(),
            };
            Ok(wrong)
        })?;
        Ok(judged)
    }

    /// Tries every witness on every release. A whole program's history mixes all its bugs.
    fn date(&self, witnesses: Vec<(Witness, u64)>, releases: &[Version]) -> Result<Vec<DatedBug>> {
        let suspect = |(witness, _): &(Witness, u64)| {
            let mut plan = Plan { origin: Origin::Files, edits: false, ..self.plan.clone() };
            Suspect { case: plan.adopt(witness), plan, kind: Some(witness.failure.kind) }
        };
        // An interrupted sweep keeps its witnesses, undated.
        let suspects: Vec<Suspect> =
            witnesses.iter().filter(|_| !interrupted()).map(suspect).collect();
        let Self { plan: &Plan { family, .. }, jobs, .. } = *self;
        let bisection = Bisection { family, releases, suspects: &suspects, jobs };
        let mut affected = bisection.run(0..releases.len(), |_| {})?.into_iter();
        let bug = |(witness, count)| {
            let spans =
                affected.next().map(|AffectedReleases { spans, .. }| spans).unwrap_or_default();
            DatedBug { witness, spans, count }
        };
        Ok(witnesses.into_iter().map(bug).collect())
    }
}

impl DatedBug {
    /// A stored finding that looks the same is this bug only if the same release fixed both.
    pub fn store(&self, selection: &Selection, store: &Store) -> Result<Finding> {
        let Self { witness, spans, count } = self;
        let fixes =
            |spans: &[Span]| Vec::from_iter(spans.iter().filter_map(|span| span.fixed_in.clone()));
        let is_same = |stored: &Finding| {
            let history = stored.history.get(&witness.family.to_string());
            stored.holds(&witness.case)
                || history.is_some_and(|it| fixes(it) == fixes(spans) && it.len() == spans.len())
        };
        let id = store.free_id(&witness.shape_id(), is_same)?;
        store.save(&id, witness)?;
        store.set_count(&id, "history", *count)?;
        store.update(&id, |finding| {
            if finding.witness.case == witness.case && !finding.is_known() {
                selection.record(spans, finding);
            }
        })?;
        store.get(&id)
    }
}

/// Witnesses with different histories are different bugs, however alike they look. With the
/// same history they are one if they have one id, or if they share a construct and both broke
/// and were fixed within the range: one release may well fix several.
fn regroup(mut bugs: Vec<DatedBug>) -> Vec<DatedBug> {
    bugs.sort_by(|left, right| left.witness.rank().cmp(&right.witness.rank()));
    let constructs = |bug: &DatedBug| features(&bug.witness.case.source, bug.witness.case.goal);
    let mut groups: Vec<(DatedBug, BTreeSet<String>)> = Vec::new();
    for bug in bugs {
        let (id, bounded) = (
            bug.witness.shape_id(),
            bug.spans.iter().any(|span| !span.since_oldest && span.fixed_in.is_some()),
        );
        let same_bug = |(group, ids): &&mut (DatedBug, BTreeSet<String>)| {
            group.spans == bug.spans
                && (ids.contains(&id)
                    || (bounded && !constructs(group).is_disjoint(&constructs(&bug))))
        };
        match groups.iter_mut().find(same_bug) {
            Some((group, ids)) => {
                group.count += bug.count;
                ids.insert(id);
            }
            None => groups.push((bug, BTreeSet::from([id]))),
        }
    }
    groups.into_iter().map(|(bug, _)| bug).collect()
}
