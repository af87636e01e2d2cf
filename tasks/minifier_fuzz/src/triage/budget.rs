//! How much a search through smaller programs may cost.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::reducer::Reducer;
use crate::case::Case;
use crate::process::interrupted;
use crate::reduce::{Answer, Effort, reduce_until};

/// What a candidate costs besides its text, in bytes of text.
const CANDIDATE_COST: usize = 1000;
const TIME_WHEN_INTERRUPTED: Duration = Duration::from_secs(2);

pub(super) fn cost_of(candidate: &str) -> usize {
    candidate.len() + CANDIDATE_COST
}

/// Counted in bytes of candidates, so that load does not decide. Time is the last resort for slow minifiers.
pub struct ReductionBudget {
    /// That of the next search.
    pub effort: Effort,
    bytes_left: usize,
    started: Instant,
    time: Duration,
    ran_out: bool,
}

impl ReductionBudget {
    pub fn new(megabytes: usize, seconds: u64) -> Self {
        let time = Duration::from_secs(seconds);
        let (bytes_left, started) = (megabytes << 20, Instant::now());
        Self { effort: Effort::Full, bytes_left, started, time, ran_out: false }
    }

    /// Whether a search was cut short.
    pub fn ran_out(&self) -> bool {
        self.ran_out
    }

    fn affords(&mut self, cost: usize) -> bool {
        self.bytes_left = self.bytes_left.saturating_sub(cost);
        let time = if interrupted() { TIME_WHEN_INTERRUPTED } else { self.time };
        self.ran_out |= self.bytes_left == 0 || self.started.elapsed() > time;
        !self.ran_out
    }

    /// [`Self::search`] for a `judge` that keeps only what fails. A `reducer` spares it the rest.
    pub(super) fn search_failing(
        &mut self,
        reducer: Option<Reducer>,
        start: &Case,
        mut judge: impl FnMut(Case) -> Result<Answer>,
    ) -> Result<()> {
        let Some(reducer) = reducer else { return self.search(start, judge) };
        let mut best = start.clone();
        let is_done = reducer.run(start, self.effort, |cost, failing| match failing {
            _ if cost > 0 && !self.affords(cost) => Ok(Answer::Stop),
            None => Ok(Answer::Reject),
            Some(case) => {
                let answer = judge(case.clone())?;
                if answer == Answer::Keep {
                    best = case;
                }
                Ok(answer)
            }
        })?;
        // A candidate killed the worker. With each step in a process of its own, that is a verdict.
        if is_done { Ok(()) } else { self.search(&best, judge) }
    }

    /// Runs the reducer on `start`, for as long as the budget lasts.
    pub fn search(
        &mut self,
        start: &Case,
        mut judge: impl FnMut(Case) -> Result<Answer>,
    ) -> Result<()> {
        let mut outcome = Ok(());
        reduce_until(&start.source, start.goal, self.effort, &mut |text| {
            if !self.affords(cost_of(text)) {
                return Answer::Stop;
            }
            judge(start.with_source(text)).unwrap_or_else(|error| {
                outcome = Err(error);
                Answer::Stop
            })
        });
        outcome
    }
}
