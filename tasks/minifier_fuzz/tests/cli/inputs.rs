//! Files as editors and other systems save them.

use crate::sandbox::{Outcome, PLANTED, Sandbox, column};

/// Each shows the planted bug only if it is read whole and right.
const VARIANTS: &[(&str, &str)] = &[
    ("bom-hashbang.js", "\u{feff}#!/usr/bin/env node\nconsole.log(-0);"),
    ("bom.js", "\u{feff}console.log(-0);"),
    ("cr.js", "// note\rconsole.log(-0)\r"),
    ("crlf.js", "// note\r\nlet a = `\r\n`\r\nif (a.length === 1) console.log(-0)\r\n"),
    ("hashbang.mjs", "#!/usr/bin/env node\nexport const a = 1;\nconsole.log(-0);"),
    ("my files/größe 日本.js", "const größe = '😀'; if (größe.length === 2) console.log(-0);"),
];

#[test]
fn check_and_corpus_read_every_variant() {
    let sandbox = Sandbox::new();
    let names: Vec<&str> = VARIANTS.iter().map(|(name, _)| *name).collect();
    VARIANTS.iter().for_each(|(name, text)| sandbox.write(&format!("in/{name}"), text));
    let files: String = names.iter().map(|name| format!(" 'in/{name}'")).collect();
    for line in [format!("check{files}"), "--corpus in".to_owned()] {
        let summary = sandbox.json(&format!("{line} {PLANTED} --out 'résultats 1'"), 1);
        assert_eq!(column(&summary["results"], "reason"), ["wrong-value"; VARIANTS.len()]);
        let cases = column(&summary["results"], "case");
        assert!(cases.iter().zip(&names).all(|(case, name)| case.ends_with(name)), "{cases:?}");
        assert_eq!(sandbox.json(&line, 0)["equivalent"], VARIANTS.len());
        assert_eq!(sandbox.json(&format!("{line} --invariants"), 0)["equivalent"], VARIANTS.len());
    }
}

#[test]
fn a_suite_saved_on_windows_keeps_its_cases() {
    let suite = "\u{feff}zero: {\n  input: {\n    console.log(-0);\n  }\n  expect_stdout: \"-0\"\n}\n\
                 one: {\n  input: `console.log(1)`\n  expect_stdout: \"1\"\n}\n";
    let sandbox = Sandbox::with(&[("suite.js", &suite.replace('\n', "\r\n"))]);
    let results = &sandbox.json(&format!("--corpus suite.js {PLANTED}"), 1)["results"];
    assert_eq!(column(results, "case"), ["suite.js:zero", "suite.js:one"]);
    assert_eq!(column(results, "verdict"), ["failed", "equivalent"]);
}

#[test]
fn unreadable_files_stop_check_and_are_counted_in_a_corpus() {
    let sandbox = Sandbox::with(&[("in/empty.js", "")]);
    assert_eq!(sandbox.json("check in/empty.js", 0)["equivalent"], 1);
    let unreadable = [
        ("brackets.js", ("[".repeat(50_000) + &"]".repeat(50_000)).into_bytes(), "nested deeper"),
        ("chain.js", ("a+".repeat(100_000) + "a").into_bytes(), "more than 5000 operators"),
        ("latin1.js", b"console.log('caf\xe9');".to_vec(), "UTF-8"),
        ("operators.js", ("!".repeat(2_000_000) + "0").into_bytes(), "nested too deeply"),
    ];
    for (name, bytes, cause) in &unreadable {
        sandbox.write(&format!("in/{name}"), bytes);
        sandbox.run(&format!("check in/{name}")).assert_error(2, cause);
    }
    let summary = sandbox.json("--corpus in", 3);
    assert_eq!(summary["equivalent"], 1);
    assert_eq!(summary["reasons"]["skipped"]["unreadable input"], unreadable.len());
}

#[test]
fn utf_16_and_standard_input_are_read() {
    let sandbox = Sandbox::new();
    let units = || "\u{feff}if ('\u{1f600}'.length == 2) console.log(-0);\r\n".encode_utf16();
    sandbox.write("little.js", Vec::from_iter(units().flat_map(u16::to_le_bytes)));
    sandbox.write("big.js", Vec::from_iter(units().flat_map(u16::to_be_bytes)));
    let mut command = sandbox.command(&format!("check big.js - {PLANTED} --no-shrink --json"));
    let summary =
        Outcome::of(command.stdin(std::fs::File::open(sandbox.path("little.js")).unwrap())).json(1);
    assert_eq!(column(&summary["results"], "reason"), ["wrong-value"; 2]);
}

#[test]
fn typescript_and_jsx_are_compiled_and_folders_are_read() {
    let sandbox = Sandbox::with(&[
        (
            "in/a.ts",
            "import { Sign, type Kind } from './e.js'; export const a = (): Kind => Sign.Up === 1;",
        ),
        ("in/b.js", "export default () => <p title={-0}>text</p>;"),
        ("in/c.d.ts", "declare let a: number;"),
        ("in/d.tsx", "export const D = <T,>(it: T) => <>{it}</>;"),
        ("in/e.ts", "export enum Sign { Up = 1 } export type Kind = boolean;"),
        ("in/types.ts", "export interface Box { size: number }"),
        ("bad.ts", "let a: = 1;"),
    ]);
    let wrong = "--minifier 'cmd:sed s/-0/0/;s/===/!==/' --no-shrink --engine quickjs";
    let results = &sandbox.json(&format!("check in {wrong}"), 1)["results"];
    assert_eq!(column(results, "case"), ["in/a.ts", "in/b.js", "in/d.tsx", "in/e.ts"]);
    assert_eq!(column(results, "verdict"), ["failed", "failed", "equivalent", "equivalent"]);
    assert_eq!(sandbox.json("--corpus in --out right", 0)["equivalent"], 4);
    sandbox.run("check bad.ts").assert_error(2, "not valid TypeScript");
    sandbox.run("reduce in").assert_error(2, "it is a folder");
}

#[test]
fn a_corpus_whose_bytes_were_mostly_skipped_is_no_pass() {
    let large = format!("/* {} */ document.title = 1;", "x".repeat(3000));
    let small = "console.log(1);";
    let sandbox = Sandbox::with(&[("in/a.js", small), ("in/b.js", small), ("in/c.js", &large)]);
    let text = sandbox.run("--corpus in").text(3);
    assert!(text.contains("99.0% of the bytes went unchecked"), "{text}");
}
