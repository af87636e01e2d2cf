//! Does minifying the output again leave it no larger?

use anyhow::Result;

use super::OracleInput;
use crate::case::Options;
use crate::minifier::Family;
use crate::verdict::{Failure, FailureKind};

pub(super) fn check(input: &mut OracleInput) -> Result<Option<Failure>> {
    let first = input.minified;
    // A second round of property mangling would see other names.
    // esbuild would add its name-keeping helpers again.
    let keep_names = input.case.options.keep_names && input.builder.family != Family::Esbuild;
    let options = Options { mangle_properties: false, keep_names, ..input.case.options.clone() };
    let second = match input.build(&input.case.with_source(first).with_options(options))? {
        Ok(second) => second,
        Err(failure) => return Ok(Some(Failure { minified: first.to_owned(), ..failure })),
    };
    if second.len() > first.len() {
        let failure = input.fail(FailureKind::Growth, "a second pass makes the output larger");
        return Ok(Some(failure.comparing(format!("{first}\n"), second + "\n")));
    }
    if second != first {
        input.remarks.missed_fixed_point((first.len() - second.len()) as u64);
    }
    Ok(None)
}
