//! Edits that change what a program does, and know of no bug.
//!
//! A rule offers edits at one node, and need not care whether they are valid. `hazards` turns down
//! the results that are not worth running.

mod expressions;
mod functions;
mod graft;
mod hazards;
mod literals;
mod names;
mod site;
mod statements;
#[cfg(test)]
mod tests;

pub use hazards::takes_sizes;
pub use literals::{BIGINTS, HUGE_NUMBERS, NUMBERS, STRINGS};

use std::collections::BTreeSet;

use self::hazards::{Hazards, is_delicate};
use self::site::{Edit, Program, Site};
use crate::assumption::Assumptions;
use crate::case::{Case, Goal};
use crate::generate::Random;
use crate::syntax::graph::Graph;
use crate::syntax::{Linked, Outline};

type Rule = fn(&mut Site);

/// With how often each is drawn. Those that move code and keep its meaning lead, since the program
/// then still runs to its end.
const RULES: &[(usize, Rule)] = &[
    (8, expressions::operator),
    (5, expressions::operands),
    (4, expressions::items),
    (8, expressions::effect),
    (9, expressions::wrapper),
    (3, expressions::conversion),
    (4, expressions::access),
    (2, expressions::unknown),
    (6, literals::edge_value),
    (2, literals::neighbour),
    (2, literals::key),
    (7, names::other_variable),
    (7, names::collision),
    (1, names::shadowed_built_in),
    (7, statements::declaration),
    (8, statements::wrapper),
    (7, statements::insertion),
    (4, statements::order),
    (4, statements::control),
    (10, functions::extraction),
    (5, functions::form),
    (4, functions::parameter),
    (3, graft::generated),
];

/// How many draws one edit may take, since most rules fit few nodes and some edits are invalid.
const ATTEMPTS: usize = 12;
const MOST_STACKED: usize = 4;
/// A larger program has too many single edits to try in turn.
const MAX_LISTED_BYTES: usize = 1000;

/// The share of generated programs that are mutated.
const MUTATED_PERCENT: usize = 35;
const BYTES_PER_EDIT: usize = 150;
/// Keeps these draws apart from those that wrote the program.
const STREAM: u64 = 0x6d75_7461_7465_6421;

/// [`now_and_then`] for one module of a graph. An edit may add effects or jobs, so a graph is left
/// alone if it declares modules pure or loads any of them late.
pub fn in_one_module(case: Case, seed: u64, avoid: Assumptions) -> Case {
    let graph = Graph::parse(&case.source);
    let file = &graph.files[seed as usize % graph.files.len()];
    let is_delicate =
        ["import(", "await", "sideEffects", ".cjs"].iter().any(|it| case.source.contains(it));
    if is_delicate {
        return case;
    }
    let module =
        now_and_then(Case { goal: Goal::Module, ..case.with_source(&file.text) }, seed, avoid);
    let adds_load = ["import(", "await", "eval"].iter().any(|it| module.source.contains(it));
    match Linked::of(graph.with(&file.name, &module.source)) {
        Ok(edited) if edited.is_complete() && !adds_load && edited.count_import_writes() == 0 => {
            case.with_source(&edited.graph.to_string())
        }
        _ => case,
    }
}

/// The generated `case` of `seed`, after the edits that this seed draws, if any.
pub fn now_and_then(case: Case, seed: u64, avoid: Assumptions) -> Case {
    let random = &mut Random::new(seed ^ STREAM);
    if !random.percent(MUTATED_PERCENT) {
        return case;
    }
    let mutator = Mutator { avoid, must_end: true, ..Mutator::default() };
    let program = Program::read(&case.source, case.goal, mutator);
    let Some(program) = program.filter(|it| !is_delicate(&it.outline)) else { return case };
    let count = 1 + random.below(2 + case.source.len().min(2000) / BYTES_PER_EDIT);
    case.with_source(draw(program, count, random, edits_by_any_rule).outline.source())
}

fn edits_by_any_rule(program: &Program, random: &mut Random) -> Vec<Edit> {
    let rule = random.weighted(RULES);
    program.edits_at_random_node(rule, random)
}

/// `program` after up to `count` of the edits that `offer` gives.
fn draw(
    mut program: Program,
    count: usize,
    random: &mut Random,
    offer: impl Fn(&Program, &mut Random) -> Vec<Edit>,
) -> Program {
    let allowed = Hazards::of(&program);
    for _ in 0..count {
        let edited = (0..ATTEMPTS).find_map(|_| {
            let edits = offer(&program, random);
            let edited = program.after(edits.get(random.below(edits.len()))?)?;
            Hazards::of(&edited).are_within(&allowed).then_some(edited)
        });
        program = edited.unwrap_or(program);
    }
    program
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Mutator {
    /// The assumptions that edits must not break.
    pub avoid: Assumptions,
    /// Free names will be given values, so edits may use them and add more.
    pub is_snippet: bool,
    /// Leaves alone what decides whether loops and recursion end.
    pub must_end: bool,
    /// How many bytes at the start and at the end are left alone.
    pub margins: (usize, usize),
}

impl Mutator {
    /// `case` after up to `count` random edits.
    pub fn stack(self, case: &Case, count: usize, random: &mut Random) -> Case {
        self.edit(case, count, random, edits_by_any_rule)
    }

    /// `case` with a piece of `donor` in it, whose names are rebound to those in scope.
    pub fn graft(self, case: &Case, donor: &Case, random: &mut Random) -> Case {
        let Ok(donor) = Outline::parse(&donor.source, donor.goal) else { return case.clone() };
        self.edit(case, 1, random, |program, random| {
            let seed = random.bits();
            program.edits_at_random_node(|site| graft::fragment(site, &donor, seed), random)
        })
    }

    fn edit(
        self,
        case: &Case,
        count: usize,
        random: &mut Random,
        offer: impl Fn(&Program, &mut Random) -> Vec<Edit>,
    ) -> Case {
        match Program::read(&case.source, case.goal, self) {
            Some(program) => case.with_source(draw(program, count, random, offer).outline.source()),
            None => case.clone(),
        }
    }

    pub fn variations(self, case: &Case) -> Variations {
        let program = Program::read(&case.source, case.goal, self)
            .filter(|_| case.source.len() <= MAX_LISTED_BYTES);
        let singles = program.map(|it| single_edits(&it)).unwrap_or_default();
        Variations { mutator: self, case: case.clone(), singles }
    }
}

/// Every edit of `program`. The rules take turns, so that the first few are as unlike as can be.
fn single_edits(program: &Program) -> Vec<Edit> {
    let (mut random, mut seen, mut ranked) = (Random::new(0), BTreeSet::new(), Vec::new());
    for &(_, rule) in RULES {
        let mut edits =
            Vec::from_iter(program.outline.nodes().flat_map(|it| program.edits_at(it, rule)));
        random.shuffle(&mut edits);
        ranked.extend(edits.into_iter().enumerate());
    }
    ranked.sort_by_key(|(turn, _)| *turn);
    let edits = ranked.into_iter().map(|(_, edit)| edit);
    edits
        .filter(|edit| seen.insert(xxhash_rust::xxh3::xxh3_64(program.text_after(edit).as_bytes())))
        .collect()
}

/// The relatives of one program, by number: every single edit in turn, and then stacks of edits.
pub struct Variations {
    mutator: Mutator,
    case: Case,
    singles: Vec<Edit>,
}

impl Variations {
    pub fn single_edits(&self) -> u64 {
        self.singles.len() as u64
    }

    /// `None` if that edit gives nothing worth running.
    pub fn single(&self, number: u64) -> Option<Case> {
        let edit = self.singles.get(number as usize)?;
        let program = Program::read(&self.case.source, self.case.goal, self.mutator)?;
        let edited = program.after(edit)?;
        let is_sound = Hazards::of(&edited).are_within(&Hazards::of(&program));
        is_sound.then(|| self.case.with_source(edited.outline.source()))
    }

    /// A stack takes the place of a single edit that is not worth running.
    pub fn get(&self, number: u64) -> Case {
        self.single(number).unwrap_or_else(|| {
            let random = &mut Random::new(number);
            self.mutator.stack(&self.case, 2 + random.below(MOST_STACKED - 1), random)
        })
    }
}
