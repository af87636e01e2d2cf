//! The store of findings, what is known of each release, and the one rule for what is known.

mod builds;
mod finding;
mod known;
pub mod published;
mod reproduction;
mod same_cause;
mod signature;
mod standing;
mod store;

pub use finding::{Finding, Span, Status};
pub use known::KnownBugs;
pub use reproduction::{Printed, Printout, Reproduction, Way};
pub use standing::{Newest, Standing};
pub use store::{Store, Views};
