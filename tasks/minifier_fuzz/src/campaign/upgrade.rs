//! Two minifiers on the same cases. Only output that really changed is run.

use std::ops::Range;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::plan::Plan;
use super::pool::for_each_number;
use super::source::Source;
use super::triage::Triager;
use crate::case::Case;
use crate::findings::Witness;
use crate::minifier::MinifierSpec;
use crate::syntax::{self, Visibility};
use crate::verdict::{Oracle, Verdict};

/// One in this many cosmetic changes is run all the same, in case fingerprints miss something.
const SAMPLE_INTERVAL: u64 = 50;

#[derive(Debug, Default, Serialize)]
pub struct Changes {
    pub cases: u64,
    pub unreadable: u64,
    pub identical: u64,
    pub cosmetic: u64,
    pub changed: u64,
    /// Changed cases that one of the two minifiers could not be judged on.
    pub skipped: u64,
    pub sampled: u64,
    /// Sampled cases whose verdicts differed despite equal fingerprints.
    pub drifted: Vec<String>,
    pub newly_broken: Vec<String>,
    pub newly_fixed: Vec<String>,
    pub old_bytes: u64,
    pub new_bytes: u64,
}

#[derive(PartialEq)]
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
    witnesses: Vec<Witness>,
}

pub struct Upgrade<'a> {
    /// Old, then new.
    pub sides: [(&'a Plan, &'a MinifierSpec); 2],
    pub source: &'a Source,
    pub numbers: Range<u64>,
    pub jobs: usize,
}

impl Upgrade<'_> {
    /// `broke` gets the witnesses of newly broken cases.
    pub fn compare(
        &self,
        mut broke: impl FnMut(Witness) -> Result<()>,
        mut progress: impl FnMut(),
    ) -> Result<Changes> {
        let [old, new] = self.sides;
        Triager::new(new.0, new.1)?.judge.pass_controls(new.0.oracles(), new.0.config())?;
        let mut changes = Changes::default();
        let start = || Ok([Triager::new(old.0, old.1)?, Triager::new(new.0, new.1)?]);
        for_each_number(
            self.jobs,
            self.numbers.clone(),
            start,
            |triagers, number| self.compare_case(triagers, number),
            |compared| {
                progress();
                changes.count(&compared);
                compared.witnesses.into_iter().try_for_each(&mut broke)
            },
        )?;
        ensure!(changes.cases > changes.unreadable + changes.skipped, "nothing was compared");
        Ok(changes)
    }

    fn compare_case(&self, [old, new]: &mut [Triager; 2], number: u64) -> Result<Compared> {
        let name = self.source.name(number);
        let mut compared = Compared {
            name,
            change: Change::Unreadable,
            sizes: [0; 2],
            verdicts: None,
            witnesses: Vec::new(),
        };
        let Ok(case) = self.source.case(number) else { return Ok(compared) };
        let output = |triager: &mut Triager| {
            triager.judge.minify(&case, Oracle::Behaviour, triager.plan.timeout)
        };
        compared.change = match (output(old)?, output(new)?) {
            (Ok(before), Ok(after)) => {
                compared.sizes = [before.len() as u64, after.len() as u64];
                classify(&case, &before, &after)
            }
            _ => Change::Real,
        };
        if compared.change == Change::Real
            || (compared.change == Change::Cosmetic && number.is_multiple_of(SAMPLE_INTERVAL))
        {
            let before = old.examine(case.clone(), compared.name.clone())?;
            let after = new.examine(case, compared.name.clone())?;
            compared.witnesses = match after.witness.filter(|_| passes(&before.verdict)) {
                Some(witness) if new.plan.shrink => new.shrink_regression(&witness, old)?,
                witness => witness.into_iter().collect(),
            };
            compared.verdicts = Some([before.verdict, after.verdict]);
        }
        Ok(compared)
    }
}

fn passes(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Equivalent | Verdict::Assumed(_))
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

impl Changes {
    fn count(&mut self, Compared { name, change, sizes, verdicts, .. }: &Compared) {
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
        let (broken, fixed) = (
            passes(before) && after.failure().is_some(),
            before.failure().is_some() && passes(after),
        );
        if *change == Change::Cosmetic {
            self.sampled += 1;
            self.drifted.extend((broken || fixed).then(|| name.clone()));
        } else if [before, after].iter().any(|verdict| matches!(verdict, Verdict::Skipped(..))) {
            self.skipped += 1;
        }
        self.newly_broken.extend(broken.then(|| name.clone()));
        self.newly_fixed.extend(fixed.then(|| name.clone()));
    }
}

impl Triager {
    /// Reduction can slide into a bug that `old` has too. The unreduced case then stands instead.
    fn shrink_regression(&mut self, witness: &Witness, old: &mut Triager) -> Result<Vec<Witness>> {
        let mut regressions = Vec::new();
        for reduced in self.shrink(witness, &mut |_, _| false)? {
            let config = crate::oracle::JudgeConfig { contexts: false, ..old.plan.config() };
            if old.judge.ask(&[reduced.failure.oracle], &reduced.case, config)?
                == Verdict::Equivalent
            {
                regressions.push(reduced);
            }
        }
        Ok(if regressions.is_empty() { vec![witness.clone()] } else { regressions })
    }
}
