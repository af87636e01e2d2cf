//! Real files as programs: their imports, and calls of their functions.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const INVERTING: &str = "--minifier 'cmd:sed s/===/!==/'";

fn package() -> Sandbox {
    Sandbox::with(&[
        ("node_modules/kinds/package.json", r#"{"main": "lib/kinds"}"#),
        ("node_modules/kinds/lib/kinds.js", "exports.of = (it) => typeof it; exports.data = require('../package.json');"),
        ("src/check.js", "const { of } = require('kinds');\nmodule.exports = (it) => of(it) === 'string';"),
        ("src/class.mjs", "import { of } from 'kinds'; import { one } from './one.mjs';
            export class Box { constructor(it) { this.it = it; } has(other) { return of(other) === of(one); } }"),
        ("src/mutate.cjs", "exports.mark = (node) => { if (node.type === 'Leaf') node.seen = true; };"),
        ("src/one.mjs", "export const one = 1;"),
        ("src/script.js", "function isNone(it) { return it === null; }"),
        ("src/write.cjs", "require('node:fs').writeFileSync('leak', String(process.platform === 'linux'));"),
    ])
}

fn verdicts(summary: &Value) -> Value {
    summary["results"].as_array().unwrap().iter().map(|it| it["verdict"].clone()).collect()
}

#[test]
fn a_wrong_comparison_is_caught_in_every_kind_of_file() {
    let sandbox = package();
    let summary = sandbox.json(&format!("--corpus src {INVERTING} --no-shrink"), 1);
    assert_eq!(
        verdicts(&summary),
        json!(["failed", "failed", "failed", "equivalent", "failed", "failed"])
    );
    assert!(!sandbox.path("leak").exists());
    assert_eq!(sandbox.json("--corpus src --mangle --out right", 0)["equivalent"], 6);
}

#[test]
fn a_finding_replays_without_the_package() {
    let sandbox = package();
    sandbox.json(&format!("check src/class.mjs {INVERTING} --no-shrink"), 1);
    for folder in ["src", "node_modules"] {
        std::fs::remove_dir_all(sandbox.path(folder)).unwrap();
    }
    let outcome = sandbox.run(&format!("replay {INVERTING}"));
    assert!(outcome.stdout.contains("still fails: 1"), "{outcome:?}");
}

#[test]
fn only_what_the_bug_needs_of_an_imported_file_is_stored() {
    let sandbox = Sandbox::with(&[
        ("config.json", r#"{"password": "hunter2", "mode": "strict", "nested": ["hunter2"]}"#),
        ("keys.js", "// hunter2\nexports.token = 'hunter2'; exports.isOn = () => 1;"),
        ("unneeded.cjs", "console.log(require('./config.json'), require('./keys.js'), -0);"),
        (
            "needed.cjs",
            "const config = require('./config.json'), keys = require('./keys.js');
            if (config.mode === 'strict' && keys.isOn() === 1) console.log(config, keys, -0);",
        ),
    ]);
    for (out, line) in ["unneeded.cjs", "needed.cjs", "needed.cjs --no-shrink"].iter().enumerate() {
        let flags = format!("{} --engine quickjs --out {out}", crate::sandbox::PLANTED);
        sandbox.json(&format!("check {line} {flags}"), 1);
        sandbox.json(&format!("replay {flags}"), 1);
        sandbox.json(&format!("report --out {out}"), 0);
        for entry in walkdir::WalkDir::new(sandbox.path(&out.to_string())).into_iter().flatten() {
            let text = std::fs::read_to_string(entry.path()).unwrap_or_default();
            assert!(!text.contains("hunter2"), "{line}: {}", entry.path().display());
        }
    }
}

#[test]
fn the_summary_says_how_much_ran() {
    let source = "exports.a = () => { return 1; };\nfunction unused() { first(); second(); }";
    let outcome = Sandbox::with(&[("a.cjs", source)]).run("check a.cjs");
    assert!(outcome.stdout.contains("2 of 4 statements"), "{outcome:?}");
}

#[test]
fn splicing_lifts_real_functions_out_of_their_files() {
    let padding = "// A file that is too long to be spliced as a whole.\n".repeat(500);
    let source =
        "const wanted = 'Leaf';\nexport function isLeaf(node) { return node.type === wanted; }";
    let sandbox = Sandbox::with(&[("lib/a.mjs", &format!("{padding}import 'absent';\n{source}"))]);
    let summary = sandbox.json(&format!("--splice lib --seeds 0..10 {INVERTING} --no-shrink"), 1);
    assert!(summary["failed"].as_u64().unwrap() >= 5, "{summary}");
    sandbox.json("generate --splice lib --seeds 0..2 --out made", 0);
    let [first, second] = ["made/0.js", "made/1.js"].map(|name| sandbox.read(name));
    assert!(first != second && first.contains("function isLeaf") && !first.contains("absent"));
}

#[test]
fn a_witness_makes_its_own_calls() {
    let sandbox = package();
    sandbox.write("src/default.mjs", "export default (it) => it === 1;");
    for file in ["default.mjs", "mutate.cjs", "script.js"] {
        let summary = sandbox.json(&format!("check src/{file} {INVERTING} --out {file}"), 1);
        let finding = &summary["findings"][0];
        let stored =
            sandbox.read_json(&format!("{file}/{}/finding.json", finding["id"].as_str().unwrap()));
        assert!(finding["source"].as_str().unwrap().contains("console.log("), "{finding}");
        assert!(stored["case"].is_object() && stored["case"]["package"].is_null(), "{stored}");
    }
}

#[test]
fn a_loop_that_waits_on_a_stand_in_does_not_hide_the_rest() {
    let source = "const fs = require('fs');
        exports.drain = () => { while (fs.readSync()); }; exports.isOne = (it) => it === 1;";
    let sandbox = Sandbox::with(&[("a.cjs", source)]);
    assert_eq!(sandbox.json(&format!("check a.cjs {INVERTING} --no-shrink"), 1)["failed"], 1);
}

#[test]
fn a_file_that_dies_while_it_loads_is_no_pass() {
    let sandbox = Sandbox::with(&[("a.cjs", "JSON.parse(require('fs').readFileSync('a'));")]);
    assert_eq!(sandbox.json("check a.cjs", 3)["skipped"], 1);
}

#[test]
fn the_exports_of_a_module_that_threw_are_not_compared() {
    let files = [("a.mjs", "export let a = null.b;"), ("b.mjs", "export let a = 1; let b = a.b;")];
    let minifier = "--minifier 'cmd:sed -e s/let/var/ -e s/1/2/' --no-shrink";
    let summary = Sandbox::with(&files).json(&format!("check a.mjs b.mjs {minifier}"), 1);
    assert_eq!(verdicts(&summary), json!(["equivalent", "failed"]));
}
