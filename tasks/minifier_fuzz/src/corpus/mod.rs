//! Cases that come from files: plain programs, suites, a minifier's own tests, and mutations of them.

mod arguments;
mod assertions;
mod calls;
mod files;
mod graphs;
mod lift;
mod packages;
mod resolve;
mod seeds;
mod snippets;
mod splice;
mod standalone;
mod test262;

pub use files::{
    DEPTH_ROLE, DepthProbe, Entry, Unreadable, read_alone, read_corpus, read_named, read_program,
};
pub use lift::{LiftLimits, lift};
pub use seeds::{Seed, read_seeds};
pub use snippets::{Snippet, Snippets, Test, UNEDITED_ROUNDS, inline_environment, read_tests};
pub use splice::Splicer;
pub use standalone::standalone_forms;
pub use test262::root_of as test262_root;
