//! `--grammar` and `--focus`, as someone who has just written a rewrite uses them.

use crate::sandbox::{PLANTED, Sandbox};

const OWN_RULE: &str =
    "expression signed_zero\n  1 logged: console.log('mine', <: -0 :: [-0] :>)\n";

fn programs(sandbox: &Sandbox, flags: &str) -> Vec<String> {
    sandbox.run(&format!("generate --seeds 0..30 --out programs {flags}")).text(0);
    let names = sandbox.list("programs", "");
    assert_eq!(names.len(), 30);
    names.iter().map(|name| sandbox.read(&format!("programs/{name}"))).collect()
}

#[test]
fn focus_puts_a_new_rule_in_every_program() {
    let saved_on_windows = format!("\u{feff}{}", OWN_RULE.replace('\n', "\r\n"));
    let sandbox = Sandbox::with(&[("mine/a.grammar", &saved_on_windows), ("mine/notes.txt", "@")]);
    let programs = programs(&sandbox, "--grammar mine --focus signed_zero");
    assert!(programs.iter().all(|program| program.contains("ine")), "{programs:#?}");
}

#[test]
fn focus_reaches_a_built_in_rule_deep_in_the_grammar() {
    let programs = programs(&Sandbox::new(), "--focus arguments_copy");
    assert!(programs.iter().all(|program| program.contains("arguments[")), "{programs:#?}");
}

#[test]
fn an_own_file_replaces_a_built_in_production() {
    let replaced =
        "statement report(it)\n  1 guarded: try { console.log(@it); } catch { replaced; }";
    let sandbox = Sandbox::with(&[("mine/a.grammar", replaced)]);
    let programs = programs(&sandbox, "--grammar mine --focus report");
    assert!(programs.iter().all(|program| program.contains("replaced")), "{programs:#?}");
}

#[test]
fn a_campaign_runs_the_own_rule_and_resumes_only_while_it_is_unchanged() {
    let sandbox = Sandbox::with(&[("mine/a.grammar", OWN_RULE)]);
    let line = format!(
        "--grammar mine --focus signed_zero --seeds 0..6 --no-shrink --engine quickjs --resume {PLANTED}"
    );
    let starts_afresh = || {
        let outcome = sandbox.run(&line);
        let is_afresh = outcome.stderr.contains("starts from the beginning");
        outcome.text(1);
        is_afresh
    };
    assert_eq!([starts_afresh(), starts_afresh()], [true, false]);
    sandbox.write("mine/a.grammar", OWN_RULE.replace("mine", "changed"));
    assert!(starts_afresh());
}

#[test]
fn a_bad_grammar_gets_its_file_and_line_and_status_2() {
    let sandbox = Sandbox::with(&[
        ("unset/a.grammar", "# A comment.\nexpression any\n  1 mine: @1 + 1\n"),
        ("loose/a.grammar", "fragment piece\n  1 one: +\n"),
        (
            "stuck/a.grammar",
            "statement never\n  1 one: @?sloppy @?module 1;\nstatement use(it)\n  1 mine: @?sloppy @?module @never\n",
        ),
        ("empty/notes.txt", ""),
    ]);
    let doubling = (1..41).map(|at| format!("statement {0}\n  1 a: @{0}r @{0}r\n", "r".repeat(at)));
    let last = format!("statement {}\n  1 a: ;\n", "r".repeat(41));
    sandbox.write("huge/a.grammar", String::from_iter(doubling) + &last);
    for (flags, cause) in [
        ("--grammar huge --focus r", "grows past the limit of 1 MB"),
        ("--grammar unset", "a.grammar:3: `@1` can be reached without a `:1`"),
        ("--grammar loose --focus piece", "no rule uses the fragment `piece`"),
        ("--grammar stuck --focus never", "a.grammar:1: no program has a place for `never`"),
        ("--grammar empty", "holds no .grammar file"),
        ("--grammar missing", "missing: No such file"),
        ("--focus absent", "no rule `absent`"),
        ("--focus any --scopes", "cannot be used with"),
    ] {
        sandbox.run(&format!("--seeds 0..1 {flags}")).assert_error(2, cause);
    }
}
