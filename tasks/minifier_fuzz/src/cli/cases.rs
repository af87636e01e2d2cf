//! The flags that choose cases.

use std::num::NonZeroU64;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::generate::{self, GrammarChanges, Mode};
use crate::runner::Source;
use crate::triage::{Origin, Plan};
use crate::verdict::bad_input;

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Cases")]
pub struct Cases {
    /// Bind one pattern in all 19 contexts that take one
    #[arg(long, group = "source")]
    pub contexts: bool,
    /// Reuse three names down deep scopes
    #[arg(long, group = "source")]
    pub scopes: bool,
    /// Module graphs, for --bundler [default: rolldown]
    #[arg(long, group = "source")]
    pub graphs: bool,
    /// Run JavaScript files, packages, test262, and suites in Terser's test/compress format
    #[arg(long, value_name = "PATH", group = "source", conflicts_with_all = ["seeds", "seed", "iterations"])]
    pub corpus: Option<PathBuf>,
    /// Run the tests in a checkout of oxc, esbuild, Terser or SWC as programs, and mutate them
    #[arg(long, value_name = "PATH", group = "source")]
    pub tests: Option<PathBuf>,
    /// Mutate a corpus, or the functions of packages, and graft them into each other
    #[arg(long, value_name = "PATH", group = "source")]
    pub splice: Option<PathBuf>,
    /// Lay the .grammar files in this folder over the built-in productions
    #[arg(long, value_name = "DIR", conflicts_with_all = ["corpus", "splice", "tests", "scopes"])]
    pub grammar: Option<PathBuf>,
    /// Use this rule of the grammar in every program
    #[arg(long, value_name = "RULE", conflicts_with_all = ["corpus", "splice", "tests", "scopes"])]
    pub focus: Option<String>,
    /// Seeds from A up to, but without, B [default: 0..10000, or four for each of --tests]
    #[arg(long, value_name = "A..B", value_parser = parse_seeds, conflicts_with_all = ["seed", "iterations"], allow_hyphen_values = true)]
    pub seeds: Option<Range<u64>>,
    /// The first seed; alone, the only one
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// How many seeds
    #[arg(long, value_name = "N")]
    pub iterations: Option<NonZeroU64>,
}

impl Cases {
    pub fn origin(&self) -> Result<Origin> {
        let existing = |path: &PathBuf| match path.metadata() {
            Ok(_) => Ok(path.clone()),
            Err(error) => Err(bad_input!("{}: {error}", path.display())),
        };
        Ok(match self {
            Self { corpus: Some(path), .. } => Origin::Corpus(existing(path)?),
            Self { splice: Some(path), .. } => Origin::Splice(existing(path)?),
            Self { tests: Some(path), .. } => Origin::Tests(existing(path)?),
            Self { contexts: true, .. } => Origin::Generated(Mode::Contexts),
            Self { scopes: true, .. } => Origin::Generated(Mode::Scopes),
            Self { graphs: true, .. } => Origin::Generated(Mode::Graphs),
            _ => Origin::Generated(Mode::Programs),
        })
    }

    /// `plan` with the grammar that these flags ask for.
    pub fn with_grammar(&self, plan: Plan) -> Result<Plan> {
        let files = self.grammar.as_deref().map(generate::read_folder).transpose()?;
        let grammar =
            GrammarChanges { files: files.unwrap_or_default(), focus: self.focus.clone() };
        Ok(Plan { grammar, ..plan })
    }

    /// Whether the user has said exactly which cases to run.
    pub fn are_chosen(&self, is_timed: bool) -> bool {
        !is_timed && *self != Self::default()
    }

    /// A timed run takes seeds without end.
    pub fn numbers(&self, source: &Source, is_timed: bool) -> Range<u64> {
        let first = self.seed.unwrap_or_default();
        if is_timed {
            return first..u64::MAX;
        }
        let usual = if self.seed.is_some() { 1 } else { source.usual_seeds() };
        let count = self.iterations.map_or(usual, u64::from);
        source
            .count()
            .map(|count| 0..count)
            .or(self.seeds.clone())
            .unwrap_or(first..first.saturating_add(count))
    }
}

fn parse_seeds(text: &str) -> Result<Range<u64>, &'static str> {
    let ends =
        text.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    let seeds: Range<u64> = ends.ok_or("write it as A..B with whole numbers, such as 0..1000")?;
    if seeds.is_empty() { Err("the range is empty: B must be greater than A") } else { Ok(seeds) }
}
