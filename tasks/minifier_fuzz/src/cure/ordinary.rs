//! Programs that stand for all others, to tell what is rare.

use std::sync::LazyLock;

use super::Parsed;
use crate::assumption::COMMON;
use crate::case::Case;
use crate::generate::{Generator, GrammarChanges, Mode, Settings};

/// Far from the seeds that campaigns start with.
const FIRST_SEED: u64 = 1 << 40;
const COUNT: usize = 300;
/// A long program runs nearly everything, slowly.
const MAX_BYTES: usize = 1500;

/// How many of them `holds` is true of.
pub fn count(holds: impl Fn(&Parsed) -> bool) -> usize {
    thread_local! {
        static PARSED: Vec<Parsed> = programs().iter().map(Parsed::new).collect();
    }
    PARSED.with(|all| all.iter().filter(|it| holds(it)).count())
}

pub fn programs() -> &'static [Case] {
    static PROGRAMS: LazyLock<Vec<Case>> = LazyLock::new(|| {
        let generator = Generator::shared(&GrammarChanges::default(), true)
            .expect("the built-in grammar is valid");
        let settings = Settings { mode: Mode::Programs, mangle: true, avoid: COMMON, pinned: None };
        let all = (FIRST_SEED..).filter_map(|seed| generator.case(seed, &settings).ok());
        all.filter(|it| it.source.len() <= MAX_BYTES).take(COUNT).collect()
    });
    &PROGRAMS
}
