//! `locate`, with a shell command or Node as the user's test.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use serde_json::{Value, json};

use crate::sandbox::{Outcome, PLANTED, Sandbox, column, signal, wait_until};

/// Forty functions on a line each, with `special` ones in place of some.
fn bundle(special: &[(usize, &str)], end: &str) -> String {
    let line = |number: usize| match special.iter().find(|(line, _)| *line == number) {
        Some((_, text)) => format!("{text}\r\n"),
        None => format!("function plain{number}(value) {{ return value + {number}; }}\r\n"),
    };
    format!("\u{feff}#!/usr/bin/env node\r\n{}{end}", String::from_iter((2..42).map(line)))
}

fn culprits(answer: &Value) -> Value {
    let culprits = answer["culprits"].as_array().unwrap().iter();
    culprits.map(|it| json!([it["name"], it["line"]])).collect()
}

#[test]
fn finds_independent_culprits_and_writes_nothing_in_the_project() {
    let text = bundle(
        &[
            (9, "function secretSign(secretWord) { return [secretWord.secretKey, -0]; }"),
            (20, "function harmless() { return -0 + 1; }"),
            (33, "const holder = { second() { return 1 / -0; } };"),
        ],
        "",
    );
    let sandbox = Sandbox::with(&[("my app/lib.js", &text)]);
    let test = "mkdir made && grep -q ', -0]' 'my app/lib.js' && grep -q '/ -0' 'my app/lib.js'";
    let answer = sandbox.json(&format!("locate 'my app/lib.js' {PLANTED} --test \"{test}\""), 1);
    assert_eq!(culprits(&answer), json!([["secretSign", 9], ["second", 33]]));
    assert!(answer["test_runs"].as_u64().unwrap() <= 30, "{answer}");
    let culprit = &answer["culprits"][0];
    assert!(culprit["before"].as_str().unwrap().ends_with("-0]; }"), "{culprit}");
    assert!(culprit["after"].as_str().unwrap().ends_with("secretKey, 0]; }"), "{culprit}");

    assert_eq!(sandbox.read("my app/lib.js"), text);
    assert_eq!(sandbox.list("", ""), ["findings", "my app"]);
    let stored =
        sandbox.read(&format!("findings/{}/finding.json", culprit["finding"].as_str().unwrap()));
    assert!(stored.contains("-0") && !stored.contains("secret") && !stored.contains("lib.js"));
}

#[test]
fn a_witness_that_needs_the_users_words_is_not_stored() {
    let sandbox = Sandbox::with(&[("a.js", "function key() { return 'hunter2'; }")]);
    let answer =
        sandbox.json("locate a.js --minifier 'cmd:sed s/hunter2/x/' --test 'grep hunter2 a.js'", 1);
    assert_eq!(culprits(&answer), json!([["key", 1]]));
    assert_eq!(answer["culprits"][0]["finding"], Value::Null);
    assert!(sandbox.list("findings", "cmd-").is_empty());
}

#[test]
fn narrows_the_top_level_to_a_statement() {
    let sandbox = Sandbox::with(&[("a.js", &bundle(&[], "var a = 1;\nvar b = [-0];\nplain2(a);"))]);
    let answer = sandbox.json(&format!("locate a.js {PLANTED} --test 'grep -e -0 a.js'"), 1);
    assert_eq!(culprits(&answer), json!([["(top level)", 43]]));
}

#[test]
fn the_chunks_of_a_folder_are_searched_together_and_mapped_to_their_sources() {
    let map = r#"{"version": 3, "sources": ["../src/b.ts"], "names": [], "mappings": ";AAEA"}"#;
    let sandbox = Sandbox::with(&[
        ("dist/a.js", "function first() { return [-0]; }"),
        ("dist/lazy/c.js", "function harmless() { return -0 + 1; }"),
        ("dist/b.mjs", "\nfunction second$1() { return -0; }\n//# sourceMappingURL=b.map"),
        ("dist/b.map", map),
        ("src/b.ts", "type Zero = number;\r\n\r\nfunction second(): Zero { return -0; }\r\n"),
    ]);
    let line =
        format!("locate dist {PLANTED} --engine quickjs --test 'grep -e -0 dist/a.js dist/b.mjs'");
    let answer = sandbox.json(&line, 1);
    assert_eq!(culprits(&answer), json!([["first", 1], ["second", 3]]));
    assert_eq!(column(&answer["culprits"], "file"), ["dist/a.js", "src/b.ts"]);
    assert_eq!(answer["culprits"][1]["source"], "function second(): Zero { return -0; }");
}

#[test]
fn a_test_that_cannot_lead_anywhere_gets_a_clear_answer() {
    let (sandbox, outside) = (Sandbox::with(&[("a.js", "console.log(-0);")]), Sandbox::new());
    let mark = outside.path("mark").display().to_string();
    for (test, status, says) in [
        (
            "echo Error: no database; false",
            2,
            "already fails with nothing minified: Error: no database",
        ),
        ("grep console a.js", 0, "passes with a.js minified"),
        ("grep console a.js", 0, "The minifier is cmd:sed"),
        ("true", 2, "does not run the scratch copy"),
        ("echo 1 > a.js", 2, "rewrites the file"),
        (&format!("mkdir {mark} || {{ rmdir {mark}; false; }}"), 3, "flaky"),
    ] {
        let outcome = sandbox.run(&format!("locate a.js {PLANTED} --test '{test}'"));
        assert_eq!(outcome.status, Some(status), "{outcome:?}");
        assert!((outcome.stdout.clone() + &outcome.stderr).contains(says), "{outcome:?}");
    }
    let outcome = sandbox.run("locate a.js --test 'sleep 600' --test-timeout 100ms");
    assert!(outcome.status == Some(3) && outcome.stderr.contains("hangs"), "{outcome:?}");
}

#[test]
fn no_way_of_naming_the_project_reaches_the_real_files() {
    let sandbox = Sandbox::with(&[("home/my app/a.js", "console.log(-0);")]);
    let (real, spelt) = (sandbox.path("home/my app"), sandbox.path("short"));
    let (real_name, spelt_name) = (real.display(), spelt.display());
    sandbox.write("home/my app/clean.sh", format!("rm '{real_name}/5'"));
    let kept = ["../shared/db.json", "1", "2", "3", "4", "5"].map(|it| format!("home/my app/{it}"));
    kept.iter().for_each(|name| sandbox.write(name, "real"));
    symlink("../shared", real.join("data")).unwrap();
    symlink("../shared/new", real.join("dangling")).unwrap();
    symlink(&real, &spelt).unwrap();
    let test = format!(
        "grep real data/db.json && rm data/db.json {spelt_name}/1 ~/'my app/2' \"$INIT_CWD/3\" \
         '{real_name}/4' && sh clean.sh && echo > dangling && grep -e -0 a.js"
    );
    let mut command = sandbox.command(&format!("locate a.js {PLANTED} --json --test"));
    command.arg(test).current_dir(&spelt).env("HOME", sandbox.path("home"));
    let answer = Outcome::of(command.env("PWD", &spelt).env("INIT_CWD", &spelt)).json(1);
    assert_eq!(culprits(&answer), json!([["(top level)", 1]]));
    assert!(kept.iter().all(|name| sandbox.read(name) == "real"));
    assert_eq!(sandbox.list("home/shared", ""), ["db.json"]);

    symlink(sandbox.path("home"), real.join("everything")).unwrap();
    let outcome = Outcome::of(&mut command);
    assert!(outcome.status == Some(2) && outcome.stderr.contains("app/everything"), "{outcome:?}");
}

#[test]
fn packages_above_a_repository_are_copied_too() {
    for marker in ["sub/.git", "sub/.git/HEAD"] {
        let files = [("sub/a.js", "console.log(-0);"), ("node_modules/b/c", ""), (marker, "")];
        let sandbox = Sandbox::with(&files);
        let test = "rm ../node_modules/b/c && grep -e -0 a.js";
        let mut command = sandbox.command(&format!("locate a.js {PLANTED} --test '{test}'"));
        Outcome::of(command.current_dir(sandbox.path("sub"))).text(1);
        assert!(sandbox.path("node_modules/b/c").exists());
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_copy_is_private_and_goes_with_the_tests_children_after_a_kill() {
    let (sandbox, outside) = (Sandbox::with(&[("a.js", "")]), Sandbox::with(&[("tmp/.keep", "")]));
    let list = outside.path("children").display().to_string();
    let test = format!("sleep 600 & a=$!; setsid sleep 600 & echo $a $! > {list}; wait");
    let mut command = sandbox.command(&format!("locate a.js --test '{test}'"));
    let running = crate::sandbox::Running::spawn(command.env("TMPDIR", outside.path("tmp")));
    wait_until(|| std::fs::read_to_string(&list).is_ok_and(|it| it.ends_with('\n')));
    let copy = outside.path("tmp").join(&outside.list("tmp", "minifier_fuzz-locate")[0]);
    assert_eq!(copy.metadata().unwrap().permissions().mode() & 0o777, 0o700);

    signal(running.id(), libc::SIGKILL);
    wait_until(|| !copy.exists());
    let children = outside.read("children");
    assert!(children.split_whitespace().all(|id| !Path::new("/proc").join(id).exists()));
}

#[test]
#[ignore = "needs Node.js"]
fn finds_a_real_bug_with_its_switch_and_a_class_whose_name_is_read() {
    let text = bundle(
        &[
            (
                7,
                "function lookUp(key) { try { throw { p: 2 }; } catch ({ [key]: got }) { let key = [got]; return [key, key]; } }",
            ),
            (30, "function make() { class Invoice {} return [new Invoice(), Invoice]; }"),
        ],
        "module.exports = { lookUp, make };",
    );
    let test = "const { lookUp, make } = require('./lib.cjs'), { equal } = require('assert');
        equal(lookUp('p')[0][0], 2); equal(make()[0].constructor.name, 'Invoice');";
    let sandbox =
        Sandbox::with(&[("lib.cjs", text.trim_start_matches('\u{feff}')), ("test.cjs", test)]);
    let answer = sandbox.json("locate lib.cjs --mangle --test 'node test.cjs'", 1);
    assert_eq!(culprits(&answer), json!([["lookUp", 7], ["Invoice", 30]]));
    let [bug, name] = [&answer["culprits"][0], &answer["culprits"][1]];
    assert_eq!([&bug["switch"], &bug["assumption"]], [&json!("mangle"), &Value::Null]);
    assert!(bug["finding"].as_str().unwrap().starts_with("oxc-"), "{bug}");
    assert_eq!([&name["switch"], &name["assumption"]], ["keep-names", "function-name-unused"]);
}

#[test]
#[ignore = "needs Node.js and npm"]
fn a_release_that_lacks_a_switch_or_breaks_without_one_still_gets_an_answer() {
    let source = "(function () { function itself(value) { return value; }
        function first(...all) { const head = itself(...all); return [head]; }
        exports.first = first; })();";
    let test = "node -e 'process.exit(require(`./a.cjs`).first(1, 2).length - 1)'";
    let sandbox = Sandbox::with(&[("a.cjs", source), ("test.sh", test)]);
    let answer = sandbox.json("locate a.cjs --minifier terser@5.14.2 --test 'sh test.sh'", 1);
    assert_eq!(culprits(&answer), json!([["itself", 1], ["first", 2]]));
    assert!(answer["culprits"][0]["switch"].is_string(), "{answer}");
}
