//! A program and the options to minify it with.

use serde::{Deserialize, Serialize};

use crate::package::Package;

/// How JavaScript text is parsed and run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Goal {
    #[default]
    Script,
    Module,
    CommonJs,
    /// Several files, in the text that `syntax::graph` describes. Only bundlers take one.
    Graph,
}

impl Goal {
    pub fn name(self) -> &'static str {
        match self {
            Self::Script => "script",
            Self::Module => "module",
            Self::CommonJs => "commonjs",
            Self::Graph => "graph",
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Script => "js",
            Self::Module => "mjs",
            Self::CommonJs => "cjs",
            Self::Graph => "txt",
        }
    }
}

/// How hard the minifier compresses.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Compress {
    Off,
    /// The minifier's defaults, which oxc calls `smallest`.
    #[default]
    Default,
    /// Keeps unused declarations, names and `debugger`.
    Safest,
    /// Removes dead code and nothing else, as Rolldown does.
    DeadCodeOnly,
}

/// Minifier options, in terms that every minifier can translate.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub compress: Compress,
    pub mangle: bool,
    /// Also mangle a script's top-level names. Has no effect without `mangle`.
    pub mangle_top_level: bool,
    /// Mangle properties that match [`MANGLED_PROPERTIES`]. Has no effect without `mangle`.
    pub mangle_properties: bool,
    pub keep_names: bool,
    /// The newest ECMAScript edition that the output may introduce, as a year from 2015.
    pub target: Option<u16>,
    /// A JSON object in the minifier's own terms, laid over the rest.
    pub native: Option<String>,
    /// The minifier reads every input as a module, as a bundler does, so it is given nothing else.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub modules_only: bool,
    /// A bundler builds it, so a file is read with all that it loads.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub bundles: bool,
}

/// The property names that `mangle_properties` gives up: those that end in one underscore.
pub const MANGLED_PROPERTIES: &str = "[^_]_$";

/// One input to a minifier.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct Case {
    pub source: String,
    pub goal: Goal,
    pub options: Options,
    /// A script that runs first and is never minified.
    pub prelude: String,
    /// Scripts that only give globals their values. The case is built once and run after each.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub environments: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub package: Option<Package>,
    /// The program checks itself. If it throws, the engine is wrong and cannot judge the output.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub must_not_throw: bool,
}

impl Case {
    pub fn with_source(&self, source: &str) -> Self {
        Self {
            source: source.to_owned(),
            goal: self.goal,
            options: self.options.clone(),
            prelude: self.prelude.clone(),
            environments: self.environments.clone(),
            package: self.package.as_ref().map(|package| package.for_source(source)),
            must_not_throw: self.must_not_throw,
        }
    }

    pub fn with_options(&self, options: Options) -> Self {
        Self { options, ..self.clone() }
    }
}

impl Options {
    /// Switches on one of the words that `--options` takes.
    pub fn enable(&mut self, word: &str) -> Result<(), String> {
        match word {
            "default" | "smallest" => self.compress = Compress::Default,
            "safest" => self.compress = Compress::Safest,
            "dce" => self.compress = Compress::DeadCodeOnly,
            "no-compress" => self.compress = Compress::Off,
            "keep-names" => self.keep_names = true,
            "toplevel" => (self.mangle, self.mangle_top_level) = (true, true),
            "props" => (self.mangle, self.mangle_properties) = (true, true),
            _ => {
                let year = word.strip_prefix("es").and_then(|year| year.parse().ok());
                self.target = Some(year.filter(|year| (2015..=2025).contains(year)).ok_or(
                    "use default, safest, dce, no-compress, keep-names, toplevel, props, es2015 to es2025, \
                     vite, next, rspack, webpack or angular",
                )?);
            }
        }
        Ok(())
    }

    /// The command-line flags that select these options.
    pub fn flags(&self) -> Vec<String> {
        let target = self.target.map(|year| format!("es{year}"));
        let words = [
            (self.compress == Compress::Safest).then_some("safest"),
            (self.compress == Compress::DeadCodeOnly).then_some("dce"),
            (self.compress == Compress::Off).then_some("no-compress"),
            self.keep_names.then_some("keep-names"),
            (self.mangle && self.mangle_top_level).then_some("toplevel"),
            (self.mangle && self.mangle_properties).then_some("props"),
            target.as_deref(),
        ];
        let words = words.into_iter().flatten().collect::<Vec<_>>().join(",");
        let flags = [
            self.mangle.then(|| "--mangle".to_owned()),
            self.modules_only.then(|| "--modules-only".to_owned()),
            (!words.is_empty()).then(|| format!("--options={words}")),
            self.native.as_ref().map(|json| format!("--minifier-options={json}")),
        ];
        flags.into_iter().flatten().collect()
    }
}
