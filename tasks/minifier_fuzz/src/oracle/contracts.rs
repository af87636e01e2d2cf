//! Does the output keep the promises that are not about behaviour?

use std::collections::BTreeSet;

use anyhow::Result;

use super::OracleInput;
use super::builder::code_of;
use crate::case::Goal;
use crate::minifier::{Minified, Request};
use crate::process::{Phase, measure};
use crate::syntax::{self, Found};
use crate::verdict::{Failure, FailureKind};

pub(super) const LOST_DIRECTIVE: &str = "a directive is lost";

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

/// A file keeps what other files and frameworks read from its text.
pub(super) fn check_interface(input: &OracleInput) -> Option<Failure> {
    let names = match input.case.goal {
        Goal::Module => check_module(input),
        Goal::CommonJs => check_commonjs(input),
        Goal::Script | Goal::Graph => None,
    };
    names.or_else(|| {
        let before = syntax::framework_directives(&input.case.source, input.case.goal, false);
        let after = || syntax::framework_directives(input.minified, input.case.goal, true);
        lost(input, LOST_DIRECTIVE, &before, after)
    })
}

/// Node's `import` still finds each export.
fn check_commonjs(input: &OracleInput) -> Option<Failure> {
    let before = syntax::commonjs_exports(&input.case.source, Found::Lasting).ok()?;
    let after = || syntax::commonjs_exports(input.minified, Found::All).unwrap_or(before.clone());
    lost(input, "Node's import no longer finds an export", &before, after)
}

fn lost(
    input: &OracleInput,
    detail: &str,
    before: &BTreeSet<String>,
    after: impl FnOnce() -> BTreeSet<String>,
) -> Option<Failure> {
    let after = (!before.is_empty()).then(after)?;
    let lines =
        |names: &BTreeSet<String>| String::from_iter(names.iter().map(|it| it.clone() + "\n"));
    (!before.is_subset(&after)).then(|| {
        input.fail(FailureKind::ChangedInterface, detail).comparing(lines(before), lines(&after))
    })
}

/// A module keeps its export names and its imports.
fn check_module(input: &OracleInput) -> Option<Failure> {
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
