//! Which releases of a minifier have a bug.

use std::collections::BTreeMap;

use anyhow::Result;
use semver::Version;

use super::plan::Plan;
use super::pool::for_each_number;
use super::triage::Triager;
use crate::case::Case;
use crate::findings::Span;
use crate::minifier::{Subject, Unloadable};
use crate::verdict::{Kind, Verdict};

/// The first look is this many releases, evenly spread. It doubles while none of them is wrong.
const FIRST_PROBES: usize = 12;
const MAX_PROBES: usize = 200;

/// Whether each release that was tried is wrong. `None` is for one that cannot tell.
pub type Probes = BTreeMap<usize, Option<bool>>;

pub struct Bisection<'a> {
    pub plan: &'a Plan,
    pub releases: &'a [Version],
    pub case: &'a Case,
    /// How it is known to fail, if it is.
    pub kind: Option<Kind>,
    pub jobs: usize,
}

impl Bisection<'_> {
    /// `first` are releases to try whatever else is.
    pub fn run(&self, first: impl IntoIterator<Item = usize>) -> Result<Probes> {
        let mut probes = Probes::new();
        let mut wanted: Vec<usize> = first.into_iter().collect();
        loop {
            wanted.extend(next_probes(&probes, self.releases.len()));
            wanted.sort_unstable();
            wanted.dedup();
            if wanted.is_empty() {
                return Ok(probes);
            }
            let probe =
                |(): &mut (), task| Ok((wanted[task as usize], self.probe(wanted[task as usize])?));
            for_each_number(
                self.jobs,
                0..wanted.len() as u64,
                || Ok(()),
                probe,
                |(index, wrong)| {
                    probes.insert(index, wrong);
                    Ok(())
                },
            )?;
            anyhow::ensure!(!super::interrupted(), "interrupted");
            wanted.clear();
        }
    }

    fn probe(&self, index: usize) -> Result<Option<bool>> {
        let subject = Subject::release(self.plan.family, &self.releases[index])?;
        let mut triager = match Triager::new(self.plan, &subject) {
            Err(error) if error.is::<Unloadable>() => return Ok(None),
            triager => triager?,
        };
        Ok(is_wrong(&triager.examine(self.case.clone(), String::new())?.verdict, self.kind))
    }
}

/// A release that cannot read the program, or breaks in another way first, says nothing of the bug.
pub fn is_wrong(verdict: &Verdict, known: Option<Kind>) -> Option<bool> {
    match verdict {
        Verdict::Failed(failure) => match known {
            Some(kind) => (kind == failure.kind
                || (kind.is_behaviour() && failure.kind.is_behaviour()))
            .then_some(true),
            None => (failure.kind != Kind::RejectedInput).then_some(true),
        },
        Verdict::Skipped(..) => None,
        Verdict::Equivalent | Verdict::Assumed(_) => Some(false),
    }
}

fn next_probes(probes: &Probes, count: usize) -> Vec<usize> {
    let untried = |index: &usize| !probes.contains_key(index);
    let spread =
        |points: usize| (0..=points).map(move |point| point * (count - 1) / points).filter(untried);
    let answers: Vec<(usize, bool)> =
        probes.iter().filter_map(|(index, wrong)| Some((*index, (*wrong)?))).collect();
    let grids = std::iter::successors(Some(FIRST_PROBES), |points| {
        Some(points * 2).filter(|_| answers.iter().all(|(_, wrong)| !wrong))
    });
    if let Some(points) = grids
        .take_while(|points| *points <= MAX_PROBES)
        .find(|points| spread(*points).next().is_some())
    {
        return spread(points).collect();
    }
    // Beyond both ends the bug counts as absent, so a span's edges are always found.
    let edges = answers.iter().map(|&(index, wrong)| (index + 1, wrong));
    let marks: Vec<(usize, bool)> =
        [(0, false)].into_iter().chain(edges).chain([(count + 1, false)]).collect();
    let middle = |pair: &[(usize, bool)]| {
        let between: Vec<usize> = (pair[0].0..pair[1].0 - 1).filter(untried).collect();
        between.get(between.len() / 2).copied()
    };
    marks.windows(2).filter(|pair| pair[0].1 != pair[1].1).filter_map(middle).collect()
}

/// The runs of wrong releases among `answers`, which are oldest first.
pub fn spans<'a>(answers: impl Iterator<Item = (&'a Version, bool)>) -> Vec<Span> {
    let (mut spans, mut was_wrong) = (Vec::<Span>::new(), false);
    for (position, (version, wrong)) in answers.enumerate() {
        match spans.last_mut() {
            Some(open) if was_wrong && !wrong => open.fixed_in = Some(version.to_string()),
            _ if wrong && !was_wrong => spans.push(Span {
                first_bad: version.to_string(),
                since_oldest: position == 0,
                fixed_in: None,
            }),
            _ => {}
        }
        was_wrong = wrong;
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Searches releases 0.0.0 to 0.99.0, and returns the spans and the number of probes.
    fn search(truth: impl Fn(usize) -> Option<bool>) -> (Vec<String>, usize) {
        let releases: Vec<Version> = (0..100).map(|minor| Version::new(0, minor, 0)).collect();
        let mut probes = Probes::new();
        while let wanted @ [_, ..] = &next_probes(&probes, releases.len())[..] {
            probes.extend(wanted.iter().map(|&index| (index, truth(index))));
        }
        let answers =
            probes.iter().filter_map(|(index, wrong)| Some((&releases[*index], (*wrong)?)));
        (spans(answers).iter().map(ToString::to_string).collect(), probes.len())
    }

    #[test]
    fn a_bug_that_comes_and_goes_has_two_spans() {
        let (spans, probes) = search(|index| Some((20..41).contains(&index) || index >= 77));
        assert_eq!(spans, ["broken in 0.20.0, fixed in 0.41.0", "broken in 0.77.0, not fixed"]);
        assert!(probes < 25, "{probes}");
    }

    #[test]
    fn releases_that_cannot_run_are_passed_over() {
        let (spans, _) =
            search(|index| (index > 2 && !(48..53).contains(&index)).then_some(index < 50));
        assert_eq!(spans, ["wrong since 0.3.0 or earlier, fixed in 0.53.0"]);
    }

    #[test]
    fn a_bug_in_one_release_is_found() {
        assert_eq!(search(|index| Some(index == 43)).0, ["broken in 0.43.0, fixed in 0.44.0"]);
        assert_eq!(search(|_| Some(false)), (vec![], 100));
    }
}
