//! Does the output keep the promises that are not about behaviour?

use anyhow::Result;

use super::{Hearing, output_of};
use crate::case::Goal;
use crate::minifier::Request;
use crate::process::{Phase, measure};
use crate::syntax;
use crate::verdict::{Failure, Kind};

/// No syntax appears that is newer than both the target and the input.
pub(super) fn check_target(hearing: &mut Hearing) -> Option<Failure> {
    let target = hearing.case.options.target?;
    if !hearing.rigor.family.is_given_target(target) {
        hearing.judge.remarks.count(super::Remark::NoTarget);
        return None;
    }
    let edition = |text| measure(Phase::Parse, || syntax::edition(text, hearing.case.goal)).ok();
    let (year, construct) = edition(hearing.minified)?;
    (year > target && year > edition(&hearing.case.source)?.0)
        .then(|| hearing.fail(Kind::NewerSyntax, format!("{construct} is ES{year}")))
}

/// A module keeps its export names and its imports.
pub(super) fn check_interface(hearing: &Hearing) -> Option<Failure> {
    if hearing.case.goal != Goal::Module {
        return None;
    }
    let interface = |text| measure(Phase::Parse, || syntax::interface(text)).ok();
    let (before, after) = (interface(&hearing.case.source)?, interface(hearing.minified)?);
    let detail =
        if before.exports == after.exports { "the imports differ" } else { "the exports differ" };
    (before != after).then(|| {
        hearing
            .fail(Kind::ChangedInterface, detail)
            .comparing(format!("{before:#?}\n"), format!("{after:#?}\n"))
    })
}

/// The source map decodes, points inside both texts, and names what was renamed.
pub(super) fn check_source_map(hearing: &mut Hearing) -> Result<Option<Failure>> {
    let case = hearing.case;
    let request = Request { source_map: true, ..Request::new(case, hearing.rigor.patience) };
    let minified = measure(Phase::Minify, || hearing.judge.minifier.minify(&request))?;
    Ok(match output_of(minified, hearing.oracle) {
        Err(failure) => Some(failure),
        Ok((code, Some(map))) => {
            measure(Phase::Parse, || syntax::check_source_map(&case.source, &code, &map, case.goal))
                .err()
                .map(|fault| hearing.fail(Kind::BrokenSourceMap, fault))
        }
        Ok((_, None)) => {
            hearing.judge.remarks.count(super::Remark::NoSourceMap);
            None
        }
    })
}
