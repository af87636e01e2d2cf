//! How much of a real file runs? A pass says little about the rest.

use anyhow::Result;

use super::{Judge, JudgeConfig, Remark};
use crate::case::Case;
use crate::engine::Run;
use crate::syntax;

const COUNTER: &str =
    "{ const seen = []; var $ran = 0, $count = (at) => { seen[at] ||= ++$ran; }; }";
/// The counters are calls, and calls burn fuel.
const FUEL_FACTOR: u32 = 4;

impl Judge {
    /// Counts the statements of a real file, and those that run.
    pub(super) fn note_coverage(&mut self, case: &Case, config: JudgeConfig) -> Result<()> {
        let is_real = case.package.is_some() && !case.must_not_throw;
        let counted = is_real.then(|| syntax::count_statements(&case.source, case.goal, "$count"));
        let Some(Ok((source, all))) = counted else { return Ok(()) };
        let case = Case { source, prelude: format!("{COUNTER}\n{}", case.prelude), ..case.clone() };
        let config = config.with_fuel(config.fuel.saturating_mul(FUEL_FACTOR));
        // Each engine lacks something, so the file may have loaded on only one.
        let mut most = None;
        for engine in self.engines().rev() {
            if let Run::Finished(trace) = engine.run(&case, &case.source, config)? {
                let ran = trace.bindings.lines().find_map(|it| it.strip_prefix("global $ran = "));
                most = most.max(ran.and_then(|it| it.parse().ok()));
                if trace.ending.is_empty() {
                    break;
                }
            }
        }
        if let Some(ran) = most {
            self.remarks.count_many(Remark::Statements, all as u64);
            self.remarks.count_many(Remark::StatementsRun, ran);
        }
        Ok(())
    }
}
