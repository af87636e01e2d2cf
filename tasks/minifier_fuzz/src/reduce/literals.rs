//! Passes that put literals in place of expressions, and simplify literals.

use super::delete::in_chunks;
use super::edit::{Edit, is_open_expression};
use super::search::Search;
use crate::syntax::{Node, NodeKind, Role};

/// Above this many characters, a literal is only shortened and not respelt letter by letter.
const RESPELT_LENGTH: usize = 12;

/// Whether a constant in place of `node` could do anything but throw or repeat a deletion.
fn may_be_constant(node: Node) -> bool {
    let place = node.wrapped();
    is_open_expression(node)
        && place.role() != Role::Callee
        && place.parent().kind() != NodeKind::ExpressionStatement
}

pub fn zero(search: &mut Search, node: Node) -> bool {
    may_be_constant(node) && node.subtree().len() > 1 && search.replace(node, ["0"])
}

/// Tries the plainest value of each type that the expression might have.
pub fn constant(search: &mut Search, node: Node) -> bool {
    if !may_be_constant(node) {
        return false;
    }
    let place = node.wrapped();
    let constants: &[&str] = match node.kind() {
        // A loop that never ends costs the predicate all its fuel.
        _ if place.role() == Role::Test && place.parent().kind().is_loop() => &["0"],
        kind if kind.is_literal() => &["0", "1"],
        _ if place.parent().is_log() => &["0"],
        NodeKind::Reference | NodeKind::This => &["0", "1", "[]"],
        NodeKind::Array | NodeKind::Object => &["0", "1", "[]", "{}"],
        NodeKind::Function | NodeKind::Class => &["0", "{}", "() => {}"],
        NodeKind::Unary if node.word() == "void" => &["0", "1", "null", "undefined"],
        _ => &["0", "1", "\"\"", "\"a\"", "null", "[]", "{}", "undefined"],
    };
    search.replace(node, constants)
}

pub fn number(search: &mut Search, node: Node) -> bool {
    let texts = match node.kind() {
        NodeKind::Number => {
            let whole = node.word().split('.').next().unwrap_or_default();
            let shorter = &whole[..whole.len().div_ceil(2)];
            ["2", node.word(), whole, shorter, "0.5"].map(str::to_owned).to_vec()
        }
        NodeKind::BigInt => {
            ["0", "1", "2", node.word()].map(|digits| format!("{digits}n")).to_vec()
        }
        NodeKind::Boolean => vec!["true".to_owned()],
        _ => return false,
    };
    search.replace(node, texts)
}

/// Splits the inside of a literal into characters and whole escape sequences.
fn units(mut text: &str) -> Vec<&str> {
    let mut units = Vec::new();
    while !text.is_empty() {
        let characters = match text.as_bytes() {
            [b'\\', b'u', b'{', ..] => text.find('}').map_or(2, |close| close + 1),
            [b'\\', b'u', ..] => 6,
            [b'\\', b'x', ..] => 4,
            [b'\\', ..] => 2,
            _ => 1,
        };
        let length = text.char_indices().nth(characters).map_or(text.len(), |(index, _)| index);
        let (unit, rest) = text.split_at(length);
        units.push(unit);
        text = rest;
    }
    units
}

/// Shortens strings, template text and regular expressions, and turns what is left into `a` or a space.
pub fn text(search: &mut Search, node: Node) -> bool {
    let text = node.text();
    let (open, close) = match node.kind() {
        NodeKind::String => (1, text.len() - 1),
        NodeKind::RegExp => (1, text.rfind('/').unwrap_or(1)),
        NodeKind::TemplateText => (0, text.len()),
        _ => return false,
    };
    let (opener, inside, closer) = (&text[..open], &text[open..close], &text[close..]);
    let mut attempt = |literal: String| {
        let span = search.best().node(node.index()).span();
        search.attempt([Edit::new(span, literal)])
    };
    let mut units = units(inside);
    let spell = |units: &[&str]| format!("{opener}{}{closer}", units.concat());
    if opener == "'" && attempt(format!("\"{inside}\""))
        || units.len() > 1 && attempt(spell(&["a"]))
    {
        return true;
    }
    let shortened = in_chunks(units.len(), |run| {
        let rest = [&units[..run.start], &units[run.end..]].concat();
        let kept = attempt(spell(&rest));
        if kept {
            units = rest;
        }
        kept
    });
    let without_flag =
        |(index, _)| format!("/{inside}{}{}", &closer[..index], &closer[index + 1..]);
    let with_letter = |index| {
        ["a", " "].map(|letter| spell(&[&units[..index], &[letter], &units[index + 1..]].concat()))
    };
    let respelt = if units.len() <= RESPELT_LENGTH { 0..units.len() } else { 0..0 };
    shortened
        || closer.char_indices().skip(1).map(without_flag).any(&mut attempt)
        || respelt.flat_map(with_letter).any(&mut attempt)
}

/// A bare `console.log()` prints an empty line, which a reader cannot see or tell from another.
pub fn number_empty_logs(search: &mut Search) {
    let outline = search.best();
    let empty = outline.nodes().filter(|node| node.is_log() && node.child(Role::Item).is_none());
    search.respell(
        empty.zip(1..).map(|(call, number)| Edit::insert(call.end() - 1, format!("{number}"))),
    );
}
