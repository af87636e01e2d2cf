//! The order on programs. Of two ways to show a bug, the lighter is the one that gets reported.
//!
//! Layout, parentheses and the names of variables weigh nothing, since the last steps fix them.

use crate::syntax::{Flag, Node, NodeKind, Outline, Role};

/// Operators from plainest to rarest. Those not listed come last.
pub const BINARY_OPERATORS: &[&str] = &["+", "-", "*", "/", "|", "==", "<", "==="];
pub const LOGICAL_OPERATORS: &[&str] = &["&&", "||"];
pub const UNARY_OPERATORS: &[&str] = &["!", "+", "-"];
pub const ASSIGNMENT_OPERATORS: &[&str] = &["=", "+=", "||="];

pub fn weight(outline: &Outline) -> u64 {
    let comments = outline.comments().iter().map(|comment| comment.len() as u64);
    outline.nodes().map(own_weight).chain(comments).sum()
}

fn rank(word: &str, order: &[&str]) -> u64 {
    order.iter().position(|listed| *listed == word).unwrap_or(order.len()) as u64
}

/// Text weighs less the more of it is the letter `a`.
fn text_weight(text: &str) -> u64 {
    text.bytes().map(|byte| if byte == b'a' { 1 } else { 2 }).sum()
}

fn own_weight(node: Node) -> u64 {
    use NodeKind::*;
    let is_logger = |node: Node| node.role() == Role::Callee && node.parent().is_log();
    let modifiers = [Flag::Async, Flag::Star, Flag::Static, Flag::Optional, Flag::Computed];
    let modifiers = modifiers.into_iter().filter(|flag| node.is(*flag)).count() as u64;
    let base = match node.kind() {
        Program | Parenthesized | Chain | Parameters | FunctionBody | ClassBody => 0,
        Member if is_logger(node) => 0,
        Reference | Name if is_logger(node.parent()) => 0,
        Call if node.is_log() => 20,
        ExpressionStatement | Empty => 2,
        Block | Declarator => 5,
        Name => 5 + 3 * u64::from(node.word().len() > 1) + u64::from(node.span().is_empty()),
        Number => 10 + rank(node.text(), &["0", "1", "2"]) + node.text().len() as u64,
        BigInt => 14 + rank(node.text(), &["0n", "1n"]) + node.text().len() as u64,
        String => 11 + text_weight(node.text()) + u64::from(node.text().starts_with('\'')),
        RegExp => 20 + text_weight(node.text()),
        TemplateText => text_weight(node.text()),
        Null => 18,
        Boolean => 19 + rank(node.word(), &["true"]),
        Array => 21,
        Object => 22,
        Binding | Label | Hole => 10,
        Reference if node.is_free() => 32 + rank(node.word(), &["undefined", "NaN"]),
        Reference | This | PrivateName => 30,
        Declaration => 25 + rank(node.word(), &["var", "let", "const"]),
        // A declaration and its use weigh less than a function that is called on the spot.
        FunctionDeclaration => 20,
        Arrow if node.wrapped().role() != Role::Callee => 45,
        Arrow => 65,
        Function => 70,
        Method => 70 + rank(node.word(), &[""]),
        ClassDeclaration => 60,
        Class => 110,
        Sequence => 30,
        Binary => 40 + rank(node.word(), BINARY_OPERATORS),
        Logical => 50 + rank(node.word(), LOGICAL_OPERATORS),
        Unary => 40 + rank(node.word(), UNARY_OPERATORS),
        Assignment => 40 + rank(node.word(), ASSIGNMENT_OPERATORS),
        Update => 60 + rank(node.word(), &["++"]) + u64::from(node.is(Flag::Prefix)),
        Conditional | New | TaggedTemplate | Template | Throw | While => 55,
        Import => 40 + u64::from(node.text().contains("from")),
        If => 45,
        For | ForOf | DoWhile | Switch => 65,
        ForIn => 70,
        _ => 40,
    };
    base + 6 * modifiers
}
