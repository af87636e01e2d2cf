//! Reading programs and suites from disk.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use walkdir::WalkDir;

use super::graphs::read_graph;
use super::packages::Packages;
use super::test262::{self, Test262};
use crate::case::{Case, Goal, Options};
use crate::process::{Reply, Server, own_worker};
use crate::stored;
use crate::syntax::{self, MAX_SOURCE_BYTES, SuiteCase};
use crate::verdict::{Skip, bad_input};

/// What Terser's test runner gives its cases. As plain properties, a case may declare them again.
const SUITE_GLOBALS: &str = "for (const [name, value] of Object.entries({
  global: globalThis,
  id: (value) => value,
  leak() {},
  pass() { console.log('PASS'); },
  fail() { console.log('FAIL'); },
})) Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });";

const EXTENSIONS: &[&str] = &["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"];

pub const DEPTH_ROLE: &str = "parse";

/// The reason to count a file under, and its particulars.
pub type Unreadable = (Skip, String);

pub struct Entry {
    pub name: String,
    /// Or why it cannot be read.
    pub case: Result<Case, Unreadable>,
    pub bytes: u64,
    /// Whether the user named this very file, and not its folder.
    pub is_named: bool,
}

impl Entry {
    pub fn new(name: String, case: Result<Case, Unreadable>) -> Self {
        let bytes = case.as_ref().map_or(0, |case| case.source.len() as u64);
        Self { name, case, bytes, is_named: false }
    }
}

/// Tries a parse in a worker with a small stack. Operators nest without brackets, and a stack
/// overflow here would end the campaign.
pub struct DepthProbe(Server);

impl DepthProbe {
    /// Shorter text cannot nest deeply enough to matter.
    const SAFE_BYTES: usize = 10_000;

    pub fn new() -> Self {
        Self(Server::new(|| own_worker(DEPTH_ROLE)))
    }

    fn check(&mut self, source: &str, goal: Goal) -> Result<(), String> {
        if source.len() < Self::SAFE_BYTES {
            return Ok(());
        }
        match self.0.ask(&(source, goal), Duration::from_secs(60)) {
            Ok(Reply::Answer(outcome)) => outcome,
            Ok(_) => Err("nested too deeply to parse".to_owned()),
            Err(error) => Err(error.to_string()),
        }
    }
}

fn read_text(path: &Path, probe: &mut DepthProbe) -> Result<(String, Goal), String> {
    if path.is_dir() {
        return Err("it is a folder: name one file".to_owned());
    }
    if fs::metadata(path).is_ok_and(|file| file.len() > MAX_SOURCE_BYTES as u64) {
        return Err(format!("larger than the limit of {} MB", MAX_SOURCE_BYTES >> 20));
    }
    let text = stored::read_text(path).map_err(|error| error.to_string())?;
    let goal = match path.extension().and_then(|end| end.to_str()) {
        Some("mjs" | "mts") => Goal::Module,
        Some("cjs") => Goal::CommonJs,
        _ => Goal::Script,
    };
    syntax::check_limits(&text)?;
    probe.check(&text, goal)?;
    Ok((text, goal))
}

/// [`read_text`], with TypeScript and JSX compiled.
fn read_javascript(path: &Path, probe: &mut DepthProbe) -> Result<(String, Goal), String> {
    let (text, goal) = read_text(path, probe)?;
    Ok((syntax::compile(&text, path)?.unwrap_or(text), goal))
}

/// Packages and suites keep modules in `.js` files, so the text has the last word on the goal.
fn program(source: String, goal: Goal, options: &Options) -> Result<Case, Unreadable> {
    if let Some((language, _)) = syntax::dialect(&source) {
        return Err((
            Skip::NotJavaScript,
            format!("it is {language}: compile it to JavaScript first"),
        ));
    }
    let goal = if goal == Goal::Script && syntax::is_module(&source) { Goal::Module } else { goal };
    Ok(Case { source, goal, options: options.clone(), ..Case::default() })
}

fn read_import(path: &Path, probe: &mut DepthProbe) -> Option<(String, Goal)> {
    let (text, goal) = read_javascript(path, probe).ok()?;
    let goal = if goal == Goal::Script && syntax::is_module(&text) { Goal::Module } else { goal };
    Some((text, goal))
}

fn graph(entry: &Path, options: &Options, probe: &mut DepthProbe) -> Result<Case, Unreadable> {
    let source = read_graph(entry, &mut |path| read_import(path, probe))?.to_string();
    Ok(Case { source, goal: Goal::Graph, options: options.clone(), ..Case::default() })
}

/// One program that the user named, with what it needs to run.
pub fn read_program(path: &Path, options: &Options, probe: &mut DepthProbe) -> Result<Case> {
    let case = named_program(path, read_javascript(path, probe), options)?;
    if options.bundles {
        return graph(path, options, probe)
            .map_err(|(skip, cause)| bad_input!("{}: {skip}: {cause}", path.display()));
    }
    Ok(Packages::default().surround(path, case, &mut |path| read_import(path, probe)))
}

/// A file's own text, to be minified but not run.
pub fn read_alone(path: &Path, options: &Options, probe: &mut DepthProbe) -> Result<Case> {
    named_program(path, read_text(path, probe), options)
}

fn named_program(
    path: &Path,
    read: Result<(String, Goal), String>,
    options: &Options,
) -> Result<Case> {
    read.and_then(|(source, goal)| program(source, goal, options).map_err(|(_, cause)| cause))
        .map_err(|cause| bad_input!("{}: {cause}", path.display()))
}

/// The program that the user named, or all in the folder that they named.
pub fn read_named(path: &Path, options: &Options, probe: &mut DepthProbe) -> Result<Vec<Entry>> {
    if path.is_dir() {
        let in_path = |it: Entry| Entry { name: path.join(&it.name).display().to_string(), ..it };
        return Ok(read_corpus(path, options, true)?.into_iter().map(in_path).collect());
    }
    let entry = Entry::new(path.display().to_string(), Ok(read_program(path, options, probe)?));
    Ok(vec![Entry { is_named: true, ..entry }])
}

/// Every case under `root`, in name order. If `runnable_only`, suite cases without `expect_stdout`
/// are left out, and real files get what they need to run.
pub fn read_corpus(root: &Path, options: &Options, runnable_only: bool) -> Result<Vec<Entry>> {
    let (mut entries, mut probe) = (Vec::new(), DepthProbe::new());
    let (mut packages, mut test262) = (Packages::default(), Test262::default());
    for file in WalkDir::new(root).sort_by_file_name() {
        let file = file.map_err(|error| bad_input!("{error}"))?;
        let path = file.path();
        let is_declarations =
            path.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with(".d"));
        let is_javascript = path.extension().is_some_and(|end| {
            EXTENSIONS.iter().any(|it| end == *it && !(it.ends_with("ts") && is_declarations))
        });
        if !path.is_file() || !(is_javascript || file.depth() == 0) {
            continue;
        }
        let name = match path.strip_prefix(root) {
            Ok(relative) if file.depth() > 0 => relative.to_string_lossy(),
            _ => file.file_name().to_string_lossy(),
        };
        if options.bundles {
            // The other files are what the entries load.
            let is_entry = file.depth() == 0 || file.file_name() == syntax::graph::ENTRY;
            entries.extend(
                is_entry.then(|| Entry::new(name.into_owned(), graph(path, options, &mut probe))),
            );
            continue;
        }
        let (text, goal) = match read_javascript(path, &mut probe) {
            // All that is left of a file of types.
            Ok((text, _)) if text == "export {};\n" && file.depth() > 0 => continue,
            Ok(read) => read,
            Err(cause) => {
                let entry = Entry::new(name.into_owned(), Err((Skip::Unreadable, cause)));
                entries.push(Entry { bytes: path.metadata()?.len(), ..entry });
                continue;
            }
        };
        let read = &mut |path: &Path| read_import(path, &mut probe);
        if let Some((name, test)) = test262.read(path, &text) {
            // What a test imports is a module even if its text does not say so.
            let read = &mut |path: &Path| Some((read(path)?.0, Goal::Module));
            entries.extend(test262::entries(name, test, options, |case| {
                packages.link(path, case, read)
            }));
            continue;
        }
        let Some(suite) = syntax::read_suite(&text) else {
            let surround =
                |case| if runnable_only { packages.surround(path, case, read) } else { case };
            let case = program(text, goal, options).map(surround);
            entries.push(Entry::new(name.into_owned(), case));
            continue;
        };
        for SuiteCase { name: case_name, input, prepend_code, runnable } in suite {
            if runnable || (!runnable_only && input.is_some()) {
                let input = input
                    .ok_or_else(|| (Skip::Unreadable, "the case has no readable input".to_owned()));
                let read = input
                    .and_then(|input| program(format!("{prepend_code}\n{input}"), goal, options));
                let read = read.map(|case| Case { prelude: SUITE_GLOBALS.to_owned(), ..case });
                entries.push(Entry::new(format!("{name}:{case_name}"), read));
            }
        }
    }
    if entries.is_empty() && options.bundles {
        return Err(bad_input!("{}: holds no {}", root.display(), syntax::graph::ENTRY));
    }
    if entries.is_empty() {
        return Err(bad_input!(
            "{}: holds no JavaScript or TypeScript file with a case to run",
            root.display()
        ));
    }
    Ok(entries)
}
