//! The store of findings, what is known of each release, and the one rule for what is known.

mod candidate;
mod catalogue;
mod finding;
mod known;
pub mod published;
mod releases;
mod reproduction;
mod store;
mod treatment;

pub use finding::{Finding, Span, Status};
pub use known::KnownBugs;
pub use releases::{Newest, NewestVerdict};
pub use reproduction::{Printed, Printout, Reproduction, Way};
pub use store::{Store, Views};
