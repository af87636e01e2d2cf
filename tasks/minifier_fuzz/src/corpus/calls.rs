//! Planning the calls of the functions that a file defines or exports.

use std::collections::BTreeMap;

use super::arguments::ArgumentWriter;
use crate::case::{Goal, Options};
use crate::package::Calls;
use crate::syntax::{self, Node, NodeKind, Outline, Role, declarer};

/// Shared out among a file's functions, within the range that follows.
const CALLS_PER_FILE: usize = 1000;
const CALLS_PER_FUNCTION: (usize, usize) = (3, 48);

/// Whether the file is there to be called, and its names are the minifier's to keep.
fn is_to_be_called(outline: &Outline, options: &Options) -> bool {
    let is_script = outline.goal() == Goal::Script;
    let native = options.native.as_deref().unwrap_or_default().to_lowercase();
    let hides_top_level = options.mangle_top_level
        || ["toplevel", "module", "format"].iter().any(|it| native.contains(it));
    // What logs is a program of its own. A library logs only from its functions.
    let logs = |node: Node| node.is_log() && (is_script || node.function().is_none());
    let makes_functions =
        |node: Node| node.kind().is_function() || (!is_script && node.kind() == NodeKind::Call);
    let hides_names = (is_script && hides_top_level)
        || options.mangle_properties
        || options.mangled_properties().is_some();
    !hides_names && !outline.nodes().any(logs) && outline.nodes().any(makes_functions)
}

/// The text alone decides the calls.
pub fn plan_calls(outline: &Outline, options: &Options) -> Option<Calls> {
    if !is_to_be_called(outline, options) {
        return None;
    }
    let functions = functions_by_name(outline);
    let (fewest, most) = CALLS_PER_FUNCTION;
    let count = (CALLS_PER_FILE / functions.len().max(1)).clamp(fewest, most);
    let mut of_file = ArgumentWriter::new(0, outline.root());
    let mut by_name = BTreeMap::new();
    for (seed, (name, function)) in functions.into_iter().enumerate() {
        let mut own = ArgumentWriter::new(seed as u64, function);
        // What a function passes on is tested by the words of the others.
        let lists = (0..count).map(|at| {
            if at % 3 == 2 { &mut of_file } else { &mut own }.arguments(Some(function)).join(", ")
        });
        by_name.insert(name.to_owned(), lists.collect());
    }
    let others = (0..count).map(|_| of_file.arguments(None).join(", ")).collect();
    Some(Calls { roots: roots(outline), by_name, others })
}

fn roots(outline: &Outline) -> Vec<String> {
    match outline.goal() {
        Goal::CommonJs | Goal::Graph => Vec::new(),
        Goal::Script => Vec::from_iter(syntax::global_names(outline.source(), Goal::Script)),
        Goal::Module => {
            let specifiers =
                outline.nodes().filter(|node| node.kind() == NodeKind::ExportSpecifier);
            let is_passed_on = |specifier: &Node| {
                let local = specifier.child(Role::Value).and_then(declaration_of);
                local.is_none_or(|it| it.parent().kind() == NodeKind::ImportSpecifier)
            };
            let passed_on: Vec<Node> =
                specifiers.filter(is_passed_on).flat_map(|it| it.child(Role::Key)).collect();
            let exports = syntax::interface(outline.source()).into_iter().flat_map(|it| it.exports);
            exports.filter(|name| !passed_on.iter().any(|key| key.word() == name)).collect()
        }
    }
}

fn declaration_of(variable: Node<'_>) -> Option<Node<'_>> {
    let mut occurrences =
        variable.binding()?.occurrences.iter().map(|it| variable.outline().node(*it));
    occurrences.find(|node| node.kind() == NodeKind::Binding)
}

/// The function that `value` is or names. For a class that is its constructor.
fn function_in(value: Node<'_>) -> Option<Node<'_>> {
    let value = match value.bare() {
        name if name.kind() == NodeKind::Reference => {
            let owner = declarer(declaration_of(name)?);
            if owner.kind() == NodeKind::Declarator {
                owner.child(Role::Value)?.bare()
            } else {
                owner
            }
        }
        other => other,
    };
    if value.kind().is_class() {
        return value.child(Role::Body)?.children().find(|it| it.word() == "constructor");
    }
    value.kind().is_function().then_some(value)
}

/// The variable, property and export names under which a function may be reached from outside.
fn functions_by_name(outline: &Outline) -> BTreeMap<&str, Node<'_>> {
    use NodeKind::*;
    let is_global = |name: &Node| name.binding().is_some_and(|it| it.is_global || it.is_pinned);
    let named = outline.nodes().filter_map(|node| {
        let value = || function_in(node.child(Role::Value).or(node.child(Role::Body))?);
        let key = |holder: Node<'_>| holder.child(Role::Key).map(Node::index);
        let (name, function) = match node.kind() {
            ExportDefault => return Some(("default", value()?)),
            FunctionDeclaration | ClassDeclaration => {
                (node.child(Role::Name).filter(is_global)?.index(), function_in(node)?)
            }
            Declarator => (node.child(Role::Target).filter(is_global)?.index(), value()?),
            Method if node.word().is_empty() => (key(node)?, node),
            Property | Field | ExportSpecifier => (key(node)?, value()?),
            Assignment => (key(node.child(Role::Target)?)?, value()?),
            _ => return None,
        };
        Some((outline.node(name).word(), function))
    });
    named.collect()
}
