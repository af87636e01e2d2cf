//! Does a pattern bind the same way in every context?
//!
//! It is asked of the input. An output that matches an agreeing input agrees too.

use std::ops::ControlFlow::{self, Break, Continue};

use anyhow::Result;

use super::{Judge, JudgeConfig, V8Use};
use crate::case::Case;
use crate::engine::{Run, Trace};
use crate::generate::CONTEXT_MARKER;
use crate::verdict::{Skip, Verdict};

const CONTEXTS: usize = 19;

impl Judge {
    /// `config` with an engine on which the contexts of `case` agree, or the skip if there is none.
    pub fn where_contexts_agree(
        &self,
        case: &Case,
        config: JudgeConfig,
    ) -> Result<ControlFlow<Verdict, JudgeConfig>> {
        let v8 = self.v8.as_ref().filter(|_| config.v8_use != V8Use::Never);
        let quickjs = Some(&self.quickjs).filter(|_| config.v8_use != V8Use::Only);
        let mut odd_one = String::new();
        for (engine, config) in [(quickjs, config), (v8, config.with_v8(V8Use::Only))] {
            let Some(engine) = engine else { continue };
            match engine.run(case, &case.source, config)? {
                Run::Finished(trace) if let Some(context) = first_to_disagree(&trace) => {
                    odd_one = context;
                }
                _ => return Ok(Continue(config)),
            }
        }
        Ok(Break(Verdict::Skipped(Skip::ContextsDisagree, odd_one)))
    }
}

/// The first context whose log differs from that of the first.
fn first_to_disagree(trace: &Trace) -> Option<String> {
    let marker = format!("\"{CONTEXT_MARKER}\" ");
    let sections: Vec<_> =
        trace.log.split(&marker).skip(1).filter_map(|section| section.split_once('\n')).collect();
    if sections.len() != CONTEXTS {
        return Some(format!("{} of {CONTEXTS} contexts ran", sections.len()));
    }
    sections.iter().find(|(_, log)| *log != sections[0].1).map(|(name, _)| (*name).to_owned())
}
