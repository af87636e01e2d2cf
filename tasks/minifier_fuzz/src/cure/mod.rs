//! What makes a failing program pass: a condition of the minifier that is forced, or an edit.

mod conditions;
mod edits;
mod form;
mod matcher;
mod ordinary;
mod part;
mod pattern;
mod program;
#[cfg(test)]
mod tests;

pub use conditions::{Diagnosis, Forced, Switches};
pub use edits::{Site, as_first_spelt};
pub use form::{Experiments, Form};
pub use pattern::{Pattern, Reach};
pub use program::Parsed;

use serde::{Deserialize, Serialize};

/// The changes that each make one witness pass.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cure {
    /// Rarest first. `None` until it has been looked for in a build whose source is at hand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conditions: Option<Vec<Forced>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub form: Option<Form>,
}
