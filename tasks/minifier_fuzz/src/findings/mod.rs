//! Grouping, storing and reporting failures.

mod builds;
pub mod digest;
mod finding;
mod issue;
mod known;
mod markdown;
pub mod published;
mod rank;
mod report;
mod reproduction;
mod same_cause;
pub mod shapes;
mod signature;
mod standing;
mod store;
mod title;
mod wording;

pub use finding::{Finding, Span, Status};
pub use known::KnownBugs;
pub use markdown::is_web_address;
pub use rank::{Count, Section};
pub use report::{Report, Run};
pub use reproduction::Reproduction;
pub use standing::{Newest, Standing};
pub use store::Store;
