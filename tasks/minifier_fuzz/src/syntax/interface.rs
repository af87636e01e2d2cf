//! What a module shows to the modules around it.

use std::collections::BTreeSet;

use super::bindings::declarer;
use super::outline::{Node, NodeKind, Outline, Role};
use crate::case::Goal;

/// A module's export names and what it imports.
#[derive(Debug, PartialEq, Eq)]
pub struct Interface {
    /// `export * from "m"` is listed as `* from m`.
    pub exports: BTreeSet<String>,
    /// The requested modules, each once, in the order in which they are evaluated. The names taken
    /// from them are left out, since a minifier may drop those that are not used.
    pub imports: Vec<String>,
}

pub fn interface(source: &str) -> Result<Interface, String> {
    let outline = Outline::parse(source, Goal::Module)?;
    let (mut imports, mut seen) = (Vec::new(), BTreeSet::new());
    for request in outline.root().children().filter_map(request) {
        if seen.insert(request.clone()) {
            imports.push(request);
        }
    }
    Ok(Interface { exports: outline.root().children().flat_map(exports).collect(), imports })
}

/// The directives that frameworks read, such as `use client`: a file's own, and those of the
/// functions that it exports. With `everywhere`, those of any function.
pub fn framework_directives(source: &str, goal: Goal, everywhere: bool) -> BTreeSet<String> {
    use NodeKind::*;
    let outline = source.contains("use ").then(|| Outline::parse(source, goal).ok()).flatten();
    let is_shown = |directive: Node| match directive.function() {
        Some(function) => {
            let mut owners = function.ancestors();
            let owner = owners.find(|it| !matches!(it.kind(), Declarator | Declaration));
            everywhere || owner.is_some_and(|it| matches!(it.kind(), Export | ExportDefault))
        }
        None => true,
    };
    let directives = outline.iter().flat_map(Outline::nodes).filter(|it| it.kind() == Directive);
    let named = directives.filter(|it| is_shown(*it)).filter_map(|directive| {
        let text = directive.text().trim_end_matches(';').trim_end().trim_matches(['"', '\'']);
        let place = if directive.function().is_some() { " in a function" } else { "" };
        let is_custom = text.starts_with("use ") && !matches!(text, "use strict" | "use asm");
        is_custom.then(|| format!("\"{text}\"{place}"))
    });
    named.collect()
}

fn request(item: Node) -> Option<String> {
    let attributes = item.children().filter(|part| part.kind() == NodeKind::ImportAttribute);
    let attributes = attributes.flat_map(Node::children).map(Node::word);
    let words = [item.child(Role::Source)?.word()].into_iter().chain(attributes);
    Some(Vec::from_iter(words).join(" "))
}

pub(super) fn exports(item: Node) -> Vec<String> {
    let key = |owner: Node| owner.child(Role::Key).map(|name| name.word().to_owned());
    match item.kind() {
        NodeKind::ExportDefault => vec!["default".to_owned()],
        NodeKind::ExportList => item.children_in(Role::Item).filter_map(key).collect(),
        NodeKind::ExportAll => {
            Vec::from_iter(key(item).or_else(|| request(item).map(|from| format!("* from {from}"))))
        }
        NodeKind::Export => {
            let is_exported = |name: &Node| {
                let owner = declarer(*name);
                let declaration =
                    if owner.kind() == NodeKind::Declarator { owner.parent() } else { owner };
                declaration.parent() == item
            };
            let names = item.subtree().filter(|node| node.kind() == NodeKind::Binding);
            names.filter(is_exported).map(|name| name.word().to_owned()).collect()
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_every_form_of_export_and_each_request_once() {
        let found = interface(
            "import { x } from 'n'; import 'm'; export * from 'n'; export * as all from 'o';
             export const [a, { k: b = function inner(p) {} }] = []; export function f(q) { var r }
             export { x as 'a b', x }; export default 1",
        );
        let exports = ["* from n", "all", "a", "b", "f", "a b", "x", "default"].map(String::from);
        let imports = ["n", "m", "o"].map(String::from);
        assert_eq!(found, Ok(Interface { exports: exports.into(), imports: imports.into() }));
    }
}
