//! The same programs on more than one build: replay, bisect, history and diff.

mod bisect;
mod diff;
mod fixes;
mod history;
mod replay;
mod selection;
mod target;

pub use bisect::{AffectedReleases, Bisection, Suspect};
pub use diff::{ChangedCondition, Changes, Diff};
pub use history::{DatedBug, History, Sweep};
pub use replay::{Replayed, replay};
pub use selection::{Releases, Selection};
pub use target::ReplayTarget;
