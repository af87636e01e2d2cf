//! What makes a valid program a waste of a run. An edit may not add to any of it.

use std::collections::BTreeSet;

use super::names::ready_at;
use super::site::Program;
use crate::assumption::Assumption;
use crate::syntax::{Flag, Node, NodeKind, Outline, Role, declarer, is_supplied};

/// A loop that counts up to this is harmless.
const MOST_LAPS: f64 = 64.0;

#[derive(Default)]
pub struct Hazards {
    /// Names that nothing declares.
    undeclared: BTreeSet<String>,
    /// Uses of a `let`, `const` or class that may come before it is initialised.
    early_uses: usize,
    writes_to_constants: usize,
    writes_to_built_ins: usize,
    /// oxc's checker takes a `break` in a function for that of a loop whose head holds the function.
    stray_jumps: usize,
    /// The text of all that decides whether the program ends.
    steering: Vec<String>,
}

impl Hazards {
    pub fn of(Program { outline, mutator, .. }: &Program) -> Self {
        let mut hazards = Self::default();
        for node in outline.nodes() {
            if node.is_free()
                && !mutator.is_snippet
                && !is_supplied(node.word())
                && !is_own_arguments(node)
            {
                hazards.undeclared.insert(node.word().to_owned());
            }
            hazards.writes_to_built_ins +=
                usize::from(node.is_free() && is_written(node) && is_supplied(node.word()));
            hazards.stray_jumps += usize::from(is_stray_jump(node));
            let Some(owner) = lexical_declarer(node) else { continue };
            let references = occurrences(node).filter(|it| it.kind() == NodeKind::Reference);
            for reference in references {
                let is_early = mutator.avoid.contains(Assumption::NoTdzViolation)
                    && may_run_before(reference, owner);
                hazards.early_uses += usize::from(is_early);
                hazards.writes_to_constants +=
                    usize::from(owner.parent().word() == "const" && is_written(reference));
            }
        }
        if mutator.must_end {
            hazards.steering = steering(outline);
        }
        hazards
    }

    pub fn are_within(&self, allowed: &Self) -> bool {
        self.undeclared.is_subset(&allowed.undeclared)
            && self.early_uses <= allowed.early_uses
            && self.writes_to_constants <= allowed.writes_to_constants
            && self.writes_to_built_ins <= allowed.writes_to_built_ins
            && self.stray_jumps <= allowed.stray_jumps
            && self.steering == allowed.steering
    }
}

/// Whether an edit could well make the program break an assumption that no rule knows of: it has
/// a built-in's prototype in hand, promises that a call has no effects, or keeps code in strings.
pub fn is_delicate(outline: &Outline) -> bool {
    let reaches_prototype = |node: Node| match node.child(Role::Key).map(Node::word) {
        Some("__proto__" | "constructor" | "getPrototypeOf") => node.kind() != NodeKind::Method,
        Some("prototype") => node.child(Role::Object).is_some_and(Node::is_free),
        _ => false,
    };
    let mut comments = outline.comments().iter().map(|span| &outline.source()[span.clone()]);
    comments.any(|comment| comment.contains("__"))
        || outline.nodes().any(|it| reaches_prototype(it) || it.is_direct_eval())
}

/// Whether a number may become the size of a string, an array or a BigInt.
pub fn takes_sizes(outline: &Outline) -> bool {
    outline.nodes().any(|node| match node.word() {
        "repeat" | "padStart" | "padEnd" | "asIntN" | "asUintN" => true,
        "length" => {
            node.parent().role() == Role::Target || node.parent().kind() != NodeKind::Member
        }
        word => {
            node.is_free() && word.contains("Array")
                || node.is(Flag::Computed) && node.role() == Role::Target
        }
    })
}

fn occurrences(name: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    name.binding()
        .into_iter()
        .flat_map(|it| &it.occurrences)
        .map(move |it| name.outline().node(*it))
}

fn is_own_arguments(name: Node) -> bool {
    let has_arguments = |it: Node| it.kind().is_function() && it.kind() != NodeKind::Arrow;
    name.word() == "arguments" && name.ancestors().any(has_arguments)
}

fn is_stray_jump(node: Node) -> bool {
    let takes_it = |it: Node| {
        it.kind().is_loop() || it.kind() == NodeKind::Switch && node.kind() == NodeKind::Break
    };
    let mut around = node
        .ancestors()
        .take_while(|it| !it.kind().is_function() && it.kind() != NodeKind::StaticBlock);
    matches!(node.kind(), NodeKind::Break | NodeKind::Continue)
        && !around.any(|it| {
            takes_it(it) || it.kind() == NodeKind::Labeled && node.child(Role::Name).is_some()
        })
}

fn is_written(name: Node) -> bool {
    let name = name.wrapped();
    name.role() == Role::Target || name.parent().kind() == NodeKind::ArrayPattern
}

/// What initialises the variable that `name` declares, if it has a dead zone.
fn lexical_declarer(name: Node<'_>) -> Option<Node<'_>> {
    let owner = (name.kind() == NodeKind::Binding).then(|| declarer(name))?;
    match owner.kind() {
        NodeKind::Declarator if owner.parent().word() != "var" => Some(owner),
        NodeKind::ClassDeclaration => Some(owner),
        NodeKind::Parameters => owner.children().find(|it| it.contains(name)),
        _ => None,
    }
}

/// A function declaration may be called from above the place where it stands.
fn may_run_before(reference: Node, declarer: Node) -> bool {
    let mut hoisted = reference
        .ancestors()
        .filter(|it| it.kind() == NodeKind::FunctionDeclaration && !it.contains(declarer));
    reference.start() < ready_at(declarer)
        || hoisted.any(|function| {
            let mut uses = function.child(Role::Name).into_iter().flat_map(occurrences);
            uses.any(|it| {
                it.kind() == NodeKind::Reference
                    && (it.start() < declarer.end() || it.function() != function.function())
            })
        })
}

fn steering(outline: &Outline) -> Vec<String> {
    let mut parts = Vec::new();
    for node in outline.nodes() {
        if node.kind().is_loop() && !is_short_loop(node) {
            let head = || node.children().filter(|it| it.role() != Role::Body);
            let counts_itself = node.kind() == NodeKind::ForOf
                || node.child(Role::Update).is_some() && node.child(Role::Test).is_some();
            parts.extend(if counts_itself { head().collect() } else { vec![node] });
            let names =
                head().flat_map(Node::subtree).filter(|it| it.kind() == NodeKind::Reference);
            parts.extend(names.flat_map(occurrences).filter_map(change_of));
        } else if let Some(name) = recursive_name(node) {
            parts.push(node);
            parts.extend(occurrences(name).map(Node::parent));
        }
    }
    if !parts.is_empty() || takes_sizes(outline) {
        let is_large = |node: &Node| match node.kind() {
            NodeKind::Number | NodeKind::String => {
                node.word().parse().is_ok_and(|it: f64| it.abs() > 999.0)
            }
            _ => node.word() == "Infinity",
        };
        parts.extend(outline.nodes().filter(is_large));
    }
    parts.into_iter().map(|it| it.text().to_owned()).collect()
}

/// The expression or declaration that may change what `name` holds, or the object in it.
fn change_of(name: Node<'_>) -> Option<Node<'_>> {
    let parent = name.parent();
    match name.role() {
        Role::Object if matches!(parent.role(), Role::Callee | Role::Target) => {
            Some(parent.parent())
        }
        Role::Name => Some(parent),
        _ => is_written(name).then_some(parent),
    }
}

/// Whether the loop ends soon, whatever its body does.
fn is_short_loop(node: Node) -> bool {
    let test = node.child(Role::Test);
    match node.kind() {
        NodeKind::ForIn => true,
        NodeKind::ForOf => node.child(Role::Value).is_some_and(|it| it.kind() == NodeKind::Array),
        _ if test.is_some_and(|it| matches!(it.text(), "0" | "false")) => true,
        _ => counts_up(node).is_some(),
    }
}

/// Matches `for (let i = 0; i < 3; i++)` where nothing else writes to `i`.
fn counts_up(node: Node) -> Option<()> {
    let [init, test, update] = [Role::Init, Role::Test, Role::Update].map(|role| node.child(role));
    let (init, test, update) = (init?.children().next()?, test?, update?);
    let (counter, bound) = (test.children().next()?, test.children().nth(1)?);
    let is_small = |it: Node| {
        it.kind() == NodeKind::Number && it.word().parse().is_ok_and(|it: f64| it <= MOST_LAPS)
    };
    let writes =
        Vec::from_iter(occurrences(counter).filter(|it| is_written(*it)).map(Node::parent));
    let counts = test.word() == "<" && update.word() == "++" && writes == [init, update];
    (counts && is_small(bound) && is_small(init.child(Role::Value)?)).then_some(())
}

/// The name by which a function or class refers to itself, if it does.
fn recursive_name(node: Node<'_>) -> Option<Node<'_>> {
    if !node.kind().is_function() {
        return None;
    }
    let names = [node.child(Role::Name), node.wrapped().parent().child(Role::Target)];
    let refers = |name: &Node| occurrences(*name).any(|it| it != *name && node.contains(it));
    names.into_iter().flatten().find(refers)
}
