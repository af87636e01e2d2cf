//! Gives variables names from a small pool, as often the same one as scoping allows.
//!
//! Productions use fresh names, so that they cannot capture each other's. A minifier that moves
//! code must avoid capture too, and is only put to the test when names collide.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bindings::is_generated;
use super::random::Random;
use crate::syntax::{Node, NodeKind, Outline, Role, declarer, spliced};

/// None of these is a key that productions rely on, since a shorthand property takes the name.
const POOLS: &[&[&str]] = &[
    &["a", "b", "c", "d", "f", "g"],
    &["item", "value", "node", "list", "key", "result"],
    // Keywords in some places only.
    &["get", "set", "as", "from", "type", "target"],
    // What manglers hand out first.
    &["e", "t", "n", "r", "o", "i", "s", "l"],
    &["t", "e", "a", "c", "_", "$"],
    // What inliners and compilers make up when they need a new name.
    &["a", "a1", "a2", "a$0", "a$1", "a_x", "a$x", "a_1"],
    &["_a", "_b", "_ref", "_this", "_ref2", "_a1", "argument_0"],
];

struct Variable<'a> {
    occurrences: Vec<Node<'a>>,
    /// Contains everything that can see the variable.
    region: Node<'a>,
    name: &'a str,
    is_pinned: bool,
}

impl Variable<'_> {
    fn occurs_in(&self, region: Node) -> bool {
        self.occurrences.iter().any(|node| region.contains(*node))
    }

    fn clashes_with(&self, other: &Self) -> bool {
        self.occurs_in(other.region) && other.occurs_in(self.region)
    }
}

/// The new spelling of each name that changes, as a variable and as a key alike.
pub fn choose<'a>(outline: &'a Outline, random: &mut Random) -> FxHashMap<&'a str, &'a str> {
    let reserved = reserved_names(outline);
    let mut pool = random.pick(POOLS).to_vec();
    pool.retain(|name| !reserved.contains(name));
    let mut variables = variables(outline);
    let mut declarations = FxHashMap::<&str, usize>::default();
    variables.iter().for_each(|variable| *declarations.entry(variable.name).or_default() += 1);

    let partners = arguments_and_parameters(outline);
    let mut new_names = FxHashMap::default();
    for index in (0..variables.len()).rev() {
        let Variable { name, is_pinned, .. } = variables[index];
        // A production that declares one name twice means to.
        if is_pinned || !is_generated(name) || declarations[name] > 1 || reserved.contains(name) {
            continue;
        }
        let is_free = |name: &str| {
            let mut namesakes = variables.iter().filter(|other| other.name == name);
            !namesakes.any(|other| other.clashes_with(&variables[index]))
        };
        let partners = partners.iter().filter(|(one, _)| *one == name);
        let inherited = partners.filter_map(|(_, other)| new_names.get(other));
        let mut candidates = inherited.chain(pool.iter().skip(random.below(2)));
        if let Some(&new_name) = candidates.find(|name| is_free(name)) {
            variables[index].name = new_name;
            new_names.insert(name, new_name);
        }
    }
    new_names
}

/// The text with its variables named from `pool`, or by the key that they are taken from if
/// `keeps` that. Keys and exports stay as they are, since other modules spell them too.
pub fn variables_from(outline: &Outline, pool: &[String], keeps: impl Fn(&str) -> bool) -> String {
    let free = FxHashSet::from_iter(outline.nodes().filter(|it| it.is_free()).map(Node::word));
    let (mut variables, mut changes) = (variables(outline), Vec::new());
    for index in 0..variables.len() {
        let occurrences = variables[index].occurrences.clone();
        let declarations = || occurrences.iter().filter(|it| it.kind() == NodeKind::Binding);
        let is_exported = |it: &Node| {
            it.function().is_none()
                && it.ancestors().take(3).any(|it| it.kind() == NodeKind::Export)
        };
        let name = variables[index].name;
        if !is_generated(name) || declarations().any(is_exported) {
            continue;
        }
        let keys = declarations().filter_map(|it| it.parent().child(Role::Key));
        let keys = keys.filter(|key| key.kind() == NodeKind::Name).map(Node::word);
        let is_free = |name: &&str| {
            let mut namesakes = variables.iter().filter(|other| other.name == *name);
            !free.contains(name) && !namesakes.any(|other| other.clashes_with(&variables[index]))
        };
        let Some(new) =
            keys.filter(|key| keeps(key)).chain(pool.iter().map(|it| &**it)).find(is_free)
        else {
            continue;
        };
        variables[index].name = new;
        changes.extend(occurrences.iter().map(|node| match node.parent().child(Role::Key) {
            Some(key) if key.text() == new && node.kind() == NodeKind::Binding => {
                (node.parent().span(), new.to_owned())
            }
            _ => (node.span(), node.renamed(new)),
        }));
    }
    spliced(outline.source(), changes)
}

/// People name a parameter after its argument. These are such pairs of names, both ways round.
fn arguments_and_parameters(outline: &Outline) -> Vec<(&str, &str)> {
    let mut pairs = Vec::new();
    for call in outline.nodes().filter(|node| node.kind() == NodeKind::Call) {
        let Some(parameters) = call.child(Role::Callee).and_then(parameters_of) else { continue };
        for (argument, parameter) in call.children_in(Role::Item).zip(parameters.children()) {
            if argument.kind() == NodeKind::Reference && parameter.kind() == NodeKind::Binding {
                let (argument, parameter) = (argument.word(), parameter.word());
                pairs.extend([(argument, parameter), (parameter, argument)]);
            }
        }
    }
    pairs
}

fn parameters_of(callee: Node<'_>) -> Option<Node<'_>> {
    let callee = callee.bare();
    let Some(binding) = callee.binding() else { return callee.child(Role::Parameters) };
    let mut occurrences = binding.occurrences.iter().map(|index| callee.outline().node(*index));
    let owner = occurrences.find(|node| node.kind() == NodeKind::Binding)?.parent();
    owner.child(Role::Value).map_or(owner, Node::bare).child(Role::Parameters)
}

/// Names whose spelling matters to something other than a variable of this program.
fn reserved_names(outline: &Outline) -> FxHashSet<&str> {
    use NodeKind::*;
    let is_reserved = |node: &Node| match (node.kind(), node.parent().kind()) {
        (Name, ExportSpecifier | ExportAll | ImportSpecifier) => true,
        (String, PatternProperty | Member) => node.role() == Role::Key,
        _ => node.is_free(),
    };
    outline.nodes().filter(is_reserved).map(Node::word).collect()
}

fn variables(outline: &Outline) -> Vec<Variable<'_>> {
    let is_dynamic = outline.nodes().any(|it| it.is_direct_eval() || it.kind() == NodeKind::With);
    let variables = outline.bindings().all().iter().filter_map(|binding| {
        let occurrences: Vec<_> = binding.occurrences.iter().map(|it| outline.node(*it)).collect();
        let declarations = occurrences.iter().filter(|node| node.kind() == NodeKind::Binding);
        let region = declarations.map(|node| region(*node)).min_by_key(|node| node.index())?;
        let name = occurrences[0].word();
        Some(Variable { occurrences, region, name, is_pinned: binding.is_pinned && is_dynamic })
    });
    variables.collect()
}

/// The scope of a declaration, widened to the parameters that it may not redeclare.
fn region(declaration: Node<'_>) -> Node<'_> {
    use NodeKind::*;
    let owner = declarer(declaration);
    let is_hoisted = match owner.kind() {
        Function | Class | Catch => return owner,
        Parameters => return owner.parent(),
        Declarator => owner.parent().word() == "var",
        kind => kind == FunctionDeclaration,
    };
    let is_scope = |node: &Node| match node.kind() {
        FunctionBody | StaticBlock => true,
        kind => !is_hoisted && matches!(kind, Block | For | ForIn | ForOf | Switch),
    };
    let scope = owner.ancestors().find(is_scope).unwrap_or(declaration.outline().root());
    let is_body = scope.kind() == FunctionBody || scope.parent().kind() == Catch;
    if is_body { scope.parent() } else { scope }
}
