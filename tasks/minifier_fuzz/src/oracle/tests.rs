use std::ops::ControlFlow;

use super::*;
use crate::assumption::COMMON;
use crate::case::{Compress, Goal, Options};
use crate::engine::{Engine, Program, QuickJs, Run, Trace};
use crate::generate::{Mode, Settings, generate};
use crate::minifier::{Embedded, Family, Minified, Minifier, Request};
use crate::syntax::Visibility;
use crate::verdict::Evidence;

pub(super) const CONFIG: JudgeConfig = JudgeConfig {
    v8_use: V8Use::ToConfirm,
    realm: Realm::New,
    fuel: 100,
    timeout: Duration::from_secs(10),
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

/// A minifier and the judge of its output.
pub(super) struct Bench {
    builder: Builder,
    pub judge: Judge,
}

impl Bench {
    pub fn ask(&mut self, oracles: &[Oracle], case: &Case, config: JudgeConfig) -> Result<Verdict> {
        self.judge.ask(&self.builder, oracles, case, config)
    }

    fn ask_along_edits(&mut self, case: &Case) -> Chain {
        self.judge.ask_along_edits(&self.builder, &[Oracle::Behaviour], case, CONFIG).unwrap()
    }
}

pub(super) fn quickjs() -> Tracer {
    Tracer::new(QuickJs::new().unwrap())
}

fn bench_of(minifier: impl Minifier + 'static) -> Bench {
    let builder = Builder::new(Box::new(minifier), Family::Oxc);
    Bench { builder, judge: Judge::new(quickjs(), None) }
}

pub(super) fn replacing(from: &'static str, to: &'static str) -> Bench {
    bench_of(Fake(move |request: &Request| output(request.source.replace(from, to))))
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

pub(super) fn fault(bench: &mut Bench, oracle: Oracle, case: &Case) -> Option<FailureKind> {
    match bench.ask(&[oracle], case, CONFIG).unwrap() {
        Verdict::Equivalent => None,
        Verdict::Failed(failure) => Some(failure.kind),
        other => panic!("{other:?} for {}", case.source),
    }
}

pub(super) fn trace(engine: &Tracer, case: &Case) -> Run {
    match engine.run(case, &case.source, CONFIG).unwrap() {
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
        let mut bench = bench_of(Fake(move |_: &Request| reply.clone()));
        for oracle in [Oracle::Behaviour, Oracle::FreeNames] {
            assert_eq!(fault(&mut bench, oracle, &script("1")), Some(kind));
            let verdict = bench.ask(&[oracle], &script("let a, a"), CONFIG).unwrap();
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
    let (case, mut bench) = (script("console.log(1)"), replacing("1", "2"));
    let mut ask = |v8: Option<Tracer>| {
        bench.judge.v8 = v8;
        bench.ask(&[Oracle::Behaviour], &case, CONFIG).unwrap()
    };
    assert_eq!(ask(None).failure().unwrap().evidence, Evidence::Unconfirmed);
    assert_eq!(ask(Some(Tracer::new(Blind))), Skip::EnginesDisagree.into());
    let agreeing = ask(Some(quickjs()));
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
            let mut bench = replacing("0", output);
            bench.judge.v8 = Some(Tracer::new(Fussy));
            bench.ask(&[Oracle::Behaviour], &script("0"), CONFIG.with_v8(v8_use)).unwrap()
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
    let mut bench = replacing("", "");
    bench.judge.pass_controls(Family::Oxc, &[Oracle::Behaviour], CONFIG).unwrap();
    bench.judge.pass_controls(Family::Oxc, INVARIANTS, CONFIG).unwrap();
    bench.judge.quickjs = Tracer::new(Blind);
    let error = bench
        .judge
        .pass_controls(Family::Oxc, &[Oracle::Behaviour], CONFIG)
        .unwrap_err()
        .to_string();
    assert!(error.starts_with("the control 'dropped effect' was missed"), "{error}");
}

#[test]
fn contexts_must_agree_before_and_after() {
    let ask = |mut bench: Bench, case| match bench.judge.where_contexts_agree(case, CONFIG).unwrap()
    {
        ControlFlow::Continue(config) => bench.ask(&[Oracle::Behaviour], case, config).unwrap(),
        ControlFlow::Break(skip) => skip,
    };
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
        assert_eq!(fault(&mut bench_of(Embedded::default()), oracle, &case), None);
    }
    assert_eq!(fault(&mut replacing("b", "c"), Target, &targeted("a?.b")), None);
}

#[test]
fn a_fault_of_the_static_checker_is_not_the_minifiers() {
    let mut bench = replacing("var f; for (;;)", "for (var f;;)");
    let verdict =
        bench.ask(&[Oracle::FreeNames], &script("function f() {} var f; for (;;);"), CONFIG);
    assert!(matches!(verdict, Ok(Verdict::Skipped(Skip::ParsersDisagree, _))), "{verdict:?}");
}

#[test]
fn a_captured_name_is_seen_in_code_that_never_runs() {
    let never_run = mangled("if (x) f(a => b => a)");
    let mut capturing = bench_of(controls::Planted { from: "b =>", to: "a =>" });
    let mut renaming = bench_of(controls::Planted { from: "b =>", to: "c =>" });
    assert_eq!(
        fault(&mut capturing, Oracle::Mangling, &never_run),
        Some(FailureKind::CapturedName)
    );
    assert_eq!(fault(&mut renaming, Oracle::Mangling, &never_run), None);

    let real = mangled(include_str!("../../../../seeds/mangle-catch-pattern-key-captured.js"));
    let verdict = fault(&mut bench_of(Embedded::default()), Oracle::Mangling, &real);
    assert_eq!(verdict, Some(FailureKind::CapturedName));
}

#[test]
fn a_wrong_source_map_is_caught() {
    let case = mangled("function f(first, second) { return g(second, first); }");
    assert_eq!(fault(&mut bench_of(Embedded::default()), Oracle::SourceMap, &case), None);
    let corruptions: [fn(String) -> String; 3] = [
        |map| map.replace("\"first\"", "\"other\""),
        |map| map.replace("\"mappings\":\"", "\"mappings\":\";;;"),
        |map| map[1..].to_owned(),
    ];
    for corrupt in corruptions {
        let mut oxc = Embedded::default();
        let mut bench =
            bench_of(Fake(move |request: &Request| match oxc.minify(request).unwrap() {
                Minified::Output { code, map } => Minified::Output { code, map: map.map(corrupt) },
                other => other,
            }));
        assert_eq!(fault(&mut bench, Oracle::SourceMap, &case), Some(FailureKind::BrokenSourceMap));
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
        let mut bench = bench_of(Counting { calls: 5, forgets });
        assert_eq!(fault(&mut bench, Oracle::Repeatability, &script("1")), Some(kind));
    }
    assert_eq!(fault(&mut replacing("", ""), Oracle::Repeatability, &script("1")), None);
}

#[test]
fn a_second_pass_that_saves_bytes_is_counted() {
    let mut bench =
        bench_of(Fake(|request: &Request| output(request.source.replacen(";;", ";", 1))));
    assert_eq!(fault(&mut bench, Oracle::SecondPass, &script("a;;;;")), None);
    let remarks = &bench.judge.remarks;
    assert_eq!((remarks.get(Remark::NotFixedPoint), remarks.worst_second_pass_bytes), (1, 1));
}

#[test]
fn edits_catch_a_minifier_that_comments_mislead() {
    let wrong = |request: &Request| match request.source.contains("/*") {
        true => output(""),
        false => output(&*request.source),
    };
    let mut bench = bench_of(Fake(wrong));
    let mut chain = |seed| {
        let case = script(&format!("function f(a) {{ return a + 'x'; }} console.log(f({seed}));"));
        assert_eq!(fault(&mut bench, Oracle::Behaviour, &case), None);
        bench.ask_along_edits(&case)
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
    let mut bench = bench_of(Fake(unstable));
    let chain = bench.ask_along_edits(&script("console.log('a', 1);"));
    assert_eq!(chain.verdict, Verdict::Equivalent);
    assert!(!bench.judge.remarks.instabilities.is_empty());
}

#[test]
fn equal_fingerprints_mean_equal_traces() {
    let (bench, engine) = (bench_of(Embedded::default()), quickjs());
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
        let renamed = bench.builder.build(&case.with_options(options), CONFIG.timeout);
        let Ok(renamed) = renamed.unwrap() else { continue };
        let print =
            |text| syntax::fingerprint(text, case.goal, visibility).ok().map(|it| it.program);
        if print(&case.source) == print(&renamed) {
            compared += 1;
            let traces = [&case, &case.with_source(&renamed)].map(|it| trace(&engine, it));
            assert_eq!(traces[0], traces[1], "{mode:?} seed {seed}");
        }
    }
    assert!(compared > 100, "only {compared} pairs had equal fingerprints");
}

/// Counts its runs.
struct Counted(QuickJs, Rc<Cell<u32>>);

impl Engine for Counted {
    fn run(&mut self, program: &Program) -> Result<Run> {
        self.1.update(|runs| runs + 1);
        self.0.run(program)
    }
}

#[test]
fn a_case_is_built_once_and_run_once_in_each_environment() {
    let (builds, runs) = (Rc::new(Cell::new(0)), Rc::new(Cell::new(0)));
    let counter = Rc::clone(&builds);
    let mut bench = bench_of(Fake(move |request: &Request| {
        counter.update(|builds| builds + 1);
        output(request.source.replace("a + 0", "a"))
    }));
    bench.judge.quickjs = Tracer::new(Counted(QuickJs::new().unwrap(), Rc::clone(&runs)));
    let environments = ["1", "2", "-0", "3"].map(|value| format!("globalThis.a = {value};"));
    let mut case = Case { environments: environments.into(), ..script("console.log(a + 0)") };
    let shared = CONFIG.in_realm(bench.judge.new_shared_realm());
    for _ in 0..2 {
        let verdict = bench.ask(&[Oracle::Behaviour], &case, shared).unwrap();
        assert_eq!(verdict.failure().unwrap().environment, 2);
    }
    case.environments.truncate(2);
    assert_eq!(bench.ask(&[Oracle::Behaviour], &case, shared).unwrap(), Verdict::Equivalent);
    assert_eq!((builds.get(), runs.get()), (1, 6));
}
