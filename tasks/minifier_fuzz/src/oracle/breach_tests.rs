//! Which assumptions a run breaks.

use super::tests::{CONFIG, generated, quickjs, replacing, script, trace};
use super::*;
use crate::assumption::Assumption::{self, *};
use crate::assumption::Assumptions;
use crate::engine::Run;
use crate::generate::Mode;
use crate::minifier::Family;

fn broken(judge: &mut Judge, case: &Case, among: Assumptions) -> Result<Assumptions, Skip> {
    let failure = Failure::new(FailureKind::WrongValue, Oracle::Behaviour, "", "");
    let builder = Builder::new(Box::new(Planted { from: "", to: "" }), Family::Oxc);
    judge.breaches(&builder, case, &failure, among, CONFIG).unwrap().map(|it| it.broken)
}

/// An assumption, programs that break it, and programs that only look as if they did.
const PROGRAMS: &[(Assumption, &[&str], &[&str])] = &[
    (
        NoTdzViolation,
        &[
            "{ a; let a }",
            "{ typeof a; let a }",
            "{ ({ a }); let a }",
            "{ a = 0; const a = 0 }",
            "{ [a] = []; let a }",
            "((a = b, b) => {})()",
            "new class extends Object { constructor() { super.x() } }",
            "(async () => { a; let a })().catch(() => {})",
        ],
        &["{ () => a; let a }", "{ a; var a }", "throw new ReferenceError('a is not initialized')"],
    ),
    (
        PureCoercion,
        &[
            "+{ valueOf() { console.log() } }",
            "Math.abs(Object.create(null))",
            "`${{ __proto__: null }}`",
            "({})[Object.create(null)]",
            "Object.hasOwn({}, Object.create(null))",
            "+[{ toString: 0 }]",
            "0 == Object.defineProperty([], 0, { get: console.log })",
        ],
        &["+{ valueOf() { return 1 } }", "new Set(Object.create(null))"],
    ),
    (
        FunctionNameUnused,
        &[
            "(function f() {}).name",
            "class A {} new A()?.constructor?.name",
            "function f() {} (({ name }) => {})(f)",
            "const f = () => {}; JSON.stringify(Object.create(f), ['name'])",
            "function f() {} Object.getOwnPropertyDescriptors(f.bind())",
        ],
        &[
            "({ name: 1 }).name",
            "function f() {} f.bind()()",
            "Math.abs.name",
            "(0, () => {}).name",
        ],
    ),
    (EmptyNameUnused, &["(0, () => {}).name"], &["var f = () => {}; f.name"]),
    (FunctionLengthUnused, &["({ m(a) {} }).m.length"], &["[].length"]),
    (FunctionTextUnused, &["`${() => 1}`"], &["`${[1]}`", "`${Map}`"]),
    (
        ErrorTextUnused,
        &[
            "try { null.a } catch ({ message }) {}",
            "try { null.a } catch (e) { JSON.stringify(e, ['message']) }",
            "try { null.a } catch (e) { `${e}` }",
            "(async () => null.a)().catch((e) => e.message)",
            "new Error().stack",
        ],
        &["new TypeError('a').message", "try { throw new Error('a') } catch (e) { e.message }"],
    ),
    (UnpatchedBuiltins, &["Math.abs = 0", "[Math.abs] = []"], &["({}).abs = 0"]),
    (NoWithStatement, &["with ({});"], &["if (0) with ({});"]),
    (EvalDeclaresNothing, &["eval('var a')"], &["eval('1')"]),
    (
        PurePropertyWrites,
        &[
            "Object.freeze({}).a = 1",
            "(class {}).prototype = 1",
            "({ get a() {} }).a = 1",
            "class A { static ['prototype'] = 0 }",
            "var a = []; a.x = a.x",
        ],
        &["{ const a = 0; a = 1 }", "({}).a = 1"],
    ),
    (
        NoSymbolCoercion,
        &[
            "+Symbol()",
            "{ let a = Symbol(); a++ }",
            "{ let a = ''; a += Symbol() }",
            "'a'.concat(Symbol())",
        ],
        &["String(Symbol())", "({})[Symbol()]", "throw new TypeError('cannot convert a symbol')"],
    ),
    (
        NoBigintErrors,
        &["1n + 1", "+1n", "1n / 0n", "{ let a = 1n; a *= 2 }"],
        &["1n + 1n", "null.bigint"],
    ),
    (
        ValidHeritage,
        &["class A extends 1 {}", "class A extends (() => {}) {}"],
        &["class A extends null {}"],
    ),
    (
        NoLengthErrors,
        &["'a'.repeat(2 ** 31)", "[].length = 2 ** 32"],
        &["Array(-1)", "null['too long']"],
    ),
    (
        PureLiteralGetters,
        &["({ get a() { console.log() } }).a"],
        &["(class { static get a() { console.log() } }).a"],
    ),
    (
        NoUnprovedThrow,
        &["var a = -1; String.fromCodePoint(a)", "var a; Symbol.keyFor(a)"],
        &["String.fromCodePoint(-1)", "var a = 1; String.fromCodePoint(a); String.raw()"],
    ),
    (NoBigintArguments, &["var a = 1n; Math.abs(a)", "isNaN(Object(0n))"], &["Math.abs(1n)"]),
    (
        TruthfulAnnotations,
        &[
            "/* #__PURE__ */ null.a(1)",
            "/* #__PURE__ */ (console.log(), 0)",
            "/* @__PURE__ */ (() => console.log())()",
            "var a; /* @__PURE__ */ (() => { a = 1 })()",
            "var a = []; /* @__PURE__ */ ((b) => b.push(1))(a)",
            "var a = /a/g; /* @__PURE__ */ a.test('a')",
        ],
        &[
            "/* #__PURE__ */ new Object; console.log()",
            "/* #__PURE__ */ (0, Object)(console.log())",
            "/* @__PURE__ */ (() => 1)(console.log())",
            "var a = /a/; /* @__PURE__ */ a.test('a')",
            "var E = /* @__PURE__ */ function (E) { E.a = 1; return E }(E || {})",
            "function F() { var a; a = this.a = 1 } /* @__PURE__ */ new F",
            "/* @__PURE__ */ (function () { function F() {} F.prototype.m = 1 })()",
        ],
    ),
    (
        HostGlobalsExist,
        &["window", "Object.defineProperty(globalThis, 'window', { get() {} }); window"],
        &["typeof window, missing"],
    ),
    (
        PrivateTopLevel,
        &["var a; this.a", "var a; 'a' in globalThis"],
        &["var a; this.Math, typeof this"],
    ),
    (
        NoBlockFunctionInTry,
        &["try { f(); function f() { throw 0 } } catch {}"],
        &["try { function f() {} throw 0 } catch {}"],
    ),
];

#[test]
fn a_breach_is_what_the_run_does_and_not_what_a_text_says() {
    let (mut judge, mut wrong) = (replacing("", "").judge, Vec::new());
    for &(assumption, breaking, harmless) in PROGRAMS {
        for source in breaking.iter().chain(harmless) {
            let found = broken(&mut judge, &script(source), assumption.into());
            if found.map(|it| it.contains(assumption)) != Ok(breaking.contains(source)) {
                wrong.push((source, found));
            }
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn an_import_has_a_dead_zone() {
    let source = "import { b as a } from 'case'; a; export let b;";
    let case = Case { goal: crate::case::Goal::Module, ..script(source) };
    let among = NoTdzViolation.into();
    assert_eq!(broken(&mut replacing("", "").judge, &case, among), Ok(among));
}

#[test]
fn generated_programs_break_no_assumption() {
    let mut judge = replacing("", "").judge;
    for mode in [Mode::Programs, Mode::Scopes, Mode::Contexts] {
        let breach = |seed: u64| {
            let case = generated(mode, seed);
            let found = broken(&mut judge, &case, Family::Oxc.assumptions(&Default::default()));
            (found != Ok(Assumptions::empty())).then_some((seed, found))
        };
        let breaking: Vec<_> = (0..200).filter_map(breach).collect();
        assert!(breaking.len() <= 2, "{mode:?}: {breaking:?}");
    }
}

#[test]
fn probes_do_not_change_what_a_program_does() {
    let engine = quickjs();
    let failure = Failure::new(FailureKind::WrongValue, Oracle::Behaviour, "", "");
    for seed in 0..600 {
        let case = generated(Mode::Programs, seed);
        let Some(mut watched) = breaches::with_monitor(&case, &failure, &Default::default()) else {
            continue;
        };
        // The monitor takes `console.log` as its own channel, and so the program gets it back here.
        watched.prelude = format!(
            "{{ const log = console.log; console.log = () => {{}}; {} console.log = log; }}",
            watched.prelude
        );
        let [plain, probed] = [&case, &watched].map(|it| match trace(&engine, it) {
            Run::Finished(trace) => Some(trace.to_string()),
            _ => None,
        });
        // The monitor puts proxies in place of some built-ins.
        if !probed.as_ref().is_some_and(|it| it.contains("[proxy]")) {
            assert_eq!(plain, probed, "seed {seed}: {}", watched.source);
        }
    }
}
