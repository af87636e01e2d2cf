//! Does the output parse and bind, with no name left free that the input did not have?

use std::collections::BTreeSet;

use super::OracleInput;
use crate::process::{Phase, measure};
use crate::syntax;
use crate::verdict::{Failure, FailureKind};

/// Folding makes these values, and they have no other spelling.
const CONSTANTS: &[&str] = &["undefined", "NaN", "Infinity"];

pub(super) fn check(input: &OracleInput, free_in_input: &BTreeSet<String>) -> Option<Failure> {
    let free = match measure(Phase::Parse, || syntax::free_names(input.minified, input.case.goal)) {
        Ok(free) => free,
        Err(error) => return Some(input.fail(FailureKind::InvalidOutput, error)),
    };
    // esbuild keeps names with `Object.defineProperty`.
    let allowed = |name: &str| {
        CONSTANTS.contains(&name) || (name == "Object" && input.case.options.keep_names)
    };
    let new = free.difference(free_in_input).find(|name| !allowed(name))?;
    Some(input.fail(FailureKind::NewFreeName, format!("`{new}` is free in the output only")))
}
