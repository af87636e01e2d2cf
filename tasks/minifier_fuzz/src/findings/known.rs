//! Which stored finding a failure counts under. When in doubt, it is new.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, MutexGuard};

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::same_cause::{Comparison, Entry, resolve};
use super::{Finding, Store, published};
use crate::case::Case;
use crate::minifier::{Family, MinifierSpec};
use crate::process::{Phase, measure};
use crate::triage::{Constraints, RightOutput, Triager, Witness};
use crate::verdict::{Failure, FailureKind, Verdict};

/// One failure in this many is reduced in full even if it is recognised, and so may add a variant.
const REDUCED_IN_FULL: u64 = 8;

/// The findings of a store, as they stand on the one build that a run tests.
pub struct KnownBugs<'a> {
    store: &'a Store,
    /// The build that this one is compared with, if the user named one.
    base: Option<&'a MinifierSpec>,
    /// Held while a failure is filed, so that two jobs cannot store one cause twice.
    entries: Mutex<Entries>,
    /// This project's findings for the minifier under test, once a failure has matched no stored one.
    published: Mutex<Option<Vec<Entry>>>,
}

type Entries = BTreeMap<String, Entry>;

impl<'a> KnownBugs<'a> {
    pub fn new(store: &'a Store, base: Option<&'a MinifierSpec>) -> Self {
        Self { store, base, entries: Mutex::default(), published: Mutex::default() }
    }

    /// Reduces and files `witness`, and returns the findings that it counts under. A generated
    /// program is reduced only until nothing is left of it but the constructs of a known finding.
    pub fn record(&self, triager: &mut Triager, witness: &Witness) -> Result<Vec<String>> {
        if let Some(id) = self.stored_panic(witness)? {
            self.note_regression(&id, &triager.minifier)?;
            return Ok(vec![id]);
        }
        let shapes = self.recognisable(triager, witness)?;
        let is_recognised = |it: &Witness| !shapes.is_empty() && shapes.contains(&it.shape_id());
        let reduced = match shapes.is_empty() {
            true => self.reduce(triager, witness)?,
            false => triager.shrink(witness, Constraints::until(&is_recognised))?,
        };
        let mut ids = Vec::new();
        for witness in reduced {
            if !is_recognised(&witness) {
                ids.push(self.file(triager, witness)?);
                continue;
            }
            let id = self.identify(triager, witness.clone())?.id;
            if self.store.find(&id)?.is_some_and(|finding| finding.is_known()) {
                self.note_regression(&id, &triager.minifier)?;
                ids.push(id);
                continue;
            }
            for witness in self.reduce(triager, &witness)? {
                ids.push(self.file(triager, witness)?);
            }
        }
        Ok(ids)
    }

    /// A panic names its own place, and each candidate that repeats it would cost two restarts.
    fn stored_panic(&self, witness: &Witness) -> Result<Option<String>> {
        if witness.failure.kind != FailureKind::Crash || self.base.is_some() {
            return Ok(None);
        }
        let (shape, entries) = (witness.shape_id(), self.entries()?);
        let same = entries.values().find(|Entry { finding, shapes, .. }| {
            finding.is_known() && finding.has_record_of(witness) && shapes.contains(&shape)
        });
        Ok(same.map(|entry| entry.finding.id.clone()))
    }

    /// The shapes at which the reduction of `witness` may stop. A build that may have a new bug
    /// with an old look has none.
    fn recognisable(&self, triager: &Triager, witness: &Witness) -> Result<BTreeSet<String>> {
        let may_stop = triager.plan.has_seeds()
            && self.base.is_none()
            && MinifierSpec::is_published(&witness.minifier)
            && !xxh3_64(witness.input.source.as_bytes()).is_multiple_of(REDUCED_IN_FULL);
        let entries = self.entries()?;
        let known = entries.values().filter(|Entry { finding, .. }| {
            may_stop && finding.is_known() && finding.has_record_of(witness)
        });
        Ok(known.flat_map(|entry| entry.shapes.iter().cloned()).collect())
    }

    /// Reduces `witness` without sliding from a bug of this build into an older one, which the
    /// store may know.
    pub fn reduce(&self, triager: &mut Triager, witness: &Witness) -> Result<Vec<Witness>> {
        let entries = self.entries()?;
        let Some(base) = self.base_for(witness, &entries) else {
            let elsewhere =
                entries.values().map(|it| &it.finding).filter(|it| !it.has_record_of(witness));
            let is_local = !MinifierSpec::is_published(&witness.minifier);
            let older = Vec::from_iter(
                elsewhere
                    .filter(|_| is_local)
                    .flat_map(Finding::witnesses)
                    .map(|it| it.case.clone()),
            );
            drop(entries);
            let is_own = |_: &mut Triager, case: &Case, now: &Failure| {
                Ok(now.differences == witness.failure.differences || !older.contains(case))
            };
            return triager.shrink(witness, Constraints::keeping(&is_own));
        };
        drop(entries);
        let on_base = |triager: &mut Triager, case: &Case, like: &Failure| {
            triager.on(&base)?.ask_again(like, case)
        };
        let before = on_base(triager, &witness.case, &witness.failure)?;
        if before.fails_as(&witness.failure.clone().into()) {
            return triager.shrink(witness, Constraints::default());
        }
        // Where the base fails the whole case in another way, a part of it may still be newly broken.
        let is_new = |triager: &mut Triager, case: &Case, now: &Failure| {
            let there = on_base(triager, case, now)?;
            Ok(there.failure().is_none()
                || before.failure().is_some() && !there.fails_as(&now.clone().into()))
        };
        triager.shrink(witness, Constraints::keeping(&is_new))
    }

    /// The build that the user named, or for a local build a published one that is at hand.
    fn base_for(&self, witness: &Witness, entries: &Entries) -> Option<MinifierSpec> {
        let is_local = !MinifierSpec::is_published(&witness.minifier);
        self.base
            .cloned()
            .or_else(|| resolve(&release_to_compare(witness.family, entries).filter(|_| is_local)?))
    }

    /// Stores a reduced `witness` under the finding that has its cause, or else as a new one.
    pub fn file(&self, triager: &mut Triager, witness: Witness) -> Result<String> {
        measure(Phase::Reduce, || {
            let id =
                self.file_with(triager, witness, |id, witness, published| match published {
                    Some(published) => self.store.save_published(id, witness, published),
                    None => self.store.save(id, witness),
                })?;
            self.note_regression(&id, &triager.minifier)?;
            Ok(id)
        })
    }

    /// The finding that has the cause of `witness`, or the one that it would become. Nothing is written.
    pub fn identify(&self, triager: &mut Triager, witness: Witness) -> Result<Finding> {
        let (mut triage, own) = (None, witness.clone());
        let id = self.file_with(triager, witness, |_, _, published| {
            triage = published.map(Finding::triage_of_copy);
            Ok(())
        })?;
        let new = Finding { triage: triage.unwrap_or_default(), ..Finding::new(id.clone(), own) };
        Ok(self.store.find(&id)?.unwrap_or(new))
    }

    /// Records it if finding `id`, which has just failed on `build`, had been fixed by then.
    pub fn note_regression(&self, id: &str, build: &MinifierSpec) -> Result<()> {
        self.store.update(id, |finding| {
            if finding.is_regression_on(build) {
                finding.regressions.insert(build.to_string());
            }
        })
    }

    fn file_with(
        &self,
        triager: &mut Triager,
        mut witness: Witness,
        save: impl FnOnce(&str, &Witness, Option<&Finding>) -> Result<()>,
    ) -> Result<String> {
        let mut entries = self.entries()?;
        let (release, base) =
            (release_to_compare(witness.family, &entries), self.base_for(&witness, &entries));
        if let Some(base) = &base {
            witness.passes_on = right_output(triager, base, &witness)?;
        }
        let mut comparison = Comparison::new(triager, &witness, base, release);

        let shape = witness.shape_id();
        let same = comparison.first_same(entries.values_mut(), &shape)?.map(|it| it.id.clone());
        let mut carried = self.published.lock().expect("no job panicked");
        let mut published = None;
        if same.is_none() {
            let own = || published::all().iter().filter(|it| it.witness.family == witness.family);
            let carried = carried.get_or_insert_with(|| own().cloned().map(Entry::new).collect());
            let is_stored = |it: &Finding| {
                entries.get(&it.id).is_some_and(|stored| stored.finding.is_copy_of(it))
            };
            let others = carried.iter_mut().filter(|it| !is_stored(&it.finding));
            published = comparison.first_same(others, &shape)?;
        }
        let id = match (same, published) {
            (Some(id), _) => id,
            (_, Some(it)) => self
                .store
                .free_id(&it.id, |stored| stored.triage.published_as.as_ref() == Some(&it.id))?,
            _ => self.store.free_id(&shape, |stored| stored.was_seen_as(&witness))?,
        };
        save(&id, &witness, published)?;
        if let Some((entry, now)) = entries.get_mut(&id).zip(self.store.find(&id)?)
            && now.witnesses().ne(entry.finding.witnesses())
        {
            *entry = Entry::new(now);
        }
        Ok(id)
    }

    /// Other campaigns, and people, may add and remove findings at any time.
    fn entries(&self) -> Result<MutexGuard<'_, Entries>> {
        let mut entries = self.entries.lock().expect("no job panicked");
        let ids = self.store.ids()?;
        entries.retain(|id, _| ids.contains(id));
        for id in ids {
            if !entries.contains_key(&id) {
                entries.extend(self.store.find(&id)?.map(|finding| (id, Entry::new(finding))));
            }
        }
        Ok(entries)
    }
}

/// A published build of `family` that is at hand, to hold a local build against.
fn release_to_compare(family: Family, entries: &Entries) -> Option<String> {
    if family == Family::Oxc {
        return Some(MinifierSpec::EMBEDDED.to_string());
    }
    let on_release = entries.values().map(|entry| &entry.finding).filter(|it| {
        it.witness.family == family && MinifierSpec::is_published(&it.witness.minifier)
    });
    on_release
        .max_by_key(|finding| finding.first_seen)
        .map(|finding| finding.witness.minifier.clone())
}

fn right_output(
    triager: &mut Triager,
    base: &MinifierSpec,
    witness: &Witness,
) -> Result<Option<RightOutput>> {
    let mut on_base = triager.on(base)?;
    let passes = on_base.replay(witness, false)?.verdict == Verdict::Equivalent;
    let output = on_base.build(&witness.case)?.ok().filter(|_| passes);
    Ok(output.map(|minified| RightOutput { minifier: base.to_string(), minified }))
}
