//! The questions asked of a case, one file each, and the judge who asks them.

mod behaviour;
mod breaches;
mod builder;
mod contexts;
mod contracts;
mod controls;
mod coverage;
mod draws;
mod edits;
mod free_names;
mod graph_breaches;
mod handover;
mod mangling;
mod memory;
mod option_breaches;
mod remarks;
mod repeatability;
mod second_pass;
mod tracer;
mod traces;

pub use breaches::Breaches;
pub use builder::{Builder, Built};
#[cfg(test)]
pub use controls::Planted;
pub use edits::Chain;
pub use graph_breaches::only_namespaces_differ;
pub use handover::Handover;
pub use remarks::{Remark, Remarks};
pub use tracer::Tracer;

use std::borrow::Cow;
use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::case::{Case, Goal, Options};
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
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

/// Where a program runs. See [`crate::engine::Program::new`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Realm {
    New,
    /// V8 may use a shared one to confirm what QuickJS has seen in new ones.
    NewUnlessConfirming,
    /// That of this session.
    Shared(u64),
}

impl Realm {
    fn session(self) -> Option<u64> {
        match self {
            Self::Shared(session) => Some(session),
            Self::New | Self::NewUnlessConfirming => None,
        }
    }
}

/// How a verdict is reached, and how much it may cost.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct JudgeConfig {
    pub v8_use: V8Use,
    pub realm: Realm,
    pub fuel: u32,
    /// How long the minifier may take over a small input.
    pub timeout: Duration,
}

impl JudgeConfig {
    pub fn with_fuel(self, fuel: u32) -> Self {
        Self { fuel, ..self }
    }

    pub fn with_v8(self, v8_use: V8Use) -> Self {
        Self { v8_use, ..self }
    }

    pub fn in_realm(self, realm: Realm) -> Self {
        Self { realm, ..self }
    }

    pub fn in_new_realm(self) -> Self {
        self.in_realm(Realm::New)
    }
}

/// The engines, which can judge the output of any minifier. Its clones share them.
#[derive(Clone)]
pub struct Judge {
    pub quickjs: Tracer,
    pub v8: Option<Tracer>,
    /// What was noticed besides verdicts, until someone takes it.
    pub remarks: Remarks,
    /// The fuel that the last input to run on QuickJS used.
    pub fuel_used: Rc<Cell<u32>>,
    sessions: Rc<Cell<u64>>,
}

/// A case and its output, as the oracles that need no engine see them.
struct OracleInput<'a> {
    builder: &'a Builder,
    remarks: &'a mut Remarks,
    case: &'a Case,
    minified: &'a str,
    timeout: Duration,
    oracle: Oracle,
}

impl OracleInput<'_> {
    fn fail(&self, kind: FailureKind, detail: impl Into<String>) -> Failure {
        Failure::new(kind, self.oracle, detail, self.minified)
    }

    fn build(&self, case: &Case) -> Result<Built> {
        self.builder.build(case, self.timeout)
    }
}

impl Judge {
    pub fn new(quickjs: Tracer, v8: Option<Tracer>) -> Self {
        let (remarks, fuel_used, sessions) = Default::default();
        Self { quickjs, v8, remarks, fuel_used, sessions }
    }

    /// A shared realm that no earlier program has had.
    pub fn new_shared_realm(&self) -> Realm {
        self.sessions.update(|count| count + 1);
        Realm::Shared(self.sessions.get())
    }

    /// QuickJS, and then V8 if it is at hand.
    fn engines(&self) -> impl DoubleEndedIterator<Item = &Tracer> {
        std::iter::once(&self.quickjs).chain(&self.v8)
    }

    /// Asks either [`Oracle::Behaviour`] alone, or any of [`INVARIANTS`]. The verdict is never
    /// `assumed`: that takes [`Judge::breaches`] and a reduction.
    pub fn ask(
        &mut self,
        builder: &Builder,
        oracles: &[Oracle],
        case: &Case,
        config: JudgeConfig,
    ) -> Result<Verdict> {
        if oracles == [Oracle::Behaviour] {
            if (case.goal == Goal::Graph) != builder.family.is_bundler() {
                let detail = "bundlers take graphs, and minifiers single files".to_owned();
                return Ok(Verdict::Skipped(Skip::InvalidInput, detail));
            }
            let built = builder.build(case, config.timeout)?;
            return self.compare_behaviour(builder, case, &built, config);
        }
        let free_in = |it: &Case| measure(Phase::Parse, || syntax::free_names(&it.source, it.goal));
        let mut free_in_input = match free_in(case) {
            Ok(names) => names,
            Err(error) => return Ok(Verdict::Skipped(Skip::InvalidInput, error)),
        };
        if let (Cow::Owned(reference), _) = builder.family.reference(case) {
            free_in_input.extend(free_in(&reference).unwrap_or_default());
        }
        let minified = &match builder.build(case, config.timeout)? {
            Ok(minified) => minified,
            Err(failure) => return Ok(Failure { oracle: oracles[0], ..failure }.into()),
        };
        for &oracle in oracles {
            let (remarks, timeout) = (&mut self.remarks, config.timeout);
            let input = &mut OracleInput { builder, remarks, case, minified, timeout, oracle };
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
                Some(failure) => return Ok(Failure { oracle, ..failure }.into()),
                None => {}
            }
        }
        Ok(Verdict::Equivalent)
    }

    /// Notes whether the mangler changes any name, which costs another call of the minifier.
    pub fn note_renaming(
        &mut self,
        builder: &Builder,
        case: &Case,
        timeout: Duration,
    ) -> Result<()> {
        let unmangled = case.with_options(Options { mangle: false, ..case.options.clone() });
        if let (Ok(after), Ok(before)) =
            (builder.build(case, timeout)?, builder.build(&unmangled, timeout)?)
            && before != after
        {
            self.remarks.count(Remark::NamesChanged);
        }
        Ok(())
    }

    /// Whether output that oxc's checker calls invalid is taken by every engine at hand.
    fn engines_compile(&self, case: &Case, failure: &Failure, config: JudgeConfig) -> Result<bool> {
        if failure.kind != FailureKind::InvalidOutput || config.v8_use == V8Use::Never {
            return Ok(false);
        }
        for engine in self.engines() {
            if !engine.compiles(case, &failure.minified, config)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

#[cfg(test)]
mod breach_tests;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod trace_tests;
