//! `replay`: are findings, or seeds, still as recorded?

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::arguments::Common;
use super::refresh::prepare_new;
use super::summary::{finding_json, tally_json};
use super::{Outcome, print, print_json};
use crate::findings::{Finding, Store};
use crate::minifier::MinifierSpec;
use crate::releases::{self, ReplayTarget, Replayed};
use crate::runner::Tally;
use crate::triage::{Origin, Witness};

/// A target, and its result on each minifier that it was tried on.
type Row<'a> = (&'a ReplayTarget, Vec<Replayed>);

pub fn replay(paths: &[PathBuf], common: &Common) -> Result<Outcome> {
    let (everything, mut targets) = ([common.out().to_owned()], Vec::new());
    for path in if paths.is_empty() { &everything } else { paths } {
        targets.extend(ReplayTarget::read_recorded(path, common.out())?);
    }
    targets.retain(|target| !target.is_variant);
    let plan = common.plan_for(Origin::Files, &MinifierSpec::EMBEDDED);
    let cells = releases::replay(
        &targets,
        &common.minifier,
        &plan,
        common.jobs(),
        common.accept_published,
    )?;
    let rows: Vec<Row> = targets.iter().zip(cells).collect();
    if paths.is_empty() {
        prepare_replayed(&rows, common)?;
    }
    let (mut tally, cells) = (Tally::default(), || rows.iter().flat_map(|(_, cells)| cells));
    cells().for_each(|cell| tally.count(&cell.verdict));
    match common.json {
        true => print_json(&as_json(&rows, &tally))?,
        false => print(&as_table(&rows, !common.minifier.is_empty()))?,
    }
    Ok(Outcome::of(cells().any(|cell| cell.is_unexpected), &tally))
}

/// A new finding that fails on a newer release gets its issue text from that release.
fn prepare_replayed(rows: &[Row], common: &Common) -> Result<()> {
    let mut failed = BTreeMap::<&str, BTreeSet<&String>>::new();
    for (target, cells) in rows {
        for cell in cells.iter().filter(|it| it.verdict.failure().is_some()) {
            let new = target.finding().filter(|it| !it.is_known());
            if let Some(finding) = new {
                failed.entry(&cell.minifier).or_default().insert(&finding.id);
            }
        }
    }
    let store = Store::open(common.out())?;
    failed
        .into_iter()
        .try_for_each(|(name, ids)| prepare_new(ids, &store, &MinifierSpec::resolve(name)?, common))
}

fn as_json(rows: &[Row], tally: &Tally) -> serde_json::Value {
    let results = rows.iter().flat_map(|(target, cells)| {
        cells.iter().map(|Replayed { minifier, verdict, outcome, survivor, .. }| {
            json!({
                "case": target.name, "minifier": minifier, "verdict": verdict.name(),
                "reason": verdict.reason(), "outcome": outcome, "recorded": target.verdict,
                "program": survivor.as_ref().map(|it| &it.case.source),
            })
        })
    });
    let live =
        rows.iter().filter(|(_, cells)| cells.iter().any(|cell| cell.verdict.failure().is_some()));
    let mut object = tally_json(tally);
    object["results"] = results.collect();
    object["findings"] = live
        .filter_map(|(target, _)| target.finding())
        .map(|it| finding_json(it, it.count()))
        .collect();
    object
}

/// With `shared_minifiers` each minifier heads a column. Otherwise each row names its own.
fn as_table(rows: &[Row], shared_minifiers: bool) -> String {
    let minifiers =
        |cells: &[Replayed]| Vec::from_iter(cells.iter().map(|cell| cell.minifier.clone()));
    let mut table: Vec<Vec<String>> = Vec::new();
    if let Some((_, cells)) = rows.first().filter(|_| shared_minifiers) {
        table.push([vec![String::new()], minifiers(cells)].concat());
    }
    let mut totals = BTreeMap::<&str, usize>::new();
    for (target, cells) in rows {
        let mut line = vec![target.name.clone()];
        if !shared_minifiers {
            line.extend(minifiers(cells));
        }
        for Replayed { outcome, .. } in cells {
            *totals.entry(outcome).or_default() += 1;
            line.push((*outcome).to_owned());
        }
        line.extend(target.finding().map(Finding::title));
        table.push(line);
    }
    let totals: Vec<String> =
        totals.iter().map(|(outcome, count)| format!("{outcome}: {count}")).collect();
    let survivors = rows
        .iter()
        .flat_map(|(target, cells)| cells.iter().filter_map(|it| describe_survivor(target, it)));
    align(&table) + &String::from_iter(survivors) + &totals.join(", ")
}

fn describe_survivor(target: &ReplayTarget, cell: &Replayed) -> Option<String> {
    let Witness { case, failure, .. } = cell.survivor.as_ref()?;
    let indented = |text: &str| String::from_iter(text.lines().map(|line| format!("    {line}\n")));
    let output = match failure.minified.is_empty() {
        true => format!("It fails with {}.\n", cell.verdict.reason()),
        false => format!("It becomes:\n{}", indented(&failure.minified)),
    };
    let (goal, flags) = (case.goal.name(), case.options.flags().join(" "));
    let flags = if flags.is_empty() { flags } else { format!(" with {flags}") };
    Some(format!(
        "\n{}, {}: {} still gets this {goal} wrong{flags}:\n{}{output}\n",
        target.name,
        cell.outcome,
        cell.minifier,
        indented(&case.source)
    ))
}

fn align(table: &[Vec<String>]) -> String {
    let mut widths = vec![0; table.iter().map(Vec::len).max().unwrap_or_default()];
    for (column, cell) in table.iter().flat_map(|line| line.iter().enumerate()) {
        widths[column] = cell.chars().count().max(widths[column]);
    }
    let pad = |line: &Vec<String>| {
        let cells = line.iter().zip(&widths).map(|(cell, &width)| format!("{cell:<width$}  "));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    table.iter().map(pad).collect()
}
