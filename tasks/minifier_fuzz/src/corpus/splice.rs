//! New programs made by grafting fragments and generated expressions into stored ones.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use anyhow::Result;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::Entry;
use super::lift::{LiftLimits, Lifted, lift};
use crate::assumption::Assumptions;
use crate::case::Case;
use crate::generate;
use crate::syntax::{self, Node, Outline, Site};
use crate::verdict::bad_input;

const MAX_PROGRAM_BYTES: usize = 20_000;
const MAX_FRAGMENT_BYTES: usize = 400;
const MAX_GRAFTS: u32 = 3;
/// A graft can land where it is not valid, such as `await` outside an async function.
const ATTEMPTS: u32 = 20;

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
    sites: OnceLock<Vec<Site>>,
}

/// A site, with what a graft must respect there if the program is still to end.
struct Place<'a> {
    text: &'a str,
    is_statement: bool,
    /// Leaves out what is being declared around the site, which a graft would call without end.
    names: Vec<&'a str>,
    /// The old expression must keep its value, since it may be what stops the loop.
    is_in_loop_head: bool,
}

impl<'a> Place<'a> {
    fn new(source: &'a str, site: &'a Site, sites: &[Site]) -> Self {
        // Sites are listed as they end, so the innermost comes first.
        let around = sites.iter().filter(|outer| {
            let (outer, inner) = (&outer.range, &site.range);
            outer != inner && outer.start <= inner.start && inner.end <= outer.end
        });
        let head = |outer: &Site| {
            let text = source[outer.range.clone()].split(['(', '{', '=']).next().unwrap_or("");
            text.split([' ', '*', '\n']).filter(|word| !word.is_empty())
        };
        let declared: Vec<&str> = around.clone().flat_map(head).collect();
        let keyword = around.filter(|outer| outer.is_statement).flat_map(head).next();
        let names = site.in_scope.iter().map(String::as_str);
        Self {
            text: &source[site.range.clone()],
            is_statement: site.is_statement,
            names: names.filter(|name| !declared.contains(name)).collect(),
            is_in_loop_head: !site.is_statement && matches!(keyword, Some("for" | "while" | "do")),
        }
    }
}

impl Stocked {
    /// A program is taken whole. Of a file whose functions are there to be called, each is lifted out.
    fn from_case(case: Case, functions_per_file: usize) -> Vec<Self> {
        let whole = |case, margins| Self { case, margins, sites: OnceLock::new() };
        if case.package.as_ref().is_none_or(|package| package.calls.is_none()) {
            let is_small = case.source.len() <= MAX_PROGRAM_BYTES;
            let program = is_small.then(|| whole(case, (0, 0)));
            return Vec::from_iter(program.filter(|it| !it.sites().is_empty()));
        }
        let Ok(outline) = Outline::parse(&case.source, case.goal) else { return Vec::new() };
        let fits = |it: &Node| it.kind().is_function() && LIFTED_BYTES.contains(&it.text().len());
        let functions = Vec::from_iter(outline.nodes().filter(fits));
        let spread = functions.iter().step_by(functions.len().div_ceil(functions_per_file).max(1));
        let lifted = spread.filter_map(|it| lift(*it, it.index() as u64, LIFT_LIMITS));
        Vec::from_iter(lifted.map(|Lifted { script, real_code }| {
            let margins = (real_code.start, script.len() - real_code.end);
            whole(
                Case { source: script, options: case.options.clone(), ..Case::default() },
                margins,
            )
        }))
    }

    fn sites(&self) -> &[Site] {
        self.sites
            .get_or_init(|| syntax::sites(&self.case.source, self.case.goal).unwrap_or_default())
    }

    /// Those of `sites` that are between the margins of `source`, which is this program with grafts.
    fn open_sites<'a>(&self, source: &str, sites: &'a [Site]) -> Vec<&'a Site> {
        let (start, end) = (self.margins.0, source.len() - self.margins.1);
        Vec::from_iter(sites.iter().filter(|it| start <= it.range.start && it.range.end <= end))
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
        let mut rng = Pcg64Mcg::seed_from_u64(seed);
        let host = self.stock.choose(&mut rng).expect("the stock is not empty");
        let (mut case, mut own_sites) = (host.case.clone(), None);
        let mut grafts_left = rng.random_range(1..=MAX_GRAFTS);
        for _ in 0..ATTEMPTS {
            let sites = own_sites.as_deref().unwrap_or(host.sites());
            let Some(site) = host.open_sites(&case.source, sites).choose(&mut rng).copied() else {
                break;
            };
            let Some(graft) = self.graft(&Place::new(&case.source, site, sites), &mut rng) else {
                continue;
            };
            let mut source = case.source.clone();
            source.replace_range(site.range.clone(), &graft);
            let Ok(sites) = syntax::sites(&source, case.goal) else { continue };
            (case.source, own_sites) = (source, Some(sites));
            grafts_left -= 1;
            if grafts_left == 0 {
                break;
            }
        }
        case
    }

    /// What replaces the text at `place`.
    fn graft(&self, place: &Place, rng: &mut Pcg64Mcg) -> Option<String> {
        let old = place.text;
        let generated = rng.random_bool(0.5);
        let new = if generated {
            generate::expression(rng.random(), &place.names, self.avoid)
        } else {
            self.fragment(place, rng)?
        };
        let form = if place.is_in_loop_head { 0 } else { rng.random_range(0..4u32) };
        Some(match (place.is_statement, form) {
            (true, _) if generated => format!("console.log(({new}));\n{old}"),
            (true, 0) => format!("{old};\n{new};"),
            (true, _) => format!("try {{ {new} }} catch (error) {{ console.log(error); }}\n{old}"),
            (false, 0) => format!("(({new}), {old})"),
            (false, 1) => format!("(({old}) {} ({new}))", ["||", "&&", "??"].choose(rng)?),
            (false, _) => format!("({new})"),
        })
    }

    /// A piece of another program, its free names rebound to those in scope at `place`.
    fn fragment(&self, place: &Place, rng: &mut Pcg64Mcg) -> Option<String> {
        let stocked = self.stock.choose(rng)?;
        let (donor, sites) =
            (&stocked.case, stocked.open_sites(&stocked.case.source, stocked.sites()));
        let fits = |piece: &&Site| {
            piece.is_statement == place.is_statement && piece.range.len() <= MAX_FRAGMENT_BYTES
        };
        let piece = *sites.into_iter().filter(fits).collect::<Vec<_>>().choose(rng)?;
        let mut uses = piece.outside_names.clone();
        uses.sort_by_key(|used| used.start);
        let (mut text, mut copied, mut rebound) =
            (String::new(), piece.range.start, BTreeMap::new());
        for used in uses {
            let choice = *place.names.choose(rng)?;
            text += &donor.source[copied..used.start];
            text += rebound.entry(&donor.source[used.clone()]).or_insert(choice);
            copied = used.end;
        }
        Some(text + &donor.source[copied..piece.range.end])
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assumption::COMMON;

    #[test]
    fn grafts_are_valid_and_use_only_names_in_scope() {
        let programs = [
            "function f(left) { return left + 1; } console.log(f(2));",
            "let right = [3]; console.log(right.pop() * right.length);",
        ];
        let entry = |source: &str| Entry {
            name: String::new(),
            case: Ok(Case::default().with_source(source)),
        };
        let splicer = Splicer::new(programs.map(entry).into(), COMMON).unwrap();
        let cases: Vec<Case> = (0..200).map(|seed| splicer.case(seed)).collect();
        for case in &cases {
            let free = syntax::free_names(&case.source, case.goal).unwrap();
            assert!(!free.contains("left") && !free.contains("right"), "{}", case.source);
        }
        assert!(cases.iter().all(|case| !programs.contains(&&*case.source)));
        assert!(cases.iter().any(|case| case.source.contains("left.pop()")));
        assert_eq!(cases[7], splicer.case(7));
    }

    #[test]
    fn a_graft_neither_recurses_nor_replaces_what_stops_a_loop() {
        let source = "function walk(left) { while (left > 0) { left--; } }";
        let sites = syntax::sites(source, Case::default().goal).unwrap();
        let place = |text| {
            let site = sites.iter().find(|site| &source[site.range.clone()] == text).unwrap();
            Place::new(source, site, &sites)
        };
        assert_eq!(place("left--").names, ["left"]);
        assert!(place("left > 0").is_in_loop_head && !place("left--").is_in_loop_head);
    }
}
