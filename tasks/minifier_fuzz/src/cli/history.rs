//! `history`: what each release in a range broke and fixed.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use semver::Version;
use serde_json::{Value, json};

use super::arguments::{Cases, Common, Releases};
use super::fuzz::progress_bar;
use super::releases::Selection;
use super::summary::finding_json;
use super::{Exit, print, print_json};
use crate::campaign::{DatedBug, History, Source, Sweep};
use crate::findings::{Finding, Span, Store};
use crate::minifier::MinifierSpec;

/// One release's part in the findings.
struct ReleaseChanges<'a> {
    version: String,
    /// Already wrong in the oldest release that could tell.
    had: Vec<&'a Finding>,
    broke: Vec<&'a Finding>,
    fixed: Vec<&'a Finding>,
}

pub fn history(range: &Releases, cases: &Cases, common: &Common) -> Result<Exit> {
    let spec = common.minifier_spec()?.unwrap_or("oxc");
    let plan = common.plan(cases.origin()?, spec.to_owned(), MinifierSpec::family_of(spec)?);
    let (source, store) = (Source::open(&plan)?, Store::open(common.out())?);
    let selection = Selection::fetch(plan.family, range)?;
    let bar = progress_bar(selection.versions.len() as u64)?;
    let (numbers, jobs) = (cases.numbers(&source), common.jobs());
    let history = History { plan: &plan, source: &source, numbers, jobs };
    let sweep = history.sweep(&selection.versions, |version| {
        bar.set_message(version.to_string());
        bar.inc(1);
    })?;
    drop(bar);
    ensure!(sweep.outputs > sweep.inconclusive, "nothing was compared");

    let findings = store_episodes(&sweep.episodes, &selection, &store)?;
    let chapters: Vec<ReleaseChanges> = sweep
        .ran
        .iter()
        .map(|version| ReleaseChanges::new(version, &findings, &sweep.episodes))
        .collect();
    match common.json {
        true => print_json(&as_json(&chapters, &findings, &sweep))?,
        false => print(&as_text(&chapters, &sweep, &store))?,
    }
    Ok(match () {
        () if !findings.iter().all(Finding::is_known) => Exit::NewFinding,
        () if sweep.ran.len() + sweep.unloadable.len() < selection.versions.len() => {
            Exit::Inconclusive
        }
        () => Exit::Clean,
    })
}

impl<'a> ReleaseChanges<'a> {
    fn new(version: &Version, findings: &'a [Finding], episodes: &[DatedBug]) -> Self {
        let version = version.to_string();
        let with = |test: &dyn Fn(&Span) -> bool| {
            let pairs = findings.iter().zip(episodes);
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

fn as_json(chapters: &[ReleaseChanges], findings: &[Finding], sweep: &Sweep) -> Value {
    let ids = |findings: &[&Finding]| findings.iter().map(|it| json!(it.id)).collect::<Value>();
    let releases = chapters.iter().map(|ReleaseChanges { version, had, broke, fixed }| {
        json!({"version": version, "had": ids(had), "broke": ids(broke), "fixed": ids(fixed)})
    });
    let findings = findings.iter().zip(&sweep.episodes).map(|(finding, episode)| {
        let mut object = finding_json(finding, episode.count);
        object["spans"] = json!(episode.spans);
        object
    });
    json!({
        "releases": releases.collect::<Value>(), "findings": findings.collect::<Value>(),
        "unloadable": sweep.unloadable.iter().map(Version::to_string).collect::<Value>(),
        "outputs": sweep.outputs, "executed": sweep.executed, "inconclusive": sweep.inconclusive,
    })
}

fn as_text(chapters: &[ReleaseChanges], sweep: &Sweep, store: &Store) -> String {
    let mut lines = Vec::new();
    for ReleaseChanges { version, had, broke, fixed } in chapters {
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
    if !sweep.episodes.is_empty() {
        lines.push(format!("Witnesses are in {}.", store.root().display()));
    }
    lines.join("\n")
}

/// Episodes that share an id but not a history are stored apart, under numbered ids.
fn store_episodes(
    episodes: &[DatedBug],
    selection: &Selection,
    store: &Store,
) -> Result<Vec<Finding>> {
    let mut uses = BTreeMap::<String, u32>::new();
    let store_one = |DatedBug { witness, spans, count }: &DatedBug| {
        let id = store.canonical(witness.id());
        let use_number = *uses.entry(id.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        let id = if use_number == 1 { id } else { store.canonical(format!("{id}-{use_number}")) };
        store.save(&id, witness)?;
        store.set_count(&id, "history", *count)?;
        store.update(&id, |finding| {
            if finding.witness.case == witness.case && !finding.is_known() {
                selection.record(spans, finding);
            }
        })?;
        store.get(&id)
    };
    episodes.iter().map(store_one).collect()
}
