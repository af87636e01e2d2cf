//! The one loop that runs cases on a minifier: controls first, then on all cores.

mod fast_pass;
mod instructed;
mod pool;
mod source;
mod tally;
mod variation;
mod worker;

pub use pool::in_order;
pub use source::Source;
pub use tally::Tally;
pub use worker::work;

use std::sync::Mutex;

use anyhow::Result;

use self::fast_pass::{FastPass, Next};
use crate::case::Case;
use crate::minifier::{Family, MinifierSpec};
use crate::oracle::{INVARIANTS, Remark};
use crate::process::{Costs, Phase, measure};
use crate::triage::{Examined, Origin, Plan, Triager};
use crate::verdict::{Oracle, Verdict, bad_input};

#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub plan: &'a Plan,
    pub minifier: &'a MinifierSpec,
    pub jobs: usize,
}

/// One thread's minifier and engines.
pub struct Job {
    pub triager: Triager,
    fast_pass: Option<FastPass>,
}

/// What became of some cases.
#[derive(Default)]
pub struct Judged {
    /// The cases that the fast pass passed.
    pub passed: Tally,
    /// The others, by number.
    pub examined: Vec<(u64, Examined)>,
    /// What workers spent on the fast pass.
    pub costs: Costs,
}

impl Runner<'_> {
    /// Does tasks 0, 1, 2 and so on, until `tasks` are done, `work` returns `None` or the user
    /// interrupts. `take` gets the results in order, on the calling thread.
    pub fn run<Done: Send>(
        self,
        tasks: u64,
        work: impl Fn(&mut Job, u64) -> Result<Option<Done>> + Sync,
        take: impl FnMut(Done) -> Result<()>,
    ) -> Result<()> {
        let controls_passed = Mutex::new(false);
        let start = || {
            let mut triager = Triager::new(self.plan, self.minifier)?;
            let fast_pass = FastPass::new(&mut triager);
            let mut job = Job { triager, fast_pass };
            let mut passed = controls_passed.lock().expect("no job panicked");
            if !*passed {
                job.pass_controls()?;
                *passed = true;
            }
            Ok(job)
        };
        in_order(self.jobs, tasks, start, work, take)
    }

    /// [`Self::run`] for one task, on a thread of its own. `None` if the user interrupted first.
    pub fn run_one<Done: Send>(
        self,
        work: impl Fn(&mut Job) -> Result<Done> + Sync,
    ) -> Result<Option<Done>> {
        let mut result = None;
        let keep = |done| {
            result = Some(done);
            Ok(())
        };
        self.run(1, |job, _| work(job).map(Some), keep)?;
        Ok(result)
    }

    /// How many cases a job should take at a time.
    pub fn batch_size(self) -> u64 {
        if FastPass::serves(self.plan) && self.minifier.is_embedded() { 128 } else { 1 }
    }
}

/// A command that gives nothing for the empty program is not set up as a minifier.
pub fn check_command(triager: &mut Triager) -> Result<()> {
    let plan = &triager.plan;
    if plan.family == Family::Cmd
        && let Err(failure) = triager.build(&Case::default())?
    {
        let cause = Vec::from_iter(failure.detail.lines().take(2)).join(": ");
        return Err(bad_input!(
            "'{}' fails on the empty program ({} {cause}): it must minify standard input to standard output, or name {{input}} and {{output}}",
            plan.minifier,
            failure.kind
        ));
    }
    Ok(())
}

impl Job {
    fn pass_controls(&mut self) -> Result<()> {
        check_command(&mut self.triager)?;
        let Triager { plan, judge, .. } = &mut self.triager;
        // Stored findings bring their own oracles.
        let both = [&[Oracle::Behaviour], INVARIANTS];
        for oracles in
            both.into_iter().filter(|it| *it == plan.oracles() || plan.origin == Origin::Files)
        {
            judge.pass_controls(plan.family, oracles, plan.config())?;
        }
        if let Some(fast_pass) = &self.fast_pass {
            judge.pass_controls(
                plan.family,
                plan.oracles(),
                plan.config().in_realm(fast_pass.realm),
            )?;
        }
        Costs::take();
        Ok(())
    }

    /// Gives each of the cases `numbers` its verdict.
    pub fn judge(&mut self, source: &Source, numbers: Vec<u64>) -> Result<Judged> {
        let mut judged = Judged::default();
        let others = match &mut self.fast_pass {
            Some(fast_pass) => fast_pass.run(&mut self.triager, source, numbers, &mut judged)?,
            None => numbers.into_iter().map(|number| (number, Next::Examine, None)).collect(),
        };
        for (number, next, case) in others {
            let has_passed = next == Next::Sample;
            let examined = match case.map_or_else(|| source.case(number), Ok) {
                Ok(case) if self.fast_pass.is_some() => {
                    measure(Phase::Confirm, || self.examine(source, number, case, has_passed))?
                }
                Ok(case) => self.examine(source, number, case, has_passed)?,
                Err((skip, cause)) => Verdict::Skipped(skip, cause).into(),
            };
            judged.examined.push((number, examined));
        }
        Ok(judged)
    }

    fn examine(
        &mut self,
        source: &Source,
        number: u64,
        case: Case,
        has_passed: bool,
    ) -> Result<Examined> {
        let (triager, name) = (&mut self.triager, &source.name(number));
        if !triager.plan.has_seeds() {
            return triager.examine_file(case, name);
        }
        if !has_passed {
            let examined = triager.examine(case.clone(), name)?;
            let is_sampled = triager.judge.v8.is_some() && triager.plan.samples(number);
            if examined.verdict != Verdict::Equivalent || !is_sampled {
                return Ok(examined);
            }
        }
        let mut examined = triager.examine_on_v8(case, name)?;
        examined.remarks.count(Remark::Sampled);
        if examined.witness.is_some() {
            examined.remarks.count(Remark::Overturned);
        }
        Ok(examined)
    }
}
