//! What is stored of a finding's run on plain Node.

use serde::{Deserialize, Serialize};
use serde_json::json;
use xxhash_rust::xxh3::xxh3_64;

use super::Finding;
use crate::case::Case;
use crate::verdict::FailureKind;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reproduction {
    /// A hash of the witness that it was made from, since a finding may get a better one.
    pub of: String,
    pub minifier: String,
    /// The witness, with whatever it takes to print the difference.
    pub source: String,
    pub minified: String,
    pub detail: String,
    pub printed: Option<Printed>,
    /// The switches that each cure it on this release.
    pub cured_by: Vec<String>,
    /// Whether the witness also fails as a module, which is what bundlers mostly minify.
    pub in_modules: bool,
    /// For SWC, whose playground goes through another API: whether that fails alike.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub in_playground: Option<bool>,
    /// For UglifyJS, whose tests name each pass that is on: those that it takes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passes: Option<Vec<String>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Way {
    File,
    /// From standard input, where top-level variables are global as in a browser.
    GlobalScript,
    /// Imported, and its exports printed.
    Exports,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Printout {
    pub stdout: String,
    /// The line of standard error that names an uncaught error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// What Node printed for the input and for the output.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Printed {
    pub node: String,
    pub way: Way,
    pub expected: Printout,
    pub actual: Printout,
}

impl Reproduction {
    pub fn stamp(case: &Case) -> String {
        format!(
            "{:016x}",
            xxh3_64(
                json!([case.source, case.prelude, case.goal, case.options.flags()])
                    .to_string()
                    .as_bytes()
            )
        )
    }
}

impl Finding {
    /// Its reproduction, unless that is of an earlier witness.
    pub fn reproduction(&self) -> Option<&Reproduction> {
        self.reproduction.as_ref().filter(|it| it.of == Reproduction::stamp(&self.witness.case))
    }

    /// Whether running it once more tells anything, and soon.
    pub fn can_be_reproduced(&self) -> bool {
        use FailureKind::*;
        self.witness.reduced
            && self.marks.withdrawn.is_none()
            && self.witness.case.package.is_none()
            && !matches!(
                self.witness.failure.kind,
                Hang | EndlessOutput | Nondeterminism | StaleState
            )
    }
}
