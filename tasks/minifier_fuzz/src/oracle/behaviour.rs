//! Does the output do what the input does? QuickJS finds, and V8 decides.

use anyhow::Result;

use super::{Judge, JudgeConfig, Remark, V8Use, contexts};
use crate::assumption::Assumption;
use crate::case::{Case, Goal};
use crate::engine::{Engine, Program, Run, Trace};
use crate::minifier::Family;
use crate::syntax;
use crate::verdict::{Evidence, Failure, FailureKind, Oracle, Skip, Verdict};

/// Output may be slower than its input, but not by this much.
const OUTPUT_FUEL_FACTOR: u32 = 4;

pub(super) fn program<'a>(case: &'a Case, source: &'a str, config: JudgeConfig) -> Program<'a> {
    let JudgeConfig { fuel, session, .. } = config;
    Program {
        source: source.into(),
        goal: case.goal,
        prelude: (&case.prelude).into(),
        fuel,
        session,
    }
}

/// Whether `engine` takes `source` as valid. It gets no fuel, as only the parse matters.
pub(super) fn compiles(
    engine: &mut dyn Engine,
    case: &Case,
    source: &str,
    config: JudgeConfig,
) -> Result<bool> {
    let program = program(case, source, JudgeConfig { fuel: 0, session: None, ..config });
    Ok(!matches!(engine.run(&program)?, Run::Invalid(_)))
}

impl Judge {
    pub fn compare_behaviour(
        &mut self,
        case: &Case,
        minified: &Result<String, Failure>,
        config: JudgeConfig,
    ) -> Result<Verdict> {
        let verdict = self.ask_engines(case, minified, config)?;
        Ok(match verdict.failure() {
            Some(failure) if self.only_v8_rejects(case, failure, config)? => {
                Verdict::Skipped(Skip::EnginesDisagree, failure.detail.clone())
            }
            _ => verdict,
        })
    }

    /// V8 rejects some valid text, such as `f([0], [a] = b)`, so a second parser must agree.
    fn only_v8_rejects(
        &mut self,
        case: &Case,
        failure: &Failure,
        config: JudgeConfig,
    ) -> Result<bool> {
        Ok((failure.kind, failure.evidence) == (FailureKind::InvalidOutput, Evidence::V8)
            && syntax::validate(&failure.minified, case.goal).is_ok()
            && compiles(self.quickjs.as_mut(), case, &failure.minified, config)?)
    }

    fn ask_engines(
        &mut self,
        case: &Case,
        minified: &Result<String, Failure>,
        config: JudgeConfig,
    ) -> Result<Verdict> {
        if let (V8Use::Only, Some(v8)) = (config.v8_use, &mut self.v8) {
            return Ok(attested(compare(v8.as_mut(), case, minified, config)?.0, Evidence::V8));
        }
        let (first, fuel_used) = compare(self.quickjs.as_mut(), case, minified, config)?;
        self.fuel_used = fuel_used;
        let first = attested(first, Evidence::Unconfirmed);
        if config.v8_use == V8Use::Never {
            return Ok(first);
        }
        let unreliable = || {
            let texts = [Some(&case.source), minified.as_ref().ok()];
            texts.into_iter().flatten().any(|text| syntax::quickjs_is_unreliable(text, case.goal))
        };
        let wants_v8 = match &first {
            Verdict::Equivalent if self.v8.is_none() => false,
            Verdict::Equivalent => {
                config.v8_use == V8Use::Always
                    || (config.v8_use == V8Use::WhereUnreliable && unreliable())
            }
            Verdict::Skipped(
                Skip::OutOfFuel | Skip::OutOfMemory | Skip::TooMuchOutput | Skip::Imports,
                _,
            ) => false,
            _ => true,
        };
        if !wants_v8 {
            return Ok(first);
        }
        let Some(v8) = &mut self.v8 else {
            let needs_engine = |failure: &Failure| {
                failure.kind.is_behaviour() || failure.kind == FailureKind::InvalidOutput
            };
            return Ok(if first.failure().is_some_and(needs_engine) && unreliable() {
                Skip::NeedsV8.into()
            } else {
                first
            });
        };
        let (second, _) = compare(v8.as_mut(), case, minified, config)?;
        self.remarks.count(Remark::RanOnV8);
        Ok(match (first, second) {
            // V8 takes some text that the specification does not, and a minifier need not.
            (invalid @ Verdict::Skipped(Skip::InvalidInput, _), Verdict::Failed(_))
                if !unreliable() =>
            {
                invalid
            }
            // If QuickJS sees another failure, it can neither reduce nor excuse this one.
            (Verdict::Failed(first), Verdict::Failed(second))
                if (first.kind, &first.expected) == (second.kind, &second.expected) =>
            {
                attested(Verdict::Failed(second), Evidence::BothEngines)
            }
            (_, second @ Verdict::Failed(_)) => attested(second, Evidence::V8),
            (Verdict::Failed(_), Verdict::Equivalent) if !unreliable() => {
                Skip::EnginesDisagree.into()
            }
            (Verdict::Equivalent, Verdict::Skipped(..)) => Verdict::Equivalent,
            (_, second) => second,
        })
    }

    /// Whether a second run of the input gives the trace that `failure` expects.
    pub fn is_deterministic(
        &mut self,
        case: &Case,
        failure: &Failure,
        config: JudgeConfig,
    ) -> Result<bool> {
        let program = program(case, &case.source, JudgeConfig { session: None, ..config });
        // QuickJS is cheaper, and a trace that both engines give is no accident.
        for engine in [Some(&mut self.quickjs), self.v8.as_mut()].into_iter().flatten() {
            if matches!(engine.run(&program)?, Run::Finished(trace) if shown(&trace, failure.kind) == failure.expected)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

fn attested(mut verdict: Verdict, evidence: Evidence) -> Verdict {
    if let Verdict::Failed(failure) = &mut verdict
        && !matches!(failure.kind, FailureKind::Crash | FailureKind::Hang)
    {
        failure.evidence = evidence;
    }
    verdict
}

/// One engine's verdict, and the fuel that the input used.
fn compare(
    engine: &mut dyn Engine,
    case: &Case,
    minified: &Result<String, Failure>,
    config: JudgeConfig,
) -> Result<(Verdict, u32)> {
    let expected = match (engine.run(&program(case, &case.source, config))?, minified) {
        (Run::Invalid(error), _) => return Ok((explain_invalid(case, error), 0)),
        (_, Err(failure)) => return Ok((failure.clone().into(), 0)),
        (Run::Exhausted(skip), _) => return Ok((skip.into(), 0)),
        (Run::Finished(trace), Ok(_)) => trace,
    };
    if config.contexts
        && let Some(context) = contexts::first_to_disagree(&expected)
    {
        return Ok((Verdict::Skipped(Skip::ContextsDisagree, context), 0));
    }
    let minified = minified.as_deref().unwrap_or_default();
    let fail = |kind, detail: &str, actual: &str| {
        Failure::new(kind, Oracle::Behaviour, detail, minified)
            .comparing(shown(&expected, kind), actual)
            .into()
    };
    let config = JudgeConfig { fuel: config.fuel.saturating_mul(OUTPUT_FUEL_FACTOR), ..config };
    let verdict = match engine.run(&program(case, minified, config))? {
        Run::Invalid(error) => {
            fail(FailureKind::InvalidOutput, &error, &format!("does not parse: {error}\n"))
        }
        Run::Exhausted(Skip::EngineCrash) => Skip::EngineCrash.into(),
        Run::Exhausted(limit) => {
            fail(FailureKind::EndlessOutput, "", &format!("does not end ({limit})\n"))
        }
        Run::Finished(actual) => match difference(case, config, &expected, &actual) {
            Some(kind) => fail(kind, "", &shown(&actual, kind)),
            None => Verdict::Equivalent,
        },
    };
    Ok((verdict, expected.fuel_used))
}

fn explain_invalid(case: &Case, error: String) -> Verdict {
    if case.goal == Goal::Module
        && syntax::interface(&case.source).is_ok_and(|module| !module.imports.is_empty())
    {
        return Skip::Imports.into();
    }
    Verdict::Skipped(Skip::InvalidInput, error)
}

/// The part of a trace that shows a failure of this kind.
fn shown(trace: &Trace, kind: FailureKind) -> String {
    if kind == FailureKind::WrongBinding { trace.bindings.clone() } else { trace.to_string() }
}

fn difference(
    case: &Case,
    config: JudgeConfig,
    expected: &Trace,
    actual: &Trace,
) -> Option<FailureKind> {
    if expected.log == actual.log && expected.ending == actual.ending {
        let differ = expected.bindings != actual.bindings
            && !bindings_may_differ(case, config, expected, actual);
        return differ.then_some(FailureKind::WrongBinding);
    }
    // A throw is the same event whether it ends the program or is caught and logged.
    let is_throw = |line: &&str| line.starts_with("threw ") || line.contains("Error>");
    let (expected, actual) = (expected.to_string(), actual.to_string());
    let shared =
        expected.lines().zip(actual.lines()).take_while(|(left, right)| left == right).count();
    let [left, right] =
        [&expected, &actual].map(|trace| trace.lines().nth(shared).filter(is_throw));
    let count = |trace: &str, line| trace.lines().filter(|other| *other == line).count();
    Some(match (left, right) {
        (Some(_), Some(_)) => FailureKind::OtherThrow,
        // A lost or added line also moves a later throw.
        (Some(line), None) if count(&expected, line) != count(&actual, line) => {
            FailureKind::LostThrow
        }
        (None, Some(line)) if count(&expected, line) != count(&actual, line) => {
            FailureKind::NewThrow
        }
        _ => FailureKind::WrongValue,
    })
}

fn bindings_may_differ(case: &Case, config: JudgeConfig, expected: &Trace, actual: &Trace) -> bool {
    let assumed = config.assumptions(case);
    // esbuild declares its helpers at the top level.
    let only_helpers_added = || {
        let kept = actual.bindings.lines().filter(|line| expected.bindings.contains(line));
        case.goal == Goal::Script && expected.bindings.lines().eq(kept)
    };
    assumed.contains(Assumption::MangledPropertiesUnseen)
        || (case.goal == Goal::Script && assumed.contains(Assumption::PrivateTopLevel))
        || (config.family == Family::Esbuild && only_helpers_added())
        // What a program leaves behind when it dies is of use to no one.
        || !expected.ending.is_empty()
}
