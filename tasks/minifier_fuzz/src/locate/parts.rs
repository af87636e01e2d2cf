//! The parts of a file that can each be kept from the minifier.

use rustc_hash::FxHashSet;

use crate::syntax::{Flag, Node, NodeKind, Outline, Role};

/// A variable with more occurrences than this says little about which functions work together.
const MAX_SHARED_OCCURRENCES: usize = 32;

/// Functions and classes, in source order. A part is the index of its node.
pub fn functions_and_classes(outline: &Outline) -> Vec<usize> {
    // Only its name is kept from the minifier, so a class without one is no part.
    let is_named_class = |node: Node| {
        node.kind().is_class() && runtime_name(node).is_some() && !defines_its_name(node)
    };
    let parts = outline.nodes().filter(|node| node.kind().is_function() || is_named_class(*node));
    parts.map(Node::index).collect()
}

fn defines_its_name(class: Node) -> bool {
    let mut members = class.children_in(Role::Body).flat_map(Node::children);
    members.any(|member| {
        member.is(Flag::Static) && member.child(Role::Key).is_some_and(|key| key.word() == "name")
    })
}

/// The expressions that the statements of `owner`, a function or the program, consist of.
pub fn expressions(owner: Node) -> Vec<usize> {
    use NodeKind::*;
    let pauses = |node: Node| {
        let mut inner = node.subtree().filter(|inner| matches!(inner.kind(), Await | Yield));
        inner.any(|inner| inner.function() == node.function())
    };
    let parts = owner.subtree().filter(|node| {
        let kind = node.bare().kind();
        node.is(Flag::Expression)
            && matches!(node.role(), Role::Value | Role::Test)
            && matches!(
                node.parent().kind(),
                ExpressionStatement | Declarator | Return | Throw | If | Field | ExportDefault
            )
            && !(kind.is_function() || kind.is_class())
            && node.function().unwrap_or(node.outline().root()) == owner
            && !pauses(*node)
    });
    parts.map(Node::index).collect()
}

/// The functions that name `part`, that it names, or that share a seldom used variable with it.
pub fn neighbours(part: Node) -> FxHashSet<usize> {
    let variables = part.subtree().chain(variable_of(part)).filter_map(Node::binding);
    let occurrences = variables
        .filter(|binding| binding.occurrences.len() <= MAX_SHARED_OCCURRENCES)
        .flat_map(|binding| &binding.occurrences)
        .map(|index| part.outline().node(*index));
    let owners = occurrences.flat_map(|node| {
        [node.function(), Some(node.parent()), node.parent().child(Role::Value).map(Node::bare)]
    });
    owners.flatten().map(Node::index).collect()
}

/// The variable from which a function or class gets its `name`.
fn variable_of(part: Node<'_>) -> Option<Node<'_>> {
    use NodeKind::*;
    part.child(Role::Name).or_else(|| {
        let value = part.wrapped();
        let is_assigned = value.role() == Role::Value
            && matches!(value.parent().kind(), Declarator | Assignment | Default);
        value.parent().child(Role::Target).filter(|it| is_assigned && it.kind().is_variable())
    })
}

/// The `name` of a function or class, if it comes from a variable and so may be mangled.
pub fn runtime_name(part: Node<'_>) -> Option<&str> {
    variable_of(part).map(Node::word)
}

/// What a person would call a function, a class or the program.
pub fn display_name(part: Node) -> String {
    if part.kind() == NodeKind::Program {
        return "(top level)".to_owned();
    }
    let holder = if part.kind() == NodeKind::Method { part } else { part.wrapped().parent() };
    let keyed = match holder.kind() {
        NodeKind::Method | NodeKind::Property | NodeKind::Field => Some(holder),
        NodeKind::Assignment => holder.child(Role::Target),
        _ => None,
    };
    let key = keyed.and_then(|it| it.child(Role::Key)).map(|key| match key.kind() {
        NodeKind::String => key.word(),
        _ => key.text(),
    });
    match (runtime_name(part).or(key), part.function()) {
        (Some(name), _) => name.to_owned(),
        (None, Some(outer)) => format!("(anonymous in {})", display_name(outer)),
        (None, None) => "(anonymous)".to_owned(),
    }
}

/// `name` as the first line of `source` has it. Bundlers make `a$1` or `module_a` of a second `a`.
pub fn as_spelt_in(source: &str, name: String) -> String {
    let line = source.lines().next().unwrap_or_default();
    let words = line.split(|it: char| !it.is_alphanumeric() && !"_$".contains(it));
    let is_origin = |word: &&str| {
        name == *word
            || name.ends_with(&format!("_{word}"))
            || name.starts_with(&format!("{word}$"))
    };
    let origin = words.filter(|it| !it.is_empty()).filter(is_origin).max_by_key(|it| it.len());
    origin.map_or(name.clone(), str::to_owned)
}

/// Counts from 1.
pub fn line(node: Node) -> usize {
    1 + node.outline().source()[..node.start()].matches('\n').count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Goal;

    #[test]
    fn parts_have_the_names_and_lines_that_a_reader_sees() {
        let source =
            "function a() { [].map(() => 1) }\r\nvar b = (() => 1);\no.p.c = function () {};
            class D { 'e f'() {} #g = () => 1 }\nx = { h: function own() {} }";
        let outline = Outline::parse(source, Goal::Script).unwrap();
        let parts = functions_and_classes(&outline).into_iter().map(|part| outline.node(part));
        let found: Vec<_> = parts.map(|it| format!("{} {}", display_name(it), line(it))).collect();
        assert_eq!(
            found,
            ["a 1", "(anonymous in a) 1", "b 2", "c 3", "D 4", "e f 4", "#g 4", "own 5"]
        );
    }
}
