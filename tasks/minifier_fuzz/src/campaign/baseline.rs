//! The triaged verdicts of a corpus, by case name, so that a run shows only what changed.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::CaseResult;
use crate::verdict::FailureKind;

#[derive(Deserialize)]
pub struct Baseline {
    pub minifier: String,
    cases: BTreeMap<String, Recorded>,
    /// Reasons for `assumed` and `skipped` that are so common that their cases are not named.
    #[serde(default)]
    unnamed: BTreeSet<String>,
}

#[derive(Deserialize)]
struct Recorded {
    verdict: String,
    /// Where mangling changes the verdict.
    #[serde(default)]
    verdict_mangled: Option<String>,
    /// How a `failed` case fails. Left out, it is any difference in behaviour.
    #[serde(default)]
    kind: Option<FailureKind>,
}

impl Baseline {
    /// Keeps the verdicts that hold with mangling on or off.
    pub fn select(mut self, mangle: bool) -> Self {
        for recorded in self.cases.values_mut() {
            if let Some(verdict) = recorded.verdict_mangled.take().filter(|_| mangle) {
                recorded.verdict = verdict;
            }
        }
        self
    }

    /// A name matches whichever folder above the file was given as the corpus.
    fn find(&self, case: &str) -> Option<&Recorded> {
        self.cases.get(case).or_else(|| self.cases.get(case.rsplit('/').next()?))
    }

    pub fn recorded(&self, case: &str) -> Option<&str> {
        self.find(case).map(|recorded| recorded.verdict.as_str())
    }

    pub fn agrees_with(&self, result: &CaseResult) -> bool {
        let Some(recorded) = self.find(&result.case) else {
            let mut reasons = result.reason.split(':').take(1).flat_map(|it| it.split(", "));
            return result.verdict == "equivalent"
                || (result.verdict != "failed" && reasons.all(|it| self.unnamed.contains(it)));
        };
        let kind = result.reason.split(':').next().and_then(|it| it.parse::<FailureKind>().ok());
        let is_same_kind =
            kind.is_some_and(|kind| recorded.kind.map_or(kind.is_behaviour(), |it| it == kind));
        recorded.verdict == result.verdict && (result.verdict != "failed" || is_same_kind)
    }
}
