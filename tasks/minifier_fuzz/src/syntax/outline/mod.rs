//! A program as one flat array of spans and kinds, which names no type of oxc's.

mod expressions;
mod kind;
mod statements;

use std::cell::OnceCell;
use std::iter::successors;
use std::ops::Range;

use oxc_ast::ast::Program;
use oxc_span::Span;

pub use self::kind::{Flag, NodeKind, Role};
use super::bindings::{Binding, Bindings};
use super::limits::check_limits;
use super::parse::{with_bindings, with_tree};
use crate::case::Goal;

/// The nodes of a program in source order, parents first.
pub struct Outline {
    source: String,
    goal: Goal,
    entries: Vec<Entry>,
    words: String,
    comments: Vec<Range<usize>>,
    bindings: OnceCell<Bindings>,
}

struct Entry {
    kind: NodeKind,
    role: Role,
    flags: u16,
    span: Span,
    word: Range<u32>,
    parent: u32,
    /// The index of the first node that is not a descendant.
    after: u32,
}

impl Outline {
    /// Fails on errors of grammar only.
    pub fn parse(source: &str, goal: Goal) -> Result<Self, String> {
        check_limits(source)?;
        with_tree(source, goal, |program| Self::of(program, goal))
    }

    /// Also fails on early errors, such as a `break` outside a loop.
    pub fn parse_valid(source: &str, goal: Goal) -> Result<Self, String> {
        check_limits(source)?;
        with_bindings(source, goal, |program, _| Self::of(program, goal))
    }

    fn of(program: &Program, goal: Goal) -> Self {
        let source = program.source_text;
        let mut builder = Builder {
            source,
            entries: Vec::with_capacity(source.len() / 3 + 1),
            words: String::with_capacity(source.len() / 2),
            open: 0,
        };
        builder.node(NodeKind::Program, Role::Body, Span::new(0, source.len() as u32), |builder| {
            builder.statements(&program.directives, &program.body);
        });
        let hashbang = program.hashbang.iter().map(|hashbang| hashbang.span);
        let comments = hashbang.chain(program.comments.iter().map(|comment| comment.span));
        Self {
            source: source.to_owned(),
            goal,
            entries: builder.entries,
            words: builder.words,
            comments: comments.map(|span| span.start as usize..span.end as usize).collect(),
            bindings: OnceCell::new(),
        }
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// Comments with their delimiters, and the hashbang.
    pub fn comments(&self) -> &[Range<usize>] {
        &self.comments
    }

    pub fn root(&self) -> Node<'_> {
        self.node(0)
    }

    /// The node at `index`, or the last one.
    pub fn node(&self, index: usize) -> Node<'_> {
        Node { outline: self, index: index.min(self.entries.len() - 1) }
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = Node<'_>> + ExactSizeIterator {
        self.root().subtree()
    }

    pub fn bindings(&self) -> &Bindings {
        self.bindings.get_or_init(|| Bindings::resolve(self))
    }
}

/// A node of an [`Outline`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    outline: &'a Outline,
    index: usize,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Node<'a> {
    fn entry(self) -> &'a Entry {
        &self.outline.entries[self.index]
    }

    fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    pub fn outline(self) -> &'a Outline {
        self.outline
    }

    pub fn index(self) -> usize {
        self.index
    }

    pub fn kind(self) -> NodeKind {
        self.entry().kind
    }

    pub fn role(self) -> Role {
        self.entry().role
    }

    pub fn is(self, flag: Flag) -> bool {
        self.entry().flags & flag as u16 != 0
    }

    pub(super) fn flags(self) -> u16 {
        self.entry().flags
    }

    pub fn start(self) -> usize {
        self.entry().span.start as usize
    }

    pub fn end(self) -> usize {
        self.entry().span.end as usize
    }

    pub fn span(self) -> Range<usize> {
        self.start()..self.end()
    }

    pub fn text(self) -> &'a str {
        &self.outline.source[self.span()]
    }

    /// The node's name, operator, keyword or value, with escapes decoded.
    pub fn word(self) -> &'a str {
        let word = &self.entry().word;
        &self.outline.words[word.start as usize..word.end as usize]
    }

    /// The root is its own parent.
    pub fn parent(self) -> Self {
        self.at(self.entry().parent as usize)
    }

    /// From the parent up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        successors(Some(self), |node| (node.index > 0).then(|| node.parent())).skip(1)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let child = move |index| (index < self.entry().after).then(|| self.at(index as usize));
        successors(child(self.index as u32 + 1), move |previous| child(previous.entry().after))
    }

    pub fn children_in(self, role: Role) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.role() == role)
    }

    pub fn child(self, role: Role) -> Option<Self> {
        self.children_in(role).next()
    }

    /// The node and all below it.
    pub fn subtree(self) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        (self.index..self.entry().after as usize).map(move |index| self.at(index))
    }

    /// Whether `other` is in [`Self::subtree`].
    pub fn contains(self, other: Self) -> bool {
        (self.index..self.entry().after as usize).contains(&other.index)
    }

    /// The node without the parentheses that it consists of.
    pub fn bare(mut self) -> Self {
        while self.kind() == NodeKind::Parenthesized {
            self.index += 1;
        }
        self
    }

    /// The node with the parentheses around it.
    pub fn wrapped(mut self) -> Self {
        while self.parent().kind() == NodeKind::Parenthesized {
            self = self.parent();
        }
        self
    }

    /// The function in whose parameters or body the node is.
    pub fn function(self) -> Option<Self> {
        let mut path = std::iter::once(self).chain(self.ancestors());
        let part = path.find(|node| {
            node.parent().kind().is_function()
                && matches!(node.role(), Role::Parameters | Role::Body)
        });
        part.map(Self::parent)
    }

    /// What a variable, label or private name resolves to. Free names have no binding.
    pub fn binding(self) -> Option<&'a Binding> {
        self.outline.bindings().of(self.index)
    }

    /// Whether this reads a variable that the program does not declare.
    pub fn is_free(self) -> bool {
        self.kind() == NodeKind::Reference && self.binding().is_none()
    }

    /// Whether this is a call of `console.log`.
    pub fn is_log(self) -> bool {
        self.kind() == NodeKind::Call && self.at(self.index + 1).text() == "console.log"
    }

    pub fn is_direct_eval(self) -> bool {
        self.kind() == NodeKind::Call && !self.is(Flag::Optional) && {
            let callee = self.at(self.index + 1).bare();
            callee.kind() == NodeKind::Reference && callee.word() == "eval"
        }
    }

    /// The name that this variable also spells, in `{ a }`, `import { a }` or `export { a }`.
    pub fn shorthand_name(self) -> Option<Self> {
        let defaulted = self.parent().kind() == NodeKind::Default && self.role() == Role::Target;
        let owner = if defaulted { self.parent().parent() } else { self.parent() };
        let mut parts = owner.children().take(2);
        parts.find(|part| part.kind() == NodeKind::Name && part.span().is_empty())
    }

    /// Text that puts `name` in place of this variable and keeps what a shorthand also said.
    pub fn renamed(self, name: &str) -> String {
        match self.shorthand_name().map(|key| (key.parent().kind(), key.word())) {
            Some((NodeKind::ImportSpecifier, key)) => format!("{key} as {name}"),
            Some((NodeKind::ExportSpecifier, key)) => format!("{name} as {key}"),
            Some((_, "__proto__")) => format!("[\"__proto__\"]: {name}"),
            Some((_, key)) => format!("{key}: {name}"),
            None => name.to_owned(),
        }
    }
}

/// Appends the nodes of oxc's tree.
struct Builder<'a> {
    source: &'a str,
    entries: Vec<Entry>,
    words: String,
    /// The node whose children are being added.
    open: usize,
}

impl Builder<'_> {
    fn node(&mut self, kind: NodeKind, role: Role, span: Span, fill: impl FnOnce(&mut Self)) {
        let (parent, index) = (self.open, self.entries.len());
        let entry =
            Entry { kind, role, flags: 0, span, word: 0..0, parent: parent as u32, after: 0 };
        self.entries.push(entry);
        self.open = index;
        fill(self);
        self.entries[index].after = self.entries.len() as u32;
        self.open = parent;
    }

    fn leaf(&mut self, kind: NodeKind, role: Role, span: Span, word: &str) {
        self.node(kind, role, span, |builder| builder.word(word));
    }

    fn word(&mut self, word: &str) {
        let start = self.words.len() as u32;
        self.words.push_str(word);
        self.entries[self.open].word = start..self.words.len() as u32;
    }

    fn flag(&mut self, flag: Flag, present: bool) {
        self.entries[self.open].flags |= flag as u16 * u16::from(present);
    }

    /// Sets `flag` on the node that `add` adds.
    fn flagged(&mut self, flag: Flag, add: impl FnOnce(&mut Self)) {
        let index = self.entries.len();
        add(self);
        self.entries[index].flags |= flag as u16;
    }
}
