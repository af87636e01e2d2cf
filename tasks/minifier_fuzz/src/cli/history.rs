//! `history`: what each release in a range broke and fixed.

use anyhow::Result;
use semver::Version;
use serde_json::{Value, json};

use super::arguments::Common;
use super::cases::Cases;
use super::fuzz::progress_bar;
use super::summary::finding_json;
use super::{Outcome, print, print_json};
use crate::findings::{Finding, Span, Store};
use crate::minifier::MinifierSpec;
use crate::releases::{DatedBug, History, Releases, Selection, Sweep};
use crate::runner::Source;

/// One release's part in the findings.
struct ReleaseChanges<'a> {
    version: String,
    /// Already wrong in the oldest release that could tell.
    had: Vec<&'a Finding>,
    broke: Vec<&'a Finding>,
    fixed: Vec<&'a Finding>,
}

pub fn history(range: &Releases, cases: &Cases, common: &Common) -> Result<Outcome> {
    let spec = common.minifier_spec()?.unwrap_or("oxc");
    let plan = common.plan(cases.origin()?, spec.to_owned(), MinifierSpec::family_of(spec)?);
    let plan = cases.with_grammar(plan)?;
    let (source, store) = (Source::open(&plan)?, Store::open(common.out())?);
    let selection = Selection::fetch(plan.family, range)?;
    let bar = progress_bar(selection.versions.len() as u64)?;
    let (numbers, jobs) = (cases.numbers(&source, false), common.jobs());
    let history = History { plan: &plan, source: &source, numbers, jobs, store: &store };
    let sweep = history.sweep(&selection, |version| {
        bar.set_message(version.to_string());
        bar.inc(1);
    })?;
    drop(bar);

    let findings = Vec::from_iter(sweep.bugs.iter().map(|bug| bug.finding.clone()));
    let changes: Vec<ReleaseChanges> = sweep
        .ran
        .iter()
        .map(|version| ReleaseChanges::new(version, &findings, &sweep.bugs))
        .collect();
    match common.json {
        true => print_json(&as_json(&changes, &findings, &sweep))?,
        false => print(&as_text(&changes, &sweep, &store))?,
    }
    let has_unexpected = !findings.iter().all(Finding::is_known);
    Ok(Outcome {
        has_unexpected,
        judged: Some((sweep.outputs, sweep.inconclusive)),
        incomplete: None,
    })
}

impl<'a> ReleaseChanges<'a> {
    fn new(version: &Version, findings: &'a [Finding], bugs: &[DatedBug]) -> Self {
        let version = version.to_string();
        let with = |test: &dyn Fn(&Span) -> bool| {
            let pairs = findings.iter().zip(bugs);
            pairs.filter(|(_, it)| it.spans.iter().any(test)).map(|(finding, _)| finding).collect()
        };
        Self {
            had: with(&|span| span.first_bad == version && span.since_oldest),
            broke: with(&|span| span.first_bad == version && !span.since_oldest),
            fixed: with(&|span| span.fixed_in.as_ref() == Some(&version)),
            version,
        }
    }
}

fn as_json(changes: &[ReleaseChanges], findings: &[Finding], sweep: &Sweep) -> Value {
    let ids = |findings: &[&Finding]| findings.iter().map(|it| json!(it.id)).collect::<Value>();
    let releases = changes.iter().map(|ReleaseChanges { version, had, broke, fixed }| {
        json!({"version": version, "had": ids(had), "broke": ids(broke), "fixed": ids(fixed)})
    });
    let findings = findings.iter().zip(&sweep.bugs).map(|(finding, bug)| {
        let mut object = finding_json(finding, bug.count);
        object["spans"] = json!(bug.spans);
        object
    });
    json!({
        "releases": releases.collect::<Value>(), "findings": findings.collect::<Value>(),
        "unloadable": sweep.unloadable.iter().map(Version::to_string).collect::<Value>(),
        "outputs": sweep.outputs, "executed": sweep.executed, "inconclusive": sweep.inconclusive,
    })
}

fn as_text(changes: &[ReleaseChanges], sweep: &Sweep, store: &Store) -> String {
    let mut lines = Vec::new();
    for ReleaseChanges { version, had, broke, fixed } in changes {
        let inherited =
            if had.is_empty() { String::new() } else { format!(", {} already wrong", had.len()) };
        lines.push(format!("{version}: {} broken, {} fixed{inherited}", broke.len(), fixed.len()));
        for (verb, findings) in [("broke", broke), ("fixed", fixed)] {
            lines.extend(findings.iter().map(|it| format!("  {verb} {}  {}", it.id, it.title())));
        }
    }
    lines.extend(sweep.unloadable.iter().map(|version| format!("{version}: does not run here")));
    let Sweep { executed, outputs, inconclusive, .. } = sweep;
    lines.push(format!(
        "{executed} of {outputs} outputs were new and were run; {inconclusive} were inconclusive."
    ));
    if !sweep.bugs.is_empty() {
        lines.push(format!("Witnesses are in {}.", store.root().display()));
    }
    lines.join("\n")
}
