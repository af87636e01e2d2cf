//! Hiding and restoring must not change what a program does, or a sound function gets the blame.

use std::collections::BTreeSet;
use std::time::Duration;

use super::restore::Restored;
use super::{hide, parts};
use crate::case::{Case, Goal, Options};
use crate::engine::{Engine, Program, QuickJs, Run};
use crate::minifier::{Embedded, Minified, Minifier, Request};
use crate::syntax::{Node, Outline};

const PROGRAMS: &[&str] = &[
    // Inlined constants, shorthands, lines without semicolons, and locals with mangled names.
    "(function () { const word = 'w'; let count = 0, e = 5
       function bump(t, n = word) { let e = count++
         word.length
         return { word, count, e, t, n } }
       console.log(bump(1), bump(2), e, count) })()",
    "(function () { class Shape { #side = 2; static made = 0
         constructor() { Shape.made++; this.kind = new.target.name }
         get area() { return this.#side ** 2 } set side(to) { this.#side = to } }
       class Square extends Shape { both() { return (() => [super.area, arguments.length])() } }
       const it = new Square; it.side = 3; console.log(it.both(1, 2), Shape.made) })()",
    "(async function () { function* upTo(end) { for (let at = 0; at < end; at++) yield at }
       const later = async value => await value, again = function self(n) { return n ? self(n - 1) : 7 }
       console.log([...upTo(2)], await later(again(2)), new function () { this.a = 1 }) })()",
    "(function (Object) { var first = 1, second; function swap() { [first, second] = [second, first] }
       function peek() { return eval('first') } swap(); console.log(first, second, peek()) })()",
];

fn log(source: &str) -> String {
    match QuickJs::new().unwrap().run(&Program::new(source, Goal::Script, "", 100, None)).unwrap() {
        Run::Finished(trace) if trace.ending.is_empty() => trace.log,
        other => panic!("{other:?} from {source}"),
    }
}

fn partly_minified(outline: &Outline, hidden: &BTreeSet<usize>) -> String {
    let options = Options { mangle: true, ..Options::default() };
    let case = Case { source: hide::hide(outline, hidden), options, ..Case::default() };
    let minified = Embedded::default().minify(&Request::new(&case, Duration::ZERO)).unwrap();
    let Minified::Output { code, .. } = minified else { panic!("{minified:?}") };
    let output = Outline::parse(&code, Goal::Script).unwrap();
    Restored::new(outline, &output, None).ok().unwrap().text(output.root())
}

#[test]
fn any_choice_of_hidden_parts_keeps_the_behaviour() {
    for source in PROGRAMS {
        let outline = Outline::parse(source, Goal::Script).unwrap();
        let functions = outline.nodes().filter(|node| node.kind().is_function());
        let classes = outline.nodes().filter(|node| node.kind().is_class()).map(Node::index);
        let (classes, expected) = (Vec::from_iter(classes), log(source));
        let mut all = parts::functions_and_classes(&outline);
        let inner = all[1..].to_vec();
        all.extend(functions.flat_map(parts::expressions));
        for hidden in all.iter().map(|part| vec![*part]).chain([inner]) {
            // The classes stay hidden because their names are read.
            let text = partly_minified(&outline, &hidden.iter().chain(&classes).copied().collect());
            assert_eq!(log(&text), expected, "{text}");
        }
    }
}

#[test]
fn only_a_hidden_function_keeps_its_text_and_name() {
    let source =
        "(function () { function kept() { return 1 + 1 } function folded() { return 2 + 2 }
        console.log(kept.name, folded.name, kept(), folded()) })()";
    let outline = Outline::parse(source, Goal::Script).unwrap();
    let text = partly_minified(&outline, &[parts::functions_and_classes(&outline)[1]].into());
    assert!(text.contains("1 + 1") && !text.contains("2 + 2"), "{text}");
    assert!(log(&text).starts_with("\"kept\" ") && !log(&text).contains("folded"), "{text}");
}
