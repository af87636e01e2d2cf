//! However a campaign is split, it comes out the same.

use serde_json::Value;

use crate::sandbox::{NEGATIVE_ZERO, PLANTED, Sandbox, column, results_of};

/// These seeds show several of the embedded oxc's bugs.
const SEEDS: &str = "--mangle --seeds 0..1000 --batch-size 16";

fn stored_witnesses(sandbox: &Sandbox, folder: &str) -> Vec<Value> {
    let read = |id: String| {
        let mut finding = sandbox.read_json(&format!("{folder}/{id}/finding.json"));
        finding["first_seen"].take();
        finding
    };
    sandbox.list(folder, "oxc-").into_iter().map(read).collect()
}

#[test]
fn jobs_shards_and_a_shared_folder_change_nothing() {
    let sandbox = Sandbox::new();
    let alone = results_of(sandbox.json(&format!("{SEEDS} --jobs 1 --out alone"), 1));
    assert!(column(&alone["findings"], "id").len() > 1, "{alone:#}");
    assert_eq!(results_of(sandbox.json(&format!("{SEEDS} --jobs 3 --out jobs"), 1)), alone);

    let shards = [(0, "shared"), (1, "shared"), (2, "apart")].map(|(index, folder)| {
        sandbox.start(&format!("{SEEDS} --jobs 1 --shard {index}/3 --out {folder}"))
    });
    for outcome in shards.map(|shard| shard.finish()) {
        assert!(matches!(outcome.status, Some(0 | 1)), "{outcome:#?}");
    }
    // Merging again must not count anything twice.
    for _ in 0..2 {
        assert_eq!(results_of(sandbox.json("merge apart shared --out merged", 1)), alone);
    }
    for folder in ["jobs", "merged"] {
        assert_eq!(stored_witnesses(&sandbox, folder), stored_witnesses(&sandbox, "alone"));
    }
}

#[test]
fn merge_keeps_a_corpus_in_order_and_names_what_is_wrong_with_its_shards() {
    let sandbox = Sandbox::with(&[("in/a.js", "1"), ("in/b.js", NEGATIVE_ZERO), ("in/c.js", "3")]);
    let corpus = format!("--corpus in {PLANTED}");
    for (flags, status) in [
        ("--shard 0/2 --out zero", 0),
        ("--shard 1/2 --out one", 1),
        ("--shard 1/2 --out again", 1),
        ("--shard 1/2 --out other --no-shrink", 1),
    ] {
        sandbox.json(&format!("{corpus} {flags}"), status);
    }
    sandbox.run("merge zero").assert_error(2, "missing shard 1/2");
    sandbox.run("merge zero one again").assert_error(2, "shard 1/2 is repeated, in one and again");
    sandbox.run("merge zero other").assert_error(2, "different campaigns");
    let whole = sandbox.json(&format!("{corpus} --out whole"), 1);
    assert_eq!(results_of(sandbox.json("merge one zero", 1)), results_of(whole));
}

#[test]
fn a_timed_campaign_ends_by_itself_and_goes_on_with_a_larger_budget() {
    let sandbox = Sandbox::new();
    let run = |time: &str| {
        let outcome =
            sandbox.run(&format!("--minifier cmd:cat --jobs 1 --resume --json --time {time}"));
        let summary: Value = serde_json::from_str(&outcome.stdout).unwrap();
        assert_eq!(summary["finished"], true);
        (summary["cases"].as_u64().unwrap(), summary["resources"]["seconds"].as_f64().unwrap())
    };
    let (cases, seconds) = run("1s");
    assert!(seconds >= 1.0);
    assert_eq!(run("1s").0, cases, "the budget was spent");
    let (more_cases, more_seconds) = run("2s");
    assert!(more_cases >= cases && more_seconds >= 2.0);
}
