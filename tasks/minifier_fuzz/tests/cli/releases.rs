//! `bisect`, `history`, `diff` and `replay` on releases of oxc, and on changes to a local build.

use serde_json::json;

use crate::sandbox::{Sandbox, column};

/// Fixed in 0.145.0.
const POWER: &str = "console.log((-1) ** Infinity);";
/// Fixed in 0.147.0.
const REORDER: &str = "function run(bag) { return +bag * (bag.pop(), 2); } console.log(run([7]));";
const RANGE: &str = "--releases 0.144.0..0.147.0";

#[test]
#[ignore = "needs Node.js and npm"]
fn bisect_dates_a_file_and_a_folder_of_findings() {
    let sandbox = Sandbox::with(&[("power.js", POWER), ("reorder.js", REORDER), ("sound.js", "1")]);
    let dates = |name: &str| {
        let result = sandbox.json(&format!("bisect {name} {RANGE}"), 0);
        json!([result["first_bad"], result["fixed_in"]])
    };
    assert_eq!(dates("power.js"), json!(["0.144.0", "0.145.0"]));
    assert_eq!(dates("sound.js"), json!([null, null]));

    sandbox.json("check power.js reorder.js --minifier oxc@0.144.0", 1);
    let all = sandbox.json(&format!("bisect {RANGE}"), 0);
    let mut fixes = column(&all["results"], "fixed_in");
    for (id, fix) in column(&all["results"], "case").into_iter().zip(&fixes) {
        assert!(
            sandbox.read(&format!("findings/{id}/issue.md")).contains(&format!("fixed in {fix}"))
        );
    }
    fixes.sort_unstable();
    assert_eq!(fixes, ["0.145.0", "0.147.0"]);
    assert_eq!(sandbox.json("replay --minifier oxc@0.146.0", 1)["failed"], 1);
}

#[test]
#[ignore = "needs Node.js and npm"]
fn a_search_of_old_releases_does_not_record_a_bug_as_unfixed() {
    let sandbox = Sandbox::with(&[("reorder.js", REORDER)]);
    let id = column(&sandbox.json("check reorder.js", 1)["findings"], "id")[0].to_owned();
    let printed = sandbox.run(&format!("bisect {id} --releases 0.145.0..0.146.0")).text(0);
    assert!(printed.contains("not fixed by 0.146.0"), "{printed}");
    assert_eq!(sandbox.read_json(&format!("findings/{id}/finding.json"))["history"], json!({}));
}

#[test]
#[ignore = "needs Node.js and npm"]
fn packages_neither_fix_nor_date_a_bug_in_the_dead_code_pass() {
    let sandbox = Sandbox::with(&[("zero.js", "let a = 0; console.log(a == 0n);")]);
    sandbox.json("check zero.js --options dce", 1);
    let results = &sandbox.json("replay --minifier oxc --minifier oxc@0.146.0", 1)["results"];
    assert_eq!(column(results, "outcome"), ["still fails", "passes"]);
    let outcome = sandbox.run(&format!("bisect {RANGE}"));
    assert!(outcome.stderr.contains("lack its dead-code pass"), "{outcome:#?}");
    assert_eq!(outcome.text(2), "");
}

#[test]
#[ignore = "needs Node.js and npm"]
fn history_and_diff_name_the_release_that_fixed_each_bug() {
    let sandbox = Sandbox::with(&[("in/power.js", POWER), ("in/reorder.js", REORDER)]);
    let history = sandbox.json(&format!("history {RANGE} --corpus in"), 1);
    let count = |list: &str| {
        let releases = history["releases"].as_array().unwrap().iter();
        releases.map(|release| release[list].as_array().unwrap().len()).collect::<Vec<_>>()
    };
    assert_eq!(
        [count("had"), count("broke"), count("fixed")],
        [[2, 0, 0, 0], [0; 4], [0, 1, 0, 1]]
    );
    assert_eq!([&history["outputs"], &history["executed"]], [8, 4]);

    let changes = sandbox.json("diff oxc@0.144.0 oxc@0.146.0 --corpus in", 0);
    assert_eq!(changes["newly_fixed"], json!(["power.js"]));
    assert_eq!(changes["identical"], 1);
}

#[test]
fn a_text_only_test_becomes_a_program_and_its_witness_runs_by_itself() {
    let sandbox =
        Sandbox::with(&[("tests/fold.rs", r#"test("x = text.charAt(at)", "x = text[at]");"#)]);
    sandbox.write("build.sh", r"sed -E 's/\.charAt\((\w+)\)/[\1]/'");
    assert_eq!(
        sandbox.json("--tests tests --minifier cmd:cat --engine quickjs", 0)["equivalent"],
        4
    );
    let found =
        sandbox.json("--tests tests --seed 0 --minifier 'cmd:sh build.sh' --engine quickjs", 1);
    sandbox.write("alone.js", column(&found["findings"], "source")[0]);
    let alone =
        "check alone.js --minifier 'cmd:sh build.sh' --engine quickjs --no-shrink --out alone";
    assert_eq!(sandbox.json(alone, 1)["failed"], 1);
    sandbox.run("--tests build.sh").assert_error(2, "found no tests");
}

#[test]
fn diff_runs_the_stored_witnesses_before_any_seed() {
    let sandbox = Sandbox::with(&[("a.js", "console.log(Math.hypot(41, 43));")]);
    let head = "'cmd:sed s/hypot.41,/max(41,/'";
    let found = sandbox.json(&format!("check a.js --minifier {head} --engine quickjs"), 1);
    let changes = sandbox.json(&format!("diff cmd:cat {head} --time 1s -j1 --engine quickjs"), 1);
    let id = column(&found["findings"], "id")[0];
    assert_eq!(changes["newly_broken"][0], format!("the witness of {id}"));
}

/// A checkout of a minifier that does only what `body` says, with one test for each of `inputs`.
fn checkout(sandbox: &Sandbox, folder: &str, body: &str, inputs: &[&str]) {
    sandbox.write(&format!("{folder}/package.json"), "{}");
    let code = format!(
        "exports.minify = async (code) => {{\nif (code == null) throw 0;\n{body}\nreturn {{ code }};\n}};"
    );
    sandbox.write(&format!("{folder}/index.js"), code);
    let cases =
        inputs.iter().enumerate().map(|(at, it)| format!("case{at}: {{ input: {{ {it} }} }}\n"));
    sandbox.write(&format!("{folder}/test/compress/all.js"), String::from_iter(cases));
}

#[test]
#[ignore = "needs Node.js"]
fn diff_runs_the_test_of_a_new_rewrite_and_says_which_changed_conditions_ran() {
    let sandbox = Sandbox::new();
    checkout(&sandbox, "base", "", &["f();"]);
    let rewrite = r#"if (code.includes("Math.imul(")) code = code.replace(/Math\.imul\((\w+), 77\)/, "($1 * 77)");"#;
    checkout(&sandbox, "head", rewrite, &["f();", "x = Math.imul(a, 77);"]);
    // A slow machine needs longer to get past the stored witnesses.
    let run = |seconds| {
        sandbox.run(&format!(
            "diff terser@./base terser@./head --time {seconds}s -j1 --engine quickjs --json"
        ))
    };
    let changes =
        [3, 20, 200].into_iter().map(run).find(|it| it.status != Some(3)).unwrap().json(1);
    assert!(
        changes["newly_broken"].to_string().contains("test/compress/all.js:case1"),
        "{changes}"
    );
    assert_eq!(changes["conditions"].as_array().unwrap().len(), 1);
    assert_eq!(
        [&changes["conditions"][0]["was_true"], &changes["conditions"][0]["was_false"]],
        [true, true]
    );
    assert_eq!(changes["findings"][0]["blame"]["places"][0]["line"], 3);

    checkout(&sandbox, "idle", "function unused(node) { if (node.isRare) return 1; }", &["f();"]);
    let outcome = sandbox.run("diff terser@./base terser@./idle --seeds 0..3 --engine quickjs");
    assert!(outcome.stderr.contains("no case ran any of them"), "{outcome:#?}");
    assert!(outcome.text(3).contains("never ran: index.js:3 node.isRare"));
}

#[test]
fn replay_tells_an_incomplete_fix_from_a_whole_one() {
    let sandbox = Sandbox::with(&[("a.js", "console.log(0 + \"\");")]);
    let drop_for = |digits: &str| {
        sandbox.write("build.sh", format!(r#"sed -E 's/([{digits}]\)?) \+ ""/\1/'"#))
    };
    let flags = "--minifier 'cmd:sh build.sh' --engine quickjs";
    drop_for("0-9");
    sandbox.json(&format!("check a.js {flags}"), 1);
    drop_for("1-9");
    let result = &sandbox.json(&format!("replay {flags}"), 1)["results"][0];
    assert_eq!(result["outcome"], "incomplete fix");
    assert!(result["program"].as_str().unwrap().contains(" + \"\""), "{result}");
    // Another bug beside the witness is not this fix's fault.
    sandbox.write("build.sh", "sed s/null/0/");
    assert_eq!(
        column(&sandbox.json(&format!("replay {flags}"), 0)["results"], "outcome"),
        ["fixed"]
    );
}

#[test]
fn replay_says_when_a_bug_is_newer_than_the_build() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/format-1", ".");
    let path = "findings/oxc-1f04327430/finding.json";
    let mut record = sandbox.read_json(path);
    (record["minifier"], record["case"]["source"]) =
        ("oxc@0.157.0".into(), "console.log(1);".into());
    sandbox.write(path, record.to_string());
    let results = &sandbox.json("replay --minifier oxc --engine quickjs", 0)["results"];
    assert_eq!(column(results, "outcome"), ["not yet broken"]);
}
