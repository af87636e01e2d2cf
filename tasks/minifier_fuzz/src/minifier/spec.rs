//! The minifier that `--minifier` names, found and ready to start.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use semver::Version;

use super::command::Filter;
use super::from_source::{self, SourceBuild};
use super::install::{self, install, latest};
use super::remote::{Adapted, Remote};
use super::{Embedded, Family, Minifier, NpmPackage, SwitchedCopy, rolldown, stamp};
use crate::process::Node;
use crate::progress::announce;
use crate::verdict::{BadInput, bad_input};

/// Set, it keeps [`MinifierSpec::build_switches`] from running cargo.
const NO_BUILD: &str = "MINIFIER_FUZZ_NO_BUILD";
/// The crates of the embedded oxc with switches, once a run has needed them.
static EMBEDDED_SWITCHES: OnceLock<Option<Arc<SourceBuild>>> = OnceLock::new();

#[derive(Debug, Clone)]
pub struct MinifierSpec {
    pub family: Family,
    origin: Origin,
}

#[derive(Debug, Clone)]
enum Origin {
    Embedded,
    Release(&'static NpmPackage, Version, PathBuf),
    Build { package: &'static NpmPackage, as_given: String, folder: PathBuf },
    Source { as_given: String, build: Arc<SourceBuild> },
    Command { as_given: String, words: Vec<String> },
}

impl MinifierSpec {
    pub const EMBEDDED: Self = Self { family: Family::Oxc, origin: Origin::Embedded };

    /// The package that `spec` names, and the minifier in it.
    pub fn package_of(spec: &str) -> Option<(Family, &'static NpmPackage)> {
        let name = spec.split('@').next().unwrap_or_default();
        Family::packages().find(|(_, package)| package.name == name)
    }

    /// The minifier that `spec` belongs to, without fetching anything.
    pub fn family_of(spec: &str) -> Result<Family> {
        match Self::package_of(spec) {
            Some((family, _)) => Ok(family),
            None if spec.starts_with(from_source::CRATE_PREFIX) => Ok(Family::Oxc),
            None if spec.starts_with("cmd:") => Ok(Family::Cmd),
            None => Err(bad_input!(
                "unknown minifier '{spec}': use {}, each with an optional @VERSION or @./path, \
                 oxc-crate@VERSION, or cmd:PROGRAM",
                Vec::from_iter(Family::packages().map(|(_, it)| it.name)).join(", ")
            )),
        }
    }

    /// Whether `spec` names a release, and not a program or folder on this machine.
    pub fn is_release(spec: &str) -> bool {
        !spec.starts_with("cmd:") && !spec.contains("@.") && !spec.contains("@/")
    }

    pub fn resolve(spec: &str) -> Result<Self> {
        let family = Self::family_of(spec)?;
        let Some(package) = Self::package_of(spec).map(|(_, it)| it).or(family.package()) else {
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
            "latest" => Self::installed(family, package, &latest(package.npm)?),
            path if path.starts_with(['.', '/']) => {
                let folder = Path::new(path)
                    .canonicalize()
                    .map_err(|error| bad_input!("{path}: {error}"))?;
                Ok(Self {
                    family,
                    origin: Origin::Build { package, as_given: path.to_owned(), folder },
                })
            }
            version => {
                let hint = "give one like 1.2.3, `latest`, or a path that starts with . or /";
                let parsed =
                    version.parse().map_err(|_| bad_input!("'{version}' is no version: {hint}"))?;
                match Some(package) == family.package() {
                    true => Self::release(family, &parsed),
                    false => Self::installed(family, package, &parsed),
                }
            }
        }
    }

    /// Every release of `family`, oldest first. Rolldown often holds a newer oxc than oxc's package.
    pub fn releases(family: Family) -> Result<Vec<Version>> {
        let package = family.package().ok_or_else(|| bad_input!("a command has no releases"))?;
        let mut versions = install::releases(package.npm)?;
        if family == Family::Oxc {
            for (held, _) in rolldown::releases()? {
                versions.extend((Some(held) > versions.last()).then(|| held.clone()));
            }
        }
        Ok(versions)
    }

    /// One of [`Self::releases`].
    pub fn release(family: Family, version: &Version) -> Result<Self> {
        let package = family.package().ok_or_else(|| bad_input!("a command has no releases"))?;
        Self::installed(family, package, version).or_else(|error| {
            let may_be_held = family == Family::Oxc && error.is::<BadInput>();
            let holders = may_be_held.then(rolldown::releases).and_then(Result::ok);
            match holders.unwrap_or_default().iter().rfind(|(held, _)| held == version) {
                Some((_, holder)) => Self::installed(family, rolldown::package(), holder),
                None => Err(error),
            }
        })
    }

    fn installed(family: Family, package: &'static NpmPackage, version: &Version) -> Result<Self> {
        let load = |folder: &Path| {
            Adapted::start(family, package, folder, Some(&version.to_string())).map(drop)
        };
        let folder = install(package.npm, version, load)?;
        Ok(Self { family, origin: Origin::Release(package, version.clone(), folder) })
    }

    pub fn start(&self) -> Result<Box<dyn Minifier>> {
        Ok(match &self.origin {
            Origin::Embedded => Box::new(Remote::embedded()),
            Origin::Release(package, version, folder) => {
                Box::new(Adapted::start(self.family, package, folder, Some(&version.to_string()))?)
            }
            Origin::Build { package, folder, .. } => {
                Box::new(Adapted::start(self.family, package, folder, None)?)
            }
            Origin::Source { build, .. } => Box::new(build.start()),
            Origin::Command { words, .. } => Box::new(Filter { words: words.clone() }),
        })
    }

    /// `None` if its source is not at hand.
    pub fn switched_copy(&self) -> Result<Option<SwitchedCopy>> {
        match &self.origin {
            Origin::Release(package, _, folder) | Origin::Build { package, folder, .. } => {
                SwitchedCopy::of_package(self.family, package, folder)
            }
            Origin::Source { build, .. } => build.switched_copy(),
            Origin::Embedded => match EMBEDDED_SWITCHES.get() {
                Some(Some(build)) => build.switched_copy(),
                _ => Ok(None),
            },
            Origin::Command { .. } => Ok(None),
        }
    }

    /// Gives the embedded oxc a [`Self::switched_copy`], and says whether it now has one. That
    /// takes cargo and, the first time, a minute or two, so it waits until it is needed.
    pub fn build_switches(&self) -> bool {
        let build = || {
            announce("A failure looks new. A copy of oxc with switches will tell whether it is.");
            let built = SourceBuild::for_switches(Embedded::VERSION);
            let warn = |error: &anyhow::Error| {
                announce(&format!("A known bug in another form may count as new: {error}"));
            };
            built.inspect_err(warn).ok().map(Arc::new)
        };
        self.is_embedded()
            && std::env::var_os(NO_BUILD).is_none()
            && EMBEDDED_SWITCHES.get_or_init(build).is_some()
    }

    /// The minifier in the same build as this bundler.
    pub fn built_in_minifier(&self) -> Option<Self> {
        let (family, mut origin) = (self.family.built_in_minifier()?, self.origin.clone());
        let (Origin::Release(package, ..) | Origin::Build { package, .. }) = &mut origin else {
            return None;
        };
        *package = family.row().packages.iter().find(|it| it.npm == package.npm)?;
        Some(Self { family, origin })
    }

    pub fn is_embedded(&self) -> bool {
        matches!(self.origin, Origin::Embedded)
    }

    /// Whether this is oxc's crates, which have the debug assertions and the `dce` pass that its
    /// npm package lacks.
    pub fn is_oxc_crates(&self) -> bool {
        matches!(self.origin, Origin::Embedded | Origin::Source { .. })
    }

    /// The release that `spec` names, if it names one. For Rolldown, that of the oxc in it.
    pub fn version_in(spec: &str) -> Option<Version> {
        let embedded = (spec == "oxc").then_some(Embedded::VERSION);
        let named = embedded.or_else(|| Some(spec.split_once('@')?.1))?.parse().ok()?;
        match Self::package_of(spec) {
            Some((_, package)) if package == rolldown::package() => rolldown::oxc_in(&named),
            // Rspack does not say which SWC it holds.
            Some((family, package)) if family.package() != Some(package) => None,
            _ => Some(named),
        }
    }

    /// The release that this is, or that a local build says it follows.
    pub fn version(&self) -> Option<Version> {
        match &self.origin {
            Origin::Build { package, folder, .. } if *package == rolldown::package() => {
                rolldown::oxc_at(folder)
            }
            Origin::Build { package, .. } if self.family.package() != Some(package) => None,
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
            Origin::Release(_, version, _) => version.to_string(),
            Origin::Build { folder, .. } if self.family == Family::Bun => {
                let files = [folder.clone(), folder.join("bun")];
                stamp::of_command(&files.map(|it| it.to_string_lossy().into_owned()))
            }
            Origin::Build { folder, .. } => stamp::of_package(folder),
            Origin::Source { build, .. } => build.stamp.clone(),
            Origin::Command { words, .. } => stamp::of_command(words),
        }
    }

    /// For people: the package or crate, and its version.
    pub fn describe(&self) -> String {
        match &self.origin {
            Origin::Source { build, .. } => format!("{self} ({})", build.description),
            _ => Self::describe_name(&self.to_string()),
        }
    }

    /// [`Self::describe`] for the minifier that `spec` names, without fetching it.
    pub fn describe_name(spec: &str) -> String {
        let release = spec.split_once('@').filter(|_| Self::is_release(spec));
        match (Self::package_of(spec), release, Self::version_in(spec)) {
            _ if spec == "oxc" => format!("oxc {} (embedded)", Embedded::VERSION),
            (Some((family, package)), Some((_, release)), Some(held))
                if family.package() != Some(package) =>
            {
                format!("{} {release} ({family} {held})", package.npm)
            }
            (Some((_, package)), Some((_, release)), _) => format!("{} {release}", package.npm),
            _ => spec.to_owned(),
        }
    }
}

impl fmt::Display for MinifierSpec {
    /// What to give `--minifier` to get this very minifier again.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.origin {
            Origin::Embedded => write!(f, "{}", self.family),
            Origin::Release(package, version, _) => write!(f, "{}@{version}", package.name),
            Origin::Build { package, as_given, .. } => write!(f, "{}@{as_given}", package.name),
            Origin::Source { as_given, .. } | Origin::Command { as_given, .. } => {
                f.write_str(as_given)
            }
        }
    }
}
