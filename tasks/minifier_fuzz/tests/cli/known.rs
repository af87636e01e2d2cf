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
        ("a.js", "console.log(+\"a\");"),
        ("b.js", "console.log(+\"7\");"),
        ("build.sh", &format!("sed {old}")),
    ]);
    let known = accept(&sandbox, "a.js", BUILD);
    sandbox.write("build.sh", format!("sed '{old};{new}'"));
    assert_eq!(
        column(&sandbox.json(&format!("check a.js {BUILD}"), 0)["findings"], "id"),
        [&known]
    );
    let found = &sandbox.json(&format!("check b.js {BUILD}"), 1)["findings"];
    assert_eq!(column(found, "source"), ["console.log(+\"7\");\n"]);

    // Nor does it hide one that a shard found without knowing it.
    sandbox.write("build.sh", format!("sed {new}"));
    sandbox.json(&format!("--corpus b.js {BUILD} --out shard"), 1);
    std::fs::remove_dir_all(sandbox.path(&format!("findings/{}", column(found, "id")[0]))).unwrap();
    assert_eq!(column(&sandbox.json("merge shard", 1)["findings"], "status"), ["new"]);
}

#[test]
fn a_known_bug_hides_no_second_one_in_the_same_program() {
    let (first, second) = ("console.log(Math.cbrt(-1));", "console.log(parseFloat('1_0'));");
    let sandbox = Sandbox::with(&[
        ("known.js", first),
        ("both.js", &format!("{first} {second}")),
        ("swapped.js", &format!("{second} {first}")),
        ("one-line.js", "console.log(Math.cbrt(-8), parseFloat('1_0'));"),
        (
            "through-variables.js",
            "const n = -8, s = '1_0'; console.log(Math.cbrt(n), parseFloat(s));",
        ),
        ("twice.js", "const n = -8; console.log(Math.cbrt(n)); console.log(Math.cbrt(-27));"),
    ]);
    let known = accept(&sandbox, "known.js", "");
    assert_eq!(column(&sandbox.json("check twice.js", 0)["findings"], "id"), [&known]);
    let found =
        &sandbox.json("check both.js swapped.js one-line.js through-variables.js", 1)["findings"];
    assert_eq!(column(found, "status"), ["new", "accepted"]);
    assert_eq!([&found[0]["count"], &found[1]["count"]], [4, 4]);
    assert!(column(found, "source")[0].contains("parseFloat"));
}

#[test]
fn a_new_bug_in_a_file_that_a_command_reads_is_new() {
    let sandbox = Sandbox::with(&[
        ("a.js", "console.log(+'a');"),
        ("b.js", "console.log(+'a', +'bb');"),
        ("build.sh", "sed -f rules"),
        ("rules", "s/+.a./1/"),
    ]);
    accept(&sandbox, "a.js", BUILD);
    sandbox.json(&format!("check b.js {BUILD}"), 0);
    sandbox.write("rules", "s/+.a./1/;s/+.bb./2/");
    let found = &sandbox.json(&format!("check b.js {BUILD}"), 1)["findings"];
    assert!(column(found, "source")[0].contains("bb"), "{found:#}");
}

#[test]
fn accepting_a_bug_that_nothing_cures_accepts_only_its_programs() {
    let sandbox = Sandbox::with(&[
        ("a.js", "console.log(1);"),
        ("b.js", "console.log(2);"),
        ("build.sh", "cat; echo ';console.log(0)'"),
    ]);
    accept(&sandbox, "a.js", BUILD);
    sandbox.json(&format!("check a.js {BUILD}"), 0);
    sandbox.json(&format!("check b.js {BUILD}"), 1);
}

#[test]
#[ignore = "needs Node.js and npm"]
fn a_condition_joins_and_places_a_bug_and_survives_moved_lines() {
    let sandbox = Sandbox::with(&[
        ("a.js", "console.log(typeof [console.log(1)]);"),
        ("b.js", "var a = 0; console.log(typeof { x: a++ }, a);"),
    ]);
    sandbox.json("check a.js --minifier terser@5.51.4", 0);
    let installed = installed_terser();
    let terser = std::fs::read_to_string(installed.join("dist/bundle.min.js")).unwrap();
    let guard = "&& !e.has_side_effects(compressor)";
    assert_eq!(terser.matches(guard).count(), 1);
    let plant = |text: String| sandbox.write("head/index.js", text.replace(guard, ""));
    plant(terser.clone());
    sandbox.write("head/package.json", "{}");
    std::os::unix::fs::symlink(installed.parent().unwrap(), sandbox.path("head/node_modules"))
        .unwrap();

    let found = &sandbox.json("check a.js b.js --minifier terser@./head -j1", 1)["findings"];
    assert_eq!((found.as_array().unwrap().len(), &found[0]["count"]), (1, &json!(2)), "{found:#}");
    let line = terser[..terser.find(guard).unwrap()].lines().count() as u64;
    let places = found[0]["blame"]["places"].as_array().unwrap();
    assert!(
        places.iter().take(3).any(|it| it["line"].as_u64().unwrap().abs_diff(line) < 10),
        "{places:#?}"
    );
    let id = found[0]["id"].as_str().unwrap();
    assert!(sandbox.read(&format!("findings/{id}/issue.md")).contains("goes the other way"));

    sandbox.json(&format!("mark {id} accepted"), 0);
    plant(format!("\n\n\n{terser}"));
    sandbox.json("check b.js --minifier terser@./head -j1", 0);
}

#[test]
#[ignore = "needs Node.js"]
fn a_forced_condition_that_wrecks_the_minifier_hides_no_later_place() {
    let minifier = "let busy = false;
        function read(source) {
          const list = source.includes('log(-0)') ? [] : null;
          return source.includes('log(-0)') ? list.length : 0;
        }
        function fold(source) { return source.includes('log(-0)') ? source.replace('-0', '0') : source; }
        exports.minify = async (source) => {
          if (busy) throw new Error('busy');
          busy = true;
          read(source);
          busy = false;
          return { code: fold(source) };
        };";
    let sandbox = Sandbox::with(&[
        ("a.js", NEGATIVE_ZERO),
        ("head/index.js", minifier),
        ("head/package.json", "{}"),
    ]);
    let found = &sandbox.json("check a.js --minifier terser@./head -j1", 1)["findings"];
    assert_eq!(found[0]["blame"]["places"][0]["function"], "fold", "{found:#}");
}

#[test]
#[ignore = "needs Node.js"]
fn a_condition_that_a_witnesss_options_make_common_is_no_cure() {
    let minifier = "exports.minify = async (source, { mangle }) => ({
          code: mangle ? source : source.replace('log(-0)', 'log(0)').replace('log(null)', 'log(1)'),
        });";
    let sandbox = Sandbox::with(&[
        ("a.js", NEGATIVE_ZERO),
        ("b.js", "console.log(null);"),
        ("head/index.js", minifier),
        ("head/package.json", "{}"),
    ]);
    accept(&sandbox, "a.js", "--minifier terser@./head");
    let found = &sandbox.json("check b.js --minifier terser@./head", 1)["findings"];
    assert_eq!(column(found, "source"), ["console.log(null);\n"]);
}

#[test]
fn replay_does_not_take_a_new_fault_in_a_witness_for_the_old_one() {
    let sandbox = Sandbox::with(&[("a.js", NEGATIVE_ZERO), ("build.sh", "sed s/-0/0/")]);
    accept(&sandbox, "a.js", BUILD);
    for (script, outcome, status) in
        [("sed s/-0/1/", "still fails", 0), ("sed s/log/info/", "other fault", 1)]
    {
        sandbox.write("build.sh", script);
        let replayed = sandbox.json(&format!("replay {BUILD}"), status);
        assert_eq!(column(&replayed["results"], "outcome"), [outcome]);
    }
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
        assert_eq!(found["blame"]["options"], json!([option]));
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

fn installed_terser() -> std::path::PathBuf {
    let cache = dirs::cache_dir().unwrap().join("minifier_fuzz");
    let cache = std::env::var_os("MINIFIER_FUZZ_CACHE").map_or(cache, Into::into);
    cache.join("terser@5.51.4/node_modules/terser")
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
fn what_a_run_has_stored_is_known_to_the_next() {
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

#[test]
#[ignore = "needs Node.js and npm"]
fn one_crash_is_one_finding_whatever_the_class_holds() {
    let sandbox = Sandbox::with(&[
        ("in/a.js", "!class { static { console.log(1); } };"),
        ("in/b.js", "!class { [console.log(1)]() {} };"),
        ("in/c.js", "!class extends (console.log(1), Object) {};"),
    ]);
    let summary = sandbox.json("--corpus in --minifier swc@1.16.32 -j1", 1);
    assert_eq!(column(&summary["findings"], "kind"), ["crash"], "{summary:#}");
}
