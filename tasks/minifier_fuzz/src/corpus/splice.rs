//! New programs made by grafting and editing stored ones.

use std::ops::Range;

use anyhow::Result;

use super::Entry;
use super::lift::{LiftLimits, Lifted, lift};
use crate::assumption::Assumptions;
use crate::case::Case;
use crate::generate::Random;
use crate::mutate::Mutator;
use crate::syntax::{Node, Outline};
use crate::verdict::bad_input;

const MAX_PROGRAM_BYTES: usize = 20_000;
const MOST_CHANGES: usize = 4;
const GRAFT_PERCENT: usize = 40;

/// How many real functions are lifted in all, and of which sizes.
const MAX_LIFTED: usize = 20_000;
const LIFTED_BYTES: Range<usize> = 40..3000;
const LIFT_LIMITS: LiftLimits = LiftLimits { calls: 5, bytes: 2000 };

pub struct Splicer {
    stock: Vec<Stocked>,
    avoid: Assumptions,
}

struct Stocked {
    case: Case,
    /// How much of the start and of the end only calls the rest, and is left alone.
    margins: (usize, usize),
}

impl Stocked {
    /// A program is taken whole. Of a file whose functions are there to be called, each is lifted out.
    fn from_case(case: Case, functions_per_file: usize) -> Vec<Self> {
        if case.package.as_ref().is_none_or(|package| package.calls.is_none()) {
            let fits = case.source.len() <= MAX_PROGRAM_BYTES
                && Outline::parse_valid(&case.source, case.goal)
                    .is_ok_and(|it| it.nodes().len() > 1);
            return Vec::from_iter(fits.then_some(Self { case, margins: (0, 0) }));
        }
        let Ok(outline) = Outline::parse(&case.source, case.goal) else { return Vec::new() };
        let fits = |it: &Node| it.kind().is_function() && LIFTED_BYTES.contains(&it.text().len());
        let functions = Vec::from_iter(outline.nodes().filter(fits));
        let spread = functions.iter().step_by(functions.len().div_ceil(functions_per_file).max(1));
        let lifted = spread.filter_map(|it| lift(*it, it.index() as u64, LIFT_LIMITS));
        Vec::from_iter(lifted.map(|Lifted { script, real_code }| Self {
            margins: (real_code.start, script.len() - real_code.end),
            case: Case { source: script, options: case.options.clone(), ..Case::default() },
        }))
    }
}

impl Splicer {
    pub fn new(entries: Vec<Entry>, avoid: Assumptions) -> Result<Self> {
        let functions_per_file = MAX_LIFTED.div_ceil(entries.len().max(1));
        let cases = entries.into_iter().filter_map(|entry| entry.case.ok());
        let stock =
            Vec::from_iter(cases.flat_map(|case| Stocked::from_case(case, functions_per_file)));
        if stock.is_empty() {
            return Err(bad_input!(
                "--splice found no valid program of at most {MAX_PROGRAM_BYTES} bytes, and no function to lift"
            ));
        }
        Ok(Self { stock, avoid })
    }

    /// The programs that grafts are made in and taken from.
    pub fn stock(&self) -> impl Iterator<Item = &Case> {
        self.stock.iter().map(|stocked| &stocked.case)
    }

    pub fn case(&self, seed: u64) -> Case {
        let random = &mut Random::new(seed);
        let Stocked { case, margins } = &self.stock[random.below(self.stock.len())];
        let mutator =
            Mutator { avoid: self.avoid, must_end: true, margins: *margins, ..Mutator::default() };
        (0..=random.below(MOST_CHANGES)).fold(case.clone(), |case, _| {
            let donor = &self.stock[random.below(self.stock.len())].case;
            match random.percent(GRAFT_PERCENT) {
                true => mutator.graft(&case, donor, random),
                false => mutator.stack(&case, 1, random),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assumption::COMMON;
    use crate::syntax;

    #[test]
    fn grafts_are_valid_and_use_only_names_in_scope() {
        let programs = [
            "function f(left) { return left + 1; } console.log(f(2));",
            "let right = [3]; console.log(right.pop() * right.length);",
        ];
        let entry =
            |source: &str| Entry::new(String::new(), Ok(Case::default().with_source(source)));
        let splicer = Splicer::new(programs.map(entry).into(), COMMON).unwrap();
        let cases: Vec<Case> = (0..400).map(|seed| splicer.case(seed)).collect();
        for case in &cases {
            let free = syntax::free_names(&case.source, case.goal).unwrap();
            assert!(!free.contains("left") && !free.contains("right"), "{}", case.source);
        }
        assert!(cases.iter().filter(|case| programs.contains(&&*case.source)).count() < 4);
        assert!(cases.iter().any(|case| case.source.contains("left.pop()")));
        assert_eq!(cases[7], splicer.case(7));
    }
}
