//! Rules that move code into functions and variables, and that change how a function is written.

use std::collections::BTreeSet;

use super::site::{Site, operand, terminated, with_part};
use crate::syntax::{Flag, Node, NodeKind, Role};

/// What declares the expression `$e`, and what then stands for it. `$list` is the variables that
/// it uses.
const EXTRACTIONS: &[(&str, &str)] = &[
    ("const $t = $e;", "$t"),
    ("var $t = $e;", "$t"),
    ("var $t;", "$t = $e"),
    ("let $t; $t = $e;", "$t"),
    ("const $t = { key: $e };", "$t.key"),
    ("const $t = [$e];", "$t[0]"),
    ("const $t = () => $e;", "$t()"),
    ("const $t = ($list) => $e;", "$t($list)"),
    ("function $t() { return $e; }", "$t()"),
    ("function $t() { return $e; }", "($t(), $t())"),
    ("function $t($list) { return $e; }", "$t($list)"),
    ("function $t($list) { var $t1 = $e; return $t1; }", "$t($list)"),
    ("function $t($t1) { return $t1; }", "$t($e)"),
    ("function $t($t1) { $log; return $t1; }", "$t($e)"),
    ("const $t = { key($list) { return $e; } };", "$t.key($list)"),
];

/// Moves an expression to just before its statement, or before the function that holds it.
pub fn extraction(site: &mut Site) {
    let node = site.node;
    if !site.is_expression() || node.is_log() {
        return;
    }
    let is_outside = |name: &Node| {
        let first = name.binding().map(|it| name.outline().node(it.occurrences[0]));
        name.kind() == NodeKind::Reference && first.is_some_and(|it| !node.contains(it))
    };
    let used = BTreeSet::from_iter(node.subtree().filter(is_outside).map(Node::word));
    let list = Vec::from_iter(used).join(", ");
    let near = statement_around(node);
    for statement in
        [near, near.and_then(Node::function).and_then(statement_around)].into_iter().flatten()
    {
        for (declaration, stand_in) in EXTRACTIONS {
            let [declaration, stand_in] = [declaration, stand_in]
                .map(|it| site.expand(&it.replace("$list", &list), &operand(node)).concat());
            let rest = with_part(statement, node, &stand_in);
            site.edit(statement.span(), format!("{declaration} {rest}"));
        }
    }
}

fn statement_around(node: Node<'_>) -> Option<Node<'_>> {
    let mut path = std::iter::once(node).chain(node.ancestors());
    path.find(|it| it.is(Flag::Statement) && it.role() == Role::Statement)
}

/// The same parameters and body as another kind of function.
pub fn form(site: &mut Site) {
    use NodeKind::*;
    let node = site.node;
    if let Some(name) = node.child(Role::Name).filter(|_| node.kind() == ClassDeclaration) {
        site.replace_statement(node, &format!("let {} = {};", name.text(), node.text()));
    }
    let Some((list, body)) = node.child(Role::Parameters).zip(node.child(Role::Body)) else {
        return;
    };
    let list = Vec::from_iter(list.children().map(Node::text)).join(", ");
    let inside = match body.kind() {
        FunctionBody => body.text()[1..body.text().len() - 1].to_owned(),
        _ => format!(" return {}; ", body.text()),
    };
    if body.kind() == FunctionBody {
        site.edit(body.start() + 1..body.start() + 1, " \"use strict\";");
    }
    let own = |flag, word| if node.is(flag) { word } else { "" };
    let (prefix, star) = (own(Flag::Async, "async "), own(Flag::Star, "*"));
    let name = node.child(Role::Name).map_or("", Node::text);
    let function = |prefix: &str, star: &str, name: &str| {
        format!("{prefix}function{star} {name}({list}) {{{inside}}}")
    };
    let arrow = format!("{prefix}({list}) => {{{inside}}}");
    let other_kinds = [function("async ", star, name), function(prefix, "*", name)];
    match node.kind() {
        FunctionDeclaration => {
            other_kinds.iter().for_each(|text| site.edit(node.span(), text));
            for text in [
                format!("var {name} = {};", function(prefix, star, "")),
                format!("const {name} = {};", function(prefix, star, name)),
                format!("const {name} = {arrow};"),
                format!("{} {name} = {name};", terminated(node.text())),
            ] {
                site.edit(node.span(), text);
            }
        }
        Function | Arrow => {
            other_kinds.iter().for_each(|text| site.replace(text));
            site.replace(&arrow);
            site.replace(&function(prefix, star, ""));
            site.replace(&function(prefix, star, &site.program.fresh_name));
            for variable in site.variables().to_vec() {
                site.replace(&function(prefix, star, variable));
            }
        }
        // An iterator that gives promises is never done.
        Method if !node.is(Flag::Static) && !node.text().contains("Symbol.iterator") => {
            ["async ", "*"].into_iter().for_each(|it| site.edit(node.start()..node.start(), it));
        }
        _ => {}
    }
}

/// Makes a list of parameters longer, or no longer a simple one.
pub fn parameter(site: &mut Site) {
    let node = site.node;
    if node.kind() != NodeKind::Parameters {
        return;
    }
    let own = Vec::from_iter(node.children().map(Node::text));
    let mut lists = Vec::new();
    for added in
        ["$t", "$v", "$t = $log", "$t = $v", "$t = () => $v", "...$t", "{ $t = $log } = {}"]
    {
        lists.extend(
            site.expand(added, "").into_iter().map(|it| [&own[..], &[&it]].concat().join(", ")),
        );
    }
    for (at, parameter) in
        node.children().enumerate().filter(|(_, it)| it.kind() == NodeKind::Binding)
    {
        for template in ["$e = 7", "$e = $v", "$e = ($log, 7)", "...[$e]", "...$e"] {
            for text in site.expand(template, parameter.text()) {
                lists.push([&own[..at], &[&text], &own[at + 1..]].concat().join(", "));
            }
        }
    }
    lists.push(Vec::from_iter(own.iter().rev().copied()).join(", "));
    lists.iter().for_each(|list| site.edit(node.span(), format!("({list})")));
    let body = node.parent().child(Role::Body).filter(|it| it.kind() == NodeKind::FunctionBody);
    for template in [" arguments[0] = 7;", " console.log(arguments.length);"] {
        body.iter().for_each(|body| site.edit(body.start() + 1..body.start() + 1, template));
    }
}
