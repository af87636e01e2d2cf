//! A case's options in a minifier's own terms. Workers and issue texts both get them from here.

use serde_json::{Map, Value, json};

use super::{Family, NpmPackage};
use crate::case::{Case, Compress, Goal, MANGLED_PROPERTIES, Options};

/// JSON has no regular expressions, so a string at one of these places stands for one.
pub const PATTERNS: &[&str] = &["/mangleProps", "/mangleProps/include", "/mangle/properties/regex"];

/// A set of option names.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Oxc,
    Terser,
    /// Terser's, which it also takes in camel case.
    Webpack,
    Swc,
    Uglify,
    Esbuild,
    Bun,
    /// Each bundler has its own.
    Bundler,
    None,
}

impl Dialect {
    /// Whether its passes are switched under `compress`, beside `mangle`.
    pub fn has_stages(self) -> bool {
        matches!(self, Self::Oxc | Self::Terser | Self::Webpack | Self::Swc | Self::Uglify)
    }
}

/// An object of the parts whose condition holds.
fn object<const N: usize>(parts: [(bool, Value); N]) -> Value {
    let mut all = json!({});
    parts.into_iter().filter(|(holds, _)| *holds).for_each(|(_, part)| overlay(&mut all, part));
    all
}

fn or_off(is_on: bool, options: Value) -> Value {
    if is_on { options } else { false.into() }
}

/// Objects are joined key by key, and `null` leaves a key out.
pub(super) fn overlay(base: &mut Value, over: Value) {
    let Value::Object(fields) = over else { return *base = over };
    if !base.is_object() {
        *base = Map::new().into();
    }
    for (key, value) in fields {
        match (value, base.as_object_mut()) {
            (Value::Null, Some(base)) => drop(base.remove(&key)),
            (value, _) => overlay(&mut base[key], value),
        }
    }
}

fn oxc(options: &Options, goal: Goal) -> Value {
    let names = json!({"keepNames": {"function": true, "class": true}});
    let is = |compress| options.compress == compress;
    let compress = object([
        (is(Compress::Safest), json!({"unused": false, "dropDebugger": false})),
        // The package cannot run the dead-code pass alone, and this is the nearest it has.
        (is(Compress::DeadCodeOnly), json!({"joinVars": false, "sequences": false})),
        (options.keep_names || !is(Compress::Default), names.clone()),
        (options.target.is_some(), json!({"target": options.target.map(|it| format!("es{it}"))})),
    ]);
    let mangle = object([
        (options.mangle_top_level, json!({"toplevel": true})),
        (options.keep_names, names),
    ]);
    object([
        (true, json!({"module": goal == Goal::Module, "mangle": or_off(options.mangle, mangle)})),
        // Before 0.95.0 an empty object is not the same as the defaults.
        (compress != json!({}), json!({"compress": or_off(!is(Compress::Off), compress)})),
        (
            options.mangle && options.mangle_properties,
            json!({"mangleProps": {"include": MANGLED_PROPERTIES}}),
        ),
    ])
}

fn terser_like(dialect: Dialect, options: &Options, goal: Goal) -> Value {
    let (is_swc, is_uglify) = (dialect == Dialect::Swc, dialect == Dialect::Uglify);
    let names = object([
        (true, json!({"keep_fnames": true})),
        (!is_uglify, json!({"keep_classnames": true})),
    ]);
    let level = match options.compress {
        Compress::Off | Compress::Default => json!({}),
        Compress::Safest => json!({"unused": false}),
        Compress::DeadCodeOnly if is_uglify => json!({"inline": false, "reduce_vars": false}),
        Compress::DeadCodeOnly => json!({"defaults": false, "dead_code": true, "unused": true}),
    };
    // webpack tells its minifier what its default target can run.
    let target = options.target.or((dialect == Dialect::Webpack).then_some(2020));
    let ecma = json!({"ecma": target.map(|year| year.min(if is_swc { 2022 } else { 2020 }))});
    let compress = object([
        (true, level),
        (is_swc && options.keep_names, names.clone()),
        // Its compressor does not read the one at the top.
        (is_swc, ecma.clone()),
    ]);
    let properties = if is_swc { "props" } else { "properties" };
    let mangle = object([
        (options.mangle_top_level, json!({"toplevel": true})),
        (options.mangle_properties, json!({properties: {"regex": MANGLED_PROPERTIES}})),
        (is_swc && options.keep_names, names.clone()),
    ]);
    let always = json!({
        // Left out, UglifyJS treats a script as strict.
        "module": goal == Goal::Module,
        "compress": or_off(options.compress != Compress::Off, compress),
        "mangle": or_off(options.mangle, mangle),
    });
    object([
        (true, always),
        (goal == Goal::CommonJs && is_swc, json!({"module": "commonjs"})),
        (goal == Goal::CommonJs && !is_swc, json!({"parse": {"bare_returns": true}})),
        (options.keep_names && !is_swc, names),
        (!is_uglify, ecma),
    ])
}

fn esbuild(options: &Options, goal: Goal) -> Value {
    let always = json!({
        "minifySyntax": options.compress != Compress::Off,
        "minifyWhitespace": true,
        "minifyIdentifiers": options.mangle,
        "target": options.target.map(|year| format!("es{year}")),
    });
    object([
        (true, always),
        (goal == Goal::Module, json!({"format": "esm"})),
        (options.keep_names, json!({"keepNames": true})),
        (options.mangle && options.mangle_properties, json!({"mangleProps": MANGLED_PROPERTIES})),
    ])
}

fn bun(options: &Options) -> Value {
    let syntax = options.compress != Compress::Off;
    json!({
        "loader": "js",
        "target": "browser",
        // `bun build --minify` has this too.
        "inline": syntax,
        "minify": {"syntax": syntax, "whitespace": true, "identifiers": options.mangle},
    })
}

impl Family {
    /// The options object that its package is called with.
    pub fn native_options(self, options: &Options, goal: Goal) -> Value {
        let mut own = match self.row().dialect {
            Dialect::Oxc => oxc(options, goal),
            Dialect::Esbuild => esbuild(options, goal),
            Dialect::Bun => bun(options),
            Dialect::Bundler => self.bundler_options(options),
            Dialect::None => json!({}),
            dialect => terser_like(dialect, options, goal),
        };
        overlay(&mut own, options.laid_over());
        own.sort_all_objects();
        own
    }

    /// The text that its package is given. Some take a file for a module only if it imports or exports.
    pub fn native_source(self, source: &str, options: &Options, goal: Goal) -> String {
        let needs_mark = match self.row().dialect {
            Dialect::Esbuild => self.native_options(options, goal)["format"] == "esm",
            Dialect::Bun => goal == Goal::Module,
            _ => false,
        };
        // Bun keeps each mark, so its own output would grow with another.
        let is_marked = source.trim_end().ends_with("export{};");
        if needs_mark && !is_marked { format!("{source}\nexport {{}}") } else { source.to_owned() }
    }
}

/// `options` as a JavaScript expression.
pub fn as_javascript(options: &Value) -> String {
    fn write(value: &Value, pointer: &str) -> String {
        match value {
            Value::Object(fields) if !fields.is_empty() => {
                let field = |(key, value): (&String, _)| {
                    let is_name = key.chars().all(|it| it.is_ascii_alphabetic() || it == '_');
                    let name =
                        if is_name && !key.is_empty() { key } else { &json!(key).to_string() };
                    format!("{name}: {}", write(value, &format!("{pointer}/{key}")))
                };
                format!("{{ {} }}", Vec::from_iter(fields.iter().map(field)).join(", "))
            }
            Value::String(pattern) if PATTERNS.contains(&pointer) => {
                format!("RegExp({})", json!(pattern.trim_matches('/')))
            }
            _ => value.to_string(),
        }
    }
    write(options, "")
}

impl NpmPackage {
    /// A module that prints what this package makes of `case`, which it reads from a file. A
    /// bundler writes to `dist`.
    pub fn script(&self, family: Family, case: &Case) -> String {
        if family.is_bundler() {
            let options = as_javascript(&family.native_options(&case.options, case.goal));
            return self.call.replace("OPTIONS", &options);
        }
        let file = json!(format!("input.{}", case.goal.extension())).to_string();
        let reads_itself = self.bundles(&case.options, case.goal);
        let call = match reads_itself {
            true => super::rolldown::BUNDLER_CALL,
            false => self.call,
        };
        let options = as_javascript(&family.native_options(&case.options, case.goal));
        let call = call.replace("FILE", &file).replace("OPTIONS", &options);
        let (imports, rest): (Vec<_>, Vec<_>) =
            call.lines().partition(|it| it.starts_with("import "));
        let mark = match family.native_source("", &case.options, case.goal) {
            mark if mark.is_empty() => mark,
            mark => format!(" + {}", json!(mark)),
        };
        let read = format!("const source = readFileSync({file}, \"utf8\"){mark};");
        let start = ["import { readFileSync } from \"node:fs\";"];
        let [start, read] =
            [start, [&read]].map(|line| if reads_itself { Vec::new() } else { line.to_vec() });
        [start, imports, read, rest, vec!["console.log(code);"]].concat().join("\n")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn own_options_are_laid_over_the_words_and_null_leaves_one_out() {
        let native = r#"{"module":null,"compress":{"passes":2}}"#.to_owned();
        let options =
            Options { compress: Compress::Safest, native: Some(native), ..Options::default() };
        assert_eq!(
            Family::Uglify.native_options(&options, Goal::Module),
            json!({"compress": {"unused": false, "passes": 2}, "mangle": false})
        );
        let off = Options { compress: Compress::Off, ..options };
        assert_eq!(Family::Terser.native_options(&off, Goal::Script)["compress"], false);
    }

    #[test]
    fn a_pattern_is_written_as_a_regular_expression_and_other_text_stays_text() {
        let options = json!({"mangleProps": "_$", "define": {"a.b": "\"); x(\""}});
        assert_eq!(
            as_javascript(&options),
            r#"{ mangleProps: RegExp("_$"), define: { "a.b": "\"); x(\"" } }"#
        );
    }
}
