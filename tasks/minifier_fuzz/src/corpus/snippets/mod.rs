//! A minifier's own tests as programs.
//!
//! Most of them only compare text, as in `test("a ? b() : c()", ...)`. Such a *snippet* is known
//! to fire a rewrite, and is *closed* to make it run: its functions are called, its results are
//! logged, and environments give its free names values.

mod close;
mod environment;
mod exercise;
mod read;
#[cfg(test)]
mod tests;
mod uses;

pub use environment::inline_environment;
pub use read::{Test, read_tests};

use std::path::Path;

use anyhow::Result;

use self::close::{CLOSINGS, close};
use super::Unreadable;
use crate::assumption::Assumptions;
use crate::case::{Case, Options};
use crate::generate::{Random, Settings, draw_options};
use crate::mutate::{Mutator, Variations};
use crate::syntax::{NodeKind, Outline};
use crate::verdict::{Skip, bad_input};

/// How many closings a snippet gets before any edit is made to it.
pub const UNEDITED_ROUNDS: u64 = 4;

/// The programs that one piece of code gives, by number: itself in each of a few closings, then
/// after every single edit, and then after stacks of edits.
pub struct Snippet {
    code: Case,
    avoid: Assumptions,
    variations: std::sync::OnceLock<Variations>,
}

impl Snippet {
    /// `None` if the text is not JavaScript, nor a part of a function, loop or class.
    pub fn new(text: &str, options: &Options, avoid: Assumptions) -> Option<Self> {
        let (source, goal) = close::complete(text)?;
        let code = Case { source, goal, options: options.clone(), ..Case::default() };
        Some(Self { code, avoid, variations: Default::default() })
    }

    pub fn text(&self) -> &str {
        &self.code.source
    }

    /// Those of its top level, or of the one function that it is.
    pub fn statements(&self) -> Vec<String> {
        let Ok(outline) = Outline::parse(self.text(), self.code.goal) else { return Vec::new() };
        let mut lists = outline
            .nodes()
            .filter(|it| matches!(it.kind(), NodeKind::Program | NodeKind::FunctionBody));
        let list = lists.find(|it| it.children().count() > 1);
        list.iter().flat_map(|it| it.children()).map(|it| it.text().to_owned()).collect()
    }

    pub fn case(&self, round: u64) -> Case {
        let text_hash = xxhash_rust::xxh3::xxh3_64(self.code.source.as_bytes());
        let random = &mut Random::new(text_hash ^ round);
        let Some(variation) = round.checked_sub(UNEDITED_ROUNDS) else {
            return close(&self.code, CLOSINGS[round as usize], self.avoid, random);
        };
        let mutator = Mutator { avoid: self.avoid, is_snippet: true, ..Mutator::default() };
        let edited = self.variations.get_or_init(|| mutator.variations(&self.code)).get(variation);
        close(&edited, random.pick(CLOSINGS), self.avoid, random)
    }
}

/// The tests of a checkout. Seeds go round them, so that each test gets its first program before
/// any gets its second.
pub struct Snippets {
    tests: Vec<Test>,
    settings: Settings,
}

impl Snippets {
    pub fn read(root: &Path, settings: Settings) -> Result<Self> {
        let mut tests = read_tests(root)?;
        // A short run then sees some of every file, and not all of the first.
        tests.sort_by_cached_key(|it| xxhash_rust::xxh3::xxh3_64(it.text.as_bytes()));
        if tests.is_empty() {
            return Err(bad_input!(
                "{}: found no tests of oxc, esbuild, Terser, UglifyJS or SWC; give a checkout of one",
                root.display()
            ));
        }
        Ok(Self { tests, settings })
    }

    pub fn tests(&self) -> &[Test] {
        &self.tests
    }

    /// The test that `seed` belongs to, and how many programs it has had before.
    fn place(&self, seed: u64) -> (&Test, u64) {
        let count = self.tests.len() as u64;
        (&self.tests[(seed % count) as usize], seed / count)
    }

    pub fn case(&self, seed: u64) -> Result<Case, Unreadable> {
        let ((test, round), Settings { mangle, avoid, pinned, .. }) =
            (self.place(seed), &self.settings);
        let options = pinned.clone().unwrap_or_else(|| match round {
            0 => Options { mangle: *mangle, ..Options::default() },
            // Names that an environment knows must stay as they are.
            _ => Options {
                mangle_top_level: false,
                mangle_properties: false,
                ..draw_options(&mut Random::new(seed), *mangle)
            },
        });
        let snippet = Snippet::new(&test.text, &options, *avoid);
        snippet.map(|it| it.case(round)).ok_or((Skip::InvalidInput, String::new()))
    }

    pub fn name(&self, seed: u64) -> String {
        format!("seed {seed} of --tests, from {}", self.place(seed).0.name)
    }
}
