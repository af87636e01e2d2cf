//! Keeping parts of a file from the minifier.
//!
//! A hidden function or expression gives way to a stub that uses the same outer variables in ways
//! that no minifier can see through. The rest is still minified as one program, so inlining,
//! tree shaking and mangling work across it. Afterwards the stub shows what each variable has
//! become, and `restore` puts the original text back in those terms.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::syntax::{Flag, Node, NodeKind, Outline, Role};

/// The global that stubs call. With a part's number it marks that part's stub.
pub const OPAQUE: &str = "$MINIFIER_FUZZ_";

/// Digits are spelt as letters, out of reach of a minifier that gets numbers wrong.
fn marker(part: Node) -> String {
    let digits = part.index().to_string();
    OPAQUE.chars().chain(digits.bytes().map(|digit| char::from(digit - b'0' + b'A'))).collect()
}

/// The part that `name` is the marker of.
pub fn marked_part(name: &str) -> Option<usize> {
    let letters = name.strip_prefix(OPAQUE)?.bytes();
    let digits = letters.map(|letter| char::from(letter.wrapping_sub(b'A').wrapping_add(b'0')));
    digits.collect::<String>().parse().ok()
}

/// The text that a stub stands for: an expression, or a function from its parameters on.
pub struct Hidden<'a> {
    pub part: Node<'a>,
    first: Node<'a>,
}

impl<'a> Hidden<'a> {
    pub fn of(part: Node<'a>) -> Self {
        Self { part, first: part.child(Role::Parameters).unwrap_or(part) }
    }

    pub fn span(&self) -> Range<usize> {
        self.first.start()..self.part.end()
    }

    pub fn nodes(&self) -> impl Iterator<Item = Node<'a>> {
        self.part.subtree().skip(self.first.index() - self.part.index())
    }

    /// Whether `node` names a variable or private member that is also named outside this text.
    pub fn is_shared(&self, node: Node) -> bool {
        let inside = self.first.index()..self.part.index() + self.part.subtree().len();
        node.binding().is_some_and(|binding| {
            let ends = [binding.occurrences.first(), binding.occurrences.last()];
            ends.into_iter().flatten().any(|index| !inside.contains(index))
        })
    }

    /// One occurrence of each shared name. The marker's arguments are in this order.
    pub fn shared(&self) -> Vec<Node<'a>> {
        let mut seen = FxHashSet::default();
        let shared = self.nodes().filter(|node| self.is_shared(*node));
        shared.filter(|node| seen.insert(node.binding().map(|binding| binding.id))).collect()
    }

    /// Whether the `this` and `arguments` of `node` are those of the place where the stub is.
    fn has_stub_context(&self, node: Node) -> bool {
        use NodeKind::*;
        let path = std::iter::once(node).chain(node.ancestors());
        !path.take_while(|it| *it != self.part).any(|it| match it.parent().kind() {
            _ if it.role() == Role::Key => false,
            FunctionDeclaration | Function | Method | Field | StaticBlock => true,
            _ => false,
        })
    }

    /// What else the minifier must know: writes, globals that no new name may capture, and what
    /// the text takes from the function around it.
    fn other_uses(&self) -> BTreeSet<String> {
        use NodeKind::*;
        let uses = self.nodes().filter_map(|node| match node.kind() {
            Reference if !node.is_free() && !self.is_shared(node) => None,
            Reference if node.is_free() && node.word() == "arguments" => {
                self.has_stub_context(node).then(|| "arguments".to_owned())
            }
            Reference if node.role() == Role::Target || node.parent().kind() == ArrayPattern => {
                Some(format!("{} = {OPAQUE}()", node.text()))
            }
            Reference if node.is_free() => Some(node.text().to_owned()),
            This | Super if self.has_stub_context(node) => Some("this".to_owned()),
            NewTarget if self.has_stub_context(node) => Some("new.target".to_owned()),
            _ if node.kind() == With || node.is_direct_eval() => Some(format!("eval({OPAQUE})")),
            _ => None,
        });
        uses.collect()
    }

    /// Names are used in closures, so that nothing is known of when, and twice, so that a function
    /// is not moved to its only use.
    fn closures(&self) -> String {
        let spell = |node: Node| match node.kind() {
            NodeKind::PrivateName => format!("{OPAQUE}.{}", node.text()),
            _ => node.text().to_owned(),
        };
        let shared: Vec<String> = self.shared().into_iter().map(spell).collect();
        let all: Vec<String> = shared.iter().cloned().chain(self.other_uses()).collect();
        let marker = marker(self.part);
        format!("() => {marker}({}), () => {OPAQUE}({})", shared.join(", "), all.join(", "))
    }

    /// `try`, `this` and the used rest parameter keep a function from being inlined, from becoming
    /// an arrow, and from losing arguments at its calls.
    fn stub(&self) -> String {
        let (part, closures) = (self.part, self.closures());
        if !part.kind().is_function() {
            return format!(" {OPAQUE}({closures})");
        }
        let (header, used) = match (part.kind(), part.word()) {
            (NodeKind::Arrow, _) => ("(...$REST) =>", "$REST"),
            (_, "get") => ("()", "this"),
            (_, "set") => ("($REST)", "$REST, this"),
            _ => ("(...$REST)", "$REST, this, arguments"),
        };
        let pause = match (part.is(Flag::Star), part.is(Flag::Async)) {
            (true, _) => "yield ",
            (false, true) => "await ",
            (false, false) => "",
        };
        format!(
            "{header} {{ try {{ return {pause}{OPAQUE}({used}, {closures}) }} \
             finally {{ {OPAQUE}() }} }}"
        )
    }
}

/// The source with stubs for the parts in `hidden`. A hidden class only gains a marker method.
pub fn hide(outline: &Outline, hidden: &BTreeSet<usize>) -> String {
    let mut edits = Vec::new();
    let mut last_stub: Option<Node> = None;
    for part in hidden.iter().map(|part| outline.node(*part)) {
        if last_stub.is_some_and(|outer| outer.contains(part)) {
            continue;
        }
        if let Some(body) = part.child(Role::Body).filter(|_| part.kind().is_class()) {
            edits.push((body.start() + 1..body.start() + 1, format!("{}() {{}}", marker(part))));
        } else {
            let text = Hidden::of(part);
            edits.push((text.span(), text.stub()));
            last_stub = Some(part);
        }
    }
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    let edits = edits.iter().map(|(span, text)| (span.clone(), text.as_str()));
    apply(outline.source(), 0..outline.source().len(), edits)
}

/// The `span` of `source` after `edits`, which are in order. One inside another is left out.
pub fn apply<'a>(
    source: &str,
    span: Range<usize>,
    edits: impl IntoIterator<Item = (Range<usize>, &'a str)>,
) -> String {
    let (mut text, mut copied) = (String::new(), span.start);
    for (edited, replacement) in edits {
        if edited.start >= copied && edited.end <= span.end {
            text += &source[copied..edited.start];
            text += replacement;
            copied = edited.end;
        }
    }
    text + &source[copied..span.end]
}
