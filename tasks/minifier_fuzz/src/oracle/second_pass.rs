//! Does minifying the output again leave it no larger?

use anyhow::Result;

use super::Hearing;
use crate::case::Options;
use crate::minifier::Family;
use crate::verdict::{Failure, Kind};

pub(super) fn check(hearing: &mut Hearing) -> Result<Option<Failure>> {
    let first = hearing.minified;
    // A second round of property mangling would see other names.
    // esbuild would add its name-keeping helpers again.
    let keep_names = hearing.case.options.keep_names && hearing.rigor.family != Family::Esbuild;
    let options = Options { mangle_properties: false, keep_names, ..hearing.case.options.clone() };
    let second = match hearing.minify(&hearing.case.with_source(first).with_options(options))? {
        Ok(second) => second,
        Err(failure) => return Ok(Some(Failure { minified: first.to_owned(), ..failure })),
    };
    if second.len() > first.len() {
        let failure = hearing.fail(Kind::Growth, "a second pass makes the output larger");
        return Ok(Some(failure.comparing(format!("{first}\n"), second + "\n")));
    }
    if second != first {
        hearing.judge.remarks.missed_fixed_point((first.len() - second.len()) as u64);
    }
    Ok(None)
}
