//! Bundlers as things under test: graphs, their verdicts, and what is stored of them.

use crate::sandbox::{Outcome, Sandbox, column};

const ROLLUP: &str = "rollup@4.57.1";
/// Has Rollup's API, and copies each file as a chunk of its own after `EDIT` has changed it.
const COPIER: &str = "const fs = require('fs');
    const chunk = (fileName) => ({ fileName, code: fs.readFileSync(fileName, 'utf8').EDIT });
    exports.rollup = async () => ({
      generate: async () => ({ output: fs.readdirSync('.').filter((it) => it.endsWith('.mjs')).map(chunk) }),
      close() {},
    });";

fn with_copier(edit: &str, files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(files);
    sandbox.write("copier/package.json", r#"{"main": "lib.js"}"#);
    sandbox.write("copier/lib.js", COPIER.replace("EDIT", edit));
    sandbox
}

#[test]
fn a_graph_is_a_folder_and_flags_that_do_not_fit_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --graphs --seeds 0..20 --out graphs").text(0);
    assert!((0..20).all(|seed| sandbox.path(&format!("graphs/{seed}/entry.mjs")).is_file()));
    sandbox.run("--graphs --minifier oxc").assert_error(2, "needs a --bundler");
    sandbox.run("--bundler rollup --scopes").assert_error(2, "a bundler takes --graphs");
    sandbox.run("--bundler rollup --invariants").assert_error(2, "is for minifiers");
    sandbox.run("--bundler parcel").assert_error(2, "use rolldown, rollup");
}

#[test]
#[ignore = "needs Node.js"]
fn a_wrong_bundle_is_reduced_stored_with_its_files_and_replayed() {
    let sandbox = with_copier(
        "replace(/export (let|var)(.*)-0/, 'export $1$2 0')",
        &[
            ("my app/package.json", r#"{"type": "module", "token": "secret"}"#),
            (
                "my app/main.js",
                "\u{feff}import { zero } from './lib/index.js';\r\nimport './lib/noise.js';\r\nconsole.log(zero);",
            ),
            ("my app/lib/index.js", "export * from '../values.js';"),
            ("my app/lib/noise.js", "console.log('noise');"),
            ("my app/values.js", "export let zero = -0;"),
        ],
    );
    let summary = sandbox.json("check 'my app/main.js' --bundler rollup@./copier", 1);
    let id = column(&summary["findings"], "id")[0];
    assert!(sandbox.list(&format!("findings/{id}/reduced"), "").len() <= 2, "{summary:#}");
    assert!(!sandbox.read(&format!("findings/{id}/finding.json")).contains("secret"));
    assert!(sandbox.read(&format!("findings/{id}/issue.md")).contains("Link To Reproduction"));
    let again = format!("check findings/{id}/reduced/entry.mjs --bundler rollup@./copier");
    assert_eq!(column(&sandbox.json(&again, 1)["findings"], "id"), [id]);
}

#[test]
#[ignore = "needs Node.js"]
fn a_name_that_trips_a_bundler_is_one_bug_by_any_route_and_hides_no_other() {
    let sandbox = with_copier(
        "replace('let odd = 1', 'let odd = 2').replace('-0', '0')",
        &[
            ("a.mjs", "export let odd = 1;"),
            ("first.mjs", "import { odd } from './a.mjs'; console.log(odd);"),
            ("second.mjs", "console.log(Object.entries(await import('./a.mjs')));"),
            ("both.mjs", "import * as a from './a.mjs'; console.log(a['odd']); console.log(-0);"),
        ],
    );
    let check = |file: &str, status| {
        let summary = sandbox.json(&format!("check {file} --bundler rollup@./copier"), status);
        column(&summary["findings"], "id").len()
    };
    assert_eq!(check("first.mjs", 1), 1);
    sandbox.run("mark --all accepted").text(0);
    assert_eq!([check("second.mjs", 0), check("both.mjs", 1)], [1, 2]);
}

#[test]
#[ignore = "needs Node.js"]
fn a_bundler_that_loops_hangs() {
    let sandbox = with_copier("replace('loop', () => { for (;;); })", &[("entry.mjs", "'loop'")]);
    let line = "check entry.mjs --bundler rollup@./copier --timeout-ms 300 --no-shrink";
    assert_eq!(column(&sandbox.json(line, 1)["results"], "reason"), ["hang"]);
}

#[test]
#[ignore = "needs Node.js and npm"]
fn what_a_bundler_may_change_is_assumed() {
    let library = "export function self() { return typeof this; } export let x = 1;";
    let cases = [
        ("import * as a from '../a.mjs'; console.log(a.self());", "namespace-this-unused"),
        (
            "import * as a from '../a.mjs'; console.log(Object.getPrototypeOf(a));",
            "plain-namespaces",
        ),
        (
            "import { count, add } from '../b.cjs'; add(); console.log(count);",
            "commonjs-exports-settled",
        ),
        ("import self from '../c.cjs'; console.log(self);", "strict-commonjs"),
        ("import { y } from '../f.mjs'; console.log(y); import('../f.mjs');", "chunk-order-unseen"),
        ("console.log((await import('../a.mjs', {})).x);", "loader-unseen"),
        ("import { x } from '../a.mjs'; console.log(x);", ""),
        ("console.log((await import('../g.json', { with: { type: 'json' } })).default);", ""),
        ("console.log((await import('../g.json', { with: {} })).default);", "loader-unseen"),
        (
            "import '../h.cjs'; import g from '../g.json' with { type: 'json' }; console.log(g);",
            "loader-unseen",
        ),
    ];
    let sandbox = Sandbox::with(&[
        ("in/a.mjs", library),
        ("in/b.cjs", "exports.count = 0; exports.add = () => exports.count++;"),
        ("in/d.cjs", "import('./e.cjs').then((it) => console.log(typeof it.default));"),
        ("in/e.cjs", "exports.__esModule = true; exports.default = 1;"),
        ("in/f.mjs", "import './4/entry.mjs'; export let y = 1;"),
        ("in/g.json", "[1]"),
        ("in/h.cjs", "require('./g.json').push(2);"),
        ("in/c.cjs", "module.exports = (function () { return typeof this; })();"),
    ]);
    for (at, (entry, _)) in cases.iter().enumerate() {
        sandbox.write(&format!("in/{at}/entry.mjs"), entry);
    }
    let summary = sandbox.json("--corpus in --bundler esbuild@0.28.2 -j1", 0);
    assert_eq!(column(&summary["results"], "reason"), cases.map(|(_, reason)| reason));
    sandbox.write("flag.mjs", "import './in/d.cjs';");
    let summary = sandbox.json("check flag.mjs --bundler rspack@2.3.7", 0);
    assert_eq!(column(&summary["results"], "reason"), ["es-module-flag-unseen"]);
}

#[test]
#[ignore = "needs Node.js and npm"]
fn the_script_of_an_issue_reproduces_a_real_bug() {
    let entry = "function start() { try { return import('./a.mjs').then((it) => console.log(it.kind)); } finally {} } await start();";
    let sandbox = Sandbox::with(&[("entry.mjs", entry), ("a.mjs", "export const kind = 'pie';")]);
    assert_eq!(sandbox.json(&format!("check entry.mjs --bundler {ROLLUP}"), 0)["equivalent"], 1);
    let mut check = sandbox.command("check entry.mjs --bundler rollup@4.57.0 --no-shrink --json");
    let summary = Outcome::of(check.env("MINIFIER_FUZZ_CACHE", "cache")).json(1);
    let issue =
        sandbox.read(&format!("findings/{}/issue.md", column(&summary["findings"], "id")[0]));
    let script = issue.split("```js\n").find(|it| it.contains("from \"rollup\"")).unwrap();
    sandbox.write("cache/rollup@4.57.0/build.mjs", script.split("```").next().unwrap());
    let node = |file: &str| Outcome::of(sandbox.program("node").arg(file)).text(0);
    node("cache/rollup@4.57.0/build.mjs");
    assert_eq!([node("entry.mjs"), node("dist/entry.mjs")], ["pie\n", "undefined\n"]);
}

#[test]
#[ignore = "needs Node.js and npm"]
fn a_fault_of_the_minifier_alone_is_the_minifiers_finding() {
    let sandbox = Sandbox::with(&[
        ("entry.mjs", "import { f } from './a.mjs'; console.log(f());"),
        (
            "chunks.mjs",
            "import { f } from './a.mjs'; console.log(f(), (await import('./b.mjs')).b);",
        ),
        ("b.mjs", "export let b = 1;"),
        (
            "a.mjs",
            "export function f() { var g = (a) => a, h = (b) => (b ? g`a` : g`a`); return h(0) === h(1); }",
        ),
    ]);
    for entry in ["entry.mjs", "chunks.mjs"] {
        let summary = sandbox.json(&format!("check {entry} --bundler rolldown@1.6.0 --mangle"), 1);
        let ids = column(&summary["findings"], "id");
        assert!(matches!(ids[..], [id] if id.starts_with("oxc-")), "{summary:#}");
    }
}

#[test]
#[ignore = "needs Node.js and npm"]
fn a_short_campaign_fails_only_on_a_real_bug_of_its_release() {
    let campaign = |bundler: &str, status| {
        Sandbox::new().json(&format!("--bundler {bundler} --seeds 0..40 --no-shrink -j1"), status)
    };
    assert_eq!(campaign("rolldown@1.6.0", 0)["equivalent"], 40);
    // It prints `for (var a;;); export { a }` with one `;` too many.
    let rollup = campaign(ROLLUP, 1);
    assert_eq!(rollup["reasons"]["failed"], serde_json::json!({"invalid-output": 4}));
    assert_eq!(rollup["equivalent"], 36);
}
