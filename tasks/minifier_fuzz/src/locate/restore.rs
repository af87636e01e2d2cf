//! Putting hidden parts back into the minifier's output.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::hide::{Hidden, apply, marked_part};
use super::parts::runtime_name;
use crate::syntax::{Flag, Node, NodeKind, Outline, Role};

/// An expression that gives the function `target` this name. The program may have a variable
/// called `Object`.
pub fn naming(target: &str, name: &str) -> String {
    format!("({{}}).constructor.defineProperty({target}, \"name\", {{ value: \"{name}\" }})")
}

/// Where a declared function can first be used.
pub fn start_of_block(function: Node) -> Option<usize> {
    let owner = function.parent();
    let is_exported = matches!(owner.kind(), NodeKind::Export | NodeKind::ExportDefault);
    let mut statements =
        if is_exported { owner.parent() } else { owner }.children_in(Role::Statement);
    statements.find(|it| it.kind() != NodeKind::Directive).map(Node::start)
}

/// The output, and the edits that turn its stubs into the original code.
pub struct Restored<'a> {
    original: &'a Outline,
    output: &'a Outline,
    /// A part whose parameters are renamed and whose comments are removed.
    respelt: Option<usize>,
    /// By the start and end of the text that they replace.
    edits: BTreeMap<(usize, usize), String>,
}

impl<'a> Restored<'a> {
    /// Fails with the part whose stub the minifier changed beyond recognition.
    pub fn new(
        original: &'a Outline,
        output: &'a Outline,
        respelt: Option<usize>,
    ) -> Result<Self, Node<'a>> {
        let mut restored = Self { original, output, respelt, edits: BTreeMap::new() };
        // Backwards, since a minifier may copy one stub into the arguments of another.
        for marker in output.nodes().rev() {
            if let Some(part) = marked_part(marker.word()).map(|part| original.node(part)) {
                restored.restore(part, marker.parent()).ok_or(part)?;
            }
        }
        Ok(restored)
    }

    /// The restored text of a node of the output.
    pub fn text(&self, node: Node) -> String {
        // What is inserted before the first statement of a block is no part of that statement.
        let first = (node.start(), node.start() + usize::from(node.index() > 0));
        let edits = self.edits.range(first..(node.end(), 0).max(first));
        let edits = edits.map(|(&(start, end), text)| (start..end, text.as_str()));
        apply(self.output.source(), node.span(), edits)
    }

    fn edit(&mut self, span: Range<usize>, text: &str) {
        self.edits.entry((span.start, span.end)).or_default().push_str(text);
    }

    /// `marked` is the call of the marker, or the method that it names.
    fn restore(&mut self, part: Node<'a>, marked: Node<'a>) -> Option<()> {
        if part.kind().is_class() {
            let class = Some(marked.parent().parent()).filter(|it| it.kind().is_class())?;
            let naming = self.naming(part, class, "this");
            self.edit(marked.span(), &naming.map_or(String::new(), |it| format!("static{{{it}}}")));
            return Some(());
        }
        let text = self.in_new_terms(&Hidden::of(part), marked)?;
        let call = Some(marked.function()?.wrapped().parent());
        let call = call.filter(|call| call.kind() == NodeKind::Call)?;
        if !part.kind().is_function() {
            self.edit(call.span(), &parenthesised(&text, call, self.output.root()));
            return Some(());
        }
        let sort = |it: Node| (it.kind() == NodeKind::Arrow, it.is(Flag::Async), it.is(Flag::Star));
        let stub = call.function().filter(|stub| sort(*stub) == sort(part))?;
        let header = &self.output.source()[stub.start()..Hidden::of(stub).span().start];
        // `async` may come right before a parameter without brackets.
        let gap = if header == "async" { " " } else { "" };
        let function = format!("{header}{gap}{text}");
        let named = match stub.kind() {
            NodeKind::Function | NodeKind::Arrow => self.naming(part, stub, &function),
            _ => None,
        };
        self.edit(
            stub.span(),
            &named.map_or(function, |named| parenthesised(&named, stub, self.output.root())),
        );
        if stub.kind() == NodeKind::FunctionDeclaration {
            self.name_declaration(part, stub);
        }
        Some(())
    }

    /// An expression that gives `target` the name of `part`, if `stub` has another.
    fn naming(&self, part: Node, stub: Node, target: &str) -> Option<String> {
        let name = runtime_name(part).filter(|name| runtime_name(stub) != Some(name))?;
        Some(naming(target, name))
    }

    fn name_declaration(&mut self, part: Node, stub: Node) -> Option<()> {
        let naming = self.naming(part, stub, stub.child(Role::Name)?.text())?;
        let start = start_of_block(stub)?;
        self.edit(start..start, &format!(";{naming};"));
        Some(())
    }

    /// The hidden text, with each shared name as the arguments of `marker` spell it.
    fn in_new_terms(&self, hidden: &Hidden, marker: Node) -> Option<String> {
        let (shared, arguments) = (hidden.shared(), Vec::from_iter(marker.children_in(Role::Item)));
        if marker.kind() != NodeKind::Call || shared.len() != arguments.len() {
            return None;
        }
        let mut spellings = FxHashMap::default();
        for (old, new) in shared.iter().zip(&arguments) {
            let is_private = old.kind() == NodeKind::PrivateName;
            spellings
                .insert(old.binding()?.id, if is_private { new.child(Role::Key)? } else { *new });
        }
        let taken: FxHashSet<&str> = marker.subtree().map(Node::text).collect();
        let respells = self.respelt == Some(hidden.part.index());
        let parameters = hidden.part.child(Role::Parameters).filter(|_| respells);

        let mut edits = Vec::new();
        for node in hidden.nodes().filter(|node| node.kind() != NodeKind::Label) {
            let Some(binding) = node.binding() else { continue };
            let declaration = self.original.node(binding.occurrences[0]);
            let spelling = match spellings.get(&binding.id) {
                Some(new) if new.text() == node.text() => continue,
                Some(new) if matches!(new.kind(), NodeKind::Reference | NodeKind::PrivateName) => {
                    new.text().to_owned()
                }
                Some(inlined) => parenthesised(&self.text(*inlined), node, hidden.part),
                None if binding.is_pinned => continue,
                // A local must not capture a variable that now has the same name.
                None if taken.contains(node.text())
                    || parameters.is_some_and(|list| list.contains(declaration)) =>
                {
                    format!("{}$local", node.text())
                }
                None => continue,
            };
            let is_variable = node.kind().is_variable();
            edits.push((node.span(), if is_variable { node.renamed(&spelling) } else { spelling }));
        }
        let source = self.original.source();
        if respells {
            let blank =
                |span: &Range<usize>| if source[span.clone()].contains('\n') { "\n" } else { " " };
            let comments = self.original.comments().iter();
            edits.extend(comments.map(|span| (span.clone(), blank(span).to_owned())));
        }
        edits.sort_by_key(|(span, _)| span.start);
        let edits = edits.iter().map(|(span, text)| (span.clone(), text.as_str()));
        Some(apply(source, hidden.span(), edits))
    }
}

/// `expression` as a plain value that can stand in place of `node`, even after a line of
/// `within` that has no semicolon.
fn parenthesised(expression: &str, node: Node, within: Node) -> String {
    let mut starting_here = node
        .ancestors()
        .take_while(|outer| outer.start() == node.start() && within.contains(*outer));
    let starts_statement = starting_here.any(|outer| {
        outer.kind() == NodeKind::ExpressionStatement && outer.role() == Role::Statement
    });
    format!("{}(0, {expression})", if starts_statement { ";" } else { "" })
}
