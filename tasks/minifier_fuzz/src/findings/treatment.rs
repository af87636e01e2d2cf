//! The cures that are applied to one failing program, and what is left of its failure.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;

use super::candidate::{Candidate, Live, on};
use crate::case::{Case, Goal};
use crate::cure::{Parsed, Pattern, Reach, Site};
use crate::minifier::{Branch, MinifierSpec};
use crate::reduce::in_chunks;
use crate::triage::{Triager, Trial, Witness};
use crate::verdict::{Failure, Verdict};

/// How often a list of edits is run to find those in it that change what the program does.
const MAX_SORTING_RUNS: usize = 48;

/// One cure, applied.
#[derive(Clone)]
pub struct Step {
    pub candidate: Arc<Candidate>,
    forced: Option<Branch>,
    sites: Vec<Site>,
    /// The program only reduced to the form, so what this edit cures has yet to be looked at.
    pub is_guess: bool,
}

impl Step {
    fn of(candidate: &Arc<Candidate>, sites: Vec<Site>) -> Self {
        Self { candidate: Arc::clone(candidate), forced: None, sites, is_guess: false }
    }
}

pub struct Treatment {
    program: Parsed,
    trial: Trial,
    failure: Failure,
    /// The verdict with no step, and with all of them.
    before: Verdict,
    now: Verdict,
    pub steps: Vec<Step>,
    /// The branches of cures that have broken something else in this program.
    harmful: Vec<Branch>,
    /// A release that passes the program, and fails a witness whose cure might have applied.
    pub passes_on: Option<MinifierSpec>,
}

impl Treatment {
    /// `trial` is of `case`, which fails in the way of `failure`.
    pub fn new(case: &Case, failure: &Failure, mut trial: Trial) -> Result<Self> {
        let (program, failure, now) = (Parsed::new(case), failure.clone(), trial.ask(case, &[])?);
        Ok(Self {
            program,
            trial,
            failure,
            before: now.clone(),
            now,
            steps: vec![],
            harmful: vec![],
            passes_on: None,
        })
    }

    /// `witness` with the whole program in place of the part that it was cut to.
    pub fn whole(&self, witness: &Witness) -> Witness {
        let failure = self.before.failure().filter(|_| witness.case != witness.input);
        let failure =
            failure.map(|it| Failure { evidence: witness.failure.evidence, ..it.clone() });
        let failure = failure.unwrap_or_else(|| witness.failure.clone());
        Witness { case: witness.input.clone(), failure, ..witness.clone() }
    }

    pub fn passes(&self) -> bool {
        self.now == Verdict::Equivalent && !self.steps.is_empty()
    }

    /// The program and the forced branches, with all steps or without one.
    pub fn applied(&self, without: Option<usize>) -> (Case, Vec<Branch>) {
        let steps = self.steps.iter().enumerate().filter(|(at, _)| Some(*at) != without);
        self.under(steps.map(|(_, step)| step))
    }

    fn under<'a>(&self, steps: impl Iterator<Item = &'a Step> + Clone) -> (Case, Vec<Branch>) {
        let case = self.program.edited(steps.clone().flat_map(|it| &it.sites));
        (case, steps.filter_map(|it| it.forced).collect())
    }

    /// The verdict with one more step. `None` if that does not help.
    fn with(&mut self, step: &Step) -> Result<Option<Verdict>> {
        let (case, forced) = self.under(self.steps.iter().chain([step]));
        if !step.sites.is_empty() && !self.trial.is_alike(&case)? {
            return Ok(None);
        }
        let verdict = self.trial.ask(&case, &forced)?;
        Ok(is_better(&verdict, &self.now).then_some(verdict))
    }

    /// Applies the cures of `candidates` that help. Cores come last, as two bugs may share one.
    pub fn apply_stored(
        &mut self,
        triager: &mut Triager,
        candidates: &[Arc<Candidate>],
        is_reduced: bool,
    ) -> Result<bool> {
        let mut helped = self.apply(triager, self.exact_steps(triager, candidates)?)?;
        if !self.passes() {
            let mut steps = Vec::new();
            for candidate in candidates {
                let is_wanted = |it: &Pattern, number| is_reduced || !it.is_of_a_value(number);
                let cores = self.edit_steps(candidate, Reach::Core, is_wanted);
                if !cores.is_empty()
                    && candidate.live(triager)?.is_some_and(|it| it.allows_guesses(triager))
                {
                    steps.extend(cores.into_iter().map(|(_, step)| step));
                }
            }
            helped |= self.apply(triager, steps)?;
        }
        Ok(helped)
    }

    /// Takes one of `steps` that is enough, or else each that helps.
    fn apply(&mut self, triager: &mut Triager, steps: Vec<Step>) -> Result<bool> {
        let mut helpful = Vec::new();
        for step in steps {
            let Some(verdict) = self.with(&step)? else { continue };
            // Asked last, since a candidate's first time costs most.
            if !self.may_take(triager, &step)? {
                continue;
            }
            if verdict == Verdict::Equivalent {
                self.take(vec![step], verdict);
                return Ok(true);
            }
            helpful.push(step);
        }
        for step in &helpful {
            if !self.passes()
                && let Some(verdict) = self.with(step)?
            {
                self.take(vec![step.clone()], verdict);
            }
        }
        Ok(!helpful.is_empty())
    }

    fn take(&mut self, steps: Vec<Step>, verdict: Verdict) {
        self.steps.extend(steps);
        self.now = verdict;
    }

    /// A cure of one bug may turn off the pass that has another, so those that fail as the program
    /// does come first, and of those the ones whose form it holds. Then every candidate's best cure
    /// comes before any one's second best.
    fn exact_steps(&self, triager: &Triager, candidates: &[Arc<Candidate>]) -> Result<Vec<Step>> {
        let wants_branches = candidates.iter().any(|it| !it.branches.is_empty());
        let taken = if wants_branches { triager.branches(&self.program.case)? } else { vec![] };
        let (taken, mut ranked) = (BTreeSet::from_iter(taken), Vec::new());
        for candidate in candidates {
            let step = |branch| Step { forced: Some(branch), ..Step::of(candidate, Vec::new()) };
            let branches = candidate.branches.iter().enumerate();
            let met = branches
                .filter(|(_, it)| taken.contains(&it.opposite()) && !self.harmful.contains(it));
            let is_telling = |it: &Pattern, number| it.is_telling_in(&self.program, number);
            let edits = self.edit_steps(candidate, Reach::Form, is_telling);
            let lacks_form = edits.is_empty();
            let steps = met.map(|(rank, it)| (rank, step(*it))).chain(edits);
            ranked.extend(steps.map(|(rank, step)| ((lacks_form, rank), step)));
        }
        ranked.sort_by_key(|(rank, Step { candidate, .. })| {
            (candidate.is_carried, candidate.witness.failure.kind != self.failure.kind, *rank)
        });
        Ok(ranked.into_iter().map(|(_, step)| step).collect())
    }

    /// A step for each edit of `candidate` that `is_wanted` and has a place, with the edit's number.
    fn edit_steps(
        &self,
        candidate: &Arc<Candidate>,
        reach: Reach,
        is_wanted: impl Fn(&Pattern, usize) -> bool,
    ) -> Vec<(usize, Step)> {
        let Some(pattern) = &candidate.pattern else { return Vec::new() };
        // A bundler's fault shows in many ways. For a minifier, the way stands in for the form.
        let fails_alike = self.program.case.goal == Goal::Graph
            || candidate.witness.failure.kind == self.failure.kind;
        let suits = |number| match pattern.has_subject(number) {
            true => fails_alike,
            false => pattern.suits(&self.program),
        };
        let numbers = (0..pattern.edit_count()).filter(|it| suits(*it) && is_wanted(pattern, *it));
        let steps =
            numbers.map(|it| (it, Step::of(candidate, pattern.sites(&self.program, it, reach))));
        steps.filter(|(_, step)| !step.sites.is_empty()).collect()
    }

    /// Whether the cure works for its own witness here, and no release tells that from the program.
    fn may_take(&mut self, triager: &mut Triager, step: &Step) -> Result<bool> {
        let Some(live) = step.candidate.live(triager)? else { return Ok(false) };
        let works = step.forced.map_or(!live.edits.is_empty(), |it| live.branches.contains(&it));
        Ok(works && !self.is_separated(triager, live)?)
    }

    fn is_separated(&mut self, triager: &Triager, live: &Live) -> Result<bool> {
        for (release, has_the_bug) in &live.releases {
            let there = self.verdict_on(triager, release)?;
            if *has_the_bug && there.failure().is_none() {
                self.passes_on = Some(release.clone());
                return Ok(true);
            }
            if !has_the_bug && is_unchanged(&there, &self.before) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn verdict_on(&self, triager: &Triager, other: &MinifierSpec) -> Result<Verdict> {
        let ask = |mut there: Triager| there.ask_again(&self.failure, &self.program.case);
        on(triager, other)?.map_or(Ok(Verdict::Equivalent), ask)
    }

    /// The releases behind its steps on which the program fails in another way than here. A cure
    /// may then have hidden a newer bug along with its own.
    pub fn releases_that_differ(&self, triager: &mut Triager) -> Result<Vec<MinifierSpec>> {
        let mut differing = Vec::<MinifierSpec>::new();
        for step in &self.steps {
            let live = step.candidate.live(triager)?;
            for (release, _) in live.iter().flat_map(|it| &it.releases).filter(|it| it.1) {
                if differing.iter().all(|it| it.to_string() != release.to_string())
                    && !is_unchanged(&self.verdict_on(triager, release)?, &self.before)
                {
                    differing.push(release.clone());
                }
            }
        }
        Ok(differing)
    }

    /// For a candidate whose form the program holds only once it is reduced: makes its edit in as
    /// few places as help.
    pub fn apply_by_guess(
        &mut self,
        triager: &mut Triager,
        candidate: &Arc<Candidate>,
    ) -> Result<bool> {
        let (Some(live), Some(pattern)) = (candidate.live(triager)?, &candidate.pattern) else {
            return Ok(false);
        };
        // Reduction respells values, which can turn one bug into another. Values that a step has
        // already cured speak for nothing else.
        let is_as_written = live.branches.is_empty()
            && pattern.has_values_in(&self.program)
            && self.steps.iter().all(|it| !Arc::ptr_eq(&it.candidate, candidate));
        if !(is_as_written || live.allows_guesses(triager)) || self.is_separated(triager, live)? {
            return Ok(false);
        }
        let guess = |sites| Step { is_guess: true, ..Step::of(candidate, sites) };
        let reaches = [Reach::Form, Reach::Core, Reach::Role, Reach::Anywhere];
        for &reach in if pattern.has_names_in(&self.program) { &reaches[..] } else { &reaches[..2] }
        {
            for &number in &live.edits {
                let (all, mut runs) = (pattern.sites(&self.program, number, reach), 0);
                let harmless = guess(self.harmless(&all, &mut runs)?);
                if !harmless.sites.is_empty()
                    && let Some(verdict) = self.with(&harmless)?
                {
                    let earlier = self.steps.len();
                    self.take(harmless.sites.iter().map(|it| guess(vec![*it])).collect(), verdict);
                    self.drop_needless_steps(earlier)?;
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Those of `sites` that leave what the program does as it is.
    fn harmless(&self, sites: &[Site], runs: &mut usize) -> Result<Vec<Site>> {
        *runs += 1;
        if sites.is_empty() || *runs > MAX_SORTING_RUNS {
            return Ok(Vec::new());
        }
        if self.trial.is_alike(&self.program.edited(sites))? {
            return Ok(sites.to_vec());
        }
        let (left, right) = sites.split_at(sites.len() / 2);
        if left.is_empty() {
            return Ok(Vec::new());
        }
        Ok([self.harmless(left, runs)?, self.harmless(right, runs)?].concat())
    }

    /// Drops the steps from `first` on that the verdict does not need, the earliest first. So an
    /// edit where a value is used outlasts one where it is made, which could cure several bugs.
    pub fn drop_needless_steps(&mut self, first: usize) -> Result<()> {
        let (mut doubtful, mut outcome) = (self.steps.split_off(first), Ok(()));
        doubtful.reverse();
        in_chunks(doubtful.len(), |run| {
            let rest = [&doubtful[..run.start], &doubtful[run.end..]].concat();
            if rest.is_empty() || outcome.is_err() {
                return false;
            }
            let (case, forced) = self.under(self.steps.iter().chain(&rest));
            match self.trial.ask(&case, &forced) {
                Ok(verdict)
                    if !is_better(&self.now, &verdict) && verdict.name() == self.now.name() =>
                {
                    (doubtful, self.now) = (rest, verdict);
                    true
                }
                asked => {
                    outcome = asked.map(drop);
                    false
                }
            }
        });
        self.steps.extend(doubtful.into_iter().rev());
        outcome
    }

    /// Takes back the forced conditions, one of which has broken something else.
    pub fn drop_conditions(&mut self) -> Result<()> {
        let dropped = self.steps.extract_if(.., |it| it.forced.is_some());
        self.harmful.extend(dropped.flat_map(|it| it.candidate.branches.clone()));
        self.now = self.trial.ask(&self.applied(None).0, &[])?;
        Ok(())
    }
}

/// Whether less is wrong than was. Curing a throw or a crash may bring other differences to light.
fn is_better(verdict: &Verdict, before: &Verdict) -> bool {
    match (verdict, before.failure()) {
        (Verdict::Equivalent, Some(_)) => true,
        (Verdict::Failed(now), Some(before)) if now.kind.is_behaviour() => {
            !before.kind.is_behaviour()
                || now.differences.len() < before.differences.len()
                || agreed_bytes(now) > agreed_bytes(before)
        }
        (Verdict::Failed(now), Some(before)) => {
            !before.kind.is_behaviour() && (now.kind, now.gist()) != (before.kind, before.gist())
        }
        _ => false,
    }
}

/// How far the two traces go together, in bytes.
fn agreed_bytes(failure: &Failure) -> usize {
    failure.expected.bytes().zip(failure.actual.bytes()).take_while(|(a, b)| a == b).count()
}

/// Messages are left out, since two builds word them differently.
fn is_unchanged(there: &Verdict, here: &Verdict) -> bool {
    let way = |verdict: &Verdict| verdict.failure().map(|it| (it.kind, it.differences.clone()));
    way(there) == way(here)
}
