//! What a campaign counts besides verdicts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Characters shown on each side of the first difference.
const EXCERPT: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Remark {
    NamesChanged,
    RanOnV8,
    /// A pass that V8 judged again, and one of those that it failed.
    Sampled,
    Overturned,
    /// A skip that may hide a fault of the minifier, and that no baseline records.
    Unsettled,
    NotFixedPoint,
    /// What second passes saved in all.
    SecondPassBytes,
    NoSourceMap,
    NoTarget,
    /// The mangling check could not compare two outputs, as they declare other things.
    OtherDeclarations,
    /// An equivalent case whose input ended with an exception.
    InputThrew,
    /// An equivalent case whose input logged nothing and left nothing behind.
    ShowedNothing,
    /// The statements of equivalent files of packages, and those of them that ran.
    Statements,
    StatementsRun,
    /// A failure that was never examined. Only stored campaigns of release 0.1 have any.
    Resembling,
    /// An unreduced failure beyond those that a campaign stores.
    Unsaved,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Remarks {
    pub counts: BTreeMap<Remark, u64>,
    pub worst_second_pass_bytes: u64,
    /// Cosmetic edits that changed the output's fingerprint, by kind of edit.
    pub instabilities: BTreeMap<String, Instability>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Instability {
    pub count: u64,
    /// The outputs before and after the edit, around their first difference.
    pub example: [String; 2],
}

impl Remarks {
    pub fn get(&self, remark: Remark) -> u64 {
        self.counts.get(&remark).copied().unwrap_or_default()
    }

    pub fn count(&mut self, remark: Remark) {
        self.count_many(remark, 1);
    }

    pub fn count_many(&mut self, remark: Remark, amount: u64) {
        *self.counts.entry(remark).or_default() += amount;
    }

    pub(super) fn missed_fixed_point(&mut self, bytes_saved: u64) {
        self.count(Remark::NotFixedPoint);
        self.count_many(Remark::SecondPassBytes, bytes_saved);
        self.worst_second_pass_bytes = self.worst_second_pass_bytes.max(bytes_saved);
    }

    pub(super) fn instability(&mut self, edit: &str, before: &str, after: &str) {
        let shared =
            before.chars().zip(after.chars()).take_while(|(left, right)| left == right).count();
        let example = [before, after].map(|text| {
            text.chars().skip(shared.saturating_sub(EXCERPT)).take(2 * EXCERPT).collect()
        });
        self.add_instability(edit, &Instability { count: 1, example });
    }

    fn add_instability(&mut self, edit: &str, other: &Instability) {
        let own = self
            .instabilities
            .entry(edit.to_owned())
            .or_insert_with(|| Instability { count: 0, ..other.clone() });
        own.count += other.count;
        let rank = |example: &[String; 2]| (example[0].len(), example.clone());
        if rank(&other.example) < rank(&own.example) {
            own.example.clone_from(&other.example);
        }
    }

    pub fn add(&mut self, other: &Self) {
        other.counts.iter().for_each(|(remark, amount)| self.count_many(*remark, *amount));
        other
            .instabilities
            .iter()
            .for_each(|(edit, instability)| self.add_instability(edit, instability));
        self.worst_second_pass_bytes =
            self.worst_second_pass_bytes.max(other.worst_second_pass_bytes);
    }
}
