//! Programs made from a seed. `docs/generator.md` describes them.

mod bindings;
mod call_graph;
mod contexts;
mod facts;
mod focus;
mod grammar;
mod options;
mod primitives;
mod programs;
mod random;
mod renaming;
mod scopes;
mod spelling;
#[cfg(test)]
mod tests;
mod writer;

use std::sync::LazyLock;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use self::bindings::Bindings;
use self::facts::Place;
use self::focus::Focus;
use self::grammar::{Grammar, GrammarFile};
use self::random::Random;
use self::writer::Writer;
use crate::assumption::{Assumption, Assumptions};
use crate::case::{Case, Options};
use crate::verdict::bad_input;

/// How often a seed is drawn again after a dead end, or after missing the rule in focus.
const ATTEMPTS: usize = 2000;

/// The first argument of the `console.log` call that opens each binding context.
pub const CONTEXT_MARKER: &str = "context";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// The shapes that minifiers rewrite.
    Programs,
    /// One pattern and value, bound in every context that accepts a pattern.
    Contexts,
    /// Three names, reused down nested scopes.
    Scopes,
}

/// With a seed, this decides a case.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub mode: Mode,
    /// Sets `options.mangle`, and has no effect on the text.
    pub mangle: bool,
    /// The assumptions that programs must not break.
    pub avoid: Assumptions,
    /// The options for every case, in place of those drawn from the seed.
    pub pinned: Option<Options>,
}

/// The built-in grammar with a user's files over it, and perhaps one rule to dwell on.
pub struct Generator {
    grammar: Grammar,
    focus: Option<Focus>,
    /// Whether an engine will run the programs.
    pub is_for_running: bool,
}

static BUILT_IN: LazyLock<Generator> =
    LazyLock::new(|| Generator::new(&[], None).expect("the built-in grammar is valid"));

impl Generator {
    pub fn new(own_files: &[GrammarFile], focus: Option<&str>) -> Result<Self> {
        let built_in = grammar::built_in();
        let load = |more: &[GrammarFile]| {
            Grammar::load(&[&built_in, own_files, more]).map_err(|error| bad_input!("{}", error.0))
        };
        let mut grammar = load(&[])?;
        let Some(name) = focus else {
            return Ok(Self { grammar, focus: None, is_for_running: true });
        };
        let rule = grammar.find(name).ok_or_else(|| bad_input!("--focus: no rule `{name}`"))?;
        if !focus::is_used(&grammar, rule) {
            let attachment = focus::attachment(&grammar.rules[rule])
                .ok_or_else(|| bad_input!("--focus: no rule uses the fragment `{name}`"))?;
            grammar = load(&[attachment])?;
        }
        Ok(Self { focus: Some(Focus::new(&grammar, rule)), grammar, is_for_running: true })
    }

    pub fn case(&self, seed: u64, settings: &Settings) -> Result<Case> {
        let mut random = Random::new(seed);
        let drawn = options::draw(&mut random, settings.mangle);
        let options = settings.pinned.clone().unwrap_or(drawn);
        let mut dead_end = None;
        for _ in 0..ATTEMPTS {
            let mut writer = self.writer(Random::new(random.bits()), settings, &options);
            let goal = match settings.mode {
                Mode::Programs => programs::write(&mut writer),
                Mode::Contexts => contexts::write(&mut writer),
                Mode::Scopes => scopes::write(&mut writer),
            };
            dead_end = writer.dead_end;
            if dead_end.is_none() && writer.focus.is_none() {
                return Ok(Case { source: writer.text, goal, options, prelude: String::new() });
            }
        }
        let error = match (&self.focus, dead_end) {
            (Some(focus), _) => {
                let rule = &self.grammar.rules[focus.rule];
                let cause = "in this mode, with these assumptions";
                rule.location.error(format!("no program has a place for `{}` {cause}", rule.name))
            }
            (None, location) => location
                .expect("without a focus, only a dead end fails")
                .error("nothing here is allowed where it is needed"),
        };
        Err(bad_input!("{}", error.0))
    }

    fn writer(&self, random: Random, settings: &Settings, options: &Options) -> Writer<'_> {
        let mut writer = Writer::new(&self.grammar, random);
        writer.focus = self.focus.as_ref();
        writer.breakable = !settings.avoid;
        if options.mangle_top_level {
            writer.breakable.remove(Assumption::PrivateTopLevel);
        }
        // Drawn options do not count: the text is also minified, by other tools, without them.
        if options.keep_names && settings.pinned.is_some() {
            writer.places.insert(Place::KeptNames);
        }
        if !self.is_for_running {
            writer.places |= Place::NotRun;
        }
        writer
    }
}

/// A case from the built-in grammar.
pub fn generate(seed: u64, settings: &Settings) -> Case {
    BUILT_IN.case(seed, settings).expect("dead ends are rare in the built-in grammar")
}

/// An expression that may read `names`, whatever they hold, and is valid in parentheses anywhere.
pub fn expression(seed: u64, names: &[&str], avoid: Assumptions) -> String {
    let mut random = Random::new(seed);
    loop {
        let mut writer = Writer::new(&BUILT_IN.grammar, Random::new(random.bits()));
        writer.breakable = !avoid;
        writer.bindings = Bindings::with_foreign(names);
        writer.length_limit = 120;
        writer.write("any");
        if writer.dead_end.is_none() {
            return writer.text;
        }
    }
}
