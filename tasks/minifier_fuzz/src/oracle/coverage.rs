//! How much of a real file runs? A pass says little about the rest.

use anyhow::Result;

use super::{Judge, JudgeConfig, Remark, behaviour};
use crate::case::Case;
use crate::engine::Run;
use crate::syntax;

const COUNTER: &str =
    "{ const seen = []; var $ran = 0, $count = (at) => { seen[at] ||= ++$ran; }; }";
/// The counters are calls, and calls burn fuel.
const FUEL_FACTOR: u32 = 4;

impl Judge {
    /// Counts the statements of a case whose functions are called, and those that run.
    pub(super) fn note_coverage(&mut self, case: &Case, config: JudgeConfig) -> Result<()> {
        let is_called = case.package.as_ref().is_some_and(|package| package.calls.is_some());
        let counted =
            is_called.then(|| syntax::count_statements(&case.source, case.goal, "$count"));
        let Some(Ok((source, all))) = counted else { return Ok(()) };
        let case = Case { source, prelude: format!("{COUNTER}\n{}", case.prelude), ..case.clone() };
        let config = JudgeConfig { fuel: config.fuel.saturating_mul(FUEL_FACTOR), ..config };
        if let Run::Finished(trace) =
            self.quickjs.run(&behaviour::program(&case, &case.source, config))?
            && let Some(ran) =
                trace.bindings.lines().find_map(|it| it.strip_prefix("global $ran = "))
        {
            self.remarks.count_many(Remark::Statements, all as u64);
            self.remarks.count_many(Remark::StatementsRun, ran.parse()?);
        }
        Ok(())
    }
}
