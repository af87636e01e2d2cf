//! Where to look for the cause of a failure.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Triager, Witness};
use crate::minifier::Condition;
use crate::verdict::Verdict;

/// The switch that is named only when none of its parts cures a failure.
pub const ALL_COMPRESSION: &str = "compress";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Blame {
    /// The minifier's own switches that each cure the failure when turned off.
    pub options: Vec<String>,
    /// Conditions in the minifier's source that each cure it when forced, likeliest first.
    pub places: Vec<Condition>,
}

impl Triager {
    /// For a witness whose cure is not wanted.
    pub fn blame_alone(&mut self, witness: &Witness) -> Result<Blame> {
        let diagnosis = self.trial(&witness.case, &witness.failure).conditions()?;
        self.blame(witness, diagnosis.unwrap_or_default().places)
    }

    pub(super) fn blame(&mut self, witness: &Witness, places: Vec<Condition>) -> Result<Blame> {
        let (Witness { case, failure, .. }, mut options) = (witness, Vec::new());
        for (name, without) in self.plan.family.switches(&case.options) {
            let is_wanted = name != ALL_COMPRESSION || options.iter().all(|it| it == "mangle");
            if is_wanted
                && self.ask_again(failure, &case.with_options(without))? == Verdict::Equivalent
            {
                options.push(name.to_owned());
            }
        }
        Ok(Blame { options, places })
    }
}
