//! A run's cases, by number.

use std::hash::Hash;
use std::sync::Arc;

use anyhow::Result;
use xxhash_rust::xxh3::Xxh3;

use super::variation::vary;
use crate::case::{Case, Goal};
use crate::corpus::{Entry, Snippets, Splicer, UNEDITED_ROUNDS, Unreadable, read_corpus};
use crate::generate::{self, Generator, Mode};
use crate::minifier::Family;
use crate::mutate;
use crate::process::{Phase, measure};
use crate::syntax::quickjs_is_unreliable;
use crate::triage::{Origin, Plan};
use crate::verdict::Skip;

const ATTEMPTS: u64 = 64;
const USUAL_SEEDS: u64 = 10_000;

fn is_left_out(case: &Case) -> bool {
    case.options.modules_only && case.goal != Goal::Module
}

/// QuickJS would run it wrongly, and Node 20 not at all, so a difference would leave a run inconclusive.
fn is_beyond_both_engines(case: &Case) -> bool {
    case.source.contains("using ") && quickjs_is_unreliable(&case.source, case.goal)
}

pub enum Source {
    /// With the minifier whose own options a seed may draw.
    Generated(Arc<Generator>, generate::Settings, Option<Family>),
    Spliced(Splicer),
    Tests(Snippets),
    Given(Vec<Entry>),
}

impl Source {
    pub fn open(plan: &Plan) -> Result<Self> {
        Ok(match &plan.origin {
            Origin::Generated(mode) => {
                let generator = Generator::shared(&plan.grammar, !plan.invariants)?;
                let settings = plan.generator(*mode);
                // A grammar that gives no program is refused at once.
                generator.case(0, &settings)?;
                // A bundler takes none of the common options, but it has its own to draw.
                let varies =
                    !plan.pinned || plan.family.is_bundler() && plan.options.native.is_none();
                Self::Generated(generator, settings, varies.then_some(plan.family))
            }
            Origin::Splice(path) => Self::Spliced(Splicer::new(
                read_corpus(path, &plan.options, true)?,
                plan.avoided(),
            )?),
            Origin::Tests(path) => {
                Self::Tests(Snippets::read(path, plan.generator(Mode::Programs))?)
            }
            Origin::Corpus(path) => {
                Self::Given(read_corpus(path, &plan.options, !plan.invariants)?)
            }
            Origin::Files => Self::Given(Vec::new()),
        })
    }

    /// Changes whenever the files that the cases come from do.
    pub fn stamp(&self) -> String {
        let mut hash = Xxh3::new();
        match self {
            Self::Generated(..) => {}
            Self::Spliced(splicer) => splicer.stock().for_each(|case| case.hash(&mut hash)),
            Self::Tests(snippets) => snippets.tests().hash(&mut hash),
            Self::Given(entries) => {
                entries.iter().for_each(|it| (&it.name, it.case.as_ref().ok()).hash(&mut hash))
            }
        }
        format!("{:016x}", hash.digest())
    }

    /// What was read from a file for this case, if anything.
    pub fn entry(&self, number: u64) -> Option<&Entry> {
        if let Self::Given(entries) = self { entries.get(number as usize) } else { None }
    }

    /// `None` where any seed gives a case.
    pub fn count(&self) -> Option<u64> {
        match self {
            Self::Given(entries) => Some(entries.len() as u64),
            _ => None,
        }
    }

    /// How many seeds a run takes if it is not told.
    pub fn usual_seeds(&self) -> u64 {
        match self {
            Self::Tests(snippets) => UNEDITED_ROUNDS * snippets.tests().len() as u64,
            _ => USUAL_SEEDS,
        }
    }

    /// The case, or why it cannot be read.
    pub fn case(&self, number: u64) -> Result<Case, Unreadable> {
        let mut case = self.any_case(number)?;
        // A seed that gives an unfit case goes on to other seeds, as far apart as their numbers allow.
        for attempt in (1..ATTEMPTS).filter(|_| self.count().is_none()) {
            let is_generated = matches!(self, Self::Generated(..));
            if !(is_left_out(&case) || is_generated && is_beyond_both_engines(&case)) {
                break;
            }
            case = self.any_case(number ^ attempt.reverse_bits())?;
        }
        if is_left_out(&case) { Err((Skip::NotAModule, String::new())) } else { Ok(case) }
    }

    /// For cases that minifiers with different option names will get.
    pub fn without_native_options(self) -> Self {
        match self {
            Self::Generated(generator, settings, _) => Self::Generated(generator, settings, None),
            other => other,
        }
    }

    fn any_case(&self, number: u64) -> Result<Case, Unreadable> {
        measure(Phase::Generate, || match self {
            Self::Generated(generator, settings, family) => generator
                .case(number, settings)
                .map(|case| match settings.mode == Mode::Programs && !generator.has_focus() {
                    true => mutate::now_and_then(case, number, settings.avoid),
                    false => case,
                })
                .map(|case| match settings.mode == Mode::Graphs && !generator.has_focus() {
                    true => mutate::in_one_module(case, number, settings.avoid),
                    false => case,
                })
                .map(|case| family.iter().fold(case, |case, family| vary(case, number, *family)))
                .map_err(|error| (Skip::InvalidInput, error.to_string())),
            Self::Spliced(splicer) => Ok(splicer.case(number)),
            Self::Tests(snippets) => snippets.case(number),
            Self::Given(entries) => entries[number as usize].case.clone(),
        })
    }

    pub fn name(&self, number: u64) -> String {
        match self {
            Self::Generated(_, settings, _) => match settings.mode {
                Mode::Programs => format!("seed {number}"),
                Mode::Contexts => format!("seed {number} of --contexts"),
                Mode::Scopes => format!("seed {number} of --scopes"),
                Mode::Graphs => format!("seed {number} of --graphs"),
            },
            Self::Spliced(_) => format!("seed {number} of --splice"),
            Self::Tests(snippets) => snippets.name(number),
            Self::Given(entries) => entries[number as usize].name.clone(),
        }
    }
}
