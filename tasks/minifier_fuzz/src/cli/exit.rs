//! The one rule for the exit status.

use anyhow::Result;

use crate::process::interrupted;
use crate::runner::Tally;
use crate::verdict::BadInput;

pub const BAD_USAGE: u8 = 2;

/// What a command came to. The default is that of one that judges nothing.
#[derive(Debug, Default)]
pub struct Outcome {
    /// It met a finding that is not marked known, a regression, or something newly broken.
    pub has_unexpected: bool,
    /// How many cases it was to judge, and how many of those were skipped.
    pub judged: Option<(u64, u64)>,
    /// Why it did not do all that it was asked to, if it did not.
    pub incomplete: Option<&'static str>,
}

impl Outcome {
    pub fn of(has_unexpected: bool, tally: &Tally) -> Self {
        let [.., skipped] = tally.totals();
        Self { has_unexpected, judged: Some((tally.cases(), skipped)), incomplete: None }
    }

    /// Why the lack of news proves nothing, if it does not.
    pub fn doubt(&self) -> Option<&'static str> {
        match self.judged {
            Some((cases, skipped)) if skipped == cases => Some("nothing was compared"),
            Some((cases, skipped)) if skipped > cases - skipped => Some("most cases were skipped"),
            _ => self.incomplete,
        }
    }
}

/// Says what went wrong, if anything, and gives the status.
pub fn conclude(outcome: Result<Outcome>) -> u8 {
    match outcome {
        Ok(outcome) if outcome.has_unexpected => 1,
        Ok(outcome) => match interrupted().then_some("it was interrupted").or(outcome.doubt()) {
            Some(doubt) => {
                eprintln!("Inconclusive: {doubt}.");
                3
            }
            None => 0,
        },
        Err(error) => {
            eprintln!("error: {error:#}");
            if error.is::<BadInput>() { BAD_USAGE } else { 3 }
        }
    }
}
