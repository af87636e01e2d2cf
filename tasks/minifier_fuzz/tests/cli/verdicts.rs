//! Programs that are easy to give a wrong verdict, from `tests/verdicts.jsonl`.

use serde::Deserialize;

use crate::sandbox::{Sandbox, column};

#[derive(Deserialize)]
struct Expectation {
    id: String,
    file: String,
    source: String,
    args: Vec<String>,
    expect: Vec<String>,
}

fn check_all(needing_node: bool) {
    let mut checked = 0;
    for line in include_str!("../verdicts.jsonl").lines() {
        let Expectation { id, file, source, args, expect } = serde_json::from_str(line).unwrap();
        if needing_node != (id.contains("v8") || args.iter().any(|it| it.contains('@'))) {
            continue;
        }
        let flags = shlex::try_join(args.iter().map(String::as_str)).unwrap();
        let outcome = Sandbox::with(&[(&file, &source)])
            .run(&format!("check {file} {flags} --json --no-shrink"));
        let summary: serde_json::Value =
            serde_json::from_str(&outcome.stdout).expect(&outcome.stderr);
        assert!(
            expect.iter().any(|it| *it == summary["results"][0]["verdict"]),
            "{id}: {}",
            summary["results"]
        );
        checked += 1;
    }
    assert!(checked > 5);
}

#[test]
fn each_gets_a_true_verdict() {
    check_all(false);
}

#[test]
#[ignore = "needs Node.js and npm"]
fn each_gets_a_true_verdict_from_a_package() {
    check_all(true);
}

#[test]
#[ignore = "needs Node.js"]
fn both_engines_give_the_same_trace() {
    let source = "
        class A { static x = 1; m() {} } let later = Promise.resolve(2);
        console.log(new A, A, /a/dg, new Uint8Array(1), new Map([[1, later]]), (function () { return arguments; })(1));
        console.warn(new Error('', { cause: 1 }), [].keys(), async () => {}, Object.freeze([, 1]), Math);
        const timer = setInterval(() => { clearInterval(timer); Promise.reject(1); throw 2; });
        import('data:text/javascript,console.log(3)').then(console.log);
        console.log(-0);";
    let sandbox = Sandbox::with(&[
        ("a.js", source),
        ("a.mjs", &format!("{source} throw 4;")),
        ("a.cjs", source),
    ]);
    let check = |engine: &str| {
        let line = format!(
            "check a.js a.mjs a.cjs --minifier 'cmd:sed s/-0/0/' --no-shrink --engine {engine} --out {engine}"
        );
        column(&sandbox.json(&line, 1)["findings"], "expected").join("\n")
    };
    assert_eq!(check("quickjs"), check("node"));
}

#[test]
#[ignore = "needs Node.js and npm"]
fn an_option_that_a_release_lacks_is_no_finding() {
    let named = "(() => { function long() {} console.log([long][Date.now() % 1].name, long); })();";
    let line = "check a.js --minifier oxc@0.60.0 --mangle --options keep-names --no-shrink";
    let summary = Sandbox::with(&[("a.js", named)]).json(line, 3);
    assert!(
        column(&summary["results"], "reason")[0].contains("under these options"),
        "{summary:#}"
    );
}

#[test]
#[ignore = "needs Node.js"]
fn a_difference_that_is_v8s_own_fault_is_no_finding() {
    let spread = "function f(x) { console.log(eval(...['typeof x'])); } f(1);";
    let sandbox = Sandbox::with(&[("a.js", spread), ("build.sh", r"sed 's/\.\.\.\[//;s/\]//'")]);
    let summary = sandbox.json("check a.js --minifier 'cmd:sh build.sh'", 3);
    assert_eq!(column(&summary["results"], "reason"), ["engines disagree"]);
}
