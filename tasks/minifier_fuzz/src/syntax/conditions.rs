//! The conditions of a JavaScript file, and that file with a switch around each.

use std::ops::Range;

use super::{Flag, Node, NodeKind, Outline, Role};
use crate::case::Goal;

pub struct FoundCondition {
    pub span: Range<usize>,
    pub line: usize,
    pub function: String,
}

/// Condition number `first` and each later one becomes `$switch(NUMBER, CONDITION)`. Lines stay.
pub fn add_switches(
    source: &str,
    goal: Goal,
    first: usize,
) -> Result<(String, Vec<FoundCondition>), String> {
    let outline = Outline::parse(source, goal)?;
    let (mut found, mut insertions) = (Vec::new(), Vec::new());
    let (mut line, mut counted) = (1, 0);
    for node in outline.nodes().filter(|node| is_condition(*node)) {
        let Some(function) = function_name(node) else { continue };
        line += source[counted..node.start()].matches('\n').count();
        counted = node.start();
        insertions.push((node.start(), format!(" $switch({}, ", first + found.len())));
        insertions.push((node.end(), ")".to_owned()));
        found.push(FoundCondition { span: node.span(), line, function });
    }
    insertions.sort_by_key(|(at, _)| *at);
    let (mut text, mut copied) = (String::with_capacity(2 * source.len()), 0);
    for (at, inserted) in &insertions {
        text.extend([&source[copied..*at], inserted]);
        copied = *at;
    }
    Ok((text + &source[copied..], found))
}

/// A test, an operand of `&&` or `||`, or a yes-or-no answer that is returned or kept.
fn is_condition(node: Node) -> bool {
    use NodeKind::*;
    let has_parts = matches!(node.kind(), Parenthesized | Sequence | Conditional)
        || node.kind() == Logical && node.word() != "??"
        || node.word() == "!" && node.kind() == Unary && has_logic(node);
    if !node.is(Flag::Expression) || has_parts || node.kind().is_literal() {
        return false;
    }
    let (place, parent) = (node.wrapped(), node.wrapped().parent());
    let is_answer = match node.kind() {
        Unary => node.word() == "!",
        Binary => {
            ["=", "<", ">", "in"].iter().any(|it| node.word().contains(it))
                && !["<<", ">>"].iter().any(|it| node.word().contains(it))
        }
        _ => false,
    };
    match (parent.kind(), place.role()) {
        (If | While | DoWhile | For | Conditional, Role::Test) => true,
        (Logical, _) => parent.word() != "??" && (is_answer || !is_kept_value(place)),
        (Return | Declarator | Assignment, Role::Value) | (Arrow, Role::Body) => is_answer,
        _ => false,
    }
}

fn has_logic(negation: Node) -> bool {
    negation.children().any(|it| it.bare().kind() == NodeKind::Logical)
}

/// The last operand of `a || b` is a value and no question, unless it is tested or returned.
fn is_kept_value(operand: Node) -> bool {
    let mut whole = operand;
    while whole.parent().kind() == NodeKind::Logical {
        if whole.parent().children().next() == Some(whole) {
            return false;
        }
        whole = whole.parent().wrapped();
    }
    let is_asked =
        matches!(whole.parent().kind(), NodeKind::Return | NodeKind::Arrow | NodeKind::Unary);
    whole.role() != Role::Test && !is_asked
}

/// What people call the nearest function around `node` that they can call anything.
fn function_name(node: Node) -> Option<String> {
    let functions = || std::iter::successors(node.function(), |it| it.function());
    let is_word = |it: &Node| matches!(it.kind(), NodeKind::Reference | NodeKind::String);
    let own_name = |function: Node| {
        let holder = function.wrapped().parent();
        let named = function.child(Role::Name).or(function.child(Role::Key));
        let given = holder.child(Role::Target).or(holder.child(Role::Key));
        named.or(given).map(|it| it.text().to_owned())
    };
    // Terser's rules are passed to a call that says what they are for.
    let purpose = |function: Node| {
        let call = Some(function.wrapped().parent()).filter(|it| it.kind() == NodeKind::Call)?;
        let callee = call.child(Role::Callee).filter(|it| it.text().len() < 60)?;
        let subject = call.child(Role::Item).filter(is_word)?;
        Some(format!("{}({})", callee.text(), subject.text()))
    };
    let name = functions().find_map(|it| own_name(it).or_else(|| purpose(it)));
    functions().next().map(|_| name.unwrap_or_else(|| "(anonymous)".to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_question_gets_a_switch_and_values_get_none() {
        let source = "if (top) {}\nrule(Node, function (a) {\n\
            if (a.b && !(c || true)) return d === 1;\n\
            const e = f || [], g = () => h(), i = !j;\n\
            return k ? l : m && n();\n});";
        let (text, found) = add_switches(source, Goal::Script, 5).unwrap();
        let listed = found.iter().map(|it| format!("{} {}", it.line, &source[it.span.clone()]));
        assert_eq!(
            Vec::from_iter(listed),
            ["3 a.b", "3 c", "3 d === 1", "4 f", "4 !j", "5 k", "5 m"]
        );
        assert!(found.iter().all(|it| it.function == "rule(Node)"));
        assert!(text.contains("if ( $switch(5, a.b) && !( $switch(6, c) || true))"), "{text}");
        assert_eq!(text.lines().count(), source.lines().count());
    }
}
