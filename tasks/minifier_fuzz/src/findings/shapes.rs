//! How common the shapes of a program are in real packages.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::LazyLock;

use javascript_globals::GLOBALS_BUILTIN;

use crate::case::Goal;
use crate::syntax::{Node, NodeKind, Outline, construct};

/// In how many packages each shape occurs. `minifier_fuzz digest --packages` writes it.
const TABLE: &str = include_str!("../../data/shapes.txt");
/// The row that counts the packages themselves.
const ANY: &str = "any";
/// Rarer shapes are mostly one author's names, and count as never seen.
const MIN_PACKAGES: u32 = 3;
/// Most witnesses have one shape that no package has, so that one alone would not tell them apart.
const RAREST: usize = 3;

/// The constructs of a program, and each kind of node in its place in its parent.
pub fn shapes(source: &str, goal: Goal) -> BTreeSet<String> {
    let Ok(outline) = Outline::parse(source, goal) else { return BTreeSet::new() };
    // In a witness, a number or a log stands for any value or effect, so its place says nothing.
    let is_stand_in =
        |it: &Node| it.kind() == NodeKind::Number || it.is_log() || it.wrapped().parent().is_log();
    let nodes = outline
        .nodes()
        .skip(1)
        .filter(|it| it.kind() != NodeKind::Parenthesized && !is_stand_in(it));
    let edges = BTreeSet::from_iter(nodes.map(|node| {
        let placed = node.wrapped();
        (label(placed.parent()), format!("{:?}", placed.role()), label(node))
    }));
    let edges = edges.into_iter().map(|(parent, role, child)| {
        format!("{}{} {role} {}{}", parent.0, parent.1, child.0, child.1)
    });
    let constructs = outline.nodes().filter_map(construct).map(|(_, name)| name);
    edges.chain(constructs).filter(|it| it.chars().all(|it| matches!(it, ' '..='~'))).collect()
}

fn label(node: Node<'_>) -> (&'static str, &str) {
    use NodeKind::*;
    match node.kind() {
        Unary | Binary | Logical | Assignment => (node.kind().into(), node.word()),
        Reference if node.is_free() && GLOBALS_BUILTIN.contains_key(node.word()) => {
            ("", node.word())
        }
        kind => (kind.into(), ""),
    }
}

/// The text of the table, from the shapes of each package.
pub fn table(packages: &[BTreeSet<String>]) -> String {
    let mut counts = BTreeMap::from([(ANY, packages.len() as u32)]);
    for shape in packages.iter().flatten().filter(|it| *it != ANY) {
        *counts.entry(shape).or_default() += 1;
    }
    let common = counts.into_iter().filter(|(_, count)| *count >= MIN_PACKAGES);
    common.map(|(shape, count)| format!("{count} {shape}\n")).collect()
}

/// In how many packages each of the rarest shapes of a program occurs, and of how many.
pub fn rarest(source: &str, goal: Goal) -> (Vec<u32>, u32) {
    static COUNTS: LazyLock<HashMap<&str, u32>> = LazyLock::new(|| {
        let rows = TABLE.lines().filter_map(|line| line.split_once(' '));
        rows.filter_map(|(count, shape)| Some((shape, count.parse().ok()?))).collect()
    });
    let count = |shape: &str| COUNTS.get(shape).copied().unwrap_or_default();
    let mut counts = Vec::from_iter(shapes(source, goal).iter().map(|it| count(it)));
    counts.sort_unstable();
    counts.truncate(RAREST);
    (counts, count(ANY))
}
