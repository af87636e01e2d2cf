//! Rules for declarations, and for where and whether a statement runs.

use super::site::{Site, operand, terminated, with_part};
use crate::assumption::Assumption;
use crate::syntax::{Flag, Node, NodeKind, Role};

const WRAPPERS: &[&str] = &[
    "{ $e }",
    "if (1) { $e }",
    "if (0) { $e }",
    "if ($v) { $e }",
    "if ($v) $log; else { $e }",
    "do { $e } while (0);",
    "for (let $t = 0; $t < 2; $t++) { $e }",
    "for (var $t of [1, 2]) { $e }",
    "switch (1) { case 1: $e }",
    "switch ($v) { case 0: $log; default: $e }",
    "$t: { $e }",
    "$t: { if ($v) break $t; $e }",
    "try { $e } catch { $log; }",
    "try { $e } finally { $log; }",
    "try { throw $v; } catch ($v) { $e }",
    "try { $log; } finally { $e }",
    "(() => { $e })();",
    "(function () { $e })();",
    "(function ($v) { $e })($v);",
    "(function () { \"use strict\"; $e })();",
    "(async () => { $e })();",
    "function $t() { $e } $t();",
    "function $t() { $e } $t(); $t();",
    "[1, 2].forEach(function () { $e });",
    "(class { static { $e } });",
];

const INSERTIONS: &[&str] = &[
    "$log;",
    "console.log($v);",
    "$v = 7;",
    "$v++;",
    "[$v] = [7];",
    "for ($v of [7]);",
    "var $v;",
    "var $t = $v; $v = 7; console.log($t);",
    "function $t() { $v = 7; } $t();",
    "setTimeout(() => console.log($v));",
    "console.log(eval(\"$v\"));",
    "if ($v) return 7;",
    "if ($v) break;",
    "if ($v) continue;",
    "return;",
    "break;",
];

/// Another keyword, or another way to give a variable its first value.
pub fn declaration(site: &mut Site) {
    let node = site.node;
    if node.kind() == NodeKind::Declaration {
        let keyword = node.start()..node.start() + node.word().len();
        ["var", "let", "const"].into_iter().for_each(|word| site.edit(keyword.clone(), word));
    }
    let is_declaration = matches!(
        node.kind(),
        NodeKind::Declaration | NodeKind::FunctionDeclaration | NodeKind::ClassDeclaration
    );
    if is_declaration && node.parent().kind() == NodeKind::Program {
        site.edit(node.start()..node.start(), "export ");
    }
    let is_plain = node.kind() == NodeKind::Declarator
        || node.kind() == NodeKind::Assignment && node.word() == "=";
    let parts = node.child(Role::Target).zip(node.child(Role::Value));
    let Some((target, value)) = parts.filter(|_| is_plain) else { return };
    let (name, value) = (target.text(), value.text());
    let forms = [
        format!("[{name}] = [{value}]"),
        format!("[{name} = {value}] = []"),
        format!("{{ key: {name} }} = {{ key: {value} }}"),
    ];
    if node.kind() == NodeKind::Assignment {
        return forms.iter().for_each(|form| site.edit(node.span(), format!("({form})")));
    }
    forms.into_iter().for_each(|form| site.edit(node.span(), form));
    let statement = node.parent();
    if statement.is(Flag::Statement) && statement.children().count() == 1 {
        let keyword = if statement.word() == "var" { "var" } else { "let" };
        site.replace_statement(statement, &format!("{keyword} {name}; {name} = {value};"));
        site.replace_statement(statement, &format!("{name} = {value}; var {name};"));
    }
}

/// Puts a statement inside another: alone, and with those after it, which may need its names.
pub fn wrapper(site: &mut Site) {
    let node = site.node;
    if !node.is(Flag::Statement) {
        return;
    }
    let last =
        node.parent().children().last().filter(|it| node.role() == Role::Statement && *it != node);
    for span in [Some(node.span()), last.map(|last| node.start()..last.end())].into_iter().flatten()
    {
        let inner = terminated(&node.outline().source()[span.clone()]);
        for text in Vec::from_iter(WRAPPERS.iter().flat_map(|it| site.expand(it, &inner))) {
            match node.role() {
                Role::Statement => site.edit(span.clone(), text),
                _ => site.replace_statement(node, &text),
            }
        }
    }
}

pub fn insertion(site: &mut Site) {
    let node = site.node;
    if !node.is(Flag::Statement) {
        return;
    }
    let own = terminated(node.text());
    let write = site.may_break(Assumption::PurePropertyWrites).then_some("Object($v).p = 7;");
    let templates = INSERTIONS.iter().copied().chain(write);
    for added in Vec::from_iter(templates.flat_map(|it| site.expand(it, ""))) {
        site.replace_statement(node, &format!("{added} {own}"));
        if node.role() != Role::Statement || node.parent().children().last() == Some(node) {
            site.replace_statement(node, &format!("{own} {added}"));
        }
    }
}

/// Drops or repeats a statement, a case or a member of a class, or swaps it with the next.
pub fn order(site: &mut Site) {
    let node = site.node;
    if node.role() != Role::Statement {
        return;
    }
    let own = terminated(node.text());
    site.edit(node.span(), "");
    site.edit(node.span(), format!("{own} {own}"));
    if let Some(next) = node.parent().children().find(|it| it.index() > node.index()) {
        site.edit(node.start()..next.end(), format!("{} {own}", terminated(next.text())));
    }
}

/// The statements that are nearest in meaning to this one.
pub fn control(site: &mut Site) {
    use NodeKind::*;
    let node = site.node;
    let text = |role| node.child(role).map_or("", Node::text);
    let (test, body) = (text(Role::Test), text(Role::Body));
    let templates: Vec<std::string::String> = match (node.kind(), node.child(Role::Value)) {
        (If, _) => {
            // What holds for a value that is only tested may not hold once it is used.
            if site.program.mutator.is_snippet {
                site.replace_statement(node, &format!("console.log(({test}));"));
            }
            let (then, otherwise) = (text(Role::Then), text(Role::Else));
            vec![
                format!("if ({test}) {{ {otherwise} }} else {{ {then} }}"),
                format!("if ({test}) {{ {then} }} else {{ {then} }}"),
                format!("if ({test}) {{ {then} }} {otherwise}"),
                format!("switch (!({test})) {{ case false: {{ {then} }} default: {otherwise} }}"),
            ]
        }
        (While | DoWhile, _) => vec![
            format!("while ({test}) {body}"),
            format!("do {{ {body} }} while ({test});"),
            format!("for (; {test}; ) {body}"),
        ],
        (ForIn | ForOf, Some(value)) => Vec::from_iter(
            ["in", "of"]
                .map(|it| format!("for ({} {it} {}) {body}", text(Role::Target), operand(value))),
        ),
        (Break | Continue, _) => {
            Vec::from_iter(["break", "continue"].map(|it| format!("{it} {};", text(Role::Name))))
        }
        (Case, _) => {
            if let Some(test) = node.child(Role::Test) {
                site.edit(node.start()..test.end(), "default");
            }
            return;
        }
        (Try, _) if node.child(Role::Finalizer).is_none() => {
            site.expand("$e finally { $log; }", node.text())
        }
        (Catch, _) => return site.edit(node.span(), format!("finally {body}")),
        (ExpressionStatement | Return | Throw, Some(value)) => return uses(site, value),
        (Call, _) if node.is_log() => {
            // The value is no longer used, but what it takes to get it still has to happen.
            let callee = node.child(Role::Callee);
            return callee
                .into_iter()
                .for_each(|it| site.edit(node.span(), with_part(node, it, "void")));
        }
        _ => return,
    };
    templates.iter().for_each(|it| site.replace_statement(node, it));
}

/// A minifier may do more to a value that is unused, or only tested.
fn uses(site: &mut Site, value: Node) {
    let shown = value.children_in(Role::Item).next().filter(|_| value.is_log());
    let value = operand(shown.unwrap_or(value));
    for template in [
        "$e;",
        "console.log($e);",
        "return $e;",
        "throw $e;",
        "var $t = $e;",
        "if ($e) $log;",
        "if (!$e) $log;",
        "for (var $t = $e; 0; );",
    ] {
        site.expand(template, &value).iter().for_each(|it| site.replace_statement(site.node, it));
    }
}
