//! The options that turn one part of a minifier off.

use serde_json::{Value, json};

use super::Family;
use crate::case::{Compress, Options};

/// Under `compress` in Terser, SWC and UglifyJS.
const SHARED: &str = "arrows booleans collapse_vars comparisons conditionals dead_code directives \
    drop_debugger evaluate hoist_props if_return inline join_vars loops negate_iife properties \
    reduce_funcs reduce_vars sequences side_effects switches typeofs unused pure_getters";

impl Family {
    /// The switches under `compress` that are on by default. A dot leads into an object.
    fn compress_switches(self) -> impl Iterator<Item = &'static str> {
        let lists = match self {
            Self::Oxc => ["", "unused joinVars sequences dropDebugger treeshake.annotations"],
            Self::Terser => [SHARED, "computed_props lhs_constants"],
            Self::Swc => [SHARED, "computed_props const_to_let pristine_globals"],
            Self::Uglify => [
                SHARED,
                "annotations arguments assignments awaits default_values functions hoist_exports \
                 imports merge_vars objects optional_chains rests spreads strings templates varify yields",
            ],
            Self::Esbuild | Self::Cmd => ["", ""],
        };
        lists.into_iter().flat_map(str::split_whitespace)
    }

    /// Each switch that may be on under `options`, and the options with it turned off.
    pub fn switches(self, options: &Options) -> Vec<(&'static str, Options)> {
        let off = |path: &str| options.with_native(path, json!(false));
        if self == Self::Esbuild {
            return ["minifySyntax", "minifyIdentifiers", "minifyWhitespace", "treeShaking"]
                .map(|name| (name, off(name)))
                .into();
        }
        let compressing = self.compress_switches().filter(|_| options.compress != Compress::Off);
        let mut switches: Vec<_> =
            compressing.map(|name| (name, off(&format!("compress.{name}")))).collect();
        if self != Self::Cmd {
            switches.push(("mangle", Options { mangle: false, ..off("mangle") }));
        }
        if self != Self::Cmd && options.compress != Compress::Off {
            switches.push(("compress", off("compress")));
        }
        switches
    }
}

impl Options {
    /// These options, with the minifier's own option at the dotted `path` set to `value`.
    pub fn with_native(&self, path: &str, value: Value) -> Self {
        let mut native: Value =
            self.native.as_ref().and_then(|json| json.parse().ok()).unwrap_or_default();
        *path.split('.').fold(&mut native, |place, key| {
            if !place.is_object() {
                *place = json!({});
            }
            &mut place[key]
        }) = value;
        Self { native: Some(native.to_string()), ..self.clone() }
    }
}
