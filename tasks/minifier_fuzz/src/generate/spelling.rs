//! Writes a finished program another way: other names, fewer semicolons, line breaks, comments
//! and escapes. Only spans of the text are edited, so it never passes through a printer.

use std::ops::Range;

use super::random::Random;
use super::renaming;
use crate::case::Goal;
use crate::syntax::{Flag, Node, NodeKind, Outline};

/// Minifiers keep the marked ones, and must not let them end a `return` or a `yield`.
const GAPS: &[&str] = &[
    "\n",
    "\n",
    "// a\n",
    "/* a */ ",
    "//! a\n",
    "/*! a */ ",
    "/*! a */\n",
    "/**! @preserve a */\n",
    "/* @license\n */ ",
    "\n/** @preserve */\n",
];

/// Which changes to make.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Style {
    pub pools_names: bool,
    pub omits_semicolons: bool,
    pub has_gaps: bool,
    pub has_escapes: bool,
}

type Edit = (Range<usize>, String);

/// Text that does not parse is left as it is, for the oracles to report.
pub fn respell(source: &str, goal: Goal, style: Style, random: &mut Random) -> Option<String> {
    let outline = (style != Style::default()).then(|| Outline::parse(source, goal).ok())??;
    let new_names = style.pools_names.then(|| renaming::choose(&outline, random));
    let mut edits: Vec<Edit> = Vec::new();
    for node in outline.nodes().filter(|node| !node.span().is_empty()) {
        if style.has_gaps && may_follow_gap(node) && random.percent(7) {
            edits.push((node.start()..node.start(), random.pick(GAPS).to_owned()));
        }
        let is_name = node.kind().is_variable() || node.kind() == NodeKind::Name;
        if let Some(name) =
            new_names.as_ref().filter(|_| is_name).and_then(|it| it.get(node.word()))
        {
            edits.push((node.span(), (*name).to_owned()));
        } else if style.has_escapes && random.percent(20) {
            edits.extend(escaped(node, random).map(|text| (node.span(), text)));
        }
        if style.omits_semicolons && needs_no_semicolon(node) && random.percent(85) {
            edits.push((node.end() - 1..node.end(), "\n".to_owned()));
        }
    }
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    let (mut text, mut copied) = (String::with_capacity(source.len() + 64), 0);
    for (span, replacement) in edits {
        // A shorthand export names one span twice.
        if span.start >= copied {
            text.push_str(&source[copied..span.start]);
            text.push_str(&replacement);
            copied = span.end;
        }
    }
    Some(text + &source[copied..])
}

/// After punctuation, a line break never ends a statement.
fn may_follow_gap(node: Node) -> bool {
    let before = node.outline().source()[..node.start()].trim_end();
    (node.is(Flag::Expression) || node.is(Flag::Statement))
        && before.ends_with(['(', '[', '{', '}', ';', ',', '=', '>', '?', ':', '&', '|'])
}

fn needs_no_semicolon(node: Node) -> bool {
    use NodeKind::*;
    let can_end = match node.kind() {
        ExpressionStatement | Declaration | Return | Throw | Break | Continue | DoWhile => true,
        // Without a value, the name might be a modifier of the next member.
        Field => node.children().count() > 1,
        _ => false,
    };
    let after = node.outline().source()[node.end()..].trim_start();
    can_end
        && node.text().ends_with(';')
        && after.starts_with(|next: char| next == '}' || next.is_ascii_alphabetic())
        && !after.starts_with("in")
}

/// Another way to write the same name, string or number.
fn escaped(node: Node, random: &mut Random) -> Option<String> {
    let text = node.text();
    let is_plain = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    match node.kind() {
        NodeKind::Reference if text.len() == 1 => {
            let code = text.as_bytes()[0];
            Some(if random.percent(50) {
                format!("\\u{code:04x}")
            } else {
                format!("\\u{{{code:x}}}")
            })
        }
        NodeKind::String if text.len() > 2 && is_plain(&text[1..text.len() - 1]) => {
            let (code, rest) = (text.as_bytes()[1], &text[2..text.len() - 1]);
            Some(match random.below(4) {
                0 => format!("\"\\x{code:x}{rest}\""),
                1 => format!("'\\u{code:04x}{rest}'"),
                2 => format!("'\\u{{{code:x}}}{rest}'"),
                _ => format!("\"{}\\\n{rest}\"", char::from(code)),
            })
        }
        NodeKind::Number if !text.starts_with('0') => {
            let number: u16 = text.parse().ok()?;
            Some(match random.below(6) {
                0 => format!("{number:#x}"),
                1 => format!("{number:#o}"),
                2 => format!("0b0_{number:b}"),
                3 => format!("{number}.0"),
                4 => format!("{number}0e-1"),
                _ => format!("{number}E+0"),
            })
        }
        _ => None,
    }
}
