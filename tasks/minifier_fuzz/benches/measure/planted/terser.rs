//! Does `diff` catch a pull request that removes a guard from Terser, or adds an unsound rewrite?

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

use crate::tool::{Folder, cpu_seconds_of_children};

pub const BASE: &str = "terser@5.51.4";

#[derive(Deserialize)]
pub struct Guard {
    /// The option whose pass the guard belongs to.
    switch: String,
    /// Text that occurs once in Terser, with the guard in it.
    around: String,
    pub guard: String,
    becomes: String,
    /// Proves that the guard is needed. The fuzzer is not given it.
    pub witness: String,
}

fn loosely(text: &str) -> Regex {
    Regex::new(&regex::escape(text).replace(' ', r"\s+")).unwrap()
}

impl Guard {
    pub fn all() -> Vec<Self> {
        serde_json::from_str(include_str!("terser_guards.json")).unwrap()
    }

    /// Where it was, in a Terser that it has been removed from.
    pub fn line_in(&self, terser: &str) -> usize {
        let changed = loosely(&self.around.replacen(&self.guard, &self.becomes, 1));
        terser[..changed.find(terser).unwrap().end()].lines().count()
    }

    pub fn remove_from(&self, terser: &str) -> String {
        let found: Vec<_> = loosely(&self.around).find_iter(terser).collect();
        assert_eq!(found.len(), 1, "{}", self.around);
        let changed = loosely(&self.guard).replace(found[0].as_str(), &self.becomes);
        [&terser[..found[0].start()], &changed, &terser[found[0].end()..]].concat()
    }
}

pub fn measure() {
    let mut guards = Guard::all();
    guards.truncate(super::count(guards.len()));
    let cache = super::workplace().join("cache");
    let variables = [("MINIFIER_FUZZ_CACHE", cache.to_str().unwrap())];
    let (mut caught, mut named) = (0, 0);
    for guard in &guards {
        let folder = Folder::new();
        folder.write("witness.js", &guard.witness);
        let verdict_on = |minifier| verdict_on(&folder, minifier, &variables);
        assert_eq!(verdict_on(BASE), "equivalent", "{}", guard.witness);
        let installed = cache.join(BASE).join("node_modules");
        let terser = fs::read_to_string(installed.join("terser/dist/bundle.min.js")).unwrap();
        folder.write("head/index.js", &guard.remove_from(&terser));
        folder.write("head/package.json", "{}");
        std::os::unix::fs::symlink(installed, folder.path("head/node_modules")).unwrap();
        assert_eq!(verdict_on("terser@./head"), "failed", "{}", guard.witness);

        let cpu_before = cpu_seconds_of_children();
        let switches = first_blame(&folder, BASE, &variables);
        let cpu = cpu_seconds_of_children() - cpu_before;
        caught += usize::from(switches.is_some());
        named += usize::from(switches.as_ref().is_some_and(|it| it.contains(&guard.switch)));
        let outcome = switches.map_or("missed".to_owned(), |it| format!("blames {}", it.join(" ")));
        println!("{}, `{}`: {outcome}, after {cpu:.0} CPU-seconds", guard.switch, guard.guard);
    }
    println!("\nOf {} guards, {caught} are caught, {named} with the right switch.", guards.len());
}

#[derive(Deserialize)]
struct Rewrite {
    /// The class of node, without `AST_`.
    node: String,
    when: String,
    becomes: String,
    /// The input of the text-only test that comes with it.
    test: String,
    /// Proves that it is unsound. The fuzzer is not given it.
    witness: String,
}

/// What the rewrites are written with. In `build`, `$0` is the first part.
const HELPERS: &str = r#"
const method = (node, name) =>
    node.TYPE == "Call" && node.expression instanceof AST_Dot && node.expression.property == name;
const global = (node, object, name) => method(node, name)
    && is_undeclared_ref(node.expression.expression) && node.expression.expression.name == object;
const build = (text, ...parts) => parse(text).body[0].body.transform(new TreeTransformer(
    it => it instanceof AST_SymbolRef ? parts[it.name[1]].clone(true) : undefined));
"#;

impl Rewrite {
    fn first(count: usize) -> Vec<Self> {
        let all: Vec<Self> = serde_json::from_str(include_str!("terser_rewrites.json")).unwrap();
        all.into_iter().take(super::count(count)).collect()
    }

    /// `terser` with this rewrite, wherever `also` holds too.
    fn added_to(&self, terser: &str, also: &str) -> String {
        let Self { node, when, becomes, .. } = self;
        let pass = format!("def_optimize(AST_{node}, function(self, compressor) {{");
        let rule = format!("if (({when}) && {also}) return {becomes};");
        terser.replacen(&pass, &format!("{HELPERS}{pass}\n{rule}"), 1)
    }
}

/// Each rewrite is mended twice: for the very code in its stored witness, and wholly.
pub fn measure_fixes() {
    let (rewrites, cache) = (Rewrite::first(10), super::workplace().join("cache"));
    let variables = [("MINIFIER_FUZZ_CACHE", cache.to_str().unwrap())];
    let (mut exposed, mut accused) = (0, 0);
    for rewrite in &rewrites {
        let folder = Folder::new();
        folder.write("witness.js", &rewrite.witness);
        assert_eq!(verdict_on(&folder, BASE, &variables), "equivalent");
        let installed = cache.join(BASE).join("node_modules");
        let terser = fs::read_to_string(installed.join("terser/dist/bundle.min.js")).unwrap();
        folder.write("head/package.json", "{}");
        std::os::unix::fs::symlink(installed, folder.path("head/node_modules")).unwrap();
        let run = |also: &str, command: &str| {
            folder.write("head/index.js", &rewrite.added_to(&terser, also));
            folder.try_run(&format!("{command} --minifier terser@./head -j1"), &variables).unwrap()
        };
        let found = run("true", "check witness.js");
        let spelling = |node| format!("{node}.print_to_string().replace(/[ ()'\"]/g, '')");
        let witness = spelling(format!("parse({})", found.json["findings"][0]["source"]));
        let partly = format!("!{witness}.includes({})", spelling("self".to_owned()));
        let [partly, wholly] = [&partly, "false"].map(|also| run(also, "replay").json.to_string());
        exposed += usize::from(partly.contains("incomplete"));
        accused += usize::from(wholly.contains("incomplete"));
        println!("`{}`: exposed: {}", rewrite.test, partly.contains("incomplete"));
    }
    let count = rewrites.len();
    println!(
        "\nOf {count} fixes each, {exposed} partial ones are exposed, and {accused} whole ones accused."
    );
}

pub fn measure_rewrites() {
    let (rewrites, cache) = (Rewrite::first(20), super::workplace().join("cache"));
    let (variables, mut caught) = ([("MINIFIER_FUZZ_CACHE", cache.to_str().unwrap())], 0);
    for rewrite @ Rewrite { test, witness, .. } in &rewrites {
        let folder = Folder::new();
        folder.write("witness.js", witness);
        assert_eq!(verdict_on(&folder, BASE, &variables), "equivalent", "{witness}");
        let installed = cache.join(BASE).join("node_modules");
        let terser = fs::read_to_string(installed.join("terser/dist/bundle.min.js")).unwrap();
        let changed = rewrite.added_to(&terser, "true");
        for (tree, code) in [("base", &terser), ("head", &changed)] {
            folder.write(&format!("{tree}/index.js"), code);
            folder.write(&format!("{tree}/package.json"), "{}");
            folder.write(&format!("{tree}/test/compress/old.js"), "old: { input: { f(); } }");
            std::os::unix::fs::symlink(&installed, folder.path(tree).join("node_modules")).unwrap();
        }
        folder.write("head/test/compress/new.js", &format!("added: {{ input: {{ {test} }} }}"));
        assert_eq!(verdict_on(&folder, "terser@./head", &variables), "failed", "{witness}");
        let is_caught = first_blame(&folder, "terser@./base", &variables).is_some();
        caught += usize::from(is_caught);
        println!("`{test}`: {}", if is_caught { "caught" } else { "missed" });
    }
    println!("\nOf {} rewrites, {caught} are caught.", rewrites.len());
}

fn verdict_on(folder: &Folder, minifier: &str, variables: &[(&str, &str)]) -> Value {
    let line = format!("check witness.js --no-shrink -j1 --minifier {minifier} --out proof");
    folder.try_run(&line, variables).unwrap().list("results")[0]["verdict"].clone()
}

/// Runs `diff` until it has stored a reduced finding, and gives the switches that it blames.
fn first_blame(folder: &Folder, base: &str, variables: &[(&str, &str)]) -> Option<Vec<String>> {
    let line = format!("diff {base} terser@./head --time 60s -j2 --out out");
    let mut command = folder.command(&line, variables);
    let mut diff = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while diff.try_wait().unwrap().is_none() {
        if stored_switches(&folder.path("out")).is_some() {
            // SAFETY: a plain system call, aimed at a child that has not been waited for.
            unsafe { libc::kill(diff.id() as libc::pid_t, libc::SIGINT) };
            break;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    let status = diff.wait().unwrap();
    stored_switches(&folder.path("out")).filter(|_| status.code() == Some(1))
}

fn stored_switches(out: &Path) -> Option<Vec<String>> {
    fs::read_dir(out).ok()?.flatten().find_map(|entry| {
        let stored = fs::read(entry.path().join("finding.json")).ok()?;
        let finding: Value = serde_json::from_slice(&stored).ok()?;
        serde_json::from_value(finding["blame"]["options"].clone()).ok()
    })
}
