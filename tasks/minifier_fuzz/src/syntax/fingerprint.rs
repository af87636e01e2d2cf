//! Hashes of meaning: layout, comments, parentheses, quotes and the names of locals are erased.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::bindings::{Binding, declarer};
use super::outline::{Flag, Node, NodeKind, Outline, Role};
use crate::case::Goal;

/// The hashes of one program.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fingerprints {
    pub program: u128,
    /// In source order.
    pub functions: Vec<FunctionPrint>,
}

/// The hash of one function, with those inside it. It does not depend on the function's position.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FunctionPrint {
    /// A label for people, which need not be unique.
    pub name: String,
    pub line: u32,
    pub hash: u128,
}

/// Which names count as visible. Globals, exports, properties, and anything in reach of direct
/// `eval` or `with` always do.
#[derive(Debug, Default, Clone, Copy)]
pub struct Visibility {
    /// The names that functions and classes get, as under keep-names.
    pub function_names: bool,
    /// A script's top-level names are locals.
    pub private_top_level: bool,
}

pub fn fingerprint(
    source: &str,
    goal: Goal,
    visibility: Visibility,
) -> Result<Fingerprints, String> {
    let outline = Outline::parse(source, goal)?;
    let mut hasher =
        Hasher { visibility, open: vec![Frame::new(outline.root())], done: Vec::new() };
    hasher.frame().bytes.push(goal as u8);
    for node in outline.nodes().skip(1) {
        while !hasher.frame().owner.contains(node) {
            hasher.close_function();
        }
        hasher.add(node);
    }
    while hasher.open.len() > 1 {
        hasher.close_function();
    }
    let program = xxh3_128(&hasher.frame().bytes);
    Ok(Fingerprints { program, functions: describe(source, hasher.done) })
}

/// Marks that follow a name in the hashed bytes.
#[derive(Clone, Copy)]
enum Mark {
    Free,
    Bound,
    /// Stands for a nested function, and differs from every [`NodeKind`].
    Function = 255,
}

/// A function, or the program, whose nodes are being written out.
struct Frame<'a> {
    owner: Node<'a>,
    bytes: Vec<u8>,
    /// Bindings are numbered in the order in which this function first mentions them.
    numbers: FxHashMap<usize, u32>,
    mentioned: Vec<&'a Binding>,
}

impl<'a> Frame<'a> {
    fn new(owner: Node<'a>) -> Self {
        Self { owner, bytes: Vec::new(), numbers: FxHashMap::default(), mentioned: Vec::new() }
    }

    fn number(&mut self, number: usize) {
        self.bytes.extend((number as u32).to_le_bytes());
    }

    fn word(&mut self, word: &str) {
        self.number(word.len());
        self.bytes.extend(word.as_bytes());
    }

    fn binding(&mut self, binding: &'a Binding) {
        let number = *self.numbers.entry(binding.id).or_insert_with(|| {
            self.mentioned.push(binding);
            self.mentioned.len() as u32
        });
        self.number(number as usize);
    }
}

/// A function whose hash says where it uses the bindings around it, but not yet what those are.
struct Closed<'a> {
    function: Node<'a>,
    hash: u128,
    captured: Vec<&'a Binding>,
}

struct Hasher<'a> {
    visibility: Visibility,
    open: Vec<Frame<'a>>,
    done: Vec<Closed<'a>>,
}

impl<'a> Hasher<'a> {
    fn frame(&mut self) -> &mut Frame<'a> {
        let innermost = self.open.len() - 1;
        &mut self.open[innermost]
    }

    fn add(&mut self, node: Node<'a>) {
        if is_erased(node) {
            return;
        }
        if node.kind().is_function() {
            self.open.push(Frame::new(node));
        }
        let visibility = self.visibility;
        let frame = self.frame();
        let (kind, word, flags) = match (node.kind(), plain_template_text(node)) {
            (_, Some(text)) => (NodeKind::String, text.word(), text.flags()),
            (NodeKind::Name, _) => (NodeKind::String, node.word(), 0),
            // `{ __proto__ }` defines a property where `{ __proto__: a }` sets the prototype.
            (NodeKind::Property, _) if is_shorthand_proto(node) => (NodeKind::Property, "own", 0),
            (kind, _) => (kind, node.word(), node.flags()),
        };
        let flags = flags & !(Flag::Expression as u16 | Flag::Statement as u16);
        frame.bytes.extend([kind as u8, node.wrapped().role() as u8]);
        frame.bytes.extend(flags.to_le_bytes());
        frame.number(node.children().filter(|child| counts_as_child(*child)).count());
        match node.binding() {
            Some(binding) => {
                let is_visible = binding.is_pinned
                    || binding.is_global && !visibility.private_top_level
                    || visibility.function_names && names_a_function(node);
                frame.word(if is_visible { word } else { "" });
                frame.bytes.push(Mark::Bound as u8);
                frame.binding(binding);
            }
            None => {
                frame.word(word);
                frame.bytes.push(Mark::Free as u8);
            }
        }
    }

    /// Hands the parent the function's hash and the bindings that it shares with the outside, so
    /// that no node is hashed twice.
    fn close_function(&mut self) {
        let Some(Frame { owner, mut bytes, mentioned, .. }) = self.open.pop() else { return };
        let is_inside = |index: &usize| owner.contains(owner.outline().node(*index));
        let mut captured = Vec::new();
        for binding in mentioned {
            let ends = [binding.occurrences.first(), binding.occurrences.last()];
            let is_shared = !ends.into_iter().flatten().all(is_inside);
            // Whether a function's own name is used elsewhere is no part of the function.
            let is_own_name =
                owner.child(Role::Name).and_then(Node::binding).map(|it| it.id) == Some(binding.id);
            bytes.push(u8::from(is_shared || is_own_name));
            if is_shared || is_own_name {
                captured.push(binding);
            }
        }
        let hash = xxh3_128(&bytes);
        let parent = self.frame();
        parent.bytes.push(Mark::Function as u8);
        parent.bytes.extend(hash.to_le_bytes());
        captured.iter().for_each(|binding| parent.binding(binding));
        self.done.push(Closed { function: owner, hash, captured });
    }
}

fn plain_template_text(node: Node) -> Option<Node> {
    let is_plain =
        node.kind() == NodeKind::Template && node.is(Flag::Expression) && node.subtree().len() == 2;
    node.children().next().filter(|_| is_plain)
}

fn is_erased(node: Node) -> bool {
    node.kind() == NodeKind::Parenthesized || !counts_as_child(node)
}

fn counts_as_child(node: Node) -> bool {
    match node.kind() {
        NodeKind::Empty => node.role() != Role::Statement,
        NodeKind::TemplateText => plain_template_text(node.parent()).is_none(),
        _ => true,
    }
}

fn is_shorthand_proto(property: Node) -> bool {
    property.child(Role::Key).is_some_and(|key| key.span().is_empty() && key.word() == "__proto__")
}

/// Whether a function or class takes its `name` from this variable.
fn names_a_function(variable: Node) -> bool {
    let owner = variable.parent();
    let is_anonymous = |value: Node| {
        (value.kind().is_function() || value.kind().is_class()) && value.child(Role::Name).is_none()
    };
    let assigns = match owner.kind() {
        NodeKind::Declarator | NodeKind::Default => true,
        NodeKind::Assignment => matches!(owner.word(), "=" | "&&=" | "||=" | "??="),
        _ => false,
    };
    match variable.role() {
        Role::Name => variable.kind() == NodeKind::Binding,
        Role::Target => {
            assigns && owner.child(Role::Value).is_some_and(|it| is_anonymous(it.bare()))
        }
        _ => false,
    }
}

/// Completes each function's hash with what its captured bindings are declared as. Neither a name
/// nor a position would do, since those change with cosmetic edits and with moves.
fn describe(source: &str, mut functions: Vec<Closed>) -> Vec<FunctionPrint> {
    functions.sort_unstable_by_key(|closed| closed.function.index());
    let hashes: FxHashMap<usize, u128> =
        functions.iter().map(|closed| (closed.function.index(), closed.hash)).collect();
    let mut origins = FxHashMap::default();
    let (mut line, mut counted) = (1, 0);
    let prints = functions.iter().map(|Closed { function, hash, captured }| {
        let mut bytes = hash.to_le_bytes().to_vec();
        for binding in captured {
            let origin = origins
                .entry(binding.id)
                .or_insert_with(|| origin(binding, function.outline(), &hashes));
            bytes.extend(origin.to_le_bytes());
        }
        let start = function.start().max(counted);
        line += source[counted..start].bytes().filter(|byte| *byte == b'\n').count() as u32;
        counted = start;
        FunctionPrint { name: label(*function), line, hash: xxh3_128(&bytes) }
    });
    prints.collect()
}

/// How many nodes of a declaration tell one captured variable from another.
const ORIGIN_NODES: usize = 12;

fn origin(binding: &Binding, outline: &Outline, hashes: &FxHashMap<usize, u128>) -> u128 {
    let mut occurrences = binding.occurrences.iter().map(|index| outline.node(*index));
    let Some(declared) = occurrences.find(|node| node.kind() == NodeKind::Binding) else {
        return 0;
    };
    let owner = declarer(declared);
    let mut frame = Frame::new(owner);
    let earlier = owner.subtree().take_while(|node| *node != declared);
    frame.number(earlier.filter(|node| node.kind() == NodeKind::Binding).count());
    let described = if owner.kind() == NodeKind::Parameters { 1 } else { ORIGIN_NODES };
    for node in owner.subtree().filter(|node| !is_erased(*node)).take(described) {
        if let Some(hash) = hashes.get(&node.index()) {
            frame.bytes.extend(hash.to_le_bytes());
            break;
        }
        let word = plain_template_text(node).unwrap_or(node).word();
        frame.word(if node.binding().is_some() { "" } else { word });
    }
    xxh3_128(&frame.bytes)
}

fn label(function: Node) -> String {
    let owner = function.wrapped().parent();
    let named = [function.child(Role::Name), function.child(Role::Key)]
        .into_iter()
        .chain(
            [Role::Key, Role::Target]
                .map(|role| owner.children().take(2).find(|it| it.role() == role)),
        )
        .flatten()
        .find(|name| name.span().len() <= 80 && !name.contains(function));
    named.map_or("(anonymous)", Node::text).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PRIVATE: Visibility = Visibility { function_names: false, private_top_level: true };

    fn hash(source: &str, visibility: Visibility) -> u128 {
        let is_module = source.contains("export") || source.contains("import");
        let goal = if is_module { Goal::Module } else { Goal::Script };
        fingerprint(source, goal, visibility).unwrap().program
    }

    #[test]
    fn spelling_is_erased() {
        for (one, other) in [
            ("var a = (1), b = 'x';; // c", "var q=0x1,r=`\\x78`"),
            (
                "var a; ({ a, 'b': 1 }); ({ a = 1 } = 0)",
                "var z; ({ a: z, b: 1 }); ({ a: z = 1 } = 0)",
            ),
            (
                "import { a } from 'm'; export { a }",
                "import { a as b } from 'm'; export { b as a }",
            ),
            ("x: for (;;) { y: break x }", "a: for (;;) { b: break a }"),
            ("class A { #x; m() { this.#x } }", "class B { #y; m() { this.#y } }"),
            ("function f(a) { a } function g(b) { b }", "function f(g) { g } function g(f) { f }"),
            ("(function g() { var v; v })", "(function e() { var e; e })"),
            (
                "(() => { { function a() {} } { function b() {} } })",
                "(() => { { function e() {} } { function e() {} } })",
            ),
            ("var a; (b = a) => { var c }", "var a; (b = a) => { var a }"),
            ("(function (arguments) { arguments })", "(function (a) { a })"),
        ] {
            assert_eq!(hash(one, PRIVATE), hash(other, PRIVATE), "{one}");
        }
    }

    #[test]
    fn meaning_is_kept() {
        for (one, other) in [
            (
                "(k => { try {} catch ({ [k]: v }) { let j } })",
                "(k => { try {} catch ({ [v]: v }) { let k } })",
            ),
            ("var a, b; () => () => a", "var a, b; () => () => b"),
            ("var __proto__; ({ __proto__ })", "var a; ({ __proto__: a })"),
            ("(function (a) { var a; a })", "(function (a) { var b; b })"),
            ("(function (a = 1) { var a; a })", "(function (a = 1) { var b; b })"),
            ("(() => { { function f() {} } f })", "(() => { { function g() {} } f })"),
            (
                "var f; (() => { let x; { function g() {} } f })",
                "var f; (() => { let x; { function f() {} } f })",
            ),
            (
                "(() => { try {} catch (e) { var e = 1 } })",
                "(() => { try {} catch (e) { var v = 1 } })",
            ),
            ("(function () { var arguments; arguments })", "(function () { var a; a })"),
            ("(a => eval('a'))", "(b => eval('a'))"),
            ("(a => { with (o) a })", "(b => { with (o) b })"),
            ("export var a", "export var b"),
            ("a: b: for (;;) break a", "a: b: for (;;) break b"),
            ("(a?.b).c", "a?.b.c"),
            ("'use strict'", "('use strict')"),
            ("t`\\x41`", "t`A`"),
            ("x = '\\ud800'", "x = '\\ufffdd800'"),
            ("for (a;;);", "for (;a;);"),
            ("[a, , ] = [[b], c]", "[a] = [[b], c]"),
            ("[[a], b]", "[[a, b]]"),
            ("a++", "++a"),
            ("a.b", "a['b']"),
        ] {
            assert_ne!(hash(one, PRIVATE), hash(other, PRIVATE), "{one}");
        }
    }

    #[test]
    fn visibility_adds_names() {
        let keep_names = Visibility { function_names: true, ..PRIVATE };
        assert_ne!(hash("var a", Visibility::default()), hash("var b", Visibility::default()));
        assert_ne!(hash("var a = (() => {})", keep_names), hash("var b = (() => {})", keep_names));
        assert_ne!(hash("class A {}", keep_names), hash("class B {}", keep_names));
        assert_eq!(hash("var a = 1", keep_names), hash("var b = 1", keep_names));
    }

    #[test]
    fn a_function_keeps_its_hash_when_moved_and_not_when_it_captures_another_variable() {
        let print_of_f = |source| {
            let functions = fingerprint(source, Goal::Module, PRIVATE).unwrap().functions;
            functions.into_iter().find(|function| function.name == "f").unwrap()
        };
        let before = print_of_f("let a = 1, b = 2; function f() { return a }");
        let moved = print_of_f("const g = () => f();\nfunction f() { return x }\nlet y = 2, x = 1");
        assert_eq!((moved.hash, moved.line), (before.hash, 2));
        assert_ne!(print_of_f("let a = 1, b = 2; function f() { return b }").hash, before.hash);
    }
}
