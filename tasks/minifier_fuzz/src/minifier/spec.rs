//! The minifier that `--minifier` names, found and ready to start.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use semver::Version;

use super::command::Filter;
use super::from_source::{self, SourceBuild};
use super::install::{install, latest};
use super::remote::Remote;
use super::{Embedded, Family, Minifier, stamp};
use crate::process::Node;
use crate::verdict::bad_input;

#[derive(Debug, Clone)]
pub struct MinifierSpec {
    pub family: Family,
    origin: Origin,
}

#[derive(Debug, Clone)]
enum Origin {
    Embedded,
    Release(Version, PathBuf),
    Build { as_given: String, folder: PathBuf },
    Source { as_given: String, build: Arc<SourceBuild> },
    Command { as_given: String, words: Vec<String> },
}

impl MinifierSpec {
    pub const EMBEDDED: Self = Self { family: Family::Oxc, origin: Origin::Embedded };

    /// The minifier that `spec` belongs to, without fetching anything.
    pub fn family_of(spec: &str) -> Result<Family> {
        let name = spec.split(['@', ':']).next().unwrap_or_default();
        match name.parse() {
            _ if spec.starts_with(from_source::CRATE_PREFIX) => Ok(Family::Oxc),
            Ok(family) if (family == Family::Cmd) == spec.starts_with("cmd:") => Ok(family),
            _ => Err(bad_input!(
                "unknown minifier '{spec}': use oxc, terser, swc, esbuild or uglify, \
                 each with an optional @VERSION or @./path, oxc-crate@VERSION, or cmd:PROGRAM"
            )),
        }
    }

    /// Whether `spec` names a release, and not a program or folder on this machine.
    pub fn is_published(spec: &str) -> bool {
        !spec.starts_with("cmd:") && !spec.contains("@.") && !spec.contains("@/")
    }

    pub fn resolve(spec: &str) -> Result<Self> {
        let family = Self::family_of(spec)?;
        let Some(package) = family.package() else {
            let words = shlex::split(&spec["cmd:".len()..]).filter(|words| !words.is_empty());
            let words = words
                .ok_or_else(|| bad_input!("'{spec}' needs a program, with balanced quotes"))?;
            return Ok(Self {
                family,
                origin: Origin::Command { as_given: spec.to_owned(), words },
            });
        };
        if spec == "oxc" {
            return Ok(Self::EMBEDDED);
        }
        if let Some(build) = SourceBuild::resolve(spec)? {
            let origin = Origin::Source { as_given: spec.to_owned(), build: Arc::new(build) };
            return Ok(Self { family, origin });
        }
        Node::require(&format!("--minifier {spec}"))?;
        match spec.split_once('@').map_or("latest", |(_, release)| release) {
            "latest" => Self::release(family, &latest(package)?),
            path if path.starts_with(['.', '/']) => {
                let folder = Path::new(path)
                    .canonicalize()
                    .map_err(|error| bad_input!("{path}: {error}"))?;
                Ok(Self { family, origin: Origin::Build { as_given: path.to_owned(), folder } })
            }
            version => {
                let hint = "give one like 1.2.3, `latest`, or a path that starts with . or /";
                let parsed =
                    version.parse().map_err(|_| bad_input!("'{version}' is no version: {hint}"))?;
                Self::release(family, &parsed)
            }
        }
    }

    pub fn release(family: Family, version: &Version) -> Result<Self> {
        let package = family.package().ok_or_else(|| bad_input!("a command has no releases"))?;
        let load = |folder: &Path| Remote::package(family, folder, Some(&version.to_string()));
        let folder = install(package, version, |folder| load(folder).map(drop))?;
        Ok(Self { family, origin: Origin::Release(version.clone(), folder) })
    }

    pub fn start(&self) -> Result<Box<dyn Minifier>> {
        Ok(match &self.origin {
            Origin::Embedded => Box::new(Remote::embedded()),
            Origin::Release(version, folder) => {
                Box::new(Remote::package(self.family, folder, Some(&version.to_string()))?)
            }
            Origin::Build { folder, .. } => Box::new(Remote::package(self.family, folder, None)?),
            Origin::Source { build, .. } => Box::new(build.start()),
            Origin::Command { words, .. } => Box::new(Filter { words: words.clone() }),
        })
    }

    pub fn is_embedded(&self) -> bool {
        matches!(self.origin, Origin::Embedded)
    }

    /// Whether this is oxc's crates, which have the debug assertions and the `dce` pass that its
    /// npm package lacks.
    pub fn is_oxc_crates(&self) -> bool {
        matches!(self.origin, Origin::Embedded | Origin::Source { .. })
    }

    /// The release that `spec` names, if it names one.
    pub fn version_in(spec: &str) -> Option<Version> {
        let embedded = (spec == "oxc").then_some(Embedded::VERSION);
        embedded.or_else(|| Some(spec.split_once('@')?.1))?.parse().ok()
    }

    /// The release that this is, or that a local build says it follows.
    pub fn version(&self) -> Option<Version> {
        match &self.origin {
            Origin::Build { folder, .. } => {
                let manifest = crate::stored::read_text(&folder.join("package.json")).ok()?;
                manifest.parse::<serde_json::Value>().ok()?["version"].as_str()?.parse().ok()
            }
            Origin::Source { build, .. } => {
                build.description.split([' ', ',']).find_map(|word| word.parse().ok())
            }
            _ => Self::version_in(&self.to_string()),
        }
    }

    /// Changes whenever the build under test does. For a local build, this reads its files.
    pub fn stamp(&self) -> String {
        match &self.origin {
            Origin::Embedded => Embedded::VERSION.to_owned(),
            Origin::Release(version, _) => version.to_string(),
            Origin::Build { folder, .. } => stamp::of_package(folder),
            Origin::Source { build, .. } => build.stamp.clone(),
            Origin::Command { words, .. } => stamp::of_command(words),
        }
    }

    /// For people: the package or crate, and its version.
    pub fn describe(&self) -> String {
        match (&self.origin, self.family.package()) {
            (Origin::Embedded, _) => {
                format!("oxc {} (embedded)", Embedded::VERSION)
            }
            (Origin::Release(version, _), Some(package)) => format!("{package} {version}"),
            (Origin::Source { build, .. }, _) => format!("{self} ({})", build.description),
            _ => self.to_string(),
        }
    }
}

impl fmt::Display for MinifierSpec {
    /// What to give `--minifier` to get this very minifier again.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.origin {
            Origin::Embedded => write!(f, "{}", self.family),
            Origin::Release(version, _) => write!(f, "{}@{version}", self.family),
            Origin::Build { as_given, .. } => write!(f, "{}@{as_given}", self.family),
            Origin::Source { as_given, .. } | Origin::Command { as_given, .. } => {
                f.write_str(as_given)
            }
        }
    }
}
