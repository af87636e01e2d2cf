//! Plants real bugs in real bundles and counts those that `locate` finds. It needs npm.
//! `cargo bench --bench locate -- NUMBER...` picks bugs.

mod bugs;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;
use serde_json::Value;

use self::bugs::{BUGS, Bug};

const MAX_TEST_RUNS: u64 = 40;

fn main() {
    let wanted: Vec<usize> = std::env::args().filter_map(|it| it.parse().ok()).collect();
    let packages = Path::new(env!("CARGO_TARGET_TMPDIR")).join("locate");
    fs::create_dir_all(&packages).unwrap();
    let mut npm = Command::new("npm");
    npm.args(["install", "--silent", "--ignore-scripts", "--no-audit", "--prefix"]).arg(&packages);
    let names: BTreeSet<&str> = BUGS.iter().map(|bug| bug.bundle.package).collect();
    assert!(npm.args(names).status().unwrap().success());

    println!("| | Bug | Minifier | KB | Test runs | Named | Switch | Witness | Found |");
    println!("|--:|---|---|--:|--:|---|---|---|---|");
    let picked = BUGS.iter().enumerate().filter(|(at, _)| wanted.is_empty() || wanted.contains(at));
    let found: Vec<bool> =
        picked.map(|(number, bug)| measure(number, bug, &packages.join("node_modules"))).collect();
    println!("\n{} of {} found", found.iter().filter(|it| **it).count(), found.len());
}

/// The bundle with the bug's functions at random places, and the lines that they are on.
fn plant(number: usize, bug: &Bug, packages: &Path) -> (String, Vec<u64>) {
    let mut text = fs::read_to_string(packages.join(bug.bundle.file)).unwrap();
    let mut rng = Pcg64Mcg::seed_from_u64(number as u64);
    for code in bug.functions.iter().chain([&"globalThis.planted = planted;"]) {
        let places: Vec<usize> = text.match_indices(bug.bundle.anchor).map(|it| it.0).collect();
        text.insert_str(*places.choose(&mut rng).unwrap(), &format!("\n\t{code}"));
    }
    let line = |code: &&str| 1 + text[..text.find(code).unwrap()].matches('\n').count() as u64;
    let lines = bug.functions.iter().map(line).collect();
    (text, lines)
}

fn measure(number: usize, bug: &Bug, packages: &Path) -> bool {
    let (bundle, planted_lines) = plant(number, bug, packages);
    let project = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &[u8]| fs::write(project.path().join(name), text).unwrap();
    let run = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        command.args(arguments).env("NODE_PATH", packages).current_dir(&project).output().unwrap()
    };
    let Bug { bundle: bugs::Bundle { work, .. }, call, .. } = bug;
    let driver = format!(
        "const it = require('./bundle.cjs'); console.log(JSON.stringify([{work}, {call}]));"
    );
    write("bundle.cjs", bundle.as_bytes());
    write("driver.cjs", driver.as_bytes());
    let expected = run("node", &["driver.cjs"]);
    assert!(expected.status.success(), "{}", String::from_utf8_lossy(&expected.stderr));
    write("expected", &expected.stdout);

    let test = "node driver.cjs | cmp - expected";
    let mut arguments = vec!["locate", "bundle.cjs", "--test", test, "--mangle", "--json"];
    arguments.extend(bug.flags.split(' '));
    let output = run(env!("CARGO_BIN_EXE_minifier_fuzz"), &arguments);
    let answer: Value = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| {
        eprintln!("{}", String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or_default());
        Value::Null
    });
    let culprits = answer["culprits"].as_array().cloned().unwrap_or_default();
    let names: Vec<&str> = culprits.iter().filter_map(|it| it["name"].as_str()).collect();
    let runs = answer["test_runs"].as_u64().unwrap_or_default();
    let is_found = runs <= MAX_TEST_RUNS
        && bug.culprits.iter().all(|name| names.iter().any(|it| it.contains(name)))
        && culprits.iter().all(|it| planted_lines.iter().any(|line| it["line"] == *line));
    let first = &answer["culprits"][0];
    let yes = |holds: bool| if holds { "yes" } else { "no" };
    println!(
        "| {number} | {} | {} | {} | {runs} | {} | {} | {} | {} |",
        bug.name,
        bug.flags.split(' ').nth(1).unwrap(),
        bundle.len() / 1000,
        names.join(", "),
        first["switch"].as_str().unwrap_or_default(),
        yes(first["finding"].is_string()),
        yes(is_found),
    );
    is_found
}
