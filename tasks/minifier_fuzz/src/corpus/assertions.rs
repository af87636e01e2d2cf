//! A test of test262 in plain JavaScript: it logs what it asserted, and needs no harness.

use crate::case::{Case, Goal};
use crate::syntax::{self, Node, NodeKind, Outline, Role};

const LOG: &str = "console.log($0)";
const LOG_PROPERTY: &str = "console.log(Object.getOwnPropertyDescriptor($0, $1))";

/// What a call of each function of the harness becomes. `$0` and `$1` are its arguments.
const CALLS: &[(&str, &str)] = &[
    ("assert", LOG),
    ("assert.sameValue", "console.log($0, $1)"),
    ("assert.notSameValue", "console.log(Object.is($0, $1))"),
    ("assert.compareArray", LOG),
    ("assert.deepEqual", LOG),
    ("assert.throws", "(() => { try { ($1)(); } catch (error) { console.log(error); } })()"),
    ("assert.throwsAsync", "($1)().catch(console.log)"),
    ("asyncTest", "($0)().then(console.log, console.log)"),
    ("compareArray", "(console.log($0), true)"),
    ("fnGlobalObject", "globalThis"),
    ("verifyProperty", LOG_PROPERTY),
    ("verifyConfigurable", LOG_PROPERTY),
    ("verifyNotEnumerable", LOG_PROPERTY),
    ("verifyNotWritable", LOG_PROPERTY),
];
const NAMES: &[(&str, &str)] = &[("$DONE", "console.log"), ("Test262Error", "Error")];

pub fn without_harness(case: &Case) -> Option<Case> {
    let outline = Outline::parse(&case.source, case.goal).ok()?;
    let source = plain(outline.root());
    let helpers = syntax::global_names(&case.prelude, Goal::Script);
    // The harness also has rarer helpers. Reduction drops it once their uses are gone.
    let needs_helpers = !syntax::free_names(&source, case.goal).ok()?.is_disjoint(&helpers);
    let prelude = if needs_helpers { case.prelude.clone() } else { String::new() };
    Some(Case { source, prelude, must_not_throw: false, ..case.clone() })
}

fn plain(node: Node) -> String {
    let (mut text, mut copied) = (String::new(), node.start());
    for inner in node.subtree() {
        if let Some(replacement) = (inner.start() >= copied).then(|| replacement(inner)).flatten() {
            text += &node.outline().source()[copied..inner.start()];
            text += &replacement;
            copied = inner.end();
        }
    }
    text + &node.outline().source()[copied..node.end()]
}

fn replacement(node: Node) -> Option<String> {
    let look_up = |table: &[(&str, &'static str)], name: Node| {
        let is_global = name.child(Role::Object).unwrap_or(name).is_free();
        table.iter().find(|it| is_global && it.0 == name.text()).map(|it| it.1)
    };
    if node.kind() != NodeKind::Call {
        return look_up(NAMES, node).map(|name| node.renamed(name));
    }
    let template = look_up(CALLS, node.child(Role::Callee)?)?;
    let mut pieces = template.split('$');
    // The statement before may lack its semicolon.
    let is_statement = node.parent().role() == Role::Statement
        && node.parent().kind() == NodeKind::ExpressionStatement;
    let mut text = format!("{}{}", if is_statement { ";" } else { "" }, pieces.next()?);
    for piece in pieces {
        let argument = node.children_in(Role::Item).nth(usize::from(piece.starts_with('1')));
        text += &argument.map_or("undefined".to_owned(), plain);
        text += &piece[1..];
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_assertions_become_logs_and_own_names_stay() {
        let source = "asyncTest(async () => { assert.sameValue(a, new Test262Error, 'why') });\
            function f(assert) { assert(1) }";
        let plain = without_harness(&Case::default().with_source(source)).unwrap().source;
        let expected = ";(async () => { ;console.log(a, new Error) })().then(console.log, console.log);\
            function f(assert) { assert(1) }";
        assert_eq!(plain, expected);
    }
}
