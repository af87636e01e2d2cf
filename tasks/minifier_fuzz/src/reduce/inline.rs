//! Passes that do away with a variable.

use super::edit::{Edit, operand_text, other_occurrences};
use super::search::Search;
use crate::syntax::{Flag, Node, NodeKind, Role};

/// The name and the value of `var name = value`.
fn definition(node: Node) -> Option<(Node, Option<Node>)> {
    let name = node.child(Role::Target).filter(|name| name.kind() == NodeKind::Binding)?;
    (node.kind() == NodeKind::Declarator).then(|| (name, node.child(Role::Value)))
}

/// Edits that put `value` wherever `name` is read, unless it is also written or declared again.
pub fn substitute(name: Node, value: &str) -> Option<Vec<Edit>> {
    let uses = other_occurrences(name);
    uses.map(|read| read.is(Flag::Expression).then(|| Edit::replace(read, value))).collect()
}

/// Puts a variable's value, or a class, in place of its uses.
pub fn variable(search: &mut Search, node: Node) -> bool {
    let (name, values) = match (definition(node), node.child(Role::Name)) {
        (Some((name, Some(value))), _) => (name, vec![operand_text(value)]),
        (Some((name, None)), _) => (name, vec!["0".to_owned(), "undefined".to_owned()]),
        (None, Some(name)) if node.kind() == NodeKind::ClassDeclaration => {
            (name, vec![node.text().to_owned()])
        }
        _ => return false,
    };
    let mut candidates = values.iter().filter_map(|value| substitute(name, value));
    candidates.any(|edits| search.attempt(edits.into_iter().chain([Edit::remove(node)])))
}

/// Turns `var a; a = 1;` into `var a = 1;`.
pub fn first_assignment(search: &mut Search, node: Node) -> bool {
    let Some((name, _)) = definition(node) else { return false };
    let mut assignments = other_occurrences(name).filter(|it| it.role() == Role::Target);
    assignments.any(|target| {
        let statement = target.parent().wrapped().parent();
        let declaration = format!("var {};", target.parent().text());
        statement.kind() == NodeKind::ExpressionStatement
            && search.attempt([Edit::remove(node), Edit::replace(statement, &declaration)])
    })
}

/// Turns `var a = { p: 1 }; a.p` into `var a = 1; a`, and likewise for an array.
pub fn only_property(search: &mut Search, node: Node) -> bool {
    let Some((name, Some(holder))) = definition(node) else { return false };
    if !matches!(holder.bare().kind(), NodeKind::Object | NodeKind::Array) {
        return false;
    }
    let value = match holder.bare().children().next() {
        Some(item) if item.is(Flag::Expression) => operand_text(item),
        item => item.and_then(|it| it.child(Role::Value)).map_or("0".to_owned(), operand_text),
    };
    let accesses = other_occurrences(name).filter(|it| it.role() == Role::Object);
    let edits = accesses.map(|object| Edit::new(object.parent().span(), name.word()));
    let edits: Vec<Edit> = edits.collect();
    !edits.is_empty() && search.attempt(edits.into_iter().chain([Edit::replace(holder, &value)]))
}

/// Lets one variable do the work of two.
pub fn other_variable(search: &mut Search, node: Node) -> bool {
    let is_parameter =
        node.kind() == NodeKind::Binding && node.parent().kind() == NodeKind::Parameters;
    let name = match definition(node) {
        Some((name, _)) => name,
        None if is_parameter => node,
        None => return false,
    };
    let others = node.outline().nodes().filter(|other| {
        other.kind() == NodeKind::Binding
            && other.role() != Role::Name
            && other.word() != name.word()
    });
    others.take(3).any(|other| {
        let uses = other_occurrences(name).map(|it| Edit::new(it.span(), it.renamed(other.word())));
        search.attempt(uses.chain([Edit::remove(node)]))
    })
}
