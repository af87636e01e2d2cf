//! Any version of oxc's crates, from a checkout or the registry, built into workers.
//!
//! There are two: an optimised one that minifies, and an unoptimised one with switches.

mod cargo;
mod conditions;
mod project;
mod switched;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use self::cargo::Cargo;
use self::project::{Crates, Project, Worker};
use super::install::cache;
use super::remote::Remote;
use super::{Branch, Minified, Minifier, Request, Switched, SwitchedCopy};
use crate::process::{Server, interrupted};
use crate::progress::announce;
use crate::verdict::{BadInput, bad_input};

pub const CRATE_PREFIX: &str = "oxc-crate@";
/// Written last, so a build that has it is complete.
const RECORD: &str = "build.json";
/// Missing if the copy with switches does not compile.
const CONDITIONS: &str = "conditions.json";

#[derive(Debug, Serialize, Deserialize)]
pub struct SourceBuild {
    pub stamp: String,
    /// The versions of oxc and of Rust.
    pub description: String,
    #[serde(skip)]
    folder: PathBuf,
    /// A shared lock on the record, which keeps a later build from removing this one.
    #[serde(skip)]
    _in_use: Option<File>,
}

impl SourceBuild {
    /// Builds what `spec` names, or finds it in the cache. `None` if it is not oxc's source.
    pub fn resolve(spec: &str) -> Result<Option<Self>> {
        let crates = if let Some(version) = spec.strip_prefix(CRATE_PREFIX) {
            let hint = "give one like 0.146.0";
            let parsed = version.parse();
            Crates::Registry(parsed.map_err(|_| bad_input!("'{version}' is no version: {hint}"))?)
        } else if let Some(path) = spec.strip_prefix("oxc@").filter(|it| it.starts_with(['.', '/']))
            && is_workspace(Path::new(path))
        {
            Crates::Tree(Path::new(path).canonicalize()?)
        } else {
            return Ok(None);
        };
        Self::find_or_build(spec, crates, true).map(Some)
    }

    /// Only the copy with switches of a release, which takes half the time.
    pub fn for_switches(version: &str) -> Result<Self> {
        let spec = format!("{CRATE_PREFIX}{version}");
        Self::find_or_build(&spec, Crates::Registry(version.parse()?), false)
    }

    fn find_or_build(spec: &str, crates: Crates, minifies: bool) -> Result<Self> {
        let root = cache()?.join("oxc-source");
        let home = root.join(crates.folder_name() + if minifies { "" } else { "-switches" });
        // A release never changes, so one that is built needs neither cargo nor the network.
        if let Crates::Registry(version) = &crates
            && let Some(build) = Self::open(&home.join(stamp(&version.to_string())))
        {
            return Ok(build);
        }
        let cannot_write =
            || format!("cannot write to {}; set MINIFIER_FUZZ_CACHE", root.display());
        fs::create_dir_all(&home).with_context(cannot_write)?;
        let _lock = lock(&home.join("lock")).with_context(cannot_write)?;
        // Cargo would not notice that another release of this tool puts its switches elsewhere.
        let target = root.join(concat!("target-", env!("CARGO_PKG_VERSION")));
        let cargo = Cargo::find(spec, crates.tree(), &target)?;
        let project = Project::write(&crates, cargo, &home.join("project"))?;
        let hashes = project.hash_local_crates();
        let stamp = match &crates {
            Crates::Registry(version) => stamp(&version.to_string()),
            Crates::Tree(_) => stamp(&format!("{hashes:?} {}", project.settings()?)),
        };
        let folder = home.join(&stamp);
        if let Some(build) = Self::open(&folder) {
            return Ok(build);
        }

        // All builds share one target folder, so that they share the crates that oxc uses.
        let _target_lock = lock(&root.join("lock"))?;
        remove_unused_builds(&home);
        let project = project.moved_to(&root.join("shared"))?;
        project.forget_changed_crates(&hashes)?;
        fs::create_dir_all(&folder)?;
        let keep = |worker: Worker, built| fs::copy(built, folder.join(worker.name()));
        if minifies {
            keep(Worker::Minify, project.build(Worker::Minify)?).with_context(cannot_write)?;
        }
        let conditions = project.add_switches()?;
        match project.build(Worker::Switched) {
            Ok(built) => {
                keep(Worker::Switched, built).with_context(cannot_write)?;
                fs::write(folder.join(CONDITIONS), serde_json::to_vec(&conditions)?)?;
            }
            // oxc itself compiles, so it is a switch that does not fit.
            Err(error) if error.is::<BadInput>() && minifies && !interrupted() => {
                announce(&format!("Findings will have no places: with switches, {error}"));
            }
            Err(error) => return Err(error),
        }
        let build = Self { stamp, description: project.describe(), folder, _in_use: None };
        fs::write(build.folder.join(RECORD), serde_json::to_vec(&build)?)?;
        Self::open(&build.folder).with_context(cannot_write)
    }

    fn open(folder: &Path) -> Option<Self> {
        let record = File::open(folder.join(RECORD)).ok()?;
        record.lock_shared().ok()?;
        let build: Self = serde_json::from_slice(&fs::read(folder.join(RECORD)).ok()?).ok()?;
        Some(Self { folder: folder.to_owned(), _in_use: Some(record), ..build })
    }

    fn worker(self: &Arc<Self>, worker: Worker) -> Remote {
        let build = Arc::clone(self);
        Remote(Server::new(move || {
            let mut command = Command::new(build.folder.join(worker.name()));
            command.env("RUST_BACKTRACE", "0");
            Ok(command)
        }))
    }

    pub fn start(self: &Arc<Self>) -> impl Minifier + use<> {
        self.worker(Worker::Minify)
    }

    pub fn switched_copy(self: &Arc<Self>) -> Result<Option<SwitchedCopy>> {
        let Ok(listed) = fs::read(self.folder.join(CONDITIONS)) else { return Ok(None) };
        let build = Arc::clone(self);
        let start = move || Ok(Box::new(build.worker(Worker::Switched)) as Box<dyn Switched>);
        Ok(Some(SwitchedCopy {
            conditions: serde_json::from_slice(&listed)?,
            start: Box::new(start),
        }))
    }
}

/// oxc's own root has a `package.json` too, and so has its npm package a `Cargo.toml`.
fn is_workspace(folder: &Path) -> bool {
    let Ok(manifest) = fs::read_to_string(folder.join("Cargo.toml")) else { return false };
    !folder.join("package.json").exists()
        || folder.join("crates/oxc_minifier").is_dir()
        || (manifest.contains("[workspace") && manifest.contains("oxc_minifier"))
}

fn stamp(of_oxc: &str) -> String {
    format!("{:016x}", xxh3_64(format!("{of_oxc} {:?}", project::FILES).as_bytes()))
}

fn lock(path: &Path) -> Result<File> {
    let file = File::create(path)?;
    if file.try_lock().is_err() {
        announce("Waiting for another build of oxc");
        file.lock()?;
    }
    Ok(file)
}

/// Only frees space, so a failure does not matter.
fn remove_unused_builds(home: &Path) {
    for entry in fs::read_dir(home).into_iter().flatten().flatten() {
        if let Ok(record) = File::open(entry.path().join(RECORD))
            && record.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path().join(RECORD));
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

impl Switched for Remote {
    fn minify(&mut self, request: &Request, forced: &[Branch]) -> Result<(Minified, Vec<Branch>)> {
        self.ask_switched(&(request, forced), request)
    }
}
