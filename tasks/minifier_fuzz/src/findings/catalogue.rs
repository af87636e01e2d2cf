//! The stored and the carried findings of one minifier, and what a failure adds to them.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use anyhow::Result;

use super::candidate::Candidate;
use super::{Finding, Store, published};
use crate::minifier::{Family, MinifierSpec};
use crate::triage::{Triager, Witness};

pub struct Catalogue<'a> {
    store: &'a Store,
    /// The build that the user compares this one with.
    named_base: Option<&'a MinifierSpec>,
    base: OnceLock<Option<MinifierSpec>>,
    /// By whether the finding is carried, and its id.
    candidates: Mutex<Candidates>,
    /// Whether those were made with a copy that has switches at hand.
    has_switches: AtomicBool,
}

type Candidates = BTreeMap<(bool, String), Vec<Arc<Candidate>>>;

impl<'a> Catalogue<'a> {
    pub fn new(store: &'a Store, named_base: Option<&'a MinifierSpec>) -> Self {
        let (base, candidates, has_switches) = Default::default();
        Self { store, named_base, base, candidates, has_switches }
    }

    /// Those of known findings come first, and carried ones last.
    pub fn candidates(&self, triager: &Triager) -> Result<Vec<Arc<Candidate>>> {
        let mut all = Vec::from_iter(self.read(triager)?.values().flatten().cloned());
        all.sort_by_key(|it| (it.is_carried, !it.finding.is_known()));
        Ok(all)
    }

    /// Other campaigns, and people, may add and remove findings at any time.
    fn read(&self, triager: &Triager) -> Result<MutexGuard<'_, Candidates>> {
        let mut all = self.candidates.lock().expect("no job panicked");
        if triager.switches()?.is_some() && !self.has_switches.swap(true, Ordering::Relaxed) {
            all.clear();
        }
        let (ids, is_first) = (self.store.ids()?, all.is_empty());
        all.retain(|(is_carried, id), _| *is_carried || ids.contains(id));
        for key in ids.into_iter().map(|id| (false, id)) {
            if !all.contains_key(&key)
                && let Some(finding) = self.store.find(&key.1)?
            {
                all.insert(key, self.of_finding(triager, finding, false)?);
            }
        }
        if is_first && triager.plan.family != Family::Cmd {
            for finding in
                published::all().iter().filter(|it| it.witness.family == triager.plan.family)
            {
                let stored = all.get(&(false, finding.id.clone())).and_then(|it| it.first());
                if !stored.is_some_and(|it| it.finding.is_copy_of(finding) && !it.is_stale) {
                    let candidates = self.of_finding(triager, finding.clone(), true)?;
                    all.insert((true, finding.id.clone()), candidates);
                }
            }
        }
        Ok(all)
    }

    fn of_finding(
        &self,
        triager: &Triager,
        finding: Finding,
        is_carried: bool,
    ) -> Result<Vec<Arc<Candidate>>> {
        let finding = Arc::new(finding);
        let own = finding.witnesses().filter(|it| it.family == triager.plan.family);
        own.map(|it| {
            Candidate::new(triager, &finding, it.clone(), is_carried, self.named_base).map(Arc::new)
        })
        .collect()
    }

    /// Finds the cures that are missing or do not fit this build, as far as they may bear on a
    /// diagnosed `witness`, and gives their candidates.
    pub fn diagnose_stale(
        &self,
        triager: &mut Triager,
        witness: &Witness,
    ) -> Result<Vec<Arc<Candidate>>> {
        let conditions = witness.cure.iter().filter_map(|it| it.conditions.as_ref()).flatten();
        let switches = triager.switches()?;
        let suspects =
            Vec::from_iter(conditions.flat_map(|it| switches.iter().flat_map(|all| all.find(it))));
        let (mut all, mut diagnosed) = (self.read(triager)?, Vec::new());
        for candidate in all.values_mut().flatten().filter(|it| it.is_stale) {
            if let Some(now) = candidate.diagnosed(triager, &suspects)? {
                *candidate = Arc::new(now);
                diagnosed.push(Arc::clone(candidate));
            }
        }
        Ok(diagnosed)
    }

    /// The build that the user named, or for a local build the newest release with a finding.
    pub fn base(&self, triager: &Triager) -> Result<Option<MinifierSpec>> {
        if self.named_base.is_some() || MinifierSpec::is_release(&triager.plan.minifier) {
            return Ok(self.named_base.cloned());
        }
        if triager.plan.family == Family::Oxc {
            return Ok(Some(MinifierSpec::EMBEDDED));
        }
        let candidates = self.candidates(triager)?;
        let names = candidates.iter().map(|it| &it.witness.minifier);
        let releases = names.filter(|it| MinifierSpec::is_release(it));
        let newest = releases.max_by_key(|it| MinifierSpec::version_in(it));
        Ok(self.base.get_or_init(|| MinifierSpec::resolve(newest?).ok()).clone())
    }

    /// The stored finding that stands for `candidate`, or else a new copy of the carried one.
    pub fn finding_for(&self, candidate: &Candidate, witness: &Witness) -> Result<Finding> {
        let finding = &candidate.finding;
        let id = match candidate.is_carried {
            false => self.store.canonical(finding.id.clone()),
            true => self.store.free_id(&finding.id, |it| {
                it.marks.published_as.as_ref() == Some(&finding.id) || it.is_copy_of(finding)
            })?,
        };
        let new = || match candidate.is_carried {
            true => Finding {
                marks: finding.marks_of_copy(),
                ..Finding::new(id.clone(), witness.clone())
            },
            false => Finding::clone(finding),
        };
        Ok(self.store.find(&id)?.unwrap_or_else(new))
    }

    /// Notes that the input of `witness` has the bug of `candidate`, and gives the id in the store.
    pub fn count_under(
        &self,
        triager: &mut Triager,
        candidate: &Candidate,
        witness: &Witness,
    ) -> Result<String> {
        let (stored, build) = (&candidate.finding, &triager.minifier.clone());
        if !candidate.is_carried && stored.is_known() && !stored.is_regression_on(build) {
            return Ok(stored.id.clone());
        }
        let mut witness = witness.clone();
        // The files that an input imports may hold secrets.
        witness.input.package.iter_mut().for_each(|it| it.files.clear());
        let witness = &witness;
        let mut finding = self.finding_for(candidate, witness)?;
        if candidate.is_carried && self.store.find(&finding.id)?.is_none() {
            // The carried witness as it fails here saves reducing this one.
            let carried = &stored.witness;
            let again = triager.replay(carried, carried.minifier != witness.minifier)?.witness;
            let Witness { case, failure, blame, .. } = again.unwrap_or_else(|| carried.clone());
            let (blame, cure) = (blame.or(carried.blame.clone()), carried.cure.clone());
            finding.witness =
                Witness { case, failure, blame, cure, reduced: true, ..finding.witness };
        }
        let note = |finding: &mut Finding| {
            if finding.witness.family == witness.family {
                finding.offer_input(witness);
                finding.note_regression(build);
            }
        };
        note(&mut finding);
        self.store.insert_or(&finding, note)?;
        Ok(finding.id)
    }

    /// Whether meeting `candidate` fails a run, whatever the flags.
    pub fn is_new(&self, candidate: &Candidate) -> Result<bool> {
        let stored = self.store.find(&candidate.finding.id)?.filter(|_| !candidate.is_carried);
        Ok(stored.is_some_and(|it| it.is_unmarked()))
    }

    pub fn new_finding(&self, witness: Witness) -> Result<Finding> {
        Ok(Finding::new(self.store.free_id(&witness.name(), |_| false)?, witness))
    }

    pub fn store_new(&self, triager: &Triager, witness: Witness) -> Result<Arc<Candidate>> {
        let finding = self.new_finding(witness)?;
        self.store.insert_or(&finding, |_| {})?;
        let key = (false, finding.id.clone());
        let candidates = self.of_finding(triager, finding, false)?;
        self.read(triager)?.insert(key, candidates.clone());
        Ok(Arc::clone(&candidates[0]))
    }

    /// Lets a bundler's `witness` count under a minifier's finding for the rest of this run.
    pub fn stand_in_for(
        &self,
        triager: &Triager,
        id: &str,
        witness: Witness,
    ) -> Result<Arc<Candidate>> {
        let finding = Finding { witness, variants: Vec::new(), ..self.store.get(id)? };
        let candidate = self.of_finding(triager, finding, false)?.swap_remove(0);
        self.read(triager)?.entry((false, id.to_owned())).or_default().push(Arc::clone(&candidate));
        Ok(candidate)
    }

    /// Stores a program that no cure makes pass, so that a person can accept just that program.
    /// It goes with the `nearest` finding as long as that is new.
    pub fn keep_whole(&self, whole: &Witness, nearest: Option<&Candidate>) -> Result<String> {
        let name = nearest.map_or_else(|| whole.name(), |it| it.finding.id.clone());
        let is_carried = nearest.is_some_and(|it| it.is_carried);
        let name = if is_carried { format!("{name}-2") } else { name };
        let id = self.store.free_id(&name, |it| it.is_unmarked() || it.holds(whole))?;
        self.store
            .insert_or(&Finding::new(id.clone(), whole.clone()), |it| it.add_variant(whole))?;
        Ok(id)
    }
}
