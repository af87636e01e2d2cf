//! Statements elsewhere that the minifier deletes once it can see the culprit.

use anyhow::Result;
use rustc_hash::FxHashSet;

use super::chunks::Part;
use super::parts;
use super::trials::{Trials, Version};
use crate::syntax::{Node, NodeKind, Outline, Role};

/// Each costs a run of the test.
const MAX_TRIED: usize = 3;

/// What shows of `a.b = c` or `a.b()` however its variables are renamed.
fn mark(node: Node<'_>) -> Option<(NodeKind, &str)> {
    let member = node.children().next().filter(|it| it.kind() == NodeKind::Member)?;
    let acts = matches!(node.kind(), NodeKind::Assignment | NodeKind::Call);
    Some((node.kind(), member.child(Role::Key).filter(|_| acts)?.word()))
}

/// The statements around `culprit` that are gone in `failing`, and that cure it when kept.
pub fn removed(trials: &mut Trials, culprit: Part, failing: &Version) -> Result<Vec<Part>> {
    let (chunks, node) = (trials.chunks, trials.chunks.node(culprit));
    if culprit.node == 0 {
        return Ok(Vec::new());
    }
    let mut outline = |version: &Version| {
        anyhow::Ok(Outline::parse(&trials.output(culprit.chunk, version)?, node.outline().goal()))
    };
    let (Ok(wrong), Ok(right)) = (outline(failing)?, outline(&failing.hiding([culprit]))?) else {
        return Ok(Vec::new());
    };
    let variables = |code: Node| {
        let variables = code.subtree().filter(|it| it.kind().is_variable());
        FxHashSet::from_iter(variables.filter_map(Node::binding).map(|it| it.id))
    };
    let used = variables(node);
    let is_gone = |statement: &Part| {
        let code = chunks.node(*statement);
        let count = |output: &Outline| output.nodes().filter(|it| mark(*it) == mark(code)).count();
        mark(code).is_some()
            && code.parent().kind() == NodeKind::ExpressionStatement
            && !code.contains(node)
            && !variables(code).is_disjoint(&used)
            && count(&wrong) < count(&right)
    };
    let statements = chunks.around(culprit).flat_map(|it| parts::expressions(chunks.node(it)));
    let mut removed = Vec::new();
    for statement in statements.map(|it| culprit.at(it)).filter(is_gone).take(MAX_TRIED) {
        if !failing.hidden.contains(&statement)
            && trials.passes(&failing.hiding([statement]), "a deleted statement kept")?
        {
            removed.push(statement);
        }
    }
    Ok(removed)
}
