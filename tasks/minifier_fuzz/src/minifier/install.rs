//! Fetching releases from npm into the user's cache.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use semver::{Version, VersionReq};
use serde_json::Value;

use crate::process::Node;
use crate::progress::announce;
use crate::verdict::bad_input;

const PARTIAL: &str = ".partial-";
/// No install takes this long, so an older partial one was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// The user's own settings for these would change what npm prints, or where it installs.
const NPM_SETTINGS: &[&str] = &[
    "--json",
    "--color=false",
    "--loglevel=error",
    "--global=false",
    "--location=project",
    "--dry-run=false",
    "--package-lock-only=false",
    "--no-update-notifier",
];

pub fn cache() -> Result<PathBuf> {
    std::env::var_os("MINIFIER_FUZZ_CACHE")
        .map(PathBuf::from)
        .or_else(|| Some(dirs::cache_dir()?.join("minifier_fuzz")))
        .and_then(|folder| std::path::absolute(folder).ok())
        .ok_or_else(|| bad_input!("there is no cache folder: set MINIFIER_FUZZ_CACHE"))
}

/// Runs npm and returns the JSON that it printed. `wanted` is the package and version that errors name.
fn npm(arguments: &[&str], wanted: &str) -> Result<String> {
    let output = Command::new("npm")
        .args(arguments)
        .args(["--fetch-retries=1", "--fetch-retry-mintimeout=1000"])
        .args(NPM_SETTINGS)
        .stdin(Stdio::null())
        .output()
        .map_err(|_| bad_input!("fetching {wanted} needs npm: install Node.js with npm on PATH"))?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let errors = String::from_utf8_lossy(&output.stderr);
    let Some((_, code)) = errors.lines().find_map(|line| line.split_once(" code ")) else {
        bail!("npm stopped while fetching {wanted} ({})", output.status);
    };
    let package = wanted.rsplit_once('@').map_or(wanted, |(package, _)| package);
    Err(match code {
        "ETARGET" | "E404" => {
            bad_input!("npm has no {wanted}: `npm view {package} versions` lists the releases")
        }
        "EBADPLATFORM" => bad_input!("{wanted} does not run on this platform: try another release"),
        "ENOSPC" => anyhow::anyhow!(
            "the disk has no room for {wanted}: free some, or set MINIFIER_FUZZ_CACHE"
        ),
        _ => anyhow::anyhow!(
            "npm could not fetch {wanted} ({code}): check the network and `npm config get registry`, \
             or name a version that is already in {}",
            cache()?.display()
        ),
    })
}

pub fn latest(package: &str) -> Result<Version> {
    let wanted = format!("{package}@latest");
    let named = view(&wanted, &["version"])?;
    named.first().and_then(|it| it.as_str()?.parse().ok()).context("npm named no version")
}

/// These fields of each release that `range` matches.
pub fn view(range: &str, fields: &[&str]) -> Result<Vec<Value>> {
    let listed = npm(&[&["view", range], fields].concat(), range)?;
    // Before 12, npm gives a single answer without its list.
    Ok(match listed.parse().context("npm listed no releases")? {
        Value::Array(releases) => releases,
        release => vec![release],
    })
}

/// Where a release is installed, if it is.
pub fn home(package: &str, version: &Version) -> Result<PathBuf> {
    Ok(cache()?.join(format!("{package}@{version}").replace('/', "+")))
}

/// Every stable release, oldest first.
pub fn releases(package: &str) -> Result<Vec<Version>> {
    let listed = npm(&["view", package, "versions"], &format!("{package}@*"))?;
    let names: Vec<String> = serde_json::from_str(&listed).context("npm listed no versions")?;
    let mut versions: Vec<Version> = names.iter().filter_map(|name| name.parse().ok()).collect();
    versions.retain(|version| version.pre.is_empty());
    versions.sort();
    Ok(versions)
}

/// The package's folder, installed if need be.
///
/// Each release has a tree of its own, so none can load another's native part. It is built aside
/// and renamed into place once `load` accepts it, so a folder that exists is complete, however
/// installs overlap or end.
pub fn install(
    package: &str,
    version: &Version,
    load: impl FnOnce(&Path) -> Result<()>,
) -> Result<PathBuf> {
    let (cache, wanted) = (cache()?, format!("{package}@{version}"));
    let home = home(package, version)?;
    if !home.exists() {
        announce(&format!("Installing {wanted} into {}", cache.display()));
        let cannot_write =
            || format!("cannot write to {}; set MINIFIER_FUZZ_CACHE", cache.display());
        fs::create_dir_all(&cache).with_context(cannot_write)?;
        remove_abandoned(&cache);
        let aside = tempfile::Builder::new()
            .prefix(PARTIAL)
            .tempdir_in(&cache)
            .with_context(cannot_write)?;
        let prefix = aside.path().to_string_lossy();
        // No `--prefer-offline`: with stale listings, npm silently leaves out a new native part.
        let flags = ["--ignore-scripts", "--include=optional", "--no-audit", "--no-fund"];
        npm(&[["install", &wanted, "--prefix", &prefix], flags].concat(), &wanted)?;
        let folder = aside.path().join("node_modules").join(package);
        load(&folder).map_err(|error| explain_load_failure(&wanted, &folder, &error))?;
        if let Err(error) = fs::rename(aside.path(), &home)
            && !home.exists()
        {
            return Err(error).with_context(cannot_write);
        }
    }
    Ok(home.join("node_modules").join(package))
}

/// Whether a range of npm's, such as `^20.19.0 || >=22.12.0`, holds `version`.
fn allows(range: &str, version: &Version) -> bool {
    range.split("||").any(|part| VersionReq::parse(part).is_ok_and(|it| it.matches(version)))
}

/// npm silently leaves out a native part that asks for a newer Node, so that is the usual cause.
fn explain_load_failure(wanted: &str, folder: &Path, error: &anyhow::Error) -> anyhow::Error {
    // The worker's message names a folder that is about to go, with the cause after it.
    let message = error.to_string();
    let cause = message.split_once(&format!("{} (", folder.display()));
    let cause = cause.and_then(|(_, rest)| rest.rsplit_once("). ")).map_or(&*message, |it| it.0);
    let manifest = fs::read_to_string(folder.join("package.json")).unwrap_or_default();
    let manifest: Value = serde_json::from_str(&manifest).unwrap_or_default();
    let advice = match (manifest["engines"]["node"].as_str(), Node::find()) {
        (Some(needed), Some(node)) if !allows(needed, &node.version) => {
            format!("it needs Node.js {needed} (this is {}) and a", node.version)
        }
        _ => "it may lack a".to_owned(),
    };
    bad_input!(
        "{wanted} does not load ({cause}), so it was not kept: {advice} build for this platform"
    )
}

/// Only frees space, so a failure does not matter.
fn remove_abandoned(cache: &Path) {
    for entry in fs::read_dir(cache).into_iter().flatten().flatten() {
        let age = entry.metadata().ok().and_then(|folder| folder.modified().ok()?.elapsed().ok());
        if entry.file_name().to_string_lossy().starts_with(PARTIAL) && age > Some(ABANDONED_AFTER) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
