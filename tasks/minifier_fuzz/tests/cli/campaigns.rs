//! However a campaign is split, it comes out the same.

use serde_json::Value;

use crate::sandbox::{NEGATIVE_ZERO, PLANTED, Sandbox, column, results_of, signal, wait_until};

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
        summary["cases"].as_u64().unwrap()
    };
    let cases = run("1s");
    assert_eq!(run("1s"), cases, "the budget was spent");
    // Starting up counts too, so a busy machine needs more than one further second.
    assert!((2..60).any(|seconds| run(&format!("{seconds}s")) > cases));
}

#[test]
fn resuming_reuses_no_verdict_once_the_corpus_or_the_minifier_has_changed() {
    let sandbox = Sandbox::with(&[("in/a.js", "console.log(1);"), ("min.sh", "sed s/-0/0/")]);
    let resume = |status, change: &str| {
        let outcome = sandbox.run("--corpus in --minifier 'cmd:sh min.sh' --resume --no-shrink");
        assert_eq!(outcome.stderr.split(" has ").next(), Some(change), "{outcome:#?}");
        outcome.text(status);
    };
    resume(0, "findings");
    resume(0, "");
    sandbox.write("in/a.js", NEGATIVE_ZERO);
    resume(1, "The corpus");
    sandbox.write("min.sh", "cat");
    resume(0, "The minifier");
}

#[test]
fn a_baseline_records_how_a_case_fails() {
    let baseline = r#"{"format": 1, "minifier": "any", "cases": {"a.js": {"verdict": "failed"}}}"#;
    let crashing = "grep -q console && kill -ABRT $$; true";
    let sandbox = Sandbox::with(&[
        ("in/a.js", NEGATIVE_ZERO),
        ("base.json", baseline),
        ("crash.sh", crashing),
    ]);
    let line = "--corpus in --baseline base.json --no-shrink";
    sandbox.json(&format!("{line} {PLANTED}"), 0);
    assert_eq!(
        column(
            &sandbox.json(&format!("{line} --minifier 'cmd:sh crash.sh'"), 1)["findings"],
            "kind"
        ),
        ["crash"]
    );
}

#[test]
fn a_timed_campaign_counts_every_failure_under_a_finding() {
    let sandbox = Sandbox::new();
    let running = sandbox.start("--scopes --mangle --time 1h --jobs 1 --batch-size 16 --json");
    let failed = || {
        sandbox.state_file("findings").map(|it| sandbox.read_json(&it)["tally"]["failed"].clone())
    };
    wait_until(|| {
        failed().is_some_and(|it| {
            it.as_object().unwrap().values().filter_map(Value::as_u64).sum::<u64>() >= 5
        })
    });
    signal(running.id(), libc::SIGINT);
    let summary = running.finish().json(1);
    let counts =
        summary["findings"].as_array().unwrap().iter().map(|it| it["count"].as_u64().unwrap());
    assert!(counts.sum::<u64>() >= summary["failed"].as_u64().unwrap(), "{summary:#}");
}
