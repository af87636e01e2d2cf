//! `bisect`, `history`, `diff` and `replay` on published releases of oxc.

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
