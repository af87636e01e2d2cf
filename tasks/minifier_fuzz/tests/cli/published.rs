//! The findings that the binary carries, and the other files that are derived from `findings/`.

use crate::sandbox::{Outcome, Sandbox, column, in_crate};

/// A bug of the embedded oxc that this project has published, in other words than its witness.
const PUBLISHED: &str = "var b = 'unused'; console.log(Math.cbrt(-8));";
const ID: &str = "oxc-97438d6b1e";
const CARRIED: &str = "tasks/minifier_fuzz/data/published.jsonl";
const OTHERS: &str = "other-tools.md";
const REPORT: &str = "oxc-minifier-fuzzing.md";

#[test]
fn a_published_bug_has_its_stored_title_and_fails_the_run_unless_accepted() {
    let sandbox = Sandbox::with(&[("a.js", PUBLISHED)]);
    let stored = sandbox.json(&format!("show {ID}"), 0);
    sandbox.run("reduce a.js --accept-published").text(0);
    let text = sandbox.run("check a.js").text(1);
    for wanted in [
        "0 new, 0 known, 1 already published",
        stored["title"].as_str().unwrap(),
        "fixed by",
        "is not the newest",
    ] {
        assert!(text.contains(wanted), "{wanted}: {text}");
    }
    let again = sandbox.json("check a.js --accept-published", 0);
    assert_eq!(column(&again["findings"], "published_as"), [ID]);
    assert_eq!(sandbox.list("findings", "oxc-"), [ID]);
    for (flag, fails) in [("", true), ("--accept-published", false)] {
        sandbox.run(format!("replay {flag}").trim()).text(fails.into());
        sandbox.run(format!("report {flag}").trim()).text(0);
        assert_eq!(sandbox.read("findings/junit.xml").contains("<failure"), fails);
    }
    assert!(sandbox.read(&format!("findings/{ID}/issue.md")).contains("already published"));
}

/// A package that claims to be oxc, and only gets `Math.cbrt` of `argument` wrong.
fn wrong_oxc(argument: &str, version: &str) -> Sandbox {
    let main = format!(
        "exports.minifySync = (_, source, {{ compress }}) =>
           ({{ code: compress === false ? source : source.replace('Math.cbrt({argument})', 'NaN') }});"
    );
    Sandbox::with(&[
        ("a.js", &format!("console.log(Math.cbrt({argument}));")),
        ("oxc/package.json", &format!(r#"{{"version": "{version}", "main": "main.js"}}"#)),
        ("oxc/main.js", &main),
    ])
}

#[test]
#[ignore = "needs Node.js"]
fn a_published_bug_hides_neither_a_look_alike_nor_its_own_return() {
    let line = "check a.js --minifier oxc@./oxc --accept-published";
    assert!(wrong_oxc("-1", "0.146.0").run(line).text(0).contains("1 already published"));
    assert!(wrong_oxc("1", "0.146.0").run(line).text(1).contains("1 new"));
    let returned = wrong_oxc("-1", "0.200.0");
    assert!(returned.run(line).text(1).contains("Regression: "));
    returned.run("replay --minifier oxc@./oxc --accept-published").text(1);
}

#[test]
fn the_report_and_the_carried_findings_are_not_stale() {
    let mut command = Sandbox::new().command("digest --check");
    assert_eq!(Outcome::of(command.current_dir(in_crate("../.."))).text(0), "");
}

#[test]
fn digest_notices_a_change_and_keeps_the_prose() {
    let [whole, others] =
        [REPORT, OTHERS].map(|it| std::fs::read_to_string(in_crate("../..").join(it)).unwrap());
    let sandbox = Sandbox::with(&[(REPORT, &whole), (OTHERS, &others), (CARRIED, "")]);
    sandbox.copy("tests/format-1/findings", "findings");
    sandbox.run("digest").assert_error(2, "no live bug with an example");
    let page = whole.replace("<!-- begin oxc-", "<!-- ");
    sandbox.write(REPORT, &page);
    let record = "findings/oxc-1f04327430/finding.json";
    let mut finding = sandbox.read_json(record);
    for (verdict, counts) in [("equivalent", "| 0 | 1 | 0 |"), ("failed", "| 1 | 0 | 0 |")] {
        finding["replays"]["rolldown@1.6.0"] = verdict.into();
        sandbox.write(record, finding.to_string());
        assert_eq!(sandbox.run("digest --check").text(1).lines().count(), 3);
        sandbox.run("digest").text(0);
        sandbox.run("digest --check").text(0);
        let rebuilt = sandbox.read(REPORT);
        assert!(sandbox.read(OTHERS).contains(&format!("| oxc | 0.164.0 {counts}")));
        assert_eq!(rebuilt.contains("| `delete` of a folded"), verdict == "failed");
        assert_eq!(rebuilt.lines().last(), page.lines().last());
    }
}

#[test]
#[ignore = "needs Node.js and npm"]
fn each_natural_example_fails_under_a_build_tools_options() {
    let (sandbox, findings) = (Sandbox::with(&[]), in_crate("../../findings"));
    for (family, flags) in [
        ("oxc", "--options vite --minifier rolldown@1.6.0"),
        ("swc", "--options next --minifier swc@1.16.32"),
        ("terser", "--options webpack --minifier terser@5.51.4"),
        ("webpack", "--options webpack --minifier webpack@5.114.3"),
    ] {
        for folder in std::fs::read_dir(&findings).unwrap().map(Result::unwrap) {
            let id = folder.file_name().into_string().unwrap();
            if let Ok(example) = std::fs::read(folder.path().join("example.mjs")) {
                sandbox.write(&format!("{}/{id}.mjs", id.split('-').next().unwrap()), example);
            }
        }
        let summary = sandbox.json(&format!("--corpus {family} {flags} --no-shrink --out out"), 1);
        assert_eq!(summary["failed"], summary["cases"], "{summary:#}");
    }
}

#[test]
fn a_published_id_can_be_replayed_and_a_release_lists_only_its_own_bugs() {
    let sandbox = Sandbox::new();
    let replayed = sandbox.json(&format!("replay {ID} --minifier oxc --engine quickjs"), 0);
    assert_eq!(column(&replayed["results"], "verdict")[0], "failed");
    assert!(sandbox.list("", "").is_empty());
    let lists = |release: &str| {
        sandbox.run(&format!("list --published --minifier {release}")).text(0).contains(ID)
    };
    assert_eq!(["oxc@0.146.0", "rolldown@1.6.0"].map(lists), [true, false]);
}

#[test]
fn an_example_counts_under_its_own_finding_though_the_cure_of_another_would_do() {
    let example = in_crate("../../findings/oxc-7f9f238ac3/example.mjs");
    let sandbox = Sandbox::with(&[("a.mjs", &std::fs::read_to_string(example).unwrap())]);
    let found = &sandbox.json("check a.mjs --options vite", 1)["findings"];
    assert_eq!(column(found, "id"), ["oxc-7f9f238ac3"]);
}

#[test]
fn a_witness_from_another_projects_tests_is_stored_only_in_its_reduced_form() {
    let folders = std::fs::read_dir(in_crate("../../findings")).unwrap().map(Result::unwrap);
    let mut borrowed = 0;
    for text in folders.flat_map(|it| std::fs::read_to_string(it.path().join("finding.json"))) {
        let finding: serde_json::Value = text.parse().unwrap();
        let variants = finding["variants"].as_array().into_iter().flatten();
        for witness in variants.chain([&finding]) {
            let origin = witness["origin"].as_str().unwrap();
            if origin.contains("--tests") || origin.contains("--splice") {
                borrowed += 1;
                assert_eq!(witness["reduced"], true, "{origin}");
                assert_eq!(witness["input"], witness["case"], "{origin}");
            }
        }
    }
    assert!(borrowed > 0);
}
