//! What earlier releases stored must keep opening. The files in `tests/format-1` are never renewed.

use crate::sandbox::{Sandbox, column};

fn stored() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/format-1", ".");
    sandbox
}

#[test]
fn findings_keep_their_witness_and_triage() {
    let sandbox = stored();
    let findings = &sandbox.json("replay", 0)["findings"];
    assert_eq!(column(findings, "title"), ["`delete` of a folded `NaN` gives false"]);
    assert_eq!(column(findings, "status"), ["reported"]);
    // The same bug, found again, is still known.
    assert_eq!(
        column(&sandbox.json("check programs/b.js", 0)["findings"], "id"),
        column(findings, "id")
    );
    sandbox.json("report", 0);
    assert!(sandbox.read("findings/report.md").contains("fixed in 0.154.0"));
}

#[test]
fn campaigns_merge_and_report_but_their_verdicts_are_not_reused() {
    let sandbox = stored();
    let merged = sandbox.json("merge findings --out merged", 0);
    assert_eq!(column(&merged["results"], "verdict"), ["equivalent", "failed"]);
    let resumed = sandbox.run("--corpus programs --shard 1/2 --resume --json");
    assert!(resumed.stderr.starts_with("This tool has changed"), "{resumed:#?}");
    assert_eq!(resumed.json(0)["failed"], 1);
}

#[test]
fn a_later_format_is_refused() {
    let sandbox = stored();
    let record = format!("findings/{}/finding.json", sandbox.list("findings", "oxc-")[0]);
    sandbox.write(&record, sandbox.read(&record).replace("\"format\": 1", "\"format\": 999"));
    sandbox.run("replay").assert_error(2, "needs a newer minifier_fuzz");
}
