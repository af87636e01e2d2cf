use super::*;
use crate::assumption::COMMON;
use crate::case::Goal;

fn snippet(text: &str) -> Snippet {
    Snippet::new(text, &Options::default(), COMMON).unwrap()
}

#[test]
fn inputs_are_read_from_the_tests_of_each_minifier() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        (
            "crates/oxc_minifier/tests/a.rs",
            "test(\"a\\n\\\"b\\\"\\u{e9}\", \"no\");\r\n// test_same(\"no\");\r\n\
             fold_same(\r\n r#\"c(\"d\")\"#);\r\ntest(&format!(\"{no}\"));\r\ntest_same(r#\"c(\"d\")\"#);",
        ),
        ("crates/oxc_linter/a.rs", "test(\"no\")"),
        ("crates/swc_ecma_minifier/tests/fixture/1/input.js", "e()"),
        ("crates/swc_ecma_minifier/tests/fixture/1/output.js", "no()"),
        (
            "internal/js_parser/js_parser_test.go",
            "expectPrintedMangleTarget(t, 2015, \"f\\u0067\", \"no\")\nexpectPrintedMangle(t, \"no\"+x, \"\")\n\
             expectPrinted(t, \"no\", \"\")\nexpectPrintedNormalAndMangle(t, `h\\n`, \"\", \"\")",
        ),
        ("test/compress/a.js", "one: { input: {i()} expect: {no} }"),
    ];
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let tests = read_tests(folder.path()).unwrap();
    let texts = Vec::from_iter(tests.iter().map(|it| &*it.text));
    assert_eq!(texts, ["a\n\"b\"\u{e9}", "c(\"d\")", "e()", "fg", "h\\n", "i()"]);
    assert_eq!(tests[1].name, "crates/oxc_minifier/tests/a.rs:4");
    assert_eq!(tests[5].name, "test/compress/a.js:one");
}

#[test]
fn a_part_of_a_program_gets_what_it_must_be_in() {
    for (text, part, goal) in [
        ("return a", "function snippet() { return a", Goal::Script),
        ("await (a)", "await (a)", Goal::Module),
        ("yield (a)", "function* snippet()", Goal::Script),
        ("if (a) break", "for (const lap", Goal::Script),
        ("#a in b", "#a = 1;", Goal::Script),
        ("import a from 'b'; a()", "; a()", Goal::Script),
    ] {
        let code = snippet(text).code;
        assert!(code.source.contains(part) && code.goal == goal, "{code:?}");
    }
    assert!(Snippet::new("let a: number", &Options::default(), COMMON).is_none());
}

#[test]
fn what_is_uncalled_is_called_and_what_is_unread_is_read() {
    for (text, part) in [
        ("function f(a, b) { return a + b }", "console.log(f(given1, given2));"),
        ("x = () => () => 1", "console.log(x()());"),
        ("class A { m(a) {} static get b() {} }", "console.log(new (A)().m(given1));"),
        ("class A { m(a) {} static get b() {} }", "console.log(A.b);"),
        ("({ *g() {} })", "const steps = result.g();"),
        ("function f() { var a = 1; return }", "console.log(a);\n return"),
        ("1 + 2", "console.log((1 + 2));"),
    ] {
        let source = snippet(text).case(3).source;
        assert!(source.contains(part), "{source}");
    }
    assert_eq!(snippet("function f() {} f();").case(0).source, "function f() {} f();");
}

#[test]
fn names_get_values_of_the_kind_that_their_use_needs() {
    for round in 0..UNEDITED_ROUNDS {
        let case = snippet("for (const { k } of list) o.run(k.trim(), [...window.a])").case(round);
        let all = case.environments.concat();
        assert!(case.environments.len() >= 12);
        for part in ["= [{ \"k\": \"", "= { \"run\": function () {", "window"] {
            assert!(all.contains(part), "{part} is not in {all}");
        }
    }
    assert!(snippet("new URL(1)").case(0).environments.is_empty());
}
