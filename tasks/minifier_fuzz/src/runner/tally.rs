//! Counts of verdicts and their reasons.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::oracle::Remarks;
use crate::verdict::Verdict;

type Reasons = BTreeMap<String, u64>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Tally {
    pub equivalent: u64,
    pub failed: Reasons,
    pub assumed: Reasons,
    pub skipped: Reasons,
    pub remarks: Remarks,
}

impl Tally {
    pub fn count(&mut self, verdict: &Verdict) {
        let (reasons, reason) = match verdict {
            Verdict::Equivalent => return self.equivalent += 1,
            Verdict::Failed(failure) => (&mut self.failed, failure.kind.to_string()),
            Verdict::Assumed(_) => (&mut self.assumed, verdict.reason()),
            Verdict::Skipped(skip, _) => (&mut self.skipped, skip.to_string()),
        };
        *reasons.entry(reason).or_default() += 1;
    }

    pub fn add(&mut self, other: &Self) {
        self.equivalent += other.equivalent;
        self.remarks.add(&other.remarks);
        let pairs = [
            (&mut self.failed, &other.failed),
            (&mut self.assumed, &other.assumed),
            (&mut self.skipped, &other.skipped),
        ];
        for (own, added) in pairs {
            added
                .iter()
                .for_each(|(reason, count)| *own.entry(reason.clone()).or_default() += count);
        }
    }

    /// Equivalent, failed, assumed and skipped.
    pub fn totals(&self) -> [u64; 4] {
        let sum = |reasons: &Reasons| reasons.values().sum();
        [self.equivalent, sum(&self.failed), sum(&self.assumed), sum(&self.skipped)]
    }

    pub fn cases(&self) -> u64 {
        self.totals().iter().sum()
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let [equivalent, failed, assumed, skipped] = self.totals();
        write!(f, "{equivalent} equivalent, {failed} failed, {assumed} assumed, {skipped} skipped")
    }
}
