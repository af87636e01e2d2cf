//! How the traces of an input and its output differ.

use std::collections::BTreeSet;

use similar::{ChangeTag, TextDiff};

use super::Builder;
use crate::assumption::Assumption;
use crate::case::{Case, Goal};
use crate::engine::Trace;
use crate::minifier::Family;
use crate::syntax;
use crate::verdict::FailureKind;

/// Lining up longer traces costs too much, so their lines are compared as sets.
const MAX_ALIGNED_BYTES: usize = 20_000;

/// The part of a trace that shows a failure of this kind.
pub(super) fn shown(trace: &Trace, kind: FailureKind) -> String {
    if kind == FailureKind::WrongBinding { trace.bindings.clone() } else { trace.to_string() }
}

/// The kind of difference, and the lines that only one of the two traces has.
pub(super) fn difference(
    builder: &Builder,
    case: &Case,
    minified: &str,
    [input, output]: [&Trace; 2],
) -> Option<(FailureKind, Vec<String>)> {
    let private = match input.bindings == output.bindings {
        true if (&input.log, &input.ending) == (&output.log, &output.ending) => return None,
        true => BTreeSet::new(),
        false => private_names(builder, case, minified),
    };
    // A bundler may also export from its entry what other chunks need.
    let is_added = |line: &str| {
        let start = &line[..line.find(" = ").unwrap_or_default()];
        case.goal == Goal::Graph && !input.bindings.contains(&format!("{start} = "))
    };
    let assumed = builder.assumptions(case);
    let has_exports = !assumed.contains(Assumption::EntryExportsUnused);
    // The engine ran it, but only oxc's parser could have said what it declares.
    let is_unread = input.bindings != output.bindings
        && case.goal == Goal::Script
        && syntax::top_level(minified).is_err();
    let owns_globals = assumed.contains(Assumption::PrivateTopLevel);
    let is_unknown = |line: &str| {
        is_unread && (line.starts_with("let ") || owns_globals && line.starts_with("global "))
    };
    let [before, after] = [input, output].map(|trace| {
        let is_public = |line: &&str| {
            (!line.starts_with("export ") || has_exports && !is_added(line))
                && !is_unknown(line)
                && !line.split(' ').nth(1).is_some_and(|name| private.contains(name))
        };
        trace.to_string()
            + &trace.bindings.split_inclusive('\n').filter(is_public).collect::<String>()
    });
    (before != after)
        .then(|| (kind(&input.to_string(), &output.to_string()), changed_lines(before, after)))
}

/// The top-level names that belong to the minifier. Any other global is still compared.
fn private_names(builder: &Builder, case: &Case, minified: &str) -> BTreeSet<String> {
    let declared = |text| syntax::global_names(text, case.goal);
    if builder.assumptions(case).contains(Assumption::PrivateTopLevel) {
        &declared(&case.source) | &declared(minified)
    } else if builder.family == Family::Esbuild {
        // It declares its helpers at the top level.
        &declared(minified) - &declared(&case.source)
    } else {
        BTreeSet::new()
    }
}

fn changed_lines(before: String, after: String) -> Vec<String> {
    if before.len().max(after.len()) > MAX_ALIGNED_BYTES {
        let [left, right] = [&before, &after].map(|text| BTreeSet::from_iter(text.lines()));
        return left.symmetric_difference(&right).map(|line| (*line).to_owned()).collect();
    }
    let diff = TextDiff::from_lines(&before, &after);
    let changes = diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal);
    changes.map(|change| format!("{}{change}", change.tag())).collect()
}

fn kind(expected: &str, actual: &str) -> FailureKind {
    if expected == actual {
        return FailureKind::WrongBinding;
    }
    // A throw is the same event whether it ends the program or is caught and logged.
    let is_throw = |line: &&str| line.starts_with("threw ") || line.contains("Error>");
    let shared =
        expected.lines().zip(actual.lines()).take_while(|(left, right)| left == right).count();
    let [left, right] = [expected, actual].map(|trace| trace.lines().nth(shared).filter(is_throw));
    let count = |trace: &str, line| trace.lines().filter(|other| *other == line).count();
    match (left, right) {
        (Some(_), Some(_)) => FailureKind::OtherThrow,
        // A lost or added line also moves a later throw.
        (Some(line), None) if count(expected, line) != count(actual, line) => {
            FailureKind::LostThrow
        }
        (None, Some(line)) if count(expected, line) != count(actual, line) => FailureKind::NewThrow,
        _ => FailureKind::WrongValue,
    }
}
