//! `bisect`: the release that broke each program, and the one that fixed it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use super::arguments::Common;
use super::fuzz::progress_bar;
use super::{Outcome, print, print_json};
use crate::findings::Span;
use crate::minifier::{Family, MinifierSpec};
use crate::releases::{AffectedReleases, Bisection, Releases, ReplayTarget, Selection, Suspect};
use crate::triage::Origin;
use crate::verdict::bad_input;

/// The targets whose history was searched in one minifier's releases.
struct Bisected {
    family: Family,
    selection: Selection,
    dated: Vec<(ReplayTarget, AffectedReleases)>,
}

pub fn bisect(
    paths: &[PathBuf],
    range: &Releases,
    every_release: bool,
    common: &Common,
) -> Result<Outcome> {
    let mut groups = BTreeMap::<String, (Family, Vec<ReplayTarget>)>::new();
    let mut targets = read_targets(paths, common)?;
    targets.retain(|target| !target.is_variant);
    let several = targets.len() > 1;
    for target in targets {
        match MinifierSpec::family_of(common.minifier_spec()?.unwrap_or(&target.minifier))? {
            Family::Cmd if several && common.minifier.is_empty() => {
                eprintln!("{}: left out, as a cmd: minifier has no releases", target.name);
            }
            Family::Oxc if target.needs_dead_code_pass() => {
                eprintln!("{}: left out, as oxc's packages lack its dead-code pass", target.name);
            }
            family => groups.entry(family.to_string()).or_insert((family, vec![])).1.push(target),
        }
    }
    if groups.is_empty() {
        return Err(bad_input!("there is nothing to bisect: name a program or a finding"));
    }
    let searches = groups
        .into_values()
        .map(|(family, targets)| Bisected::run(family, targets, range, every_release, common))
        .collect::<Result<Vec<_>>>()?;

    if common.json {
        let results: Vec<Value> = searches.iter().flat_map(Bisected::results).collect();
        let mut object = if several { json!({}) } else { results[0].clone() };
        object["results"] = results.into();
        print_json(&object)?;
    } else {
        print(&searches.iter().flat_map(Bisected::lines).collect::<Vec<_>>().join("\n"))?;
    }
    let all_judged =
        searches.iter().flat_map(|it| &it.dated).all(|(_, releases)| releases.is_judged());
    let incomplete =
        (!all_judged).then_some("no release could be judged on a program; `check` on it says why");
    Ok(Outcome { incomplete, ..Outcome::default() })
}

fn read_targets(paths: &[PathBuf], common: &Common) -> Result<Vec<ReplayTarget>> {
    let (everything, mut targets) = ([common.out().to_owned()], Vec::new());
    let minifier = common.minifier_spec()?.unwrap_or("oxc");
    for path in if paths.is_empty() { &everything } else { paths } {
        match path.is_file() {
            true => targets.push(ReplayTarget::read_file(path, minifier, &common.options())?),
            false => targets.extend(ReplayTarget::read_recorded(path, common.out())?),
        }
    }
    Ok(targets)
}

impl Bisected {
    fn run(
        family: Family,
        targets: Vec<ReplayTarget>,
        range: &Releases,
        every_release: bool,
        common: &Common,
    ) -> Result<Self> {
        let selection = Selection::fetch(family, range)?;
        let releases = &selection.versions;
        let plan = common.plan(Origin::Files, family.to_string(), family);
        let suspects: Vec<Suspect> = targets.iter().map(|it| it.suspect(plan.clone())).collect();
        // The releases that they were seen on are the surest places to start from.
        let own = targets.iter().filter(|it| it.belongs_to(family)).map(|it| &it.minifier);
        let seen_on = Vec::from_iter(
            own.chain(&common.minifier).filter_map(|spec| MinifierSpec::version_in(spec)),
        );
        let first = (0..releases.len())
            .filter(|index| every_release || seen_on.contains(&releases[*index]));

        let bar = progress_bar(releases.len() as u64)?;
        let bisection = Bisection { family, releases, suspects: &suspects, jobs: common.jobs() };
        let affected = bisection.run(first, |version| {
            bar.set_message(format!("{family}@{version}"));
            bar.inc(1);
        })?;
        for (target, releases) in targets.iter().zip(&affected) {
            target.record(|finding| selection.record(&releases.spans, finding))?;
        }
        Ok(Self { family, selection, dated: targets.into_iter().zip(affected).collect() })
    }

    fn results(&self) -> impl Iterator<Item = Value> {
        self.dated.iter().map(|(target, AffectedReleases { spans, tried, untestable })| {
            let latest = spans.last();
            json!({
                "case": target.name, "minifier": self.family,
                "first_bad": latest.map(|span| &span.first_bad),
                "fixed_in": latest.and_then(|span| span.fixed_in.as_ref()),
                "spans": spans, "tried": tried, "untestable": untestable,
                "releases": self.selection.versions.len(),
            })
        })
    }

    fn lines(&self) -> Vec<String> {
        let line =
            |(target, releases): &(ReplayTarget, AffectedReleases)| match releases.is_judged() {
                true => format!("{}: {}", target.name, self.selection.describe(&releases.spans)),
                false => format!("{}: no release could be judged", target.name),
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

    /// Groups of targets that one release broke, and that have fared alike ever since.
    fn contemporaries(&self) -> Vec<Vec<&str>> {
        let mut groups = BTreeMap::<&[Span], Vec<&str>>::new();
        for (target, AffectedReleases { spans, .. }) in &self.dated {
            if spans.iter().any(|span| !span.since_oldest) {
                groups.entry(spans).or_default().push(&target.name);
            }
        }
        groups.into_values().filter(|names| names.len() > 1).collect()
    }
}
