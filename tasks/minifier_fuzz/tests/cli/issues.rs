//! An `issue.md` is true: what it says to run gives what it says.

use crate::sandbox::{Outcome, Sandbox, column};

/// The issue text for the one bug that `minifier` has on `source`.
fn issue(sandbox: &Sandbox, file: &str, source: &str, minifier: &str) -> String {
    sandbox.write(file, source);
    let found = sandbox.json(&format!("check {file} --minifier '{minifier}' -j1"), 1);
    sandbox.read(&format!("findings/{}/issue.md", column(&found["findings"], "id")[0]))
}

/// The first code block after `words`.
#[track_caller]
fn block_after<'a>(issue: &'a str, words: &str) -> &'a str {
    let rest = issue.split_once(words).unwrap_or_else(|| panic!("no {words:?} in {issue}")).1;
    rest.split("```").nth(1).unwrap().split_once('\n').unwrap().1
}

fn shell(sandbox: &Sandbox, command: &str) -> String {
    Outcome::of(sandbox.program("sh").args(["-c", command])).text(0)
}

#[test]
#[ignore = "needs Node.js"]
fn node_prints_what_the_issue_says_for_each_kind_of_difference() {
    for (file, source, edit, command, expected, actual) in [
        (
            "a.js",
            "decodeURI('%');",
            "s/decodeURI/String/",
            "node FILE",
            "caught URIError\n",
            "no error\n",
        ),
        ("a.js", "var a = -0;", "s/-0/0/", "node FILE", "-0\n", "0\n"),
        ("a.js", "var a;", "s/var/let/", "node < FILE", "true\n", "false\n"),
        (
            "a.js",
            "(function () { console.log(this); }).call();",
            "s/call()/call(1)/",
            "node FILE",
            "true\n",
            "false\n",
        ),
        (
            "a.mjs",
            "export var a = -0;",
            "s/export.*-0/&+0/",
            "node -e 'import(\"./FILE\").then(console.log)'",
            "a: -0",
            "a: 0",
        ),
    ] {
        let sandbox = Sandbox::new();
        let issue = issue(&sandbox, file, source, &format!("cmd:sed {edit}"));
        for (name, heading, wanted) in
            [("input", "# Input", expected), ("output", "# Output", actual)]
        {
            let file = file.replace('a', name);
            sandbox.write(&file, block_after(&issue, heading));
            let command = command.replace("FILE", &file);
            let said = block_after(&issue, &format!("`{command}` prints"));
            assert!(said.contains(wanted), "{issue}");
            assert_eq!(shell(&sandbox, &command), said);
        }
        assert!(issue.contains("Found by fuzzing") && !issue.contains("model-labelled"));
    }
}

#[test]
#[ignore = "needs Node.js and npm"]
fn the_call_gives_the_output_and_the_regression_test_fails() {
    let cache = dirs::cache_dir().unwrap().join("minifier_fuzz");
    let cache = std::env::var_os("MINIFIER_FUZZ_CACHE").map_or(cache, Into::into);
    for (minifier, folder, heading) in [
        ("terser@5.51.4", "terser@5.51.4", "output or error"),
        ("uglify@3.19.3", "uglify-js@3.19.3", "output or error"),
    ] {
        let sandbox = Sandbox::new();
        let issue = issue(
            &sandbox,
            "a.js",
            "var f = a => a, g = b => b ? f`a` : f`a`; console.log(g() == g(1));",
            minifier,
        );
        std::os::unix::fs::symlink(
            cache.join(folder).join("node_modules"),
            sandbox.path("node_modules"),
        )
        .unwrap();
        sandbox.write("input.js", block_after(&issue, " input\n"));
        sandbox.write("minify.mjs", block_after(&issue, "Save the input"));
        assert_eq!(shell(&sandbox, "node minify.mjs"), block_after(&issue, heading));

        sandbox.write("suite/test.js", block_after(&issue, "`test/compress/`"));
        let run = |minifier, status| {
            sandbox.json(&format!("--corpus suite --no-shrink --minifier {minifier}"), status)
        };
        assert_eq!(run(minifier, 1)["failed"], 1);
        assert_eq!(run("cmd:cat", 0)["equivalent"], 1);
    }
}

#[test]
fn an_issue_names_the_newest_release_and_no_backtrace() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/format-1", ".");
    let folder = "findings/oxc-1f04327430";
    let mut record = sandbox.read_json(&format!("{folder}/finding.json"));
    record["replays"]["rolldown@1.6.0"] = "failed".into();
    record["failure"]["detail"] = "it broke\n\nStack backtrace:\n   0: <unknown>".into();
    sandbox.write(&format!("{folder}/finding.json"), record.to_string());
    let issue = sandbox.run("show oxc-1f").text(0);
    for wanted in [
        "`rolldown 1.6.0 (oxc 0.164.0)`",
        "rolldown/utils",
        "That is the output of `oxc",
        "it broke",
        "playground.oxc.rs",
    ] {
        assert!(issue.contains(wanted), "{wanted}: {issue}");
    }
    assert!(!issue.contains("<unknown>") && !issue.contains("Fixed by"), "{issue}");
}

#[test]
#[ignore = "needs Node.js"]
fn refresh_runs_a_local_minifier_only_if_named_and_says_what_no_longer_fails() {
    let sandbox = Sandbox::with(&[("a.js", "console.log(-0);"), ("build.sh", "sed s/-0/0/")]);
    let build = "--minifier 'cmd:sh build.sh'";
    sandbox.json(&format!("check a.js {build} --engine quickjs"), 1);
    let file = format!("findings/{}/issue.md", sandbox.list("findings", "cmd-")[0]);
    assert!(sandbox.read(&file).contains("Unconfirmed"));
    assert_eq!(sandbox.json("refresh", 3)["reproduced"], 0);
    assert_eq!(sandbox.json(&format!("refresh {build}"), 0)["reproduced"], 1);
    sandbox.write(&file, "");
    sandbox.json("refresh", 0);
    assert!(sandbox.read(&file).contains("`node input.js` prints"));
    sandbox.write("build.sh", "cat");
    assert_eq!(sandbox.json(&format!("refresh --again {build}"), 3)["reproduced"], 0);
}
