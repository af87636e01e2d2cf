//! Running JavaScript and recording what it does.

mod loader;
mod package;
mod quickjs;
mod remote;

pub use quickjs::QuickJs;
pub use remote::{QUICKJS_ROLE, Remote};

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use self::package::{Modules, supplying_script};
use crate::case::Goal;
use crate::package::Package;
use crate::process::{Phase, measure};
use crate::syntax::{self, TopLevel};
use crate::verdict::Skip;

/// Besides those of its package, a program can import only the modules spelt out after this.
pub const INLINE_MODULE: &str = "data:text/javascript,";

/// One of the shipped modules that exports a single function, as an expression.
fn as_expression(module: &str) -> String {
    format!("({})", module.replacen("export default ", "", 1))
}

/// A function that takes the engine's own helpers and installs the harness.
fn harness() -> String {
    let [install, describer, host] = [
        include_str!("../../js/harness.js"),
        include_str!("../../js/describe.js"),
        include_str!("../../js/host.js"),
    ]
    .map(as_expression);
    format!("(engine => {install}(engine, {describer}, {host}))")
}

/// Functions that a prelude gets from `$library(NAME)`, so that an engine compiles each only once.
fn libraries() -> [(&'static str, String); 2] {
    let joined = |parts: &[&str]| {
        let parts = Vec::from_iter(parts.iter().map(|part| as_expression(part)));
        format!("(given => {}(given, {}))", parts[0], parts[1..].join(", "))
    };
    let monitor = [
        include_str!("../../js/monitor.js"),
        include_str!("../../js/monitor-conversions.js"),
        include_str!("../../js/monitor-texts.js"),
    ];
    let package = [include_str!("../../js/package.js"), include_str!("../../js/package-calls.js")];
    [("monitor", joined(&monitor)), ("package", joined(&package))]
}

/// [`harness`] with the libraries in it, for an engine that compiles only what is called.
fn whole_harness() -> String {
    let all = String::from_iter(libraries().map(|(name, text)| format!("{name}: {text},")));
    format!("(engine => {}({{ ...engine, library: name => ({{{all}}})[name] }}))", harness())
}

pub trait Engine {
    /// An error means that the harness broke, never that the program did.
    fn run(&mut self, program: &Program) -> anyhow::Result<Run>;
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Program<'a> {
    source: Cow<'a, str>,
    /// A script, a module or a graph.
    goal: Goal,
    prelude: Cow<'a, str>,
    modules: Modules,
    /// A script's top-level `let`, `const` and `class`, which the global object does not show.
    lexical: Vec<String>,
    /// See [`TopLevel::strict_globals`].
    strict_globals: Option<Vec<String>>,
    /// In units of 10,000 calls and backward jumps.
    fuel: u32,
    session: Option<u64>,
}

impl<'a> Program<'a> {
    /// Programs with the same `session` share a realm, which is several times cheaper. A script
    /// then runs as indirect `eval`, so one that could tell the difference gets a new realm.
    pub fn new(
        source: &'a str,
        goal: Goal,
        prelude: &'a str,
        fuel: u32,
        session: Option<u64>,
    ) -> Self {
        // A realm keeps each module that it has imported, with its state.
        let session = session.filter(|_| prelude.is_empty() && !source.contains(INLINE_MODULE));
        let program = Self {
            source: source.into(),
            goal,
            prelude: prelude.into(),
            modules: Modules::default(),
            lexical: vec![],
            strict_globals: None,
            fuel,
            session,
        };
        match goal {
            Goal::Module | Goal::Graph => program,
            Goal::CommonJs => {
                let body =
                    source.strip_prefix("#!").map_or(source.into(), |rest| format!("//{rest}"));
                let function = "function (exports, require, module, __filename, __dirname)";
                let source = format!("({function} {{{body}\n}}).apply(...$commonJs());").into();
                Self { source, goal: Goal::Script, session: None, ..program }
            }
            Goal::Script => match measure(Phase::Parse, || syntax::top_level(source)) {
                Ok(TopLevel { lexical, strict_globals, runs_alike_as_eval }) => {
                    let session = session.filter(|_| runs_alike_as_eval);
                    Self { lexical, strict_globals, session, ..program }
                }
                Err(_) => Self { session: None, ..program },
            },
        }
    }

    pub fn within(self, package: Option<&Package>) -> Self {
        let Some(package) = package else { return self };
        Self {
            prelude: (supplying_script(package) + &self.prelude).into(),
            modules: Modules::of(package, self.goal == Goal::Module),
            session: None,
            ..self
        }
    }

    /// Adds an environment, which leaves a shared realm as clean as a program does.
    pub fn after(self, environment: Option<&String>) -> Self {
        let Some(environment) = environment else { return self };
        Self { prelude: format!("{}\n;{environment}", self.prelude).into(), ..self }
    }

    /// How much text there is to compile.
    fn bytes(&self) -> usize {
        let modules = self.modules.texts.values().map(String::len);
        self.source.len() + self.prelude.len() + modules.sum::<usize>()
    }

    #[cfg(test)]
    pub fn source(&self) -> &str {
        &self.source
    }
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
    /// A line for each call of a method of `console`.
    pub log: String,
    /// A line for each exception or rejection that nothing handled.
    pub ending: String,
    /// A line for each export, new global, and top-level `let`, `const` or `class` of a script,
    /// and for each timer.
    pub bindings: String,
    /// The global or module that the program died for want of, if it is known.
    pub missing: String,
    /// How often it called `Math.random`, and how often it read the clock.
    pub draws: [u32; 2],
    /// Rounded up. Zero on an engine that has a clock in place of fuel.
    #[serde(default)]
    pub fuel_used: u32,
}

impl fmt::Display for Trace {
    /// The log and the ending.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.log, self.ending)
    }
}
