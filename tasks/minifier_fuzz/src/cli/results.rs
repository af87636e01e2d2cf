//! The commands that work on stored results: `merge` and `report`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;

use super::arguments::Common;
use super::summary::{Summary, outcome};
use super::{Outcome, print, print_json};
use crate::campaign::{self, Checkpoint, Shard};
use crate::findings::Store;
use crate::report::{Report, Run};
use crate::stored;

pub fn merge(folders: &[PathBuf], common: &Common) -> Result<Outcome> {
    let store = Store::open(common.out())?;
    let record = campaign::merge(super::command_line(), folders, &store, common.minifier_spec()?)?;
    Summary::new(&record, &store, None)?.show(common)
}

pub fn report(folder: Option<&Path>, common: &Common) -> Result<Outcome> {
    let store = Store::open_existing(folder.unwrap_or(common.out()))?;
    let run = |record: Checkpoint| Run {
        command: shlex::try_join(record.command.iter().map(String::as_str)).unwrap_or_default(),
        minifier: record.versions.get("minifier").cloned().unwrap_or_default(),
        doubt: outcome(&record, false).doubt(),
        totals: record.tally.totals(),
        seconds: record.seconds,
        discoveries: record
            .findings
            .into_iter()
            .map(|(id, seen)| (store.canonical(id), seen.first_seconds))
            .collect(),
    };
    let records = Checkpoint::read_all(store.root())?;
    let is_merged = |shard: &Checkpoint| {
        let is_whole = |record: &Checkpoint| record.shard == Shard::WHOLE;
        !is_whole(shard) && records.iter().any(|it| is_whole(it) && it.same_campaign(shard))
    };
    let runs = records.iter().filter(|record| !is_merged(record)).cloned().map(run).collect();
    let report = Report::new(store.all()?, runs);
    let out = common.out.as_deref().unwrap_or(store.root());
    std::fs::create_dir_all(out).with_context(|| format!("cannot write to {}", out.display()))?;
    let mut written = Vec::new();
    for (name, text) in [
        ("report.md", report.markdown()),
        ("report.html", report.html()?),
        ("junit.xml", report.junit(common.accept_published)?),
    ] {
        stored::replace(&out.join(name), &text)?;
        written.push(out.join(name).display().to_string());
    }
    match common.json {
        true => print_json(&json!({"written": written}))?,
        false => print(&format!("Wrote {}", written.join(", ")))?,
    }
    Ok(Outcome::default())
}
