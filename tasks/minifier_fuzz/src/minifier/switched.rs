//! A copy of a minifier with a switch around each condition. It only explains failures: every
//! verdict comes from the build as it is shipped.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::remote::Adapted;
use super::{Family, Minified, NpmPackage, Request, stamp};
use crate::case::Goal;
use crate::syntax;

/// The packages that are JavaScript, and the parts of each that decide what it writes.
const READABLE: &[(&str, &[&str])] = &[
    ("terser", &[""]),
    ("uglify", &["lib"]),
    ("webpack", &["lib/javascript"]),
    // A forced condition in the rest of it mostly leaves a callback uncalled.
    (
        "webpack-bundler",
        &[
            "lib/dependencies",
            "lib/optimize",
            "lib/template",
            "lib/RuntimeTemplate.js",
            "lib/javascript/JavascriptModulesPlugin.js",
        ],
    ),
    ("rollup", &["dist/shared/rollup.js"]),
];

/// A yes-or-no question in a minifier's source.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Condition {
    pub file: String,
    pub line: u32,
    pub function: String,
    /// Its source, on one line.
    #[serde(default, rename = "condition", skip_serializing_if = "String::is_empty")]
    pub text: String,
}

impl Condition {
    const MAX_TEXT: usize = 160;

    pub(super) fn new(file: &str, line: usize, function: &str, source: &str) -> Self {
        let words = source.split_whitespace().flat_map(|word| [" ", word]).skip(1);
        let text = words.flat_map(str::chars).take(Self::MAX_TEXT).collect();
        Self { file: file.to_owned(), line: line as u32, function: function.to_owned(), text }
    }

    /// Many functions share a name, so lines that are far apart are taken to be in two.
    pub fn is_in_function_of(&self, other: &Self) -> bool {
        (&self.file, &self.function) == (&other.file, &other.function)
            && self.line.abs_diff(other.line) < 100
    }
}

/// One way that a condition can go. It means nothing on another build.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Branch(u32);

impl Branch {
    pub fn new(condition: u32, value: bool) -> Self {
        Self(condition << 1 | u32::from(value))
    }

    pub fn condition(self) -> u32 {
        self.0 >> 1
    }

    pub fn value(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

pub trait Switched {
    /// With nothing forced, it also gives the branches that were taken.
    fn minify(&mut self, request: &Request, forced: &[Branch]) -> Result<(Minified, Vec<Branch>)>;
}

pub struct SwitchedCopy {
    /// By number.
    pub conditions: BTreeMap<u32, Condition>,
    pub(super) start: Box<dyn Fn() -> Result<Box<dyn Switched>> + Send + Sync>,
}

impl SwitchedCopy {
    pub fn start(&self) -> Result<Box<dyn Switched>> {
        (self.start)()
    }

    /// `None` unless the package in `folder` is JavaScript.
    pub(super) fn of_package(
        family: Family,
        package: &'static NpmPackage,
        folder: &Path,
    ) -> Result<Option<Self>> {
        let Some((_, readable)) = READABLE.iter().find(|(name, _)| *name == package.name) else {
            return Ok(None);
        };
        // From here the copy finds itself by its name, and one level up what it depends on.
        let scratch = tempfile::tempdir()?;
        let copy = scratch.path().join("own/node_modules").join(package.npm);
        fs::create_dir_all(&copy)?;
        let outer =
            folder.ancestors().skip(1).map(|it| it.join("node_modules")).find(|it| it.is_dir());
        outer.map(|it| symlink(it, scratch.path().join("node_modules"))).transpose()?;
        symlink(folder.join("node_modules"), copy.join("node_modules"))?;

        let mut conditions = Vec::new();
        let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        for entry in entries.filter_entry(|it| !stamp::is_left_out(it)).flatten() {
            let name = entry.path().strip_prefix(folder)?;
            let is_code =
                name.extension().is_some_and(|it| it == "js" || it == "cjs" || it == "mjs");
            let switched = (is_code && readable.iter().any(|part| name.starts_with(part)))
                .then(|| fs::read_to_string(entry.path()).ok())
                .flatten()
                .and_then(|text| add_switches(&name.to_string_lossy(), &text, &mut conditions));
            match switched {
                Some(text) => fs::write(copy.join(name), text)?,
                None if entry.file_type().is_dir() => fs::create_dir_all(copy.join(name))?,
                // Node would run a linked module where it really is, beside the original files.
                None if is_code => drop(fs::copy(entry.path(), copy.join(name))?),
                None => symlink(entry.path(), copy.join(name))?,
            }
        }
        let start = move || {
            let _kept_while_needed = &scratch;
            Ok(Box::new(Adapted::start(family, package, &copy, None)?) as Box<dyn Switched>)
        };
        Ok(Some(Self { conditions: (0..).zip(conditions).collect(), start: Box::new(start) }))
    }
}

/// `None` if `source` does not parse.
fn add_switches(file: &str, source: &str, conditions: &mut Vec<Condition>) -> Option<String> {
    let goal = if syntax::is_module(source) { Goal::Module } else { Goal::CommonJs };
    let (text, found) = syntax::add_switches(source, goal, conditions.len()).ok()?;
    let describe =
        |it: syntax::FoundCondition| Condition::new(file, it.line, &it.function, &source[it.span]);
    conditions.extend(found.into_iter().map(describe));
    Some(text)
}
