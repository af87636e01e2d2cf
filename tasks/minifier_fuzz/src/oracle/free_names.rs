//! Does the output parse and bind, with no name left free that the input did not have?

use std::collections::BTreeSet;

use super::Hearing;
use crate::process::{Phase, measure};
use crate::syntax;
use crate::verdict::{Failure, Kind};

/// Folding makes these values, and they have no other spelling.
const CONSTANTS: &[&str] = &["undefined", "NaN", "Infinity"];

pub(super) fn check(hearing: &Hearing, free_in_input: &BTreeSet<String>) -> Option<Failure> {
    let free =
        match measure(Phase::Parse, || syntax::free_names(hearing.minified, hearing.case.goal)) {
            Ok(free) => free,
            Err(error) => return Some(hearing.fail(Kind::InvalidOutput, error)),
        };
    // esbuild keeps names with `Object.defineProperty`.
    let allowed = |name: &str| {
        CONSTANTS.contains(&name) || (name == "Object" && hearing.case.options.keep_names)
    };
    let new = free.difference(free_in_input).find(|name| !allowed(name))?;
    Some(hearing.fail(Kind::NewFreeName, format!("`{new}` is free in the output only")))
}
