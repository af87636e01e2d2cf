//! `list` and `show`: reading stored findings.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::arguments::Common;
use super::summary::finding_json;
use super::{Outcome, print, print_json};
use crate::findings::{Finding, Store};
use crate::minifier::MinifierSpec;
use crate::verdict::bad_input;

pub fn list(folder: Option<&Path>, common: &Common) -> Result<Outcome> {
    let mut findings = Store::open_existing(folder.unwrap_or(common.out()))?.all()?;
    if let Some(family) = common.minifier_spec()?.map(MinifierSpec::family_of).transpose()? {
        findings.retain(|it| it.witness.family == family);
    }
    let line = |it: &Finding| format!("{:<18}  {:<9}  {}", it.id, it.triage.word(), it.title());
    let objects = findings.iter().map(|it| finding_json(it, it.count()));
    match common.json {
        true => print_json(&json!({"findings": Value::from_iter(objects)}))?,
        false => print(&Vec::from_iter(findings.iter().map(line)).join("\n"))?,
    }
    Ok(Outcome::default())
}

pub fn show(name: &Path, common: &Common) -> Result<Outcome> {
    let found = Vec::from_iter(Store::select(name, common.out())?.into_iter().map(|(_, it)| it));
    let (name, out) = (name.display(), common.out().display());
    let finding = match &found[..] {
        [finding] => finding,
        [] => return Err(bad_input!("{name} is no finding in {out}")),
        [first, second, ..] => {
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
