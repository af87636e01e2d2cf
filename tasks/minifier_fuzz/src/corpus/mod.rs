//! Cases that come from files: plain programs, `test/compress` suites, and mutations of either.

mod files;
mod seeds;
mod splice;

pub use files::{DEPTH_ROLE, DepthProbe, Entry, Unreadable, read_corpus, read_program};
pub use seeds::{Seed, read_seeds};
pub use splice::Splicer;
