//! What a comparison has come to.

use std::collections::BTreeMap;

use serde::Serialize;

use super::ChangedCondition;
use super::compare::{Change, Compared};
use crate::verdict::Verdict;

/// Where a case came from. Cases are named in this order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Witness,
    Test { is_changed: bool },
    Seed(u64),
    Variation,
}

#[derive(Debug, Default, Serialize)]
pub struct Changes {
    pub cases: u64,
    /// How many of the cases are stored witnesses, are made from tests that only one of the two
    /// trees has or from their other tests, and are variations of a lead.
    pub witnesses: u64,
    pub changed_tests: u64,
    pub other_tests: u64,
    pub varied: u64,
    /// The witnesses and changed tests that the time did not suffice for.
    pub not_reached: u64,
    pub unreadable: u64,
    pub identical: u64,
    pub cosmetic: u64,
    pub changed: u64,
    /// Changed cases that the new minifier could not be judged on.
    pub skipped: u64,
    pub sampled: u64,
    /// Sampled cases whose verdicts differed despite equal fingerprints.
    pub drifted: Vec<String>,
    pub newly_broken: Vec<String>,
    pub newly_fixed: Vec<String>,
    /// The sizes of the outputs for seeds.
    pub old_bytes: u64,
    pub new_bytes: u64,
    /// The conditions of the new minifier that the change touched.
    pub conditions: Vec<ChangedCondition>,
    /// How many newly broken cases each finding holds.
    #[serde(skip)]
    pub findings: BTreeMap<String, u64>,
    /// The cases that were broken or fixed, until they are put in order.
    #[serde(skip)]
    notable: Vec<(Kind, String, Change, bool)>,
}

impl Changes {
    /// The cases that came from the run's own source.
    pub fn seeds(&self) -> u64 {
        self.cases - self.witnesses - self.changed_tests - self.other_tests - self.varied
    }

    pub fn broken_so_far(&self) -> usize {
        self.notable.iter().filter(|(.., is_broken)| *is_broken).count()
    }

    pub(super) fn count(&mut self, compared: Compared) {
        let Compared { kind, name, change, sizes, verdict, is_fixed, findings } = compared;
        let is_skipped = matches!(verdict, Some(Verdict::Skipped(..)));
        // An edit may well make a loop endless, which says nothing of either minifier.
        if kind == Kind::Variation && is_skipped {
            return;
        }
        self.cases += 1;
        match kind {
            Kind::Witness => self.witnesses += 1,
            Kind::Test { is_changed: true } => self.changed_tests += 1,
            Kind::Test { is_changed: false } => self.other_tests += 1,
            Kind::Variation => self.varied += 1,
            Kind::Seed(_) => {
                self.old_bytes += sizes[0];
                self.new_bytes += sizes[1];
            }
        }
        *match change {
            Change::Unreadable => &mut self.unreadable,
            Change::Identical => &mut self.identical,
            Change::Cosmetic => &mut self.cosmetic,
            Change::Real => &mut self.changed,
        } += 1;
        self.sampled += u64::from(change == Change::Cosmetic && verdict.is_some());
        self.skipped += u64::from(change == Change::Real && is_skipped);
        if is_fixed || !findings.is_empty() {
            self.notable.push((kind, name, change, !is_fixed));
        }
        findings.into_iter().for_each(|id| *self.findings.entry(id).or_default() += 1);
    }

    pub(super) fn finish(&mut self, conditions: Vec<ChangedCondition>) {
        self.conditions = conditions;
        self.notable.sort_by(|left, right| (left.0, &left.1).cmp(&(right.0, &right.1)));
        self.notable.dedup();
        for (_, name, change, is_broken) in self.notable.drain(..) {
            self.drifted.extend((change == Change::Cosmetic).then(|| name.clone()));
            if is_broken { &mut self.newly_broken } else { &mut self.newly_fixed }.push(name);
        }
    }
}
