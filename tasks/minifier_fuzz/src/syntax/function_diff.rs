//! Matching the functions of two programs by their fingerprints.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::FunctionPrint;

/// `removed` is from the old program, and the rest from the new one.
#[derive(Default)]
pub struct FunctionChanges<'a> {
    pub added: Vec<&'a FunctionPrint>,
    pub removed: Vec<&'a FunctionPrint>,
    pub changed: Vec<&'a FunctionPrint>,
    pub moved: Vec<&'a FunctionPrint>,
}

pub fn compare_functions<'a>(
    old: &'a [FunctionPrint],
    new: &'a [FunctionPrint],
) -> FunctionChanges<'a> {
    let hashes = |functions: &[FunctionPrint]| {
        functions.iter().map(|function| function.hash).collect::<Vec<_>>()
    };
    let mut changes = FunctionChanges::default();
    for step in capture_diff_slices(Algorithm::Patience, &hashes(old), &hashes(new)) {
        if !matches!(step, DiffOp::Equal { .. }) {
            changes.removed.extend(&old[step.old_range()]);
            changes.added.extend(&new[step.new_range()]);
        }
    }
    changes.moved = take_pairs(&mut changes.removed, &mut changes.added, |function| function.hash);
    changes.changed =
        take_pairs(&mut changes.removed, &mut changes.added, |function| function.name.as_str());
    changes
}

/// Takes functions with equal keys out of both lists, and returns the new one of each pair.
fn take_pairs<'a, Key: Eq + Hash>(
    removed: &mut Vec<&'a FunctionPrint>,
    added: &mut Vec<&'a FunctionPrint>,
    key: impl Fn(&'a FunctionPrint) -> Key,
) -> Vec<&'a FunctionPrint> {
    let mut unpaired = HashMap::<Key, VecDeque<usize>>::new();
    for (index, function) in removed.iter().enumerate() {
        unpaired.entry(key(function)).or_default().push_back(index);
    }
    let paired = added
        .extract_if(.., |function| {
            unpaired.get_mut(&key(function)).and_then(VecDeque::pop_front).is_some()
        })
        .collect();
    let mut left: Vec<usize> = unpaired.into_values().flatten().collect();
    left.sort_unstable();
    *removed = left.into_iter().map(|index| removed[index]).collect();
    paired
}
