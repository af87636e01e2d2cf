//! Does a pattern bind the same way in every context?
//!
//! It is asked of the input. An output that matches an agreeing input agrees too.

use crate::engine::Trace;
use crate::generate::CONTEXT_MARKER;

const CONTEXTS: usize = 19;

/// The first context whose log differs from that of the first.
pub(super) fn first_to_disagree(trace: &Trace) -> Option<String> {
    let marker = format!("\"{CONTEXT_MARKER}\" ");
    let sections: Vec<_> =
        trace.log.split(&marker).skip(1).filter_map(|section| section.split_once('\n')).collect();
    if sections.len() != CONTEXTS {
        return Some(format!("{} of {CONTEXTS} contexts ran", sections.len()));
    }
    sections.iter().find(|(_, log)| *log != sections[0].1).map(|(name, _)| (*name).to_owned())
}
