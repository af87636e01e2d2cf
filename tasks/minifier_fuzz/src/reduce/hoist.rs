//! Passes that put a part of a construct in place of the whole.

use super::edit::{self, Edit, contents, contents_after, evaluate, is_open_expression, log};
use super::search::Search;
use crate::syntax::{Flag, Node, NodeKind, Role};

/// How many deeper expressions are tried in place of one.
const DESCENDANTS: usize = 8;

/// The outermost nodes below `node` that are `wanted`.
fn nearest<'a>(node: Node<'a>, wanted: impl Fn(Node) -> bool) -> Vec<Node<'a>> {
    let (mut found, mut index) = (Vec::new(), node.index() + 1);
    while index < node.index() + node.subtree().len() {
        let below = node.outline().node(index);
        if wanted(below) {
            found.push(below);
            index += below.subtree().len();
        } else {
            index += 1;
        }
    }
    found
}

fn operands(node: Node) -> Vec<Node> {
    nearest(node, is_open_expression)
}

/// Unwraps blocks, branches, loops, `try` and the bodies of functions.
pub fn inner_statements(search: &mut Search, node: Node) -> bool {
    if !node.is(Flag::Statement) {
        return false;
    }
    if node.kind() == NodeKind::Block {
        let is_single = node.children().count() <= 1;
        let text = if node.children().count() == 0 { ";".to_owned() } else { contents(node) };
        return (is_single || node.role() == Role::Statement)
            && search.attempt([Edit::new(node.span(), text)]);
    }
    let holds_statements = |it: Node| {
        use NodeKind::*;
        it.is(Flag::Statement) || matches!(it.kind(), Block | FunctionBody | Case | StaticBlock)
    };
    let bodies = nearest(node, holds_statements);
    let mut texts: Vec<String> = bodies.iter().filter_map(|body| without_jumps(*body)).collect();
    texts.retain(|text| !text.is_empty());
    if texts.len() > 1 && matches!(node.kind(), NodeKind::Try | NodeKind::Switch) {
        texts.push(texts.concat());
    }
    search.replace(node, texts)
}

/// The contents of `body` without the jumps that only made sense in the construct around it. What
/// a function returned is logged instead.
fn without_jumps(body: Node) -> Option<String> {
    let owner = body.parent();
    let edits = body.subtree().filter_map(|jump| {
        let target = match (jump.kind(), jump.child(Role::Name)) {
            (NodeKind::Return, _) => jump.function(),
            (NodeKind::Break | NodeKind::Continue, Some(label)) => {
                edit::other_occurrences(label).next().map(Node::parent)
            }
            (NodeKind::Break | NodeKind::Continue, None) => jump.ancestors().find(|it| {
                it.kind().is_loop()
                    || it.kind() == NodeKind::Switch && jump.kind() == NodeKind::Break
            }),
            _ => None,
        };
        let instead = || jump.child(Role::Value).map(|value| log(value) + ";");
        (target? == owner).then(|| Edit::replace(jump, &instead().unwrap_or_default()))
    });
    contents_after(body, edits.collect())
}

/// Keeps what the head of a statement evaluates or declares, with or without its body.
pub fn header(search: &mut Search, node: Node) -> bool {
    if !node.is(Flag::Statement) {
        return false;
    }
    let part = |role| node.child(role);
    let body = |owner: Node| owner.child(Role::Body).and_then(without_jumps).unwrap_or_default();
    let mut texts = Vec::new();
    match (node.kind(), part(Role::Init), part(Role::Target), part(Role::Value)) {
        (NodeKind::For, Some(init), ..) => texts.push(format!("{}; {}", init.text(), body(node))),
        (NodeKind::ForOf | NodeKind::ForIn, _, Some(target), Some(list)) => {
            let values = operands(list).into_iter().take(2).map(edit::operand_text);
            let assign = |value| format!("{} = {value}; {}", target.text(), body(node));
            texts.extend(values.chain(["0".to_owned()]).map(assign));
        }
        (NodeKind::Try, ..) => {
            let thrown = node.subtree().find(|it| it.kind() == NodeKind::Throw);
            let handler = part(Role::Handler);
            if let (Some(thrown), Some(handler)) = (thrown, handler)
                && let (Some(target), Some(value)) =
                    (handler.child(Role::Target), thrown.child(Role::Value))
            {
                let (target, value) = (target.text(), edit::operand_text(value));
                texts.push(format!("var {target} = {value}; {}", body(handler)));
            }
        }
        _ => {}
    }
    if node.kind() != NodeKind::ExpressionStatement {
        texts.extend(operands(node).into_iter().take(DESCENDANTS).map(evaluate));
    }
    search.replace(node, texts)
}

pub fn operand(search: &mut Search, node: Node) -> bool {
    is_open_expression(node) && replace_by_any(search, node, operands(node))
}

/// Skips a level, for when the expression between only works in its place.
pub fn descendant(search: &mut Search, node: Node) -> bool {
    if !is_open_expression(node) {
        return false;
    }
    let below = operands(node).into_iter().flat_map(|operand| operand.subtree().skip(1));
    let candidates = below.filter(|it| is_open_expression(*it) && it.subtree().len() > 1);
    replace_by_any(search, node, candidates.take(DESCENDANTS).collect())
}

fn replace_by_any(search: &mut Search, node: Node, mut parts: Vec<Node>) -> bool {
    // A statement that is only a name or a literal does no more than deleting it did.
    if node.wrapped().parent().kind() == NodeKind::ExpressionStatement {
        parts.retain(|part| part.subtree().len() > 1);
    }
    // In a long list, deleting items finds the one that matters in fewer calls.
    parts.len() <= DESCENDANTS
        && parts.into_iter().any(|part| search.attempt([Edit::replace_by(node, part)]))
}

/// Logs an expression that needs nothing around it, and drops the rest of the program.
pub fn log_alone(search: &mut Search, node: Node) -> bool {
    let needs_context = |part: Node| {
        part.kind() == NodeKind::Reference
            && edit::other_occurrences(part).any(|other| !node.contains(other))
    };
    is_open_expression(node)
        && node.subtree().len() > 1
        && !node.is_log()
        && !node.kind().is_function()
        && !node.subtree().any(needs_context)
        && search.attempt([Edit::new(node.outline().root().span(), log(node) + ";")])
}

/// Logs a value where it is computed, so that whatever carried it to a log can go.
pub fn log_operand(search: &mut Search, node: Node) -> bool {
    let shown = match node.kind() {
        NodeKind::ExpressionStatement => {
            let value = node.child(Role::Value).unwrap_or(node).bare();
            if value.is_log() { return false } else { operands(value) }
        }
        NodeKind::Assignment => return search.replace(node, node.child(Role::Value).map(log)),
        _ if node.is(Flag::Statement) => operands(node),
        _ => return false,
    };
    let shown = shown.into_iter().filter(|it| !it.kind().is_literal() && !it.is_log());
    search.replace(node, shown.take(3).map(|value| log(value) + ";"))
}

/// Puts one target of a pattern in its place, and a part of the value in place of the value.
pub fn from_pattern(search: &mut Search, node: Node) -> bool {
    if !matches!(node.kind(), NodeKind::ArrayPattern | NodeKind::ObjectPattern) {
        return false;
    }
    let is_target = |it: Node| {
        use NodeKind::*;
        !it.is(Flag::Expression)
            && matches!(it.kind(), Binding | Reference | Member | ArrayPattern | ObjectPattern)
    };
    let value = node.parent().child(Role::Value);
    nearest(node, is_target).into_iter().take(DESCENDANTS).any(|target| {
        let plain = Edit::new(node.span(), target.text());
        search.attempt([plain.clone()])
            || value.is_some_and(|value| {
                let mut parts = operands(value).into_iter().chain(operands(node)).take(DESCENDANTS);
                parts.any(|part| search.attempt([plain.clone(), Edit::replace_by(value, part)]))
            })
    })
}
