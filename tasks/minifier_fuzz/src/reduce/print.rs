//! Making the result readable by changing only spaces, semicolons and spare parentheses.

use std::ops::Range;

use super::edit::{self, Edit, append, is_word_character};
use super::search::{Search, read};
use crate::syntax::{Flag, Node, NodeKind, Outline, Role};

/// A block whose contents are no wider than this stays on one line.
const INLINE_WIDTH: usize = 48;

/// With more pairs of parentheses than this, checking each would take too long.
const MOST_PARENTHESES: usize = 300;

fn same_tree(one: &Outline, other: &Outline) -> bool {
    fn shape(outline: &Outline) -> impl Iterator<Item = (NodeKind, &str, usize)> {
        let nodes = outline.nodes().filter(|node| node.kind() != NodeKind::Parenthesized);
        nodes.map(|node| (node.kind(), node.word(), node.children().count()))
    }
    shape(one).eq(shape(other))
}

/// Edits that remove the parentheses of `node`.
fn unwrap(node: Node) -> [Edit; 2] {
    [Edit::delete(node.start()..node.start() + 1), Edit::delete(node.end() - 1..node.end())]
}

/// Whether readers expect parentheses here although the grammar does not.
fn aids_reading(node: Node) -> bool {
    use NodeKind::*;
    let inner = node.outline().node(node.index() + 1);
    match (inner.kind(), node.parent().kind()) {
        (Function | Class, _) => matches!(node.role(), Role::Callee | Role::Object),
        (Binary | Logical, Binary | Logical) => inner.word() != node.parent().word(),
        (Sequence, parent) => parent != ExpressionStatement,
        _ => false,
    }
}

/// Removes the parentheses that neither the grammar, the reader nor the bug needs.
pub fn drop_parentheses(search: &mut Search) {
    let outline = search.best();
    let (source, goal) = (outline.source(), outline.goal());
    let pairs =
        outline.nodes().filter(|it| it.kind() == NodeKind::Parenthesized && !aids_reading(*it));
    let mut spare: Vec<Node> = Vec::new();
    for pair in pairs.take(if search.is_large() { 0 } else { MOST_PARENTHESES }) {
        spare.push(pair);
        let edits = spare.iter().copied().flat_map(unwrap).collect();
        let without = edit::apply(source, 0..source.len(), edits).and_then(|it| read(&it, goal));
        if !without.is_some_and(|without| same_tree(&outline, &without)) {
            spare.pop();
        }
    }
    if !search.respell(spare.iter().copied().flat_map(unwrap)) {
        // From the last, so that the indices of the others stay valid.
        for pair in spare.iter().rev() {
            search.respell(unwrap(search.best().node(pair.index())));
        }
    }
}

pub fn readably(search: &mut Search) {
    let outline = search.best();
    let text = print(outline.root()) + "\n";
    let is_faithful = read(&text, outline.goal()).is_some_and(|it| same_tree(&outline, &it));
    if is_faithful {
        search.respell([Edit::new(outline.root().span(), text)]);
    }
}

/// The keywords, punctuation and comments between two children of a node.
fn tokens(outline: &Outline, gap: Range<usize>) -> impl Iterator<Item = &str> {
    let mut rest = &outline.source()[gap];
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        let run = |belongs: fn(char) -> bool| rest.find(|c| !belongs(c)).unwrap_or(rest.len());
        let is_operator = |c| "<>=!&|^%*+-?".contains(c);
        let length = match rest.as_bytes() {
            [] => return None,
            [b'/', b'*', ..] => rest[2..].find("*/").map_or(rest.len(), |end| end + 4),
            [b'/', b'/', ..] | [b'#', b'!', ..] => run(|c| c != '\n'),
            [b'.', b'.', b'.', ..] => 3,
            [b'?', b'.', ..] | [b'/', b'=', ..] => 2,
            _ => run(is_word_character).max(run(is_operator)).max(1),
        };
        let (token, after) = rest.split_at(length);
        rest = after;
        Some(token)
    })
}

/// Whether a token of `owner` has a space before it, and after it.
fn spaces(owner: Node, token: &str) -> (bool, bool) {
    use NodeKind::*;
    let is_word = token.starts_with(is_word_character);
    match (owner.kind(), token) {
        (_, "," | ";") => (false, true),
        (Conditional, _) => (true, true),
        (_, ":") => (false, true),
        (_, "{" | "}") => (true, true),
        (Catch, ")") => (false, true),
        (_, ")") => (false, owner.is(Flag::Statement)),
        (_, "(" | "[" | "]" | "." | "?." | "..." | "@") => (false, false),
        (ImportCall | ImportMeta | NewTarget | Update, _) => (false, false),
        (Unary, _) => (false, is_word),
        (Function | FunctionDeclaration | Yield, "*") => (false, true),
        (_, "function" | "yield") if owner.is(Flag::Star) => (true, false),
        (Method, "*") => (true, false),
        _ => (true, true),
    }
}

/// Text being laid out on a line.
#[derive(Default)]
struct Line {
    text: String,
    wants_space: bool,
}

impl Line {
    fn push(&mut self, piece: &str, (before, after): (bool, bool)) {
        let is_closer = matches!(piece, "," | ";" | ")" | "]" | ":") && !before
            || piece == "}" && self.text.ends_with('{');
        let at_start = self.text.is_empty() || self.text.ends_with(['\n', '(']);
        if piece.is_empty() {
            return;
        } else if (before || self.wants_space) && !is_closer && !at_start {
            self.text.push(' ');
        }
        append(&mut self.text, piece);
        self.wants_space = after;
    }

    fn push_gap(&mut self, owner: Node, gap: Range<usize>) {
        let is_last = gap.end == owner.end()
            && !matches!(owner.kind(), NodeKind::Array | NodeKind::ArrayPattern);
        for token in tokens(owner.outline(), gap).filter(|token| !(is_last && *token == ",")) {
            self.push(token, spaces(owner, token));
            if token.starts_with("//") || token.starts_with("#!") {
                self.text.push('\n');
            }
        }
    }
}

fn print(node: Node) -> String {
    use NodeKind::*;
    match node.kind() {
        kind if kind.is_literal() || kind.is_variable() => return node.text().to_owned(),
        Name | PrivateName | Label => return node.text().to_owned(),
        Directive => return node.text().trim_end_matches([';', ' ']).to_owned() + ";",
        Template => return print_template(node),
        _ => {}
    }
    let (mut line, mut position) = (Line::default(), node.start());
    let mut statements = Vec::new();
    for child in node.children() {
        let gap = position..child.start();
        position = child.end();
        if child.role() == Role::Statement {
            let mut statement = Line::default();
            let is_head = statements.is_empty() && node.kind() != Program;
            if is_head { &mut line } else { &mut statement }.push_gap(node, gap);
            statement.push(&print(child), (false, false));
            statements.push(statement.text);
        } else {
            line.push_gap(node, gap);
            let is_set_off = matches!(child.role(), Role::Body | Role::Handler);
            line.push(&print(child), (is_set_off && child.kind() != Empty, false));
        }
    }
    if !statements.is_empty() {
        lay_out(node, &statements, &mut line);
    }
    line.push_gap(node, position..node.end());
    if needs_semicolon(node) && !line.text.ends_with(';') {
        line.text.push(';');
    }
    line.text
}

fn lay_out(owner: Node, statements: &[String], line: &mut Line) {
    let one_line = statements.join(" ");
    let is_short = one_line.len() <= INLINE_WIDTH && !one_line.contains('\n');
    // Indenting would change the value of a template that spans lines.
    let has_raw_lines =
        owner.subtree().any(|it| it.kind() == NodeKind::TemplateText && it.text().contains('\n'));
    if owner.kind() == NodeKind::Program {
        line.text += &statements.join("\n");
    } else if is_short && (statements.len() == 1 || owner.kind() == NodeKind::Case) || has_raw_lines
    {
        line.push(&one_line, (true, true));
    } else {
        line.text += &format!("\n{}", statements.join("\n")).replace('\n', "\n  ");
        if owner.kind() != NodeKind::Case {
            line.text.push('\n');
        }
    }
}

fn print_template(template: Node) -> String {
    let parts = template.children().map(|part| match part.kind() {
        NodeKind::TemplateText => part.text().to_owned(),
        _ => format!("${{{}}}", print(part)),
    });
    format!("`{}`", parts.collect::<String>())
}

fn needs_semicolon(node: Node) -> bool {
    use NodeKind::*;
    match node.kind() {
        ExpressionStatement | Return | Throw | Break | Continue | Debugger | DoWhile | Field
        | Import | ExportList | ExportAll => true,
        Declaration => node.is(Flag::Statement) || node.parent().kind() == Export,
        ExportDefault => node.child(Role::Value).is_some(),
        _ => false,
    }
}
