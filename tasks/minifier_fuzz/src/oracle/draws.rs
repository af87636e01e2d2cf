//! Does a difference come only from which random numbers and times the output was given?
//!
//! Each call of `Math.random` or the clock draws the next value of a fixed sequence, so a call
//! that is duplicated or merged shows. But a minifier may drop a call whose value is unused, and
//! may swap two calls of `Math.random`, and the later calls then draw other values.

use anyhow::Result;

use super::{JudgeConfig, Tracer};
use crate::case::Case;
use crate::engine::{Run, Trace};

/// How many ways of sharing out the input's draws are tried.
const MAX_TRIED: usize = 200;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Explained {
    Yes,
    No,
    TooManyDraws,
}

/// `texts` and `traces` are those of the input and the output.
pub(super) fn explain(
    engine: &Tracer,
    case: &Case,
    texts: [&str; 2],
    [input, output]: [&Trace; 2],
    config: JudgeConfig,
    are_alike: impl Fn([&Trace; 2]) -> bool,
) -> Result<Explained> {
    let ([randoms, times], [own_randoms, own_times]) = (input.draws, output.draws);
    if output.draws == [0, 0] || own_randoms > randoms || own_times > times {
        return Ok(Explained::No);
    }
    let run = |text, draws: &str| {
        let prelude = format!("$draws({draws});\n{}", case.prelude);
        Ok::<_, anyhow::Error>(
            match engine.run(&Case { prelude, ..case.clone() }, text, config)? {
                Run::Finished(trace) => Some(trace),
                _ => None,
            },
        )
    };
    // A difference that stays when every call gives the same value has another cause.
    if let (Some(before), Some(after)) = (run(texts[0], "null")?, run(texts[1], "null")?)
        && !are_alike([&before, &after])
    {
        return Ok(Explained::No);
    }
    let clocks = picks(times, own_times, true);
    let orders = [picks(randoms, own_randoms, true), picks(randoms, own_randoms, false)].concat();
    let mut ways = orders.iter().flat_map(|order| clocks.iter().map(move |clock| [order, clock]));
    for way in ways.by_ref().take(MAX_TRIED) {
        if run(texts[1], &format!("{way:?}"))?.is_some_and(|after| are_alike([input, &after])) {
            return Ok(Explained::Yes);
        }
    }
    let is_complete = ways.next().is_none() && !clocks.is_empty() && !orders.is_empty();
    Ok(if is_complete { Explained::No } else { Explained::TooManyDraws })
}

/// Ways to pick `count` different numbers below `all`: the first few, or none if `all` is large.
fn picks(all: u32, count: u32, ascending: bool) -> Vec<Vec<u32>> {
    let (mut found, mut waiting) = (Vec::new(), vec![Vec::new()]);
    let is_wanted = count == 0 || all as usize <= MAX_TRIED;
    while let Some(start) = waiting.pop().filter(|_| is_wanted && found.len() <= MAX_TRIED) {
        let missing = count - start.len() as u32;
        if missing == 0 {
            found.push(start);
            continue;
        }
        let range = match ascending {
            true => start.last().map_or(0, |last| last + 1)..all + 1 - missing,
            false => 0..all,
        };
        let next = range.rev().filter(|number| !start.contains(number));
        waiting.extend(next.map(|number| [&start[..], &[number]].concat()));
    }
    found
}
