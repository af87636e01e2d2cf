//! This project's own findings, which the binary carries so that nobody files them again.
//!
//! They come from one generated file and not from `findings/`, which every campaign writes to: a
//! build that watched that folder would start over after each run.

use std::sync::LazyLock;

use anyhow::Result;

use super::finding::Marks;
use super::{Finding, Status};
use crate::minifier::MinifierSpec;

/// One finding a line. `minifier_fuzz digest` writes it.
const RECORDS: &str = include_str!("../../data/published.jsonl");

/// They are read on first use, which a run without a failure never comes to.
pub fn all() -> &'static [Finding] {
    static ALL: LazyLock<Vec<Finding>> =
        LazyLock::new(|| read(RECORDS).expect("a test has read this file"));
    &ALL
}

pub fn read(records: &str) -> Result<Vec<Finding>> {
    records.lines().map(|line| Ok(serde_json::from_str(line)?)).collect()
}

/// The text of the carried file. Unreduced inputs are most of a record, and tell no cause.
pub fn write(findings: &[Finding]) -> Result<String> {
    let line = |finding: &Finding| {
        let mut finding = Finding { counts: Default::default(), ..finding.clone() };
        for witness in std::iter::once(&mut finding.witness).chain(&mut finding.variants) {
            witness.input = witness.case.clone();
        }
        Ok(serde_json::to_string(&finding)? + "\n")
    };
    findings.iter().map(line).collect()
}

impl Finding {
    /// The published finding that has its cause, if it was found to be one.
    pub fn published(&self) -> Option<&'static Self> {
        let id = self.marks.published_as.as_ref()?;
        all().iter().find(|it| it.id == *id || it.marks.duplicates.contains(id))
    }

    /// Whether it is that bug for all that is known. One that fails where that is fixed may not be.
    pub fn is_published(&self) -> bool {
        let outlives =
            |it: &Self| it.fixed_by().is_some_and(|fix| self.last_failure() >= Some(fix));
        self.marks.published_as.is_some()
            && self.regressions.is_empty()
            && !self.published().is_some_and(outlives)
    }

    /// Whether this is `published` itself, as in a checkout of the project.
    pub(super) fn is_copy_of(&self, published: &Self) -> bool {
        self.marks.published_as.is_none()
            && self.is_known()
            && self.witness.case == published.witness.case
    }

    /// Whether its record, or else that of the published finding, says that `build` has the fix.
    pub fn is_regression_on(&self, build: &MinifierSpec) -> bool {
        let has_own_record = self.replays.contains_key(&build.to_string());
        self.is_fixed_in(build)
            || !has_own_record && self.published().is_some_and(|it| it.is_fixed_in(build))
    }

    /// Whether it is marked known, or is a published bug that the user has chosen to accept.
    pub fn is_accepted(&self, accept_published: bool) -> bool {
        self.is_known() || accept_published && self.is_published()
    }

    /// What a user's own finding of this published bug starts with. It is new to that user.
    pub fn marks_of_copy(&self) -> Marks {
        let published_as = Some(self.id.clone());
        Marks { status: Status::New, duplicates: Vec::new(), published_as, ..self.marks.clone() }
    }
}
