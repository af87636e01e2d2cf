//! A failure is known only by its cause, and `diff` fails on whatever is newly broken.

use serde_json::{Value, json};

use crate::sandbox::{NEGATIVE_ZERO, Sandbox, column};

const BUILD: &str = "--minifier 'cmd:sh build.sh'";

/// Finds the one bug in `file`, and marks it known.
fn accept(sandbox: &Sandbox, file: &str, flags: &str) -> String {
    let id =
        column(&sandbox.json(&format!("check {file} {flags}"), 1)["findings"], "id")[0].to_owned();
    sandbox.json(&format!("mark {id} accepted"), 0);
    id
}

#[test]
fn a_known_finding_hides_no_look_alike_on_another_build() {
    let (old, new) = ("s/+.a./1/", "s/+.7./8/");
    let sandbox = Sandbox::with(&[
        ("a.js", "console.log(+'a');"),
        ("b.js", "console.log(+'7');"),
        ("build.sh", &format!("sed {old}")),
    ]);
    let known = accept(&sandbox, "a.js", BUILD);
    sandbox.write("build.sh", format!("sed '{old};{new}'"));
    assert_eq!(
        column(&sandbox.json(&format!("check a.js {BUILD}"), 0)["findings"], "id"),
        [&known]
    );
    assert_eq!(
        column(&sandbox.json(&format!("check b.js {BUILD}"), 1)["findings"], "id"),
        [format!("{known}-2")]
    );

    // Nor does it hide one that a shard found without knowing it.
    sandbox.write("build.sh", format!("sed {new}"));
    sandbox.json(&format!("--corpus b.js {BUILD} --out shard"), 1);
    std::fs::remove_dir_all(sandbox.path(&format!("findings/{known}-2"))).unwrap();
    assert_eq!(column(&sandbox.json("merge shard", 1)["findings"], "status"), ["new"]);
}

#[test]
fn a_finding_that_was_fixed_and_fails_again_fails_the_run() {
    let sandbox = Sandbox::with(&[("a.js", NEGATIVE_ZERO), ("build.sh", "sed s/-0/0/")]);
    let id = accept(&sandbox, "a.js", BUILD);
    sandbox.write("build.sh", "cat");
    assert_eq!(
        column(&sandbox.json(&format!("replay {BUILD}"), 0)["results"], "outcome"),
        ["fixed"]
    );
    sandbox.write("build.sh", "sed s/-0/0/");
    for _ in 0..2 {
        assert!(sandbox.run(&format!("check a.js {BUILD}")).text(1).contains("Regression: "));
        assert_eq!(
            column(&sandbox.json(&format!("replay {BUILD}"), 1)["results"], "outcome"),
            ["regressed"]
        );
    }
    sandbox.json(&format!("mark {id} accepted"), 0);
    sandbox.json(&format!("check a.js {BUILD}"), 0);
}

#[test]
fn fixing_one_witness_exposes_the_others_under_its_finding() {
    let sandbox = Sandbox::with(&[
        ("a.js", NEGATIVE_ZERO),
        ("b.js", "console.log(1n);"),
        ("build.sh", "sed 's/-0/0/;s/1n/1/'"),
    ]);
    let [first, second] = ["a.js", "b.js"].map(|file| accept(&sandbox, file, BUILD));
    sandbox.json(&format!("mark {second} --duplicate-of {first}"), 0);
    assert_eq!(
        column(&sandbox.json(&format!("check b.js {BUILD}"), 0)["findings"], "id"),
        [&first]
    );
    sandbox.write("build.sh", "sed s/1n/1/");
    assert_eq!(
        column(&sandbox.json(&format!("replay {BUILD}"), 1)["results"], "outcome"),
        ["another bug"]
    );
    assert_eq!(
        column(&sandbox.json(&format!("check b.js {BUILD}"), 1)["findings"], "status"),
        ["new"]
    );
}

#[test]
fn blame_names_the_switch_that_cures_it() {
    let sandbox = Sandbox::with(&[
        (
            "a.js",
            "function f(k) { try { throw {}; } catch ({ [k]: v }) { console.log(v); } } f(1);",
        ),
        ("b.js", "function f(a) { var a = 1; console.log(arguments[0]); } f(0);"),
    ]);
    for (file, option) in [("a.js", "mangle"), ("b.js", "unused")] {
        let found = &sandbox.json(&format!("check {file} --mangle"), 1)["findings"][0];
        assert_eq!(found["blame"], json!({"options": [option], "places": []}));
        let issue = sandbox.read(&format!("findings/{}/issue.md", found["id"].as_str().unwrap()));
        assert!(issue.contains(&format!("`{option}`")), "{issue}");
    }
}

#[test]
fn diff_fails_on_what_is_newly_broken_whatever_is_stored() {
    let sandbox =
        Sandbox::with(&[("in/a.js", "console.log(1n); console.log(-0);"), ("b.js", NEGATIVE_ZERO)]);
    let (base, head) = ("'cmd:sed s/1n/1/'", "'cmd:sed s/1n/1/;s/-0/0/'");
    let id = accept(&sandbox, "b.js", &format!("--minifier {head}"));
    // The base gets this program wrong too, but not the same part of it.
    let changes = sandbox.json(&format!("diff {base} {head} --corpus in"), 1);
    assert_eq!(changes["newly_broken"], json!(["a.js"]));
    assert_eq!(column(&changes["findings"], "id"), [id]);

    let fresh = sandbox.json(&format!("diff {base} {head} --corpus in --out fresh"), 1);
    assert_eq!(column(&fresh["findings"], "source"), ["console.log(-0);\n"]);
    let issue = sandbox.read(&format!("fresh/{}/issue.md", column(&fresh["findings"], "id")[0]));
    assert!(issue.contains("console.log(0);") && issue.contains("which is right"), "{issue}");
}

#[test]
fn a_timed_diff_varies_the_cases_whose_output_changed() {
    let sandbox = Sandbox::with(&[("in/a.js", "var a = 1; console.log(a + 2, a * 3);")]);
    let run = |seconds| {
        let line = format!(
            "diff cmd:cat 'cmd:sed s/^var/void(0);var/' --splice in --time {seconds}s --json"
        );
        serde_json::from_str::<Value>(&sandbox.run(&line).stdout).unwrap()
    };
    assert!(
        (1..30)
            .map(run)
            .any(|it| it["varied"].as_u64() > Some(0) && it["newly_broken"] == json!([]))
    );
}

/// The package `terser`, with `patch` applied to the output that it gives under `options`.
fn patched_terser(sandbox: &Sandbox, folder: &str, patch: &str) {
    let cache = dirs::cache_dir().unwrap().join("minifier_fuzz");
    let cache = std::env::var_os("MINIFIER_FUZZ_CACHE").map_or(cache, Into::into);
    let real = json!(cache.join("terser@5.51.4/node_modules/terser"));
    sandbox.write(&format!("{folder}/package.json"), r#"{"version": "5.51.4", "main": "main.js"}"#);
    let main = format!(
        "exports.minify = async (source, options) => {{
           const {{ code }} = await require({real}).minify(source, options);
           return {{ code: {patch} }};
         }};"
    );
    sandbox.write(&format!("{folder}/main.js"), main);
}

#[test]
#[ignore = "needs Node.js and npm"]
fn one_regression_is_one_finding_under_its_switch() {
    let sandbox = Sandbox::with(&[
        ("in/a.js", "console.log(-0);"),
        ("in/b.js", "console.log(1n);"),
        ("in/c.js", "console.log(typeof missing, /a/);"),
    ]);
    sandbox.json("check in/a.js --minifier terser@5.51.4", 0);
    let off =
        |name| format!("!options.compress || options.compress.{name} === false ? code : code");
    let patch = format!(
        "(code => {}.replace('/a/', '0'))({}.replace('-0', '0').replace('1n', '1'))",
        off("loops"),
        off("booleans")
    );
    patched_terser(&sandbox, "head", &patch);
    let findings = &sandbox.json("diff terser@5.51.4 terser@./head --corpus in -j1", 1)["findings"];
    let mut blamed = Vec::from_iter(
        findings
            .as_array()
            .unwrap()
            .iter()
            .map(|it| json!([it["blame"]["options"], it["count"]]).to_string()),
    );
    blamed.sort();
    assert_eq!(blamed, [r#"[["booleans"],2]"#, r#"[["loops"],1]"#]);
}

#[test]
fn a_lost_reference_error_is_fixed_once_it_is_thrown_again() {
    let sandbox = Sandbox::with(&[("a.js", "missing;"), ("build.sh", "sed s/missing//")]);
    accept(&sandbox, "a.js", BUILD);
    sandbox.write("build.sh", "cat");
    let replayed = sandbox.json(&format!("replay {BUILD}"), 0);
    assert_eq!(column(&replayed["results"], "outcome"), ["fixed"]);
}

#[test]
fn recognising_known_bugs_early_changes_no_count() {
    let sandbox = Sandbox::with(&[]);
    let run = |status| sandbox.json("--scopes --mangle --seeds 0..400", status);
    let reduced_in_full = run(1);
    sandbox.json("mark --all accepted", 0);
    let recognised = run(0);
    assert!(recognised["failed"].as_u64().unwrap() > 2);
    assert_eq!(recognised["failed"], reduced_in_full["failed"]);
    let ids = column(&reduced_in_full["findings"], "id");
    assert!(column(&recognised["findings"], "id").iter().all(|id| ids.contains(id)));
}
