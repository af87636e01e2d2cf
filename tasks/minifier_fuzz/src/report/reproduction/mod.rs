//! A finding as a maintainer would see it without this tool: on the newest release that has it,
//! and printed by plain Node.

mod plain_node;
mod printing;

use anyhow::Result;
use serde_json::json;

use super::issue::playground;
use crate::case::{Case, Goal};
use crate::findings::{Printed, Reproduction};
use crate::minifier::Family;
use crate::process::Node;
use crate::triage::{Triager, Witness};
use crate::verdict::{Failure, is_wrong};

impl Reproduction {
    /// `None` if `witness` does not fail on the minifier of `triager`.
    pub fn make(witness: &Witness, triager: &mut Triager, node: &Node) -> Result<Option<Self>> {
        let needs_blame = witness.blame.is_none() || witness.minifier != triager.plan.minifier;
        let Some(again) = fails(witness, &witness.case, triager, needs_blame)? else {
            return Ok(None);
        };
        let blame = again.blame.as_ref().or(witness.blame.as_ref());
        let as_module = Case { goal: Goal::Module, ..witness.case.clone() };
        let in_modules = witness.case.goal == Goal::Module
            || fails(witness, &as_module, triager, false)?
                .is_some_and(|it| it.failure.kind == again.failure.kind);
        let (shown, printed) = match print(&again, triager, node)? {
            Some((shown, printed)) => (shown, Some(printed)),
            None => (again.clone(), None),
        };
        let Witness { case, failure, family, .. } = shown;
        let in_playground = (family == Family::Swc).then(|| {
            let options = case.options.with_native("swcrc", playground::swcrc(&case).parse()?);
            fails_alike(&failure, [&case, &case.with_options(options)], triager)
        });
        let in_playground = in_playground.transpose()?;
        let passes = (family == Family::Uglify).then(|| needed_passes(&case, &failure, triager));
        Ok(Some(Self {
            of: Self::stamp(&witness.case),
            minifier: triager.plan.minifier.clone(),
            passes: passes.transpose()?,
            source: case.source,
            minified: failure.minified,
            detail: super::wording::without_backtrace(&failure.detail),
            printed,
            cured_by: blame.map(|it| it.options.clone()).unwrap_or_default(),
            in_modules,
            in_playground,
        }))
    }
}

/// Gives `case` a full verdict, so that no rewritten witness rests on an assumption.
fn fails(
    witness: &Witness,
    case: &Case,
    triager: &mut Triager,
    with_blame: bool,
) -> Result<Option<Witness>> {
    let examined =
        triager.replay(&Witness { case: case.clone(), ..witness.clone() }, with_blame)?;
    let is_this_bug = is_wrong(&examined.verdict, Some(witness.failure.kind)) == Some(true);
    Ok(examined.witness.filter(|it| is_this_bug && it.case.source == case.source))
}

/// Whether `other` fails just as `case` does. Both are asked now, as engines word errors differently.
fn fails_alike(
    failure: &Failure,
    [case, other]: [&Case; 2],
    triager: &mut Triager,
) -> Result<bool> {
    let verdict = triager.ask_again(failure, other)?;
    Ok(verdict.failure().is_some() && verdict.fails_as(&triager.ask_again(failure, case)?))
}

/// The first form of `witness` whose difference plain Node shows.
fn print(
    witness: &Witness,
    triager: &mut Triager,
    node: &Node,
) -> Result<Option<(Witness, Printed)>> {
    for form in printing::forms(&witness.case, &witness.failure) {
        let case = witness.case.with_source(&form.source);
        let shown = match case == witness.case {
            true => Some(witness.clone()),
            false => fails(witness, &case, triager, false)?,
        };
        let Some(shown) = shown else { continue };
        for &way in &form.ways {
            let reference = witness.family.reference(&case).0;
            let Some(expected) = plain_node::run(node, &reference, way)? else { continue };
            let Some(actual) =
                plain_node::run(node, &case.with_source(&shown.failure.minified), way)?
            else {
                continue;
            };
            if expected.differs_from(&actual) && form.keeps_the_bug([&expected, &actual]) {
                return Ok(Some((
                    shown,
                    Printed { node: node.version.to_string(), way, expected, actual },
                )));
            }
        }
    }
    Ok(None)
}

fn needed_passes(case: &Case, failure: &Failure, triager: &mut Triager) -> Result<Vec<String>> {
    let (mut case, mut needed) = (case.clone(), Vec::new());
    for (name, _) in Family::Uglify.passes(&case.options) {
        let without =
            case.with_options(case.options.with_native(&format!("compress.{name}"), json!(false)));
        match fails_alike(failure, [&case, &without], triager)? {
            true => case = without,
            false => needed.push(name.to_owned()),
        }
    }
    Ok(needed)
}
