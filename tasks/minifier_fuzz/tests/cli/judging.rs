//! Verdicts that are true: assumptions, the second engine, reduction and grouping.

use crate::sandbox::{Sandbox, column};

fn verdict(source: &str, flags: &str) -> String {
    let summary =
        Sandbox::with(&[("a.js", source)]).run(&format!("check a.js --json {flags}")).stdout;
    let result = &serde_json::from_str::<serde_json::Value>(&summary).unwrap()["results"][0];
    format!("{} {}", result["verdict"].as_str().unwrap(), result["reason"].as_str().unwrap())
}

#[test]
fn a_difference_is_excused_only_if_it_rests_on_an_assumption() {
    let shadowed = "with ({ Infinity: 1 }) console.log(Infinity);";
    let beside = "with ({ a: 1 }) console.log(a); console.log(delete (0 / 0));";
    let caught = "try { (() => { a; let a; })(); } catch { console.log('caught'); }";
    assert_eq!(verdict(shadowed, ""), "assumed no-with-statement");
    assert_eq!(verdict(shadowed, "--no-assumptions"), "failed wrong-value");
    assert_eq!(verdict(beside, ""), "failed wrong-value");
    assert_eq!(
        verdict(&format!("{shadowed} console.log(delete (0 / 0));"), ""),
        "failed wrong-value"
    );
    assert_eq!(verdict(caught, ""), "assumed no-tdz-violation");
}

#[test]
fn keeping_names_withdraws_an_assumption() {
    let empty = "console.log({ a: (0, () => {}) }.a.name);";
    assert_eq!(verdict(empty, "--options keep-names"), "assumed empty-name-unused");
    let named = "(() => { function long() {} console.log(long.name); })();";
    let renames = "--minifier 'cmd:sed s/long/a/g'";
    assert_eq!(verdict(named, renames), "assumed function-name-unused");
    assert_eq!(verdict(named, "--mangle --options keep-names"), "equivalent ");
}

#[test]
fn output_that_only_oxc_cannot_parse_keeps_its_bindings() {
    let source = "let a = 1; for (var f = () => { (0 in Math); };;) break;";
    let unwraps = r#"--minifier "cmd:sed -E 's/[(](0 in Math)[)]/\\1/'""#;
    assert_eq!(verdict(source, unwraps), "equivalent 4 of 4 statements ran");
}

/// Programs that QuickJS and V8 run differently, and that a minifier may rewrite into ones that they do not.
const DISPUTED: &[&str] = &[
    "function pair(head, tail = (head = 6)) { return head; } console.log(pair());",
    "console.log(Object.keys({ ...'xy' }).length);",
    "var k = 'a'; function f({ [k]: v }) { var k = 'b'; return v; } console.log(f({ a: 1, b: 2 }));",
    "var ring = [1]; ring.push(ring, 2); console.log(ring.join('-'));",
];

#[test]
fn a_fault_of_quickjs_is_never_a_finding() {
    for source in DISPUTED {
        let verdict = verdict(source, "--mangle --engine quickjs");
        assert!(
            verdict.starts_with("equivalent") || verdict.starts_with("skipped"),
            "{source}: {verdict}"
        );
    }
}

#[test]
#[ignore = "needs Node.js"]
fn v8_decides_what_quickjs_cannot() {
    for source in DISPUTED {
        assert_eq!(verdict(source, "--mangle"), "equivalent ", "{source}");
    }
    // QuickJS runs the input as if this were already done to it.
    let misbinding = "--minifier \"cmd:sed 's/var k = .b.;//;s/\\[k\\]/[void 0]/'\"";
    assert_eq!(verdict(DISPUTED[2], misbinding), "failed wrong-value");
    let summary = Sandbox::with(&[("a.js", "console.log(delete (0 / 0))")])
        .json("check a.js --engine node", 1);
    assert_eq!(summary["findings"][0]["confirmed"], true);
}

#[test]
#[ignore = "needs Node.js"]
fn a_write_to_a_constant_in_its_dead_zone_is_assumed() {
    let early = "function f() { a = 0; return; const a = 0; }";
    for call in ["f();", "try { f(); } catch { console.log(1); }"] {
        assert_eq!(verdict(&format!("{early} {call}"), ""), "assumed no-tdz-violation", "{call}");
    }
}

#[test]
#[ignore = "needs Node.js"]
fn a_failure_that_the_engines_see_differently_is_reduced_on_v8() {
    let source = "function run(key) {
      try { throw { p: 2 }; } catch ({ [key]: got }) {
        try { 1n ** got; } catch (error) { console.log(error); }
        let key = [got];
        console.log(key);
      }
    }
    run('p');";
    let result = Sandbox::with(&[("a.js", source)]).json("reduce a.js --mangle", 1);
    assert_eq!(
        result["source"],
        "function f(a) { try { throw 0; } catch ({ [a]: b }) {} }\nf();\n"
    );
}

#[test]
fn reduction_keeps_the_kind_of_failure() {
    for (source, kind, reduced) in [
        (
            "var o = { m(x) { return delete (x, 0 / 0) } }; console.log(o.m(), delete (7 / 0));",
            "wrong-value",
            "console.log(delete (0 / 0));\n",
        ),
        (
            "console.log(1); function f() { decodeURI('100%'); } f();",
            "lost-throw",
            "decodeURI(\"%\");\n",
        ),
    ] {
        let result = Sandbox::with(&[("a.js", source)]).json("reduce a.js", 1);
        assert_eq!((&result["kind"], &result["source"]), (&kind.into(), &reduced.into()));
    }
}

#[test]
fn a_second_bug_met_in_reduction_is_its_own_finding() {
    let sandbox = Sandbox::with(&[("a.js", "console.log(delete (0 / 0)); var { [-0]: a } = 0;")]);
    let summary = sandbox.json("check a.js", 1);
    let mut kinds = column(&summary["findings"], "kind");
    kinds.sort();
    assert_eq!(kinds, ["invalid-output", "wrong-value"]);
}

#[test]
fn one_cause_is_one_finding_with_its_stage_and_a_count() {
    let sandbox = Sandbox::with(&[
        ("a.js", "for (const x of [1]) console.log(x, delete ('a' - 1));"),
        ("b.js", "class A { static { console.log(delete (0 / 0)); } }"),
        (
            "c.js",
            "function f(k) { try { throw {}; } catch ({ [k]: v }) { console.log(v); } } f(1);",
        ),
    ]);
    let findings = &sandbox.json("check a.js b.js c.js --mangle", 1)["findings"];
    assert_eq!(column(findings, "stage"), ["mangle", "compress"]);
    assert_eq!((&findings[1]["count"], &findings[1]["flags"]), (&2.into(), &serde_json::json!([])));
}

#[test]
fn every_mode_compares_nearly_all_its_cases() {
    let sandbox = Sandbox::new();
    sandbox.copy("../../corpus/terser", "corpus");
    for mode in ["", "--contexts", "--scopes", "--edits", "--invariants", "--splice corpus"] {
        let outcome = sandbox.run(&format!("{mode} --seeds 0..100 --mangle --no-shrink --json"));
        let summary: serde_json::Value = serde_json::from_str(&outcome.stdout).unwrap();
        let skips = summary["reasons"]["skipped"].as_object().unwrap();
        let count = |wanted: fn(&str) -> bool| {
            skips
                .iter()
                .filter(|(reason, _)| wanted(reason))
                .filter_map(|(_, it)| it.as_u64())
                .sum::<u64>()
        };
        // Without Node, QuickJS alone has to judge the parameter scopes that it gets wrong.
        let has_node = summary["versions"]["node"].is_string();
        let of_quickjs =
            count(|it| it.contains("Node is missing") || it.contains("contexts disagree"));
        // A graft may read a global that does not exist.
        let limit = if mode.contains("splice") { 5 } else { 2 };
        assert!(
            count(|_| true) - of_quickjs <= limit && of_quickjs <= if has_node { 1 } else { 15 },
            "{mode}: {skips:?}"
        );
        assert!(
            summary["equivalent"].as_u64() >= Some(if has_node { 90 } else { 80 }),
            "{mode}: {summary:#}"
        );
    }
    let own = sandbox.json("--corpus corpus --mangle", 0);
    assert_eq!((&own["cases"], &own["equivalent"]), (&39.into(), &39.into()));
}
