//! What each minifier is called, and what its documents let it assume.

use enumset::enum_set;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::{Display, EnumString};

use crate::assumption::Assumption::{self, *};
use crate::assumption::{Assumptions, COMMON};
use crate::case::Options;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Family {
    Oxc,
    Terser,
    Swc,
    Esbuild,
    Uglify,
    Cmd,
}

/// No minifier keeps these, whether or not it says so.
const UNIVERSAL: Assumptions = enum_set!(
    FunctionNameUnused
        | FunctionTextUnused
        | ErrorTextUnused
        | UnpatchedBuiltins
        | TruthfulAnnotations
);
const TERSER: Assumptions =
    enum_set!(PureCoercion | PurePropertyReads | PurePropertyWrites | CalleeUnused);
const SWC: Assumptions = enum_set!(
    PureCoercion
        | PurePropertyReads
        | PurePropertyWrites
        | CalleeUnused
        | NoTdzViolation
        | FunctionLengthUnused
        | NoWithStatement
        | EvalDeclaresNothing
        | NoBigintErrors
        | NoBigintArguments
        | NoSymbolCoercion
        | PrivateTopLevel
);
const UGLIFY: Assumptions = enum_set!(
    PureCoercion
        | PurePropertyReads
        | PurePropertyWrites
        | CalleeUnused
        | FunctionLengthUnused
        | NoBigintErrors
        | NoBigintArguments
);
/// esbuild refuses an assignment to a constant on purpose, with a message that says so. It cannot
/// be told that a file is a script, so it always reads `await` at the top level as the operator.
const ESBUILD: Assumptions =
    enum_set!(NoTdzViolation | HostGlobalsExist | NoConstAssignment | AwaitIsReserved);

/// A native option, the value that switches an assumption, and whether that grants or withdraws it.
/// The names are distinct enough between minifiers to share one table.
const SWITCHES: &[(&str, bool, Assumption, bool)] = &[
    ("/compress/treeshake/annotations", false, TruthfulAnnotations, false),
    ("/compress/treeshake/propertyReadSideEffects", false, PurePropertyReads, true),
    ("/compress/treeshake/propertyWriteSideEffects", false, PurePropertyWrites, true),
    ("/compress/treeshake/unknownGlobalSideEffects", false, GlobalsExist, true),
    ("/compress/keep_fargs", false, FunctionLengthUnused, true),
    ("/compress/keep_fargs", true, FunctionLengthUnused, false),
    ("/compress/pure_getters", false, PurePropertyReads, false),
    ("/compress/toplevel", true, PrivateTopLevel, true),
    ("/mangle/toplevel", true, PrivateTopLevel, true),
    ("/toplevel", true, PrivateTopLevel, true),
    ("/keepNames", true, FunctionNameUnused, false),
    ("/keep_fnames", true, FunctionNameUnused, false),
];

impl Family {
    pub fn package(self) -> Option<&'static str> {
        match self {
            Self::Oxc => Some("oxc-minify"),
            Self::Terser => Some("terser"),
            Self::Swc => Some("@swc/core"),
            Self::Esbuild => Some("esbuild"),
            Self::Uglify => Some("uglify-js"),
            Self::Cmd => None,
        }
    }

    /// An old target would make esbuild lower syntax, which is not minifying.
    pub fn is_given_target(self, year: u16) -> bool {
        match self {
            Self::Oxc | Self::Terser | Self::Swc => true,
            Self::Esbuild => year > 2022,
            Self::Uglify | Self::Cmd => false,
        }
    }

    pub fn assumptions(self, options: &Options) -> Assumptions {
        let own = match self {
            Self::Oxc => COMMON,
            Self::Terser => TERSER,
            Self::Swc => SWC,
            Self::Esbuild => ESBUILD,
            Self::Uglify => UGLIFY,
            Self::Cmd => COMMON,
        };
        let mut assumed = own.union(UNIVERSAL);
        if self == Self::Cmd {
            return assumed;
        }
        if options.keep_names {
            assumed -= FunctionNameUnused;
        }
        if options.mangle && options.mangle_top_level {
            assumed |= PrivateTopLevel;
        }
        if options.mangle && options.mangle_properties {
            assumed |= MangledPropertiesUnseen;
        }
        let Some(native) = options.native.as_ref().and_then(|json| json.parse::<Value>().ok())
        else {
            return assumed;
        };
        let is = |pointer: &str, value: bool| native.pointer(pointer) == Some(&Value::Bool(value));
        for &(pointer, value, assumption, granted) in SWITCHES {
            if is(pointer, value) {
                assumed = if granted { assumed | assumption } else { assumed - assumption };
            }
        }
        // oxc keeps names only if every stage that runs is told to.
        let keeps = |stage: &str| {
            is(&format!("/{stage}"), false)
                || is(&format!("/{stage}/keepNames"), true)
                || ["function", "class"]
                    .iter()
                    .all(|kind| is(&format!("/{stage}/keepNames/{kind}"), true))
        };
        let asked =
            native.pointer("/compress/keepNames").or(native.pointer("/mangle/keepNames")).is_some();
        if asked && keeps("compress") && (keeps("mangle") || !options.mangle) {
            assumed -= FunctionNameUnused;
        }
        assumed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assumes(family: Family, native: &str, mangle: bool, assumption: Assumption) -> bool {
        let options = Options { native: Some(native.to_owned()), mangle, ..Options::default() };
        family.assumptions(&options).contains(assumption)
    }

    #[test]
    fn options_withdraw_and_grant_assumptions() {
        let keep = r#"{"compress":{"keepNames":{"function":true,"class":true}}}"#;
        assert!(assumes(Family::Oxc, "{}", false, FunctionNameUnused));
        assert!(!assumes(Family::Oxc, keep, false, FunctionNameUnused));
        assert!(assumes(Family::Oxc, keep, true, FunctionNameUnused));
        let writes = r#"{"compress":{"treeshake":{"propertyWriteSideEffects":false}}}"#;
        assert!(assumes(Family::Oxc, writes, false, PurePropertyWrites));
        assert!(!assumes(Family::Oxc, "{}", false, PurePropertyWrites));
        assert!(!assumes(Family::Terser, "{}", false, NoTdzViolation));
    }
}
