//! How much of a program runs? A pass says little about the rest.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Judge, JudgeConfig, Remark, V8Use};
use crate::case::Case;
use crate::engine::Run;
use crate::syntax::{Extent, Regions};
use crate::verdict::{Skip, Verdict};

/// It takes over `console`, so the log holds nothing but the number of each region that runs.
const COUNTER: &str = "{
  const seen = { __proto__: null }, { log } = console;
  for (const method in console) console[method] = () => {};
  Object.defineProperty(globalThis, '$count', { value: (at) => { seen[at] ||= !log(at); } });
}";
/// The counters are calls, and calls burn fuel.
const FUEL_FACTOR: u32 = 8;
/// A file passes only if one part in this many has run, and the host has stopped less than that.
const PARTS: usize = 4;

impl Judge {
    /// The numbers of the statements and branches that run. `None` if the run cannot tell.
    pub fn regions_run(&self, case: &Case, config: JudgeConfig) -> Result<Option<BTreeSet<usize>>> {
        let Ok(regions) = Regions::of(&case.source, case.goal) else { return Ok(None) };
        let text = regions.marked("$count");
        let case = Case { prelude: format!("{COUNTER}\n{}", case.prelude), ..case.clone() };
        let config = config.in_new_realm().with_fuel(config.fuel.saturating_mul(FUEL_FACTOR));
        // Each engine lacks something, so the file may have loaded on only one.
        let v8 = self.v8.as_ref().filter(|_| config.v8_use != V8Use::Never);
        let mut most = None::<BTreeSet<usize>>;
        for engine in v8.into_iter().chain([&self.quickjs]) {
            if let Run::Finished(trace) = engine.run(&case, &text, config)? {
                let ran = trace.log.lines().filter_map(|line| line.parse::<usize>().ok());
                most.get_or_insert_default().extend(ran);
                if trace.ending.is_empty() {
                    break;
                }
            }
        }
        Ok(most)
    }

    /// The verdict on a real file whose traces were the same. `showed_nothing` is whether they
    /// were empty.
    pub fn weigh_pass(
        &mut self,
        case: &Case,
        showed_nothing: bool,
        config: JudgeConfig,
    ) -> Result<Verdict> {
        let (Ok(regions), Some(ran)) =
            (Regions::of(&case.source, case.goal), self.regions_run(case, config)?)
        else {
            return Ok(Verdict::Equivalent);
        };
        let stand_ins = case.package.as_ref().map(|it| it.globals.clone()).unwrap_or_default();
        let Extent { statements, statements_run, code, code_run, code_behind_host, missing } =
            regions.extent(&ran, &stand_ins);
        if code_behind_host > 0 && code_behind_host * PARTS >= code {
            return Ok(Verdict::Skipped(Skip::MissingHost, Vec::from_iter(missing).join(", ")));
        }
        if code_run * PARTS < code || (showed_nothing && code_run < code) {
            let detail = format!("{statements_run} of {statements} statements");
            return Ok(Verdict::Skipped(Skip::LittleRan, detail));
        }
        if case.package.is_some() {
            self.remarks.count_many(Remark::Statements, statements as u64);
            self.remarks.count_many(Remark::StatementsRun, statements_run as u64);
        }
        Ok(Verdict::Equivalent)
    }
}
