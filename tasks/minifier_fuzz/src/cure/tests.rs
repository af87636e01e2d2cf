//! Forms, found and matched with a stand-in for a minifier.

use anyhow::Result;

use super::*;
use crate::case::Case;
use crate::syntax::validate;

/// Fails each valid program whose text, without spaces, matches.
struct Wrong(regex::Regex);

impl Experiments for Wrong {
    fn fails(&mut self, case: &Case) -> Result<bool> {
        let is_valid = validate(&case.source, case.goal).is_ok();
        Ok(is_valid && self.0.is_match(&case.source.replace(' ', "")))
    }

    fn is_cured(&mut self, case: &Case) -> Result<bool> {
        Ok(validate(&case.source, case.goal).is_ok() && !self.fails(case)?)
    }
}

fn case(source: &str) -> Case {
    Case::default().with_source(source)
}

#[test]
fn a_form_is_held_by_what_has_the_bug_and_not_by_look_alikes() {
    for (bug, witness, holding, look_alikes) in [
        (
            r"cbrt\(-\d",
            "console.log(Math.cbrt(-1));",
            &["function f() { return [1 + Math.cbrt(-(27))]; }"][..],
            &["Math.cbrt(1)", "Math.abs(-1)", "Math.cbrt(-1, f())", "(Math => Math.cbrt(-1))"][..],
        ),
        (r"new\w+\dArray\(-", "new Int8Array(-1);", &["new Float32Array(-1)"], &["new Array(-1)"]),
        (r#"\+"a""#, r#"console.log(+"a");"#, &["f(+'a')"], &["f(+'7')", "f(-'a')"]),
        (
            r"(var|let)(\w+);\w+[-*/%]1",
            "var a; a - 1;",
            &["{ let b, c; if (c) f(c * 1); }"],
            &["var a, c; c + 1", "const a = 0; a - 1", "var a; (b => b - 1)"],
        ),
    ] {
        let (witness, mut wrong) = (case(witness), Wrong(bug.parse().unwrap()));
        let form = Form::find(&witness, &mut wrong).unwrap().unwrap();
        let stored: Form = serde_json::from_value(serde_json::json!(form)).unwrap();
        let pattern = Pattern::new(&witness, &stored);
        for source in holding.iter().chain(look_alikes) {
            let is_held = !pattern.sites(&Parsed::new(&case(source)), 0, Reach::Form).is_empty();
            assert_eq!(is_held, holding.contains(source), "{source}: {form:?}");
        }
    }
}

#[test]
fn a_bug_in_a_declaration_or_a_comment_has_an_edit() {
    for (bug, witness) in [
        (r"vara=1in", "for (var a = 1 in b) f(a);"),
        (r"case0:functionf", "switch (1) { case 0: function f() {} default: f(); }"),
        (r"case0:let", "switch (1) { case 0: let a = 0; default: f(a); }"),
        (r"^try\{.*f", "try { function f() {} } catch {}"),
        (r"//!", "a = //! b\n1;"),
    ] {
        let form = Form::find(&case(witness), &mut Wrong(bug.parse().unwrap())).unwrap().unwrap();
        assert_ne!(form.edits[0].edit, edits::Edit::Remove, "{witness}");
    }
}

#[test]
fn a_witness_that_no_edit_cures_has_no_form() {
    assert_eq!(Form::find(&case("f(1);"), &mut Wrong("".parse().unwrap())).unwrap(), None);
}

#[test]
fn edits_of_generated_programs_parse() {
    use strum::IntoEnumIterator;
    for program in &ordinary::Ordinary::Programs.cases()[..40] {
        let parsed = Parsed::new(program);
        // The others may clash with a declaration, which running the result shows.
        for edit in edits::Edit::iter().filter(|it| *it < edits::Edit::Hoist) {
            let nodes = parsed.nodes().filter(|node| edit.applies_to(*node));
            let sites = Vec::from_iter(nodes.map(|it| Site { node: it.index(), edit }));
            let edited = parsed.edited(&sites);
            let error = crate::syntax::grammar_error(&edited.source, edited.goal);
            assert_eq!(error, None, "{edit:?}: {}", edited.source);
        }
    }
}

#[test]
fn a_global_that_a_mangler_overlooks_is_cured_wherever_it_is_declared() {
    let mangled = |source: &str| {
        let mut case = case(source);
        case.options.mangle = true;
        case
    };
    let witness = mangled("{ var f; }");
    let form = Form::find(&witness, &mut Wrong(r"^\{varf".parse().unwrap())).unwrap().unwrap();
    let pattern = Pattern::new(&witness, &form);
    let cured = |case: Case| {
        let program = Parsed::new(&case);
        program.edited(&pattern.sites(&program, 0, Reach::Form)).source
    };
    for (source, expected) in [
        ("try { var b; } catch {}", "var b;try { var b; } catch {}"),
        ("if (1) { function g() {} }", "var g;if (1) { function g() {} }"),
        ("let { e = 0 } = 0;", "let { e: e = 0 } = 0;"),
        (
            "var a; { let b; } function f() { { var c; } }",
            "var a; { let b; } function f() { { var c; } }",
        ),
    ] {
        assert_eq!(cured(mangled(source)), expected);
    }
    assert_eq!(cured(case("{ var b; }")), "{ var b; }");
}
