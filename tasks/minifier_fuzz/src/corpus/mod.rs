//! Cases that come from files: plain programs, `test/compress` suites, and mutations of either.

mod arguments;
mod files;
mod lift;
mod seeds;
mod splice;

pub use files::{DEPTH_ROLE, DepthProbe, Entry, Unreadable, read_alone, read_corpus, read_program};
pub use lift::{LiftLimits, lift};
pub use seeds::{Seed, read_seeds};
pub use splice::Splicer;
