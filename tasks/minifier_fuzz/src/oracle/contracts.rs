//! Does the output keep the promises that are not about behaviour?

use anyhow::Result;

use super::OracleInput;
use super::builder::code_of;
use crate::case::Goal;
use crate::minifier::{Minified, Request};
use crate::process::{Phase, measure};
use crate::syntax;
use crate::verdict::{Failure, FailureKind};

/// No syntax appears that is newer than both the target and the input.
pub(super) fn check_target(input: &mut OracleInput) -> Option<Failure> {
    let target = input.case.options.target?;
    if !input.builder.family.is_given_target() {
        input.remarks.count(super::Remark::NoTarget);
        return None;
    }
    let edition = |text| measure(Phase::Parse, || syntax::edition(text, input.case.goal)).ok();
    let (year, construct) = edition(input.minified)?;
    (year > target && year > edition(&input.case.source)?.0)
        .then(|| input.fail(FailureKind::NewerSyntax, format!("{construct} is ES{year}")))
}

/// A module keeps its export names and its imports.
pub(super) fn check_interface(input: &OracleInput) -> Option<Failure> {
    if input.case.goal != Goal::Module {
        return None;
    }
    let interface = |text| measure(Phase::Parse, || syntax::interface(text)).ok();
    let (before, after) = (interface(&input.case.source)?, interface(input.minified)?);
    let detail =
        if before.exports == after.exports { "the imports differ" } else { "the exports differ" };
    (before != after).then(|| {
        input
            .fail(FailureKind::ChangedInterface, detail)
            .comparing(format!("{before:#?}\n"), format!("{after:#?}\n"))
    })
}

/// The source map decodes, points inside both texts, and names what was renamed.
pub(super) fn check_source_map(input: &mut OracleInput) -> Result<Option<Failure>> {
    let case = input.case;
    let request = Request { source_map: true, ..Request::new(case, input.timeout) };
    Ok(match input.builder.send(&request)? {
        Minified::Output { code, map: Some(map) } => {
            measure(Phase::Parse, || syntax::check_source_map(&case.source, &code, &map, case.goal))
                .err()
                .map(|fault| input.fail(FailureKind::BrokenSourceMap, fault))
        }
        Minified::Output { map: None, .. } => {
            input.remarks.count(super::Remark::NoSourceMap);
            None
        }
        no_output => code_of(no_output).err(),
    })
}
