//! What it means that a finding's witness passes on a build: is the bug gone, and all of it?

use anyhow::Result;

use crate::cure::{Parsed, Pattern, Reach};
use crate::findings::Finding;
use crate::minifier::{Family, MinifierSpec};
use crate::mutate::Mutator;
use crate::process::interrupted;
use crate::triage::{Origin, Plan, RightOutput, Triager, Witness};
use crate::verdict::{Verdict, is_wrong};

/// How many stacks of edits follow the single ones.
const STACKS: u64 = 300;
/// A command is started for each program.
const MOST_RELATIVES_FOR_A_COMMAND: u64 = 500;

pub enum Fix {
    /// The bug came with a later release.
    NotYetBroken,
    /// With the witness's output, if the fix is this local build's own.
    Whole(Option<RightOutput>),
    /// This program still fails, and the finding's cure makes it pass.
    Incomplete(Box<Witness>),
    /// This variant of the finding still fails, for a reason of its own.
    AnotherBug(Box<Witness>),
}

/// The release that a local build says it follows, if that can be had.
pub fn followed_release(local: &MinifierSpec) -> Option<MinifierSpec> {
    let version = local.version().filter(|_| !MinifierSpec::is_release(&local.to_string()))?;
    let embedded = Some(MinifierSpec::EMBEDDED)
        .filter(|it| it.family == local.family && it.version().as_ref() == Some(&version));
    embedded.or_else(|| MinifierSpec::release(local.family, &version).ok())
}

/// For a `finding` whose main witness passes on the minifier of `triager`.
pub fn assess(
    triager: &mut Triager,
    finding: &Finding,
    followed: Option<&MinifierSpec>,
) -> Result<Fix> {
    let (witness, is_local) = (&finding.witness, !MinifierSpec::is_release(&triager.plan.minifier));
    let followed = followed.filter(|it| it.is_oxc_crates() || !witness.needs_oxc_crates());
    let was_failing = followed.map(|it| fails_on(triager, it, witness)).transpose()?;
    let is_older = triager
        .minifier
        .version()
        .zip(finding.first_failure())
        .is_some_and(|(own, first)| own < first);
    match was_failing {
        Some(false) | None if is_older => return Ok(Fix::NotYetBroken),
        Some(false) => return Ok(Fix::Whole(None)),
        _ => {}
    }
    let release =
        |name: &str| MinifierSpec::is_release(name).then(|| MinifierSpec::resolve(name).ok())?;
    let later = finding
        .fixed_by()
        .filter(|_| is_local)
        .and_then(|it| MinifierSpec::release(witness.family, &it).ok());
    let buggy =
        is_local.then(|| followed.cloned().or_else(|| release(finding.newest_failing()))).flatten();
    let mut search = FixCheck { witness: witness.clone(), buggy, later };
    if let Some(buggy) = &search.buggy
        && witness.cure.as_ref().is_none_or(|it| it.conditions.is_none())
    {
        search.witness = triager.on(buggy)?.diagnose_again(witness)?;
    }
    for variant in &finding.variants {
        let again = triager.replay(variant, false)?;
        if let Some(again) = again
            .witness
            .filter(|_| is_wrong(&again.verdict, Some(variant.failure.kind)) == Some(true))
            && !search.outlives_the_real_fix(triager, &again)?
        {
            return Ok(match is_local && search.has_the_cause(triager, &again)? {
                true => Fix::Incomplete(Box::new(again)),
                false => Fix::AnotherBug(Box::new(again)),
            });
        }
    }
    if !is_local {
        return Ok(Fix::Whole(None));
    }
    if let Some(relative) = search.failing_relative(triager)? {
        return Ok(Fix::Incomplete(Box::new(relative)));
    }
    let minifier = triager.plan.minifier.clone();
    Ok(Fix::Whole(
        triager.build(&witness.case)?.ok().map(|minified| RightOutput { minifier, minified }),
    ))
}

pub fn fails_on(triager: &Triager, other: &MinifierSpec, witness: &Witness) -> Result<bool> {
    Ok(triager.on(other)?.replay(witness, false)?.verdict.failure().is_some())
}

struct FixCheck {
    /// The finding's main witness, with its cure.
    witness: Witness,
    /// A release that has the bug, and one that is recorded as its fix.
    buggy: Option<MinifierSpec>,
    later: Option<MinifierSpec>,
}

impl FixCheck {
    /// The first mutation of a witness that still fails for the finding's cause.
    fn failing_relative(&self, triager: &Triager) -> Result<Option<Witness>> {
        let mut plan = Plan {
            origin: Origin::Tests(Default::default()),
            edits: false,
            ..triager.plan.clone()
        };
        let case = plan.adopt(&self.witness);
        if case.package.is_some() || !self.witness.failure.kind.is_of_the_text() {
            return Ok(None);
        }
        let variations = Mutator { avoid: plan.avoided(), ..Mutator::default() }.variations(&case);
        let most = if plan.family == Family::Cmd { MOST_RELATIVES_FOR_A_COMMAND } else { u64::MAX };
        let mut triager = triager.under(plan);
        let singles =
            (0..variations.single_edits().min(most)).filter_map(|it| variations.single(it));
        let stacks =
            (variations.single_edits()..most).take(STACKS as usize).map(|it| variations.get(it));
        for relative in singles.chain(stacks).take_while(|_| !interrupted()) {
            if let Some(failing) = triager.examine(relative, &self.witness.origin)?.witness
                && self.has_the_cause(&triager, &failing)?
                && !self.outlives_the_real_fix(&triager, &failing)?
            {
                return Ok(Some(failing));
            }
        }
        Ok(None)
    }

    /// A checkout may hold a fix that no release had yet. What that fix left is not the user's doing.
    fn outlives_the_real_fix(&self, triager: &Triager, failing: &Witness) -> Result<bool> {
        self.later.as_ref().map_or(Ok(false), |later| fails_on(triager, later, failing))
    }

    /// Whether the finding's cure makes it pass: on this build, or on the one that had the bug.
    fn has_the_cause(&self, triager: &Triager, failing: &Witness) -> Result<bool> {
        let Some(buggy) = &self.buggy else { return self.cures(triager, failing) };
        let mut there = triager.on(buggy)?;
        let Some(before) = there.replay(failing, false)?.witness else { return Ok(false) };
        Ok(self.cures(triager, failing)? || self.cures(&there, &before)?)
    }

    /// One forced condition is enough. Of the edits every one must work, since a single one may
    /// well cure another bug in the very part that the mutation brought in.
    fn cures(&self, triager: &Triager, Witness { case, failure, .. }: &Witness) -> Result<bool> {
        let Some(cure) = &self.witness.cure else { return Ok(false) };
        let (mut trial, switches) = (triager.trial(case, failure), triager.switches()?);
        let conditions = cure.conditions.iter().flatten();
        for branch in conditions.flat_map(|forced| switches.iter().flat_map(|it| it.find(forced))) {
            if trial.ask(case, &[branch])? == Verdict::Equivalent {
                return Ok(true);
            }
        }
        let Some(form) = &cure.form else { return Ok(false) };
        let (pattern, parsed) = (Pattern::new(&self.witness.case, form), Parsed::new(case));
        let mut worked = 0;
        for number in 0..pattern.edit_count() {
            let edited = parsed.edited(&pattern.sites(&parsed, number, Reach::Form));
            if edited != *case && trial.is_alike(&edited)? {
                if trial.ask(&edited, &[])? != Verdict::Equivalent {
                    return Ok(false);
                }
                worked += 1;
            }
        }
        Ok(worked >= pattern.edit_count().clamp(1, 2))
    }
}
