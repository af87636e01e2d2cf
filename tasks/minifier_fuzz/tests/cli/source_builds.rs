//! oxc built from source: from a workspace, or from the registry's crates.

use crate::sandbox::{Outcome, Sandbox};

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
