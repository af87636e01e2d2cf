//! Probes for what converts a value or reaches into an object.

use super::{Probes, has_optional_link, note, quoted};
use crate::assumption::Assumption;
use crate::syntax::{Flag, Node, NodeKind, Role, is_supplied};

/// Keys whose reading may break an assumption, depending on the object.
const WATCHED_KEYS: &[&str] = &["callee", "caller", "arguments"];
const MUTATING_METHODS: &[&str] = &[
    "push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "set", "add", "delete",
    "next",
];

/// The monitor applies the operators that convert, and so knows the operands of one that throws.
pub fn operator(probes: &mut Probes, node: Node) {
    let (mut operands, operator) = (node.children(), quoted(node.word()));
    match (node.kind(), node.word(), operands.next(), operands.next()) {
        (NodeKind::Binary, "===" | "!==" | "instanceof", ..) => {}
        (NodeKind::Binary, _, Some(left), Some(right)) if left.kind() != NodeKind::PrivateName => {
            probes.wrap(node.span(), format!(" $monitor.binary({operator},"), ")");
            probes.replace(left.end()..right.start(), ",");
        }
        (NodeKind::Unary, "+" | "-" | "~", Some(operand), _) => {
            probes.wrap(node.span(), format!(" $monitor.unary({operator},"), ")");
            probes.replace(node.start()..operand.start(), "");
        }
        (NodeKind::Template, ..) if node.is(Flag::Expression) => {
            node.children_in(Role::Value).for_each(|value| probes.pass(value, "text", ""));
        }
        _ => {}
    }
}

/// An operator that also assigns is tried first on the side.
pub fn update(probes: &mut Probes, node: Node) {
    let Some(target) = node.child(Role::Target) else { return };
    let current = if target.kind() == NodeKind::Reference {
        format!("()=>{}", target.word())
    } else {
        String::new()
    };
    match (node.kind(), node.word(), node.child(Role::Value)) {
        (NodeKind::Assignment, "=", Some(value)) if target.text().ends_with(".length") => {
            probes.pass(value, "length", "");
        }
        // It only has an effect if writing a property is more than storing a value.
        (NodeKind::Assignment, "=", Some(value))
            if target.kind() == NodeKind::Member && target.text() == value.text() =>
        {
            probes.precede(node, &note(Assumption::PurePropertyWrites));
        }
        (NodeKind::Assignment, "=" | "&&=" | "||=" | "??=", _) => {}
        (NodeKind::Assignment, operator, Some(value)) => {
            probes.pass(
                value,
                "rehearse",
                &format!("{},{current}", quoted(operator.trim_end_matches('='))),
            );
        }
        (NodeKind::Update, ..) if !current.is_empty() => {
            probes.precede(node, &format!("$monitor.rehearse(0,'++',{current})"));
        }
        _ => {}
    }
}

pub fn member(probes: &mut Probes, node: Node) {
    let (Some(object), Some(key)) = (node.child(Role::Object), node.child(Role::Key)) else {
        return;
    };
    let (computed, parent) = (node.is(Flag::Computed), node.wrapped().parent());
    let access = match () {
        () if object.kind() == NodeKind::Super || has_optional_link(object) => return,
        () if !node.is(Flag::Expression) || parent.word() == "delete" => "write",
        () if node.role() == Role::Callee && MUTATING_METHODS.contains(&key.word()) => "mutate",
        () if computed || WATCHED_KEYS.contains(&key.word()) => "read",
        () => return,
    };
    if computed {
        probes.pass(object, "object", &format!("'{access}'"));
        probes.pass(key, "objectKey", "");
    } else {
        let name = if key.kind() == NodeKind::Name { key.word() } else { "#" };
        probes.pass(object, "access", &format!("'{access}',{}", quoted(name)));
    }
}

/// The computed key of a literal, class or pattern.
pub fn key(probes: &mut Probes, node: Node) {
    if node.role() == Role::Key
        && node.is(Flag::Expression)
        && node.parent().kind() != NodeKind::Member
    {
        probes.pass(node, if node.parent().is(Flag::Static) { "staticKey" } else { "key" }, "");
    }
}

/// A minifier can see that a literal BigInt makes a built-in throw, and cannot see it of a variable.
pub fn argument(probes: &mut Probes, node: Node) {
    if node.role() != Role::Item || !node.is(Flag::Expression) || node.kind().is_literal() {
        return;
    }
    let Some(callee) = node.parent().child(Role::Callee) else { return };
    let root = callee.child(Role::Object).unwrap_or(callee);
    if root.kind().is_literal()
        || root.is_free() && is_supplied(root.word()) && !matches!(root.word(), "console" | "eval")
    {
        probes.pass(node, "argument", &is_constant(node).to_string());
    }
}

/// Whether `node` is made of literals and operators alone.
fn is_constant(node: Node) -> bool {
    use NodeKind::*;
    match node.kind() {
        Reference => node.is_free() && matches!(node.word(), "undefined" | "NaN" | "Infinity"),
        Template => node.child(Role::Value).is_none(),
        Unary | Binary | Parenthesized => {
            !matches!(node.word(), "delete" | "in") && node.children().all(is_constant)
        }
        kind => kind.is_literal(),
    }
}
