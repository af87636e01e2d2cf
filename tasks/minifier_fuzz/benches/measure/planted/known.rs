//! Does a stored finding hide a new bug, and does a new bug get one finding and the right place?

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::terser::{BASE, Guard};
use crate::hosts::sound_programs;
use crate::tool::{Folder, Outcome};

const NEXT: &str = "terser@5.51.5";
const BUNDLE: &str = "node_modules/terser/dist/bundle.min.js";
/// Each second bug stands beside this many known ones, in both orders.
const KNOWN_FOR_EACH: usize = 20;
const SECOND_BUGS: usize = 5;

fn stored() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../findings")
}

fn is_known(finding: &Value) -> bool {
    finding["status"] != "new"
}

fn in_function(source: &str) -> String {
    format!("(function () {{\n{source}\n}})();\n")
}

/// A folder with Terser as released, and a copy without its guards that calls itself the next release.
struct Planted {
    folder: Folder,
    guards: Vec<Guard>,
}

impl Planted {
    fn new() -> Self {
        let planted = Self { folder: Folder::new(), guards: Guard::all() };
        let folder = &planted.folder;
        folder.write("a.js", "console.log(1);");
        planted.run(&format!("check a.js --minifier {BASE}"));
        let (base, next) = (format!("cache/{BASE}"), format!("cache/{NEXT}"));
        folder.copy(&folder.path(&base), &next);
        let change = |file: &str, change: &dyn Fn(String) -> String| {
            let file = format!("{next}/{file}");
            folder.write(&file, &change(folder.read(&file).unwrap()));
        };
        change(BUNDLE, &|text| planted.guards.iter().fold(text, |text, it| it.remove_from(&text)));
        change("node_modules/terser/package.json", &|text| text.replace("5.51.4", "5.51.5"));
        planted
    }

    fn local() -> String {
        format!("terser@./cache/{NEXT}/node_modules/terser")
    }

    fn run(&self, line: &str) -> Outcome {
        let cache = self.folder.path("cache");
        let variables = [("MINIFIER_FUZZ_CACHE", cache.to_str().unwrap())];
        self.folder.try_run(line, &variables).unwrap_or_else(|errors| panic!("{line}: {errors}"))
    }

    /// The files in `corpus` that get `verdict` from `minifier`.
    fn with_verdict(&self, corpus: &str, minifier: &str, verdict: &str) -> Vec<String> {
        let line = format!("--corpus {corpus} --minifier '{minifier}' --no-shrink --out scratch");
        self.run(&line).cases_with(verdict)
    }

    /// A copy of this project's findings.
    fn findings(&self, name: &str) -> String {
        self.folder.copy(&stored(), name);
        format!("--out {name}")
    }
}

/// Each guard's witness as it is, in a function, and between generated programs.
pub fn planted_bugs() {
    let (planted, hosts) = (Planted::new(), sound_programs(40));
    let Planted { folder, guards } = &planted;
    for (number, Guard { witness, .. }) in guards.iter().enumerate() {
        let buried = hosts[2 * number..][..2].join(&in_function(witness));
        for (form, text) in [witness, &in_function(witness), &buried].iter().enumerate() {
            folder.write(&format!("all/{number}-{form}.js"), text);
        }
    }
    let failing = planted.with_verdict("all", NEXT, "failed");
    for name in
        planted.with_verdict("all", BASE, "equivalent").iter().filter(|it| failing.contains(it))
    {
        folder.write(&format!("in/{name}"), &folder.read(&format!("all/{name}")).unwrap());
    }
    let terser = folder.read(&format!("cache/{NEXT}/{BUNDLE}")).unwrap();
    for (build, minifier) in [("local", &*Planted::local()), ("release", NEXT), ("replayed", NEXT)]
    {
        let out = planted.findings(build);
        if build == "replayed" {
            let ids = fs::read_dir(folder.path(build)).unwrap().map(|it| it.unwrap().file_name());
            let own =
                ids.map(|it| it.into_string().unwrap()).filter(|it| it.starts_with("terser-"));
            planted
                .run(&format!("replay {} --minifier {NEXT} {out}", Vec::from_iter(own).join(" ")));
        }
        let run = planted.run(&format!("--corpus in --minifier {minifier} {out}"));
        let (old, new): (Vec<_>, Vec<_>) = run.list("findings").iter().partition(|it| is_known(it));
        let (mut once, mut placed, mut mixed) = (0, 0, 0);
        for (number, guard) in guards.iter().enumerate() {
            let is_own = |name: &str| name.starts_with(&format!("{number}-"));
            let own =
                Vec::from_iter(new.iter().filter(|it| is_own(it["origin"].as_str().unwrap())));
            let programs = run.cases_with("failed").iter().filter(|it| is_own(it)).count() as u64;
            let places =
                own.iter().take(1).flat_map(|it| it["blame"]["places"].as_array().unwrap());
            let is_placed = places.take(3).any(|it| is_in_function_of(guard, &terser, it));
            once += usize::from(own.len() == 1);
            placed += usize::from(is_placed);
            mixed += own.iter().filter(|it| it["count"].as_u64() > Some(programs)).count();
            if build == "local" {
                println!(
                    "`{}`: {programs} programs, {} findings, placed: {is_placed}",
                    guard.guard,
                    own.len()
                );
            }
        }
        println!(
            "{build}: {} programs; {} stored findings took any; one finding for {once} of {} bugs; \
             {mixed} of {} findings hold another's program; {placed} placed.",
            run.json["failed"],
            old.len(),
            guards.len(),
            new.len()
        );
    }
}

/// Whether `place` is in the same top-level function or method as the guard. Terser starts those
/// at the margin.
fn is_in_function_of(guard: &Guard, terser: &str, place: &Value) -> bool {
    let start_before = |line: usize| {
        let lines = Vec::from_iter(terser.lines().take(line));
        lines.iter().rposition(|it| it.starts_with(|first: char| first.is_alphabetic()))
    };
    start_before(guard.line_in(terser)) == start_before(place["line"].as_u64().unwrap() as usize)
}

/// The stored witnesses of `minifier` that need no options, by id, each in a function.
fn witnesses(minifier: &str) -> Vec<(String, String)> {
    let folders = BTreeSet::from_iter(fs::read_dir(stored()).unwrap().map(|it| it.unwrap().path()));
    let read = |folder: &PathBuf| {
        let finding: Value =
            serde_json::from_slice(&fs::read(folder.join("finding.json")).ok()?).ok()?;
        let source = finding["case"]["source"].as_str()?;
        (finding["minifier"] == minifier && finding["failure"]["kind"] == "wrong-value")
            .then(|| (finding["id"].as_str().unwrap().to_owned(), in_function(source)))
    };
    folders.iter().filter_map(read).collect()
}

/// A known bug and a second one in one program, on each kind of build.
pub fn pairs() {
    let planted = Planted::new();
    let folder = &planted.folder;
    let failing = |minifier: &str, programs: Vec<(String, String)>| {
        let _ = fs::remove_dir_all(folder.path("alone"));
        programs.iter().for_each(|(id, text)| folder.write(&format!("alone/{id}.js"), text));
        let failed = planted.with_verdict("alone", minifier, "failed");
        Vec::from_iter(programs.into_iter().filter(|(id, _)| failed.contains(&format!("{id}.js"))))
    };
    let measure = |kind: &str,
                   minifier: &str,
                   known: &[(String, String)],
                   second: &[(String, String)]| {
        let (mut pairs, mut hidden) = (0, 0);
        for (id, text) in &second[..SECOND_BUGS] {
            let (corpus, out) = (format!("pairs/{kind}-{id}"), format!("out/{kind}-{id}"));
            folder.copy(&if kind == "cmd" { folder.path("of-cmd") } else { stored() }, &out);
            let _ = fs::remove_dir_all(folder.path(&format!("{out}/{id}")));
            for (other, beside) in known.iter().filter(|it| it.0 != *id).take(KNOWN_FOR_EACH) {
                folder.write(&format!("{corpus}/{other}-first.js"), &format!("{beside}{text}"));
                folder.write(&format!("{corpus}/{other}-last.js"), &format!("{text}{beside}"));
            }
            let run =
                planted.run(&format!("--corpus {corpus} --minifier '{minifier}' --out {out}"));
            let new = run.list("findings").iter().filter(|it| !is_known(it));
            let seen = new.map(|it| it["count"].as_u64().unwrap()).max().unwrap_or_default();
            pairs += run.json["cases"].as_u64().unwrap();
            hidden += run.json["cases"].as_u64().unwrap() - seen;
        }
        println!("{kind}: the second bug's finding is missing from {hidden} of {pairs} programs.");
    };

    // There the second bug is a stored one whose folder is removed.
    for (kind, minifier) in [("embedded", "oxc"), ("published", "swc@1.16.32")] {
        let bugs = failing(minifier, witnesses(minifier));
        measure(kind, minifier, &bugs, &Vec::from_iter(bugs.iter().rev().cloned()));
    }
    let guards = planted.guards.iter().enumerate();
    let guards = guards.map(|(at, it)| (format!("guard-{at}"), in_function(&it.witness))).collect();
    let local = Planted::local();
    measure("local", &local, &failing(&local, witnesses(BASE)), &failing(&local, guards));

    // The script stays the same, and the file that it reads gains the second bugs.
    let bug = |number: usize| (format!("{number}"), format!("console.log(+\"{number}\");\n"));
    let rule = |number: usize| format!("s/+\"{number}\"/0/\n");
    let (first, second) = (100..100 + KNOWN_FOR_EACH, 200..200 + SECOND_BUGS);
    let (command, known) = ("cmd:sh build.sh", Vec::from_iter(first.clone().map(bug)));
    folder.write("build.sh", "exec sed -f rules");
    folder.write("rules", &String::from_iter(first.clone().map(rule)));
    known.iter().for_each(|(id, text)| folder.write(&format!("first/{id}.js"), text));
    planted.run(&format!("--corpus first --minifier '{command}' --out of-cmd"));
    planted.run("mark --all accepted --out of-cmd");
    folder.write("rules", &String::from_iter(first.chain(second.clone()).map(rule)));
    measure("cmd", command, &known, &Vec::from_iter(second.map(bug)));
}
