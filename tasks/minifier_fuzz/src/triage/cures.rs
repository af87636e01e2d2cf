//! Trying cures on a failing program, and finding those of a witness.

use anyhow::Result;

use super::{Triager, Witness};
use crate::case::Case;
use crate::cure::{Cure, Diagnosis, Experiments, Form, Switches, as_first_spelt};
use crate::engine::{Run, Trace};
use crate::minifier::{Branch, Minified};
use crate::oracle::{Builder, JudgeConfig, V8Use};
use crate::verdict::{Failure, FailureKind, Verdict, is_wrong};

/// Quick questions about changed forms of one failing program.
pub struct Trial {
    triager: Triager,
    case: Case,
    failure: Failure,
    config: JudgeConfig,
}

impl Triager {
    /// The copy of this minifier whose conditions can be forced, if its source is at hand.
    pub fn switches(&self) -> Result<Option<Switches>> {
        let name = &self.plan.minifier;
        if !self.switches.borrow().contains_key(name) {
            let started = Switches::start(&self.minifier, self.plan.timeout)?;
            // The embedded oxc may get its copy later.
            if started.is_none() && self.minifier.is_embedded() {
                return Ok(None);
            }
            self.switches.borrow_mut().insert(name.clone(), started);
        }
        Ok(self.switches.borrow()[name].clone())
    }

    /// Whether [`Self::switches`] gave no copy and now gives one. Only a campaign meets a known bug
    /// in enough forms to be worth the wait.
    pub fn gains_switches(&self) -> Result<bool> {
        Ok(self.plan.has_seeds()
            && self.switches()?.is_none()
            && self.minifier.build_switches()
            && self.switches()?.is_some())
    }

    /// This minifier with `branches` forced. What it builds only explains a verdict.
    pub fn forcing(&self, branches: &[Branch]) -> Result<Self> {
        let switches = if branches.is_empty() { None } else { self.switches()? };
        Ok(match switches {
            Some(it) => self.with_builder(Builder::new(it.forcing(branches), self.plan.family)),
            None => self.under(self.plan.clone()),
        })
    }

    /// The branches that `case` takes, if the copy with switches builds it as this minifier does.
    pub fn branches(&self, case: &Case) -> Result<Vec<Branch>> {
        let Some(switches) = self.switches()? else { return Ok(Vec::new()) };
        Ok(match (switches.branches(case)?, self.build(case)?) {
            ((Minified::Output { code, .. }, taken), Ok(shipped)) if code == shipped => taken,
            ((Minified::Rejected(_) | Minified::Crashed(_), taken), Err(_)) => taken,
            _ => Vec::new(),
        })
    }

    /// For `case`, which fails in the way of `failure`.
    pub fn trial(&self, case: &Case, failure: &Failure) -> Trial {
        let (full, quick) = self.configs_for(failure);
        let (triager, config) = (self.under(self.plan.clone()), quick.with_fuel(full.fuel));
        Trial { triager, case: case.clone(), failure: failure.clone(), config }
    }

    /// [`Self::trial`] for a case of the plan, in the cheapest way that shows its failure.
    pub fn trial_of_input(&self, case: &Case, failure: &Failure) -> Result<Trial> {
        let mut trial = self.trial(case, failure);
        let own = trial.config;
        // The failure may be of a part of the case, and the whole may run only on V8.
        for config in [own.in_realm(self.realm_for_parts()), own, own.with_v8(V8Use::Only)] {
            trial.config = config;
            if trial.ask(case, &[])?.failure().is_some() {
                break;
            }
        }
        trial.limit_fuel()?;
        Ok(trial)
    }

    /// Gives a reduced `witness` of this minifier its cure and its blame.
    pub fn diagnose(&mut self, witness: Witness) -> Result<Witness> {
        if !witness.reduced || !witness.failure.kind.is_of_the_text() {
            return Ok(witness);
        }
        let mut trial = self.trial(&witness.case, &witness.failure);
        trial.limit_fuel()?;
        let (conditions, places) = trial.conditions()?.map(|it| (it.cures, it.places)).unzip();
        let cure = Cure { conditions, form: Form::find(&witness.case, &mut trial)? };
        let blame = self.blame(&witness, places.unwrap_or_default())?;
        Ok(Witness { cure: Some(cure), blame: Some(blame), ..witness })
    }

    /// The form alone, which takes far fewer tries than the conditions do.
    pub fn find_form(&self, Witness { case, failure, .. }: &Witness) -> Result<Option<Form>> {
        let mut trial = self.trial(case, failure);
        trial.limit_fuel()?;
        Form::find(case, &mut trial)
    }

    /// [`Self::diagnose`] for a stored witness, which may be from another build or fixed in this
    /// one. What this build cannot tell stays as it was.
    pub fn diagnose_again(&mut self, stored: &Witness) -> Result<Witness> {
        let Witness { case, failure, .. } = stored;
        let verdict = self.ask_again(failure, case)?;
        let Some(now) =
            verdict.failure().filter(|_| is_wrong(&verdict, Some(failure.kind)) == Some(true))
        else {
            return Ok(stored.clone());
        };
        let now = Failure { evidence: failure.evidence, ..now.clone() };
        let again = self.diagnose(Witness { failure: now, ..stored.clone() })?;
        let (mut cure, mut blame) =
            (again.cure.unwrap_or_default(), again.blame.unwrap_or_default());
        let (old_cure, old_blame) = (stored.cure.clone().unwrap_or_default(), stored.blame.clone());
        if let Some(old) = &old_blame.filter(|_| cure.conditions.is_none()) {
            blame.places.clone_from(&old.places);
        }
        cure.conditions = cure.conditions.or(old_cure.conditions);
        if stored.minifier != self.plan.minifier {
            cure.form = old_cure.form.or(cure.form);
            stored.blame.iter().for_each(|old| blame.options.clone_from(&old.options));
        }
        Ok(Witness { cure: Some(cure), blame: Some(blame), ..stored.clone() })
    }
}

impl Trial {
    /// Many changes lose a loop's exit, so they get little more fuel than the program needs.
    fn limit_fuel(&mut self) -> Result<()> {
        let ample = self.config;
        self.ask(&self.case.clone(), &[])?;
        if ample.v8_use != V8Use::Only {
            self.config.fuel = ample.fuel.min(2 * self.triager.judge.fuel_used.get().max(1));
        }
        if self.ask(&self.case.clone(), &[])?.failure().is_none() {
            self.config = ample;
        }
        Ok(())
    }

    /// The verdict on `case` with these branches forced. It is never `assumed`.
    pub fn ask(&mut self, case: &Case, forced: &[Branch]) -> Result<Verdict> {
        match forced {
            [] => self.triager.ask_like(&self.failure, case, self.config),
            _ => self.triager.forcing(forced)?.ask_like(&self.failure, case, self.config),
        }
    }

    /// Whether `edited` does what the program does, so that its passing speaks for all of that.
    pub fn is_alike(&self, edited: &Case) -> Result<bool> {
        let judge = &self.triager.judge;
        let quickjs = Some(&judge.quickjs)
            .filter(|_| self.config.v8_use != V8Use::Only || judge.v8.is_none());
        // An edit may move a function out of a branch that never ran, where it left `undefined`.
        let is_set = |line: &&str| !line.ends_with(" = undefined\n");
        let shown = |it: Trace| {
            let bindings = String::from_iter(it.bindings.split_inclusive('\n').filter(is_set));
            [it.log, it.ending, bindings].map(|part| as_first_spelt(&part))
        };
        for engine in quickjs.into_iter().chain(&judge.v8) {
            let run = |case: &Case| engine.run(case, &case.source, self.config);
            if let Run::Finished(before) = run(&self.case)? {
                let Run::Finished(after) = run(edited)? else { return Ok(false) };
                return Ok(shown(after) == shown(before));
            }
        }
        // A fault that needs no run may be in a program that never ends.
        Ok(!self.failure.kind.is_behaviour())
    }

    /// `None` if this minifier's source is not at hand.
    pub(super) fn conditions(&mut self) -> Result<Option<Diagnosis>> {
        let Some(switches) = self.triager.switches()? else { return Ok(None) };
        let (case, taken) = (self.case.clone(), self.triager.branches(&self.case)?);
        switches
            .diagnose(&case, taken, |it| Ok(self.ask(&case, &[it])? == Verdict::Equivalent))
            .map(Some)
    }
}

impl Experiments for Trial {
    fn fails(&mut self, case: &Case) -> Result<bool> {
        Ok(self.ask(case, &[])?.failure().is_some_and(|it| it.kind == self.failure.kind))
    }

    fn is_cured(&mut self, case: &Case) -> Result<bool> {
        if !self.is_alike(case)? {
            return Ok(false);
        }
        // A crash may stand in front of another bug, which then gets its own cure.
        let (verdict, is_crash) = (self.ask(case, &[])?, self.failure.kind == FailureKind::Crash);
        Ok(verdict == Verdict::Equivalent
            || is_crash && verdict.failure().is_some_and(|it| it.kind.is_behaviour()))
    }
}
