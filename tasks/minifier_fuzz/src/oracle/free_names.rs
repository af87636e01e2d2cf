//! Does the output parse and bind, with no name left free that the input did not have?

use std::collections::BTreeSet;

use super::OracleInput;
use crate::case::{Case, Compress};
use crate::process::{Phase, measure};
use crate::syntax;
use crate::verdict::{Failure, FailureKind};

/// Folding makes these values, and they have no other spelling.
const CONSTANTS: &[&str] = &["undefined", "NaN", "Infinity"];
const OF_COMMONJS: &[&str] = &["require", "module", "exports"];

pub(super) fn check(input: &OracleInput, free_in_input: &BTreeSet<String>) -> Option<Failure> {
    let free = match measure(Phase::Parse, || syntax::free_names(input.minified, input.case.goal)) {
        Ok(free) => free,
        Err(error) => return Some(input.fail(FailureKind::InvalidOutput, error)),
    };
    // Code that keeps names, lowers syntax or wraps the file brings built-ins of its own, and an
    // option may spell out what to put in place of a name. Rolldown's `dce` is a bundler's run.
    let Case { source, goal, options, .. } = input.case;
    let adds_code = options.keep_names
        || options.target.is_some()
        || options.native.is_some()
        || options.compress == Compress::DeadCodeOnly;
    let is_added = |name: &str| {
        syntax::is_supplied(name)
            || OF_COMMONJS.contains(&name)
            || options.native.as_ref().is_some_and(|native| native.contains(name))
    };
    let allowed = |name: &str| {
        CONSTANTS.contains(&name)
            || adds_code && is_added(name) && !syntax::declared_names(source, *goal).contains(name)
    };
    let new = free.difference(free_in_input).find(|name| !allowed(name))?;
    Some(input.fail(FailureKind::NewFreeName, format!("`{new}` is free in the output only")))
}
