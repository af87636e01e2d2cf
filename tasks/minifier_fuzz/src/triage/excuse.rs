//! Does a failure rest on the assumptions that its program breaks?
//!
//! It does if no part of the program fails without breaking one. So a real bug beside an unrelated
//! `with` is still a failure.

use std::ops::ControlFlow::{Break, Continue};

use anyhow::Result;
use enumset::enum_set;

use super::budget::ReductionBudget;
use super::decide::Step;
use super::{Failing, Triager};
use crate::assumption::{Assumption, Assumptions};
use crate::case::{Case, Goal};
use crate::oracle::{Breaches, JudgeConfig, only_namespaces_differ};
use crate::process::{Interrupted, interrupted};
use crate::reduce::{Answer, Effort};
use crate::syntax;
use crate::verdict::{Skip, Verdict};

/// A few seconds for a large file.
const MEGABYTES: usize = 24;
const SECONDS: u64 = 60;
/// Each step costs a bundle and ten runs.
const SECONDS_FOR_GRAPH: u64 = 300;
/// Trying every edit of a larger program would use up the budget.
const SMALL_BYTES: usize = 3000;
const NAMES: Assumptions = enum_set!(Assumption::FunctionNameUnused | Assumption::EmptyNameUnused);
const OF_FUNCTIONS: Assumptions = enum_set!(
    Assumption::FunctionNameUnused | Assumption::EmptyNameUnused | Assumption::FunctionTextUnused
);
const ONE_TEXT_FOR_FUNCTIONS: &str = "\n;Function.prototype.toString = () => 'function () {}';";

/// What a step must do to be taken. The order keeps a real bug from being dropped along the way.
#[derive(Clone, Copy, PartialEq)]
enum Aim {
    /// Code that a breach keeps the output from running may be wrong too. One edit can show that,
    /// and any other could cut it away.
    BreakNothing,
    /// It loses no bug that shows, and it makes the program small.
    KeepEveryDifference,
    LoseABreach,
    /// What is left then breaks only the assumptions that matter.
    KeepFailing,
}

struct SearchForBug<'t> {
    triager: &'t mut Triager,
    best: Failing,
    /// `None` while the best program is one that the monitor cannot read.
    breaches: Option<Breaches>,
    full: JudgeConfig,
    quick: JudgeConfig,
}

impl Triager {
    pub(super) fn doubt_assumptions_hold(&mut self, failing: Failing) -> Result<Step> {
        let breaches = match self.excusing_breaches(&failing)? {
            Ok(breaches) if breaches.count == 0 => return Ok(Continue(failing)),
            Ok(breaches) => Some(breaches),
            Err(Skip::Unmonitored) => None,
            Err(skip) => return Ok(Break(skip.into())),
        };
        let (full, quick) = self.configs_for(&failing.failure);
        let unseen = breaches.unwrap_or_default().broken & OF_FUNCTIONS;
        if !unseen.is_empty() && self.agree_unseen(&failing, unseen, quick.with_fuel(full.fuel))? {
            return Ok(Break(Verdict::Assumed(unseen.iter().collect())));
        }
        // What one seed hides, another shows.
        let (has_seeds, is_graph) = (self.plan.has_seeds(), failing.case.goal == Goal::Graph);
        if has_seeds
            && breaches.is_some_and(|it| it.broken.contains(Assumption::PlainNamespaces))
            && only_namespaces_differ(&failing.failure)
        {
            return Ok(Break(Verdict::Assumed(vec![Assumption::PlainNamespaces])));
        }
        let quick = quick.in_realm(self.realm_for_parts());
        let is_thorough = !has_seeds && failing.case.source.len() <= SMALL_BYTES;
        let first = is_thorough.then_some(Aim::BreakNothing);
        let seconds = if is_graph { SECONDS_FOR_GRAPH } else { SECONDS };
        let mut search = SearchForBug { triager: self, best: failing, breaches, full, quick };
        let mut budget = ReductionBudget::new(MEGABYTES, seconds);
        // On a graph the careful aims cost ten times as much as the last.
        let careful = [Aim::KeepEveryDifference, Aim::LoseABreach];
        let careful = careful.into_iter().filter(|_| !(is_graph && has_seeds));
        for aim in first.into_iter().chain(careful).chain([Aim::KeepFailing]) {
            // Fine passes seldom take a breach away, and they cost most where little may change.
            let is_rough = has_seeds && aim == Aim::KeepEveryDifference;
            budget.effort = if is_rough { Effort::Rough } else { Effort::Full };
            let reducer = search.triager.reducer(&search.best.failure, quick);
            budget.search_failing(reducer, &search.best.case.clone(), |case| {
                search.attempt(case, aim)
            })?;
        }
        let broken = |breaches: Breaches| Verdict::Assumed(breaches.broken.iter().collect());
        Ok(match search.breaches {
            Some(breaches) if breaches.count == 0 => Continue(search.best),
            // The case is left for `--resume` to judge.
            _ if budget.ran_out() && interrupted() => return Err(Interrupted.into()),
            None => Break(Skip::Unmonitored.into()),
            Some(breaches) if budget.ran_out() => Break(Verdict::Skipped(
                Skip::Undecided,
                format!("it breaks {}", broken(breaches).reason()),
            )),
            Some(breaches) => Break(broken(breaches)),
        })
    }

    /// The commonest excuses need no search: input and output agree once neither can read the
    /// name or the text of a function. It holds if the same code still runs.
    fn agree_unseen(
        &mut self,
        Failing { case, failure }: &Failing,
        unseen: Assumptions,
        config: JudgeConfig,
    ) -> Result<bool> {
        let mut blind = Case { must_not_throw: true, ..case.clone() };
        let mut output = failure.minified.clone();
        if !unseen.is_disjoint(NAMES) {
            let are_free = self.plan.assumptions(&case.options).is_superset(NAMES);
            let respell = |text| syntax::rename_property(text, case.goal, "name", "name$");
            match (respell(&case.source), respell(&failure.minified)) {
                (Some(before), Some(after)) if are_free => (blind.source, output) = (before, after),
                _ => return Ok(false),
            }
        }
        if unseen.contains(Assumption::FunctionTextUnused) {
            blind.prelude += ONE_TEXT_FOR_FUNCTIONS;
        }
        let judge = &mut self.judge;
        if judge.compare_behaviour(&self.builder, &blind, &Ok(output), config)?
            != Verdict::Equivalent
        {
            return Ok(false);
        }
        let ran = |case| judge.regions_run(&self.builder.family.reference(case).0, config);
        Ok(match (ran(case)?, ran(&blind)?) {
            (Some(before), Some(after)) => before.is_subset(&after),
            _ => false,
        })
    }

    /// The breaches that would excuse a failure under this plan.
    fn excusing_breaches(
        &mut self,
        Failing { case, failure }: &Failing,
    ) -> Result<Result<Breaches, Skip>> {
        let among = if self.plan.no_assumptions {
            Assumptions::empty()
        } else {
            self.plan.assumptions(&case.options)
        };
        self.judge.breaches(&self.builder, case, failure, among, self.config())
    }
}

impl SearchForBug<'_> {
    fn attempt(&mut self, case: Case, aim: Aim) -> Result<Answer> {
        if self.breaches.is_some_and(|breaches| breaches.count == 0) {
            return Ok(Answer::Stop);
        }
        let before = &self.best.failure;
        let Some(failing) = self.triager.fails_like(before, case, self.quick)? else {
            return Ok(Answer::Reject);
        };
        let fails_well = match (aim, &failing.failure) {
            (Aim::KeepEveryDifference, now) => {
                (now.kind, &now.differences) == (before.kind, &before.differences)
            }
            (Aim::BreakNothing | Aim::LoseABreach, now) => {
                now.kind == before.kind || now.kind.is_behaviour()
            }
            (Aim::KeepFailing, now) => now.kind == before.kind,
        };
        if !fails_well {
            return Ok(Answer::Reject);
        }
        let breaches = self.triager.excusing_breaches(&failing)?.ok();
        let breaks_less = match (self.breaches, breaches) {
            (_, new) if aim == Aim::BreakNothing => new.is_some_and(|it| it.count == 0),
            (Some(old), Some(new)) => {
                old.broken.is_superset(new.broken)
                    && new.count + usize::from(aim == Aim::LoseABreach) <= old.count
            }
            (old, _) => old.is_none(),
        };
        let kept = match breaches {
            _ if !breaks_less => None,
            Some(Breaches { count: 0, .. }) => {
                self.triager.fails_like(before, failing.case, self.full)?
            }
            _ => Some(failing),
        };
        let Some(kept) = kept else { return Ok(Answer::Reject) };
        (self.best, self.breaches) = (kept, breaches);
        Ok(Answer::Keep)
    }
}
