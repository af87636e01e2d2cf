//! Programs made from a seed. `docs/generator.md` describes them.

mod bindings;
mod call_graph;
mod contexts;
mod facts;
mod focus;
mod grammar;
mod graphs;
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

use std::sync::{Arc, LazyLock, Mutex};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use self::bindings::Bindings;
use self::facts::Place;
use self::focus::Focus;
pub use self::grammar::read_folder;
use self::grammar::{Grammar, GrammarFile};
pub use self::options::draw as draw_options;
pub use self::random::Random;
use self::writer::{MAX_BYTES, Writer};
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
    /// Modules that import each other, for a bundler.
    Graphs,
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

/// How a user has changed the grammar.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct GrammarChanges {
    /// Whole texts and not paths, so that editing them can neither disturb a run nor resume it.
    pub files: Vec<GrammarFile>,
    /// The rule that every program must use.
    pub focus: Option<String>,
}

impl GrammarChanges {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// A grammar that is ready for use.
pub struct Generator {
    grammar: Grammar,
    focus: Option<Focus>,
    changes: GrammarChanges,
    /// Whether an engine will run the programs.
    is_for_running: bool,
}

static BUILT_IN: LazyLock<Generator> = LazyLock::new(|| {
    Generator::new(&GrammarChanges::default(), true).expect("the built-in grammar is valid")
});

impl Generator {
    /// A worker asks for the same one with every batch, so the latest is kept.
    pub fn shared(changes: &GrammarChanges, is_for_running: bool) -> Result<Arc<Self>> {
        static LATEST: Mutex<Option<Arc<Generator>>> = Mutex::new(None);
        let mut latest = LATEST.lock().expect("loading a grammar does not panic");
        latest.take_if(|it| it.changes != *changes || it.is_for_running != is_for_running);
        Ok(Arc::clone(match &mut *latest {
            Some(generator) => generator,
            none => none.insert(Arc::new(Self::new(changes, is_for_running)?)),
        }))
    }

    fn new(changes: &GrammarChanges, is_for_running: bool) -> Result<Self> {
        let built_in = grammar::built_in();
        let load = |more: &[GrammarFile]| {
            let grammar = Grammar::load(&[&built_in, &changes.files, more]);
            grammar.map_err(|error| bad_input!("{}", error.0))
        };
        let (mut grammar, mut focus) = (load(&[])?, None);
        if let Some(name) = &changes.focus {
            let rule = grammar.find(name).ok_or_else(|| bad_input!("--focus: no rule `{name}`"))?;
            if !focus::is_used(&grammar, rule) {
                let attachment = focus::attachment(&grammar.rules[rule])
                    .ok_or_else(|| bad_input!("--focus: no rule uses the fragment `{name}`"))?;
                grammar = load(&[attachment])?;
            }
            focus = Some(Focus::new(&grammar, rule));
        }
        Ok(Self { grammar, focus, changes: changes.clone(), is_for_running })
    }

    pub fn has_focus(&self) -> bool {
        self.focus.is_some()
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
                Mode::Graphs => graphs::write(&mut writer),
            };
            if let Some(location) = writer.overflow {
                let cause =
                    format!("a program grows past the limit of {} MB here", MAX_BYTES >> 20);
                return Err(bad_input!("{}", location.error(cause).0));
            }
            dead_end = writer.dead_end;
            if dead_end.is_none() && writer.focus.is_none() {
                return Ok(Case { source: writer.text, goal, options, ..Case::default() });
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
#[cfg(test)]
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
