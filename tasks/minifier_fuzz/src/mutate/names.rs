//! Which names are in scope, and the rules that make one stand for another.

use std::collections::BTreeSet;

use super::site::{Site, terminated};
use crate::syntax::{Flag, Node, NodeKind, Role, declarer, is_supplied};

/// Each edit that takes a variable is offered for this many of them.
const MOST_VISIBLE: usize = 4;

/// Whether `node` is one of the language's own objects, or a property of one.
pub fn is_built_in(node: Node) -> bool {
    match node.bare().child(Role::Object) {
        Some(object) => is_built_in(object),
        None => {
            let (node, values) = (node.bare(), ["undefined", "NaN", "Infinity"]);
            node.is_free() && is_supplied(node.word()) && !values.contains(&node.word())
        }
    }
}

/// Whether `node` is or names a function or class, whose text must not show.
pub fn holds_function(node: Node) -> bool {
    let is_code = |it: Node| it.bare().kind().is_function() || it.bare().kind().is_class();
    let mut occurrences = node.binding().into_iter().flat_map(|it| &it.occurrences);
    is_code(node)
        || occurrences.any(|index| {
            let name = node.outline().node(*index);
            match name.role() {
                Role::Name | Role::Callee => true,
                Role::Target => name.parent().child(Role::Value).is_some_and(is_code),
                _ => false,
            }
        })
}

/// What contains every place that can see the variable that `declaration` declares.
fn scope_of(declaration: Node<'_>) -> Node<'_> {
    use NodeKind::*;
    let owner = declarer(declaration);
    let is_var = owner.parent().word() == "var";
    let is_scope = |node: &Node| match node.kind() {
        Program | FunctionBody | StaticBlock => true,
        kind => !is_var && (matches!(kind, Block | Switch) || kind.is_loop()),
    };
    match owner.kind() {
        Function | Class | Catch => owner,
        Parameters => owner.parent(),
        _ => owner.ancestors().find(is_scope).unwrap_or(owner),
    }
}

/// Where the names that `declarer` declares have their values. In the head of a `for`-`of` or
/// `for`-`in`, that is after what is iterated.
pub fn ready_at(declarer: Node) -> usize {
    let declaration = Some(declarer.parent())
        .filter(|it| it.kind() == NodeKind::Declaration && it.role() == Role::Target);
    declaration.and_then(|it| it.parent().child(Role::Value)).unwrap_or(declarer).end()
}

/// The nearest names that are ready for use at `site`: those of functions, or those of data.
pub fn visible<'a>(site: &Site<'a>, of_functions: bool) -> Vec<&'a str> {
    let (place, outline) = (site.node, site.node.outline());
    let is_ready = |name: &Node| match name.kind() {
        NodeKind::Binding => {
            let owner = declarer(*name);
            let ready_at =
                if owner.kind() == NodeKind::Catch { name.end() } else { ready_at(owner) };
            ready_at <= place.start()
                && scope_of(*name).contains(place)
                && holds_function(*name) == of_functions
        }
        _ => {
            site.program.mutator.is_snippet
                && name.is_free()
                && !is_supplied(name.word())
                && name.word() != "arguments"
                && (name.role() == Role::Callee) == of_functions
        }
    };
    let mut names = Vec::from_iter(outline.nodes().filter(is_ready));
    names.sort_by_key(|name| name.start().abs_diff(place.start()));
    let mut seen = BTreeSet::new();
    names.into_iter().map(Node::word).filter(|it| seen.insert(*it)).take(MOST_VISIBLE).collect()
}

pub fn other_variable(site: &mut Site) {
    let node = site.node;
    let is_variable = node.kind() == NodeKind::Reference && !is_built_in(node);
    if is_variable || site.is_value() && node.subtree().len() <= 3 {
        let is_function = node.role() == Role::Callee || holds_function(node);
        visible(site, is_function).into_iter().for_each(|name| site.replace(name));
    }
}

/// Renames a variable or label after another one, which only a minifier that moves code confuses
/// it with.
pub fn collision(site: &mut Site) {
    let (node, outline) = (site.node, site.node.outline());
    let Some(own) = node.binding().filter(|it| it.occurrences[0] == node.index()) else { return };
    let occurrences = Vec::from_iter(own.occurrences.iter().map(|it| outline.node(*it)));
    let declaration = occurrences.iter().find(|it| it.kind() == NodeKind::Binding);
    let scope = declaration.map_or(node.parent(), |it| scope_of(*it));
    let is_alike = |other: &Node| match node.kind() {
        NodeKind::Label | NodeKind::PrivateName => other.kind() == node.kind(),
        _ => {
            other.kind().is_variable() && !is_supplied(other.word()) && other.word() != "arguments"
        }
    };
    // What is used in the scope would be captured, which is the work of `other_variable`.
    let used = BTreeSet::from_iter(scope.subtree().filter(is_alike).map(Node::text));
    let mut others =
        Vec::from_iter(outline.nodes().filter(|it| is_alike(it) && !used.contains(it.text())));
    others.sort_by_key(|other| other.start().abs_diff(node.start()));
    let mut seen = BTreeSet::new();
    for name in others.into_iter().map(Node::text).filter(|it| seen.insert(*it)).take(MOST_VISIBLE)
    {
        site.edit_each(&occurrences, |occurrence| occurrence.renamed(name));
    }
}

/// Declares a local variable with the name of a built-in that a statement uses.
pub fn shadowed_built_in(site: &mut Site) {
    let node = site.node;
    let statement = node.ancestors().find(|it| it.is(Flag::Statement));
    let Some(statement) = statement.filter(|_| node.is_free() && is_supplied(node.word())) else {
        return;
    };
    let function = "function () { $log; return 7; }";
    let stand_in = match (node.role(), node.parent().child(Role::Key)) {
        (Role::Object, Some(key)) if key.kind() == NodeKind::Name => {
            &format!("{{ {}: {function} }}", key.text())
        }
        (Role::Callee, _) => function,
        _ => "7",
    };
    let name = node.word();
    for template in [
        format!("{{ const {name} = {stand_in}; $e }}"),
        format!("for (const {name} of [{stand_in}]) {{ $e }}"),
    ] {
        for text in site.expand(&template, &terminated(statement.text())) {
            site.edit(statement.span(), text);
        }
    }
}
