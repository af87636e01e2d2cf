//! Which of the minifier's options makes the test pass.

use anyhow::Result;

use super::trials::{Trials, Version};
use super::{Bug, search};
use crate::assumption::Assumption;
use crate::case::Options;
use crate::minifier::Family;

pub enum Workaround {
    KeepNames,
    /// The minifier's own switches, which must all be off.
    TurnOff(Vec<&'static str>),
}

/// Searches with little minified, which is quick, and checks the answer on the `whole` file.
pub fn find(
    trials: &mut Trials,
    family: Family,
    bug: &Bug,
    whole: Option<&Version>,
) -> Result<Option<Workaround>> {
    let (failing, whole) = (&bug.failing, whole.unwrap_or(&bug.failing));
    let mut names = Vec::new();
    for (name, options) in family.switches(&failing.options) {
        names.extend(trials.accepts(&options)?.then_some(name));
    }
    let mut passes = |version: &Version, options: Options, what: &str| {
        trials.passes(&Version { options, ..version.clone() }, what)
    };
    if family != Family::Cmd
        && bug.assumption == Some(Assumption::FunctionNameUnused)
        && passes(whole, Options { keep_names: true, ..whole.options.clone() }, "names kept")?
    {
        return Ok(Some(Workaround::KeepNames));
    }

    // The broadest switches come last, so the search prefers the others.
    let without = |off: &[usize]| {
        let off = (0..names.len()).filter(|position| off.contains(position));
        off.fold(failing.options.clone(), |options, position| {
            let switch = family.switches(&options).into_iter().find(|it| it.0 == names[position]);
            switch.map_or(options, |it| it.1)
        })
    };
    let all = Vec::from_iter(0..names.len());
    if all.is_empty() || !passes(failing, without(&all), "every switch off")? {
        return Ok(None);
    }
    let off = search::needed(&all, &|_, _| Vec::new(), &mut |off| {
        passes(failing, without(off), &format!("{} of {} switches off", off.len(), all.len()))
    })?;
    let holds =
        !off.is_empty() && passes(whole, without(&off), "the whole file and that switch off")?;
    Ok(holds.then(|| Workaround::TurnOff(off.iter().map(|position| names[*position]).collect())))
}
