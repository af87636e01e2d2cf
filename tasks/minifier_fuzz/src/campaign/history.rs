//! The same cases on a range of releases: what each release broke, and what it fixed.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use anyhow::Result;
use semver::Version;
use xxhash_rust::xxh3::xxh3_64;

use super::bisect::{is_wrong, spans};
use super::plan::Plan;
use super::pool::{for_each_number, interrupted};
use super::source::Source;
use super::triage::Triager;
use crate::case::Case;
use crate::findings::{Span, Witness, features};
use crate::minifier::{Subject, Unloadable};
use crate::verdict::Oracle;

/// A bug, told from others by its witness and by the releases that it affects.
pub struct Episode {
    pub witness: Witness,
    pub spans: Vec<Span>,
    pub count: u64,
}

#[derive(Default)]
pub struct Sweep {
    /// The releases that ran, oldest first.
    pub ran: Vec<Version>,
    pub unloadable: Vec<Version>,
    pub outputs: u64,
    pub executed: u64,
    pub inconclusive: u64,
    pub episodes: Vec<Episode>,
}

pub struct History<'a> {
    pub plan: &'a Plan,
    pub source: &'a Source,
    pub numbers: Range<u64>,
    pub jobs: usize,
}

/// A case's number, and a hash of its output.
type Output = (u64, u64);
/// Whether each output was wrong.
type Known = HashMap<Output, Option<bool>>;

fn hash_output(triager: &mut Triager, case: &Case) -> Result<u64> {
    let output = triager.judge.minify(case, Oracle::Behaviour, triager.plan.patience)?;
    Ok(xxh3_64(output.unwrap_or_else(|failure| failure.detail).as_bytes()))
}

impl History<'_> {
    pub fn sweep(&self, releases: &[Version], mut progress: impl FnMut(&Version)) -> Result<Sweep> {
        let (mut sweep, mut known) = (Sweep::default(), Known::new());
        let mut witnesses = BTreeMap::<(String, String), (Witness, u64)>::new();
        let mut subjects = Vec::new();
        for version in releases.iter().take_while(|_| !interrupted()) {
            progress(version);
            let subject = Subject::release(self.plan.family, version)?;
            match subject.start() {
                Err(error) if error.is::<Unloadable>() => {
                    sweep.unloadable.push(version.clone());
                    continue;
                }
                started => drop(started?),
            }
            let plan = Plan { minifier: subject.to_string(), ..self.plan.clone() };
            if subjects.is_empty() {
                Triager::new(&plan, &subject)?.judge.pass_controls(plan.oracles(), plan.rigor())?;
            }
            let mut learnt = Known::new();
            for_each_number(
                self.jobs,
                self.numbers.clone(),
                || Triager::new(&plan, &subject),
                |triager, number| self.judge(triager, number, &known),
                |(key, wrong, reduced): (_, Option<bool>, Vec<Witness>)| {
                    sweep.outputs += 1;
                    sweep.executed += u64::from(!known.contains_key(&key));
                    learnt.insert(key, wrong);
                    sweep.inconclusive += u64::from(wrong.is_none());
                    for witness in reduced {
                        witnesses
                            .entry((witness.id(), witness.case.source.clone()))
                            .or_insert((witness, 0))
                            .1 += 1;
                    }
                    Ok(())
                },
            )?;
            known.extend(learnt);
            sweep.ran.push(version.clone());
            subjects.push(subject);
        }
        sweep.episodes =
            regroup(self.date(witnesses.into_values().collect(), &sweep.ran, &subjects)?);
        Ok(sweep)
    }

    /// Output that an earlier release gave is not run again. Each new wrong output is reduced,
    /// since it may show another bug.
    fn judge(
        &self,
        triager: &mut Triager,
        number: u64,
        known: &Known,
    ) -> Result<(Output, Option<bool>, Vec<Witness>)> {
        let Ok(case) = self.source.case(number) else { return Ok(((number, 0), None, Vec::new())) };
        let key = (number, hash_output(triager, &case)?);
        if let Some(&wrong) = known.get(&key) {
            return Ok((key, wrong, Vec::new()));
        }
        let examined = triager.examine(case, self.source.name(number))?;
        let wrong = is_wrong(&examined.verdict, None);
        let reduced = match examined.witness.filter(|_| wrong == Some(true)) {
            Some(witness) if self.plan.shrink => triager.shrink(&witness, &mut |_, _| false)?,
            witness => witness.into_iter().collect(),
        };
        Ok((key, wrong, reduced))
    }

    /// Tries every witness on every release. A whole program's history mixes all its bugs.
    fn date(
        &self,
        witnesses: Vec<(Witness, u64)>,
        releases: &[Version],
        subjects: &[Subject],
    ) -> Result<Vec<Episode>> {
        let plan = Plan { origin: super::Origin::Files, edits: false, ..self.plan.clone() };
        let mut answers = vec![Vec::new(); witnesses.len()];
        let mut known = Known::new();
        for (version, subject) in releases.iter().zip(subjects) {
            let mut learnt = Known::new();
            let judge = |triager: &mut Triager, index: u64| {
                let Witness { case, failure, .. } = &witnesses[index as usize].0;
                let key = (index, hash_output(triager, case)?);
                if let Some(&wrong) = known.get(&key) {
                    return Ok((key, wrong));
                }
                Ok((
                    key,
                    is_wrong(
                        &triager.examine(case.clone(), String::new())?.verdict,
                        Some(failure.kind),
                    ),
                ))
            };
            for_each_number(
                self.jobs,
                0..witnesses.len() as u64,
                || Triager::new(&plan, subject),
                judge,
                |(key, wrong)| {
                    learnt.insert(key, wrong);
                    answers[key.0 as usize].extend(wrong.map(|wrong| (version, wrong)));
                    Ok(())
                },
            )?;
            known.extend(learnt);
        }
        let episode = |((witness, count), answers): (_, Vec<_>)| Episode {
            witness,
            count,
            spans: spans(answers.into_iter()),
        };
        Ok(witnesses.into_iter().zip(answers).map(episode).collect())
    }
}

/// Witnesses with different histories are different bugs, however alike they look. With the
/// same history they are one if they have one id, or if they share a construct and both broke
/// and were fixed within the range: one release may well fix several.
fn regroup(mut episodes: Vec<Episode>) -> Vec<Episode> {
    episodes.sort_by(|left, right| left.witness.rank().cmp(&right.witness.rank()));
    let constructs =
        |episode: &Episode| features(&episode.witness.case.source, episode.witness.case.goal);
    let mut groups: Vec<(Episode, BTreeSet<String>)> = Vec::new();
    for episode in episodes {
        let (id, bounded) = (
            episode.witness.id(),
            episode.spans.iter().any(|span| !span.since_oldest && span.fixed_in.is_some()),
        );
        let same_bug = |(group, ids): &&mut (Episode, BTreeSet<String>)| {
            group.spans == episode.spans
                && (ids.contains(&id)
                    || (bounded && !constructs(group).is_disjoint(&constructs(&episode))))
        };
        match groups.iter_mut().find(same_bug) {
            Some((group, ids)) => {
                group.count += episode.count;
                ids.insert(id);
            }
            None => groups.push((episode, BTreeSet::from([id]))),
        }
    }
    groups.into_iter().map(|(episode, _)| episode).collect()
}
