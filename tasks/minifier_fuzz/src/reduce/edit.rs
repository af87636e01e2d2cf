//! Replacing spans of text without changing how the text around them parses.

use std::ops::Range;

use crate::syntax::{Flag, Node, NodeKind, Role};

/// New text for one span.
#[derive(Debug, Clone)]
pub struct Edit {
    pub span: Range<usize>,
    pub text: String,
}

impl Edit {
    pub fn new(span: Range<usize>, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn delete(span: Range<usize>) -> Self {
        Self::new(span, "")
    }

    pub fn insert(position: usize, text: impl Into<String>) -> Self {
        Self::new(position..position, text)
    }

    /// Puts `text` in place of `node`, with the parentheses or braces that the place may need.
    /// Parentheses weigh nothing, and the spare ones go at the end.
    pub fn replace(node: Node, text: &str) -> Self {
        if node.is(Flag::Expression) {
            let node = if node.parent().kind() == NodeKind::Chain { node.parent() } else { node };
            let place = node.wrapped();
            let text = if fits(text, place) { text.to_owned() } else { format!("({text})") };
            return Self::new(place.span(), node.renamed(&text));
        }
        let stands_alone = node.is(Flag::Statement) && node.role() != Role::Statement;
        let text = match text {
            _ if node.kind().is_variable() => node.renamed(text),
            "" if stands_alone => ";".to_owned(),
            _ if stands_alone && may_be_several(text) => format!("{{ {text} }}"),
            _ => text.to_owned(),
        };
        Self::new(node.span(), text)
    }

    pub fn replace_by(node: Node, other: Node) -> Self {
        Self::replace(node, &operand_text(other))
    }

    /// Removes a statement, or an item with its comma. The last declarator takes its keyword along.
    pub fn remove(node: Node) -> Self {
        let parent = node.parent();
        if node.role() != Role::Item {
            return Self::replace(
                if parent.kind() == NodeKind::Export { parent } else { node },
                "",
            );
        }
        let items: Vec<Node> = parent.children_in(Role::Item).collect();
        if items.len() == 1 && parent.kind() == NodeKind::Declaration {
            return Self::remove(parent);
        }
        let position = items.iter().position(|item| *item == node).unwrap_or(0);
        Self::remove_items(&items, position..position + 1)
    }

    pub fn remove_items(items: &[Node], range: Range<usize>) -> Self {
        let (first, last) = (items[range.start], items[range.end - 1]);
        if let Some(next) = items.get(range.end) {
            return Self::delete(first.start()..next.start());
        }
        let start = range.start.checked_sub(1).map_or(first.start(), |kept| items[kept].end());
        let rest = &last.outline().source()[last.end()..last.parent().end()];
        let trailing_comma = rest.trim_start().strip_prefix(',').map(|it| rest.len() - it.len());
        let is_bare_parameter =
            last.parent().kind() == NodeKind::Parameters && last.parent().span() == last.span();
        let text = if is_bare_parameter { "()" } else { "" };
        Self::new(start..last.end() + trailing_comma.unwrap_or(0), text)
    }
}

fn may_be_several(statements: &str) -> bool {
    statements.trim_end().trim_end_matches([';', '}']).contains([';', '}'])
        || ["let ", "const ", "class "].iter().any(|keyword| statements.starts_with(keyword))
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$' | '\\') || !character.is_ascii()
}

/// Whether `expression`, which has no comma at its top, surely needs no parentheses at `place`.
fn fits(expression: &str, place: Node) -> bool {
    let is_word = expression.chars().all(is_word_character);
    let starts_like_statement = ["{", "function", "async", "class", "let", "\"", "'"]
        .iter()
        .any(|start| expression.starts_with(start));
    match (place.parent().kind(), place.role()) {
        (_, Role::Object) => is_word && !expression.starts_with(|c: char| c.is_ascii_digit()),
        _ if is_word => true,
        // It may land in the head of a `for`.
        _ if expression.contains(" in ") => false,
        (
            NodeKind::ExpressionStatement
            | NodeKind::Arrow
            | NodeKind::Sequence
            | NodeKind::ExportDefault,
            _,
        ) => !starts_like_statement,
        (NodeKind::Conditional, Role::Test) => false,
        (_, Role::Operand | Role::Callee | Role::Heritage) => false,
        _ => true,
    }
}

/// The text of an expression, fit to be an argument.
pub fn operand_text(node: Node) -> String {
    match node.bare().kind() {
        NodeKind::Sequence => format!("({})", node.bare().text()),
        _ => node.bare().text().to_owned(),
    }
}

/// An expression as a statement.
pub fn evaluate(node: Node) -> String {
    format!("({});", node.bare().text())
}

pub fn log(node: Node) -> String {
    format!("console.log({})", operand_text(node))
}

/// The text of `span` after `edits`, or `None` if they overlap or lie outside it.
pub fn apply(source: &str, span: Range<usize>, mut edits: Vec<Edit>) -> Option<String> {
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let (mut text, mut copied) = (String::with_capacity(span.len() + 16), span.start);
    for edit in &edits {
        append(&mut text, source.get(copied..edit.span.start)?);
        append(&mut text, &edit.text);
        copied = edit.span.end;
    }
    append(&mut text, source.get(copied..span.end)?);
    Some(text)
}

/// Appends `more`, after a space if two tokens would otherwise fuse.
pub fn append(text: &mut String, more: &str) {
    if let (Some(last), Some(first)) = (text.chars().next_back(), more.chars().next())
        && (is_word_character(last) && is_word_character(first)
            || last == first && matches!(last, '+' | '-' | '/'))
    {
        text.push(' ');
    }
    text.push_str(more);
}

/// The statements in a block, body or case, or else the statement itself, with final semicolons.
pub fn contents(node: Node) -> String {
    contents_after(node, Vec::new()).unwrap_or_default()
}

/// [`contents`] with `edits` applied.
pub fn contents_after(node: Node, edits: Vec<Edit>) -> Option<String> {
    use NodeKind::*;
    let span = match node.kind() {
        Block | FunctionBody | Case | StaticBlock => {
            let mut statements = node.children_in(Role::Statement);
            let Some(first) = statements.next() else { return Some(std::string::String::new()) };
            first.start()..statements.last().unwrap_or(first).end()
        }
        _ => node.span(),
    };
    let mut text = apply(node.outline().source(), span, edits)?;
    if !text.ends_with([';', '}']) {
        text.push(';');
    }
    Some(text)
}

/// The statement in a list that `node` is part of.
pub fn enclosing_statement(node: Node) -> Node {
    let mut path = std::iter::once(node).chain(node.ancestors());
    path.find(|it| it.is(Flag::Statement) && it.role() == Role::Statement).unwrap_or(node)
}

/// The other occurrences of the variable that `node` names.
pub fn other_occurrences(node: Node) -> impl Iterator<Item = Node> {
    let occurrences = node.binding().into_iter().flat_map(|binding| &binding.occurrences);
    occurrences.map(move |index| node.outline().node(*index)).filter(move |other| *other != node)
}

/// Whether passes over expressions should work on `node`. Parentheses and chains are handled with
/// what they hold, and `console.log` stays whole.
pub fn is_open_expression(node: Node) -> bool {
    let is_logger = |node: Node| node.role() == Role::Callee && node.parent().is_log();
    node.is(Flag::Expression)
        && !matches!(node.kind(), NodeKind::Parenthesized | NodeKind::Chain)
        && !is_logger(node)
        && !is_logger(node.parent())
}
