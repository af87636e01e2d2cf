//! Two minifiers on the same cases. Only output that really changed is run.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::Serialize;

use crate::case::Case;
use crate::corpus::{Entry, Splicer};
use crate::findings::{KnownBugs, Store};
use crate::minifier::MinifierSpec;
use crate::process::interrupted;
use crate::runner::{Job, Runner, Source, check_command};
use crate::syntax::{self, Visibility};
use crate::triage::{Triager, Witness};
use crate::verdict::Verdict;

/// One in this many cosmetic changes is run all the same, in case fingerprints miss something.
const SAMPLE_INTERVAL: u64 = 50;
/// Each seed earns this many variations, which the next case that changed may spend.
const VARIATIONS_PER_SEED: u64 = 2;
const MAX_VARIATIONS: u64 = 60;
/// How many variations that still change the output are stacked, before going back to the seed's case.
const MAX_STACKED: u64 = 3;

#[derive(Debug, Default, Serialize)]
pub struct Changes {
    pub cases: u64,
    /// How many of the cases are variations of one whose output changed.
    pub varied: u64,
    pub unreadable: u64,
    pub identical: u64,
    pub cosmetic: u64,
    pub changed: u64,
    /// Changed cases that the new minifier could not be judged on.
    pub skipped: u64,
    pub sampled: u64,
    /// Sampled cases whose verdicts differed despite equal fingerprints.
    pub drifted: Vec<String>,
    pub newly_broken: Vec<String>,
    pub newly_fixed: Vec<String>,
    pub old_bytes: u64,
    pub new_bytes: u64,
    /// How many newly broken cases each finding holds.
    #[serde(skip)]
    pub findings: BTreeMap<String, u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Change {
    Unreadable,
    Identical,
    Cosmetic,
    Real,
}

struct Compared {
    name: String,
    change: Change,
    sizes: [u64; 2],
    /// Old and new, if they were run.
    verdicts: Option<[Verdict; 2]>,
    /// Where its regressions are stored.
    findings: Vec<String>,
}

pub struct Diff<'a> {
    pub base: &'a MinifierSpec,
    pub head: Runner<'a>,
    pub source: &'a Source,
    pub numbers: Range<u64>,
    /// With a time, cases whose output changed are also varied.
    pub time: Option<Duration>,
    pub store: &'a Store,
}

impl Diff<'_> {
    pub fn run(&self, mut progress: impl FnMut(&Changes)) -> Result<Changes> {
        check_command(&mut Triager::new(self.head.plan, self.base)?)?;
        let (known, started) = (KnownBugs::new(self.store, Some(self.base)), Instant::now());
        let is_over = || self.time.is_some_and(|time| started.elapsed() >= time) || interrupted();
        let (mut changes, earned) = (Changes::default(), AtomicU64::new(MAX_VARIATIONS));
        let work = |job: &mut Job, task| {
            let (number, triager) = (self.numbers.start + task, &mut job.triager);
            let name = self.source.name(number);
            let case = match self.source.case(number) {
                _ if is_over() => return Ok(None),
                Ok(case) => case,
                Err(_) => return Ok(Some(vec![Compared::new(name, Change::Unreadable)])),
            };
            let first =
                self.compare(triager, &known, &case, name, number.is_multiple_of(SAMPLE_INTERVAL))?;
            earned.fetch_add(VARIATIONS_PER_SEED, Relaxed);
            let is_promising = self.time.is_some() && first.is_near_a_bug();
            let count = if is_promising { earned.swap(0, Relaxed).min(MAX_VARIATIONS) } else { 0 };
            let variations =
                self.vary(triager, &known, (number, case), (0..count).take_while(|_| !is_over()))?;
            Ok(Some([first].into_iter().chain(variations).collect()))
        };
        self.head.run(self.numbers.end - self.numbers.start, work, |compared: Vec<Compared>| {
            changes.varied += compared.len() as u64 - 1;
            compared.into_iter().for_each(|it| changes.count(it));
            progress(&changes);
            Ok(())
        })?;
        changes
            .findings
            .iter()
            .try_for_each(|(id, count)| self.store.set_count(id, "diff", *count))?;
        Ok(changes)
    }

    /// A change touches few seeds, and its bugs lie near those. So grafts are made in the part of
    /// `case` that the two minifiers treat differently.
    fn vary(
        &self,
        triager: &mut Triager,
        known: &KnownBugs,
        (number, case): (u64, Case),
        steps: impl Iterator<Item = u64>,
    ) -> Result<Vec<Compared>> {
        let (mut all, mut parent, mut stacked) = (Vec::<Compared>::new(), case.clone(), 0);
        for step in steps {
            let entry = Entry::new(String::new(), Ok(parent.clone()));
            let Ok(splicer) = Splicer::new(vec![entry], triager.plan.avoided()) else { break };
            let variation = splicer.case(number.wrapping_mul(MAX_VARIATIONS).wrapping_add(step));
            let name = format!("{}, variation {}", self.source.name(number), step + 1);
            let compared = self.compare(triager, known, &variation, name, false)?;
            let is_broken = !compared.findings.is_empty();
            if compared.is_near_a_bug() {
                stacked = (stacked + 1) % MAX_STACKED;
                parent = if stacked == 0 { case.clone() } else { variation };
            }
            all.push(compared);
            if is_broken {
                break;
            }
        }
        Ok(all)
    }

    fn compare(
        &self,
        triager: &mut Triager,
        known: &KnownBugs,
        case: &Case,
        name: String,
        sample: bool,
    ) -> Result<Compared> {
        let mut on_base = triager.on(self.base)?;
        let mut compared = match (on_base.build(case)?, triager.build(case)?) {
            (Ok(before), Ok(after)) => {
                let sizes = [before.len() as u64, after.len() as u64];
                Compared { sizes, ..Compared::new(name, classify(case, &before, &after)) }
            }
            _ => Compared::new(name, Change::Real),
        };
        if compared.change == Change::Real || (compared.change == Change::Cosmetic && sample) {
            let before = on_base.examine(case.clone(), "")?.verdict;
            let after = triager.examine(case.clone(), &compared.name)?;
            if let Some(witness) = after.witness.filter(|_| !before.fails_as(&after.verdict)) {
                compared.findings =
                    self.file_regressions(triager, known, witness, before.failure().is_none())?;
            }
            compared.verdicts = Some([before, after.verdict]);
        }
        Ok(compared)
    }

    /// Reduces to what the base gets right. Where the base fails the whole case in another way, a
    /// part of it may still be newly broken.
    fn file_regressions(
        &self,
        triager: &mut Triager,
        known: &KnownBugs,
        witness: Witness,
        base_passes: bool,
    ) -> Result<Vec<String>> {
        let mut ids = Vec::new();
        for reduced in
            if triager.plan.shrink { known.reduce(triager, &witness)? } else { Vec::new() }
        {
            if triager
                .on(self.base)?
                .ask_again(&reduced.failure, &reduced.case)?
                .failure()
                .is_none()
            {
                ids.push(known.file(triager, reduced)?);
            }
        }
        if ids.is_empty() && base_passes {
            ids.push(known.file(triager, witness)?);
        }
        ids.sort();
        ids.dedup();
        Ok(ids)
    }
}

fn classify(case: &Case, before: &str, after: &str) -> Change {
    if before == after {
        return Change::Identical;
    }
    let options = &case.options;
    let visibility = Visibility {
        function_names: options.keep_names || options.native.is_some(),
        private_top_level: options.mangle && options.mangle_top_level,
    };
    let hash = |text| {
        syntax::check_limits(text)
            .and_then(|()| syntax::fingerprint(text, case.goal, visibility))
            .map(|prints| prints.program)
    };
    match (hash(before), hash(after)) {
        (Ok(before), Ok(after)) if before == after => Change::Cosmetic,
        _ => Change::Real,
    }
}

impl Compared {
    fn new(name: String, change: Change) -> Self {
        Self { name, change, sizes: [0; 2], verdicts: None, findings: Vec::new() }
    }

    /// The output changed, and nothing is wrong with it yet.
    fn is_near_a_bug(&self) -> bool {
        self.change == Change::Real && matches!(self.verdicts, Some([_, Verdict::Equivalent]))
    }
}

impl Changes {
    fn count(&mut self, Compared { name, change, sizes, verdicts, findings }: Compared) {
        self.cases += 1;
        self.old_bytes += sizes[0];
        self.new_bytes += sizes[1];
        *match change {
            Change::Unreadable => &mut self.unreadable,
            Change::Identical => &mut self.identical,
            Change::Cosmetic => &mut self.cosmetic,
            Change::Real => &mut self.changed,
        } += 1;
        let Some([before, after]) = verdicts else { return };
        let broken = !findings.is_empty();
        let fixed = before.failure().is_some()
            && matches!(after, Verdict::Equivalent | Verdict::Assumed(_));
        if change == Change::Cosmetic {
            self.sampled += 1;
            self.drifted.extend((broken || fixed).then(|| name.clone()));
        } else if matches!(after, Verdict::Skipped(..)) {
            self.skipped += 1;
        }
        self.newly_broken.extend(broken.then(|| name.clone()));
        self.newly_fixed.extend(fixed.then_some(name));
        findings.into_iter().for_each(|id| *self.findings.entry(id).or_default() += 1);
    }
}
