//! Probes for functions: where each is made, and the effects of those that are taken to have none.

use super::{Probes, note, quoted};
use crate::assumption::Assumption;
use crate::syntax::{Flag, Node, NodeKind, Role};

const COERCION_KEYS: &[&str] = &["valueOf", "toString", "toPrimitive"];

/// The name that an anonymous function gets from where it stands, and that a probe would cost it.
fn inferred_name(function: Node<'_>) -> &str {
    let (value, parent) = (function.wrapped(), function.wrapped().parent());
    let holder = match parent.kind() {
        _ if value.role() != Role::Value => None,
        NodeKind::ExportDefault => return "default",
        NodeKind::Assignment if !matches!(parent.word(), "=" | "&&=" | "||=" | "??=") => None,
        NodeKind::Declarator | NodeKind::Default | NodeKind::Assignment => {
            parent.child(Role::Target).filter(|it| it.kind().is_variable())
        }
        NodeKind::Property | NodeKind::Field => parent.child(Role::Key),
        _ => None,
    };
    holder.map_or("", Node::word)
}

/// Shows each function to the monitor, which then sees its name and length being read by any route.
pub fn made(probes: &mut Probes, node: Node) {
    use NodeKind::*;
    match node.kind() {
        Function | Arrow => probes.pass(node, "made", &quoted(inferred_name(node))),
        ClassBody => {
            let name = quoted(inferred_name(node.parent()));
            let at = node.start() + 1;
            probes.replace(at..at, format!("static{{$monitor.madeClass(this,{name})}}"));
        }
        Object if node.children().any(|it| it.kind() == Method) => {
            probes.pass(node, "madeMethods", "")
        }
        FunctionDeclaration => {
            let Some(name) = node.child(Role::Name) else { return };
            let call = format!("$monitor.made({})", name.word());
            let list =
                node.ancestors().find(|it| !matches!(it.kind(), Export | ExportDefault | Labeled));
            match list {
                Some(list) if list.kind() != If => probes.prepend(list, &call),
                _ => probes.wrap(node.span(), format!("{{{call};"), "}"),
            }
        }
        // A private method is out of the monitor's reach until it is read.
        Member if node.is(Flag::Expression) && node.wrapped().role() != Role::Callee => {
            let is_private = node.child(Role::Key).is_some_and(|key| key.kind() == PrivateName);
            if is_private && !super::has_optional_link(node) {
                probes.pass(node, "made", "");
            }
        }
        _ => {}
    }
}

/// Whether running `code` may do more than compute a value.
fn has_effects(code: Node) -> bool {
    use NodeKind::*;
    code.subtree().any(|it| match it.kind() {
        Call | New | TaggedTemplate | Assignment | Update | Throw | ForOf | Spread => true,
        kind => kind == Unary && it.word() == "delete",
    })
}

/// Notes `assumption` whenever `function` is called, if it may have effects.
fn on_effects(probes: &mut Probes, function: Node, assumption: Assumption) {
    match function.bare().child(Role::Body).filter(|_| function.bare().kind().is_function()) {
        Some(body) if !has_effects(body) => {}
        Some(body) if body.kind() == NodeKind::FunctionBody => {
            probes.prepend(body, &note(assumption))
        }
        Some(body) => probes.precede(body, &note(assumption)),
        None if function.kind().is_literal() => {}
        None => probes.pass(function, "onCall", &format!("'{assumption}'")),
    }
}

pub fn with_effects(probes: &mut Probes, node: Node) {
    use NodeKind::*;
    // The last name, so that `[Symbol.toPrimitive]` counts as `toPrimitive`.
    let coerces = |owner: Option<Node>| {
        let last = owner.and_then(|it| it.child(Role::Key)?.subtree().next_back());
        last.is_some_and(|name| COERCION_KEYS.contains(&name.word()))
    };
    let value = node.child(Role::Value).filter(|it| it.shorthand_name().is_none());
    let (function, assumption) = match node.kind() {
        Method if coerces(Some(node)) => (Some(node), Assumption::PureCoercion),
        Method if node.word() == "get" && node.parent().kind() == Object => {
            (Some(node), Assumption::PureLiteralGetters)
        }
        Method if node.word() == "get" => (Some(node), Assumption::PurePropertyReads),
        Method if node.word() == "set" => (Some(node), Assumption::PurePropertyWrites),
        Property | Field if coerces(Some(node)) => (value, Assumption::PureCoercion),
        Assignment if coerces(node.child(Role::Target)) => (value, Assumption::PureCoercion),
        kind if kind.is_function() && probes.annotated.contains(&node.index()) => {
            (Some(node), Assumption::TruthfulAnnotations)
        }
        _ => return,
    };
    if let Some(function) = function {
        on_effects(probes, function, assumption);
    }
}
