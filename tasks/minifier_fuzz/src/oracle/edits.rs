//! Does the minifier still get a program right after edits that keep its meaning?

use anyhow::Result;
use xxhash_rust::xxh3::xxh3_64;

use super::{Builder, Judge, JudgeConfig, V8Use};
use crate::case::Case;
use crate::syntax::{self, Visibility};
use crate::verdict::{Oracle, Skip, Verdict};

const CHAIN_LENGTH: u64 = 5;

/// Where a chain of edits ended.
pub struct Chain {
    pub verdict: Verdict,
    pub case: Case,
    pub edits: Vec<String>,
}

impl Judge {
    /// Edits `case` step by step until a verdict is not `equivalent`. The text alone decides the
    /// edits, so a chain replays exactly.
    pub fn ask_along_edits(
        &mut self,
        builder: &Builder,
        oracles: &[Oracle],
        case: &Case,
        config: JudgeConfig,
    ) -> Result<Chain> {
        let mut chain = Chain {
            verdict: self.ask(builder, oracles, case, config)?,
            case: case.clone(),
            edits: Vec::new(),
        };
        let mut output = output_fingerprint(builder, case, config)?;
        let seed = xxh3_64(case.source.as_bytes());
        for step in 0..CHAIN_LENGTH {
            if chain.verdict != Verdict::Equivalent {
                break;
            }
            let Some(edited) = syntax::edit(&chain.case.source, case.goal, seed.wrapping_add(step))
            else {
                continue;
            };
            let next = case.with_source(&edited.source);
            // Comparing with the text before the edit also checks the edit itself.
            let v8_use = if config.v8_use == V8Use::Only { V8Use::Only } else { V8Use::Never };
            let as_output = Ok(edited.source);
            if oracles == [Oracle::Behaviour]
                && self.compare_behaviour(
                    builder,
                    &chain.case,
                    &as_output,
                    config.with_v8(v8_use),
                )? != Verdict::Equivalent
            {
                chain.verdict = Verdict::Skipped(Skip::UnsoundEdit, edited.kind.to_owned());
                break;
            }
            let next_output = output_fingerprint(builder, &next, config)?;
            if let (true, Some((before, old)), Some((after, new))) =
                (edited.cosmetic, &output, &next_output)
                && before != after
            {
                self.remarks.instability(edited.kind, old, new);
            }
            output = next_output;
            chain.edits.push(edited.kind.to_owned());
            (chain.verdict, chain.case) = (self.ask(builder, oracles, &next, config)?, next);
        }
        Ok(chain)
    }
}

fn output_fingerprint(
    builder: &Builder,
    case: &Case,
    config: JudgeConfig,
) -> Result<Option<(u128, String)>> {
    let output = builder.build(case, config.timeout)?.ok();
    let visibility =
        Visibility { function_names: false, private_top_level: case.options.mangle_top_level };
    Ok(output.and_then(|text| {
        Some((syntax::fingerprint(&text, case.goal, visibility).ok()?.program, text))
    }))
}
