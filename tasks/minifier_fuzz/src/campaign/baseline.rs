//! The triaged verdicts of a corpus, by case name, so that a run shows only what changed.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::record::CaseResult;
use crate::verdict::Verdict;

#[derive(Deserialize)]
pub struct Baseline {
    pub minifier: String,
    cases: BTreeMap<String, Recorded>,
}

#[derive(Deserialize)]
struct Recorded {
    verdict: String,
    /// Where mangling changes the verdict.
    #[serde(default)]
    verdict_mangled: Option<String>,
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
    pub fn recorded(&self, case: &str) -> Option<&str> {
        self.cases.get(case.rsplit('/').next()?).map(|recorded| recorded.verdict.as_str())
    }

    pub fn has(&self, case: &str, verdict: &Verdict) -> bool {
        self.recorded(case) == Some(verdict.name())
    }

    pub fn agrees_with(&self, result: &CaseResult) -> bool {
        self.recorded(&result.case).unwrap_or("equivalent") == result.verdict
    }
}
