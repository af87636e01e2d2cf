//! Rolldown as a release of oxc: which oxc each Rolldown holds.

use std::path::Path;
use std::sync::OnceLock;

use anyhow::Result;
use semver::Version;
use serde_json::Value;

use super::install::{home, view};
use super::{Family, NpmPackage};
use crate::case::{Compress, Goal, Options};

/// Rolldown pins this package to the version of the oxc that it is built with.
const PINNED: &str = "@oxc-project/types";

/// The last Rolldown to hold each oxc 0.N.0, so that a stored record can be read without npm.
const HOLDS: &str = "1.0.0=129 1.0.1=130 1.0.2=132 1.0.3=133 1.1.0=134 1.1.1=135 1.1.3=137 \
    1.1.4=138 1.1.8=139 1.2.0=140 1.2.2=142 1.2.3=143 1.2.4=144 1.2.5=146 1.2.6=147 1.2.7=148 \
    1.2.8=149 1.2.9=150 1.2.11=151 1.2.12=152 1.2.13=153 1.2.14=154 1.2.15=155 1.2.19=156 \
    1.3.1=157 1.3.2=158 1.3.3=159 1.3.4=160 1.4.0=161 1.5.0=162 1.5.1=163 1.6.0=164";

pub(super) const BUNDLER_CALL: &str = "import { rolldown } from \"rolldown\";\n\
    const external = (id) => id !== FILE && !id.includes(\"@oxc-project\");\n\
    const bundle = await rolldown({ input: FILE, external, platform: \"neutral\" });\n\
    const [{ code }] = (await bundle.generate({ format: \"esm\", minify: \"dce-only\" })).output;";

pub fn package() -> &'static NpmPackage {
    &Family::Oxc.row().packages[1]
}

impl NpmPackage {
    /// Whether Rolldown's bundler runs. It reads every input as a module.
    pub fn bundles(&self, options: &Options, goal: Goal) -> bool {
        self == package()
            && (options.compress, goal) == (Compress::DeadCodeOnly, Goal::Module)
            && !options.keep_names
            && options.laid_over()["compress"] != false
    }
}

fn pinned(text: &Value) -> Option<Version> {
    text.as_str()?.trim_start_matches('=').parse().ok()
}

/// The oxc in the Rolldown package at `folder`.
pub fn oxc_at(folder: &Path) -> Option<Version> {
    let manifest = std::fs::read_to_string(folder.join("package.json")).ok()?;
    pinned(&manifest.parse::<Value>().ok()?["dependencies"][PINNED])
}

/// The oxc in a release of Rolldown, if that is installed or listed here.
pub fn oxc_in(release: &Version) -> Option<Version> {
    let listed = || {
        let mut pairs = HOLDS.split_whitespace().filter_map(|pair| pair.split_once('='));
        let (_, minor) = pairs.find(|(last, _)| last.parse().is_ok_and(|it| *release <= it))?;
        Some(Version::new(0, minor.parse().ok()?, 0)).filter(|_| *release >= Version::new(1, 0, 0))
    };
    home(package().npm, release)
        .ok()
        .and_then(|it| oxc_at(&it.join("node_modules/rolldown")))
        .or_else(listed)
}

/// Each oxc that a stable Rolldown holds, with that Rolldown, oldest first.
pub fn releases() -> Result<&'static [(Version, Version)]> {
    static RELEASES: OnceLock<Vec<(Version, Version)>> = OnceLock::new();
    if let Some(releases) = RELEASES.get() {
        return Ok(releases);
    }
    let field = format!("dependencies.{PINNED}");
    let listed = view("rolldown@>=1.0.0", &["version", &field])?;
    let pair = |it: &Value| Some((pinned(&it[&field])?, pinned(&it["version"])?));
    let mut pairs = Vec::from_iter(listed.iter().filter_map(pair));
    pairs.sort();
    Ok(RELEASES.get_or_init(|| pairs))
}

#[cfg(test)]
mod tests {
    use crate::minifier::MinifierSpec;

    #[test]
    fn a_release_of_rolldown_has_the_version_of_its_oxc() {
        let oxc = |spec| MinifierSpec::version_in(spec).map(|it| it.to_string());
        assert_eq!(oxc("rolldown@1.6.0").unwrap(), "0.164.0");
        assert_eq!(oxc("rolldown@1.2.17").unwrap(), "0.156.0");
        assert_eq!([oxc("rolldown@99.0.0"), oxc("rolldown@0.0.1")], [None, None]);
    }
}
