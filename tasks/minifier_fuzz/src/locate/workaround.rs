//! Which of the minifier's options make the test pass.

use anyhow::Result;

use super::trials::{Trials, Version};
use super::{Bug, search};
use crate::assumption::Assumption;
use crate::case::Options;
use crate::minifier::{Family, as_javascript};

/// A change with which the test was seen to pass.
pub struct Workaround {
    /// Fields of the bundler's configuration or, without a bundler, the minifier's options.
    pub text: String,
    /// The size of the JavaScript without it and with it.
    pub bytes: [u64; 2],
}

#[derive(Clone, Default)]
pub struct Switches {
    pub keep_names: bool,
    /// The minifier's own, which must all be off.
    pub off: Vec<&'static str>,
}

impl Switches {
    /// Those that avoid all of `bugs`, if each has some.
    pub(super) fn of_all(bugs: &[Bug]) -> Option<Self> {
        bugs.iter().try_fold(Self::default(), |all, bug| {
            let Self { keep_names, off } = bug.switches.clone()?;
            Some(Self { keep_names: all.keep_names || keep_names, off: [all.off, off].concat() })
        })
    }

    pub(super) fn applied_to(&self, options: &Options, family: Family) -> Options {
        let start =
            Options { keep_names: options.keep_names || self.keep_names, ..options.clone() };
        // In the minifier's order, since a broad switch must have the last word.
        let names = family.switches(options).into_iter().map(|(name, _)| name);
        names.filter(|name| self.off.contains(name)).fold(start, |options, name| {
            let switch = family.switches(&options).into_iter().find(|it| it.0 == name);
            switch.map_or(options, |it| it.1)
        })
    }
}

/// Searches with little minified, which is quick, and checks the answer on the `whole`.
pub fn switches(
    trials: &mut Trials,
    bug: &Bug,
    whole: Option<&Version>,
) -> Result<Option<Switches>> {
    let (family, failing, whole) = (trials.family, &bug.failing, whole.unwrap_or(&bug.failing));
    let mut names = Vec::new();
    for (name, options) in family.switches(&failing.options) {
        names.extend(trials.accepts(&options)?.then_some(name));
    }
    let mut passes = |version: &Version, switches: &Switches, what: &str| {
        trials.passes(&version.with_options(switches.applied_to(&version.options, family)), what)
    };
    let kept = Switches { keep_names: true, off: Vec::new() };
    if family != Family::Cmd
        && bug.assumption == Some(Assumption::FunctionNameUnused)
        && passes(whole, &kept, "names kept")?
    {
        return Ok(Some(kept));
    }

    let without = |off: &[&'static str]| Switches { keep_names: false, off: off.to_vec() };
    if names.is_empty() || !passes(failing, &without(&names), "every switch off")? {
        return Ok(None);
    }
    // The broadest switches come last, so the search prefers the others.
    let off = without(&search::needed(&names, &|_, _| Vec::new(), &mut |off| {
        passes(failing, &without(off), &format!("{} of {} switches off", off.len(), names.len()))
    })?);
    let holds =
        !off.off.is_empty() && passes(whole, &off, "everything minified and that switch off")?;
    Ok(holds.then_some(off))
}

/// The minifier's options under which the test passes with everything minified.
pub fn in_minifier(trials: &mut Trials, bugs: &[Bug]) -> Result<Option<Workaround>> {
    let Some(switches) = Switches::of_all(bugs) else { return Ok(None) };
    let given = trials.whole.options.clone();
    let options = switches.applied_to(&given, trials.family);
    if !trials.passes(&trials.whole.with_options(options.clone()), "the workaround")? {
        return Ok(None);
    }
    let own = trials.family.native_options(&options, bugs[0].culprits[0].chunk.goal);
    let bytes = [trials.bytes(&given)?, trials.bytes(&options)?];
    Ok(Some(Workaround { text: as_javascript(&own), bytes }))
}
