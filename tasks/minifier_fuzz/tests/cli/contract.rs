//! Exit statuses, JSON fields and errors, which scripts depend on.

use serde_json::json;

use crate::sandbox::{NEGATIVE_ZERO, Outcome, PLANTED, Sandbox, column};

#[test]
fn bad_usage_gets_one_line_and_status_2() {
    let sandbox = Sandbox::with(&[("a.js", "1"), ("empty/notes.txt", "")]);
    for (line, cause) in [
        ("--seeds 5..5", "the range is empty"),
        ("--seeds 9..2", "the range is empty"),
        ("--seeds -1..2", "A..B"),
        ("--seeds ten", "A..B"),
        ("--time 10", "with its unit"),
        ("--shard 4/4", "I from 0 to N-1"),
        ("--jobs 0", "--jobs"),
        ("--contexts --scopes", "cannot be used with"),
        ("--seeds 0..5 --time 1m", "cannot be used with"),
        ("--corpus a.js --seeds 0..5", "cannot be used with"),
        ("--scopes check a.js", "cannot come before a command"),
        ("--corpus missing", "missing: No such file"),
        ("--corpus empty", "holds no JavaScript"),
        ("--seeds 0..1 --out a.js", "a.js is not a folder"),
        ("--frobnicate", "--frobnicate"),
        ("--mangel", "did you mean --mangle?"),
        ("chek a.js", "use check, reduce"),
        ("--assume nothing", "no-tdz-violation, pure-coercion"),
        ("--engine v8", "auto, quickjs, node"),
        ("check", "<FILES>"),
        ("check missing.js", "missing.js: No such file"),
        ("check a.js --minifier closure", "unknown minifier 'closure'"),
        ("check a.js --minifier cmd:", "needs a program"),
        ("check a.js --minifier cmd:./missing", "cannot run the minifier ./missing"),
        ("check a.js --minifier 'cmd:sh -c ./missing'", "cannot run the minifier sh"),
        ("check a.js --minifier cmd:false", "fails on the empty program"),
        ("diff cmd:false cmd:cat --seeds 0..1", "fails on the empty program"),
        ("check a.js --minifier oxc --minifier cmd:cat", "only `replay`"),
        ("check a.js --minifier-options [1]", "not a JSON object"),
        (r#"check a.js --minifier-options '{"compres":true}'"#, "no option compres"),
        ("generate --seeds 0..1", "needs --out"),
        ("replay missing", "missing: no such file"),
        ("report missing", "missing: No such file"),
        ("merge empty", "holds no campaign"),
        ("mark missing accepted", "is no finding"),
        ("bisect missing.js", "missing.js: no such file"),
        ("bisect a.js --minifier cmd:cat", "has no releases"),
        ("bisect a.js --releases 0.1.0", "OLD..NEW"),
        ("diff a.js oxc", "two minifiers or two files"),
    ] {
        sandbox.run(line).assert_error(2, cause);
    }
}

#[test]
fn a_commands_help_has_only_its_own_flags_but_the_others_are_still_taken() {
    let sandbox = Sandbox::new();
    let has = |command: &str| {
        let help = sandbox.run(&format!("{command} --help")).text(0);
        ["--mangle", "--jobs", "--out <"].map(|flag| help.contains(flag))
    };
    assert_eq!(
        ["", "check", "replay", "mark"].map(has),
        [[true; 3], [true; 3], [false, true, true], [false, false, true]]
    );
    sandbox.json("--mangle list --published --jobs 2", 0);
}

#[test]
fn a_run_in_which_most_cases_fail_names_the_flag_that_is_missing() {
    let sandbox = Sandbox::new();
    (0..10).for_each(|at| {
        sandbox.write(&format!("in/{at}.js"), "var a = this; console.log(typeof a);")
    });
    for (command, flag) in [
        ("true", "{output}"),
        ("sed s/var/let/", "private-top-level"),
        ("sed s/this/void(0)/", "add --modules-only."),
    ] {
        let line = format!("--corpus in --no-shrink --engine quickjs --minifier 'cmd:{command}'");
        let text = sandbox.run(&line).text(1);
        assert!(text.lines().last().unwrap().contains(flag), "{text}");
        std::fs::remove_dir_all(sandbox.path("findings")).unwrap();
    }
}

#[test]
fn check_gives_each_program_one_verdict() {
    let sandbox = Sandbox::with(&[
        ("right.js", "console.log(1);"),
        ("wrong.js", NEGATIVE_ZERO),
        ("assumed.js", "console.log(String(function () { /* -0 */ }));"),
        ("invalid.js", "let let"),
    ]);
    let summary =
        sandbox.json(&format!("check right.js wrong.js assumed.js invalid.js {PLANTED}"), 1);
    let verdicts = ["equivalent", "failed", "assumed", "skipped"];
    assert_eq!(summary["cases"], 4);
    assert_eq!(verdicts.map(|verdict| summary[verdict].as_u64()), [Some(1); 4], "{summary:#}");
    assert_eq!(column(&summary["results"], "verdict"), verdicts);
    assert_eq!(column(&summary["results"], "case")[1], "wrong.js");
    assert_eq!(column(&summary["results"], "reason")[2], "function-text-unused");

    let finding = &summary["findings"][0];
    assert_eq!(column(&summary["findings"], "kind"), ["wrong-value"]);
    assert_eq!(finding["count"], 1);
    assert_eq!(finding["source"].as_str().unwrap().trim(), "console.log(-0);");
    assert_eq!(finding["minified"].as_str().unwrap().trim(), "console.log(0);");
    let folder = format!("findings/{}", finding["id"].as_str().unwrap());
    assert_eq!(sandbox.read(&format!("{folder}/input.js")), NEGATIVE_ZERO);
}

#[test]
fn a_run_that_compared_little_is_inconclusive() {
    let sandbox = Sandbox::with(&[("invalid.js", "let let"), ("right.js", "console.log(1);")]);
    assert_eq!(sandbox.json("check invalid.js", 3)["skipped"], 1);
    assert_eq!(sandbox.json("check invalid.js right.js", 3)["equivalent"], 1);
    assert_eq!(sandbox.json("check right.js", 0)["equivalent"], 1);
}

#[test]
fn what_reduce_prints_fails_under_the_flags_given() {
    for source in [
        "(function g(b) { console.log(typeof g); try { x; } catch (b) { var b; b[0]; } })();",
        "export {}; console.log(delete (0 / 0));",
        "if (globalThis.a) return; console.log(delete (0 / 0));",
    ] {
        let name = if source.starts_with("if") { "a.cjs" } else { "a.js" };
        let sandbox = Sandbox::with(&[(name, source)]);
        sandbox.write(name, sandbox.run(&format!("reduce {name} --mangle")).text(1));
        assert_eq!(sandbox.json(&format!("check {name} --mangle --no-shrink"), 1)["failed"], 1);
    }
}

#[test]
fn reduce_prints_only_the_program() {
    let sandbox = Sandbox::with(&[("wrong.js", NEGATIVE_ZERO)]);
    assert_eq!(sandbox.run(&format!("reduce wrong.js {PLANTED}")).text(1), "console.log(-0);\n");
}

#[test]
fn flags_of_the_earlier_fuzzer_choose_the_same_cases() {
    let sandbox = Sandbox::new();
    let line = "--seed 7 --iterations 3 --timeout-ms 9000 --batch-size 2 --save-dir saved";
    assert_eq!(sandbox.json(&format!("{line} --minifier cmd:cat"), 0)["equivalent"], 3);
    let state = sandbox.read_json(&sandbox.state_file("saved").unwrap());
    assert_eq!(state["seeds"], json!({"start": 7, "end": 10}));
}

#[test]
fn generate_names_programs_by_seed() {
    let sandbox = Sandbox::new();
    sandbox.run("generate --seeds 8..10 --out programs").text(0);
    let names = sandbox.list("programs", "");
    assert_eq!(
        names.iter().map(|name| name.replace(".mjs", ".js")).collect::<Vec<_>>(),
        ["8.js", "9.js"]
    );
}

#[test]
fn without_node_findings_are_unconfirmed_and_packages_say_what_they_need() {
    let sandbox = Sandbox::with(&[("a.js", "console.log(delete +undefined);")]);
    let run = |line| Outcome::of(sandbox.command(line).env("PATH", sandbox.path("none")));
    assert_eq!(run("check a.js --json").json(1)["findings"][0]["confirmed"], false);
    for line in ["check a.js --minifier terser", "check a.js --engine node", "bisect a.js"] {
        run(line).assert_error(2, "needs Node.js");
    }
}
