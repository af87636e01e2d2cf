//! A title for a finding that nobody has named: what the minifier changed, and what that does.

use super::markdown::inline;
use crate::findings::Finding;
use crate::syntax::{Node, NodeKind, Outline, Role};
use crate::triage::{Stage, Witness};
use crate::verdict::{Failure, FailureKind};

/// Longer code is described and not quoted, since a cut could lose the part that matters.
const MAX_CODE: usize = 60;
/// Code of this length is quoted whole, as a change makes more sense in its context.
const CONTEXT: usize = 36;
const MAX_VALUE: usize = 24;
const MAX_MESSAGE: usize = 120;
const MAX_CONSTRUCTS: usize = 4;

impl Finding {
    pub fn title(&self) -> String {
        let Witness { case, failure, .. } = &self.witness;
        let generate = || describe(&case.source, case.goal, failure, self.witness.stage());
        self.marks.title.clone().unwrap_or_else(generate)
    }
}

fn describe(source: &str, goal: crate::case::Goal, failure: &Failure, stage: Stage) -> String {
    let [input, output] = [source, &failure.minified].map(|it| Outline::parse(it, goal).ok());
    let is_graph = goal == crate::case::Goal::Graph;
    let trees = input.as_ref().zip(output.as_ref());
    let change = trees
        .filter(|_| failure.kind.is_behaviour() && stage != Stage::Mangle && !is_graph)
        .and_then(|(input, output)| change(input.root(), output.root()));
    let effect = effect(failure);
    if let Some(change) = change {
        return format!("{change}, so the output {effect}");
    }
    let subject = match failure.kind {
        FailureKind::Crash | FailureKind::Hang | FailureKind::RejectedInput if is_graph => {
            "The bundler"
        }
        _ if is_graph => "The bundle",
        FailureKind::Crash | FailureKind::Hang | FailureKind::RejectedInput => "The minifier",
        _ if stage == Stage::Mangle => "Mangled output",
        _ => "The output",
    };
    let place = match (code(source).filter(|_| !is_graph), input.map(|it| constructs(&it))) {
        (Some(code), _) => format!(", for {code}"),
        (None, Some(names)) if !names.is_empty() => format!(", for code with {}", names.join(", ")),
        _ => String::new(),
    };
    format!("{subject} {effect}{place}")
}

fn one_line(text: &str) -> String {
    let words = Vec::from_iter(text.split_whitespace()).join(" ");
    words.chars().filter(|it| !it.is_control()).collect()
}

fn code(text: &str) -> Option<String> {
    let line = one_line(text);
    (!line.is_empty() && line.chars().count() <= MAX_CODE)
        .then(|| inline(line.trim_end_matches(';')))
}

/// `length` characters of `text`, from the one at `start`.
fn excerpt(text: &str, start: usize, length: usize) -> String {
    let part: String = text.chars().skip(start).take(length).collect();
    let dots = |is_cut| if is_cut { "..." } else { "" };
    let goes_on = text.chars().count() > start + length;
    inline(&one_line(&format!("{}{part}{}", dots(start > 0), dots(goes_on))))
}

fn effect(failure: &Failure) -> String {
    let (expected, actual) = (&failure.expected, &failure.actual);
    let shared = expected.lines().zip(actual.lines()).take_while(|(a, b)| a == b).count();
    let [wanted, got] = [expected, actual].map(|trace| trace.lines().nth(shared));
    let error = |line: Option<&str>| {
        let mut words = line.unwrap_or_default().split(|it: char| !it.is_ascii_alphanumeric());
        words.find(|it| it.ends_with("Error")).unwrap_or("an exception").to_owned()
    };
    // The lines before a message say how the process ended, and where.
    let is_message = |line: &&str| {
        !["killed by", "exit status", "panicked at"].iter().any(|it| line.contains(it))
    };
    let message = failure.detail.lines().find(is_message).or(failure.detail.lines().next());
    let with_message = |words: &str| match message {
        Some(message) => format!("{words} ({})", excerpt(message, 0, MAX_MESSAGE)),
        None => words.to_owned(),
    };
    match failure.kind {
        FailureKind::WrongValue if sorted_lines(expected) == sorted_lines(actual) => {
            "logs in another order".to_owned()
        }
        FailureKind::WrongValue if is_subsequence(actual, expected) => {
            contrast("logs", wanted, None)
        }
        FailureKind::WrongValue if is_subsequence(expected, actual) => contrast("logs", None, got),
        FailureKind::WrongValue => contrast("logs", wanted, got),
        FailureKind::WrongBinding if is_subsequence(actual, expected) => {
            contrast("leaves", wanted, None)
        }
        FailureKind::WrongBinding if is_subsequence(expected, actual) => {
            contrast("leaves", None, got)
        }
        FailureKind::WrongBinding => contrast("leaves", wanted, got),
        FailureKind::LostThrow => format!("no longer throws {}", error(wanted)),
        FailureKind::NewThrow => format!("throws {}", error(got)),
        FailureKind::OtherThrow => contrast("ends with", wanted, got),
        FailureKind::EndlessOutput => "never ends".to_owned(),
        FailureKind::InvalidOutput => with_message("is invalid"),
        FailureKind::RejectedInput => with_message("rejects valid input"),
        FailureKind::Crash => with_message("crashes"),
        FailureKind::Hang => "hangs".to_owned(),
        FailureKind::NewFreeName => with_message("leaves a name unbound"),
        FailureKind::Growth => "grows in a second pass".to_owned(),
        FailureKind::CapturedName => "captures a name".to_owned(),
        FailureKind::Nondeterminism => "varies between runs".to_owned(),
        FailureKind::StaleState => "depends on earlier inputs".to_owned(),
        FailureKind::NewerSyntax => with_message("has syntax newer than the target"),
        FailureKind::ChangedInterface => "has other imports or exports".to_owned(),
        FailureKind::BrokenSourceMap => with_message("has a wrong source map"),
    }
}

fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines = Vec::from_iter(text.lines());
    lines.sort_unstable();
    lines
}

fn is_subsequence(part: &str, whole: &str) -> bool {
    let mut lines = whole.lines();
    part.lines().all(|wanted| lines.any(|it| it == wanted))
}

/// Long values are quoted from just before their first difference.
fn contrast(verb: &str, wanted: Option<&str>, got: Option<&str>) -> String {
    match (wanted, got) {
        (Some(wanted), Some(got)) => {
            let shared = wanted.chars().zip(got.chars()).take_while(|(a, b)| a == b).count();
            let start = if shared + 6 > MAX_VALUE { shared - MAX_VALUE / 3 } else { 0 };
            let [wanted, got] = [wanted, got].map(|it| excerpt(it, start, MAX_VALUE));
            format!("{verb} {got} instead of {wanted}")
        }
        (Some(wanted), None) => format!("no longer {verb} {}", excerpt(wanted, 0, MAX_VALUE)),
        (None, got) => format!("also {verb} {}", excerpt(got.unwrap_or_default(), 0, MAX_VALUE)),
    }
}

/// Names the one place at which two trees differ, if that is short enough to quote.
fn change(before: Node, after: Node) -> Option<String> {
    let is_frame =
        matches!(before.kind(), NodeKind::Program | NodeKind::Block | NodeKind::FunctionBody);
    let goes_deeper = (is_frame || before.is_log() || before.text().len() > CONTEXT)
        && label(before) == label(after);
    if !goes_deeper {
        return replacement(text_of(&[before]), text_of(&[after]));
    }
    let (mut old, mut new) = (parts(before), parts(after));
    while old.last().zip(new.last()).is_some_and(|(a, b)| is_same(*a, *b)) {
        old.pop();
        new.pop();
    }
    let shared = old.iter().zip(&new).take_while(|(a, b)| is_same(**a, **b)).count();
    match (&old[shared..], &new[shared..]) {
        ([], _) => None,
        ([old], [new]) => change(*old, *new),
        (old, new) => replacement(text_of(old), text_of(new)),
    }
    .or_else(|| replacement(before.text(), after.text()))
}

fn replacement(before: &str, after: &str) -> Option<String> {
    match after.trim() {
        after if one_line(before) == one_line(after) => None,
        "" => Some(format!("{} is dropped", code(before)?)),
        _ => Some(format!("{} becomes {}", code(before)?, code(after)?)),
    }
}

fn text_of<'a>(nodes: &[Node<'a>]) -> &'a str {
    let ends = nodes.first().zip(nodes.last());
    let text = |(first, last): (&Node<'a>, &Node<'a>)| {
        first.outline().source().get(first.wrapped().start()..last.wrapped().end())
    };
    ends.and_then(text).unwrap_or_default()
}

/// The children, without the differences that every minifier makes: parentheses, and statements
/// joined by commas.
fn parts(node: Node<'_>) -> Vec<Node<'_>> {
    let is_plain_template = node.kind() == NodeKind::Template && node.child(Role::Value).is_none();
    let children = node.children().filter(|_| !is_plain_template).map(Node::bare);
    children
        .flat_map(|child| match child.kind() {
            NodeKind::ExpressionStatement => parts(child),
            NodeKind::Sequence if node.kind() == NodeKind::ExpressionStatement => parts(child),
            _ => vec![child],
        })
        .collect()
}

fn label(node: Node<'_>) -> (NodeKind, &str) {
    match (node.kind(), node.children().next()) {
        (NodeKind::Template, Some(text)) if node.child(Role::Value).is_none() => {
            (NodeKind::String, text.word())
        }
        (kind, _) => (kind, node.word()),
    }
}

fn is_same(left: Node, right: Node) -> bool {
    let (lefts, rights) = (parts(left), parts(right));
    label(left) == label(right)
        && lefts.len() == rights.len()
        && lefts.into_iter().zip(rights).all(|(left, right)| is_same(left, right))
}

/// Its operators, keywords and built-ins, the built-ins first.
fn constructs(input: &Outline) -> Vec<String> {
    use NodeKind::*;
    let name = |node: Node| match node.kind() {
        Reference if node.is_free() && node.word() != "console" => {
            Some((0, node.word().to_owned()))
        }
        Unary | Binary | Logical | Update => Some((1, node.word().to_owned())),
        kind @ (Class | Switch | Try | With | Yield | Await | Spread | For | ForIn | ForOf) => {
            Some((1, <&str>::from(kind).to_owned()))
        }
        _ => None,
    };
    let found = std::collections::BTreeSet::from_iter(input.nodes().filter_map(name));
    found.iter().take(MAX_CONSTRUCTS).map(|(_, name)| excerpt(name, 0, CONTEXT)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::case::Goal;
    use crate::verdict::FailureKind::*;
    use crate::verdict::Oracle;

    #[test]
    fn a_title_names_the_change_and_its_effect_wherever_they_are() {
        let filler = "function f(a) { return a + 'some long text that stays as it is'; }";
        let (late, folded) = (
            format!("{filler} f(1); console.log(Math.cbrt(-1));"),
            format!("{filler}f(1),console.log(NaN)"),
        );
        let (long, longer) = (format!("{}1]", "[0, ".repeat(9)), format!("{}2]", "[0, ".repeat(9)));
        for (kind, source, minified, traces, title) in [
            (
                WrongValue,
                &*late,
                &*folded,
                ["-1", "NaN"],
                "`Math.cbrt(-1)` becomes `NaN`, so the output logs `NaN` instead of `-1`",
            ),
            (
                LostThrow,
                "decodeURI('%');",
                "",
                ["threw <URIError>", ""],
                "`decodeURI('%')` is dropped, so the output no longer throws URIError",
            ),
            (
                WrongValue,
                "g(a)",
                "g(b)",
                [&long, &longer],
                "`g(a)` becomes `g(b)`, so the output logs `...[0, [0, 2]` instead of `...[0, [0, 1]`",
            ),
            (
                Hang,
                &format!("{filler} eval(0)"),
                "",
                ["", ""],
                "The minifier hangs, for code with `eval`, `+`",
            ),
        ] {
            let failure =
                Failure::new(kind, Oracle::Behaviour, "", minified).comparing(traces[0], traces[1]);
            assert_eq!(describe(source, Goal::Script, &failure, Stage::Compress), title);
        }
    }
}
