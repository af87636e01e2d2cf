//! `digest`: the files of this repository that are derived from `findings/`. It runs at the root.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::arguments::Common;
use super::{Outcome, print};
use crate::findings::{Finding, Store, published};
use crate::report::digest;
use crate::stored;
use crate::verdict::bad_input;

const REPORT: &str = "oxc-minifier-fuzzing.md";
const OTHERS: &str = "other-tools.md";
const CARRIED: &str = "tasks/minifier_fuzz/data/published.jsonl";

fn read(path: &str) -> Result<String> {
    stored::read_text(Path::new(path)).map_err(|error| bad_input!("{path}: {error}"))
}

pub fn digest(check: bool, common: &Common) -> Result<Outcome> {
    let store = Store::open_existing(common.out())?;
    let mut findings = store.all()?;
    // A finding that nobody has read is not the project's yet.
    findings.retain(Finding::is_known);
    let (report, others, carried) = (read(REPORT)?, read(OTHERS)?, read(CARRIED)?);
    let new_report = digest::of_oxc(&report, &findings, &store)?;
    let new_others = digest::of_others(&others, &findings)?;
    if !check {
        stored::replace(Path::new(CARRIED), &published::write(&findings)?)?;
        stored::replace(&Path::new(".").join(REPORT), &new_report)?;
        stored::replace(&Path::new(".").join(OTHERS), &new_others)?;
        return print(&format!("Wrote {REPORT}, {OTHERS} and {CARRIED}"))
            .map(|()| Outcome::default());
    }
    let is_carried = published::read(&carried)
        .is_ok_and(|it| it.iter().map(essence).eq(findings.iter().map(essence)));
    let stale =
        [(new_report != report, REPORT), (new_others != others, OTHERS), (!is_carried, CARRIED)]
            .into_iter()
            .filter(|(is_stale, _)| *is_stale);
    let lines = Vec::from_iter(
        stale.map(|(_, file)| format!("{file} is stale: run `minifier_fuzz digest`")),
    );
    lines.iter().try_for_each(|line| print(line))?;
    Ok(Outcome { has_unexpected: !lines.is_empty(), ..Outcome::default() })
}

/// Any campaign may add a variant to a known finding, which must not fail the tests.
fn essence(finding: &Finding) -> serde_json::Value {
    json!([
        finding.id,
        finding.marks,
        finding.witness.case,
        finding.newest_failing(),
        finding.fixed_by().map(|it| it.to_string()),
        finding.reproduction
    ])
}
