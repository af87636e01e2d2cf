//! Marking each statement and branch, to learn how much of a program runs.

use std::collections::BTreeSet;

use super::outline::{Flag, Node, NodeKind, Outline, Role};
use super::top_level::host_need;
use crate::case::Goal;

/// A program as the parts that may or may not run: statements, branches, and the bodies of arrows.
pub struct Regions {
    outline: Outline,
}

/// How much of a program ran. Code is counted in nodes.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Extent {
    pub statements: usize,
    pub statements_run: usize,
    pub code: usize,
    pub code_run: usize,
    /// Code that did not run, or not to its end, next to a mention of something in `missing`.
    pub code_behind_host: usize,
    pub missing: BTreeSet<String>,
}

fn is_statement(node: Node) -> bool {
    use NodeKind::*;
    node.is(Flag::Statement)
        && !matches!(node.kind(), Block | Empty | FunctionDeclaration | Import)
        && node.parent().kind() != Labeled
        || node.role() == Role::Body && node.is(Flag::Expression)
}

fn is_branch(node: Node) -> bool {
    let parent = node.parent();
    matches!(parent.kind(), NodeKind::Logical | NodeKind::Conditional)
        && node.index() > parent.index() + 1
}

impl Regions {
    pub fn of(source: &str, goal: Goal) -> Result<Self, String> {
        Outline::parse(source, goal).map(|outline| Self { outline })
    }

    fn all(&self) -> impl Iterator<Item = Node<'_>> {
        self.outline.nodes().filter(|node| is_statement(*node) || is_branch(*node))
    }

    /// The program with a call of `counter` before each region, which gives it the region's number.
    pub fn marked(&self, counter: &str) -> String {
        let (source, mut insertions) = (self.outline.source(), Vec::new());
        for (number, node) in self.all().enumerate() {
            let (before, after) = match node.role() {
                _ if node.is(Flag::Expression) => (format!("({counter}({number}),"), ")"),
                Role::Statement => (format!(";{counter}({number});"), ""),
                _ => (format!("{{{counter}({number});"), "}"),
            };
            // At one place, what ends goes first, from the inside out.
            let order = number as isize + 1;
            insertions.push((node.start(), order, before));
            insertions.push((node.end(), -order, after.to_owned()));
        }
        insertions.sort_unstable();
        let (mut text, mut copied) = (String::new(), 0);
        for (position, _, inserted) in insertions {
            text += &source[copied..position];
            text += &inserted;
            copied = position;
        }
        text + &source[copied..]
    }

    /// `ran` has the numbers of the regions that ran, and `stand_ins` the globals that were faked.
    pub fn extent(&self, ran: &BTreeSet<usize>, stand_ins: &BTreeSet<String>) -> Extent {
        let (mut extent, count) = (Extent::default(), self.outline.nodes().len());
        let mut has_run = vec![None; count];
        for (number, node) in self.all().enumerate() {
            has_run[node.index()] = Some(ran.contains(&number));
            extent.statements += usize::from(is_statement(node));
            extent.statements_run += usize::from(is_statement(node) && ran.contains(&number));
        }
        // Each node's innermost region, and the regions that the host stopped.
        let (mut regions, mut stopped) = (vec![0; count], BTreeSet::new());
        let mut mentions = vec![false; count];
        for node in self.outline.nodes() {
            let index = node.index();
            regions[index] =
                if has_run[index].is_some() { index } else { regions[node.parent().index()] };
            let Some(name) = host_need(node).filter(|it| !stand_ins.contains(*it)) else {
                continue;
            };
            extent.missing.insert(name.to_owned());
            let may_throw = match node.kind() {
                NodeKind::Reference => node.wrapped().parent().word() != "typeof",
                _ => node.role() == Role::Object && !node.parent().is(Flag::Optional),
            };
            stopped.extend(may_throw.then_some(regions[index]));
            for above in node.ancestors() {
                if std::mem::replace(&mut mentions[above.index()], true) {
                    break;
                }
            }
        }
        let mut is_behind = vec![false; count];
        for node in self.outline.nodes() {
            let (index, parent) = (node.index(), node.parent().index());
            let Some(is_run) = has_run[regions[index]] else { continue };
            is_behind[index] = match (is_run, has_run[regions[parent]]) {
                (true, _) => stopped.contains(&regions[index]),
                (false, Some(false)) => is_behind[parent],
                (false, _) => is_guarded(node, &mentions),
            };
            extent.code += 1;
            extent.code_run += usize::from(is_run);
            extent.code_behind_host += usize::from(is_behind[index]);
        }
        extent
    }
}

/// Whether the list or the condition that `region` belongs to mentions the host.
fn is_guarded(region: Node, mentions: &[bool]) -> bool {
    let parent = region.parent();
    let is_branch = parent.kind() == NodeKind::Block && parent.parent().kind() == NodeKind::If;
    mentions[if is_branch { parent.parent() } else { parent }.index()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_keep_the_shape_of_the_program() {
        let source = "'use strict'\nL: for (;;) if (a || b) f = () => b\nelse continue L";
        let expected = "'use strict'\n;c(0);L: for (;;) {c(1);if (a || (c(2),b)) {c(3);f = () => (c(4),b)}\nelse {c(5);continue L}}";
        assert_eq!(Regions::of(source, Goal::Script).unwrap().marked("c"), expected);
    }
}
