//! Programs that are easy to give a wrong verdict, from `tests/verdicts.jsonl`.

use serde::Deserialize;

use crate::sandbox::{Sandbox, column, signal, wait_until};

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

#[test]
fn a_skip_that_may_hide_a_fault_is_no_pass() {
    let many = "for (let i = 0; i < 300; i++) console.log(Math.random());";
    let sandbox = Sandbox::with(&[
        ("in/a.js", "console.log(1);".repeat(20).as_str()),
        ("in/b.js", "console.log(2);"),
        ("in/c.js", "document.title;"),
    ]);
    sandbox.run("check in").text(0);
    let named = sandbox.run("check in/a.js in/b.js in/c.js");
    assert!(named.stderr.contains("a file that you named was skipped"), "{}", named.stderr);
    named.text(3);
    sandbox.write("in/c.js", format!("Math.random(); {many}"));
    let unsettled = sandbox.run("check in --minifier 'cmd:sed s/^Math.random...//'");
    assert!(unsettled.stderr.contains("may have broken"), "{}", unsettled.stderr);
    unsettled.text(3);
}

#[test]
fn a_case_that_an_interrupt_cuts_short_is_left_for_resume() {
    let slow = "text=$(cat); case $text in *slow*) [ -e done ] || { touch waiting; sleep 100; };; esac; echo \"$text\"";
    let sandbox = Sandbox::with(&[("slow.sh", slow), ("in/a.js", "1"), ("in/b.js", "'slow'")]);
    let campaign = "--corpus in --minifier 'cmd:sh slow.sh' --jobs 1 --timeout-ms 600000 --json";
    let running = sandbox.start(campaign);
    wait_until(|| sandbox.path("waiting").exists());
    signal(running.id(), libc::SIGTERM);
    assert_eq!(running.finish().json(3)["cases"], 1);
    sandbox.write("done", "");
    assert_eq!(sandbox.run(&format!("{campaign} --resume")).json(0)["equivalent"], 2);
}

#[test]
#[ignore = "needs Node.js"]
fn v8_judges_a_share_of_the_passes() {
    // Only V8 has `Intl`.
    let wrong = "cat; echo \";if (typeof Intl != 'undefined') console.log(0)\"";
    let sandbox = Sandbox::with(&[("wrong.sh", wrong)]);
    let summary = sandbox.json("--seeds 0..1 --minifier 'cmd:sh wrong.sh' --no-shrink", 1);
    assert_eq!(summary["remarks"]["counts"]["overturned"], 1);
}

#[test]
#[ignore = "needs Node.js"]
fn syntax_that_node_lacks_is_not_called_invalid() {
    let sandbox = Sandbox::with(&[("a.js", "{ using a = null; console.log(-0); }")]);
    let outcome = sandbox.run("check a.js --minifier 'cmd:sed s/-0/0/' --no-shrink").stdout;
    assert!(outcome.starts_with("failed") || outcome.contains("newer Node.js"), "{outcome}");
}
