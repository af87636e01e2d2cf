use super::*;
use crate::assumption::COMMON;
use crate::case::{Compress, Goal, Options};
use crate::engine::{Program, QuickJs, Run, Trace};
use crate::generate::{Mode, Settings, generate};
use crate::minifier::Embedded;
use crate::syntax::Visibility;
use crate::verdict::Evidence;

pub(super) const CONFIG: JudgeConfig = JudgeConfig {
    v8_use: V8Use::ToConfirm,
    confirms_in_shared_realm: false,
    session: None,
    fuel: 100,
    timeout: Duration::from_secs(10),
    contexts: false,
    counts_renaming: false,
    family: Family::Oxc,
    also_assumed: Assumptions::empty(),
};

struct Fake<F>(F);

impl<F: FnMut(&Request) -> Minified> Minifier for Fake<F> {
    fn minify(&mut self, request: &Request) -> Result<Minified> {
        Ok(self.0(request))
    }
}

fn output(code: impl Into<String>) -> Minified {
    Minified::Output { code: code.into(), map: None }
}

fn judge_of(minifier: impl Minifier + 'static) -> Judge {
    Judge::new(Box::new(minifier), Box::new(QuickJs::new().unwrap()), None)
}

pub(super) fn replacing(from: &'static str, to: &'static str) -> Judge {
    judge_of(Fake(move |request: &Request| output(request.source.replace(from, to))))
}

pub(super) fn script(source: &str) -> Case {
    Case { source: source.to_owned(), ..Case::default() }
}

pub(super) fn module(source: &str) -> Case {
    Case { goal: Goal::Module, ..script(source) }
}

fn mangled(source: &str) -> Case {
    script(source).with_options(Options { mangle: true, ..Options::default() })
}

pub(super) fn generated(mode: Mode, seed: u64) -> Case {
    generate(seed, &Settings { mode, mangle: true, avoid: COMMON, pinned: None })
}

pub(super) fn fault(judge: &mut Judge, oracle: Oracle, case: &Case) -> Option<FailureKind> {
    match judge.ask(&[oracle], case, CONFIG).unwrap() {
        Verdict::Equivalent => None,
        Verdict::Failed(failure) => Some(failure.kind),
        other => panic!("{other:?} for {}", case.source),
    }
}

pub(super) fn trace(engine: &mut QuickJs, case: &Case, session: Option<u64>) -> Run {
    match engine
        .run(&behaviour::program(case, &case.source, JudgeConfig { session, ..CONFIG }))
        .unwrap()
    {
        Run::Finished(trace) => Run::Finished(Trace { fuel_used: 0, ..trace }),
        other => other,
    }
}

#[test]
fn behaviour_catches_each_way_of_going_wrong() {
    use FailureKind::*;
    for (source, from, to, kind) in [
        ("console.log([-0])", "-0", "0", WrongValue),
        ("console.log([, 1])", "[,", "[void 0,", WrongValue),
        ("console.log(1n)", "1n", "1", WrongValue),
        ("console.log('\\ud800')", "d800", "fffd", WrongValue),
        ("console.log({ a: 1, b: 1 })", "a: 1, b", "b: 1, a", WrongValue),
        ("Promise.resolve(1).then(console.log)", "1", "2", WrongValue),
        ("console.log(1); throw new TypeError", "Type", "Range", OtherThrow),
        ("var a = 1", "1", "2", WrongBinding),
        ("null.x", "null.x", "", LostThrow),
        ("try { null.x } catch (e) { console.log(e) }", "null.x", "", LostThrow),
        ("null?.x", "?", "", NewThrow),
        ("while (0);", "0", "1", EndlessOutput),
        ("let a, b", "b", "a", InvalidOutput),
    ] {
        let case = script(source);
        assert_eq!(
            fault(&mut replacing(from, to), Oracle::Behaviour, &case),
            Some(kind),
            "{source}"
        );
        assert_eq!(fault(&mut replacing(from, from), Oracle::Behaviour, &case), None, "{source}");
    }
    let exported = module("export const a = await 1;");
    assert_eq!(fault(&mut replacing("1", "2"), Oracle::Behaviour, &exported), Some(WrongBinding));
}

#[test]
fn a_minifier_that_gives_no_output_is_at_fault_only_for_valid_input() {
    for (reply, kind) in [
        (Minified::Rejected("no".into()), FailureKind::RejectedInput),
        (Minified::Crashed("no".into()), FailureKind::Crash),
        (Minified::Hung, FailureKind::Hang),
    ] {
        let mut judge = judge_of(Fake(move |_: &Request| reply.clone()));
        for oracle in [Oracle::Behaviour, Oracle::FreeNames] {
            assert_eq!(fault(&mut judge, oracle, &script("1")), Some(kind));
            let verdict = judge.ask(&[oracle], &script("let a, a"), CONFIG).unwrap();
            assert!(matches!(verdict, Verdict::Skipped(Skip::InvalidInput, _)), "{verdict:?}");
        }
    }
}

#[test]
fn a_runaway_input_is_a_skip() {
    for (source, skip) in [
        ("for (;;);", Skip::OutOfFuel),
        ("(function f() { Promise.resolve().then(f) })()", Skip::OutOfFuel),
        ("(function f() { f() })()", Skip::OutOfStack),
        ("for (const a = [];;) a.push(new ArrayBuffer(1 << 27))", Skip::OutOfMemory),
    ] {
        let verdict = replacing("", "").ask(&[Oracle::Behaviour], &script(source), CONFIG);
        assert_eq!(verdict.unwrap(), skip.into(), "{source}");
    }
}

/// Stands in for V8: it gives every program the same trace.
struct Blind;

impl Engine for Blind {
    fn run(&mut self, _: &Program) -> Result<Run> {
        Ok(Run::Finished(Trace::default()))
    }
}

#[test]
fn a_difference_stands_only_if_the_second_engine_sees_it() {
    let (case, mut judge) = (script("console.log(1)"), replacing("1", "2"));
    let mut ask = |v8: Option<Box<dyn Engine>>| {
        judge.v8 = v8;
        judge.ask(&[Oracle::Behaviour], &case, CONFIG).unwrap()
    };
    assert_eq!(ask(None).failure().unwrap().evidence, Evidence::Unconfirmed);
    assert_eq!(ask(Some(Box::new(Blind))), Skip::EnginesDisagree.into());
    let agreeing = ask(Some(Box::new(QuickJs::new().unwrap())));
    assert_eq!(agreeing.failure().unwrap().evidence, Evidence::BothEngines);
}

/// Stands in for V8: it rejects every program that has a `$`.
struct Fussy;

impl Engine for Fussy {
    fn run(&mut self, program: &Program) -> Result<Run> {
        if program.source().contains('$') {
            return Ok(Run::Invalid("no dollars".into()));
        }
        Blind.run(program)
    }
}

#[test]
fn output_is_invalid_only_if_a_second_parser_rejects_it() {
    for v8_use in [V8Use::Always, V8Use::Only] {
        let ask = |output| {
            let mut judge = replacing("0", output);
            judge.v8 = Some(Box::new(Fussy));
            judge.ask(&[Oracle::Behaviour], &script("0"), JudgeConfig { v8_use, ..CONFIG }).unwrap()
        };
        assert_eq!(ask("'$'"), Verdict::Skipped(Skip::EnginesDisagree, "no dollars".into()));
        // oxc's checker does not read regular expressions, but QuickJS does.
        for invalid in ["$ $", "/($/"] {
            assert_eq!(
                ask(invalid).failure().unwrap().kind,
                FailureKind::InvalidOutput,
                "{invalid}"
            );
        }
    }
}

#[test]
fn a_missed_control_is_an_error() {
    let mut judge = replacing("", "");
    judge.pass_controls(&[Oracle::Behaviour], CONFIG).unwrap();
    judge.pass_controls(INVARIANTS, CONFIG).unwrap();
    judge.quickjs = Box::new(Blind);
    let error = judge.pass_controls(&[Oracle::Behaviour], CONFIG).unwrap_err().to_string();
    assert!(error.starts_with("the control 'dropped effect' was missed"), "{error}");
}

#[test]
fn contexts_must_agree_before_and_after() {
    let config = JudgeConfig { contexts: true, ..CONFIG };
    let ask = |mut judge: Judge, case| judge.ask(&[Oracle::Behaviour], case, config).unwrap();
    let context = |index| {
        format!("console.log('{}', {index}); console.log(0);", crate::generate::CONTEXT_MARKER)
    };
    let agreeing = script(&(0..19).map(context).collect::<String>());
    let disagreeing = script(&format!("{} console.log(1);", agreeing.source));
    assert_eq!(ask(replacing("", ""), &agreeing), Verdict::Equivalent);
    assert_eq!(
        ask(replacing("17); console.log(0", "17); console.log(1"), &agreeing).name(),
        "failed"
    );
    assert_eq!(
        ask(replacing("", ""), &disagreeing),
        Verdict::Skipped(Skip::ContextsDisagree, "18".into())
    );
}

#[test]
fn static_oracles_catch_a_wrong_minifier_and_pass_a_right_one() {
    use {FailureKind::*, Oracle::*};
    let targeted =
        |source| script(source).with_options(Options { target: Some(2015), ..Options::default() });
    for (oracle, case, from, to, kind) in [
        (FreeNames, script("let a, b"), "b", "a", InvalidOutput),
        (FreeNames, script("let a; () => a"), "let a;", "", NewFreeName),
        (Target, targeted("a && a.b"), " && a.", "?.", NewerSyntax),
        (Interface, module("export let a, b"), ", b", "", ChangedInterface),
        (Interface, module("import 'a'; import 'b'"), "'b'", "'c'", ChangedInterface),
        (SecondPass, script("a"), "a", "a,a", Growth),
    ] {
        assert_eq!(fault(&mut replacing(from, to), oracle, &case), Some(kind), "{}", case.source);
        assert_eq!(fault(&mut judge_of(Embedded::default()), oracle, &case), None);
    }
    assert_eq!(fault(&mut replacing("b", "c"), Target, &targeted("a?.b")), None);
}

#[test]
fn a_fault_of_the_static_checker_is_not_the_minifiers() {
    let mut judge = replacing("var f; for (;;)", "for (var f;;)");
    let verdict =
        judge.ask(&[Oracle::FreeNames], &script("function f() {} var f; for (;;);"), CONFIG);
    assert!(matches!(verdict, Ok(Verdict::Skipped(Skip::ParsersDisagree, _))), "{verdict:?}");
}

#[test]
fn a_captured_name_is_seen_in_code_that_never_runs() {
    let never_run = mangled("if (x) f(a => b => a)");
    let mut capturing = judge_of(controls::Planted { from: "b =>", to: "a =>" });
    let mut renaming = judge_of(controls::Planted { from: "b =>", to: "c =>" });
    assert_eq!(
        fault(&mut capturing, Oracle::Mangling, &never_run),
        Some(FailureKind::CapturedName)
    );
    assert_eq!(fault(&mut renaming, Oracle::Mangling, &never_run), None);

    let real = mangled(include_str!("../../../../seeds/mangle-catch-pattern-key-captured.js"));
    let verdict = fault(&mut judge_of(Embedded::default()), Oracle::Mangling, &real);
    assert_eq!(verdict, Some(FailureKind::CapturedName));
}

#[test]
fn a_wrong_source_map_is_caught() {
    let case = mangled("function f(first, second) { return g(second, first); }");
    assert_eq!(fault(&mut judge_of(Embedded::default()), Oracle::SourceMap, &case), None);
    let corruptions: [fn(String) -> String; 3] = [
        |map| map.replace("\"first\"", "\"other\""),
        |map| map.replace("\"mappings\":\"", "\"mappings\":\";;;"),
        |map| map[1..].to_owned(),
    ];
    for corrupt in corruptions {
        let mut oxc = Embedded::default();
        let mut judge =
            judge_of(Fake(move |request: &Request| match oxc.minify(request).unwrap() {
                Minified::Output { code, map } => Minified::Output { code, map: map.map(corrupt) },
                other => other,
            }));
        assert_eq!(fault(&mut judge, Oracle::SourceMap, &case), Some(FailureKind::BrokenSourceMap));
    }
}

/// Its output counts the calls since it started, or else all calls ever.
struct Counting {
    calls: u32,
    forgets: bool,
}

impl Minifier for Counting {
    fn minify(&mut self, _: &Request) -> Result<Minified> {
        self.calls += 1;
        Ok(output(self.calls.to_string()))
    }

    fn restart(&mut self) {
        self.calls *= u32::from(!self.forgets);
    }
}

#[test]
fn stale_state_is_told_from_nondeterminism() {
    for (forgets, kind) in [(true, FailureKind::StaleState), (false, FailureKind::Nondeterminism)] {
        let mut judge = judge_of(Counting { calls: 5, forgets });
        assert_eq!(fault(&mut judge, Oracle::Repeatability, &script("1")), Some(kind));
    }
    assert_eq!(fault(&mut replacing("", ""), Oracle::Repeatability, &script("1")), None);
}

#[test]
fn a_second_pass_that_saves_bytes_is_counted() {
    let mut judge =
        judge_of(Fake(|request: &Request| output(request.source.replacen(";;", ";", 1))));
    assert_eq!(fault(&mut judge, Oracle::SecondPass, &script("a;;;;")), None);
    let remarks = &judge.remarks;
    assert_eq!((remarks.get(Remark::NotFixedPoint), remarks.worst_second_pass_bytes), (1, 1));
}

#[test]
fn edits_catch_a_minifier_that_comments_mislead() {
    let wrong = |request: &Request| match request.source.contains("/*") {
        true => output(""),
        false => output(&*request.source),
    };
    let mut judge = judge_of(Fake(wrong));
    let mut chain = |seed| {
        let case = script(&format!("function f(a) {{ return a + 'x'; }} console.log(f({seed}));"));
        assert_eq!(fault(&mut judge, Oracle::Behaviour, &case), None);
        judge.ask_along_edits(&[Oracle::Behaviour], &case, CONFIG).unwrap()
    };
    let seed = (0..20).find(|seed| chain(*seed).verdict.failure().is_some()).expect("a failure");
    let (first, again) = (chain(seed), chain(seed));
    assert!(first.case.source.contains("/*") && !first.edits.is_empty());
    assert_eq!((first.case, first.edits), (again.case, again.edits));
}

#[test]
fn a_cosmetic_edit_that_changes_the_output_is_an_instability() {
    let unstable =
        |request: &Request| output(format!("{};{}", request.source, request.source.len()));
    let mut judge = judge_of(Fake(unstable));
    let chain =
        judge.ask_along_edits(&[Oracle::Behaviour], &script("console.log('a', 1);"), CONFIG);
    assert_eq!(chain.unwrap().verdict, Verdict::Equivalent);
    assert!(!judge.remarks.instabilities.is_empty());
}

#[test]
fn equal_fingerprints_mean_equal_traces() {
    let (mut judge, mut engine) = (judge_of(Embedded::default()), QuickJs::new().unwrap());
    let visibility = Visibility { function_names: true, private_top_level: false };
    let mut compared = 0;
    for (mode, seed) in (0..150).flat_map(|seed| [(Mode::Programs, seed), (Mode::Scopes, seed)]) {
        let case = generated(mode, seed);
        let options = Options {
            compress: Compress::Off,
            mangle: true,
            keep_names: true,
            ..Options::default()
        };
        let renamed = judge.minify(&case.with_options(options), Oracle::Behaviour, CONFIG.timeout);
        let Ok(renamed) = renamed.unwrap() else { continue };
        let print =
            |text| syntax::fingerprint(text, case.goal, visibility).ok().map(|it| it.program);
        if print(&case.source) == print(&renamed) {
            compared += 1;
            let traces =
                [&case, &case.with_source(&renamed)].map(|it| trace(&mut engine, it, None));
            assert_eq!(traces[0], traces[1], "{mode:?} seed {seed}");
        }
    }
    assert!(compared > 100, "only {compared} pairs had equal fingerprints");
}
