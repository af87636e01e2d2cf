//! Finding the few items without which something does not happen.

use anyhow::{Result, bail};

/// More parts than this are no answer that a person can use, and point to an erratic test.
const MAX_NEEDED: usize = 6;

/// Whether the thing happens with just these items.
pub type Happens<'a, T> = dyn FnMut(&[T]) -> Result<bool> + 'a;

/// Only the likely ones of `all`, if they are few and it happens with them alone.
pub fn preferring<T: Copy>(
    all: Vec<T>,
    is_likely: impl Fn(&T) -> bool,
    happens: &mut Happens<T>,
) -> Result<Vec<T>> {
    let likely = Vec::from_iter(all.iter().copied().filter(is_likely));
    Ok(if 2 * likely.len() < all.len() && happens(&likely)? { likely } else { all })
}

/// Some of `candidates` with which it happens, and without any one of which it does not. It is
/// known to happen with them all.
///
/// Each round finds the shortest prefix with which it happens, whose last item must be needed.
/// `belongs_with` guesses which items are needed together, and only saves questions.
pub fn needed<T: Copy + Ord>(
    candidates: &[T],
    belongs_with: &dyn Fn(T, &[T]) -> Vec<T>,
    happens: &mut Happens<T>,
) -> Result<Vec<T>> {
    let (mut kept, mut candidates) = (Vec::new(), candidates.to_vec());
    loop {
        let (mut shortest, mut longest) = (usize::from(!kept.is_empty()), candidates.len());
        while shortest < longest {
            let middle = (shortest + longest) / 2;
            if happens(&[&kept, &candidates[..middle]].concat())? {
                longest = middle;
            } else {
                shortest = middle + 1;
            }
        }
        candidates.truncate(longest);
        let Some(item) = candidates.pop() else { break };
        kept.push(item);
        if happens(&kept)? {
            break;
        }
        if kept.len() == MAX_NEEDED {
            bail!("the test fails only when more than {MAX_NEEDED} parts are minified together");
        }
        let likely = belongs_with(item, &candidates);
        if !likely.is_empty() && happens(&[&kept[..], &likely].concat())? {
            candidates = likely;
        }
    }
    // An item that is found later may make an earlier one needless.
    for position in (0..kept.len().saturating_sub(1)).rev() {
        let others = [&kept[..position], &kept[position + 1..]].concat();
        if happens(&others)? {
            kept = others;
        }
    }
    kept.sort_unstable();
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What is found among 4,096 items when `wanted` are needed, and after how many questions.
    fn search(wanted: &[usize], near: usize) -> (Result<Vec<usize>>, usize) {
        let mut questions = 0;
        let belongs_with = |item: usize, others: &[usize]| {
            others.iter().copied().filter(|other| item - other <= near).collect()
        };
        let found = needed(&Vec::from_iter(0..4096), &belongs_with, &mut |items| {
            questions += 1;
            Ok(wanted.iter().all(|item| items.contains(item)))
        });
        (found, questions)
    }

    #[test]
    fn finds_what_is_needed_in_few_questions() {
        for (wanted, most) in
            [(&[][..], 13), (&[0], 14), (&[4095], 14), (&[7, 3000], 28), (&[2998, 3000], 20)]
        {
            let (found, questions) = search(wanted, 8);
            assert_eq!(found.unwrap(), wanted);
            assert!(questions <= most, "{wanted:?} took {questions}");
        }
    }

    #[test]
    fn gives_up_when_too_many_are_needed() {
        let (found, _) = search(&[1, 2, 3, 4, 5, 6, 7], 0);
        assert!(found.unwrap_err().to_string().contains("more than 6 parts"));
    }
}
