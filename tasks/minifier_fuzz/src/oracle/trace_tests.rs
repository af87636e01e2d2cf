//! What a trace holds, and what it leaves out.

use super::tests::{CONFIG, fault, module, replacing, script};
use super::*;
use crate::case::Goal;

#[test]
fn nothing_that_a_program_shows_is_lost() {
    let deep = "let l = 'GOOD'; for (let i = 0; i < 5000; i++) l = { l }; console.log(l); l = 0";
    for (source, from, to) in [
        (deep, "GOOD", "EVIL"),
        (
            "console.log(Array.from({ length: 2500 }, (_, i) => [i == 2400 && 'GOOD']))",
            "GOOD",
            "EVIL",
        ),
        (
            "for (let i = 0; i < 400; i++) console.log('a'.repeat(3000)); console.log('GOOD')",
            "GOOD",
            "EVIL",
        ),
        ("(async () => { throw 'GOOD' })()", "GOOD", "EVIL"),
        ("Promise.reject(1).catch(() => {})", ".catch(() => {})", ""),
        ("setTimeout(() => { throw 'GOOD' }); throw 1", "GOOD", "EVIL"),
        ("console.log(Promise.resolve('GOOD'))", "GOOD", "EVIL"),
        ("const a = 'GOOD'", "GOOD", "EVIL"),
        ("class A { static x = 'GOOD' }", "GOOD", "EVIL"),
        ("var a = 'GOOD'; throw 0", "GOOD", "EVIL"),
        ("function F() {} F.prototype.x = 'GOOD'", "GOOD", "EVIL"),
        ("Object.defineProperty(globalThis, 'a', { value: 'GOOD' })", "GOOD", "EVIL"),
        ("console.log(Object.defineProperty({}, 'a', { value: 'GOOD' }))", "GOOD", "EVIL"),
        ("console.log(new Error('', { cause: 'GOOD' }))", "GOOD", "EVIL"),
        ("console.log(/a/d)", "/d", "/"),
        ("console.log(/a/v)", "/v", "/"),
        ("{ let r = /a/g; r.test('a'); console.log(r) }", "r.test('a');", ""),
        ("console.log(new Uint8Array(1))", "Uint8", "Float64"),
        ("console.log(new Uint8Array([1]).buffer)", "[1]", "[2]"),
        ("console.log([].keys())", "[]", "new Set()"),
        ("console.log(async () => {})", "async", ""),
        ("console.log(class {})", "class", "function ()"),
        ("console.log(new class {})", "new class", ""),
        ("console.log(Object.freeze({}))", "Object.freeze", ""),
        ("console.log(Symbol.for('a'))", ".for", ""),
        ("console.log(parseInt)", "Int", "Float"),
        ("{ let a = []; console.log([a, a]) }", "a, a", "a, []"),
        ("console.log({ 'a: 1, b': 1 })", "'a: 1, b'", "a: 1, b"),
        ("console.error(1)", "error", "log"),
        ("console.table(['GOOD'])", "GOOD", "EVIL"),
        ("console.assert(0, 'GOOD')", "GOOD", "EVIL"),
        ("clearTimeout(setTimeout(() => console.log(1)))", "clearTimeout", ""),
        (
            "{ let n = 0, t = setInterval(() => ++n > 2 ? clearInterval(t) : console.log(n)) }",
            "> 2",
            "> 3",
        ),
        ("setImmediate(console.log, 'GOOD')", "GOOD", "EVIL"),
        ("setTimeout(() => {}, 60000)", "60000", "6"),
        ("try { throw new TypeError('GOOD') } catch (e) { console.log(e) }", "GOOD", "EVIL"),
        ("class E extends Error {} throw new E('GOOD')", "GOOD", "EVIL"),
        ("Promise.reject(RangeError('GOOD'))", "GOOD", "EVIL"),
        ("{ let a = Math.random(); console.log(a === a) }", "=== a", "=== Math.random()"),
        (
            "{ let a = Math.random(); console.log(a === Math.random()) }",
            "=== Math.random()",
            "=== a",
        ),
        ("{ let a = +new Date; console.log(a === a) }", "=== a", "=== +new Date"),
        (
            "{ let a = Date.now(); setTimeout(() => console.log(Date.now() - a > 9), 50) }",
            "a = Date.now(); setTimeout(() => console.log(Date.now() - a",
            "a; setTimeout(() => console.log(Date.now() - Date.now()",
        ),
        ("delete globalThis.escape", "escape", "nothing"),
        ("queueMicrotask(() => console.log('GOOD'))", "GOOD", "EVIL"),
    ] {
        let ask = |to| {
            replacing(from, to).ask(&[Oracle::Behaviour], &script(source), CONFIG.with_fuel(10_000))
        };
        assert!(ask(to).unwrap().failure().is_some_and(|it| it.kind.is_behaviour()), "{source}");
        assert_eq!(ask(from).unwrap(), Verdict::Equivalent, "{source}");
    }
    let common_js = |source| Case { goal: Goal::CommonJs, ..script(source) };
    for case in [
        module("globalThis.a = 'GOOD'"),
        module("import { a } from 'data:text/javascript,export let a = 1'; console.log(a, 'GOOD')"),
        common_js("#!/bin/node\nexports.a = 'GOOD'; return"),
        common_js("module.exports = ['GOOD']"),
    ] {
        assert!(
            fault(&mut replacing("GOOD", "EVIL"), Oracle::Behaviour, &case).is_some(),
            "{}",
            case.source
        );
    }
}

#[test]
fn traces_ignore_what_a_minifier_may_change() {
    for (source, from, to) in [
        ("var long; long.x", "long.x", "(void 0).y"),
        ("console.log(function long() {}, new (class long {}))", "long", "a"),
        ("console.log(function (a) {})", "function (a)", "() =>"),
        ("const a = 1", "const", "let"),
        ("console.assert(1, 2)", "console.assert(1, 2)", ""),
        ("Math.random(); console.log(Math.random(), Date.now())", "Math.random();", ""),
        ("new Date; Date.now(); console.log(Date.now(), Date.now())", "new Date;", ""),
        (
            "{ let a = Math.random(); console.log(Math.random(), a) }",
            "let a = Math.random(); console.log(Math.random(), a",
            "console.log(Math.random(), Math.random()",
        ),
        ("console.log({ get a() { console.log(1) } })", "1", "2"),
    ] {
        assert_eq!(
            fault(&mut replacing(from, to), Oracle::Behaviour, &script(source)),
            None,
            "{source}"
        );
    }
}

#[test]
fn a_private_top_level_hides_no_other_global() {
    let mut case = script("var long = 1; globalThis.shown = 'GOOD';");
    (case.options.mangle, case.options.mangle_top_level) = (true, true);
    assert_eq!(fault(&mut replacing("long", "a"), Oracle::Behaviour, &case), None);
    assert_eq!(
        fault(&mut replacing("GOOD", "EVIL"), Oracle::Behaviour, &case),
        Some(FailureKind::WrongBinding)
    );
}

#[test]
fn an_input_that_dies_for_want_of_a_host_is_skipped_by_name() {
    let common_js = Case { goal: Goal::CommonJs, ..script("require('fs')") };
    for (case, missing) in [
        (script("assert.sameValue(1, 1)"), "assert"),
        (script("(async () => { await fetch('a') })()"), "fetch"),
        (script("setTimeout(() => document.title)"), "document"),
        (script("globalThis.process.exit()"), "process"),
        (script("if (typeof window == 'undefined') throw new Error"), "window"),
        (script("import('left-pad')"), "import(\"left-pad\")"),
        (module("import.meta.url.length"), "import.meta"),
        (common_js, "require(\"fs\")"),
    ] {
        let verdict = replacing("", "").ask(&[Oracle::Behaviour], &case, CONFIG).unwrap();
        assert_eq!(verdict, Verdict::Skipped(Skip::MissingHost, missing.to_owned()));
    }
    let mut bench = replacing("", "");
    for source in ["null.x", "try { window } catch {}", "1"] {
        assert_eq!(fault(&mut bench, Oracle::Behaviour, &script(source)), None);
    }
    assert_eq!(
        [Remark::InputThrew, Remark::ShowedNothing].map(|it| bench.judge.remarks.get(it)),
        [1, 2]
    );
}
