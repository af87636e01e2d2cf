//! Program text stays text in every report.

use serde_json::json;

use crate::sandbox::{Outcome, PLANTED, Sandbox, column, in_crate};

const HOSTILE: &str = "console.log(-0, `|`, '</script><script>document.title = 1</script><!-- ``` ]]> /*DATA*/ \u{ffff} $&');\n";

/// Reports on a new finding that holds [`HOSTILE`] and an accepted one of oxc's. Returns their ids.
fn write_reports(sandbox: &Sandbox) -> [String; 2] {
    sandbox.write("hostile/a.js", HOSTILE);
    sandbox.write("known/a.js", "var { [-0]: a } = 0;");
    let ids = [format!("--corpus hostile --no-shrink {PLANTED}"), "--corpus known".to_owned()]
        .map(|line| column(&sandbox.json(&line, 1)["findings"], "id")[0].to_owned());
    sandbox.json(&format!("mark {} accepted", ids[1]), 0);
    sandbox.json("report", 0);
    ids
}

#[test]
fn markdown_and_junit_hold_the_program_and_the_statuses() {
    let sandbox = Sandbox::new();
    let [hostile, _] = write_reports(&sandbox);
    let markdown = sandbox.read("findings/report.md");
    assert!(markdown.contains("1 new, 1 known."), "{markdown}");
    assert!(markdown.contains(&format!("````js\n{HOSTILE}````\n")), "{markdown}");
    let row = markdown.lines().find(|line| line.starts_with(&format!("| `{hostile}`"))).unwrap();
    assert_eq!(row.replace("\\|", "").matches('|').count(), 6, "{row}");

    let junit = sandbox.read("findings/junit.xml");
    assert_eq!(
        ["<testcase", "<failure", "<skipped"].map(|tag| junit.matches(tag).count()),
        [4, 1, 1]
    );
    assert!(junit.contains("\\uffff") && !junit.contains('\u{ffff}'));
    assert!(junit.contains("&lt;/script&gt;") && !junit.contains("<script"), "{junit}");
}

#[test]
fn a_campaign_that_stopped_early_is_no_pass() {
    let sandbox = Sandbox::with(&[("a.js", "console.log(1);")]);
    sandbox.json("--corpus a.js", 0);
    let state = sandbox.state_file("findings").unwrap();
    let mut record = sandbox.read_json(&state);
    for finished in [true, false] {
        record["finished"] = finished.into();
        sandbox.write(&state, record.to_string());
        sandbox.json("report", 0);
        for view in ["findings/report.md", "findings/junit.xml"] {
            assert_eq!(sandbox.read(view).contains("stopped early"), !finished, "{view}");
        }
        assert_eq!(sandbox.read("findings/junit.xml").contains("<error"), !finished);
    }
}

#[test]
fn shards_that_were_merged_in_place_are_reported_once() {
    let sandbox = Sandbox::with(&[("in/a.js", "1"), ("in/b.js", "2")]);
    for line in ["--corpus in --shard 0/2", "--corpus in --shard 1/2", "merge findings", "report"] {
        sandbox.json(line, 0);
    }
    assert_eq!(sandbox.read("findings/junit.xml").matches("<testcase").count(), 1);
}

#[test]
#[ignore = "needs Chromium, and `npm ci` at the root"]
fn the_page_shows_filters_and_copies_findings() {
    let sandbox = Sandbox::new();
    let [hostile, known] = write_reports(&sandbox);
    let driver = in_crate("tests/browser/report.mjs");
    let page = Outcome::of(sandbox.program("node").arg(driver).arg("findings/report.html")).json(0);
    assert_eq!(page["title"], "minifier_fuzz findings");
    assert_eq!(page["problems"], json!([]));
    assert_eq!(page["requests"].as_array().unwrap().len(), 1, "the page needs no other file");

    let card = &page["cards"][&hostile];
    assert_eq!(card["input"], HOSTILE);
    assert_eq!(card["output"], HOSTILE.replace("-0", "0"));
    assert!(card["actual"][0].as_str().unwrap().starts_with("+  0 \"|\" \"</script>"), "{card}");
    assert_eq!(card["copied"], sandbox.read(&format!("findings/{hostile}/issue.md")));
    let (new, old) = ([&hostile], [&known]);
    assert_eq!(
        page["filtered"],
        json!({
            "all": [&hostile, &known], "cmd": new, "wrong-value": new, "new": new,
            "oxc": old, "invalid-output": old, "accepted": old, "text": new, "live": new,
        })
    );
    assert_eq!(page["counts"][1], json!(["cmd", "", "1", "0", "0"]));
    assert_eq!(page["curve"].as_str().unwrap().matches('V').count(), 2);
}
