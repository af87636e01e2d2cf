//! One stored witness and its cure, as they stand on the build that a run tests.

use std::sync::{Arc, OnceLock};

use anyhow::Result;

use super::Finding;
use crate::cure::{Cure, Experiments, Parsed, Pattern, Reach};
use crate::minifier::{Branch, Family, MinifierSpec};
use crate::triage::{Triager, Witness};
use crate::verdict::{BadInput, Verdict, is_wrong};

/// A bug that a failure may be.
pub struct Candidate {
    pub finding: Arc<Finding>,
    /// Whether the finding is one that the binary carries, and not one of the store.
    pub is_carried: bool,
    pub witness: Witness,
    pub pattern: Option<Pattern>,
    /// What its conditions may be on this build.
    pub branches: Vec<Branch>,
    /// Whether it has to be diagnosed on this build before a failure can be called new.
    pub is_stale: bool,
    base: Option<MinifierSpec>,
    live: OnceLock<Option<Live>>,
}

/// What is known of a witness that fails on this build.
pub struct Live {
    /// The branches that make it pass here, and the numbers of the edits that do.
    pub branches: Vec<Branch>,
    pub edits: Vec<usize>,
    /// Other builds, and whether it fails on each.
    pub releases: Vec<(MinifierSpec, bool)>,
}

impl Live {
    /// Whether a program that only comes near its form may be this bug. Without a release, nothing
    /// tells a new bug from this one.
    pub fn allows_guesses(&self, triager: &Triager) -> bool {
        MinifierSpec::is_release(&triager.plan.minifier)
            || self.releases.iter().any(|(_, has_the_bug)| *has_the_bug)
    }
}

impl Candidate {
    /// `base` is the build that the user compares this one with.
    pub fn new(
        triager: &Triager,
        finding: &Arc<Finding>,
        witness: Witness,
        is_carried: bool,
        base: Option<&MinifierSpec>,
    ) -> Result<Self> {
        let cure = witness.cure.as_ref();
        let pattern = cure.and_then(|it| Some(Pattern::new(&witness.case, it.form.as_ref()?)));
        let (mut branches, mut is_stale) = (Vec::new(), cure.is_none());
        if let Some(switches) = triager.switches()? {
            let conditions = cure.and_then(|it| it.conditions.as_ref());
            let found =
                Vec::from_iter(conditions.into_iter().flatten().map(|it| switches.find(it)));
            is_stale |= conditions.is_none() || found.iter().any(Vec::is_empty);
            branches = found.concat();
        }
        let (finding, base, live) = (Arc::clone(finding), base.cloned(), OnceLock::new());
        let is_stale = is_stale && witness.reduced && witness.failure.kind.is_of_the_text();
        Ok(Self { finding, is_carried, witness, pattern, branches, is_stale, base, live })
    }

    /// The same with the cure that it has on this build, if that is news. Its conditions are
    /// looked for only if one of `suspects`, which cure a new witness, cures this one too.
    pub fn diagnosed(&self, triager: &mut Triager, suspects: &[Branch]) -> Result<Option<Self>> {
        let Witness { case, failure, cure, .. } = &self.witness;
        if cure.is_some() && suspects.is_empty() {
            return Ok(None);
        }
        let (mut witness, mut is_related) = (self.witness.clone(), false);
        let is_failing = fails(triager, &witness)?;
        let taken = if is_failing { triager.branches(case)? } else { Vec::new() };
        for suspect in suspects.iter().filter(|it| taken.contains(&it.opposite())) {
            is_related |=
                triager.trial(case, failure).ask(case, &[*suspect])? == Verdict::Equivalent;
        }
        if is_related {
            witness = triager.diagnose_again(&witness)?;
        } else if is_failing && cure.is_some() {
            return Ok(None);
        } else if is_failing {
            witness.cure = Some(Cure { conditions: None, form: triager.find_form(&witness)? });
        }
        let new = Self::new(triager, &self.finding, witness, self.is_carried, self.base.as_ref())?;
        Ok(Some(Self { is_stale: new.is_stale && is_failing && !is_related, ..new }))
    }

    /// `None` if it is fixed here, or if the release that has it cannot be had to compare with.
    pub fn live(&self, triager: &mut Triager) -> Result<Option<&Live>> {
        if self.live.get().is_none() {
            let _ = self.live.set(self.examine(triager)?);
        }
        Ok(self.live.get().and_then(Option::as_ref))
    }

    fn examine(&self, triager: &mut Triager) -> Result<Option<Live>> {
        // A variant that outlives the main witness is another bug.
        if !fails(triager, &self.finding.witness)? || !fails(triager, &self.witness)? {
            return Ok(None);
        }
        let Witness { case, failure, .. } = &self.witness;
        let (mut trial, parsed) = (triager.trial(case, failure), Parsed::new(case));
        let (mut branches, mut edits) = (Vec::new(), Vec::new());
        if let Some(switches) = triager.switches()? {
            for &branch in &self.branches {
                let cures = trial.ask(case, &[branch])? == Verdict::Equivalent
                    && !switches.is_common_under(case, branch.opposite())?;
                branches.extend(cures.then_some(branch));
            }
        }
        if let Some(pattern) = &self.pattern {
            for number in 0..pattern.edit_count() {
                let edited = parsed.edited(&pattern.sites(&parsed, number, Reach::Form));
                edits.extend(trial.is_cured(&edited)?.then_some(number));
            }
        }
        Ok(self.releases(triager)?.map(|releases| Live { branches, edits, releases }))
    }

    /// Builds to hold a failure against, up to the first on which the witness fails. What `replay`
    /// has recorded plays no part: a build can have this bug and a new one.
    fn releases(&self, triager: &Triager) -> Result<Option<Vec<(MinifierSpec, bool)>>> {
        let (own, recorded) = (&triager.minifier, &self.witness.minifier);
        let is_release = MinifierSpec::is_release(recorded);
        // These builds never change, so no bug has come into them since.
        let is_settled = own.is_embedded() || is_release && *recorded == own.to_string();
        let mut names = Vec::new();
        if !is_settled {
            names.extend((own.family == Family::Oxc).then(|| MinifierSpec::EMBEDDED.to_string()));
            names.extend((is_release && !names.contains(recorded)).then(|| recorded.clone()));
            // The later of two says more, unless it is later than this build too.
            let distance = |name: &String| {
                let version = MinifierSpec::version_in(name);
                (version > own.version(), std::cmp::Reverse(version))
            };
            names.sort_by_cached_key(distance);
        }
        let resolved = names.iter().map(|name| MinifierSpec::resolve(name).ok());
        let (mut releases, mut is_missing) = (Vec::new(), false);
        for other in self.base.clone().map(Some).into_iter().chain(resolved) {
            let Some(mut there) = other.as_ref().map(|it| on(triager, it)).transpose()?.flatten()
            else {
                is_missing = true;
                continue;
            };
            let is_failing = fails(&mut there, &self.witness)?;
            releases.push((there.minifier, is_failing));
            if is_failing {
                return Ok(Some(releases));
            }
        }
        Ok((!is_missing).then_some(releases))
    }
}

/// `None` if `other` does not start.
pub fn on(triager: &Triager, other: &MinifierSpec) -> Result<Option<Triager>> {
    match triager.on(other) {
        Err(error) if error.is::<BadInput>() => Ok(None),
        started => started.map(Some),
    }
}

fn fails(triager: &mut Triager, Witness { case, failure, .. }: &Witness) -> Result<bool> {
    Ok(is_wrong(&triager.ask_again(failure, case)?, Some(failure.kind)) == Some(true))
}
