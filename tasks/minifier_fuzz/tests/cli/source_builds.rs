//! oxc built from source: from a workspace, or from the registry's crates.

use serde_json::Value;

use crate::sandbox::{Outcome, Sandbox, column, in_crate};

fn workspace(minifier_fields: &str) -> Sandbox {
    let manifest = format!("[package]\nversion = \"0.1.0\"\n{minifier_fields}");
    Sandbox::with(&[
        ("a.js", "1"),
        ("my oxc/Cargo.toml", "[workspace]\nmembers = [\"crates/*\"]"),
        ("my oxc/crates/oxc_minifier/Cargo.toml", &manifest),
        ("my oxc/crates/oxc_minifier/src/lib.rs", ""),
        // oxc's root has one, for its tools.
        ("my oxc/package.json", "{}"),
    ])
}

fn run(sandbox: &Sandbox, line: &str) -> Outcome {
    Outcome::of(sandbox.command(line).env("MINIFIER_FUZZ_CACHE", "the cache"))
}

const CHECK: &str = "check a.js --minifier 'oxc@./my oxc'";

#[test]
fn a_toolchain_that_is_too_old_is_named_and_the_tree_is_left_alone() {
    let sandbox = workspace("name = \"oxc_minifier\"\nrust-version = \"1.999\"");
    run(&sandbox, CHECK).assert_error(2, "needs Rust 1.999.0, and this is 1.");
    assert_eq!(sandbox.list("my oxc", ""), ["Cargo.toml", "crates", "package.json"]);
}

#[test]
fn what_is_not_oxc_says_so() {
    run(&workspace("name = \"other\""), CHECK).assert_error(2, "has no oxc_minifier crate");
    run(&workspace("name = "), CHECK).assert_error(2, "cannot build oxc@./my oxc: ");
    let sandbox = Sandbox::with(&[("a.js", "1")]);
    run(&sandbox, "check a.js --minifier oxc-crate@new").assert_error(2, "'new' is no version");
}

#[test]
fn building_needs_cargo() {
    let sandbox = workspace("name = \"oxc_minifier\"");
    let mut check = sandbox.command(CHECK);
    check.env("MINIFIER_FUZZ_CACHE", "the cache").env("PATH", "");
    Outcome::of(&mut check).assert_error(2, "put `cargo` and `rustc` on PATH");
}

/// Where cargo keeps the source of the oxc crate that this crate is built with.
fn released_crate(name: &str) -> String {
    let mut listing = std::process::Command::new("cargo");
    listing.args(["metadata", "--format-version=1", "--filter-platform=host-tuple"]);
    let listed = Outcome::of(listing.current_dir(in_crate(""))).json(0);
    let package = listed["packages"].as_array().unwrap().iter().find(|it| it["name"] == name);
    package.unwrap()["manifest_path"].as_str().unwrap().replace("/Cargo.toml", "")
}

#[test]
#[ignore = "builds oxc, which takes a minute"]
fn a_bug_in_a_workspace_is_placed_and_stays_out_of_the_next_tree() {
    let sandbox =
        Sandbox::with(&[("a.js", "var list = [1, 2];\nconsole.log(list.length, !!list, 1 + 2);")]);
    // Both are older than the first build, so their times do not tell cargo that they differ.
    for tree in ["my oxc", "sound"] {
        sandbox.write(&format!("{tree}/Cargo.toml"), "[workspace]\nmembers = [\"crates/*\"]");
        sandbox.copy(&released_crate("oxc_minifier"), &format!("{tree}/crates/oxc_minifier"));
    }
    let file = "crates/oxc_minifier/src/peephole/minimize_not_expression.rs";
    let sound = sandbox.read(&format!("my oxc/{file}"));
    // Without it, `!!a` becomes `a`.
    let guard = "e.argument.value_type(ctx).is_boolean()";
    assert!(sound.contains(guard));
    sandbox.write(&format!("my oxc/{file}"), sound.replace(guard, "true"));
    let check = |tree: &str| {
        let mut command = sandbox.command(&format!("check a.js --minifier 'oxc@./{tree}' --json"));
        command.env("MINIFIER_FUZZ_CACHE", "the cache").env("CARGO_PROFILE_DEV_OPT_LEVEL", "0");
        Outcome::of(&mut command)
    };

    let first = check("my oxc");
    assert!(first.stderr.contains("Building "));
    let summary = first.json(1);
    let places = summary["findings"][0]["blame"]["places"].as_array().unwrap();
    let is_planted =
        |place: &Value| place["file"] == file && place["function"] == "try_negate_expression";
    assert!(places[..3].iter().any(is_planted), "{places:#?}");
    assert_eq!(check("sound").json(0)["equivalent"], 1);
    assert!(!check("my oxc").stderr.contains("Building "), "the build is cached");

    // An old time, as from a backup, must not hide an edit.
    sandbox.write(&format!("sound/{file}"), "fn (");
    let restored = std::fs::File::open(sandbox.path(&format!("sound/{file}"))).unwrap();
    restored.set_modified(std::time::UNIX_EPOCH).unwrap();
    let broken = check("sound");
    assert!(broken.stderr.contains("cannot build oxc@./sound"), "{}", broken.stderr);
    assert_eq!(sandbox.list("my oxc", ""), ["Cargo.toml", "crates"]);

    // In the same test, so that oxc's other crates are built once.
    the_built_in_oxc_gets_conditions_to_tell_a_known_bug(&sandbox);
}

fn the_built_in_oxc_gets_conditions_to_tell_a_known_bug(sandbox: &Sandbox) {
    // No stored form covers it.
    let program = "var a = { b: [0n] }; try { a.b[0] -= 1; } catch { console.log(1); }";
    sandbox.write("tests/one/input.js", program);
    let campaign = |out: &str| {
        let line = format!("--tests tests --seeds 0..1 --accept-published --json --out {out}");
        let mut command = sandbox.command(&line);
        command.env("MINIFIER_FUZZ_CACHE", "the cache").env("CARGO_PROFILE_DEV_OPT_LEVEL", "0");
        command
    };
    Outcome::of(&mut campaign("without")).json(1);
    let summary = Outcome::of(campaign("with").env_remove("MINIFIER_FUZZ_NO_BUILD")).json(0);
    assert_eq!(column(&summary["findings"], "id"), ["oxc-978d842655"]);
}
