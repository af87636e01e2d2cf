//! The table of minifiers. A new one needs its name and row here, and an adapter in `js/adapters/`.

use enumset::enum_set;
use semver::Version;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoEnumIterator};

use super::native::Dialect;
use crate::assumption::Assumption::*;
use crate::assumption::{Assumptions, COMMON};
use crate::case::{Compress, Options};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumIter, EnumString,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Family {
    Oxc,
    Terser,
    Swc,
    Esbuild,
    Uglify,
    Bun,
    Webpack,
    Cmd,
    RolldownBundler,
    Rollup,
    EsbuildBundler,
    RspackBundler,
    WebpackBundler,
    BunBundler,
}

/// An npm package that holds a minifier.
#[derive(Debug, PartialEq, Eq)]
pub struct NpmPackage {
    /// As `--minifier` takes it.
    pub name: &'static str,
    pub npm: &'static str,
    pub(super) adapter: &'static str,
    /// Statements that set `code` to the output for `source`. `OPTIONS` and `FILE` are filled in.
    pub(super) call: &'static str,
}

macro_rules! package {
    ($name:literal, $npm:literal, $call:literal) => {
        NpmPackage {
            name: $name,
            npm: $npm,
            adapter: include_str!(concat!("../../js/adapters/", $name, ".js")),
            call: $call,
        }
    };
}

pub(super) struct Row {
    /// The first is the minifier's own, and any other has it built in.
    pub packages: &'static [NpmPackage],
    /// The GitHub repository that takes its bug reports.
    pub repository: &'static str,
    pub dialect: Dialect,
    /// What it documents, besides what no minifier keeps.
    pub assumes: Assumptions,
    /// Lists of the switches that are on by default. A dot leads into an object.
    pub switches: &'static [&'static str],
    /// Options that are not the default and must keep behaviour, as JSON.
    pub extras: &'static [&'static str],
}

const TERSER_ASSUMES: Assumptions = enum_set!(
    PureCoercion
        | PurePropertyReads
        | PureLiteralGetters
        | PurePropertyWrites
        | CalleeUnused
        | OnlyStandardDirectives
);
/// esbuild refuses an assignment to a constant on purpose, with a message that says so. It cannot
/// be told that a file is a script, so a top-level `await` is the operator. It has a list of the
/// globals of browsers.
const ESBUILD_ASSUMES: Assumptions =
    enum_set!(NoTdzViolation | NoConstAssignment | AwaitIsReserved | HostGlobalsExist);
const TERSER_SWITCHES: &str = "arrows booleans collapse_vars comparisons conditionals dead_code \
    directives drop_debugger evaluate hoist_props if_return inline join_vars loops negate_iife \
    properties reduce_funcs reduce_vars sequences side_effects switches typeofs unused pure_getters";
const TERSER_EXTRAS: &[&str] = &[
    r#"{"compress":{"passes":2}}"#,
    r#"{"compress":{"passes":3}}"#,
    r#"{"compress":{"hoist_funs":true}}"#,
    r#"{"compress":{"hoist_vars":true}}"#,
    r#"{"compress":{"keep_infinity":true}}"#,
    r#"{"output":{"ascii_only":true}}"#,
];

impl Family {
    pub(super) fn row(self) -> Row {
        match self {
            Self::Oxc => Row {
                packages: &[
                    package!(
                        "oxc",
                        "oxc-minify",
                        "import { minifySync } from \"oxc-minify\";\n\
                         const { code } = minifySync(FILE, source, OPTIONS);"
                    ),
                    package!(
                        "rolldown",
                        "rolldown",
                        "import { minifySync } from \"rolldown/utils\";\n\
                         const { code } = minifySync(FILE, source, OPTIONS);"
                    ),
                ],
                repository: "oxc-project/oxc",
                dialect: Dialect::Oxc,
                assumes: COMMON,
                switches: &["unused joinVars sequences dropDebugger treeshake.annotations"],
                extras: &[
                    r#"{"compress":{"maxIterations":1}}"#,
                    r#"{"compress":{"unused":"keep_assign"}}"#,
                ],
            },
            Self::Terser => Row {
                packages: &[package!(
                    "terser",
                    "terser",
                    "import { minify } from \"terser\";\n\
                     const { code } = await minify(source, OPTIONS);"
                )],
                repository: "terser/terser",
                dialect: Dialect::Terser,
                assumes: TERSER_ASSUMES,
                switches: &[TERSER_SWITCHES, "computed_props lhs_constants"],
                extras: TERSER_EXTRAS,
            },
            Self::Swc => Row {
                packages: &[
                    package!(
                        "swc",
                        "@swc/core",
                        "import { minifySync } from \"@swc/core\";\n\
                     const { code } = minifySync(source, OPTIONS);"
                    ),
                    package!(
                        "rspack",
                        "@rspack/core",
                        "import { experiments } from \"@rspack/core\";\n\
                     const { code } = experiments.swc.minifySync(source, OPTIONS);"
                    ),
                ],
                repository: "swc-project/swc",
                dialect: Dialect::Swc,
                // Its manual has Terser's rule for getters, but those in literals are fixed as bugs.
                assumes: (TERSER_ASSUMES - PureLiteralGetters - OnlyStandardDirectives)
                    | NoTdzViolation
                    | NoBigintErrors
                    | NoSymbolCoercion,
                switches: &[TERSER_SWITCHES, "computed_props const_to_let pristine_globals"],
                extras: TERSER_EXTRAS,
            },
            Self::Esbuild => Row {
                packages: &[package!(
                    "esbuild",
                    "esbuild",
                    "import { transform } from \"esbuild\";\n\
                     const { code } = await transform(source, OPTIONS);"
                )],
                repository: "evanw/esbuild",
                dialect: Dialect::Esbuild,
                assumes: ESBUILD_ASSUMES,
                switches: &["minifySyntax minifyIdentifiers minifyWhitespace treeShaking"],
                extras: &[r#"{"charset":"utf8"}"#],
            },
            Self::Uglify => Row {
                packages: &[package!(
                    "uglify",
                    "uglify-js",
                    "import UglifyJS from \"uglify-js\";\n\
                     const { code, error } = UglifyJS.minify(source, OPTIONS);\n\
                     if (error) throw error;"
                )],
                repository: "mishoo/UglifyJS",
                dialect: Dialect::Uglify,
                assumes: TERSER_ASSUMES
                    | FunctionLengthUnused
                    | NoBigintErrors
                    | NoBlockFunctionInTry,
                switches: &[
                    TERSER_SWITCHES,
                    "annotations arguments assignments awaits default_values functions \
                     hoist_exports imports merge_vars objects optional_chains rests spreads \
                     strings templates varify yields",
                ],
                extras: TERSER_EXTRAS,
            },
            // It lists no assumptions. It is a port of esbuild, and refuses the same programs. Any
            // file that mentions `module` is CommonJS to it.
            Self::Bun => Row {
                packages: &[package!(
                    "bun",
                    "bun",
                    "const code = new Bun.Transpiler(OPTIONS).transformSync(source);"
                )],
                repository: "oven-sh/bun",
                dialect: Dialect::Bun,
                assumes: ESBUILD_ASSUMES | FitsTarget | LoaderUnseen,
                switches: &["minify.syntax minify.identifiers minify.whitespace"],
                extras: &[],
            },
            // A port of Terser, with its options.
            Self::Webpack => Row {
                packages: &[package!(
                    "webpack",
                    "webpack",
                    "import minify from \"webpack/lib/javascript/js-minify.js\";\n\
                     const { code } = await minify({ FILE: source }, undefined, OPTIONS, true);"
                )],
                repository: "webpack/webpack",
                dialect: Dialect::Webpack,
                // It has a list of the globals of browsers and Node, whose reads it drops.
                assumes: TERSER_ASSUMES | HostGlobalsExist,
                switches: &[TERSER_SWITCHES, "computed_props lhs_constants"],
                extras: TERSER_EXTRAS,
            },
            Self::Cmd => Row {
                packages: &[],
                repository: "",
                dialect: Dialect::None,
                assumes: COMMON,
                switches: &[],
                extras: &[],
            },
            _ => self.bundler_row(),
        }
    }

    /// Every package, with the minifier that it holds.
    pub fn packages() -> impl Iterator<Item = (Self, &'static NpmPackage)> {
        Self::iter().flat_map(|family| family.row().packages.iter().map(move |it| (family, it)))
    }

    /// The minifier's own package.
    pub fn package(self) -> Option<&'static NpmPackage> {
        self.row().packages.first()
    }

    /// Where its bugs are reported.
    pub fn tracker(self) -> Option<String> {
        self.package().map(|_| format!("https://github.com/{}/issues", self.row().repository))
    }

    /// Whether this release does less under `options` than was asked, so that its passing a
    /// program says nothing of when a bug came in.
    pub fn does_less(self, release: &Version, options: &Options) -> bool {
        // Any option under `compress` then turned the removal of unused code off.
        let has_compress_options =
            options.keep_names || options.target.is_some() || options.native.is_some();
        self == Self::Oxc
            && *release < Version::new(0, 95, 0)
            && options.compress == Compress::Default
            && has_compress_options
    }

    pub fn is_given_target(self) -> bool {
        !matches!(
            self.row().dialect,
            Dialect::Uglify | Dialect::Bun | Dialect::Bundler | Dialect::None
        )
    }

    /// Whether it rewrites syntax that is newer than the target, which is more than minifying.
    pub fn lowers_syntax(self) -> bool {
        self.row().dialect == Dialect::Esbuild
    }
}
