//! Probes for names: dead zones, missing globals, the global object and `eval`.

use super::{Probes, note, quoted};
use crate::assumption::Assumption;
use crate::syntax::{Flag, Node, NodeKind, Role, declarer, is_supplied};

const GLOBAL_OBJECT: &[&str] = &["globalThis", "global", "window", "self"];

/// The nearest expression that can be wrapped without changing what the reference `node` means.
fn wrappable(node: Node) -> Option<Node> {
    use NodeKind::*;
    let parent = node.wrapped().parent();
    if !node.is(Flag::Expression) {
        let owner =
            node.ancestors().find(|it| it.is(Flag::Expression) || it.is(Flag::Statement))?;
        return match owner.kind() {
            Assignment | Update => Some(owner),
            ForIn | ForOf => owner.child(Role::Value),
            _ => None,
        };
    }
    let is_operand = parent.kind() == Unary && matches!(parent.word(), "typeof" | "delete");
    let is_called = node.kind() == Member && node.wrapped().role() == Role::Callee;
    let whole = if is_operand || is_called { parent } else { node };
    (!super::has_optional_link(whole)).then_some(whole)
}

fn precede_reference(probes: &mut Probes, node: Node, call: &str) {
    let Some(whole) = wrappable(node) else { return };
    if whole == node && node.shorthand_name().is_some() {
        probes.wrap(node.span(), format!("[{}]:", quoted(node.word())), "");
    }
    probes.precede(whole, call);
}

fn has_dead_zone(reference: Node) -> bool {
    let occurrences = reference.binding().into_iter().flat_map(|it| &it.occurrences);
    let mut occurrences = occurrences.map(|at| reference.outline().node(*at));
    let Some(owner) = occurrences.find(|it| it.kind() == NodeKind::Binding).map(declarer) else {
        return false;
    };
    match owner.kind() {
        NodeKind::Declarator => owner.parent().word() != "var",
        // In a cycle of modules, it may be read before its own module has run.
        NodeKind::ImportSpecifier => true,
        NodeKind::Parameters => owner.contains(reference),
        NodeKind::Catch => owner.child(Role::Target).is_some_and(|it| it.contains(reference)),
        kind => kind.is_class(),
    }
}

pub fn reference(probes: &mut Probes, node: Node) {
    if node.kind() != NodeKind::Reference {
        return;
    }
    let (name, parent) = (node.word(), node.wrapped().parent());
    if has_dead_zone(node) {
        let is_deleted = parent.kind() == NodeKind::Unary && parent.word() == "delete";
        if !is_deleted {
            precede_reference(probes, node, &format!("$monitor.touch(()=>{name})"));
        }
    } else if node.is_free()
        && !is_supplied(name)
        && (name != "arguments" || owner_of_this(node).is_none())
    {
        // These neither read the global nor throw if it is missing.
        let is_silent = matches!(parent.word(), "typeof" | "delete")
            || !node.is(Flag::Expression)
                && parent.kind() != NodeKind::Update
                && matches!(parent.word(), "=" | "");
        let call = format!("$monitor.global({},{is_silent},()=>typeof {name})", quoted(name));
        precede_reference(probes, node, &call);
    }
    if node.is_free()
        && GLOBAL_OBJECT.contains(&name)
        && wrappable(node) == Some(node)
        && node.shorthand_name().is_none()
    {
        watch_global_object(probes, node, "");
    }
}

/// The function, field or static block that gives `node` its `this`.
fn owner_of_this(node: Node) -> Option<Node> {
    let mut path = std::iter::once(node).chain(node.ancestors());
    let part = path.find(|it| match it.parent().kind() {
        NodeKind::Arrow => false,
        NodeKind::Field => it.role() == Role::Value,
        NodeKind::StaticBlock => true,
        kind => kind.is_function() && matches!(it.role(), Role::Parameters | Role::Body),
    });
    part.map(Node::parent)
}

fn is_derived_constructor(node: Node) -> bool {
    node.kind() == NodeKind::Method
        && node.word() == "constructor"
        && node.parent().parent().child(Role::Heritage).is_some()
}

/// Tells the monitor which property of `node` is wanted, or that `node` may go anywhere.
fn watch_global_object(probes: &mut Probes, node: Node, new_target: &str) {
    let parent = node.wrapped().parent();
    let key = parent.child(Role::Key).filter(|_| node.wrapped().role() == Role::Object);
    let stays = parent.is_log()
        || matches!(parent.kind(), NodeKind::Unary | NodeKind::ExpressionStatement)
        || parent.kind() == NodeKind::Binary && parent.word() != "in";
    let wanted = match key {
        Some(key)
            if matches!(key.kind(), NodeKind::Name | NodeKind::PrivateName | NodeKind::String) =>
        {
            quoted(key.word())
        }
        _ if stays => quoted(""),
        _ => "undefined".to_owned(),
    };
    probes.pass(node, "self", &format!("{wanted},{new_target}"));
}

pub fn this(probes: &mut Probes, node: Node) {
    const TOUCH: &str = "$monitor.touch(()=>this)";
    let is_early = || owner_of_this(node).is_some_and(is_derived_constructor);
    match node.kind() {
        NodeKind::This => {
            if is_early() {
                probes.precede(node, TOUCH);
            }
            watch_global_object(
                probes,
                node,
                if owner_of_this(node).is_some() { "new.target" } else { "" },
            );
        }
        NodeKind::Super if node.role() == Role::Object && is_early() => {
            precede_reference(probes, node.parent(), TOUCH);
        }
        // Reaching its end reads `this`.
        NodeKind::FunctionBody if is_derived_constructor(node.parent()) => {
            probes.replace(node.end() - 1..node.end() - 1, format!(";{TOUCH};"));
        }
        _ => {}
    }
}

pub fn evaluation(probes: &mut Probes, node: Node) {
    if node.is_direct_eval() {
        if let Some(code) = node.child(Role::Item).filter(|it| it.is(Flag::Expression)) {
            probes.pass(code, "evaluated", "");
        }
    } else if node.is_free()
        && matches!(node.word(), "eval" | "Function")
        && !node.wrapped().parent().is_direct_eval()
    {
        // Code made from a string sees the top-level names.
        let is_named = matches!(node.wrapped().role(), Role::Object | Role::Operand);
        if !is_named {
            precede_reference(probes, node, &note(Assumption::PrivateTopLevel));
        }
    }
}
