//! Cases that stand for all others, to tell what is rare.

use std::sync::LazyLock;

use super::Parsed;
use crate::assumption::COMMON;
use crate::case::{Case, Goal};
use crate::generate::{Generator, GrammarChanges, Mode, Settings};

/// Far from the seeds that campaigns start with.
const FIRST_SEED: u64 = 1 << 40;
const PROGRAMS: usize = 300;
/// A bundler takes ten times as long as a minifier.
const GRAPHS: usize = 100;
/// A long program runs nearly everything, slowly.
const MAX_BYTES: usize = 1500;

#[derive(Clone, Copy)]
pub enum Ordinary {
    Programs,
    Graphs,
}

impl Ordinary {
    pub fn like(case: &Case) -> Self {
        if case.goal == Goal::Graph { Self::Graphs } else { Self::Programs }
    }

    pub fn cases(self) -> &'static [Case] {
        static CASES: [LazyLock<Vec<Case>>; 2] = [
            LazyLock::new(|| generate(Mode::Programs, PROGRAMS)),
            LazyLock::new(|| generate(Mode::Graphs, GRAPHS)),
        ];
        &CASES[self as usize]
    }

    /// How many of them `holds` is true of.
    pub fn count(self, holds: impl Fn(&Parsed) -> bool) -> usize {
        thread_local! {
            static PARSED: [std::cell::OnceCell<Vec<Parsed>>; 2] = Default::default();
        }
        let parse = || self.cases().iter().map(Parsed::new).collect();
        PARSED
            .with(|all| all[self as usize].get_or_init(parse).iter().filter(|it| holds(it)).count())
    }
}

fn generate(mode: Mode, count: usize) -> Vec<Case> {
    let generator =
        Generator::shared(&GrammarChanges::default(), true).expect("the built-in grammar is valid");
    let settings = Settings { mode, mangle: true, avoid: COMMON, pinned: None };
    let all = (FIRST_SEED..).filter_map(|seed| generator.case(seed, &settings).ok());
    all.filter(|it| it.source.len() <= MAX_BYTES).take(count).collect()
}
