//! The commands that look through a minifier's releases: `bisect` and `history`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use semver::Version;
use serde_json::json;

use super::arguments::{Cases, Common, Releases};
use super::fuzz::progress_bar;
use super::summary::finding_json;
use super::{Exit, print, print_json};
use crate::campaign::{Bisection, Episode, History, Origin, Source, spans};
use crate::corpus::{DepthProbe, read_program};
use crate::findings::{Finding, Span, Store};
use crate::minifier::{Family, Subject, releases};
use crate::process::Node;
use crate::verdict::bad_input;

fn list(family: Family, range: &Releases) -> Result<Vec<Version>> {
    let package =
        family.package().ok_or_else(|| bad_input!("a cmd: minifier has no releases to search"))?;
    Node::require("searching releases")?;
    let mut versions = releases(package)?;
    versions.retain(|version| {
        range.oldest.as_ref().is_none_or(|oldest| version >= oldest)
            && range.newest.as_ref().is_none_or(|newest| version <= newest)
    });
    if versions.is_empty() {
        return Err(bad_input!("{package} has no release in that range"));
    }
    Ok(versions)
}

pub fn bisect(
    target: &Path,
    range: &Releases,
    every_release: bool,
    common: &Common,
) -> Result<Exit> {
    let stored = common.finding(target)?;
    let witness = stored.as_ref().map(|(_, finding)| &finding.witness);
    let spec = common
        .minifier_spec()?
        .or(witness.map(|witness| witness.minifier.as_str()))
        .unwrap_or("oxc");
    let family = Subject::family_of(spec)?;
    let mut plan = common.plan(Origin::Files, spec.to_owned(), family);
    let case = match witness {
        Some(witness) => plan.adopt(witness),
        None => read_program(target, &common.options(), &mut DepthProbe::new())?,
    };
    let releases = list(family, range)?;
    let named =
        spec.split_once('@').map_or(crate::minifier::Embedded::VERSION, |(_, version)| version);
    let first =
        (0..releases.len()).filter(|index| every_release || releases[*index].to_string() == named);
    let kind =
        witness.filter(|witness| witness.family == family).map(|witness| witness.failure.kind);
    let probes =
        Bisection { plan: &plan, releases: &releases, case: &case, kind, jobs: common.jobs() }
            .run(first)?;

    let untestable: Vec<String> = probes
        .iter()
        .filter(|(_, wrong)| wrong.is_none())
        .map(|(index, _)| releases[*index].to_string())
        .collect();
    ensure!(
        untestable.len() < probes.len(),
        "no release of {family} could be judged on this program"
    );
    let spans =
        spans(probes.iter().filter_map(|(index, wrong)| Some((&releases[*index], (*wrong)?))));
    if let Some((store, finding)) = &stored {
        store.update(&finding.id, |finding| {
            drop(finding.history.insert(family.to_string(), spans.clone()))
        })?;
    }
    if common.json {
        let latest = spans.last();
        print_json(&json!({
            "first_bad": latest.map(|span| &span.first_bad), "fixed_in": latest.and_then(|span| span.fixed_in.as_ref()),
            "spans": spans, "tried": probes.len(), "releases": releases.len(), "untestable": untestable,
        }))?;
        return Ok(Exit::Clean);
    }
    let mut lines: Vec<String> = spans.iter().map(|span| format!("{family}: {span}")).collect();
    lines.extend(
        spans.is_empty().then(|| format!("{family}: no release that was tried gets it wrong")),
    );
    lines.push(format!("Tried {} of {} releases.", probes.len(), releases.len()));
    lines.extend(
        (!untestable.is_empty()).then(|| format!("Could not be judged: {}", untestable.join(", "))),
    );
    print(&lines.join("\n")).map(|()| Exit::Clean)
}

pub fn history(range: &Releases, cases: &Cases, common: &Common) -> Result<Exit> {
    let spec = common.minifier_spec()?.unwrap_or("oxc");
    let plan = common.plan(cases.origin()?, spec.to_owned(), Subject::family_of(spec)?);
    let (source, store, releases) =
        (Source::open(&plan)?, Store::open(common.out())?, list(plan.family, range)?);
    let bar = progress_bar(releases.len() as u64)?;
    let history = History {
        plan: &plan,
        source: &source,
        numbers: cases.numbers(&source),
        jobs: common.jobs(),
    };
    let sweep = history.sweep(&releases, |version| {
        bar.set_message(version.to_string());
        bar.inc(1);
    })?;
    drop(bar);
    ensure!(sweep.outputs > sweep.inconclusive, "nothing was compared");

    let findings = store_episodes(&sweep.episodes, &store)?;
    let changes: Vec<(String, [Vec<&Finding>; 3])> = (sweep.ran.iter().map(Version::to_string))
        .map(|version| {
            let with = |test: &dyn Fn(&Span) -> bool| {
                let matching = findings
                    .iter()
                    .zip(&sweep.episodes)
                    .filter(|(_, episode)| episode.spans.iter().any(test));
                matching.map(|(finding, _)| finding).collect()
            };
            let lists = [
                with(&|span| span.first_bad == version && span.since_oldest),
                with(&|span| span.first_bad == version && !span.since_oldest),
                with(&|span| span.fixed_in.as_ref() == Some(&version)),
            ];
            (version, lists)
        })
        .collect();
    if common.json {
        let ids = |findings: &[&Finding]| {
            findings.iter().map(|finding| finding.id.clone()).collect::<Vec<_>>()
        };
        let releases = changes.iter().map(|(version, [had, broke, fixed])| json!({"version": version, "had": ids(had), "broke": ids(broke), "fixed": ids(fixed)}));
        let described = findings
            .iter()
            .zip(&sweep.episodes)
            .map(|(finding, episode)| finding_json(finding, episode.count));
        print_json(&json!({
            "releases": releases.collect::<Vec<_>>(), "findings": described.collect::<Vec<_>>(),
            "unloadable": sweep.unloadable.iter().map(Version::to_string).collect::<Vec<_>>(),
            "outputs": sweep.outputs, "executed": sweep.executed, "inconclusive": sweep.inconclusive,
        }))?;
    } else {
        let mut lines = Vec::new();
        for (version, [had, broke, fixed]) in &changes {
            lines.push(format!(
                "{version}: {} broken, {} fixed{}",
                broke.len(),
                fixed.len(),
                if had.is_empty() {
                    String::new()
                } else {
                    format!(", {} already wrong", had.len())
                }
            ));
            for (verb, findings) in [("broke", broke), ("fixed", fixed)] {
                lines.extend(
                    findings
                        .iter()
                        .map(|finding| format!("  {verb} {}  {}", finding.id, finding.title())),
                );
            }
        }
        lines
            .extend(sweep.unloadable.iter().map(|version| format!("{version}: does not run here")));
        lines.push(format!(
            "{} of {} outputs were new and were run; {} were inconclusive. Witnesses are in {}.",
            sweep.executed,
            sweep.outputs,
            sweep.inconclusive,
            store.root().display()
        ));
        print(&lines.join("\n"))?;
    }
    Ok(if findings.iter().all(Finding::is_known) { Exit::Clean } else { Exit::NewFinding })
}

/// Episodes that share an id but not a history are stored apart, under numbered ids.
fn store_episodes(episodes: &[Episode], store: &Store) -> Result<Vec<Finding>> {
    let mut uses = BTreeMap::<String, u32>::new();
    let store_one = |Episode { witness, spans, count }: &Episode| {
        let id = store.canonical(witness.id());
        let use_number = *uses.entry(id.clone()).and_modify(|uses| *uses += 1).or_insert(1);
        let id = if use_number == 1 { id } else { format!("{id}-{use_number}") };
        store.save(&id, witness)?;
        store.set_count(&id, "history", *count)?;
        store.update(&id, |finding| {
            if finding.witness.case == witness.case && !finding.is_known() {
                finding.history.insert(witness.family.to_string(), spans.clone());
            }
        })?;
        store.get(&id)
    };
    episodes.iter().map(store_one).collect()
}
