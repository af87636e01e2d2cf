//! The one rule for what is known: the cures of stored findings make the whole program pass.

use std::mem::take;
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::Result;

use super::candidate::{Candidate, on};
use super::catalogue::Catalogue;
use super::treatment::Treatment;
use super::{Finding, Store};
use crate::case::Case;
use crate::minifier::{Branch, MinifierSpec};
use crate::process::{Phase, interrupted, measure};
use crate::triage::{Constraints, RightOutput, Triager, Witness};
use crate::verdict::{Failure, FailureKind, Skip, Verdict};

/// A program that still fails after this many reductions is stored as it is.
const MAX_ROUNDS: usize = 12;
/// A larger program runs most stored conditions, and reducing it costs less than trying each.
const REDUCED_FIRST_BYTES: usize = 1500;

/// The findings of a store, as they stand on the one build that a run tests.
pub struct KnownBugs<'a> {
    catalogue: Catalogue<'a>,
    /// Held while a bug is stored, so that two jobs cannot store one cause twice.
    storing: Mutex<()>,
    store: &'a Store,
    /// For a bundler, the findings as they stand on the minifier in it.
    of_minifier: OnceLock<Box<Self>>,
}

/// What is left of a failure once cures are applied.
enum Rest {
    Nothing,
    Failing(Box<Witness>),
    Unclear,
}

impl<'a> KnownBugs<'a> {
    /// `base` is the build that the user compares this one with.
    pub fn new(store: &'a Store, base: Option<&'a MinifierSpec>) -> Self {
        Self {
            catalogue: Catalogue::new(store, base),
            storing: Mutex::default(),
            store,
            of_minifier: OnceLock::new(),
        }
    }

    /// The findings that the failure of `witness.input` counts under. Whatever stored cures leave
    /// of it is reduced, and stored as new.
    pub fn record(&self, triager: &mut Triager, witness: &Witness) -> Result<Vec<String>> {
        if let Some(ids) = self.record_for_minifier(triager, witness)? {
            return Ok(ids);
        }
        let mut ids = measure(Phase::Reduce, || self.account_for(triager, witness))?;
        ids.sort();
        ids.dedup();
        Ok(ids)
    }

    /// `None` unless `witness` is a bundler's, and the minifier in that bundler is at fault.
    fn record_for_minifier(
        &self,
        triager: &mut Triager,
        witness: &Witness,
    ) -> Result<Option<Vec<String>>> {
        let Some((mut minifier, witness)) = triager.on_minifier_alone(witness)? else {
            return Ok(None);
        };
        let known = self.of_minifier.get_or_init(|| Box::new(Self::new(self.store, None)));
        known.record(&mut minifier, &witness).map(Some)
    }

    fn account_for(&self, triager: &mut Triager, witness: &Witness) -> Result<Vec<String>> {
        if !witness.failure.kind.is_of_the_text() {
            let kept = triager.without_needless_imports(witness.clone())?;
            return Ok(vec![self.file(triager, Witness { reduced: true, ..kept })?]);
        }
        let trial = triager.trial_of_input(&witness.input, &witness.failure)?;
        let mut treatment = Treatment::new(&witness.input, &witness.failure, trial)?;
        let candidates = self.catalogue.candidates(triager)?;
        let whole = treatment.whole(witness);
        if let Some(same) = candidates.iter().find(|it| it.witness.is_identical(&whole))
            && same.live(triager)?.is_some()
        {
            return Ok(vec![self.catalogue.count_under(triager, same, witness)?]);
        }
        let mut is_put_off =
            witness.input.source.len() > REDUCED_FIRST_BYTES && triager.switches()?.is_some();
        if !is_put_off {
            treatment.apply_stored(triager, &candidates, false)?;
        }

        let (mut met, mut avoided) = (Vec::new(), Vec::<Arc<Candidate>>::new());
        let mut is_cured = false;
        for _ in 0..MAX_ROUNDS {
            let rest = match self.rest(triager, &treatment, None, witness)? {
                Rest::Failing(rest) => rest,
                rest => {
                    is_cured = matches!(rest, Rest::Nothing);
                    break;
                }
            };
            let found = self.reduce_rest(triager, &treatment, None, &rest, &avoided)?;
            let Some((main, others)) = found.split_first() else {
                treatment.drop_conditions()?;
                continue;
            };
            met.extend_from_slice(others);
            let was_avoided = avoided.iter().any(|it| Arc::ptr_eq(it, main));
            let one = std::slice::from_ref(main);
            if treatment.apply_stored(triager, one, false)?
                || treatment.apply_by_guess(triager, main)?
                || take(&mut is_put_off) && treatment.apply_stored(triager, &candidates, false)?
            {
                continue;
            }
            // The reduction slid into a bug that is not this program's.
            avoided.push(Arc::clone(main));
            if was_avoided || self.catalogue.is_new(main)? || interrupted() {
                break;
            }
        }
        let mut ids = Vec::new();
        if is_cured {
            met.extend(self.check_steps(triager, &mut treatment, witness)?);
        } else if triager.gains_switches()? {
            return self.account_for(triager, witness);
        } else {
            met.extend(treatment.steps.iter().map(|it| Arc::clone(&it.candidate)));
            let nearest = avoided.last().or(met.last()).map(|it| &**it);
            ids.push(
                self.catalogue.keep_whole(&triager.without_needless_imports(whole)?, nearest)?,
            );
        }
        for candidate in met {
            ids.push(self.catalogue.count_under(triager, &candidate, witness)?);
        }
        Ok(ids)
    }

    /// The full verdict on the treated program, with all steps or without one.
    fn rest(
        &self,
        triager: &Triager,
        treatment: &Treatment,
        without: Option<usize>,
        witness: &Witness,
    ) -> Result<Rest> {
        if treatment.steps.is_empty() {
            return Ok(Rest::Failing(Box::new(witness.clone())));
        }
        let (case, forced) = treatment.applied(without);
        let mut treated = triager.forcing(&forced)?;
        treated.plan.edits = false;
        let examined = treated.examine(case, &witness.origin)?;
        Ok(match (examined.witness, examined.verdict) {
            (Some(Witness { case, failure, .. }), _) => {
                Rest::Failing(Box::new(Witness { case, failure, ..witness.clone() }))
            }
            (_, Verdict::Skipped(Skip::Undecided | Skip::Unmonitored, _)) => Rest::Unclear,
            (_, Verdict::Skipped(..)) if !treatment.passes() => Rest::Unclear,
            _ => Rest::Nothing,
        })
    }

    /// The bugs that `rest` reduces to with the cures still applied. None if a forced condition
    /// is what broke it.
    fn reduce_rest(
        &self,
        triager: &mut Triager,
        treatment: &Treatment,
        without: Option<usize>,
        rest: &Witness,
        avoided: &[Arc<Candidate>],
    ) -> Result<Vec<Arc<Candidate>>> {
        let mut forced: Vec<Branch> = treatment.applied(without).1;
        for candidate in avoided {
            forced.extend(candidate.live(triager)?.iter().flat_map(|it| it.branches.first()));
        }
        let is_other = |triager: &mut Triager, case: &Case, failure: &Failure| {
            let mut treatment = Treatment::new(case, failure, triager.trial(case, failure))?;
            treatment.apply_stored(triager, avoided, true)?;
            anyhow::Ok(!treatment.passes())
        };
        let shipped = std::cell::RefCell::new(triager.under(triager.plan.clone()));
        let keeps = |case: &Case, failure: &Failure| {
            Ok(avoided.is_empty() || is_other(&mut shipped.borrow_mut(), case, failure)?)
        };
        let base = treatment.passes_on.clone().or(self.catalogue.base(triager)?);
        let mut found = Vec::new();
        for reduced in shrink(&mut triager.forcing(&forced)?, rest, base.as_ref(), &keeps)? {
            let reduced = match forced.is_empty() {
                true => Some(reduced),
                false => triager
                    .replay(&reduced, false)?
                    .witness
                    .map(|it| Witness { failure: it.failure, ..reduced }),
            };
            match reduced {
                Some(reduced) => found.push(self.find_or_store(triager, reduced)?),
                None if found.is_empty() => break,
                None => {}
            }
        }
        Ok(found)
    }

    /// The bugs that the steps of a treatment that works are really for.
    fn check_steps(
        &self,
        triager: &mut Triager,
        treatment: &mut Treatment,
        witness: &Witness,
    ) -> Result<Vec<Arc<Candidate>>> {
        treatment.drop_needless_steps(0)?;
        let mut met = Vec::new();
        for (at, step) in treatment.steps.iter().enumerate() {
            met.push(Arc::clone(&step.candidate));
            // Among several, an edit that was guessed may be curing another bug.
            if step.is_guess
                && treatment.steps.len() > 1
                && let Rest::Failing(rest) = self.rest(triager, treatment, Some(at), witness)?
            {
                met.extend(self.reduce_rest(triager, treatment, Some(at), &rest, &[])?);
            }
        }
        for release in treatment.releases_that_differ(triager)? {
            for reduced in shrink(triager, witness, Some(&release), &|_, _| Ok(true))? {
                if right_output(triager, &release, &reduced)?.is_some() {
                    met.push(self.find_or_store(triager, reduced)?);
                }
            }
        }
        Ok(met)
    }

    /// Reduces `witness` without sliding from a bug of this build into an older one.
    pub fn reduce(&self, triager: &mut Triager, witness: &Witness) -> Result<Vec<Witness>> {
        let base = self.catalogue.base(triager)?;
        shrink(triager, witness, base.as_ref(), &|_, _| Ok(true))
    }

    /// Counts a reduced `witness` under the finding whose cure makes it pass, or stores it as new.
    pub fn file(&self, triager: &mut Triager, witness: Witness) -> Result<String> {
        let candidate = measure(Phase::Reduce, || self.find_or_store(triager, witness.clone()))?;
        self.catalogue.count_under(triager, &candidate, &witness)
    }

    /// The finding that [`Self::file`] would give. Nothing is written.
    pub fn identify(&self, triager: &mut Triager, witness: Witness) -> Result<Finding> {
        match self.find(triager, witness.clone())? {
            Ok(candidate) => self.catalogue.finding_for(&candidate, &witness),
            Err(diagnosed) => self.catalogue.new_finding(*diagnosed),
        }
    }

    /// Whether the witness of `finding`, which fails here as `failing` does, fails for another
    /// reason: it shows something else than it did, and the finding's cure no longer makes it pass.
    pub fn is_other_bug(
        triager: &mut Triager,
        finding: &Finding,
        failing: &Witness,
    ) -> Result<bool> {
        let own = &finding.witness;
        if own.family != failing.family || own.failure.actual == failing.failure.actual {
            return Ok(false);
        }
        let candidate =
            Candidate::new(triager, &Arc::new(finding.clone()), own.clone(), false, None)?;
        let has_cure = candidate.pattern.is_some() || !candidate.branches.is_empty();
        let live = candidate.live(triager)?.filter(|_| has_cure);
        Ok(live.is_some_and(|it| it.branches.is_empty() && it.edits.is_empty()))
    }

    /// The candidate whose cure makes `witness` pass, or else the witness with a cure of its own.
    fn find(
        &self,
        triager: &mut Triager,
        witness: Witness,
    ) -> Result<Result<Arc<Candidate>, Box<Witness>>> {
        if let Some(found) = cure_among(triager, &self.catalogue.candidates(triager)?, &witness)? {
            return Ok(Ok(found));
        }
        let witness = triager.diagnose(witness)?;
        let diagnosed = self.catalogue.diagnose_stale(triager, &witness)?;
        Ok(cure_among(triager, &diagnosed, &witness)?.ok_or(Box::new(witness)))
    }

    fn find_or_store(&self, triager: &mut Triager, witness: Witness) -> Result<Arc<Candidate>> {
        let seen = self.catalogue.candidates(triager)?;
        let mut witness = match self.find(triager, witness)? {
            Ok(candidate) => return Ok(candidate),
            Err(witness) if triager.gains_switches()? => {
                return self.find_or_store(triager, *witness);
            }
            Err(diagnosed) => *diagnosed,
        };
        // The whole graph may have had several chunks, and what is left of it only one.
        if let Some([id]) = self.record_for_minifier(triager, &witness)?.as_deref() {
            return self.catalogue.stand_in_for(triager, id, witness);
        }
        if let Some(base) = self.catalogue.base(triager)? {
            witness.passes_on = right_output(triager, &base, &witness)?;
        }
        let _storing = self.storing.lock().expect("no job panicked");
        let mut since = self.catalogue.candidates(triager)?;
        since.retain(|it| !seen.iter().any(|old| Arc::ptr_eq(old, it)));
        match cure_among(triager, &since, &witness)? {
            Some(candidate) => Ok(candidate),
            None => self.catalogue.store_new(triager, witness),
        }
    }
}

/// The candidate that `witness` is, or whose cure makes it pass.
fn cure_among(
    triager: &mut Triager,
    candidates: &[Arc<Candidate>],
    witness: &Witness,
) -> Result<Option<Arc<Candidate>>> {
    let Witness { case, failure, .. } = witness;
    let is_of_the_text = failure.kind.is_of_the_text();
    for same in candidates.iter().filter(|it| it.witness.is_identical(witness)) {
        if !is_of_the_text || same.live(triager)?.is_some() {
            return Ok(Some(Arc::clone(same)));
        }
    }
    if !is_of_the_text || candidates.is_empty() {
        return Ok(None);
    }
    let mut treatment = Treatment::new(case, failure, triager.trial(case, failure))?;
    treatment.apply_stored(triager, candidates, true)?;
    // A crash says where it is, so there an edit may also be made outside its form.
    let is_same_crash = |it: &&Arc<Candidate>| {
        let stored = &it.witness.failure;
        [stored.kind, failure.kind] == [FailureKind::Crash; 2] && stored.gist() == failure.gist()
    };
    for candidate in candidates.iter().filter(is_same_crash) {
        if !treatment.passes() {
            treatment.apply_by_guess(triager, candidate)?;
        }
    }
    Ok(treatment.passes().then(|| Arc::clone(&treatment.steps[0].candidate)))
}

/// Reduces `witness` to what `keeps` accepts, and if it can to what `base` gets right.
fn shrink(
    triager: &mut Triager,
    witness: &Witness,
    base: Option<&MinifierSpec>,
    keeps: &dyn Fn(&Case, &Failure) -> Result<bool>,
) -> Result<Vec<Witness>> {
    let plainly = |_: &mut Triager, case: &Case, now: &Failure| keeps(case, now);
    let Some(base) = base.map(|it| on(triager, it)).transpose()?.flatten() else {
        return triager.shrink(witness, Constraints::keeping(&plainly));
    };
    let base = std::cell::RefCell::new(base);
    let on_base = |case: &Case, like: &Failure| base.borrow_mut().ask_again(like, case);
    let before = on_base(&witness.case, &witness.failure)?;
    let mut start = witness.clone();
    if !before.fails_as(&triager.ask_again(&witness.failure, &witness.case)?) {
        // Where the base fails the whole case in another way, a part of it may still be newly broken.
        let is_new = |here: &mut Triager, case: &Case, now: &Failure| {
            let there = on_base(case, now)?;
            let differs = there.failure().is_none()
                || before.failure().is_some() && !there.fails_as(&here.ask_again(now, case)?);
            Ok(differs && keeps(case, now)?)
        };
        let found = triager.shrink(witness, Constraints::keeping(&is_new))?;
        if on_base(&found[0].case, &found[0].failure)?.failure().is_none() {
            return Ok(found);
        }
        // It was an old bug that shows differently, and what made that difference can go too.
        start = Witness { reduced: false, ..found[0].clone() };
    }
    triager.shrink(&start, Constraints::keeping(&plainly))
}

fn right_output(
    triager: &Triager,
    base: &MinifierSpec,
    witness: &Witness,
) -> Result<Option<RightOutput>> {
    let Some(mut there) = on(triager, base)? else { return Ok(None) };
    let passes = there.replay(witness, false)?.verdict == Verdict::Equivalent;
    let output = there.build(&witness.case)?.ok().filter(|_| passes);
    Ok(output.map(|minified| RightOutput { minifier: base.to_string(), minified }))
}
