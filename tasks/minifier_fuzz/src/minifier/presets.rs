//! What build tools pass to their minifiers in a production build.

use serde_json::json;
use strum::{Display, EnumIter, EnumString};

use super::Family;
use super::native::overlay;
use crate::case::Options;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumIter, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum Preset {
    Vite,
    Next,
    Rspack,
    Webpack,
    Angular,
}

impl Preset {
    /// The minifiers that take these options, the tool's default first.
    pub fn families(self) -> &'static [Family] {
        match self {
            Self::Vite => &[Family::Oxc],
            Self::Next | Self::Rspack => &[Family::Swc],
            Self::Webpack => &[Family::Webpack, Family::Terser],
            Self::Angular => &[Family::Esbuild],
        }
    }

    /// Whether the input is a module is left to each case, since a script that is minified as a
    /// module is no longer the same program.
    fn native(self) -> &'static str {
        match self {
            Self::Vite => {
                r#"{"compress":{"target":["chrome111","edge111","firefox114","safari16.4","ios16.4"]}}"#
            }
            Self::Next => {
                r#"{"compress":{"inline":2,"global_defs":{"process.env.__NEXT_PRIVATE_MINIMIZE_MACRO_FALSE":false}},
                    "mangle":{"reserved":["AbortSignal"],"disableCharFreq":false},"output":{"comments":false}}"#
            }
            Self::Rspack => {
                r#"{"compress":{"passes":2,"ecma":5},"ecma":5,"format":{"comments":false}}"#
            }
            Self::Webpack => r#"{"compress":{"passes":2},"ecma":2020}"#,
            // Angular bundles, and bundling shakes the tree.
            Self::Angular => {
                r#"{"treeShaking":true,"pure":["forwardRef"],
                    "supported":{"async-await":true,"object-rest-spread":false}}"#
            }
        }
    }

    /// `options` with the tool's laid over them. Names are mangled only if `options` say so, and
    /// their target takes the place of the tool's default.
    pub fn apply(self, options: &Options) -> Options {
        let mut native: serde_json::Value = self.native().parse().expect("a preset is JSON");
        if let Some(fields) = native.as_object_mut().filter(|_| !options.mangle) {
            fields.remove("mangle");
        }
        if options.target.is_some() {
            overlay(&mut native, json!({"ecma": null, "compress": {"ecma": null, "target": null}}));
            native.as_object_mut().expect("a preset is an object").retain(|_, it| *it != json!({}));
        }
        let mangle_top_level = options.mangle_top_level || self == Self::Vite;
        Options { mangle_top_level, ..options.overlaid(native) }
    }
}
