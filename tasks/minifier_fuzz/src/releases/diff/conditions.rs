//! The conditions in the new minifier's source that the change touched, and the ways that they went.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::{Mutex, MutexGuard};

use anyhow::Result;
use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::case::Case;
use crate::cure::Switches;
use crate::findings::Store;
use crate::minifier::{Branch, Condition, MinifierSpec};
use crate::triage::Triager;

/// Asking which way conditions went costs a third build, so once one of them has run, a case whose
/// output has not changed is asked about only this often.
const ASKED_INTERVAL: u64 = 6;
/// How many changed conditions are added to the places of a finding that has none of them.
const MOST_ADDED_PLACES: usize = 2;
/// A run of this many inserted conditions may be code that was moved.
const MOVED_FROM: usize = 8;

#[derive(Debug, Clone, Serialize)]
pub struct ChangedCondition {
    #[serde(flatten)]
    pub condition: Condition,
    pub was_true: bool,
    pub was_false: bool,
}

#[derive(Default)]
pub struct Aim {
    /// By number.
    changed: BTreeMap<u32, Condition>,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    branches: BTreeSet<Branch>,
    cases: u64,
}

impl Aim {
    /// It has no conditions unless the source of both builds is at hand.
    pub fn new(head: &Triager, base: &MinifierSpec) -> Result<Self> {
        let is_comparable = base.family == head.minifier.family;
        let old = is_comparable.then(|| head.on(base)?.switches()).transpose()?.flatten();
        let new = old.as_ref().map(|_| head.switches()).transpose()?.flatten();
        let Some((old, new)) = old.zip(new) else { return Ok(Self::default()) };
        let mut changed = touched(&in_use(&old)?, &in_use(&new)?);
        // Sources that changed while their bundle did not are the change, and rightly never run.
        if changed.is_empty() && !in_sources(&old).is_empty() {
            changed = touched(&in_sources(&old), &in_sources(&new));
        }
        Ok(Self { changed, ..Self::default() })
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().expect("no job panicked")
    }

    /// The ways that `case` takes the changed conditions.
    pub fn branches(&self, head: &Triager, case: &Case) -> Result<Vec<Branch>> {
        let Some(switches) = head.switches()? else { return Ok(Vec::new()) };
        let mut taken = switches.branches(case)?.1;
        taken.retain(|it| self.changed.contains_key(&it.condition()));
        Ok(taken)
    }

    /// Notes the ways that `case` goes, and gives the last that no case took before.
    pub fn observe(&self, head: &Triager, case: &Case, is_telling: bool) -> Result<Option<Branch>> {
        let mut seen = self.seen();
        seen.cases += 1;
        let is_due =
            is_telling || seen.branches.is_empty() || seen.cases.is_multiple_of(ASKED_INTERVAL);
        if !is_due || seen.branches.len() == 2 * self.changed.len() {
            return Ok(None);
        }
        drop(seen);
        let mut taken = self.branches(head, case)?;
        let mut seen = self.seen();
        taken.retain(|it| seen.branches.insert(*it));
        Ok(taken.pop())
    }

    pub fn conditions(&self) -> Vec<ChangedCondition> {
        let seen = self.seen();
        let describe = |(number, condition): (&u32, &Condition)| {
            let went = |value| seen.branches.contains(&Branch::new(*number, value));
            ChangedCondition {
                condition: condition.clone(),
                was_true: went(true),
                was_false: went(false),
            }
        };
        self.changed.iter().map(describe).collect()
    }

    /// Puts changed conditions first among the places of finding `id`: those that cure it, or else
    /// the last that its witness runs.
    pub fn put_first(&self, head: &Triager, store: &Store, id: &str) -> Result<()> {
        if self.changed.is_empty() {
            return Ok(());
        }
        let taken = self.branches(head, &store.get(id)?.witness.case)?;
        let mut run =
            Vec::from_iter(taken.iter().rev().map(|it| self.changed[&it.condition()].clone()));
        run.dedup_by(|one, other| one.is_in_function_of(other));
        let is_changed = |place: &Condition| self.changed.values().any(|it| it == place);
        store.update(id, |finding| {
            let is_own = finding.witness.minifier == head.plan.minifier;
            let Some(blame) = finding.witness.blame.as_mut().filter(|_| is_own) else { return };
            if !blame.places.iter().any(is_changed) {
                blame.places.extend(run.into_iter().take(MOST_ADDED_PLACES));
            }
            blame.places.sort_by_key(|it| !is_changed(it));
        })
    }
}

/// Conditions with their numbers, in the order of the source.
type Listed<'a> = Vec<(&'a u32, &'a Condition)>;

/// A package may also hold its tests, and a bundle that is loaded in place of its sources.
fn in_use(switches: &Switches) -> Result<Listed<'_>> {
    let (all, plain) = (switches.conditions(), Case::default().with_source("a(1)"));
    let taken = switches.branches(&plain)?.1;
    let loaded = BTreeSet::from_iter(taken.iter().map(|it| &all[&it.condition()].file));
    let is_bundled = loaded.iter().all(|file| !is_source(file));
    Ok(all
        .iter()
        .filter(|(_, it)| loaded.contains(&it.file) || !is_bundled && is_source(&it.file))
        .collect())
}

fn in_sources(switches: &Switches) -> Listed<'_> {
    switches.conditions().iter().filter(|(_, it)| is_source(&it.file)).collect()
}

fn is_source(file: &str) -> bool {
    file.split('/').any(|part| part == "lib" || part == "src")
}

/// The conditions that only `new` has, and the neighbours of those that only `old` has.
fn touched(old: &Listed, new: &Listed) -> BTreeMap<u32, Condition> {
    let [before, after] =
        [old, new].map(|all| Vec::from_iter(all.iter().map(|(_, it)| (&it.function, &it.text))));
    let existed = HashSet::<_>::from_iter(&before);
    let mut touched = BTreeMap::new();
    for change in capture_diff_slices(Algorithm::Patience, &before, &after) {
        let (gone, at) = (&old[change.old_range()], change.new_range());
        let is_beside_gone =
            |it: &Condition| gone.iter().any(|(_, old)| old.function == it.function);
        for index in at.start.saturating_sub(1)..new.len().min(at.end + 1) {
            let (number, condition) = new[index];
            let is_touched = match change.tag() {
                DiffTag::Equal => false,
                DiffTag::Delete => is_beside_gone(condition),
                // A whole function that has only moved is not new.
                _ => {
                    at.contains(&index)
                        && (at.len() < MOVED_FROM || !existed.contains(&after[index]))
                }
            };
            touched.extend(is_touched.then(|| (*number, condition.clone())));
        }
    }
    touched
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_touches_what_it_adds_and_the_neighbours_of_what_it_removes() {
        let read = |list: &str| {
            let condition = |(line, word): (u32, &str)| {
                let (function, text) = (word[..1].to_owned(), word[1..].to_owned());
                (line, Condition { file: String::new(), line, function, text })
            };
            BTreeMap::from_iter((0..).zip(list.split(' ')).map(condition))
        };
        let (old, new) = (read("fa fb fguard gc gd he"), read("fa fb gc gd gadded he"));
        let touched = touched(&old.iter().collect(), &new.iter().collect());
        assert_eq!(Vec::from_iter(touched.values().map(|it| &*it.text)), ["b", "added"]);
    }
}
