//! Shrinking the JSON files of a graph.

use serde::de::IgnoredAny;

use super::edit::{self, Edit};
use crate::case::Goal;
use crate::syntax::graph::{File, Graph, MANIFEST};
use crate::syntax::{Flag, Linked, Node, Outline, Role, requested};

/// The graph with one part of a JSON file kept alone, removed or made `0`, the largest part first.
/// The manifest only loses the names of files that are gone, so that it stays true.
pub fn with_less_json(linked: &Linked) -> Vec<Graph> {
    let graph = &linked.graph;
    let smaller = |file: &File| {
        // An array makes it an expression, and leaves its spelling alone.
        let wrapped = format!("[{}]", file.text.trim());
        let Ok(outline) = Outline::parse(&wrapped, Goal::Script) else { return Vec::new() };
        let edits = |node: Node| {
            let is_stale = graph.get(requested(node)).is_none() && node.word().starts_with("./");
            let is_data = file.name != MANIFEST;
            let removal =
                (node.role() == Role::Item && (is_data || is_stale)).then(|| Edit::remove(node));
            let zero = (node.is(Flag::Expression) && is_data).then(|| Edit::new(node.span(), "0"));
            let alone = (node.is(Flag::Expression) && is_data)
                .then(|| Edit::new(1..wrapped.len() - 1, node.text()));
            [alone, removal, zero].into_iter().flatten()
        };
        let inside = |edit| {
            let text = edit::apply(&wrapped, 0..wrapped.len(), vec![edit])?;
            let json = text.strip_prefix('[')?.strip_suffix(']')?;
            serde_json::from_str::<IgnoredAny>(json).ok()?;
            Some(graph.with(&file.name, &format!("{json}\n")))
        };
        outline.nodes().flat_map(edits).filter_map(inside).collect()
    };
    graph.files.iter().filter(|file| file.goal().is_none()).flat_map(smaller).collect()
}
