//! The questions asked of a case, one file each, and the judge who asks them.

mod behaviour;
mod breaches;
mod contexts;
mod contracts;
mod controls;
mod coverage;
mod edits;
mod free_names;
mod mangling;
mod remarks;
mod repeatability;
mod second_pass;
mod traces;

pub use breaches::Breaches;
#[cfg(test)]
pub use controls::Planted;
pub use edits::Chain;
pub use remarks::{Remark, Remarks};

use std::time::Duration;

use anyhow::Result;

use crate::assumption::Assumptions;
use crate::case::{Case, Options};
use crate::engine::Engine;
use crate::minifier::{Family, Minified, Minifier, Request};
use crate::process::{Phase, measure};
use crate::syntax;
use crate::verdict::{Failure, FailureKind, Oracle, Skip, Verdict};

/// The oracles of `--invariants`, surest first.
pub const INVARIANTS: &[Oracle] = &[
    Oracle::FreeNames,
    Oracle::Mangling,
    Oracle::Target,
    Oracle::Interface,
    Oracle::Repeatability,
    Oracle::SourceMap,
    Oracle::SecondPass,
];

/// When V8 is consulted, if it is at hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum V8Use {
    Never,
    /// When QuickJS sees a difference.
    ToConfirm,
    /// Also where the program uses something that QuickJS gets wrong.
    WhereUnreliable,
    Always,
    /// In place of QuickJS.
    Only,
}

/// How a verdict is reached, and how much it may cost.
#[derive(Debug, Clone, Copy)]
pub struct JudgeConfig {
    pub v8_use: V8Use,
    /// See [`crate::engine::Program::new`].
    pub session: Option<u64>,
    /// Whether V8 may confirm in a shared realm what QuickJS has seen.
    pub confirms_in_shared_realm: bool,
    pub fuel: u32,
    /// How long the minifier may take over a small input.
    pub timeout: Duration,
    /// Whether the program comes from `--contexts`, and so must agree with itself.
    pub contexts: bool,
    /// Whether to note if the mangler changed any name, which costs another call of the minifier.
    pub counts_renaming: bool,
    pub family: Family,
    pub also_assumed: Assumptions,
}

impl JudgeConfig {
    pub fn assumptions(self, case: &Case) -> Assumptions {
        self.family.assumptions(&case.options).union(self.also_assumed)
    }
}

pub struct Judge {
    pub minifier: Box<dyn Minifier>,
    pub quickjs: Box<dyn Engine>,
    pub v8: Option<Box<dyn Engine>>,
    /// What was noticed besides verdicts, until someone takes it.
    pub remarks: Remarks,
    /// The fuel that the last input to run on QuickJS used.
    pub fuel_used: u32,
}

/// A case and its output, as the oracles that need no engine see them.
struct OracleInput<'a> {
    judge: &'a mut Judge,
    case: &'a Case,
    minified: &'a str,
    config: JudgeConfig,
    oracle: Oracle,
}

impl OracleInput<'_> {
    fn fail(&self, kind: FailureKind, detail: impl Into<String>) -> Failure {
        Failure::new(kind, self.oracle, detail, self.minified)
    }

    fn minify(&mut self, case: &Case) -> Result<Result<String, Failure>> {
        self.judge.minify(case, self.oracle, self.config.timeout)
    }
}

impl Judge {
    pub fn new(
        minifier: Box<dyn Minifier>,
        quickjs: Box<dyn Engine>,
        v8: Option<Box<dyn Engine>>,
    ) -> Self {
        Self { minifier, quickjs, v8, remarks: Remarks::default(), fuel_used: 0 }
    }

    /// Asks either [`Oracle::Behaviour`] alone, or any of [`INVARIANTS`]. The verdict is never
    /// `assumed`: that takes [`Judge::breaches`] and a reduction.
    pub fn ask(&mut self, oracles: &[Oracle], case: &Case, config: JudgeConfig) -> Result<Verdict> {
        if oracles == [Oracle::Behaviour] {
            let minified = self.minify(case, Oracle::Behaviour, config.timeout)?;
            self.note_renaming(case, minified.as_deref().ok(), config)?;
            return self.compare_behaviour(case, &minified, config);
        }
        let free_in_input =
            match measure(Phase::Parse, || syntax::free_names(&case.source, case.goal)) {
                Ok(names) => names,
                Err(error) => return Ok(Verdict::Skipped(Skip::InvalidInput, error)),
            };
        let minified = match self.minify(case, oracles[0], config.timeout)? {
            Ok(minified) => minified,
            Err(failure) => return Ok(failure.into()),
        };
        self.note_renaming(case, Some(&minified), config)?;
        for &oracle in oracles {
            let input = &mut OracleInput { judge: self, case, minified: &minified, config, oracle };
            let failure = match oracle {
                Oracle::FreeNames => free_names::check(input, &free_in_input),
                Oracle::Mangling => mangling::check(input)?,
                Oracle::Target => contracts::check_target(input),
                Oracle::Interface => contracts::check_interface(input),
                Oracle::SourceMap => contracts::check_source_map(input)?,
                Oracle::Repeatability => repeatability::check(input)?,
                Oracle::SecondPass => second_pass::check(input)?,
                Oracle::Behaviour => unreachable!("asked alone"),
            };
            match failure {
                Some(failure) if self.engines_compile(case, &failure, config)? => {
                    return Ok(Verdict::Skipped(Skip::ParsersDisagree, failure.detail));
                }
                Some(failure) => return Ok(failure.into()),
                None => {}
            }
        }
        Ok(Verdict::Equivalent)
    }

    fn note_renaming(
        &mut self,
        case: &Case,
        output: Option<&str>,
        config: JudgeConfig,
    ) -> Result<()> {
        let is_wanted = config.counts_renaming && case.options.mangle;
        let Some(output) = output.filter(|_| is_wanted) else { return Ok(()) };
        let unmangled = case.with_options(Options { mangle: false, ..case.options.clone() });
        if self.minify(&unmangled, Oracle::Behaviour, config.timeout)?.is_ok_and(|it| it != output)
        {
            self.remarks.count(Remark::NamesChanged);
        }
        Ok(())
    }

    /// Whether output that oxc's checker calls invalid is taken by every engine at hand.
    fn engines_compile(
        &mut self,
        case: &Case,
        failure: &Failure,
        config: JudgeConfig,
    ) -> Result<bool> {
        if failure.kind != FailureKind::InvalidOutput || config.v8_use == V8Use::Never {
            return Ok(false);
        }
        for engine in [Some(&mut self.quickjs), self.v8.as_mut()].into_iter().flatten() {
            if !behaviour::compiles(engine.as_mut(), case, &failure.minified, config)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The output, or how the minifier failed to give any.
    pub fn minify(
        &mut self,
        case: &Case,
        oracle: Oracle,
        timeout: Duration,
    ) -> Result<Result<String, Failure>> {
        let minified =
            measure(Phase::Minify, || self.minifier.minify(&Request::new(case, timeout)))?;
        Ok(output_of(minified, oracle).map(|(code, _)| code))
    }
}

#[expect(clippy::result_large_err, reason = "a failure is rare, and is boxed in its verdict")]
fn output_of(minified: Minified, oracle: Oracle) -> Result<(String, Option<String>), Failure> {
    let (kind, detail) = match minified {
        Minified::Output { code, map } => return Ok((code, map)),
        Minified::Rejected(message) => (FailureKind::RejectedInput, message),
        Minified::Crashed(message) => (FailureKind::Crash, message),
        Minified::Hung => (FailureKind::Hang, String::new()),
    };
    Err(Failure::new(kind, oracle, detail, ""))
}

#[cfg(test)]
mod breach_tests;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod trace_tests;
