//! A small suite of our own in the format of test262.

use serde_json::{Value, json};

use crate::sandbox::{PLANTED, Sandbox};

const ASSERT: &str = "/*---\ndefines: [assert]\n---*/
function assert(holds) { if (!holds) throw new Test262Error('failed'); }
assert.sameValue = function (actual, expected) { assert(Object.is(actual, expected)); };";

fn suite() -> Sandbox {
    let sandbox = Sandbox::with(&[
        ("harness/assert.js", ASSERT),
        ("harness/sta.js", "function Test262Error(message) { this.message = message; }"),
        (
            "harness/doneprintHandle.js",
            "function $DONE(error) { print(error ? 'Test262:AsyncTestFailure:' : 'Test262:AsyncTestComplete'); }",
        ),
        ("harness/zero.js", "var zero = -0; // The minifier must not see this."),
        ("test/a/value_FIXTURE.js", "export const value = 1 / -Infinity;"),
    ]);
    for (name, front_matter, code) in [
        (
            "async",
            "flags: [async, noStrict]",
            "Promise.resolve(-0).then((it) => assert(1 / it < 0)).then($DONE, $DONE);",
        ),
        ("both", "includes:\r\n  - zero.js", "assert.sameValue(-0, zero);"),
        (
            "harness-only",
            "includes: [zero.js]\nflags: [onlyStrict]",
            "assert(1 / zero < 0 && !function () { return this; }());",
        ),
        (
            "module",
            "flags: [module]",
            "import { value } from './value_FIXTURE.js'; assert.sameValue(value, -0);",
        ),
        ("negative", "negative:\n  phase: parse\n  type: SyntaxError", "var var;"),
        ("raw", "flags: [raw]", "if (typeof assert !== 'undefined') throw 1;"),
        ("unsupported", "flags: [noStrict]", "assert(false);"),
    ] {
        let text = format!(
            "// Copyright (C) Somebody.\n/*---\ndescription: >\n  A: b\n{front_matter}\n---*/\n{code}\n"
        );
        sandbox.write(&format!("test/a/{name}.js"), text);
    }
    sandbox
}

#[test]
fn each_kind_of_test_is_run_as_its_front_matter_says() {
    let summary = suite().json(&format!("--corpus test/a {PLANTED} --no-shrink"), 1);
    let results = summary["results"].as_array().unwrap().iter();
    let found: Value = results.map(|it| json!([it["case"], it["verdict"]])).collect();
    let expected = json!([
        ["test/a/async.js", "failed"],
        ["test/a/both.js", "failed"],
        ["test/a/both.js:strict", "failed"],
        ["test/a/harness-only.js", "equivalent"],
        ["test/a/module.js", "failed"],
        ["test/a/negative.js", "skipped"],
        ["test/a/raw.js", "equivalent"],
        ["test/a/unsupported.js", "skipped"],
    ]);
    assert_eq!(found, expected);
    assert_eq!(summary["results"][5]["reason"], "negative test");
}

#[test]
fn a_witness_needs_neither_harness_nor_licence() {
    let sandbox = suite();
    let summary = sandbox.json(&format!("--corpus test/a/both.js {PLANTED}"), 1);
    let finding = &summary["findings"][0];
    assert_eq!(finding["source"].as_str().unwrap().trim(), "console.log(-0);");
    let issue = sandbox.read(&format!("findings/{}/issue.md", finding["id"].as_str().unwrap()));
    assert!(!issue.contains("Copyright") && !issue.contains("assert"), "{issue}");
}

#[test]
fn a_minifier_that_loses_the_test_passes_none() {
    for minifier in ["cmd:echo nope", "cmd:true"] {
        let summary =
            suite().json(&format!("--corpus test --minifier '{minifier}' --no-shrink"), 1);
        let results = summary["results"].as_array().unwrap().iter();
        // A raw test has no assertions to lose.
        let mut passed = results.filter(|it| it["verdict"] == "equivalent");
        assert!(
            passed.all(|it| minifier == "cmd:true" && it["case"] == "test/a/raw.js"),
            "{summary}"
        );
    }
}

#[test]
fn a_bug_beside_a_name_that_is_read_is_news_and_the_name_alone_is_not() {
    let sandbox = suite();
    let name =
        "/*---\nflags: [noStrict]\n---*/ assert.sameValue(function long() {}.name, 'lo' + 'ng');";
    sandbox.write("test/b/name.js", name);
    sandbox.write("test/b/zero.js", format!("{name} assert.sameValue(1 / -0, -Infinity);"));
    let recorded =
        json!({"format": 1, "minifier": "", "cases": {}, "unnamed": ["function-name-unused"]});
    sandbox.write("recorded.json", recorded.to_string());
    let flags = "--minifier 'cmd:sed -e s/-0/0/ -e s/long/a/' --baseline recorded.json --no-shrink";
    let text = sandbox.run(&format!("--corpus test/b {flags}")).text(1);
    assert!(text.starts_with("failed     test/b/zero.js") && !text.contains("name.js"), "{text}");
    assert!(text.contains("1 assumed: function-name-unused"), "{text}");
}
