//! Is the output the same program with and without mangling? This sees code that never runs.

use anyhow::Result;

use super::Hearing;
use crate::case::Options;
use crate::process::{Phase, measure};
use crate::syntax::{self, Visibility};
use crate::verdict::{Failure, Kind};

pub(super) fn check(hearing: &mut Hearing) -> Result<Option<Failure>> {
    let case = hearing.case;
    // Mangled properties are other properties, and native options may switch mangling back on.
    if !case.options.mangle || case.options.mangle_properties {
        return Ok(None);
    }
    let unmangled = match hearing
        .minify(&case.with_options(Options { mangle: false, ..case.options.clone() }))?
    {
        Ok(unmangled) => unmangled,
        Err(failure) => return Ok(Some(failure)),
    };
    let visibility =
        Visibility { function_names: false, private_top_level: case.options.mangle_top_level };
    let hash = |text| {
        measure(Phase::Parse, || syntax::fingerprint(text, case.goal, visibility))
            .map(|prints| prints.program)
    };
    Ok(match (hash(&unmangled), hash(hearing.minified)) {
        (Ok(plain), Ok(mangled)) if plain != mangled => {
            let failure =
                hearing.fail(Kind::CapturedName, "mangling changes what a name refers to");
            Some(failure.comparing(unmangled + "\n", format!("{}\n", hearing.minified)))
        }
        _ => None,
    })
}
