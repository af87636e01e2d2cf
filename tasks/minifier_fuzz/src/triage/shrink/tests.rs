use super::*;
use crate::case::{Compress, Options};
use crate::engine::QuickJs;
use crate::minifier::{Minified, Minifier, MinifierSpec, Request};
use crate::oracle::{Builder, Judge, Tracer};
use crate::triage::{Origin, Plan};
use crate::verdict::{Oracle, Skip, Verdict};

struct Fake(fn(&Request) -> String);

impl Minifier for Fake {
    fn minify(&mut self, request: &Request) -> Result<Minified> {
        Ok(Minified::Output { code: self.0(request), map: None })
    }
}

fn triager(minify: fn(&Request) -> String) -> Triager {
    let builder = Builder::new(Box::new(Fake(minify)), Family::Oxc);
    let judge = Judge::new(Tracer::new(QuickJs::new().unwrap()), None);
    let plan = Plan::for_tests(Origin::Files);
    Triager::with_parts(&plan, &MinifierSpec::EMBEDDED, builder, judge).unwrap()
}

fn loses_sign(request: &Request) -> String {
    request.source.replace("-0", "0")
}

fn failing(triager: &mut Triager, source: &str, options: Options) -> Witness {
    let case = Case { options, ..Case::default().with_source(source) };
    triager.examine(case, "").unwrap().witness.expect("it fails")
}

#[test]
fn a_failure_keeps_its_kind_and_its_good_ending() {
    use FailureKind::*;
    let failure = |kind, detail: &str, expected: &str| {
        Failure::new(kind, Oracle::Behaviour, detail, "").comparing(expected, "")
    };
    let invalid = |output| Failure::new(InvalidOutput, Oracle::Behaviour, output, output);
    for (original, candidate, is_same) in [
        (invalid("0.#p"), invalid("a--1n"), true),
        (invalid("a.#p"), invalid("0.#p"), false),
        (failure(WrongValue, "", "1"), failure(WrongValue, "", "2"), true),
        (failure(WrongValue, "", "1"), failure(NewThrow, "", "1"), false),
        (failure(WrongValue, "", "1"), failure(WrongValue, "", "1\nthrew 0"), false),
        (failure(LostThrow, "", "<Error>"), failure(LostThrow, "", "threw 0"), true),
        (failure(OtherThrow, "", ""), failure(LostThrow, "", ""), true),
        (failure(OtherThrow, "", ""), failure(Crash, "", ""), false),
        (failure(Crash, "no `a` at 1", ""), failure(Crash, "no `b` at 22", ""), true),
        (failure(Crash, "no `a` at 1", ""), failure(Crash, "overflow", ""), false),
    ] {
        assert_eq!(
            is_same_failure(&original, &candidate, Goal::Script),
            is_same,
            "{original:?} {candidate:?}"
        );
    }
}

#[test]
fn options_that_do_not_matter_go_unless_they_are_to_be_kept() {
    let mut triager =
        triager(|it| if it.options.mangle { loses_sign(it) } else { it.source.to_string() });
    let given = Options { mangle: true, target: Some(2020), ..Options::default() };
    let witness = failing(&mut triager, "var a = 1; console.log(a, -0);", given.clone());
    let simplest = &triager.shrink(&witness, Constraints::default()).unwrap()[0];
    assert_eq!(
        simplest.case.options,
        Options { mangle: true, compress: Compress::Off, ..Options::default() }
    );
    assert_eq!(triager.blame_alone(simplest).unwrap().options, ["mangle"]);
    let shown = triager.shrink_as_given(&witness, false).unwrap().0;
    assert_eq!((shown.case.source.as_str(), shown.case.options), ("console.log(-0);\n", given));
}

#[test]
fn a_condition_holds_of_the_result() {
    let mut triager = triager(loses_sign);
    let witness =
        failing(&mut triager, "console.log(-0); void 'kept'; void 2;", Options::default());
    let condition = |_: &mut Triager, case: &Case, _: &Failure| Ok(case.source.contains("kept"));
    let constraints = Constraints { condition: Some(&condition), ..Constraints::default() };
    let source = &triager.shrink(&witness, constraints).unwrap()[0].case.source;
    assert!(source.contains("kept") && !source.contains('2'), "{source}");
}

#[test]
fn a_reduction_adds_no_broken_assumption() {
    let mut triager = triager(|it| it.source.replace("a.x", "0"));
    let witness = failing(&mut triager, "{ let a = null; a.x; }", Options::default());
    let reduced = triager.shrink(&witness, Constraints::default()).unwrap().remove(0);
    assert_eq!(triager.examine(reduced.case, "").unwrap().verdict.name(), "failed");
}

#[test]
fn a_search_that_runs_out_is_cut_short_and_says_so() {
    let (mut budget, mut tried) = (ReductionBudget::new(1, 3600), 0);
    let case =
        Case::default().with_source(&(0..9000).map(|it| format!("f({it});")).collect::<String>());
    let reject = |_| {
        tried += 1;
        Ok(Answer::Reject)
    };
    budget.search(&case, reject).unwrap();
    assert!(budget.ran_out() && (10..40).contains(&tried), "{tried}");
}

#[test]
fn a_large_program_is_failed_at_once_or_skipped_but_never_excused_unseen() {
    let library = format!("(function f() {{ f.name; {} }})();", "/* pad */ void 0;".repeat(5000));
    let mut signs = triager(loses_sign);
    failing(&mut signs, &format!("{library} console.log(-0);"), Options::default());

    let list = format!("'{}',", "a".repeat(3000)).repeat(300);
    let text = format!("with ({{}}) console.log([{list}]);");
    let mut withs = triager(|it| it.source.replace("with ({}) console.log([", "console.log([0, "));
    let verdict = withs.examine(Case::default().with_source(&text), "").unwrap().verdict;
    assert!(matches!(verdict, Verdict::Skipped(Skip::Undecided, _)), "{verdict:?}");
}

#[test]
fn the_text_of_a_function_excuses_only_what_it_explains() {
    let mut triager = triager(|it| it.source.replace("=> [", "=>[").replace("-0", "0"));
    let mut verdict =
        |source| triager.examine(Case::default().with_source(source), "").unwrap().verdict;
    assert_eq!(verdict("console.log(`${() => []}`);").reason(), "function-text-unused");
    assert!(verdict("console.log(`${() => []}`, -0);").failure().is_some());
    // The branch that fails would not run without the text.
    let guarded = "if (`${() => []}`.includes('=>')) console.log(-0);";
    assert!(verdict(guarded).failure().is_some());
}
