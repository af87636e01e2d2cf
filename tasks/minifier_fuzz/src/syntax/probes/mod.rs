//! Adds calls to a program so that `js/monitor.js` can see which assumptions a run breaks.
//!
//! A probe looks at values and at the language's rules. None reads the text of an error.

mod annotations;
mod functions;
mod names;
mod operations;

use std::cmp::Reverse;
use std::ops::Range;

use super::graph::Graph;
use super::outline::{Flag, Node, NodeKind, Outline, Role};
use crate::assumption::Assumption;
use crate::case::Goal;

/// Each looks at one node. Of two probes around the same text, the earlier one is outside.
const PROBES: &[fn(&mut Probes, Node)] = &[
    keep_grouping,
    statement,
    annotations::pure_call,
    annotations::effect,
    annotations::new_object,
    functions::made,
    functions::with_effects,
    names::reference,
    names::this,
    names::evaluation,
    operations::update,
    operations::member,
    operations::key,
    operations::argument,
    // It takes the operands apart, so nothing may be inside it.
    operations::operator,
];

pub fn instrument(source: &str, goal: Goal) -> Result<String, String> {
    if goal == Goal::Graph {
        let mut graph = Graph::parse(source);
        for file in &mut graph.files {
            let Some(goal) = file.goal() else { continue };
            // Node finds the names that CommonJS exports by reading its text, run or not.
            let comment = if file.text.starts_with("#!") { "//" } else { "" };
            let as_written = format!("\n;0 && function () {{ {comment}{}\n}};", file.text);
            file.text = instrument(&file.text, goal)?;
            file.text.extend((goal == Goal::CommonJs).then_some(as_written));
        }
        return Ok(graph.to_string());
    }
    let outline = Outline::parse(source, goal)?;
    let mut probes = Probes { changes: Vec::new(), annotated: annotations::annotated(&outline) };
    for node in outline.nodes() {
        PROBES.iter().for_each(|probe| probe(&mut probes, node));
    }
    probes.changes.sort_by_key(|change| (change.replaced.start, change.order));
    let (mut text, mut copied) = (String::new(), 0);
    for Change { replaced, text: new, .. } in probes.changes {
        text.extend([&source[copied..replaced.start], &new]);
        copied = replaced.end;
    }
    Ok(text + &source[copied..])
}

/// At one place, closers come first, innermost first; then statements; then openers, outermost first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Order {
    Close(Reverse<usize>, Reverse<usize>),
    Between,
    Open(Reverse<usize>, usize),
    /// It takes the place of the text that follows.
    Instead,
}

struct Change {
    replaced: Range<usize>,
    order: Order,
    text: String,
}

struct Probes {
    changes: Vec<Change>,
    /// The indices of the calls and functions that a comment declares pure.
    annotated: Vec<usize>,
}

impl Probes {
    fn wrap(&mut self, span: Range<usize>, before: impl Into<String>, after: impl Into<String>) {
        let (Range { start, end }, count) = (span, self.changes.len());
        let (open, close) =
            (Order::Open(Reverse(end), count), Order::Close(Reverse(start), Reverse(count)));
        self.changes.push(Change { replaced: start..start, order: open, text: before.into() });
        self.changes.push(Change { replaced: end..end, order: close, text: after.into() });
    }

    fn replace(&mut self, replaced: Range<usize>, text: impl Into<String>) {
        let order = if replaced.is_empty() { Order::Between } else { Order::Instead };
        self.changes.push(Change { replaced, order, text: text.into() });
    }

    /// Passes the value of `node` through a method of the monitor, with `rest` as further arguments.
    fn pass(&mut self, node: Node, method: &str, rest: &str) {
        self.wrap(node.span(), format!(" $monitor.{method}(("), format!("),{rest})"));
    }

    /// Makes `call` just before `node` is evaluated.
    fn precede(&mut self, node: Node, call: &str) {
        self.wrap(node.span(), format!(" $monitor.second({call},("), "))");
    }

    /// Adds a statement at the start of a list of statements, after its directives.
    fn prepend(&mut self, list: Node, statement: &str) {
        let mut statements = list.children_in(Role::Statement);
        let first = statements.find(|it| it.kind() != NodeKind::Directive);
        let at = first.map_or(list.end() - 1, Node::start);
        self.replace(at..at, format!(";{statement};"));
    }
}

fn note(assumption: Assumption) -> String {
    format!("$monitor.note('{assumption}')")
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// Wrapping part of an optional chain would end its short circuit early.
fn has_optional_link(node: Node) -> bool {
    matches!(node.kind(), NodeKind::Call | NodeKind::Member)
        && (node.is(Flag::Optional) || node.children().next().is_some_and(has_optional_link))
}

/// Probes are calls, which must not take the arguments of `new` or join the next line.
fn keep_grouping(probes: &mut Probes, node: Node) {
    use NodeKind::*;
    let ends_in_expression = node.kind() == Field
        || node.parent().kind() == Export && node.kind() == Declaration
        || node.kind() == ExportDefault && node.child(Role::Value).is_some()
        || node.is(Flag::Statement)
            && matches!(node.kind(), ExpressionStatement | Declaration | Return | Throw);
    if ends_in_expression && !node.text().ends_with(';') {
        probes.wrap(node.span(), "", ";");
    } else if let Some(callee) = node.child(Role::Callee).filter(|_| node.kind() == New) {
        probes.wrap(callee.span(), "(", ")");
    }
}

fn statement(probes: &mut Probes, node: Node) {
    match (node.parent().kind(), node.role()) {
        (NodeKind::With, Role::Value) => probes.precede(node, &note(Assumption::NoWithStatement)),
        (NodeKind::ForIn, Role::Value) => probes.pass(node, "enumerated", ""),
        (_, Role::Heritage) => probes.pass(node, "heritage", ""),
        (NodeKind::Try, Role::Body) => {
            let functions = node.children().filter(|it| it.kind() == NodeKind::FunctionDeclaration);
            let last_function = functions.last();
            if let Some(function) = last_function {
                probes.replace(function.end()..function.end(), "$early=0;");
            }
            let early = u8::from(last_function.is_some());
            let rethrow = "catch($error){throw $monitor.caught($error,$early)}}";
            probes.wrap(node.span(), format!("{{let $early={early};try"), rethrow);
        }
        _ => {}
    }
}
