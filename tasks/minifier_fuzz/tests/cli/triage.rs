//! `mark`, `replay` and `diff`.

use std::path::Path;

use serde_json::json;

use crate::sandbox::{BINARY, NEGATIVE_ZERO, Outcome, PLANTED, Sandbox, column, in_crate};

/// Returns the id of the one finding.
fn find_planted_bug(sandbox: &Sandbox, flags: &str) -> String {
    sandbox.write("a.js", NEGATIVE_ZERO);
    column(&sandbox.json(&format!("check a.js {PLANTED} {flags}"), 1)["findings"], "id")[0].into()
}

#[test]
fn a_known_finding_does_not_fail_a_run() {
    let sandbox = Sandbox::new();
    let id = find_planted_bug(&sandbox, "");
    sandbox.run(&format!("mark {id} reported")).assert_error(2, "--link");
    sandbox
        .json(&format!("mark {id} reported --link https://example.com/1 --title 'Sign lost'"), 0);
    assert!(sandbox.read(&format!("findings/{id}/issue.md")).starts_with("# Sign lost\n"));
    let summary = sandbox.json(&format!("check a.js {PLANTED}"), 0);
    assert_eq!(column(&summary["findings"], "status"), ["reported"]);
    sandbox.json(&format!("mark findings/{id} new"), 0);
    sandbox.json(&format!("check a.js {PLANTED}"), 1);
}

#[test]
fn a_duplicate_is_counted_under_its_original_from_then_on() {
    let sandbox = Sandbox::new();
    let [original, duplicate] = ["", "--no-shrink"].map(|flags| find_planted_bug(&sandbox, flags));
    assert_ne!(original, duplicate);
    sandbox.run(&format!("mark {duplicate} --duplicate-of ../x")).assert_error(2, "no finding");
    assert_eq!(sandbox.json(&format!("mark {duplicate} --duplicate-of {original}"), 0)["count"], 2);
    assert_eq!(find_planted_bug(&sandbox, "--no-shrink"), original);
    assert_eq!(sandbox.list("findings", "cmd-"), [original]);
}

#[test]
fn replay_tells_and_records_who_is_affected() {
    let sandbox = Sandbox::new();
    let id = find_planted_bug(&sandbox, "");
    sandbox.run("replay").assert_error(2, "give it as --minifier");
    let others = "--minifier cmd:cat --minifier 'cmd:sed s/.$/(/' --minifier oxc";
    let results = &sandbox.json(&format!("replay {PLANTED} {others}"), 1)["results"];
    assert_eq!(column(results, "outcome"), ["still fails", "fixed", "other fault", "passes"]);
    let replays = &sandbox.read_json(&format!("findings/{id}/finding.json"))["replays"];
    assert_eq!([&replays["cmd:sed s/-0/0/"], &replays["oxc"]], ["failed", "equivalent"]);

    let table = sandbox.run(&format!("replay {id} --minifier cmd:cat --minifier oxc")).text(0);
    let lines: Vec<&str> = table.lines().collect();
    assert_eq!(lines[0].find("oxc"), lines[1].find("passes"), "{table}");
    assert_eq!(lines[2], "fixed: 1, passes: 1");
}

#[test]
fn replay_takes_several_targets() {
    let sandbox = Sandbox::new();
    let id = find_planted_bug(&sandbox, "");
    let elsewhere = find_planted_bug(&sandbox, "--out elsewhere");
    let results = &sandbox.json(&format!("replay findings/{id} elsewhere {PLANTED}"), 1)["results"];
    assert_eq!(column(results, "case"), [id, elsewhere]);
}

#[test]
fn a_findings_own_script_fails_it_again() {
    let sandbox = Sandbox::with(&[("a.js", NEGATIVE_ZERO), ("my build/min.sh", "sed s/-0/0/")]);
    let found =
        sandbox.json("check a.js --minifier \"cmd:sh 'my build/min.sh'\" --out deep/out", 1);
    let id = column(&found["findings"], "id")[0];
    let path = format!("{}:/usr/bin:/bin", Path::new(BINARY).parent().unwrap().display());
    let mut script = sandbox.program("sh");
    script.arg(format!("out/{id}/replay.sh")).current_dir(sandbox.path("deep")).env("PATH", path);
    let printed = Outcome::of(&mut script).text(1);
    assert!(printed.contains(id), "{printed}");
}

#[test]
fn the_seeds_of_the_embedded_oxc_come_out_as_recorded() {
    let sandbox = Sandbox::new();
    sandbox.copy("../../seeds", "seeds");
    let mut manifest = sandbox.read_json("seeds/expected.json");
    let seeds = manifest["seeds"].as_object_mut().unwrap();
    assert_eq!(seeds.len() + 1, in_crate("../../seeds").read_dir().unwrap().count());
    seeds.retain(|_, seed| seed["minifier"] == "oxc");
    sandbox.write("seeds/expected.json", manifest.to_string());
    for result in sandbox.json("replay seeds", 0)["results"].as_array().unwrap() {
        // Some need V8, which this machine may not have.
        let needs_v8 = result["reason"].as_str().unwrap().contains("Node is missing");
        assert!(needs_v8 || result["verdict"] == result["recorded"], "{result}");
    }
}

#[test]
fn diff_runs_only_what_changed_and_names_what_broke() {
    let sandbox = Sandbox::with(&[
        ("in/broken.js", NEGATIVE_ZERO),
        ("in/cosmetic.js", "console.log(1); // -0"),
        ("in/identical.js", "console.log(2);"),
    ]);
    let changes = sandbox.json("diff cmd:cat 'cmd:sed s/-0/0/' --corpus in", 1);
    assert_eq!(["identical", "cosmetic", "changed"].map(|it| changes[it].as_u64()), [Some(1); 3]);
    assert_eq!(changes["newly_broken"], json!(["broken.js"]));
    assert_eq!(changes["old_bytes"], changes["new_bytes"].as_u64().unwrap() + 2);
    assert_eq!(column(&changes["findings"], "source")[0].trim(), "console.log(-0);");

    let back = sandbox.json("diff 'cmd:sed s/-0/0/' cmd:cat --corpus in", 0);
    assert_eq!([&back["newly_fixed"], &back["newly_broken"]], [&json!(["broken.js"]), &json!([])]);
}

#[test]
fn diff_of_two_files_lists_their_functions() {
    let old =
        "function moved() { return 1 }\nfunction kept(a) { return a }\nfunction also() { return 2 }
               function edited() { return 3 }\nfunction gone() { return 4 }";
    let new = "function kept(b) { /* renamed */ return b; }\nfunction also() { return 2 }
               function edited() { return 30 }\nfunction moved() { return 1 }\nfunction fresh() {}";
    let sandbox =
        Sandbox::with(&[("old.js", old), ("new.js", new), ("same.js", &old.replace(" a ", "(a)"))]);
    let changes = sandbox.json("diff old.js new.js", 0);
    assert_eq!(
        ["added", "removed", "changed", "moved"].map(|what| column(&changes[what], "name")),
        [["fresh"], ["gone"], ["edited"], ["moved"]]
    );
    assert_eq!(changes["same"], false);
    assert_eq!(sandbox.json("diff old.js same.js", 0)["same"], true);
}
