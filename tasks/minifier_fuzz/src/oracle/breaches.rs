//! Which assumptions does the input break when it runs?

use std::collections::BTreeSet;

use anyhow::Result;
use javascript_globals::GLOBALS;
use regex::Regex;
use serde_json::json;

use super::{Builder, Judge, JudgeConfig};
use crate::assumption::{Assumption, Assumptions};
use crate::case::{Case, Goal, MANGLED_PROPERTIES};
use crate::engine::Run;
use crate::syntax;
use crate::verdict::{Evidence, Failure, FailureKind, Skip};

/// The probes are calls, and calls burn fuel.
const MONITORED_FUEL_FACTOR: u32 = 40;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Breaches {
    pub broken: Assumptions,
    pub count: usize,
}

impl Breaches {
    pub(super) fn add(&mut self, assumption: Assumption, count: usize, among: Assumptions) {
        if count > 0 && among.contains(assumption) {
            self.broken |= assumption;
            self.count += count;
        }
    }
}

impl Judge {
    /// The breaches, of the assumptions `among`, that could bear on `failure`. The skip is for a
    /// run that met a limit of the engine, even if it caught the error.
    pub fn breaches(
        &mut self,
        builder: &Builder,
        case: &Case,
        failure: &Failure,
        among: Assumptions,
        config: JudgeConfig,
    ) -> Result<Result<Breaches, Skip>> {
        let among = super::graph_breaches::narrowed(case, among);
        let mut breaches = self.option_breaches(builder, case, failure, among, config)?;
        if case.goal == Goal::Graph {
            let reference = builder.family.reference(case).0;
            let of_graph = self.graph_breaches(&reference, failure, among, config)?;
            breaches = Breaches {
                broken: breaches.broken | of_graph.broken,
                count: breaches.count + of_graph.count,
            };
        }
        if matches!(failure.kind, FailureKind::CapturedName | FailureKind::NewFreeName) {
            let count = syntax::count_with_statements(&case.source, case.goal).unwrap_or_default();
            breaches.add(Assumption::NoWithStatement, count, among);
        }
        if failure.kind == FailureKind::NewFreeName {
            let count = syntax::count_unreached_declarations(&case.source, case.goal);
            breaches.add(Assumption::NoTdzViolation, count.unwrap_or_default(), among);
        }
        if failure.kind == FailureKind::RejectedInput && case.goal != Goal::Graph {
            let count =
                syntax::count_const_assignments(&case.source, case.goal).unwrap_or_default();
            breaches.add(Assumption::NoConstAssignment, count, among);
        }
        if failure.detail == super::contracts::LOST_DIRECTIVE {
            breaches.add(Assumption::OnlyStandardDirectives, 1, among);
        }
        if among.contains(Assumption::AwaitIsReserved) {
            let count = syntax::count_await_names(&case.source, case.goal).unwrap_or_default();
            breaches.add(Assumption::AwaitIsReserved, count, among);
        }
        if among.contains(Assumption::LoaderUnseen)
            && matches!(case.goal, Goal::Script | Goal::Module)
        {
            let mut names = syntax::free_names(&case.source, case.goal).unwrap_or_default();
            names.extend(syntax::global_names(&case.source, case.goal));
            let count =
                ["module", "exports", "require"].iter().filter(|it| names.contains(**it)).count();
            breaches.add(Assumption::LoaderUnseen, count, among);
        }
        if !failure.kind.is_behaviour() {
            return Ok(Ok(breaches));
        }
        let mut mangled = mangled_names(case, among);
        if self.keeps_quoted_apart(builder, case, failure, &mangled, config)? {
            mangled.clear();
        }
        let reference = builder.family.reference(case).0;
        let Some(watched) = with_monitor(&reference, failure, &mangled) else {
            return Ok(Err(Skip::Unmonitored));
        };
        let config =
            config.in_new_realm().with_fuel(config.fuel.saturating_mul(MONITORED_FUEL_FACTOR));
        let needs_v8 = failure.evidence == Evidence::V8;
        let engines = [Some(&self.quickjs), self.v8.as_ref().filter(|_| needs_v8)];
        let mut unwatched = Some(Skip::Unmonitored);
        for engine in engines.into_iter().flatten() {
            let trace = match engine.run(&watched, &watched.source, config)? {
                Run::Finished(trace) => trace,
                Run::Exhausted(skip @ (Skip::OutOfStack | Skip::OutOfMemory)) => {
                    return Ok(Err(skip));
                }
                _ => continue,
            };
            unwatched = None;
            for note in trace.log.lines().filter(|line| line.starts_with('"')) {
                match note.trim_matches('"').parse() {
                    Ok(assumption) => breaches.add(assumption, 1, among),
                    Err(_) => {
                        return Ok(Err(serde_json::from_str(note).unwrap_or(Skip::Unmonitored)));
                    }
                }
            }
        }
        let shown =
            std::iter::once(failure.expected.as_str()).chain(syntax::quoted_texts(&case.source));
        let words = shown.flat_map(|text| {
            text.split(|it: char| !it.is_alphanumeric() && it != '_' && it != '$')
        });
        // A line that was hashed may hold any of them.
        let hashed = if failure.expected.contains(", hash ") { mangled.len() } else { 0 };
        let seen = hashed + words.filter(|word| mangled.contains(*word)).count();
        breaches.add(Assumption::MangledPropertiesUnseen, seen, among);
        Ok(unwatched.map_or(Ok(breaches), Err))
    }
}

/// The properties of `case` that the minifier was told to mangle.
fn mangled_names(case: &Case, among: Assumptions) -> BTreeSet<String> {
    if !among.contains(Assumption::MangledPropertiesUnseen) {
        return BTreeSet::new();
    }
    let pattern = case.options.mangled_properties();
    // A pattern that only JavaScript can read may match anything.
    let pattern = Regex::new(pattern.as_deref().unwrap_or(MANGLED_PROPERTIES)).ok();
    let mut names = syntax::property_names(&case.source, case.goal);
    names.retain(|name| pattern.as_ref().is_none_or(|it| it.is_match(name)));
    names
}

/// `case` with probes, and the monitor in its prelude. `None` if oxc cannot read it.
pub(super) fn with_monitor(
    case: &Case,
    failure: &Failure,
    mangled: &BTreeSet<String>,
) -> Option<Case> {
    let source = syntax::instrument(&case.source, case.goal).ok()?;
    let top_level =
        [&case.source, &failure.minified].map(|text| syntax::global_names(text, case.goal));
    let mut host = syntax::free_names(&case.source, case.goal).unwrap_or_default();
    host.retain(|name| {
        name == "arguments" || GLOBALS.get("browser").is_some_and(|it| it.contains_key(name))
    });
    let names =
        json!({"topLevel": &top_level[0] | &top_level[1], "host": host, "mangled": mangled});
    // The prelude may silence the function that the monitor writes with.
    let prelude = format!(
        "globalThis.$note = console.log;\n{}\n;console.log = $note; $library('monitor')({names});",
        case.prelude
    );
    Some(Case { source, prelude, ..case.clone() })
}
