//! Which functions of a minifier are likeliest to be at fault, by what a witness runs in them.
//!
//! A block is suspect if the failing relatives of the witness run it and its near misses do not.
//! The weights were fitted to planted bugs: see `docs/oxc-from-source.md`.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::case::Case;
use crate::minifier::{Block, Minifier, Place, Request};
use crate::verdict::{FailureKind, Verdict};

const PLACES: usize = 5;
pub const KEPT_PASSING: usize = 128;
const KEPT_FAILING: usize = 48;
/// A longer candidate runs nearly everything, slowly.
const LONGEST_RELATIVE: usize = 20_000;

const SUSPICION_WEIGHT: f64 = 16.0;
/// Much code leaves room for a mistake, while a getter is only ever a bystander.
const SIZE_WEIGHT: f64 = 0.9;
const MOST_SUSPECT_BLOCKS_WEIGHT: f64 = 0.6;
/// These run new code after any wrong rewrite, to account for it or to print it.
const BYSTANDERS: &[(&str, f64)] = &[
    ("oxc_codegen/", 2.5),
    ("oxc_minifier/src/compress", 3.0),
    ("oxc_minifier/src/lib.rs", 3.0),
    ("oxc_minifier/src/options.rs", 3.0),
    ("oxc_minifier/src/peephole/mod.rs", 3.0),
    ("oxc_minifier/src/state.rs", 3.0),
    ("oxc_minifier/src/symbol_", 3.0),
    ("oxc_minifier/src/traverse_context/", 3.0),
];

const SAMPLED_SUSPECTS: usize = 32;

/// The latest candidates of a reduction, which are those most like its result.
#[derive(Default)]
pub struct Relatives {
    passing: VecDeque<Case>,
    failing: VecDeque<Case>,
}

impl Relatives {
    pub fn start_with(&mut self, failing: &Case) {
        *self = Self::default();
        keep(&mut self.failing, failing, KEPT_FAILING);
    }

    pub fn add(&mut self, case: &Case, verdict: &Verdict) {
        match verdict {
            Verdict::Equivalent => keep(&mut self.passing, case, KEPT_PASSING),
            Verdict::Failed(failure) if failure.kind != FailureKind::Hang => {
                keep(&mut self.failing, case, KEPT_FAILING);
            }
            _ => {}
        }
    }
}

fn keep(kept: &mut VecDeque<Case>, case: &Case, limit: usize) {
    if case.source.len() <= LONGEST_RELATIVE && !kept.contains(case) {
        kept.push_front(case.clone());
        kept.truncate(limit);
    }
}

/// Enough of a witness's coverage to compare its cause with another's. Each field is a run of
/// [`line_key`]s.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    /// Lines of the likeliest functions, repeated in proportion to their suspicion.
    suspects: String,
    /// Every line that the witness runs.
    lines: String,
}

impl Coverage {
    /// Two witnesses of one bug rank its lines differently, but each runs the other's suspects.
    /// This is the share that they do run, from 0 to 1.
    pub fn overlap(&self, other: &Self) -> f64 {
        (self.suspects_run_by(other) + other.suspects_run_by(self)) / 2.0
    }

    fn suspects_run_by(&self, other: &Self) -> f64 {
        let lines: BTreeSet<&[u8]> = other.lines.as_bytes().chunks(KEY_LENGTH).collect();
        let suspects = self.suspects.as_bytes().chunks(KEY_LENGTH);
        suspects.filter(|key| lines.contains(key)).count() as f64 / SAMPLED_SUSPECTS as f64
    }
}

const KEY_LENGTH: usize = 4;

/// A short hash of a line's position in its function, which an edit elsewhere does not change.
fn line_key(block: &Block, entry: &Block) -> String {
    let offset = block.place.line.wrapping_sub(entry.place.line);
    format!("{:04x}", xxh3_64_with_seed(block.symbol.as_bytes(), offset.into()) as u16)
}

/// The blocks of one function that the witness runs, in order, each with a suspicion up to 1.
struct Function(Vec<(Arc<Block>, f64)>);

impl Function {
    fn most_suspect(&self) -> impl Iterator<Item = &(Arc<Block>, f64)> {
        let highest = self.0.iter().map(|(_, suspicion)| *suspicion).fold(0.0, f64::max);
        self.0.iter().filter(move |(_, suspicion)| *suspicion == highest)
    }

    fn first_suspect(&self) -> &(Arc<Block>, f64) {
        self.most_suspect().next().expect("a function has a block")
    }

    fn score(&self) -> f64 {
        let (block, suspicion) = self.first_suspect();
        block_score(block, *suspicion)
            + SIZE_WEIGHT * (self.0.len() as f64).ln()
            + MOST_SUSPECT_BLOCKS_WEIGHT * (self.most_suspect().count() as f64).ln()
    }

    fn keys(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(block, _)| line_key(block, &self.0[0].0))
    }
}

fn block_score(block: &Block, suspicion: f64) -> f64 {
    let bystander = BYSTANDERS.iter().find(|(path, _)| block.place.file.contains(path));
    SUSPICION_WEIGHT * suspicion - bystander.map_or(0.0, |(_, penalty)| *penalty)
}

/// Likeliest first. `None` if this minifier cannot tell what `witness` runs.
pub fn find_places(
    minifier: &mut dyn Minifier,
    witness: &Case,
    relatives: &Relatives,
    timeout: Duration,
) -> Result<Option<(Vec<Place>, Coverage)>> {
    let covered = minifier.coverage(&[Request::new(witness, timeout)])?;
    let blocks = Vec::from_iter(covered.into_iter().map(|(block, _)| block));
    if blocks.is_empty() {
        return Ok(None);
    }
    let mut count_runs = |cases: &VecDeque<Case>| -> Result<FxHashMap<u32, f64>> {
        let others = cases.iter().filter(|case| *case != witness);
        let requests = Vec::from_iter(others.map(|case| Request::new(case, timeout)));
        let covered = minifier.coverage(&requests)?;
        Ok(covered.into_iter().map(|(block, runs)| (block.id, runs.into())).collect())
    };
    let (failing, passing) = (count_runs(&relatives.failing)?, count_runs(&relatives.passing)?);
    // Ochiai's measure, without the factor that all blocks share.
    let suspicion = |block: &Block| {
        let failing = 1.0 + failing.get(&block.id).unwrap_or(&0.0);
        failing / (failing + passing.get(&block.id).unwrap_or(&0.0)).sqrt()
    };
    let highest = blocks.iter().map(|block| suspicion(block)).fold(0.0, f64::max);

    let (mut functions, mut positions) = (Vec::new(), FxHashMap::default());
    for block in &blocks {
        let position = *positions.entry(&block.symbol).or_insert_with(|| {
            functions.push(Function(Vec::new()));
            functions.len() - 1
        });
        functions[position].0.push((Arc::clone(block), suspicion(block) / highest));
    }
    // Floats of one sign are in the order of their bits.
    functions.sort_by_cached_key(|function| Reverse(function.score().max(0.0).to_bits()));
    let likeliest = &functions[..PLACES.min(functions.len())];
    let places = likeliest.iter().map(|function| function.first_suspect().0.place.clone());
    let lines: BTreeSet<String> = functions.iter().flat_map(Function::keys).collect();
    let coverage = Coverage { suspects: sample(likeliest), lines: lines.into_iter().collect() };
    Ok(Some((places.collect(), coverage)))
}

/// One ranking from those of several witnesses. Each has its own bystanders, but the same cause.
pub fn vote<'a>(rankings: impl Iterator<Item = &'a [Place]>) -> Vec<Place> {
    let mut points: Vec<(&Place, usize)> = Vec::new();
    for ranking in rankings {
        for (place, earned) in ranking.iter().zip((1..=PLACES).rev()) {
            // One ranking may have two functions of the same name.
            let is_same = |other: &Place| {
                (&other.file, &other.function) == (&place.file, &place.function)
                    && (other == place || !ranking.contains(other))
            };
            match points.iter_mut().find(|(other, _)| is_same(other)) {
                Some((_, sum)) => *sum += earned,
                None => points.push((place, earned)),
            }
        }
    }
    points.sort_by_key(|(_, sum)| Reverse(*sum));
    points.into_iter().take(PLACES).map(|(place, _)| place.clone()).collect()
}

/// Keys at even steps through the blocks' summed weights.
fn sample(functions: &[Function]) -> String {
    let (mut total, mut ends) = (0.0, Vec::new());
    for function in functions {
        for ((block, suspicion), key) in function.0.iter().zip(function.keys()) {
            total += block_score(block, *suspicion).exp();
            ends.push((total, key));
        }
    }
    let key_at = |step: usize| {
        let position = total * (step as f64 + 0.5) / SAMPLED_SUSPECTS as f64;
        ends[ends.partition_point(|(end, _)| *end < position)].1.as_str()
    };
    (0..SAMPLED_SUSPECTS).map(key_at).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::minifier::Minified;

    /// Each letter of a program is a function that it runs. The printer's are capitals.
    struct Letters {
        first_line: u32,
    }

    impl Minifier for Letters {
        fn minify(&mut self, _: &Request) -> Result<Minified> {
            unreachable!("places need only coverage")
        }

        fn coverage(&mut self, requests: &[Request]) -> Result<Vec<(Arc<Block>, u32)>> {
            let block = |letter: char| {
                let file = if letter.is_uppercase() { "oxc_codegen/gen.rs" } else { "fold.rs" };
                let (id, function) = (u32::from(letter), letter.to_string());
                let place = Place { file: file.to_owned(), line: self.first_line + id, function };
                Arc::new(Block { id, symbol: letter.to_string(), place })
            };
            let text: String = requests.iter().map(|request| &*request.source).collect();
            let letters = text.char_indices().filter(|(at, it)| text.find(*it) == Some(*at));
            Ok(letters.map(|(_, it)| (block(it), text.matches(it).count() as u32)).collect())
        }
    }

    fn find(first_line: u32, witness: &str, failing: &str, passing: &str) -> (String, Coverage) {
        let case = |source: &str| Case::default().with_source(source);
        let cases = |sources: &str| sources.split_whitespace().map(case).collect();
        let relatives = Relatives { failing: cases(failing), passing: cases(passing) };
        let found =
            find_places(&mut Letters { first_line }, &case(witness), &relatives, Duration::ZERO);
        let (places, coverage) = found.unwrap().unwrap();
        (places.into_iter().map(|place| place.function).collect(), coverage)
    }

    #[test]
    fn what_only_failures_run_comes_first() {
        assert_eq!(find(0, "abx", "", "ab a").0, "xba");
        // `y` is as rare among near misses, but another failure does without it.
        assert_eq!(find(0, "ayx", "ax", "a").0, "xay");
        assert_eq!(find(0, "aPx", "", "a").0, "xPa");
    }

    #[test]
    fn witnesses_outvote_each_others_bystanders() {
        let place = |name: char| Place { file: "a.rs".into(), line: 1, function: name.into() };
        let rankings = ["axb", "cxa", "dx"].map(|names| Vec::from_iter(names.chars().map(place)));
        let voted = vote(rankings.iter().map(Vec::as_slice));
        assert_eq!(String::from_iter(voted.into_iter().map(|it| it.function)), "xacdb");
    }

    #[test]
    fn a_cause_is_shared_across_other_code_and_moved_lines() {
        let first = find(0, "abx", "", "ab a b").1;
        assert_eq!(first.overlap(&find(100, "cdx", "", "cd c d").1), 1.0);
        assert_eq!(first.overlap(&find(0, "aby", "", "ab a b").1), 0.0);
        // This one runs `x` on the way to a bug of its own.
        assert_eq!(first.overlap(&find(0, "axy", "", "ax x a").1), 0.5);
    }
}
