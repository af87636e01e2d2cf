//! Programs made from a seed. `docs/generator.md` describes them.

mod bindings;
mod contexts;
mod dice;
mod facts;
mod grammar;
mod options;
mod precedence;
mod programs;
mod rules;
mod scopes;
mod template;
#[cfg(test)]
mod tests;
mod writer;

use serde::{Deserialize, Serialize};

use self::bindings::Bindings;
use self::dice::Dice;
use self::facts::{Facts, Place};
use self::writer::Writer;
use crate::assumption::{Assumption, Assumptions};
use crate::case::{Case, Options};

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

pub fn generate(seed: u64, settings: &Settings) -> Case {
    let mut dice = Dice::new(seed);
    let drawn = options::draw(&mut dice, settings.mangle);
    let options = settings.pinned.clone().unwrap_or(drawn);
    let mut writer = Writer::new(dice, licences(settings, &options));
    let goal = match settings.mode {
        Mode::Programs => programs::write(&mut writer),
        Mode::Contexts => contexts::write(&mut writer),
        Mode::Scopes => scopes::write(&mut writer),
    };
    Case { source: writer.text, goal, options, prelude: String::new() }
}

/// An expression that may read `names`, whatever they hold, and is valid in parentheses anywhere.
pub fn expression(seed: u64, names: &[&str], avoid: Assumptions) -> String {
    let mut writer = Writer::new(Dice::new(seed), Facts::breaking_all_but(avoid));
    writer.bindings = Bindings::with_foreign(names);
    writer.length_limit = 120;
    writer.write("any");
    writer.text
}

/// What programs may do under these options.
fn licences(settings: &Settings, options: &Options) -> Facts {
    let mut facts = Facts::breaking_all_but(settings.avoid);
    if options.mangle_top_level {
        facts = facts.without(Assumption::PrivateTopLevel);
    }
    // Drawn options do not count: the text is also minified, by other tools, without them.
    if options.keep_names && settings.pinned.is_some() {
        facts = facts | Place::KeptNames;
    }
    facts
}
