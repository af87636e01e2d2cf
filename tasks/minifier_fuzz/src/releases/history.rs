//! The same cases on a range of releases: what each release broke, and what it fixed.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::Result;
use semver::Version;

use super::Selection;
use super::bisect::{Bisection, Outputs, Suspect, open_release};
use crate::findings::{Finding, KnownBugs, Span, Store};
use crate::process::interrupted;
use crate::runner::{Job, Runner, Source};
use crate::triage::{Origin, Plan, Triager};
use crate::verdict::is_wrong;

/// A finding, and the releases that it affects.
pub struct DatedBug {
    pub finding: Finding,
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
    pub store: &'a Store,
}

/// What one release made of one case.
#[derive(Default)]
struct Judged {
    wrong: Option<bool>,
    executed: bool,
    findings: Vec<String>,
}

impl History<'_> {
    pub fn sweep(
        &self,
        selection: &Selection,
        mut progress: impl FnMut(&Version),
    ) -> Result<Sweep> {
        let (mut sweep, outputs) = (Sweep::default(), Outputs::default());
        let mut counts = BTreeMap::<String, u64>::new();
        for version in selection.versions.iter().take_while(|_| !interrupted()) {
            progress(version);
            let Some(minifier) = &open_release(self.plan.family, version)? else {
                sweep.unloadable.push(version.clone());
                continue;
            };
            let count = |judged: Judged| {
                sweep.outputs += 1;
                sweep.executed += u64::from(judged.executed);
                sweep.inconclusive += u64::from(judged.wrong.is_none());
                judged.findings.into_iter().for_each(|id| *counts.entry(id).or_default() += 1);
                Ok(())
            };
            let (Range { start, end }, known) =
                (self.numbers.clone(), KnownBugs::new(self.store, None));
            let judge = |job: &mut Job, task| {
                self.judge(&mut job.triager, &known, start + task, &outputs).map(Some)
            };
            Runner { plan: self.plan, minifier, jobs: self.jobs }.run(end - start, judge, count)?;
            sweep.ran.extend((!interrupted()).then(|| version.clone()));
        }
        sweep.bugs = self.date(counts, selection, &sweep.ran)?;
        Ok(sweep)
    }

    /// Each new wrong output is accounted for, since it may show another bug.
    fn judge(
        &self,
        triager: &mut Triager,
        known: &KnownBugs,
        number: u64,
        outputs: &Outputs,
    ) -> Result<Judged> {
        let mut judged = Judged::default();
        let Ok(case) = self.source.case(number) else { return Ok(judged) };
        judged.wrong = outputs.recall(triager, (number, &case), |triager| {
            let examined = triager.examine(case.clone(), &self.source.name(number))?;
            let wrong = is_wrong(&examined.verdict, None);
            judged.executed = true;
            match examined.witness.filter(|_| wrong == Some(true)) {
                Some(witness) if self.plan.shrink => {
                    judged.findings = known.record(triager, &witness)?
                }
                Some(witness) => {
                    let witness = triager.without_needless_imports(witness)?;
                    judged.findings = vec![self.store.id_for_unreduced(&witness)?];
                    self.store.save(&judged.findings[0], &witness)?;
                }
                None => {}
            }
            Ok(wrong)
        })?;
        Ok(judged)
    }

    /// Tries every witness on every release. A whole program's history mixes all its bugs.
    fn date(
        &self,
        counts: BTreeMap<String, u64>,
        selection: &Selection,
        releases: &[Version],
    ) -> Result<Vec<DatedBug>> {
        let suspect = |id: &String| {
            let witness = self.store.get(id)?.witness;
            let mut plan = Plan { origin: Origin::Files, edits: false, ..self.plan.clone() };
            Ok(Suspect { case: plan.adopt(&witness), plan, kind: Some(witness.failure.kind) })
        };
        // An interrupted sweep keeps its findings, undated.
        let suspects =
            counts.keys().filter(|_| !interrupted()).map(suspect).collect::<Result<Vec<_>>>()?;
        let Self { plan: &Plan { family, .. }, jobs, store, .. } = *self;
        let bisection = Bisection { family, releases, suspects: &suspects, jobs };
        let mut affected = bisection.run(0..releases.len(), |_| {})?.into_iter();
        let bug = |(id, count): (String, u64)| {
            let spans = affected.next().map(|it| it.spans).unwrap_or_default();
            store.set_count(&id, "history", count)?;
            store.update(&id, |finding| {
                if !finding.is_known() {
                    selection.record(&spans, finding);
                }
            })?;
            Ok(DatedBug { finding: store.get(&id)?, spans, count })
        };
        counts.into_iter().map(bug).collect()
    }
}
