//! Replacing spans of a text.

use std::ops::Range;

/// A span, and the text that takes its place.
pub type Change = (Range<usize>, String);

/// `source` after `changes`. Insertions at one place keep their order, and a change inside an
/// earlier one is left out.
pub fn spliced(source: &str, changes: impl IntoIterator<Item = Change>) -> String {
    let mut changes = Vec::from_iter(changes);
    changes.sort_by_key(|(span, _)| (span.start, !span.is_empty()));
    let (mut text, mut copied) = (String::with_capacity(source.len()), 0);
    for (span, new) in changes {
        if span.start >= copied {
            text.extend([&source[copied..span.start], &new]);
            copied = span.end;
        }
    }
    text + &source[copied..]
}
