//! Which assumptions does the input break when it runs?

use anyhow::Result;
use javascript_globals::GLOBALS;

use super::{Judge, JudgeConfig, behaviour};
use crate::assumption::{Assumption, Assumptions};
use crate::case::Case;
use crate::engine::{Run, as_expression};
use crate::syntax;
use crate::verdict::{Evidence, Failure, FailureKind, Skip};

const MONITOR: &str = include_str!("../../js/monitor.js");
/// The probes are calls, and calls burn fuel.
const MONITORED_FUEL_FACTOR: u32 = 20;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Breaches {
    pub broken: Assumptions,
    pub count: usize,
}

impl Breaches {
    fn add(&mut self, assumption: Assumption, count: usize, among: Assumptions) {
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
        case: &Case,
        failure: &Failure,
        among: Assumptions,
        config: JudgeConfig,
    ) -> Result<Result<Breaches, Skip>> {
        let mut breaches = Breaches::default();
        if matches!(failure.kind, FailureKind::CapturedName | FailureKind::NewFreeName) {
            let count = syntax::count_with_statements(&case.source, case.goal).unwrap_or_default();
            breaches.add(Assumption::NoWithStatement, count, among);
        }
        let const_assignments =
            || syntax::count_const_assignments(&case.source, case.goal).unwrap_or_default();
        if failure.kind == FailureKind::RejectedInput {
            breaches.add(Assumption::NoConstAssignment, const_assignments(), among);
        }
        if among.contains(Assumption::AwaitIsReserved) {
            let count = syntax::count_await_names(&case.source, case.goal).unwrap_or_default();
            breaches.add(Assumption::AwaitIsReserved, count, among);
        }
        if !failure.kind.is_behaviour() {
            return Ok(Ok(breaches));
        }
        let (Ok(source), Ok(declared), Ok(free)) = (
            syntax::instrument(&case.source, case.goal),
            syntax::top_level_names(&case.source, case.goal),
            syntax::free_names(&case.source, case.goal),
        ) else {
            return Ok(Err(Skip::Unmonitored));
        };
        let in_browser = |name| GLOBALS.get("browser").is_some_and(|it| it.contains_key(name));
        let from_host =
            free.iter().filter(|name| *name == "arguments" || in_browser(name)).cloned().collect();
        let prelude = format!(
            "{}\n;{}(...{});",
            case.prelude,
            as_expression(MONITOR),
            serde_json::to_string(&[declared, from_host])?
        );
        let watched = Case { source, goal: case.goal, prelude, ..Case::default() };
        let config = JudgeConfig {
            session: None,
            fuel: config.fuel.saturating_mul(MONITORED_FUEL_FACTOR),
            ..config
        };
        // QuickJS does not notice the dead zone when it refuses a write to a constant.
        let needs_v8 = failure.evidence == Evidence::V8 || const_assignments() > 0;
        let engines = [Some(&mut self.quickjs), self.v8.as_mut().filter(|_| needs_v8)];
        let mut unwatched = Some(Skip::Unmonitored);
        for engine in engines.into_iter().flatten() {
            let trace = match engine.run(&behaviour::program(&watched, &watched.source, config))? {
                Run::Finished(trace) => trace,
                Run::Exhausted(skip @ (Skip::OutOfStack | Skip::OutOfMemory)) => {
                    return Ok(Err(skip));
                }
                _ => continue,
            };
            unwatched = None;
            for note in trace.log.lines() {
                match note.trim_matches('"').parse() {
                    Ok(assumption) => breaches.add(assumption, 1, among),
                    Err(_) => {
                        return Ok(Err(serde_json::from_str(note).unwrap_or(Skip::Unmonitored)));
                    }
                }
            }
        }
        let seen = count_mangled_names(&failure.expected)
            + syntax::quoted_texts(&case.source).map(count_mangled_names).sum::<usize>();
        breaches.add(Assumption::MangledPropertiesUnseen, seen, among);
        Ok(unwatched.map_or(Ok(breaches), Err))
    }
}

/// How many words in `text` match [`crate::case::MANGLED_PROPERTIES`].
fn count_mangled_names(text: &str) -> usize {
    let words =
        text.split(|letter: char| !letter.is_alphanumeric() && letter != '_' && letter != '$');
    words.filter(|word| word.ends_with('_') && !word.ends_with("__")).count()
}
