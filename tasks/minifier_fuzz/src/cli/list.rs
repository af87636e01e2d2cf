//! `list` and `show`: reading stored findings.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};
use strum::IntoEnumIterator;

use super::arguments::Common;
use super::summary::finding_json;
use super::{Outcome, print, print_json};
use crate::findings::{Finding, Newest, Store, published};
use crate::minifier::{Family, MinifierSpec};
use crate::report::Section;
use crate::verdict::bad_input;

pub fn list(folder: Option<&Path>, of_project: bool, common: &Common) -> Result<Outcome> {
    let folder = folder.unwrap_or(common.out());
    let mut findings = match of_project {
        true => published::all().to_vec(),
        false if folder.try_exists().unwrap_or(true) => Store::open(folder)?.all()?,
        false => {
            return Err(bad_input!(
                "there is no folder {}: `list --published` gives this project's findings",
                folder.display()
            ));
        }
    };
    if let Some(spec) = common.minifier_spec()? {
        let family = MinifierSpec::family_of(spec)?;
        findings.retain(|it| it.witness.family == family);
        if spec.contains('@') && family != Family::Cmd {
            let release = match MinifierSpec::version_in(spec) {
                Some(release) => Some(release),
                None => MinifierSpec::resolve(spec)?.version(),
            };
            let release = release
                .ok_or_else(|| bad_input!("cannot tell which release of {family} {spec} is"))?;
            let is_untried = |it: &&Finding| {
                !it.affects(&release) && it.fixed_by().is_none_or(|fix| fix > release)
            };
            let untried = findings.iter().filter(is_untried).count();
            if untried > 0 {
                eprintln!(
                    "Left out: {untried} that were only seen in later releases. `replay` tries them on this one."
                );
            }
            findings.retain(|it| it.affects(&release));
        }
    }
    let newest = Newest::known_with(&findings);
    findings.sort_by_cached_key(|it| newest.place(it));
    if common.json {
        let object = |finding: &Finding| {
            let mut object = finding_json(finding, finding.count());
            object["standing"] = json!(newest.standing(finding));
            object["likelihood"] = json!(finding.likelihood());
            object
        };
        let objects = Value::from_iter(findings.iter().map(object));
        return print_json(&json!({"findings": objects, "minifiers": newest.counts(&findings)}))
            .map(|()| Outcome::default());
    }
    let width = findings.iter().map(|it| it.id.len()).max().unwrap_or_default();
    let line = |it: &Finding| {
        format!(
            "{:<width$}  {:<9}  {:<9}  {}",
            it.id,
            it.status_word(),
            newest.standing(it),
            it.title()
        )
    };
    for section in Section::iter() {
        let lines = Vec::from_iter(findings.iter().filter(|it| it.section() == section).map(line));
        if !lines.is_empty() {
            // Standard output stays one finding a line.
            eprintln!("{}:", section.heading());
            print(&lines.join("\n"))?;
        }
    }
    if findings.is_empty() {
        eprintln!("No findings.");
    }
    Ok(Outcome::default())
}

pub fn show(name: &Path, of_project: bool, common: &Common) -> Result<Outcome> {
    let stored = if of_project { Vec::new() } else { Store::select(name, common.out())? };
    let mut found = Vec::from_iter(stored.iter().map(|(_, it)| it));
    let (name, out) = (name.to_string_lossy(), common.out().display());
    if found.is_empty() {
        found.extend(published::all().iter().filter(|it| it.id.starts_with(&*name)));
    }
    let finding = match (found.iter().find(|it| it.id == name), &found[..]) {
        (Some(finding), _) | (_, [finding]) => finding,
        (_, []) => return Err(bad_input!("{name} is no finding in {out}, nor a published one")),
        (_, [first, second, ..]) => {
            let (count, first, second) = (found.len(), &first.id, &second.id);
            return Err(bad_input!("{count} ids start with {name}, such as {first} and {second}"));
        }
    };
    let text = finding.issue_text(1);
    if common.json {
        let mut object = finding_json(finding, finding.count());
        object["issue"] = text.into();
        print_json(&object)?;
    } else {
        print(text.trim_end())?;
    }
    Ok(Outcome::default())
}
