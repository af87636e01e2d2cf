//! `bisect`: the release that broke each program, and the one that fixed it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::arguments::{Common, Releases};
use super::fuzz::progress_bar;
use super::releases::Selection;
use super::specimen::ReplayTarget;
use super::{Exit, print, print_json};
use crate::campaign::{AffectedReleases, Bisection, Origin, Suspect};
use crate::findings::Span;
use crate::minifier::{Embedded, Family, MinifierSpec};
use crate::verdict::bad_input;

/// The specimens whose history was searched in one minifier's releases.
struct Search {
    family: Family,
    selection: Selection,
    dated: Vec<(ReplayTarget, AffectedReleases)>,
}

pub fn bisect(
    targets: &[PathBuf],
    range: &Releases,
    every_release: bool,
    common: &Common,
) -> Result<Exit> {
    let mut groups = BTreeMap::<String, (Family, Vec<ReplayTarget>)>::new();
    let specimens = read_targets(targets, common)?;
    let several = specimens.len() > 1;
    for specimen in specimens {
        match MinifierSpec::family_of(common.minifier_spec()?.unwrap_or(&specimen.minifier))? {
            Family::Cmd if several && common.minifier.is_empty() => {
                eprintln!("{}: left out, as a cmd: minifier has no releases", specimen.name);
            }
            Family::Oxc if specimen.needs_dead_code_pass() => {
                eprintln!("{}: left out, as oxc's packages lack its dead-code pass", specimen.name);
            }
            family => groups.entry(family.to_string()).or_insert((family, vec![])).1.push(specimen),
        }
    }
    if groups.is_empty() {
        return Err(bad_input!("there is nothing to bisect: name a program or a finding"));
    }
    let searches = groups
        .into_values()
        .map(|(family, specimens)| Search::run(family, specimens, range, every_release, common))
        .collect::<Result<Vec<_>>>()?;

    if common.json {
        let results: Vec<Value> = searches.iter().flat_map(Search::results).collect();
        let mut object = if several { json!({}) } else { results[0].clone() };
        object["results"] = results.into();
        print_json(&object)?;
    } else {
        print(&searches.iter().flat_map(Search::lines).collect::<Vec<_>>().join("\n"))?;
    }
    let all_judged = searches.iter().flat_map(|it| &it.dated).all(|(_, dating)| dating.is_judged());
    ensure!(all_judged, "no release could be judged on a program: `check` on it says why");
    Ok(Exit::Clean)
}

fn read_targets(targets: &[PathBuf], common: &Common) -> Result<Vec<ReplayTarget>> {
    if targets.is_empty() {
        return ReplayTarget::read_recorded(common.out(), common);
    }
    let mut specimens = Vec::new();
    for target in targets {
        match target.is_file() {
            true => specimens.push(ReplayTarget::read_file(target, common)?),
            false => specimens.extend(ReplayTarget::read_recorded(target, common)?),
        }
    }
    Ok(specimens)
}

impl Search {
    fn run(
        family: Family,
        specimens: Vec<ReplayTarget>,
        range: &Releases,
        every_release: bool,
        common: &Common,
    ) -> Result<Self> {
        let selection = Selection::fetch(family, range)?;
        let releases = &selection.versions;
        let plan = common.plan(Origin::Files, family.to_string(), family);
        let suspects: Vec<Suspect> = specimens.iter().map(|it| it.suspect(plan.clone())).collect();
        // The releases that they were seen on are the surest places to start from.
        let own = specimens.iter().filter(|it| it.belongs_to(family)).map(|it| &it.minifier);
        let seen_on: Vec<&str> = (own.chain(&common.minifier))
            .map(|spec| spec.split_once('@').map_or(Embedded::VERSION, |(_, version)| version))
            .collect();
        let first = (0..releases.len())
            .filter(|index| every_release || seen_on.contains(&&*releases[*index].to_string()));

        let bar = progress_bar(releases.len() as u64)?;
        let bisection = Bisection { family, releases, suspects: &suspects, jobs: common.jobs() };
        let datings = bisection.run(first, |version| {
            bar.set_message(format!("{family}@{version}"));
            bar.inc(1);
        })?;
        for (specimen, dating) in specimens.iter().zip(&datings) {
            specimen.record(|finding| selection.record(&dating.spans, finding))?;
        }
        Ok(Self { family, selection, dated: specimens.into_iter().zip(datings).collect() })
    }

    fn results(&self) -> impl Iterator<Item = Value> {
        self.dated.iter().map(|(specimen, AffectedReleases { spans, tried, untestable })| {
            let latest = spans.last();
            json!({
                "case": specimen.name, "minifier": self.family,
                "first_bad": latest.map(|span| &span.first_bad),
                "fixed_in": latest.and_then(|span| span.fixed_in.as_ref()),
                "spans": spans, "tried": tried, "untestable": untestable,
                "releases": self.selection.versions.len(),
            })
        })
    }

    fn lines(&self) -> Vec<String> {
        let line = |(specimen, dating): &(ReplayTarget, AffectedReleases)| match dating.is_judged()
        {
            true => format!("{}: {}", specimen.name, self.selection.describe(&dating.spans)),
            false => format!("{}: no release could be judged", specimen.name),
        };
        let mut lines: Vec<String> = self.dated.iter().map(line).collect();
        let (_, AffectedReleases { tried, untestable, .. }) = &self.dated[0];
        let (family, count) = (self.family, self.selection.versions.len());
        lines.push(format!("Tried {tried} of {count} releases of {family}."));
        let useless: Vec<&str> = (untestable.iter())
            .filter(|version| self.dated.iter().all(|(_, it)| it.untestable.contains(version)))
            .map(String::as_str)
            .collect();
        if !useless.is_empty() {
            lines.push(format!("Could not be judged: {}", useless.join(", ")));
        }
        for names in self.contemporaries() {
            lines.push(format!("Same releases, so perhaps one cause: {}", names.join(", ")));
        }
        lines
    }

    /// Groups of specimens that one release broke, and that have fared alike ever since.
    fn contemporaries(&self) -> Vec<Vec<&str>> {
        let mut groups = BTreeMap::<&[Span], Vec<&str>>::new();
        for (specimen, AffectedReleases { spans, .. }) in &self.dated {
            if spans.iter().any(|span| !span.since_oldest) {
                groups.entry(spans).or_default().push(&specimen.name);
            }
        }
        groups.into_values().filter(|names| names.len() > 1).collect()
    }
}
