//! Grouping, storing and reporting failures.

mod constructs;
mod finding;
mod issue;
mod report;
mod signature;
mod store;

pub use constructs::features;
pub use finding::{Finding, Span, Status, Witness, gist};
pub use report::{Report, Run};
pub use store::Store;
