//! Marking each statement, to learn how much of a program runs.

use super::outline::{Flag, NodeKind, Outline, Role};
use crate::case::Goal;

/// `source` with a call of `counter`, with a number of its own, before each statement and in each
/// arrow function that has none. Also says how many there are.
pub fn count_statements(
    source: &str,
    goal: Goal,
    counter: &str,
) -> Result<(String, usize), String> {
    use NodeKind::*;
    let outline = Outline::parse(source, goal)?;
    let (mut insertions, mut count) = (Vec::new(), 0);
    for node in outline.nodes() {
        let is_statement = node.is(Flag::Statement)
            && !matches!(node.kind(), Block | Empty | FunctionDeclaration | Import)
            && node.parent().kind() != Labeled;
        let (before, after) = match node.role() {
            Role::Statement if is_statement => (format!(";{counter}({count});"), ""),
            _ if is_statement => (format!("{{{counter}({count});"), "}"),
            Role::Body if node.is(Flag::Expression) => (format!("({counter}({count}),"), ")"),
            _ => continue,
        };
        count += 1;
        // At one place, what ends goes first, from the inside out.
        insertions.push((node.start(), count as isize, before));
        insertions.push((node.end(), -(count as isize), after.to_owned()));
    }
    insertions.sort_unstable();
    let (mut text, mut copied) = (std::string::String::new(), 0);
    for (position, _, inserted) in insertions {
        text += &source[copied..position];
        text += &inserted;
        copied = position;
    }
    Ok((text + &source[copied..], count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_keep_the_shape_of_the_program() {
        let marked = count_statements(
            "'use strict'\nL: for (;;) if (a) f = () => b\nelse continue L",
            Goal::Script,
            "c",
        );
        let expected = "'use strict'\n;c(0);L: for (;;) {c(1);if (a) {c(2);f = () => (c(3),b)}\nelse {c(4);continue L}}";
        assert_eq!(marked, Ok((expected.to_owned(), 5)));
    }
}
