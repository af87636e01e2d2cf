//! Is the output the same program with and without mangling? This sees code that never runs.

use anyhow::Result;

use super::{OracleInput, Remark};
use crate::assumption::Assumption;
use crate::case::{Compress, Options};
use crate::minifier::Family;
use crate::process::{Phase, measure};
use crate::syntax::{self, Visibility};
use crate::verdict::{Failure, FailureKind};

pub(super) fn check(input: &mut OracleInput) -> Result<Option<Failure>> {
    let case = input.case;
    // Mangled properties are other properties, and native options may switch mangling back on.
    if !case.options.mangle || case.options.mangle_properties {
        return Ok(None);
    }
    // Others may compress differently when they also mangle, or add code to keep names.
    let is_oxc = input.builder.family == Family::Oxc;
    let mut options = case.options.clone();
    if !is_oxc {
        (options.compress, options.keep_names) = (Compress::Off, false);
    }
    let with_mangle = |mangle| case.with_options(Options { mangle, ..options.clone() });
    let mut unmangled = input.build(&with_mangle(false))?;
    // A bundler that removes dead code spells some values otherwise than the minifier that follows it.
    if let (Ok(text), Compress::DeadCodeOnly) = (&unmangled, options.compress) {
        let print = Options { mangle: false, compress: Compress::Off, ..options.clone() };
        unmangled = input.build(&case.with_source(text).with_options(print))?;
    }
    let mangled = if is_oxc { None } else { Some(input.build(&with_mangle(true))?) };
    let (unmangled, mangled) = match (unmangled, mangled.transpose()) {
        (Ok(unmangled), Ok(mangled)) => (unmangled, mangled),
        (Err(failure), _) | (_, Err(failure)) => return Ok(Some(failure)),
    };
    let mangled = mangled.as_deref().unwrap_or(input.minified);
    // Only when they mangle does Bun rewrite a block function or name a default export, and does
    // webpack give a replaced function a name of its own.
    let declarations = |text| syntax::count_declarations(text, case.goal);
    let rewrites = matches!(input.builder.family, Family::Bun | Family::Webpack);
    if rewrites && declarations(&unmangled) != declarations(mangled) {
        input.remarks.count(Remark::OtherDeclarations);
        return Ok(None);
    }

    let private_top_level = input.builder.assumptions(case).contains(Assumption::PrivateTopLevel);
    let visibility = Visibility { function_names: false, private_top_level };
    let hash = |text| {
        measure(Phase::Parse, || syntax::fingerprint(text, case.goal, visibility))
            .map(|prints| prints.program)
    };
    Ok(match (hash(&unmangled), hash(mangled)) {
        (Ok(plain), Ok(renamed)) if plain != renamed => {
            let detail = "mangling changes what a name refers to";
            let failure = Failure::new(FailureKind::CapturedName, input.oracle, detail, mangled);
            Some(failure.comparing(unmangled + "\n", format!("{mangled}\n")))
        }
        _ => None,
    })
}
