//! Probes for code that a comment declares pure. Changing what that code made itself is no effect.

use super::{Probes, has_optional_link};
use crate::syntax::{Flag, Node, NodeKind, Outline, Role};

/// The indices of the calls and functions that a comment declares pure.
pub fn annotated(outline: &Outline) -> Vec<usize> {
    let subject = |comment: &std::ops::Range<usize>| {
        let text = &outline.source()[comment.clone()];
        let is_call = text.contains("__PURE__");
        if !is_call && !text.contains("__NO_SIDE_EFFECTS__") {
            return None;
        }
        let next = outline.nodes().find(|it| it.start() >= comment.end)?;
        let subject = match is_call {
            true => next
                .subtree()
                .take_while(|it| {
                    it.start() == next.start() || it.parent().kind() == NodeKind::Parenthesized
                })
                .find(|it| match it.kind() {
                    NodeKind::Call | NodeKind::New | NodeKind::TaggedTemplate => true,
                    // SWC takes the comment to be about a whole `(a, b)`.
                    NodeKind::Parenthesized => it.bare().kind() == NodeKind::Sequence,
                    _ => false,
                }),
            false => next.subtree().find(|it| it.kind().is_function()),
        };
        subject.map(Node::index)
    };
    outline.comments().iter().filter_map(subject).collect()
}

/// The annotation covers the callee and the call, but not the arguments in between.
pub fn pure_call(probes: &mut Probes, node: Node) {
    if node.kind().is_function() || !probes.annotated.contains(&node.index()) {
        return;
    }
    let whole = if has_optional_link(node) {
        node.ancestors().find(|it| it.kind() == NodeKind::Chain)
    } else {
        None
    };
    probes.wrap(whole.unwrap_or(node).span(), " $monitor.leavePure($monitor.enterPure(),", ")");
    if let (Some(first), Some(last)) = (node.child(Role::Item), node.children_in(Role::Item).last())
    {
        probes.wrap(
            first.start()..last.end(),
            "...$monitor.inArguments(1),",
            ",...$monitor.inArguments(-1)",
        );
    }
}

/// A write to a variable that outlives any pure call that makes it. Writes to properties are
/// judged by their object, in [`super::operations::member`].
pub fn effect(probes: &mut Probes, node: Node) {
    if probes.annotated.is_empty()
        || !matches!(node.kind(), NodeKind::Assignment | NodeKind::Update)
    {
        return;
    }
    let call = node
        .ancestors()
        .find(|it| !it.kind().is_function() && probes.annotated.contains(&it.index()));
    let outlives = |written: Node| {
        let occurrences = written.binding().into_iter().flat_map(|it| &it.occurrences);
        let mut occurrences = occurrences.map(|at| node.outline().node(*at));
        let Some(declared) = occurrences.find(|it| it.kind() == NodeKind::Binding) else {
            return true;
        };
        match call {
            Some(call) => !call.contains(declared),
            None => declared.function().is_none() || declared.function() != node.function(),
        }
    };
    let targets = node.child(Role::Target).into_iter().flat_map(Node::subtree);
    if targets
        .filter(|it| it.kind() == NodeKind::Reference && !it.is(Flag::Expression))
        .any(outlives)
    {
        probes.pass(node, "effect", "");
    }
}

pub fn new_object(probes: &mut Probes, node: Node) {
    if !probes.annotated.is_empty()
        && matches!(
            node.kind(),
            NodeKind::Object | NodeKind::Array | NodeKind::RegExp | NodeKind::New
        )
    {
        probes.pass(node, "fresh", "");
    }
}
