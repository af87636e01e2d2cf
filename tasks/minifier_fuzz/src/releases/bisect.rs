//! Which releases of a minifier have a bug.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::sync::Mutex;

use anyhow::{Result, ensure};
use semver::Version;
use xxhash_rust::xxh3::xxh3_64;

use crate::case::Case;
use crate::findings::Span;
use crate::minifier::{Family, MinifierSpec};
use crate::process::interrupted;
use crate::runner::{Job, Runner, in_order};
use crate::triage::{Plan, Triager};
use crate::verdict::{BadInput, FailureKind, is_wrong};

/// The first look is this many releases, evenly spread. It doubles while they all get it right.
const FIRST_PROBES: usize = 12;
const MAX_PROBES: usize = 200;
/// Each of its many releases takes tens of megabytes.
const MAX_SWC_PROBES: usize = 24;
/// A longer stretch between releases that cannot tell is taken to be more of the same.
const MAX_AMONG_UNTESTABLE: usize = 12;

/// Whether each release that was tried is wrong. `None` is for one that cannot tell.
type Probes = BTreeMap<usize, Option<bool>>;

/// A program whose history is wanted, and how to judge it.
pub struct Suspect {
    pub plan: Plan,
    pub case: Case,
    /// How it is known to fail, if it is.
    pub kind: Option<FailureKind>,
}

pub struct AffectedReleases {
    pub spans: Vec<Span>,
    pub tried: usize,
    /// The releases that were tried and could not tell.
    pub untestable: Vec<String>,
}

impl AffectedReleases {
    pub fn is_judged(&self) -> bool {
        self.untestable.len() < self.tried
    }
}

/// Whether each output of each case was wrong, so that releases which agree share one run.
#[derive(Default)]
pub(super) struct Outputs(Mutex<HashMap<(u64, u64), Option<bool>>>);

impl Outputs {
    /// The answer for case `number`, which `judge` gives only if the output is new.
    pub fn recall(
        &self,
        triager: &mut Triager,
        (number, case): (u64, &Case),
        judge: impl FnOnce(&mut Triager) -> Result<Option<bool>>,
    ) -> Result<Option<bool>> {
        // These verdicts rest on further calls to the minifier, not on one output.
        if triager.plan.invariants || triager.plan.edits {
            return judge(triager);
        }
        let output = triager.build(case)?;
        let key = (number, xxh3_64(output.unwrap_or_else(|it| format!("{it:?}")).as_bytes()));
        let known = self.0.lock().expect("no job panicked").get(&key).copied();
        let wrong = known.map_or_else(|| judge(triager), Ok)?;
        // Why a release cannot tell may have nothing to do with its output.
        if wrong.is_some() {
            self.0.lock().expect("no job panicked").insert(key, wrong);
        }
        Ok(wrong)
    }
}

/// `None` for a release that npm no longer has, or that does not run here.
pub(super) fn open_release(family: Family, version: &Version) -> Result<Option<MinifierSpec>> {
    match MinifierSpec::release(family, version).and_then(|it| it.start().map(|_| it)) {
        Err(error) if error.is::<BadInput>() => Ok(None),
        opened => opened.map(Some),
    }
}

/// Fetching and loading a release costs far more than a probe, so each is asked about every suspect.
pub struct Bisection<'a> {
    pub family: Family,
    pub releases: &'a [Version],
    pub suspects: &'a [Suspect],
    pub jobs: usize,
}

impl Bisection<'_> {
    /// A result for each suspect. `first` are releases to try whatever else is.
    pub fn run(
        &self,
        first: impl IntoIterator<Item = usize>,
        mut progress: impl FnMut(&Version),
    ) -> Result<Vec<AffectedReleases>> {
        let max_probes = if self.family == Family::Swc { MAX_SWC_PROBES } else { MAX_PROBES };
        let (mut probes, outputs) = (vec![Probes::new(); self.suspects.len()], Outputs::default());
        let mut wanted: BTreeSet<usize> = first.into_iter().collect();
        while !probes.is_empty() {
            wanted.extend(
                probes.iter().flat_map(|it| next_probes(it, self.releases.len(), max_probes)),
            );
            let round = Vec::from_iter(std::mem::take(&mut wanted));
            if round.is_empty() {
                break;
            }
            let probe = |(): &mut (), task: u64| {
                let index = round[task as usize];
                Ok(self.probe(&self.releases[index], &outputs)?.map(|answers| (index, answers)))
            };
            let keep = |(index, answers): (usize, Vec<Option<bool>>)| {
                progress(&self.releases[index]);
                for (probes, wrong) in probes.iter_mut().zip(answers) {
                    probes.insert(index, wrong);
                }
                Ok(())
            };
            in_order(self.jobs, round.len() as u64, || Ok(()), probe, keep)?;
            ensure!(!interrupted(), "interrupted");
        }
        Ok(probes.iter().map(|probes| date(probes, self.releases)).collect())
    }

    /// What one release says of each suspect, unless the user interrupts.
    fn probe(&self, version: &Version, outputs: &Outputs) -> Result<Option<Vec<Option<bool>>>> {
        let Some(minifier) = &open_release(self.family, version)? else {
            return Ok(Some(vec![None; self.suspects.len()]));
        };
        Runner { plan: &self.suspects[0].plan, minifier, jobs: 1 }.run_one(
            |Job { triager, .. }| {
                let ask = |(number, Suspect { plan, case, kind }): (u64, &Suspect)| {
                    triager.plan = Plan { minifier: minifier.to_string(), ..plan.clone() };
                    let wrong = outputs.recall(triager, (number, case), |triager| {
                        let verdict = triager.examine(case.clone(), "")?.verdict;
                        Ok(is_wrong(&verdict.expecting(*kind), *kind))
                    })?;
                    Ok(wrong
                        .filter(|wrong| *wrong || !self.family.does_less(version, &case.options)))
                };
                (0..).zip(self.suspects).map(ask).collect()
            },
        )
    }
}

fn next_probes(probes: &Probes, count: usize, max_probes: usize) -> Vec<usize> {
    let untried = |index: &usize| !probes.contains_key(index);
    let spread =
        |points: usize| (0..=points).map(move |point| point * (count - 1) / points).filter(untried);
    let answers: Vec<(usize, bool)> =
        probes.iter().filter_map(|(index, wrong)| Some((*index, (*wrong)?))).collect();
    let grids = std::iter::successors(Some(FIRST_PROBES), |points| {
        Some(points * 2).filter(|_| !answers.is_empty() && answers.iter().all(|(_, wrong)| !wrong))
    });
    if let Some(points) = grids
        .take_while(|points| *points <= max_probes)
        .find(|points| spread(*points).next().is_some())
    {
        return spread(points).collect();
    }
    // Beyond both ends the bug counts as absent, so a span's edges are always found.
    let edges = answers.iter().map(|&(index, wrong)| (index + 1, wrong));
    let marks: Vec<(usize, bool)> =
        [(0, false)].into_iter().chain(edges).chain([(count + 1, false)]).collect();
    let changes = marks.windows(2).filter(|pair| pair[0].1 != pair[1].1);
    changes.filter_map(|pair| next_in_gap(probes, pair[0].0..pair[1].0 - 1)).collect()
}

/// The release to try between two that differ. Any in `gap` that were tried could not tell.
fn next_in_gap(probes: &Probes, gap: Range<usize>) -> Option<usize> {
    let middle = |part: Range<usize>| (!part.is_empty()).then(|| part.start + part.len() / 2);
    let tried = || probes.range(gap.clone()).map(|(index, _)| *index);
    let (Some(first), Some(last)) = (tried().next(), tried().next_back()) else {
        return middle(gap);
    };
    let inner: Vec<usize> = (first..last).filter(|index| !probes.contains_key(index)).collect();
    let inner_middle = inner.get(inner.len() / 2).filter(|_| inner.len() <= MAX_AMONG_UNTESTABLE);
    middle(gap.start..first).or(middle(last + 1..gap.end)).or(inner_middle.copied())
}

fn date(probes: &Probes, releases: &[Version]) -> AffectedReleases {
    let (mut spans, mut untestable, mut was_wrong) = (Vec::<Span>::new(), Vec::new(), None);
    for (&index, &wrong) in probes {
        let version = releases[index].to_string();
        match (was_wrong, wrong, spans.last_mut()) {
            (_, None, _) => untestable.push(version),
            (Some(true), Some(false), Some(open)) => open.fixed_in = Some(version),
            (None | Some(false), Some(true), _) => spans.push(Span {
                first_bad: version,
                since_oldest: was_wrong.is_none(),
                fixed_in: None,
            }),
            _ => {}
        }
        was_wrong = wrong.or(was_wrong);
    }
    AffectedReleases { spans, tried: probes.len(), untestable }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Searches releases 0.0.0 to 0.99.0, and returns the spans and the number of probes.
    fn search(truth: impl Fn(usize) -> Option<bool>) -> (Vec<String>, usize) {
        let releases: Vec<Version> = (0..100).map(|minor| Version::new(0, minor, 0)).collect();
        let mut probes = Probes::new();
        while let wanted @ [_, ..] = &next_probes(&probes, releases.len(), MAX_PROBES)[..] {
            probes.extend(wanted.iter().map(|&index| (index, truth(index))));
        }
        let AffectedReleases { spans, tried, .. } = date(&probes, &releases);
        (spans.iter().map(ToString::to_string).collect(), tried)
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
    fn a_long_stretch_that_cannot_run_is_not_tried_one_by_one() {
        let (spans, probes) = search(|index| (index >= 70).then_some(true));
        assert_eq!(spans, ["wrong since 0.70.0 or earlier, not fixed"]);
        assert!(probes < 20, "{probes}");
        assert_eq!(search(|_| None), (vec![], FIRST_PROBES + 1));
    }

    #[test]
    fn a_change_between_two_releases_that_cannot_run_is_found() {
        let (spans, _) = search(|index| (index != 41 && index != 49).then_some(index >= 44));
        assert_eq!(spans, ["broken in 0.44.0, not fixed"]);
    }

    #[test]
    fn a_bug_in_one_release_is_found() {
        assert_eq!(search(|index| Some(index == 43)).0, ["broken in 0.43.0, fixed in 0.44.0"]);
        assert_eq!(search(|_| Some(false)), (vec![], 100));
    }
}
