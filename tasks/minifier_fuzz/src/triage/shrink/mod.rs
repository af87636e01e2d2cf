//! From a failure to its smallest witnesses.

mod imports;
mod policy;
#[cfg(test)]
mod tests;

use std::cell::RefCell;

use anyhow::Result;

use self::policy::{OtherBugs, SIMPLIFICATIONS, is_plain_wrong_value, is_same_failure};
use super::budget::ReductionBudget;
use super::{Failing, Triager, Witness};
use crate::assumption::{Assumptions, COMMON};
use crate::case::{Case, Goal};
use crate::minifier::Family;
use crate::oracle::{JudgeConfig, Realm, V8Use};
use crate::process::{Phase, measure};
use crate::reduce::Answer;
use crate::syntax;
use crate::verdict::{Evidence, Failure, FailureKind};

const MEGABYTES: usize = 2000;
const SECONDS: u64 = 180;
/// Every candidate that still hangs costs the whole wait.
const HANG_TIMEOUT_DIVISOR: u32 = 20;

type Condition<'a> = &'a dyn Fn(&mut Triager, &Case, &Failure) -> Result<bool>;

/// What a reduction must keep, besides the failure.
#[derive(Clone, Copy, Default)]
pub struct Constraints<'a> {
    /// The options and the goal.
    pub keep_options: bool,
    /// Asked of each candidate that fails.
    pub condition: Option<Condition<'a>>,
}

impl<'a> Constraints<'a> {
    pub fn keeping(condition: Condition<'a>) -> Self {
        Self { condition: Some(condition), ..Self::default() }
    }
}

impl Triager {
    /// Reduces `witness`, and then any other bug met on the way.
    pub fn shrink(&mut self, witness: &Witness, constraints: Constraints) -> Result<Vec<Witness>> {
        measure(Phase::Reduce, || {
            let (main, others) = self.shrink_one(witness, constraints)?;
            let mut witnesses = vec![main];
            for other in others {
                if let Some(other) = self.examine(other, &witness.origin)?.witness {
                    witnesses.push(self.shrink_one(&other, constraints)?.0);
                }
            }
            witnesses.into_iter().map(|it| self.without_needless_imports(it)).collect()
        })
    }

    /// A reduced program that fails under the very flags that `witness` did, and then the
    /// witnesses that [`Self::shrink`] makes of it. Unless the name of its file says so, a module
    /// has to stay one by its text.
    pub fn shrink_as_given(
        &mut self,
        witness: &Witness,
        goal_by_extension: bool,
    ) -> Result<(Witness, Vec<Witness>)> {
        let condition = |_: &mut Self, case: &Case, _: &Failure| {
            Ok(goal_by_extension || case.goal != Goal::Module || syntax::is_module(&case.source))
        };
        let mut all = self.shrink(
            witness,
            Constraints { keep_options: true, ..Constraints::keeping(&condition) },
        )?;
        let mut simplest = Vec::new();
        for each in &all {
            simplest.extend(self.shrink(each, Constraints::default())?);
        }
        Ok((all.swap_remove(0), simplest))
    }

    fn shrink_one(
        &mut self,
        witness: &Witness,
        constraints: Constraints,
    ) -> Result<(Witness, Vec<Case>)> {
        if !witness.failure.kind.is_of_the_text() {
            // These depend on more than the text, so no candidate's verdict means anything.
            return Ok((Witness { reduced: true, ..witness.clone() }, Vec::new()));
        }
        let (full, quick) = self.configs_for(&witness.failure);
        let (best, others) = (Failing::of(witness), OtherBugs::default());
        let mut shrinker = Shrinker {
            triager: self,
            witness,
            constraints,
            best,
            full,
            quick,
            others,
            allowed: None,
        };
        let mut budget = ReductionBudget::new(MEGABYTES, SECONDS);
        shrinker.minimise(&mut budget)?;
        let Shrinker { best, others, .. } = shrinker;
        let (others, reduced) = (others.besides(&best), !budget.ran_out());
        Ok((Witness { case: best.case, failure: best.failure, reduced, ..witness.clone() }, others))
    }

    /// How to judge parts of a case that gave `failure`: for a verdict that stands, and for the
    /// many candidates.
    pub(super) fn configs_for(&self, failure: &Failure) -> (JudgeConfig, JudgeConfig) {
        let (config, only_v8) = (self.config(), failure.evidence == Evidence::V8);
        // A smaller program may lose what first sent this one to V8.
        let v8_use =
            if only_v8 && config.v8_use != V8Use::Only { V8Use::Always } else { config.v8_use };
        let quick = JudgeConfig {
            v8_use: if only_v8 { V8Use::Only } else { V8Use::Never },
            // Many candidates lose a loop's exit.
            fuel: if only_v8 {
                config.fuel
            } else {
                config.fuel.min(2 * self.judge.fuel_used.get().max(1))
            },
            timeout: config.timeout
                / if failure.kind == FailureKind::Hang { HANG_TIMEOUT_DIVISOR } else { 1 },
            ..config
        };
        (config.with_v8(v8_use), quick)
    }
}

struct Shrinker<'t> {
    triager: &'t mut Triager,
    witness: &'t Witness,
    constraints: Constraints<'t>,
    best: Failing,
    full: JudgeConfig,
    quick: JudgeConfig,
    others: OtherBugs,
    /// The assumptions that `witness` breaks itself, once that has mattered.
    allowed: Option<Assumptions>,
}

impl Shrinker<'_> {
    fn minimise(&mut self, budget: &mut ReductionBudget) -> Result<()> {
        self.choose_quick_config()?;
        // Confirming only the result is many times cheaper, and nearly always enough.
        let steps = RefCell::new(vec![self.best.clone()]);
        self.descend(budget, |this, case| {
            let failing = this.fails_alike(case, this.quick)?;
            steps.borrow_mut().extend(failing.clone());
            Ok(failing)
        })?;
        if let Some(confirmed) = self.confirm(self.best.case.clone())? {
            self.best = confirmed;
        } else {
            self.go_back(steps.into_inner())?;
            // A candidate may have changed the built-ins.
            if let Realm::Shared(_) = self.quick.realm {
                self.quick.realm = self.triager.realm_for_parts();
            }
            self.descend(budget, |this, case| match this.fails_alike(case, this.quick)? {
                Some(failing) => this.confirm(failing.case),
                None => Ok(None),
            })?;
        }
        if self.triager.plan.has_seeds() {
            self.show_as_wrong_value(budget)?;
        }
        Ok(())
    }

    /// Returns to a step that is confirmed while its successor is not. The first is, and the last is not.
    fn go_back(&mut self, steps: Vec<Failing>) -> Result<()> {
        let (mut good, mut bad) = (0, steps.len() - 1);
        self.best = steps[good].clone();
        while good + 1 < bad {
            let middle = good.midpoint(bad);
            match self.confirm(steps[middle].case.clone())? {
                Some(confirmed) => (good, self.best) = (middle, confirmed),
                None => bad = middle,
            }
        }
        Ok(())
    }

    fn fails(&mut self, case: Case, config: JudgeConfig) -> Result<Option<Failing>> {
        if config.v8_use == V8Use::Only && self.triager.judge.is_endless(&case, config)? {
            return Ok(None);
        }
        let failing = self.triager.fails_like(&self.best.failure, case, config)?;
        Ok(match (failing, self.constraints.condition) {
            (Some(it), Some(condition)) if !condition(self.triager, &it.case, &it.failure)? => None,
            (failing, _) => failing,
        })
    }

    fn fails_alike(&mut self, case: Case, config: JudgeConfig) -> Result<Option<Failing>> {
        let Some(failing) = self.fails(case, config)? else { return Ok(None) };
        if is_same_failure(&self.best.failure, &failing.failure, failing.case.goal) {
            return Ok(Some(failing));
        }
        self.others.offer(failing);
        Ok(None)
    }

    /// Which of this minifier's assumptions, and of `also`, are broken. `None` if nobody can tell.
    fn broken(
        &mut self,
        Failing { case, failure }: &Failing,
        also: Assumptions,
    ) -> Result<Option<Assumptions>> {
        let among = self.triager.plan.assumptions(&case.options) | also;
        Ok(self
            .triager
            .judge
            .breaches(&self.triager.builder, case, failure, among, self.full)?
            .ok()
            .map(|it| it.broken))
    }

    /// Drifting into what other minifiers assume would trade this bug for a doubtful one.
    fn confirm(&mut self, case: Case) -> Result<Option<Failing>> {
        let Some(failing) = self.fails_alike(case, self.full)? else { return Ok(None) };
        let Some(broken) = self.broken(&failing, COMMON)? else { return Ok(None) };
        if !broken.is_empty() && self.allowed.is_none() {
            let start = Failing::of(self.witness);
            self.allowed = Some(self.broken(&start, COMMON)?.unwrap_or_default());
        }
        Ok(self.allowed.unwrap_or_default().is_superset(broken).then_some(failing))
    }

    /// The cheapest way of running that shows the failure as the verdict saw it.
    fn choose_quick_config(&mut self) -> Result<()> {
        if self.best.failure.evidence == Evidence::Static {
            return Ok(());
        }
        let (quick, realm) = (self.quick, self.triager.realm_for_parts());
        for config in [quick.in_realm(realm), quick, quick.with_fuel(self.full.fuel)] {
            let failing =
                self.triager.fails_like(&self.best.failure, self.best.case.clone(), config)?;
            if failing
                .is_some_and(|it| is_same_failure(&self.best.failure, &it.failure, it.case.goal))
            {
                self.quick = config;
                return Ok(());
            }
        }
        self.quick.v8_use = V8Use::Only;
        Ok(())
    }

    /// A lost throw or a wrong global is often a lost effect or a wrong value in disguise. If a
    /// smaller part of the witness shows that, it joins the other witnesses of its cause.
    fn show_as_wrong_value(&mut self, budget: &mut ReductionBudget) -> Result<()> {
        let start = self.best.clone();
        if start.failure.kind == FailureKind::WrongValue || !start.failure.kind.is_behaviour() {
            return Ok(());
        }
        self.descend(budget, |this, case| {
            Ok(this.fails(case, this.quick)?.filter(|it| is_plain_wrong_value(&it.failure)))
        })?;
        if self.best.case != start.case {
            self.best = self.confirm(self.best.case.clone())?.unwrap_or(start);
        }
        Ok(())
    }

    /// Reduces the options, then the text, until the options stay as they are.
    fn descend(
        &mut self,
        budget: &mut ReductionBudget,
        attempt: impl Fn(&mut Self, Case) -> Result<Option<Failing>>,
    ) -> Result<()> {
        let step = |this: &mut Self, case: Case| -> Result<Answer> {
            let Some(failing) = attempt(this, case)? else { return Ok(Answer::Reject) };
            this.best = failing;
            Ok(Answer::Keep)
        };
        for round in 0.. {
            let mut simplified = false;
            for simplify in if self.constraints.keep_options { &[] } else { SIMPLIFICATIONS } {
                if let Some(case) = self.simplified(*simplify)? {
                    simplified |= step(self, case)? == Answer::Keep;
                }
            }
            if round > 0 && !simplified {
                break;
            }
            let reducer = self.triager.reducer(&self.best.failure, self.quick);
            budget.search_failing(reducer, &self.best.case.clone(), |case| step(self, case))?;
        }
        Ok(())
    }

    /// The best case with simpler options, if they are another case worth trying.
    fn simplified(&mut self, simplify: fn(&mut Case)) -> Result<Option<Case>> {
        let mut case = self.best.case.clone();
        simplify(&mut case);
        if case.options.modules_only || case.options.bundles {
            case.goal = self.best.case.goal;
        }
        if self.triager.plan.family == Family::Cmd || self.triager.plan.family.is_bundler() {
            // A command or a bundler is never told how hard to compress.
            case.options.compress = self.best.case.options.compress;
        }
        // An option that withdraws an assumption is what makes the difference a bug.
        let assumed = |case: &Case| self.triager.plan.assumptions(&case.options);
        let excuses_more = !assumed(&self.best.case).is_superset(assumed(&case));
        let simpler = Failing { case, failure: self.best.failure.clone() };
        let is_excused = excuses_more
            && self.broken(&simpler, Assumptions::empty())?.is_none_or(|it| !it.is_empty());
        Ok((simpler.case != self.best.case && !is_excused).then_some(simpler.case))
    }
}
