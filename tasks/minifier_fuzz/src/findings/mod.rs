//! Grouping, storing and reporting failures.

mod finding;
mod issue;
mod report;
mod signature;
mod store;

pub use finding::{Finding, Span, Status, Witness, gist};
pub use report::{Report, Run};
pub use signature::features;
pub use store::Store;
