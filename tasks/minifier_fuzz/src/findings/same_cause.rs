//! Whether a new witness has the cause of a stored finding.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::Finding;
use crate::minifier::MinifierSpec;
use crate::triage::{Blame, Likeness, Triager, Witness};
use crate::verdict::{BadInput, FailureKind, is_wrong};

/// One new witness, held against stored findings.
pub struct Comparison<'a> {
    triager: &'a mut Triager,
    witness: &'a Witness,
    base: Option<MinifierSpec>,
    release: Option<String>,
    /// Whether the new witness fails on each other build that it was tried on.
    fails_on: BTreeMap<String, bool>,
}

impl<'a> Comparison<'a> {
    /// `release` stands in for the record of a finding that has none on a published build.
    pub fn new(
        triager: &'a mut Triager,
        witness: &'a Witness,
        base: Option<MinifierSpec>,
        release: Option<String>,
    ) -> Self {
        Self { triager, witness, base, release, fails_on: BTreeMap::new() }
    }

    pub fn first_same<'e>(
        &mut self,
        entries: impl Iterator<Item = &'e mut Entry>,
        shape: &str,
    ) -> Result<Option<&'e Finding>> {
        let witness = self.witness;
        let mut candidates =
            Vec::from_iter(entries.filter(|it| it.finding.witness.family == witness.family));
        candidates.sort_by_key(|entry| {
            (!entry.finding.holds(&witness.case), !entry.shapes.contains(shape))
        });
        for entry in candidates {
            if self.has_same_cause(entry, entry.shapes.contains(shape))? {
                return Ok(Some(&entry.finding));
            }
        }
        Ok(None)
    }

    fn has_same_cause(&mut self, entry: &mut Entry, look_alike: bool) -> Result<bool> {
        let (new, stored) = (self.witness, &entry.finding.witness);
        let Some(blame) = new.blame.as_ref().filter(|_| stored.reduced) else {
            return Ok(entry.finding.was_seen_as(new));
        };
        let both_regressions = new.passes_on.is_some() && stored.passes_on.is_some();
        let likeness = Likeness { look_alike, both_regressions };
        // A panic names its own place.
        let is_named = [new, stored].iter().any(|it| it.failure.kind == FailureKind::Crash);
        if !likeness.is_any() || is_named && !look_alike {
            return Ok(false);
        }
        if let Some(base) = self.base.as_ref().filter(|_| new.passes_on.is_some())
            && entry.fails_on(self.triager, base)?
        {
            return Ok(false);
        }
        Ok(self.fails_where_recorded(entry)?
            && entry
                .blames(self.triager)?
                .iter()
                .any(|theirs| is_named || blame.is_shared_with(theirs, likeness)))
    }

    /// On a build that the finding has no record of, the new witness must also fail on one that it has.
    fn fails_where_recorded(&mut self, entry: &mut Entry) -> Result<bool> {
        if entry.finding.has_record_of(self.witness) || entry.finding.holds(&self.witness.case) {
            return Ok(true);
        }
        let recorded = entry.finding.failing_releases().next().or(self.release.as_deref());
        let Some(other) = recorded.and_then(resolve) else { return Ok(false) };
        let name = other.to_string();
        if !self.fails_on.contains_key(&name) {
            self.fails_on.insert(name.clone(), fails_on(self.triager, &other, self.witness)?);
        }
        Ok(self.fails_on[&name] && entry.fails_on(self.triager, &other)?)
    }
}

/// A stored finding, and what this run has learnt of it.
pub struct Entry {
    pub finding: Finding,
    pub shapes: BTreeSet<String>,
    /// The blame of each of its witnesses on this build. Empty if the main one does not fail here.
    blames: Option<Vec<Blame>>,
    /// Whether its witness fails on each other build that it was tried on.
    fails_on: BTreeMap<String, bool>,
}

impl Entry {
    pub fn new(finding: Finding) -> Self {
        let ids = finding.triage.duplicates.iter().chain([&finding.id]).cloned();
        let shapes = ids.chain(finding.witnesses().map(Witness::shape_id)).collect();
        Self { finding, shapes, blames: None, fails_on: BTreeMap::new() }
    }

    fn fails_on(&mut self, triager: &mut Triager, other: &MinifierSpec) -> Result<bool> {
        let name = other.to_string();
        if !self.fails_on.contains_key(&name) {
            self.fails_on.insert(name.clone(), fails_on(triager, other, &self.finding.witness)?);
        }
        Ok(self.fails_on[&name])
    }

    fn blames(&mut self, triager: &mut Triager) -> Result<&[Blame]> {
        if self.blames.is_none() {
            let mut blames = Vec::new();
            for witness in self.finding.witnesses() {
                let blame = match &witness.blame {
                    Some(blame) if witness.versions == triager.versions => Some(blame.clone()),
                    _ => {
                        let again = triager.replay(witness, true)?;
                        let is_same =
                            is_wrong(&again.verdict, Some(witness.failure.kind)) == Some(true);
                        again.witness.filter(|_| is_same).and_then(|it| it.blame)
                    }
                };
                if blame.is_none() && blames.is_empty() {
                    break;
                }
                blames.extend(blame);
            }
            self.blames = Some(blames);
        }
        Ok(self.blames.as_deref().unwrap_or_default())
    }
}

/// A build that cannot be had proves nothing, so the failure stays new.
pub fn resolve(published: &str) -> Option<MinifierSpec> {
    MinifierSpec::resolve(published).ok()
}

fn fails_on(triager: &mut Triager, other: &MinifierSpec, witness: &Witness) -> Result<bool> {
    match triager.on(other).and_then(|mut it| it.replay(witness, false)) {
        Err(error) if error.is::<BadInput>() => Ok(false),
        examined => Ok(is_wrong(&examined?.verdict, Some(witness.failure.kind)) == Some(true)),
    }
}
