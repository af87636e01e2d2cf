//! Plants real bugs in applications and in real bundles, and counts those that `locate` finds. It
//! needs npm and Chromium.
//! `cargo bench --bench locate -- NAME...` picks `apps`, one such as `app3`, a bundle's bug by its
//! number, `suite` or `page`.

mod apps;
mod bugs;
mod projects;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;
use serde_json::Value;
use tempfile::TempDir;

use self::bugs::{BUGS, Bug};
use self::projects::{PROJECTS, Project};

const MAX_TEST_RUNS: u64 = 40;
const MAX_PLANTINGS: usize = 6;

fn main() {
    let wanted = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with('-')));
    let is_wanted = |name: String| wanted.is_empty() || wanted.contains(&name);
    let root = Path::new(env!("CARGO_TARGET_TMPDIR"));
    apps::measure_all(&root.join("locate-apps"), |name| is_wanted(name.to_owned()));
    if !wanted.is_empty() && wanted.iter().all(|name| name.starts_with("app")) {
        return;
    }
    let folder = root.join("locate");
    fs::create_dir_all(&folder).unwrap();
    let mut npm = Command::new("npm");
    npm.args(["install", "--silent", "--ignore-scripts", "--no-audit", "--prefix"]).arg(&folder);
    let of_projects = PROJECTS.iter().flat_map(|project| project.packages.iter().copied());
    let names = BTreeSet::from_iter(BUGS.iter().map(|bug| bug.bundle.package).chain(of_projects));
    assert!(npm.args(names).status().unwrap().success());
    let packages = &folder.join("node_modules");

    println!("| | Bug | Minifier | KB | Test runs | Named | Switch | Witness | Found |");
    println!("|--:|---|---|--:|--:|---|---|---|---|");
    let picked = BUGS.iter().enumerate().filter(|(at, _)| is_wanted(at.to_string()));
    let found = Vec::from_iter(picked.map(|(number, bug)| measure(number, bug, packages)));
    for project in PROJECTS.iter().filter(|it| is_wanted(it.name.to_owned())) {
        measure_project(project, packages);
    }
    println!("\n{} of {} bugs found", found.iter().filter(|it| **it).count(), found.len());
}

/// A project's folder, in which programs find the packages.
struct Folder<'a> {
    path: TempDir,
    packages: &'a Path,
}

impl Folder<'_> {
    fn file(&self, name: &str) -> PathBuf {
        self.path.path().join(name)
    }

    fn run(&self, program: &str, arguments: &[&str]) -> Output {
        let mut command = Command::new(program);
        command.args(arguments).env("NODE_PATH", self.packages).current_dir(&self.path);
        command.output().unwrap()
    }

    fn locate(&self, file: &str, test: &str, flags: &str) -> Value {
        let mut arguments = vec!["locate", file, "--test", test, "--mangle", "--json"];
        arguments.extend(flags.split(' '));
        let output = self.run(env!("CARGO_BIN_EXE_minifier_fuzz"), &arguments);
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| {
            eprintln!(
                "{}",
                String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or_default()
            );
            Value::Null
        })
    }
}

fn culprits(answer: &Value) -> impl Iterator<Item = &Value> {
    answer["culprits"].as_array().into_iter().flatten()
}

fn names(answer: &Value) -> Vec<&str> {
    culprits(answer).filter_map(|it| it["name"].as_str()).collect()
}

/// Prints a row that starts with `start`, and says whether the bug counts as found.
fn report(start: &str, bytes: usize, answer: &Value, is_right: bool) -> bool {
    let runs = answer["test_runs"].as_u64().unwrap_or_default();
    let (first, is_found) = (&answer["culprits"][0], is_right && runs <= MAX_TEST_RUNS);
    let yes = |holds: bool| if holds { "yes" } else { "no" };
    println!(
        "| {start} | {} | {runs} | {} | {} | {} | {} |",
        bytes / 1000,
        names(answer).join(", "),
        first["switch"].as_str().unwrap_or_default(),
        yes(first["finding"].is_string()),
        yes(is_found),
    );
    is_found
}

/// The bundle with the bug's functions at random places, and the lines that they are on.
fn plant(seed: u64, bug: &Bug, packages: &Path) -> (String, Vec<u64>) {
    let mut text = fs::read_to_string(packages.join(bug.bundle.file)).unwrap();
    let mut rng = Pcg64Mcg::seed_from_u64(seed);
    for code in bug.functions.iter().chain([&"globalThis.planted = planted;"]) {
        let places: Vec<usize> = text.match_indices(bug.bundle.anchor).map(|it| it.0).collect();
        text.insert_str(*places.choose(&mut rng).unwrap(), &format!("\n\t{code}"));
    }
    let line = |code: &&str| 1 + text[..text.find(code).unwrap()].matches('\n').count() as u64;
    let lines = bug.functions.iter().map(line).collect();
    (text, lines)
}

/// Whether a minifier goes wrong may depend on the order of functions, so a bug that does not show
/// is planted again elsewhere.
fn measure(number: usize, bug: &Bug, packages: &Path) -> bool {
    let mut seeds = (number as u64..).step_by(BUGS.len()).take(MAX_PLANTINGS);
    seeds.find_map(|seed| measure_at(seed, number, bug, packages)).expect("the bug shows")
}

fn measure_at(seed: u64, number: usize, bug: &Bug, packages: &Path) -> Option<bool> {
    let (bundle, planted_lines) = plant(seed, bug, packages);
    let folder = Folder { path: tempfile::tempdir().unwrap(), packages };
    let Bug { bundle: bugs::Bundle { work, .. }, call, .. } = bug;
    let driver = format!(
        "const it = require('./bundle.cjs'); console.log(JSON.stringify([{work}, {call}]));"
    );
    fs::write(folder.file("bundle.cjs"), &bundle).unwrap();
    fs::write(folder.file("driver.cjs"), driver).unwrap();
    let expected = folder.run("node", &["driver.cjs"]);
    assert!(expected.status.success(), "{}", String::from_utf8_lossy(&expected.stderr));
    fs::write(folder.file("expected"), expected.stdout).unwrap();

    let answer = folder.locate("bundle.cjs", "node driver.cjs | cmp - expected", bug.flags);
    if answer["culprits"].as_array().is_some_and(Vec::is_empty) {
        return None;
    }
    let is_right =
        bug.culprits.iter().all(|name| names(&answer).iter().any(|it| it.contains(name)))
            && culprits(&answer).all(|it| planted_lines.iter().any(|line| it["line"] == *line));
    let start = format!("{number} | {} | {}", bug.name, bug.flags.split(' ').nth(1).unwrap());
    Some(report(&start, bundle.len(), &answer, is_right))
}

fn measure_project(project: &Project, packages: &Path) {
    let folder = Folder { path: tempfile::tempdir().unwrap(), packages };
    assert!(folder.run("sh", &["-ec", project.setup]).status.success());
    let (old, new) = project.rewrite;
    let text = fs::read_to_string(folder.file(project.file)).unwrap().replace(old, new);
    fs::write(folder.file(project.file), &text).unwrap();
    let answer = folder.locate(project.file, project.test, "--minifier oxc");
    let start = format!("{} | in {} | oxc", project.name, project.packages[0]);
    report(&start, text.len(), &answer, names(&answer) == [project.culprit]);
}
