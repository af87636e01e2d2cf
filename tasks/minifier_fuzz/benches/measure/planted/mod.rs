//! Blame and grouping, measured on bugs whose cause is known.

mod killers;
pub mod known;
pub mod oxc;
mod oxc_tree;
pub mod terser;

use std::path::PathBuf;

/// `PLANTED_COUNT` asks for fewer bugs.
fn count(all: usize) -> usize {
    std::env::var("PLANTED_COUNT").map_or(all, |count| count.parse().unwrap())
}

/// Keeps the builds and the search for mutants from one run to the next.
fn workplace() -> PathBuf {
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("planted")
}
