//! Running JavaScript and recording what it does.

mod quickjs;
mod remote;

pub use quickjs::QuickJs;
pub use remote::{QUICKJS_ROLE, Remote};

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::case::Goal;
use crate::verdict::Skip;

const HARNESS: &str = include_str!("../../js/harness.js");

/// One of the shipped modules that exports a single function, as an expression.
pub fn as_expression(module: &str) -> String {
    format!("({})", module.replacen("export default ", "", 1))
}

pub trait Engine {
    /// An error means that the harness broke, never that the program did.
    fn run(&mut self, program: &Program) -> anyhow::Result<Run>;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Program<'a> {
    pub source: Cow<'a, str>,
    pub goal: Goal,
    pub prelude: Cow<'a, str>,
    /// In units of 10,000 calls and backward jumps.
    pub fuel: u32,
    /// Programs with the same session may share a realm, which is several times cheaper. A script
    /// then runs as indirect `eval`, so any difference must be confirmed without a session.
    pub session: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Run {
    Finished(Trace),
    /// The engine did not compile it, for this reason.
    Invalid(String),
    Exhausted(Skip),
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trace {
    /// A line for each `console.log` call.
    pub log: String,
    /// Empty when the program ran to its end.
    pub ending: String,
    /// A line for each export of a module or new global of a script.
    pub bindings: String,
    /// Zero on an engine that has a clock in place of fuel.
    #[serde(default)]
    pub fuel_used: u32,
}

impl fmt::Display for Trace {
    /// The log and the ending.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.log)?;
        if self.ending.is_empty() { Ok(()) } else { writeln!(f, "{}", self.ending) }
    }
}
