//! A case with its outline, and changes to its text.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::case::Case;
use crate::syntax::{Node, NodeKind, Outline, Role};

pub struct Parsed {
    pub case: Case,
    outline: Option<Outline>,
    /// A hash of every name, operator and value in it.
    words: OnceCell<FxHashSet<u64>>,
}

/// New text for a span. An empty span inserts.
pub(super) struct Change {
    pub span: Range<usize>,
    pub text: String,
    /// Orders the changes that start at one place.
    pub order: (u8, usize),
}

impl Change {
    pub fn replace(span: Range<usize>, text: impl Into<String>) -> Self {
        Self { span, text: text.into(), order: (u8::MAX, 0) }
    }
}

impl Parsed {
    /// A case that does not parse has no nodes.
    pub fn new(case: &Case) -> Self {
        let outline = Outline::parse(&case.source, case.goal).ok();
        Self { case: case.clone(), outline, words: OnceCell::new() }
    }

    /// The node of an `index` that came from this program.
    pub(super) fn node(&self, index: usize) -> Node<'_> {
        self.outline.as_ref().expect("it has nodes").node(index)
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.outline.iter().flat_map(Outline::nodes)
    }

    /// The number of its nodes, but for those that only catch an exception or log.
    pub(super) fn size(&self) -> usize {
        use NodeKind::*;
        let is_signal =
            |it: Node| it.is_log() && it.children().skip(1).all(|it| it.kind().is_literal());
        let only_shows = |node: Node| match node.kind() {
            Try | Catch | ExpressionStatement => true,
            Block => matches!(node.parent().kind(), Try | Catch),
            _ => {
                let is_logger = |it: Node| it.role() == Role::Callee && it.parent().is_log();
                node.is_log()
                    || is_logger(node)
                    || is_logger(node.parent())
                    || is_signal(node.parent())
            }
        };
        self.nodes().filter(|node| !is_wrapper(*node) && !only_shows(*node)).count()
    }

    pub(super) fn has_comments(&self) -> bool {
        self.outline.iter().any(|outline| !outline.comments().is_empty())
    }

    pub(super) fn has_word(&self, word: &str) -> bool {
        let all = || self.nodes().map(|node| xxh3_64(node.word().as_bytes())).collect();
        self.words.get_or_init(all).contains(&xxh3_64(word.as_bytes()))
    }

    /// A change inside a span that another replaces is left out.
    pub(super) fn changed(&self, mut changes: Vec<Change>) -> Case {
        changes.sort_by_key(|it| (it.span.start, it.order, std::cmp::Reverse(it.span.end)));
        let (source, mut text, mut copied) = (&self.case.source, String::new(), 0);
        for change in &changes {
            if change.span.start >= copied {
                text.extend([&source[copied..change.span.start], &change.text]);
                copied = change.span.end;
            }
        }
        self.case.with_source(&(text + &source[copied..]))
    }
}

/// Parentheses and the extent of an optional chain only wrap their one child.
pub(super) fn is_wrapper(node: Node) -> bool {
    matches!(node.kind(), NodeKind::Parenthesized | NodeKind::Chain)
}

/// The node with the wrappers around it, which is what has a role in the parent.
pub(super) fn outermost(mut node: Node<'_>) -> Node<'_> {
    while is_wrapper(node.parent()) {
        node = node.parent();
    }
    node
}

/// The children without their wrappers.
pub(super) fn children(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.children().filter_map(|child| child.subtree().find(|it| !is_wrapper(*it)))
}
