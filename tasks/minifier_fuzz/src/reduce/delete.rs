//! Passes that only take text away.

use std::ops::Range;

use super::edit::{Edit, other_occurrences};
use super::search::Search;
use crate::syntax::{Flag, Node, NodeKind, Outline, Role};

/// Delta debugging: tries to remove runs of `count` units, from all of them down to single ones,
/// last first. `remove` returns whether the run is gone.
pub fn in_chunks(mut count: usize, mut remove: impl FnMut(Range<usize>) -> bool) -> bool {
    let (mut size, before) = (count, count);
    while size > 0 {
        let mut end = count;
        while end > 0 {
            let run = end.saturating_sub(size)..end;
            end = run.start;
            if remove(run.clone()) {
                count -= run.len();
            }
        }
        size = if size > 1 { size.div_ceil(2).min(count) } else { 0 };
    }
    count < before
}

/// [`in_chunks`] over the edits that `list` finds in the best text, each of which removes itself
/// from the list.
fn edits_in_chunks(search: &mut Search, list: fn(&Outline) -> Vec<Edit>) -> bool {
    let mut edits = list(&search.best());
    in_chunks(edits.len(), |run| {
        let kept = edits.get(run).is_some_and(|run| search.attempt(run.to_vec()));
        if kept {
            edits = list(&search.best());
        }
        kept
    })
}

pub fn comments(search: &mut Search, node: Node) -> bool {
    node.kind() == NodeKind::Program
        && edits_in_chunks(search, |outline| {
            let blank = |span: &Range<usize>| {
                let breaks_line = outline.source()[span.clone()].contains('\n');
                Edit::new(span.clone(), if breaks_line { "\n" } else { "" })
            };
            outline.comments().iter().map(blank).collect()
        })
}

/// Removes every function, class and simple variable that nothing else mentions, in one step.
pub fn unused_declarations(search: &mut Search, node: Node) -> bool {
    if node.kind() != NodeKind::Program {
        return false;
    }
    let is_unused = |owner: Node, role| {
        let name = owner.child(role).filter(|name| name.kind() == NodeKind::Binding);
        name.is_some_and(|name| other_occurrences(name).all(|other| owner.contains(other)))
    };
    let is_inert = |value: Node| {
        value.kind().is_function() || value.subtree().all(|part| part.kind() != NodeKind::Call)
    };
    let mut edits: Vec<Edit> = Vec::new();
    for statement in node.subtree().filter(|it| it.role() == Role::Statement) {
        let is_removable = match statement.kind() {
            NodeKind::FunctionDeclaration | NodeKind::ClassDeclaration => {
                is_unused(statement, Role::Name)
            }
            NodeKind::Declaration => statement.children().all(|declarator| {
                is_unused(declarator, Role::Target)
                    && declarator.child(Role::Value).is_none_or(is_inert)
            }),
            _ => false,
        };
        if is_removable && edits.last().is_none_or(|last| last.span.end <= statement.start()) {
            edits.push(Edit::delete(statement.span()));
        }
    }
    search.attempt(edits)
}

pub fn statements(search: &mut Search, node: Node) -> bool {
    children(search, node, Role::Statement, |list, run| {
        Edit::delete(list[run.start].start()..list[run.end - 1].end())
    })
}

pub fn items(search: &mut Search, node: Node) -> bool {
    children(search, node, Role::Item, Edit::remove_items)
}

fn children(
    search: &mut Search,
    node: Node,
    role: Role,
    remove: fn(&[Node], Range<usize>) -> Edit,
) -> bool {
    in_chunks(node.children_in(role).count(), |run| {
        let outline = search.best();
        let list: Vec<Node> = outline.node(node.index()).children_in(role).collect();
        run.end <= list.len() && search.attempt([remove(&list, run)])
    })
}

/// Removes a part that the grammar lets a construct do without.
pub fn clause(search: &mut Search, node: Node) -> bool {
    use NodeKind::*;
    let parent = node.parent();
    let previous = || parent.children().take_while(|child| *child != node).last();
    let with_keyword = || previous().map_or(node.start(), Node::end)..node.end();
    let edit = match (parent.kind(), node.role()) {
        (If, Role::Else) | (Try, Role::Handler | Role::Finalizer) => Edit::delete(with_keyword()),
        (Declarator | Default, Role::Value) => Edit::delete(with_keyword()),
        (Field, Role::Value) if !parent.is(Flag::Computed) => Edit::delete(with_keyword()),
        (Return | Yield, Role::Value) | (For, Role::Init | Role::Update | Role::Test) => {
            Edit::delete(node.span())
        }
        (_, Role::Body | Role::Then)
            if node.is(Flag::Statement)
                && parent.kind() != Export
                && parent.kind() != ExportDefault =>
        {
            Edit::replace(node, "")
        }
        (Function | Class | Break | Continue, Role::Name) => Edit::delete(node.span()),
        (Class | ClassDeclaration, Role::Heritage) => {
            let start = previous().map_or(parent.start() + "class".len(), Node::end);
            Edit::delete(start..node.end())
        }
        (Catch, Role::Target) => {
            let body = parent.child(Role::Body).unwrap_or(node);
            Edit::new(parent.start()..body.start(), "catch ")
        }
        (Export | ExportDefault, Role::Body) => Edit::delete(parent.start()..node.start()),
        (Template, Role::Value) => {
            let next = parent.children().find(|child| child.index() > node.index());
            Edit::delete(with_keyword().start..next.map_or(node.end(), Node::start))
        }
        _ => return false,
    };
    search.attempt([edit])
}

/// Removes `async`, `*`, `static`, `get`, `set`, `?.` or `...`.
pub fn modifier(search: &mut Search, node: Node) -> bool {
    let source = node.outline().source();
    let first = node.children().next();
    let head = node.start()..first.map_or(node.end(), Node::start);
    let mut drop = |within: Range<usize>, word: &str, instead: &str| {
        let start = source[within.clone()].find(word).map(|offset| within.start + offset);
        start.is_some_and(|start| search.attempt([Edit::new(start..start + word.len(), instead)]))
    };
    if let Some(first) = first.filter(|_| node.is(Flag::Optional)) {
        let is_dotted = node.kind() == NodeKind::Member && !node.is(Flag::Computed);
        return drop(first.end()..node.end(), "?.", if is_dotted { "." } else { "" });
    }
    let words = [
        (node.is(Flag::Async), if node.kind() == NodeKind::ForOf { "await" } else { "async" }),
        (node.is(Flag::Star), "*"),
        (node.is(Flag::Static), "static"),
        (node.kind() == NodeKind::Method && !node.word().is_empty(), node.word()),
        (matches!(node.kind(), NodeKind::Spread | NodeKind::Rest), "..."),
    ];
    words.into_iter().any(|(present, word)| present && drop(head.clone(), word, ""))
}
