//! New programs made by grafting fragments and generated expressions into stored ones.

use std::collections::BTreeMap;

use anyhow::Result;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::Entry;
use crate::assumption::Assumptions;
use crate::case::Case;
use crate::generate;
use crate::syntax::{self, Site};
use crate::verdict::bad_input;

const MAX_PROGRAM_BYTES: usize = 20_000;
const MAX_FRAGMENT_BYTES: usize = 400;
const MAX_GRAFTS: u32 = 3;
/// A graft can land where it is not valid, such as `await` outside an async function.
const ATTEMPTS: u32 = 20;

pub struct Splicer {
    stock: Vec<(Case, Vec<Site>)>,
    avoid: Assumptions,
}

impl Splicer {
    pub fn new(entries: Vec<Entry>, avoid: Assumptions) -> Result<Self> {
        let cases = entries.into_iter().filter_map(|entry| entry.case.ok());
        let stock: Vec<_> = (cases.filter(|case| case.source.len() <= MAX_PROGRAM_BYTES))
            .filter_map(|case| {
                syntax::sites(&case.source, case.goal).ok().map(|sites| (case, sites))
            })
            .filter(|(_, sites)| !sites.is_empty())
            .collect();
        if stock.is_empty() {
            return Err(bad_input!(
                "--splice found no valid program of at most {MAX_PROGRAM_BYTES} bytes"
            ));
        }
        Ok(Self { stock, avoid })
    }

    pub fn case(&self, seed: u64) -> Case {
        let mut rng = Pcg64Mcg::seed_from_u64(seed);
        let (host, host_sites) = self.stock.choose(&mut rng).expect("the stock is not empty");
        let (mut case, mut own_sites) = (host.clone(), None);
        let mut grafts_left = rng.random_range(1..=MAX_GRAFTS);
        for _ in 0..ATTEMPTS {
            let site = own_sites
                .as_ref()
                .unwrap_or(host_sites)
                .choose(&mut rng)
                .expect("a program with sites");
            let Some(graft) = self.graft(&case.source[site.range.clone()], site, &mut rng) else {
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

    /// What takes the place of `old`, the text at `site`.
    fn graft(&self, old: &str, site: &Site, rng: &mut Pcg64Mcg) -> Option<String> {
        let generated = rng.random_bool(0.5);
        let new = if generated {
            let names: Vec<&str> = site.in_scope.iter().map(String::as_str).collect();
            generate::expression(rng.random(), &names, self.avoid)
        } else {
            self.fragment(site, rng)?
        };
        Some(match (site.is_statement, rng.random_range(0..4u32)) {
            (true, _) if generated => format!("console.log(({new}));\n{old}"),
            (true, 0) => format!("{old};\n{new};"),
            (true, _) => format!("try {{ {new} }} catch (error) {{ console.log(error); }}\n{old}"),
            (false, 0) => format!("(({new}), {old})"),
            (false, 1) => format!("(({old}) {} ({new}))", ["||", "&&", "??"].choose(rng)?),
            (false, _) => format!("({new})"),
        })
    }

    /// A piece of another program, its free names rebound to those in scope at `site`.
    fn fragment(&self, site: &Site, rng: &mut Pcg64Mcg) -> Option<String> {
        let (donor, sites) = self.stock.choose(rng)?;
        let fits = |piece: &&Site| {
            piece.is_statement == site.is_statement && piece.range.len() <= MAX_FRAGMENT_BYTES
        };
        let piece = *sites.iter().filter(fits).collect::<Vec<_>>().choose(rng)?;
        let mut uses = piece.outside_names.clone();
        uses.sort_by_key(|used| used.start);
        let (mut text, mut copied, mut rebound) =
            (String::new(), piece.range.start, BTreeMap::new());
        for used in uses {
            let choice = site.in_scope.choose(rng)?;
            text += &donor.source[copied..used.start];
            text += *rebound.entry(&donor.source[used.clone()]).or_insert(choice);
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
}
