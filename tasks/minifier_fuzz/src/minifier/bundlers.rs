//! The rows of the bundlers, the options of a production build for each, and where it runs.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use enumset::enum_set;
use regex::Regex;
use serde_json::{Value, json};
use strum::IntoEnumIterator;
use tempfile::TempDir;

use super::family::{NpmPackage, Row};
use super::native::Dialect;
use super::{Family, Minified};
use crate::assumption::Assumption::*;
use crate::assumption::{Assumptions, COMMON};
use crate::case::{Compress, Options};
use crate::syntax::graph::{ENTRY, File, Graph, MANIFEST};

/// Colours, and the frames of a stack, which name the folder that the bundler is installed in.
static NOISE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b\[[\d;]*m|\n +at .*").expect("a valid pattern"));

/// No bundler keeps these, whether or not it says so.
const ANY: Assumptions = enum_set!(
    PlainNamespaces
        | CommonjsExportsSettled
        | StrictCommonjs
        | LoaderUnseen
        | NoDirectEval
        | LoadTimingUnseen
        | NoConstAssignment
        | EsModuleFlagUnseen
);
const ESBUILD: Assumptions =
    enum_set!(NoTdzViolation | ChunkOrderUnseen | NamespaceThisUnused | HostGlobalsExist);
const WEBPACK: Assumptions = enum_set!(NoTdzViolation | NoMissingExports | EntryExportsUnused);
const WEBPACK_SWITCHES: &str = "optimization.concatenateModules optimization.usedExports optimization.providedExports \
    optimization.sideEffects optimization.innerGraph optimization.mangleExports optimization.minimize";

macro_rules! bundler {
    ($name:literal, $npm:literal, $adapter:literal, $call:expr) => {
        &[NpmPackage {
            name: $name,
            npm: $npm,
            adapter: include_str!(concat!("../../js/adapters/", $adapter, ".js")),
            call: $call,
        }]
    };
}

impl Family {
    pub(super) fn bundler_row(self) -> Row {
        let (packages, repository, assumes, switches): (&[NpmPackage], _, _, &[&str]) = match self {
            // It runs oxc's dead-code pass on every build.
            Self::RolldownBundler => (
                bundler!(
                    "rolldown-bundler",
                    "rolldown",
                    "rollup-bundler",
                    "import { rolldown } from \"rolldown\";\n\
                    const { output, ...input } = OPTIONS;\n\
                    await (await rolldown(input)).write(output);"
                ),
                "rolldown/rolldown",
                COMMON | ChunkOrderUnseen | NamespaceThisUnused,
                &["treeshake optimization.inlineConst output.minify output.minifyInternalExports"],
            ),
            Self::Rollup => (
                bundler!(
                    "rollup",
                    "rollup",
                    "rollup-bundler",
                    "import { rollup } from \"rollup\";\n\
                    const { output, ...input } = OPTIONS;\n\
                    await (await rollup(input)).write(output);"
                ),
                "rollup/rollup",
                ChunkOrderUnseen
                    | OnlyEsModules
                    | UnusedCodeDoesNotThrow
                    | NoEarlyVarRead
                    | PureCoercion
                    | HostGlobalsExist
                    | PurePropertyReads
                    | PureLiteralGetters,
                &["treeshake output.minifyInternalExports"],
            ),
            Self::EsbuildBundler => (
                bundler!(
                    "esbuild-bundler",
                    "esbuild",
                    "esbuild-bundler",
                    "import { build } from \"esbuild\";\nawait build(OPTIONS);"
                ),
                "evanw/esbuild",
                ESBUILD,
                &["treeShaking splitting minifySyntax minifyIdentifiers"],
            ),
            Self::BunBundler => (
                bundler!("bun-bundler", "bun", "bun", "await Bun.build(OPTIONS);"),
                "oven-sh/bun",
                ESBUILD,
                &["splitting minify.syntax minify.identifiers"],
            ),
            Self::WebpackBundler => (
                bundler!(
                    "webpack-bundler",
                    "webpack",
                    "webpack-bundler",
                    "import webpack from \"webpack\";\n\
                    webpack(OPTIONS, (error, stats) => console.log(error ?? stats.toString(\"errors-only\")));"
                ),
                "webpack/webpack",
                WEBPACK,
                &[WEBPACK_SWITCHES],
            ),
            Self::RspackBundler => (
                bundler!(
                    "rspack-bundler",
                    "@rspack/core",
                    "webpack-bundler",
                    "import { rspack } from \"@rspack/core\";\n\
                    rspack(OPTIONS, (error, stats) => console.log(error ?? stats.toString(\"errors-only\")));"
                ),
                "web-infra-dev/rspack",
                WEBPACK | NamespaceThisUnused,
                &[WEBPACK_SWITCHES],
            ),
            _ => unreachable!("{self} is a minifier"),
        };
        let (assumes, extras) = (ANY | assumes, self.bundler_extras());
        Row { packages, repository, dialect: Dialect::Bundler, assumes, switches, extras }
    }

    /// Each takes the bundler down another path. Rollup's `inlineDynamicImports` is not here,
    /// as it is documented to run a module early.
    fn bundler_extras(self) -> &'static [&'static str] {
        match self {
            Self::RolldownBundler => &[
                r#"{"output":{"inlineDynamicImports":true}}"#,
                r#"{"output":{"strictExecutionOrder":true}}"#,
                r#"{"output":{"keepNames":true}}"#,
                r#"{"output":{"topLevelVar":true}}"#,
                r#"{"optimization":{"inlineConst":true}}"#,
                r#"{"treeshake":false}"#,
            ],
            Self::Rollup => &[
                r#"{"output":{"preserveModules":true,"entryFileNames":"[name].mjs"}}"#,
                r#"{"output":{"compact":true}}"#,
                r#"{"output":{"generatedCode":"es2015"}}"#,
                r#"{"output":{"hoistTransitiveImports":false}}"#,
                r#"{"treeshake":false}"#,
            ],
            Self::EsbuildBundler => {
                &[r#"{"splitting":false}"#, r#"{"keepNames":true}"#, r#"{"treeShaking":false}"#]
            }
            Self::BunBundler => &[r#"{"splitting":false}"#],
            _ => &[
                r#"{"mode":"development","devtool":false}"#,
                r#"{"optimization":{"concatenateModules":false}}"#,
                r#"{"optimization":{"mangleExports":"size"}}"#,
                r#"{"module":{"parser":{"javascript":{"dynamicImportMode":"eager"}}}}"#,
            ],
        }
    }

    pub fn is_bundler(self) -> bool {
        self.row().dialect == Dialect::Bundler
    }

    /// The name that `--minifier` has for the bundler in `spec`, which may end in a version or path.
    pub fn bundler_spec(spec: &str) -> Result<String, String> {
        let (name, release) = spec.split_at(spec.find('@').unwrap_or(spec.len()));
        let bundlers = || Self::iter().filter(|it| it.is_bundler()).map(|it| it.to_string());
        let short = |full: &str| full.trim_end_matches("-bundler").to_owned();
        let found = bundlers().find(|it| short(it) == short(name)).map(|it| it + release);
        found.ok_or_else(|| {
            format!("use {}", Vec::from_iter(bundlers().map(|it| short(&it))).join(", "))
        })
    }

    /// The minifier that this bundler has built in.
    pub fn built_in_minifier(self) -> Option<Self> {
        match self {
            Self::RolldownBundler => Some(Self::Oxc),
            Self::EsbuildBundler => Some(Self::Esbuild),
            Self::BunBundler => Some(Self::Bun),
            Self::WebpackBundler => Some(Self::Webpack),
            Self::RspackBundler => Some(Self::Swc),
            _ => None,
        }
    }

    /// ES modules with chunks, written to `dist`. The whole minifier runs only with `mangle`.
    pub(super) fn bundler_options(self, options: &Options) -> Value {
        let (entry, minifies) = (format!("./{ENTRY}"), options.mangle);
        let compresses = options.compress != Compress::Off;
        match self {
            Self::RolldownBundler | Self::Rollup => {
                let mut output = json!({"dir": "dist", "entryFileNames": ENTRY, "chunkFileNames": "chunk-[name].mjs"});
                if self == Self::RolldownBundler && (minifies || !compresses) {
                    output["minify"] = minifies.into();
                }
                json!({"input": entry, "output": output})
            }
            // These two inline constants only when they minify syntax.
            Self::EsbuildBundler => json!({
                "entryPoints": [entry], "outdir": "dist", "outExtension": {".js": ".mjs"},
                "bundle": true, "splitting": true, "format": "esm",
                "minifySyntax": compresses, "minifyIdentifiers": minifies,
            }),
            Self::BunBundler => json!({
                "entrypoints": [entry], "outdir": "dist", "splitting": true,
                "naming": {"entry": "[name].mjs", "chunk": "chunk-[hash].mjs"},
                "minify": {"syntax": compresses, "identifiers": minifies, "whitespace": true},
            }),
            _ => json!({
                "mode": "production", "entry": entry, "target": "es2022",
                "output": {"module": true, "filename": ENTRY, "chunkFormat": "module", "chunkLoading": "import", "publicPath": "./"},
                "experiments": {"outputModule": true},
                "optimization": {"minimize": minifies},
            }),
        }
    }
}

/// A folder with the files of one graph. It is new each time, as bundlers remember what they read.
/// A minifier needs none.
pub(super) struct Workplace(Option<TempDir>);

impl Workplace {
    pub fn new(family: Family, source: &str) -> Result<Self> {
        if !family.is_bundler() {
            return Ok(Self(None));
        }
        let (graph, temporary) = (Graph::parse(source), std::env::temp_dir());
        let write = || {
            let folder = tempfile::tempdir_in(temporary.canonicalize()?)?;
            // Without one, a bundler would consult that of some folder above.
            fs::write(folder.path().join(MANIFEST), "{}")?;
            graph.write_to(folder.path()).map(|()| Self(Some(folder)))
        };
        write().with_context(|| format!("cannot write to {}", temporary.display()))
    }

    pub fn path(&self) -> Option<&Path> {
        self.0.as_ref().map(TempDir::path)
    }

    /// A bundler's answer, with its files as one text and without this folder's name.
    pub fn read(&self, answer: Minified) -> Result<Minified> {
        let Some(folder) = self.path() else { return Ok(answer) };
        let plain = |text: &str| {
            let text = text.replace(&*folder.to_string_lossy(), ".");
            NOISE.replace_all(&text, "").into_owned()
        };
        Ok(match answer {
            Minified::Output { code, .. } => {
                let mut files: Vec<(String, String)> = serde_json::from_str(&code)?;
                files.retain(|(name, _)| name.ends_with("js"));
                files.sort_by_key(|(name, _)| (name != ENTRY, name.clone()));
                let files = files.into_iter().map(|(name, text)| File::new(name, text)).collect();
                Minified::Output { code: Graph { files }.to_string(), map: None }
            }
            Minified::Rejected(cause) => Minified::Rejected(plain(&cause)),
            Minified::Crashed(cause) => Minified::Crashed(plain(&cause)),
            Minified::Hung => Minified::Hung,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_names_no_folder_of_this_machine() {
        let workplace = Workplace::new(Family::Rollup, "").unwrap();
        let folder = workplace.path().unwrap().display();
        let message = format!("\x1b[31m{folder}/a.mjs\x1b[0m\n    at f (/home/me/b.js:1:2)");
        let read = workplace.read(Minified::Rejected(message)).unwrap();
        assert_eq!(read, Minified::Rejected("./a.mjs".to_owned()));
    }
}
