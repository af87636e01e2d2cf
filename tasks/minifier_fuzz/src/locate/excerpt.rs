//! Finding what a part became, by comparing the outputs with and without it minified.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashSet, FxHasher};

use super::hide::OPAQUE;
use crate::syntax::{Flag, Node, NodeKind, Outline, Role};

/// A longer function is a wrapper around many others, so only its new statements are shown.
const MAX_FUNCTION_BYTES: usize = 10_000;

/// The functions or classes of `with` that `without` does not have, if the part is of that
/// `kind`, or else its new statements.
pub fn new_code<'a>(with: &'a Outline, without: &Outline, kind: NodeKind) -> Vec<Node<'a>> {
    let old: FxHashSet<u64> = shapes(without).into_iter().collect();
    let shapes = shapes(with);
    let stubs: FxHashSet<usize> = with
        .nodes()
        .filter(|node| node.word() == OPAQUE)
        .filter_map(|node| node.ancestors().find(|outer| outer.kind() == NodeKind::Try)?.function())
        .flat_map(|stub| stub.subtree().map(Node::index))
        .collect();
    let is_new =
        |node: &Node| !old.contains(&shapes[node.index()]) && !stubs.contains(&node.index());
    let is_alike = |node: &Node| {
        let is_short_function =
            node.kind().is_function() && node.text().len() <= MAX_FUNCTION_BYTES;
        (kind.is_function() && is_short_function) || (kind.is_class() && node.kind().is_class())
    };
    let mut found: Vec<Node> = with.nodes().filter(is_alike).filter(is_new).collect();
    if found.is_empty() {
        // Minifiers join statements into one declaration or sequence.
        let is_piece = |node: &Node| {
            let is_joined =
                matches!(node.parent().kind(), NodeKind::Declaration | NodeKind::Sequence);
            node.is(Flag::Statement) || (is_joined && node.role() == Role::Item)
        };
        found = with.nodes().filter(is_piece).filter(is_new).collect();
    }
    let all = found.clone();
    found.retain(|outer| !all.iter().any(|inner| inner != outer && outer.contains(*inner)));
    found
}

/// For each node, a hash without the names of variables and without the functions inside it.
fn shapes(outline: &Outline) -> Vec<u64> {
    let mut shapes = vec![0; outline.nodes().len()];
    for node in outline.nodes().rev() {
        let mut hasher = FxHasher::default();
        (node.kind() as u8).hash(&mut hasher);
        if !node.kind().is_variable() {
            node.word().hash(&mut hasher);
        }
        for child in node.children() {
            hasher.write_u64(if child.kind().is_function() { 0 } else { shapes[child.index()] });
        }
        shapes[node.index()] = hasher.finish();
    }
    shapes
}
