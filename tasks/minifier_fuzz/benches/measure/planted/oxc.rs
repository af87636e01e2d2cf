//! Places and grouping on mutants of oxc.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::Value;
use walkdir::WalkDir;

use super::killers::{OPTIONS, Survey, Worker, list};
use super::oxc_tree::{Guard, assemble};
use crate::tool::{Folder, Outcome};

const AT_A_TIME: usize = 5;

#[derive(Serialize, Deserialize)]
struct Mutant {
    guard: usize,
    /// The names and texts of programs that fail on it.
    killers: Vec<(String, String)>,
}

/// The tool, on the workspace that has the switches.
pub struct MutatedOxc {
    tree: PathBuf,
    cache: PathBuf,
}

impl MutatedOxc {
    /// Judges the programs in the folder `in`.
    pub fn run(&self, folder: &Folder, guards: &[usize], flags: &str) -> Result<Outcome, String> {
        let guards = list(guards);
        let minifier = format!("--minifier 'oxc@{}'", self.tree.display());
        folder.try_run(
            &format!("--corpus in -j1 --timeout-ms 2000 {OPTIONS} {minifier} {flags}"),
            &[("PLANTED_GUARDS", &guards), ("MINIFIER_FUZZ_CACHE", self.cache.to_str().unwrap())],
        )
    }

    /// Builds it, which removes older builds.
    pub fn worker(&self) -> PathBuf {
        let folder = Folder::new();
        folder.write("in/a.js", "1");
        self.run(&folder, &[], "").unwrap();
        let files = WalkDir::new(&self.cache).max_depth(4).into_iter().flatten();
        let mut records = files.filter(|entry| entry.file_name() == "build.json");
        records.next().unwrap().path().with_file_name("oxc-worker")
    }
}

pub fn measure() {
    let workplace = super::workplace();
    let oxc = MutatedOxc { tree: workplace.join("oxc"), cache: workplace.join("cache") };
    let guards = assemble(&oxc.tree);
    let mutants = find_mutants(&oxc, &guards, &workplace.join("mutants.json"));
    let files: BTreeSet<&str> = mutants.iter().map(|it| &*guards[it.guard].file).collect();
    let programs: usize = mutants.iter().map(|it| it.killers.len()).sum();
    println!("{} mutants in {} files, {programs} programs.\n", mutants.len(), files.len());
    one_at_a_time(&oxc, &guards, &mutants);
    several_at_a_time(&oxc, &mutants);
}

/// The first mutants that some generated program kills.
fn find_mutants(oxc: &MutatedOxc, guards: &[Guard], kept: &Path) -> Vec<Mutant> {
    let count = super::count(100);
    let earlier = fs::read(kept).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let mut mutants: Vec<Mutant> = earlier.unwrap_or_default();
    if mutants.len() < count {
        let survey = Survey::take(oxc);
        let all = survey.guards_by_turns(guards).into_iter();
        let all = all.map(|guard| Mutant { guard, killers: survey.killers(guard) });
        let killed = all.filter(|mutant| !mutant.killers.is_empty());
        let killed = killed.inspect(|_| eprint!("."));
        mutants = killed.take(count).collect();
        fs::write(kept, serde_json::to_vec(&mutants).unwrap()).unwrap();
    }
    mutants.truncate(count);
    mutants
}

/// Each run starts from the project's stored findings.
fn one_at_a_time(oxc: &MutatedOxc, guards: &[Guard], mutants: &[Mutant]) {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../findings");
    let (mut hidden, mut placed, mut first) = (0, 0, 0);
    let mut by_findings = BTreeMap::<usize, usize>::new();
    for mutant in mutants {
        let (folder, guard) = (Folder::new(), &guards[mutant.guard]);
        folder.copy(&stored, "findings");
        mutant.killers.iter().for_each(|(name, text)| folder.write(&format!("in/{name}"), text));
        let name = format!("{}:{} {}", guard.file, guard.line, guard.function);
        let run = match oxc.run(&folder, &[mutant.guard], "") {
            Ok(run) => run,
            Err(errors) => {
                println!("{name}: inconclusive, which counts as a miss: {}", errors.trim());
                continue;
            }
        };
        let is_stored = |finding: &&Value| stored.join(finding["id"].as_str().unwrap()).exists();
        let (old, new): (Vec<_>, Vec<_>) = run.list("findings").iter().partition(is_stored);
        // A maintainer starts with the finding that was hit most.
        let main = new.iter().min_by_key(|finding| -finding["count"].as_i64().unwrap());
        let places = main.and_then(|finding| finding["blame"]["places"].as_array());
        let rank = places.and_then(|places| places.iter().position(|place| guard.is_at(place)));
        hidden += usize::from(!old.is_empty());
        placed += usize::from(rank.is_some_and(|rank| rank < 3));
        first += usize::from(rank == Some(0));
        *by_findings.entry(new.len()).or_default() += 1;
        let rank = rank.map_or("none".to_owned(), |rank| (rank + 1).to_string());
        let old: Vec<_> = old.iter().map(|finding| finding["id"].to_string()).collect();
        let (programs, new) = (mutant.killers.len(), new.len());
        println!("{name}: {programs} programs, {new} findings, place {rank} {}", old.join(" "));
    }
    println!("\nCounted under a stored finding: {hidden} of {}.", mutants.len());
    println!("Mutants by their number of findings: {by_findings:?}.");
    println!("The function is among the first three places for {placed}, and first for {first}.");
}

/// With all of a group planted, its mutants' programs run one mutant after another into one
/// folder. So each run shows which findings that mutant's failures count under.
fn several_at_a_time(oxc: &MutatedOxc, mutants: &[Mutant]) {
    let (mut findings, mut mixed, mut bugs, mut bugs_mixed) = (0, 0, 0, 0);
    let worker = oxc.worker();
    for group in mutants.chunks(AT_A_TIME) {
        let folder = Folder::new();
        let planted: Vec<usize> = group.iter().map(|mutant| mutant.guard).collect();
        let mut bugs_by_finding = BTreeMap::<String, BTreeSet<usize>>::new();
        for mutant in group {
            let _ = fs::remove_dir_all(folder.path("in"));
            // The cause of a failure is known only if the others leave its output alone.
            let [mut alone, mut together] =
                [&[mutant.guard], &planted[..]].map(|guards| Worker::mutant(&worker, guards));
            for (name, text) in &mutant.killers {
                if alone.minify(name, text) == together.minify(name, text) {
                    folder.write(&format!("in/{name}"), text);
                }
            }
            let Ok(run) = oxc.run(&folder, &planted, "") else { continue };
            for finding in run.list("findings") {
                bugs_by_finding.entry(finding["id"].to_string()).or_default().insert(mutant.guard);
            }
        }
        let shared = Vec::from_iter(bugs_by_finding.values().filter(|guards| guards.len() > 1));
        shared.iter().for_each(|guards| println!("Guards in one finding: {guards:?}"));
        findings += bugs_by_finding.len();
        mixed += shared.len();
        bugs += BTreeSet::from_iter(bugs_by_finding.values().flatten()).len();
        bugs_mixed += BTreeSet::from_iter(shared.into_iter().flatten()).len();
    }
    println!("\n{AT_A_TIME} at a time, {mixed} of {findings} findings hold more than one bug.");
    println!("They hold {bugs_mixed} of the {bugs} bugs that had a program to themselves.");
}
