//! Running a project's own build in the scratch copy, with a hook in its bundler.
//!
//! The hooks in `js/build-hooks/` say how the bundler minifies, and make the changes that are tried.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use semver::Version;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use walkdir::WalkDir;

use super::complaint::complaint;
use super::scratch::{Scratch, Snapshot};
use super::sources::from_working_folder;
use crate::case::{Compress, Goal, Options};
use crate::minifier::{MinifierSpec, NpmPackage, latest};
use crate::progress::announce;
use crate::stored::read_text;
use crate::verdict::bad_input;

const HOOKS: &[(&str, &str)] = &[
    ("shared.cjs", include_str!("../../js/build-hooks/shared.cjs")),
    ("vite.cjs", include_str!("../../js/build-hooks/vite.cjs")),
    ("webpack.cjs", include_str!("../../js/build-hooks/webpack.cjs")),
];
/// The packages that make a project one of ours, and how each builds where no script says so.
const BUILDERS: &[(&str, &str)] = &[
    ("vite", "vite build"),
    ("@rsbuild/core", "rsbuild build"),
    ("@rspack/core", "rspack build"),
    ("@rspack/cli", "rspack build"),
    ("webpack", "webpack"),
];
const BUILD_TIMEOUT: Duration = Duration::from_secs(3600);

/// How code is minified.
#[derive(Clone)]
pub struct Toolchain {
    /// With its version.
    pub bundler: Option<String>,
    pub minifier: MinifierSpec,
    /// For people: the minifier's package and version.
    pub minifier_name: String,
    pub options: Options,
    /// The package that the project has installed.
    installed: Option<(&'static NpmPackage, Version)>,
}

impl Toolchain {
    pub fn given(minifier: MinifierSpec, options: Options) -> Self {
        Self {
            bundler: None,
            minifier_name: minifier.describe(),
            minifier,
            options,
            installed: None,
        }
    }

    pub(super) fn in_bundler(self, bundler: &str) -> Self {
        Self { bundler: Some(bundler.to_owned()), ..self }
    }

    /// This with the newest release of the minifier, if the project has an older one.
    pub(super) fn upgraded(&self) -> Result<Option<Self>> {
        let Some((package, version)) = &self.installed else { return Ok(None) };
        let newest = Some(latest(package.npm)?).filter(|it| it > version);
        let minifier = newest.map(|it| MinifierSpec::resolve(&format!("{}@{it}", package.name)));
        Ok(minifier.transpose()?.map(|it| Self::given(it, self.options.clone())))
    }
}

impl std::fmt::Display for Toolchain {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let flags = self.options.flags();
        let flags = shlex::try_join(flags.iter().map(String::as_str)).unwrap_or_default();
        let options = if flags.is_empty() { "its defaults but no --mangle" } else { &flags };
        let bundler = self.bundler.as_ref().map(|it| format!(" in {it}")).unwrap_or_default();
        write!(f, "{}{bundler}, with {options}", self.minifier_name)
    }
}

/// What a user could write in the bundler's configuration.
#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Change {
    /// The minifier's own.
    pub options: Map<String, Value>,
    pub keep_names: bool,
    pub minifier_off: bool,
    pub passes_off: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Stops once the configuration is known.
    OnlyReport,
    /// Writes what the minifier would be given, with source maps.
    Unminified,
    Whole,
}

/// What a hook says of one output of a build.
#[derive(Clone, Deserialize)]
pub struct Report {
    pub bundler: String,
    minifier: Option<FoundMinifier>,
    /// The bundler's own, the broadest last.
    pub passes: Vec<String>,
    /// The change, as text to paste.
    pub snippet: String,
    chunks: Vec<Written>,
}

#[derive(Clone, Deserialize)]
struct FoundMinifier {
    /// As `--minifier` takes it. It is empty for one that the hook does not know.
    name: String,
    folder: PathBuf,
    options: Map<String, Value>,
    #[serde(default)]
    keep_names: bool,
    #[serde(default)]
    dead_code_only: bool,
}

#[derive(Clone, Deserialize)]
pub struct Written {
    /// In the copy.
    pub file: PathBuf,
    pub format: Goal,
}

#[derive(Clone)]
pub struct Build {
    pub report: Report,
    /// The files that go through the minifier of `report`.
    pub chunks: Vec<Written>,
    /// The size of all JavaScript that was written.
    pub bytes: u64,
    pub state: Snapshot,
}

pub struct Builder {
    pub command: String,
    /// The project with the hooks in place.
    hooked: Snapshot,
    hooks: PathBuf,
}

/// The nearest folder from here up that has a `package.json`, and that file.
fn package_here() -> Option<(PathBuf, Value)> {
    let here = std::env::current_dir().ok()?;
    let folder = here.ancestors().find(|it| it.join("package.json").is_file())?;
    Some((folder.to_owned(), read_text(&folder.join("package.json")).ok()?.parse().ok()?))
}

fn own_build_command(manifest: &Value) -> Option<&'static str> {
    let has = |name: &str| {
        ["dependencies", "devDependencies"].iter().any(|it| manifest[it][name].is_string())
    };
    BUILDERS.iter().find(|(name, _)| has(name)).map(|(_, command)| *command)
}

/// How the project around the working folder minifies, if it has a bundler that does.
pub fn toolchain_here() -> Result<Option<Toolchain>> {
    if package_here().and_then(|(_, manifest)| own_build_command(&manifest)).is_none() {
        return Ok(None);
    }
    let (builder, mut scratch) = Builder::new(None)?;
    match builder.reports(&mut scratch, &Change::default(), Extent::OnlyReport)?.last() {
        Some(report) => report.toolchain(&scratch),
        None => Ok(None),
    }
}

impl Builder {
    /// Copies the project around the working folder. By default its `build` script builds it.
    pub fn new(command: Option<&str>) -> Result<(Self, Scratch)> {
        let no_project = || {
            bad_input!(
                "there is no package.json here with a `build` script, Vite, webpack or Rspack: \
                 name an unminified FILE or DIR"
            )
        };
        let (folder, manifest) = package_here().ok_or_else(no_project)?;
        let command = match command {
            Some(command) => command.to_owned(),
            None if manifest["scripts"]["build"].is_string() => "npm run build".to_owned(),
            None => {
                let (root, own) = (folder.to_string_lossy(), own_build_command(&manifest));
                format!(
                    "cd {} && npm exec --no -- {}",
                    shlex::try_quote(&root)?,
                    own.ok_or_else(no_project)?
                )
            }
        };
        let mut scratch = Scratch::new(&folder.canonicalize()?)?;
        scratch.environment.push(("npm_config_update_notifier".into(), "false".into()));
        let hooks = scratch.copy_of("/.minifier_fuzz".as_ref());
        fs::create_dir(&hooks)?;
        HOOKS.iter().try_for_each(|(name, text)| fs::write(hooks.join(name), text))?;
        if !put_hooks_in(&scratch, &hooks)? {
            return Err(bad_input!(
                "Vite, webpack or Rspack is not in node_modules: install the project's packages"
            ));
        }
        Ok((Self { command, hooked: scratch.snapshot()?, hooks }, scratch))
    }

    /// A file under this folder is put over the chunk that has its path, whenever that is built.
    pub fn replacements(&self) -> PathBuf {
        self.hooks.join("replacements")
    }

    fn reports(
        &self,
        scratch: &mut Scratch,
        change: &Change,
        extent: Extent,
    ) -> Result<Vec<Report>> {
        scratch.restore(&self.hooked)?;
        let settings = json!({
            "only_report": extent == Extent::OnlyReport,
            "unminified": extent == Extent::Unminified,
            "change": change,
        });
        fs::write(self.hooks.join("settings.json"), settings.to_string())?;
        let ended = scratch.run(&self.command, BUILD_TIMEOUT)?;
        let lines = fs::read_to_string(self.hooks.join("reports.jsonl")).unwrap_or_default();
        if ended.succeeded != Some(true) && (extent != Extent::OnlyReport || lines.is_empty()) {
            let (command, complaint) = (&self.command, complaint(&ended.output));
            return Err(bad_input!("`{command}` fails in the scratch copy: {complaint}"));
        }
        Ok(lines.lines().map(serde_json::from_str).collect::<Result<_, _>>()?)
    }

    /// `what` says how it differs from the project's own build.
    pub fn build(
        &self,
        scratch: &mut Scratch,
        change: &Change,
        extent: Extent,
        what: &str,
    ) -> Result<Build> {
        announce(&format!("Building {what}: {}", self.command));
        let reports = self.reports(scratch, change, extent)?;
        // A build for a server is often not minified, though that for browsers beside it is.
        let depth = |it: &Report| it.minifier.as_ref().map(|it| !it.dead_code_only);
        let Some(report) = reports.iter().rev().max_by_key(|it| depth(it)).cloned() else {
            return Err(bad_input!(
                "`{}` did not run Vite, webpack or Rspack: give --build COMMAND, or name an \
                 unminified FILE or DIR",
                self.command
            ));
        };
        let (mut chunks, mut bytes, mut seen) = (Vec::new(), 0, BTreeSet::new());
        for other in &reports {
            for chunk in other.chunks.iter().filter(|it| it.file.is_file() && seen.insert(&it.file))
            {
                bytes += chunk.file.metadata()?.len();
                chunks.extend((depth(other) == depth(&report)).then(|| chunk.clone()));
            }
        }
        Ok(Build { report, chunks, bytes, state: scratch.snapshot()? })
    }
}

/// Adds a line to each installed bundler in the copy. Says whether there is any.
fn put_hooks_in(scratch: &Scratch, hooks: &Path) -> Result<bool> {
    let installed = |name: &str| {
        let (original, end) = (scratch.original(), Path::new("node_modules").join(name));
        BTreeSet::from_iter(
            original.paths().filter(|it| it.ends_with(&end)).flat_map(fs::canonicalize),
        )
    };
    let mut lines = Vec::new();
    for folder in installed("vite") {
        let files = WalkDir::new(folder.join("dist/node")).into_iter().flatten();
        let defines = |file: &PathBuf| {
            read_text(file).is_ok_and(|it| it.contains("\nasync function resolveConfig("))
        };
        let (hook, vite) = (json!(hooks.join("vite.cjs")), json!(folder));
        let line =
            format!("import $hook from {hook}; resolveConfig = $hook(resolveConfig, {vite});");
        lines.extend(files.map(|it| it.into_path()).find(defines).map(|file| (file, line)));
    }
    for (name, main) in [("webpack", "lib/index.js"), ("@rspack/core", "dist/index.js")] {
        for folder in installed(name).into_iter().filter(|it| it.join(main).is_file()) {
            let manifest: Value = read_text(&folder.join("package.json"))?.parse()?;
            let (hook, own) = (json!(hooks.join("webpack.cjs")), json!(folder));
            let line = match manifest["type"] == "module" {
                true => format!(
                    "import * as $own from './index.js'; import $hook from {hook}; $hook($own, {own});"
                ),
                false => format!("require({hook})(module.exports, {own});"),
            };
            lines.push((folder.join(main), line));
        }
    }
    for (file, line) in &lines {
        scratch.write(file, format!("{}\n{line}\n", read_text(file)?).as_bytes())?;
    }
    Ok(!lines.is_empty())
}

impl Report {
    /// There is none if the build does not minify.
    pub fn toolchain(&self, scratch: &Scratch) -> Result<Option<Toolchain>> {
        let Some(found) = &self.minifier else { return Ok(None) };
        let folder = scratch.real_of(&found.folder);
        let manifest =
            read_text(&folder.join("package.json")).ok().filter(|_| folder.is_absolute());
        let Some(manifest) = manifest.and_then(|it| it.parse::<Value>().ok()) else {
            return Err(bad_input!(
                "cannot tell which minifier {} uses here: name it with --minifier",
                self.bundler
            ));
        };
        let (name, version) = (&found.name, manifest["version"].as_str().unwrap_or_default());
        let path = Path::new(".").join(from_working_folder(&folder));
        Ok(Some(Toolchain {
            bundler: Some(self.bundler.clone()),
            minifier: MinifierSpec::resolve(&format!("{name}@{}", path.display()))?,
            minifier_name: MinifierSpec::describe_name(&format!("{name}@{version}")),
            options: found.options(),
            installed: MinifierSpec::package_of(name).map(|(_, it)| it).zip(version.parse().ok()),
        }))
    }
}

impl FoundMinifier {
    fn options(&self) -> Options {
        let is_off = |key: &str| self.options.get(key) == Some(&false.into());
        let mut native = self.options.clone();
        // Laid over this tool's own words, a plain `true` would undo them.
        native
            .retain(|key, value| !(["compress", "mangle"].contains(&&**key) && value.is_boolean()));
        Options {
            compress: match self.dead_code_only {
                true => Compress::DeadCodeOnly,
                false if is_off("compress") => Compress::Off,
                false => Compress::Default,
            },
            mangle: !is_off("mangle"),
            keep_names: self.keep_names,
            native: (!native.is_empty()).then(|| Value::Object(native).to_string()),
            ..Options::default()
        }
    }
}
