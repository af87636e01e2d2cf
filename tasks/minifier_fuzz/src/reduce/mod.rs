//! Shrinking text while a predicate holds.
//!
//! Every pass edits the text by spans, so no candidate goes through a printer under test. A
//! candidate is kept only if it weighs less, which ends the search and pushes different witnesses
//! of one bug towards one text.

mod calls;
mod delete;
mod edit;
mod graph;
mod hoist;
mod inline;
mod json;
mod literals;
mod normalise;
mod print;
mod rename;
mod search;
#[cfg(test)]
mod tests;
mod unparsed;
mod weight;

use std::cell::Cell;

pub use self::delete::in_chunks;
use self::search::Search;
use crate::case::Goal;
use crate::syntax::Node;

/// Tries candidates at one node and returns at the first that is kept.
type Pass = fn(&mut Search, Node) -> bool;

const COARSE_STAGES: usize = 2;

/// A stage runs once those before it are stuck, so the passes that remove most per call come first
/// and those that only unify spelling see a tiny program.
const STAGES: &[&[Pass]] = &[
    &[delete::comments, delete::unused_declarations, delete::statements, hoist::inner_statements],
    &[
        hoist::log_alone,
        literals::zero,
        hoist::operand,
        delete::items,
        delete::clause,
        calls::log_for_effect,
    ],
    &[
        inline::variable,
        normalise::global_variable,
        calls::inline,
        calls::drop_parameter,
        hoist::log_operand,
        hoist::header,
        hoist::from_pattern,
        inline::first_assignment,
        inline::only_property,
        delete::modifier,
        literals::constant,
    ],
    &[
        hoist::descendant,
        calls::log_inside_value,
        calls::declare_function,
        calls::method_to_function,
        inline::other_variable,
        normalise::statement,
        normalise::operator,
        normalise::expression,
        normalise::coercion,
        normalise::passing_on,
        normalise::spread,
        normalise::key,
        normalise::computed_keys,
        normalise::method,
        normalise::property_name,
        literals::number,
        literals::text,
    ],
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Answer {
    Keep,
    Reject,
    /// Rejects this candidate and ends the reduction.
    Stop,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Effort {
    /// Each coarse pass gets one turn at each node, which takes several times fewer candidates.
    Rough,
    /// Until no pass gets any further.
    Full,
}

#[cfg(test)]
pub fn reduce(source: &str, goal: Goal, interesting: &mut dyn FnMut(&str) -> bool) -> String {
    reduce_until(source, goal, Effort::Full, &mut |text| {
        if interesting(text) { Answer::Keep } else { Answer::Reject }
    })
}

/// Shrinks `source`, which `judge` would keep. Each candidate that it keeps becomes the best so
/// far, and the last one is the result.
pub fn reduce_until(
    source: &str,
    goal: Goal,
    effort: Effort,
    judge: &mut dyn FnMut(&str) -> Answer,
) -> String {
    match (goal, effort) {
        (Goal::Graph, _) => graph::reduce(source, judge),
        (_, Effort::Full) => reduce_by(STAGES, source, goal, judge),
        (_, Effort::Rough) => with_search(source, goal, judge, |search| {
            for passes in &STAGES[..COARSE_STAGES] {
                sweep(search, passes);
            }
        }),
    }
}

/// Names and layout are tidied only after all of [`STAGES`].
fn reduce_by(
    stages: &[&[Pass]],
    source: &str,
    goal: Goal,
    judge: &mut dyn FnMut(&str) -> Answer,
) -> String {
    with_search(source, goal, judge, |search| {
        while run_stages(search, stages) && search.forget_failed_edits() {}
        if stages.len() == STAGES.len() {
            literals::number_empty_logs(search);
            print::drop_parentheses(search);
            rename::canonically(search);
            print::readably(search);
        }
    })
}

fn with_search(
    source: &str,
    goal: Goal,
    judge: &mut dyn FnMut(&str) -> Answer,
    run: impl FnOnce(&mut Search),
) -> String {
    let stopped = Cell::new(false);
    let interesting = &mut |text: &str| {
        let answer = if stopped.get() { Answer::Stop } else { judge(text) };
        stopped.set(answer == Answer::Stop);
        answer == Answer::Keep
    };
    let mut text = source.to_owned();
    let mut outline = search::read(&text, goal);
    if outline.is_none() {
        text = unparsed::reduce(text, interesting);
        outline = search::read(&text, goal);
    }
    let Some(outline) = outline else { return text };
    let mut search = Search::new(outline, interesting, &stopped);
    run(&mut search);
    search.best().source().to_owned()
}

/// Returns whether anything was kept.
fn run_stages(search: &mut Search, stages: &[&[Pass]]) -> bool {
    let (mut stage, mut progressed) = (0, false);
    while let Some(passes) = stages.get(stage) {
        let kept = sweep(search, passes);
        progressed |= kept;
        stage = if kept { 0 } else { stage + 1 };
    }
    progressed
}

/// Visits parents before children and later siblings first, so that uses go before declarations
/// and an edit seldom moves the nodes still to come.
fn sweep(search: &mut Search, passes: &[Pass]) -> bool {
    let (mut position, mut progressed) = (Some(0), false);
    while let Some(index) = position.filter(|_| !search.stopped.get()) {
        let outline = search.best();
        let node = outline.node(index);
        if passes.iter().any(|pass| pass(search, node)) {
            progressed = true;
        } else {
            position = next_to_visit(node).map(Node::index);
        }
    }
    progressed
}

fn next_to_visit(node: Node) -> Option<Node> {
    node.children().last().or_else(|| {
        let mut path = std::iter::once(node).chain(node.ancestors());
        let later = path.find(|node| node.index() > node.parent().index() + 1)?;
        let before = node.outline().node(later.index() - 1);
        std::iter::once(before).chain(before.ancestors()).find(|it| it.parent() == later.parent())
    })
}
