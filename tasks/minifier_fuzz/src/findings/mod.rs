//! Grouping, storing and reporting failures.

mod builds;
mod finding;
mod issue;
mod known;
mod report;
mod signature;
mod store;

pub use finding::{Finding, Span, Status};
pub use known::KnownBugs;
pub use report::{Report, Run};
pub use store::Store;
