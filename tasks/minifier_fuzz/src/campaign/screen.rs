//! A quick first look at generated cases, in one shared realm.
//!
//! It can only pass a case. Anything else is a suspect, and is judged again from the start.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::plan::{Origin, Plan};
use super::source::Source;
use super::tally::Tally;
use crate::case::{Case, Options};
use crate::generate::Mode;
use crate::oracle::{Chain, Judge, JudgeConfig, Remark, Remarks, V8Use};
use crate::process::{Costs, Phase, measure};
use crate::syntax;
use crate::verdict::{Oracle, Verdict};

pub const SCREEN_ROLE: &str = "screen";

#[derive(Serialize, Deserialize)]
pub struct Batch {
    pub plan: Plan,
    pub seeds: Vec<u64>,
    pub v8_at_hand: bool,
    pub session: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Screened {
    pub passed: Tally,
    pub suspects: Vec<u64>,
    pub costs: Costs,
}

pub fn screen(judge: &mut Judge, batch: &Batch) -> Result<Screened> {
    let (plan, source) = (&batch.plan, Source::open(&batch.plan)?);
    let routes_to_v8 =
        batch.v8_at_hand && !plan.invariants && plan.config().v8_use == V8Use::WhereUnreliable;
    let config =
        JudgeConfig { v8_use: V8Use::Never, session: Some(batch.session), ..plan.config() };
    let mut screened = Screened::default();
    // What an earlier reduction noticed is about no case.
    judge.remarks = Remarks::default();
    for &seed in &batch.seeds {
        let case = source.case(seed).map_err(anyhow::Error::msg)?;
        let for_v8 = routes_to_v8
            && measure(Phase::Parse, || syntax::quickjs_is_unreliable(&case.source, case.goal));
        let passed =
            !for_v8 && first_verdict(judge, plan, case, config)?.verdict == Verdict::Equivalent;
        let remarks = std::mem::take(&mut judge.remarks);
        if passed {
            screened.passed.equivalent += 1;
            screened.passed.remarks.add(&remarks);
        } else {
            screened.suspects.push(seed);
        }
    }
    screened.costs = Costs::take();
    Ok(screened)
}

/// Asks the plan's oracles. Without `--edits` the chain has no edits.
pub fn first_verdict(
    judge: &mut Judge,
    plan: &Plan,
    case: Case,
    config: JudgeConfig,
) -> Result<Chain> {
    if plan.origin == Origin::Generated(Mode::Scopes) && case.options.mangle {
        let unmangled = case.with_options(Options { mangle: false, ..case.options.clone() });
        let mut output = |case| judge.minify(case, Oracle::Behaviour, config.timeout);
        if matches!((output(&case)?, output(&unmangled)?), (Ok(with), Ok(without)) if with != without)
        {
            judge.remarks.count(Remark::NamesChanged);
        }
    }
    if plan.edits {
        return judge.ask_along_edits(plan.oracles(), &case, config);
    }
    Ok(Chain { verdict: judge.ask(plan.oracles(), &case, config)?, case, edits: Vec::new() })
}
