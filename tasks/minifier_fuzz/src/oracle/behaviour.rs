//! Does the output do what the input does? QuickJS finds, and V8 decides.

use std::mem::take;

use anyhow::Result;

use super::draws::{self, Explained};
use super::{Builder, Built, Judge, JudgeConfig, Realm, Remark, Tracer, V8Use, traces};
use crate::case::{Case, Goal};
use crate::engine::{INLINE_MODULE, Run, Trace};
use crate::package::Package;
use crate::syntax;
use crate::verdict::{Evidence, Failure, FailureKind, Oracle, Skip, Verdict};

/// Output may be slower than its input, but not by this much.
const OUTPUT_FUEL_FACTOR: u32 = 4;
/// What an output gets at least, however little its input needed.
const LEAST_FUEL: u32 = 100;
const FUEL_FOR_EACH_USED: u32 = 25;
const EDITION_OF_OLDEST_NODE: u16 = 2024;
/// Other sessions count from 1.
const CONFIRMING_REALM: Realm = Realm::Shared(0);

impl Judge {
    /// The verdict in the first environment that fails. Without one, it is a skip only if every
    /// environment gave one.
    pub fn compare_behaviour(
        &mut self,
        builder: &Builder,
        case: &Case,
        built: &Built,
        config: JudgeConfig,
    ) -> Result<Verdict> {
        let case = &*builder.family.reference(case).0;
        if case.environments.len() < 2 {
            return self.compare_once(builder, case, built, config);
        }
        // One realm serves all the environments of a case, but only a new one can fail it.
        let shared = match config.realm {
            Realm::Shared(_) => config,
            _ => config.in_realm(self.new_shared_realm()),
        };
        let earlier = take(&mut self.remarks);
        let (mut narrowed, mut outcomes) = (case.clone(), Vec::new());
        for (index, environment) in case.environments.iter().enumerate() {
            narrowed.environments = vec![environment.clone()];
            let mut verdict = self.compare_once(builder, &narrowed, built, shared)?;
            if verdict.failure().is_some() {
                verdict = self.compare_once(builder, &narrowed, built, config)?;
            }
            if let Verdict::Failed(failure) = verdict {
                self.remarks = earlier;
                return Ok(Failure { environment: index, ..*failure }.into());
            }
            outcomes.push((verdict, take(&mut self.remarks)));
        }
        let (verdict, remarks) = outcomes
            .into_iter()
            .min_by_key(|(verdict, remarks)| {
                (*verdict != Verdict::Equivalent, remarks.counts.len())
            })
            .expect("there are environments");
        self.remarks = earlier;
        self.remarks.add(&remarks);
        Ok(verdict)
    }

    fn compare_once(
        &mut self,
        builder: &Builder,
        case: &Case,
        built: &Built,
        config: JudgeConfig,
    ) -> Result<Verdict> {
        let Comparison { verdict, input } = self.ask_engines(builder, case, built, config)?;
        if verdict == Verdict::Equivalent && !input.ending.is_empty() {
            self.remarks.count(Remark::InputThrew);
        } else if verdict == Verdict::Equivalent
            && input.log.is_empty()
            && input.bindings.is_empty()
        {
            self.remarks.count(Remark::ShowedNothing);
        }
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
            && case.goal != Goal::Graph
            && syntax::validate(&failure.minified, case.goal).is_ok()
            && self.quickjs.compiles(case, &failure.minified, config)?)
    }

    fn ask_engines(
        &mut self,
        builder: &Builder,
        case: &Case,
        minified: &Built,
        config: JudgeConfig,
    ) -> Result<Comparison> {
        let compare = |engine, config| compare(engine, builder, case, minified, config);
        // Only Node has the loader that decides what a graph does.
        let v8_use = if case.goal == Goal::Graph { V8Use::Only } else { config.v8_use };
        if let (V8Use::Only, Some(v8)) = (v8_use, &self.v8) {
            self.remarks.count(Remark::RanOnV8);
            return Ok(compare(v8, config)?.seen_by(Evidence::V8));
        }
        let first = compare(&self.quickjs, config)?.seen_by(Evidence::Unconfirmed);
        self.fuel_used.set(first.input.fuel_used);
        let unreliable = || {
            let texts = [Some(&case.source), minified.as_ref().ok()];
            texts.into_iter().flatten().any(|text| syntax::quickjs_is_unreliable(text, case.goal))
        };
        let wants_v8 = match (&first.verdict, config.v8_use) {
            (_, V8Use::Never) => false,
            (Verdict::Equivalent, _) if self.v8.is_none() => unreliable(),
            (Verdict::Equivalent, V8Use::WhereUnreliable) => unreliable(),
            (Verdict::Equivalent, v8_use) => v8_use == V8Use::Always,
            (Verdict::Skipped(Skip::OutOfFuel | Skip::OutOfMemory | Skip::Imports, _), _) => false,
            _ => true,
        };
        if !wants_v8 {
            return Ok(first);
        }
        let Some(v8) = &self.v8 else {
            let needs_engine = first.verdict == Verdict::Equivalent
                || first.verdict.failure().is_some_and(|it| it.kind.needs_engine());
            return Ok(if needs_engine && unreliable() { Skip::NeedsV8.into() } else { first });
        };
        self.remarks.count(Remark::RanOnV8);
        let is_endless =
            first.verdict.failure().is_some_and(|it| it.kind == FailureKind::EndlessOutput);
        let fuel = if is_endless { fuel_in_proportion(&first.input, config) } else { config.fuel };
        let config = config.with_fuel(fuel);
        // A new realm costs V8 twenty runs, and a shared one cannot agree with QuickJS by accident.
        if let (Some(seen), Realm::NewUnlessConfirming) = (first.verdict.failure(), config.realm) {
            let second = compare(v8, config.in_realm(CONFIRMING_REALM))?;
            if second.verdict.failure().is_some_and(|it| {
                (it.kind, &it.expected, &it.actual) == (seen.kind, &seen.expected, &seen.actual)
            }) {
                return Ok(second.seen_by(Evidence::BothEngines));
            }
        }
        let second = compare(v8, config)?;
        Ok(match (&first.verdict, &second.verdict) {
            // V8 takes some text that the specification does not, and a minifier need not.
            (
                Verdict::Skipped(Skip::InvalidInput | Skip::DoesNotLink, _),
                Verdict::Failed(failure),
            ) if !failure.kind.needs_engine() && !unreliable() => first,
            // If QuickJS sees another failure, it can neither reduce nor excuse this one.
            (Verdict::Failed(one), Verdict::Failed(other))
                if (one.kind, &one.expected) == (other.kind, &other.expected) =>
            {
                second.seen_by(Evidence::BothEngines)
            }
            (Verdict::Failed(_), Verdict::Equivalent) if !unreliable() => {
                Skip::EnginesDisagree.into()
            }
            (Verdict::Equivalent, Verdict::Failed(failure))
                if [&case.source, &failure.minified]
                    .iter()
                    .any(|it| syntax::v8_is_unreliable(it, case.goal)) =>
            {
                Skip::EnginesDisagree.into()
            }
            (Verdict::Equivalent, Verdict::Skipped(skip, _)) if !skip.may_hide_a_fault() => first,
            (Verdict::Failed(failure), Verdict::Skipped(Skip::NewSyntax, construct))
                if failure.kind != FailureKind::RejectedInput =>
            {
                // It stands unconfirmed, as it would without Node.
                let skip = Verdict::Skipped(Skip::NeedsNewerNode, construct.clone());
                if unreliable() { skip.into() } else { first }
            }
            _ => second.seen_by(Evidence::V8),
        })
    }

    /// Whether a generated input that may loop needs much more fuel than the last one did. V8 would
    /// take a timeout and a restart to tell.
    pub fn is_endless(&mut self, case: &Case, config: JudgeConfig) -> Result<bool> {
        let config = config.with_fuel(2 * self.fuel_used.get().max(1));
        Ok(config.realm.session().is_some()
            && ["for", "while"].iter().any(|keyword| case.source.contains(keyword))
            && self.quickjs.run(case, &case.source, config)? == Run::Exhausted(Skip::OutOfFuel))
    }

    /// Whether a second run of the input gives the trace that `failure` expects.
    pub fn is_deterministic(
        &mut self,
        builder: &Builder,
        case: &Case,
        failure: &Failure,
        config: JudgeConfig,
    ) -> Result<bool> {
        let case = &*builder.family.reference(case).0;
        // QuickJS is cheaper, and a trace that both engines give is no accident.
        for engine in self.engines() {
            let run = engine.run_again(case, &case.source, config.in_new_realm())?;
            if matches!(run, Run::Finished(trace) if traces::shown(&trace, failure.kind) == failure.expected)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// One engine's verdict, and the trace of the input if it gave one.
struct Comparison {
    verdict: Verdict,
    input: Trace,
}

impl<T: Into<Verdict>> From<T> for Comparison {
    fn from(verdict: T) -> Self {
        Self { verdict: verdict.into(), input: Trace::default() }
    }
}

impl Comparison {
    fn seen_by(mut self, evidence: Evidence) -> Self {
        if let Verdict::Failed(failure) = &mut self.verdict
            && !matches!(failure.kind, FailureKind::Crash | FailureKind::Hang)
        {
            failure.evidence = evidence;
        }
        self
    }
}

/// A given file may run for seconds, but the output of one that did not need not be waited for.
fn fuel_in_proportion(input: &Trace, config: JudgeConfig) -> u32 {
    match input.fuel_used {
        0 => config.fuel,
        used => config.fuel.min(LEAST_FUEL + FUEL_FOR_EACH_USED.saturating_mul(used)),
    }
}

fn compare(
    engine: &Tracer,
    builder: &Builder,
    case: &Case,
    minified: &Built,
    config: JudgeConfig,
) -> Result<Comparison> {
    // With no output to compare, it only matters that the input compiles. It need not even end.
    let config = if minified.is_ok() { config } else { config.with_fuel(0) };
    let (input, minified) = match (engine.run(case, &case.source, config)?, minified) {
        (Run::Invalid(error), _) => return Ok(explain_invalid(case, error).into()),
        (_, Err(failure)) => return Ok(failure.clone().into()),
        (Run::Exhausted(skip), _) => return Ok(skip.into()),
        (Run::Finished(trace), _) if case.must_not_throw && !trace.ending.is_empty() => {
            return Ok(explain_throw(case, &trace).into());
        }
        (Run::Finished(trace), Ok(minified)) => (trace, minified),
    };
    let failure = |kind, detail: &str, actual: String| {
        Failure::new(kind, Oracle::Behaviour, detail, minified)
            .comparing(traces::shown(&input, kind), actual)
    };
    let config =
        config.with_fuel(fuel_in_proportion(&input, config).saturating_mul(OUTPUT_FUEL_FACTOR));
    let verdict = match engine.run(case, minified, config)? {
        Run::Invalid(error) => {
            failure(FailureKind::InvalidOutput, &error, format!("does not parse: {error}\n")).into()
        }
        Run::Exhausted(Skip::EngineCrash) => Skip::OutputCrashesEngine.into(),
        Run::Exhausted(limit) => {
            failure(FailureKind::EndlessOutput, "", format!("does not end ({limit})\n")).into()
        }
        Run::Finished(output) => {
            let difference =
                |traces: [&Trace; 2]| traces::difference(builder, case, minified, traces);
            let mut found = difference([&input, &output]);
            if found.is_some() {
                let (texts, are_alike) =
                    ([&*case.source, minified], |it: [&Trace; 2]| difference(it).is_none());
                match draws::explain(engine, case, texts, [&input, &output], config, are_alike)? {
                    Explained::Yes => found = None,
                    Explained::No => {}
                    Explained::TooManyDraws => return Ok(Skip::TooManyDraws.into()),
                }
            }
            match found {
                Some((kind, differences)) => {
                    Failure { differences, ..failure(kind, "", traces::shown(&output, kind)) }
                        .into()
                }
                // A stand-in may be what it died of.
                None if !input.ending.is_empty()
                    && case.package.as_ref().is_some_and(Package::supplies_anything) =>
                {
                    explain_throw(case, &input)
                }
                None => missing_from_host(case, &input).map_or(Verdict::Equivalent, |missing| {
                    Verdict::Skipped(Skip::MissingHost, missing)
                }),
            }
        }
    };
    Ok(Comparison { verdict, input })
}

/// What the input may have died for want of. That its output dies alike then shows nothing.
fn missing_from_host(case: &Case, input: &Trace) -> Option<String> {
    match (input.ending.as_str(), input.missing.as_str()) {
        ("", _) => None,
        (_, "") => {
            let needs = Vec::from_iter(syntax::host_needs(&case.source, case.goal));
            (!needs.is_empty()).then(|| needs.join(", "))
        }
        (_, missing) => Some(missing.to_owned()),
    }
}

fn explain_throw(case: &Case, input: &Trace) -> Verdict {
    match missing_from_host(case, input) {
        Some(missing) => Verdict::Skipped(Skip::MissingHost, missing),
        None => {
            Verdict::Skipped(Skip::InputThrows, input.ending.trim().chars().take(200).collect())
        }
    }
}

fn explain_invalid(case: &Case, error: String) -> Verdict {
    let module =
        (case.goal == Goal::Module).then(|| syntax::interface(&case.source).ok()).flatten();
    match module.into_iter().flat_map(|it| it.imports).find(|it| !it.starts_with(INLINE_MODULE)) {
        Some(_) if case.package.is_some() => Verdict::Skipped(Skip::DoesNotLink, error),
        Some(specifier) => Verdict::Skipped(Skip::Imports, specifier),
        None => match (
            syntax::validate(&case.source, case.goal),
            syntax::edition(&case.source, case.goal),
        ) {
            (Ok(()), Ok((year, construct))) if year > EDITION_OF_OLDEST_NODE => {
                Verdict::Skipped(Skip::NewSyntax, construct.to_owned())
            }
            _ => Verdict::Skipped(Skip::InvalidInput, error),
        },
    }
}
