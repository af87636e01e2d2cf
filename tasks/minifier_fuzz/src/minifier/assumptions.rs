//! What each minifier's documents let it assume, and how options change that.

use enumset::enum_set;
use serde_json::{Map, Value, json};

use super::Family;
use super::native::Dialect;
use crate::assumption::Assumption::{self, *};
use crate::assumption::Assumptions;
use crate::case::{Compress, MANGLED_PROPERTIES, Options};

/// No minifier keeps these, whether or not it says so.
const UNIVERSAL: Assumptions = enum_set!(
    FunctionNameUnused
        | EmptyNameUnused
        | FunctionTextUnused
        | ErrorTextUnused
        | UnpatchedBuiltins
        | TruthfulAnnotations
        | PlainOptionUses
        | UnsafeOptionsHold
);

/// A native option, the value that switches an assumption, and whether that grants or withdraws it.
/// The names are distinct enough between minifiers to share one table.
const SWITCHES: &[(&str, bool, Assumption, bool)] = &[
    ("/compress/treeshake/annotations", false, TruthfulAnnotations, false),
    ("/compress/treeshake/propertyReadSideEffects", false, PurePropertyReads, true),
    ("/compress/treeshake/propertyReadSideEffects", false, PureLiteralGetters, true),
    ("/compress/treeshake/propertyWriteSideEffects", false, PurePropertyWrites, true),
    ("/compress/treeshake/unknownGlobalSideEffects", false, GlobalsExist, true),
    ("/compress/keep_fargs", false, FunctionLengthUnused, true),
    ("/compress/keep_fargs", true, FunctionLengthUnused, false),
    ("/compress/pure_getters", false, PurePropertyReads, false),
    ("/compress/pure_getters", false, PureLiteralGetters, false),
    ("/compress/pure_getters", true, PureLiteralGetters, true),
    ("/compress/directives", false, OnlyStandardDirectives, false),
    ("/ignoreAnnotations", true, TruthfulAnnotations, false),
];

/// Each of these, unless it is false, lets a minifier rename, remove or wrap a script's top level.
const TOP_LEVEL: &[&str] = &[
    "/toplevel",
    "/module",
    "/compress/toplevel",
    "/compress/module",
    "/compress/top_retain",
    "/mangle/toplevel",
    "/mangle/topLevel",
    "/mangle/module",
    "/enclose",
    "/treeShaking",
];

/// With those whose name says so, the options under `compress` that may change what a program does.
const UNSAFE: &[&str] =
    &["booleans_as_integers", "builtins_pure", "pure_new", "pure_conversions", "pureConversions"];

/// Where the minifiers take the properties to mangle: as a pattern, or as an object with one.
const PROPERTIES: &[&str] = &["/mangle/properties", "/mangle/props", "/mangleProps"];

/// The minifier's own options that a case lays over the rest.
pub(super) struct Native(Value);

/// `value` with Terser's names for the options that webpack also takes in camel case.
fn in_snake_case(value: Value) -> Value {
    let Value::Object(fields) = value else { return value };
    let letter = |it: char| match it.is_ascii_uppercase() {
        true => format!("_{}", it.to_ascii_lowercase()),
        false => it.to_string(),
    };
    let mut fields = Vec::from_iter(fields);
    // Where both are given, webpack's own wins.
    fields.sort_by_key(|(key, _)| !key.contains('_'));
    let field = |(key, value): (String, Value)| match String::from_iter(key.chars().map(letter)) {
        key if key == "global_defs" => (key, value),
        key => (key, in_snake_case(value)),
    };
    Value::Object(fields.into_iter().map(field).collect())
}

impl Native {
    pub fn of(family: Family, options: &Options) -> Self {
        let own = options.native.as_ref().map(|_| options.laid_over()).unwrap_or_default();
        Self(if family.row().dialect == Dialect::Webpack { in_snake_case(own) } else { own })
    }

    fn is(&self, pointer: &str, value: bool) -> bool {
        self.0.pointer(pointer) == Some(&Value::Bool(value))
    }

    pub fn given(&self, pointer: &str) -> Option<&Value> {
        self.0
            .pointer(pointer)
            .filter(|value| !value.is_null() && **value != false && **value != "unknown")
    }

    /// Names are kept only if every stage that runs is told to keep both kinds.
    fn keeps_names(&self, family: Family, options: &Options) -> bool {
        let keeps = |stage: &str, spellings: &[&str]| {
            let mut said = [format!("/{stage}"), String::new()].into_iter().flat_map(|place| {
                spellings.iter().filter_map(move |name| self.0.pointer(&format!("{place}/{name}")))
            });
            said.find(|it| !it.is_object()).map_or(options.keep_names, |value| *value == true)
        };
        let functions = ["keepNames/function", "keepNames", "keep_fnames", "keepFnNames"];
        let mut classes = vec!["keepNames/class", "keepNames", "keep_classnames", "keepClassNames"];
        let one_switch = family == Family::Uglify
            || matches!(family.row().dialect, Dialect::Terser | Dialect::Webpack)
                && self.is("/keep_fnames", true);
        classes.extend(one_switch.then_some("keep_fnames"));
        let mangles =
            self.given("/mangle").is_some() || options.mangle && !self.is("/mangle", false);
        let compresses = options.compress != Compress::Off && !self.is("/compress", false);
        let stages = [("compress", compresses), ("mangle", mangles)];
        let mut running = stages.into_iter().filter(|(_, runs)| *runs).peekable();
        match running.peek() {
            Some(_) => running.all(|(stage, _)| keeps(stage, &functions) && keeps(stage, &classes)),
            None => options.keep_names,
        }
    }
}

impl Options {
    /// A regular expression for the properties that these options give up, if they give up any.
    pub fn mangled_properties(&self) -> Option<String> {
        let native = Native(self.laid_over());
        let Some(given) = PROPERTIES.iter().find_map(|pointer| native.given(pointer)) else {
            return (self.mangle && self.mangle_properties).then(|| MANGLED_PROPERTIES.to_owned());
        };
        let pattern = given.get("regex").or(given.get("include")).unwrap_or(given);
        Some(pattern.as_str().unwrap_or_default().trim_matches('/').to_owned())
    }

    /// The edition that the output must fit. Any list of engines counts as the oldest.
    pub fn target_year(&self) -> Option<u16> {
        let native = self.laid_over();
        let Some(given) = native.get("target") else { return self.target };
        let year = given.as_str().and_then(|it| it.strip_prefix("es")?.parse().ok());
        (given != "esnext").then(|| year.unwrap_or(2015))
    }

    /// These options without the ones that their manual calls unsafe, if they have any.
    pub fn without_unsafe(&self) -> Option<Self> {
        let native = self.laid_over();
        let unsafe_ones = native["compress"].as_object()?.iter().filter(|(name, value)| {
            **value != false && (name.starts_with("unsafe") || UNSAFE.contains(&name.as_str()))
        });
        let off = Map::from_iter(unsafe_ones.map(|(name, _)| (name.clone(), false.into())));
        (!off.is_empty()).then(|| self.overlaid(json!({"compress": off})))
    }
}

impl Family {
    /// Whether mangling properties leaves `o["a"]` alone while it renames `o.a`.
    pub fn keeps_quoted(self, options: &Options) -> bool {
        let native = Native::of(self, options);
        let is_given = |pointers: [&str; 2]| pointers.iter().any(|it| native.given(it).is_some());
        match self.row().dialect {
            Dialect::Oxc | Dialect::Esbuild => !is_given(["/mangleProps/quoted", "/mangleQuoted"]),
            _ => is_given(["/mangle/properties/keep_quoted", "/mangle/props/keep_quoted"]),
        }
    }

    pub fn assumptions(self, options: &Options) -> Assumptions {
        let (mut assumed, native) = (UNIVERSAL | self.row().assumes, Native::of(self, options));
        // These are given no option that changes what they may assume.
        if matches!(self.row().dialect, Dialect::Bun | Dialect::None) {
            return assumed;
        }
        let keeps_names = if options.native.is_some() {
            native.keeps_names(self, options)
        } else {
            options.keep_names
        };
        if keeps_names {
            assumed -= FunctionNameUnused;
            // oxc documents that a kept name need not stay empty.
            if self != Self::Oxc {
                assumed -= EmptyNameUnused;
            }
        }
        let is_esbuild = self == Self::Esbuild;
        if options.mangle && options.mangle_top_level && !is_esbuild
            || TOP_LEVEL.iter().any(|pointer| native.given(pointer).is_some())
            || is_esbuild && native.given("/format").is_some()
        {
            assumed |= PrivateTopLevel;
        }
        if options.mangled_properties().is_some() {
            assumed |= MangledPropertiesUnseen;
        }
        if self.lowers_syntax() && options.target_year().is_some() {
            assumed |= FitsTarget;
        }
        for &(pointer, value, assumption, granted) in SWITCHES {
            if native.is(pointer, value) {
                assumed = if granted { assumed | assumption } else { assumed - assumption };
            }
        }
        assumed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn native_options_grant_and_withdraw_what_their_words_do() {
        use Family::*;
        let both = r#"{"function":true,"class":true}"#;
        for (family, native, assumption, granted) in [
            (Oxc, "{}", FunctionNameUnused, true),
            (Oxc, &format!(r#"{{"compress":{{"keepNames":{both}}}}}"#), FunctionNameUnused, true),
            (
                Oxc,
                &format!(r#"{{"compress":{{"keepNames":{both}}},"mangle":false}}"#),
                FunctionNameUnused,
                false,
            ),
            (
                Oxc,
                &format!(r#"{{"compress":{{"keepNames":{both}}},"mangle":false}}"#),
                EmptyNameUnused,
                true,
            ),
            (
                Oxc,
                r#"{"compress":{"treeshake":{"propertyWriteSideEffects":false}}}"#,
                PurePropertyWrites,
                true,
            ),
            (Oxc, r#"{"mangleProps":{"include":"_$"}}"#, MangledPropertiesUnseen, true),
            (Terser, r#"{"keep_fnames":true}"#, FunctionNameUnused, false),
            (Terser, r#"{"keep_fnames":true,"keep_classnames":false}"#, FunctionNameUnused, true),
            (Terser, r#"{"mangle":{"keep_fnames":true}}"#, FunctionNameUnused, true),
            (Terser, r#"{"mangle":{"properties":true}}"#, MangledPropertiesUnseen, true),
            (Terser, r#"{"format":{"comments":false}}"#, PrivateTopLevel, false),
            (Terser, r#"{"module":true}"#, PrivateTopLevel, true),
            (Webpack, r#"{"compress":{"keepFargs":false}}"#, FunctionLengthUnused, true),
            (Webpack, r#"{"keepFnames":true}"#, FunctionNameUnused, false),
            (Webpack, r#"{"compress":{"pureGetters":false}}"#, PurePropertyReads, false),
            (Swc, "{}", FunctionLengthUnused, false),
            (Swc, "{}", PrivateTopLevel, false),
            (Swc, r#"{"mangle":{"topLevel":true}}"#, PrivateTopLevel, true),
            (Esbuild, r#"{"keepNames":true}"#, FunctionNameUnused, false),
            (Esbuild, r#"{"format":"iife"}"#, PrivateTopLevel, true),
        ] {
            let options =
                Options { native: Some(native.to_owned()), mangle: true, ..Options::default() };
            assert_eq!(
                family.assumptions(&options).contains(assumption),
                granted,
                "{family} {native}"
            );
        }
    }
}
