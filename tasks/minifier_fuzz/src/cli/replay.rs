//! `replay`: are findings, or seeds, still as recorded?

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::arguments::Common;
use super::specimen::ReplayTarget;
use super::summary::{finding_json, tally_json};
use super::{Exit, print, print_json};
use crate::campaign::{Origin, Suspect, Tally, Triager, for_each_number, interrupted, is_wrong};
use crate::findings::Finding;
use crate::minifier::MinifierSpec;
use crate::verdict::{Verdict, bad_input};

/// A specimen, and its verdict on each minifier that it was tried on.
struct Row {
    specimen: ReplayTarget,
    cells: Vec<(MinifierSpec, Verdict)>,
}

impl Row {
    fn fails(&self) -> bool {
        self.cells.iter().any(|(_, verdict)| verdict.failure().is_some())
    }

    /// A failure that nobody has marked known, or that a seed does not expect.
    fn is_news(&self) -> bool {
        let specimen = &self.specimen;
        self.fails() && !specimen.finding().map_or(specimen.verdict == "failed", Finding::is_known)
    }

    fn outcome(&self, (subject, verdict): &(MinifierSpec, Verdict)) -> &'static str {
        let is_this_bug = is_wrong(verdict, self.specimen.kind_for(subject.family)).is_some();
        match (verdict, self.specimen.can_be_fixed_in(subject)) {
            (Verdict::Failed(_), _) if !is_this_bug => "other fault",
            (Verdict::Failed(_), true) => "still fails",
            (Verdict::Failed(_), false) => "fails",
            (Verdict::Equivalent, true) => "fixed",
            (Verdict::Equivalent, false) => "passes",
            _ => verdict.name(),
        }
    }
}

pub fn replay(targets: &[PathBuf], common: &Common) -> Result<Exit> {
    let (everything, mut specimens) = ([common.out().to_owned()], Vec::new());
    for target in if targets.is_empty() { &everything } else { targets } {
        specimens.extend(ReplayTarget::read_recorded(target, common)?);
    }
    let mut cells = vec![Vec::new(); specimens.len()];
    for (spec, indices) in assign_minifiers(&specimens, common)? {
        let subject = MinifierSpec::resolve(spec)?;
        let plan = common.plan_for(Origin::Files, &subject);
        let judge = |triager: &mut Triager, position: u64| {
            let index = indices[position as usize];
            let Suspect { plan, case, .. } = specimens[index].suspect(plan.clone());
            triager.plan = plan;
            Ok((index, triager.examine(case, String::new())?.verdict))
        };
        let keep = |(index, verdict): (usize, Verdict)| {
            specimens[index].record(|finding| {
                finding.replays.insert(subject.to_string(), verdict.name().to_owned());
            })?;
            cells[index].push((subject.clone(), verdict));
            Ok(())
        };
        let start = || Triager::new(&plan, &subject);
        for_each_number(common.jobs(), 0..indices.len() as u64, start, judge, keep)?;
        ensure!(!interrupted(), "interrupted");
    }

    let mut tally = Tally::default();
    cells.iter().flatten().for_each(|(_, verdict)| tally.count(verdict));
    let rows: Vec<Row> =
        specimens.into_iter().zip(cells).map(|(specimen, cells)| Row { specimen, cells }).collect();
    match common.json {
        true => print_json(&as_json(&rows, &tally))?,
        false => print(&as_table(&rows, !common.minifier.is_empty()))?,
    }
    Ok(Exit::of(rows.iter().any(Row::is_news), &tally))
}

/// Each minifier to run, and the specimens that it gets: all, or else those recorded on it.
fn assign_minifiers<'a>(
    specimens: &'a [ReplayTarget],
    common: &'a Common,
) -> Result<Vec<(&'a str, Vec<usize>)>> {
    if !common.minifier.is_empty() {
        let with_all = |spec: &'a String| (spec.as_str(), (0..specimens.len()).collect());
        return Ok(common.minifier.iter().map(with_all).collect());
    }
    let mut by_minifier = BTreeMap::<&str, Vec<usize>>::new();
    for (index, specimen) in specimens.iter().enumerate() {
        by_minifier.entry(&specimen.minifier).or_default().push(index);
    }
    // Findings come from other people's machines too, and must not choose what runs on this one.
    if let Some(spec) = by_minifier.keys().find(|spec| !MinifierSpec::is_published(spec)) {
        return Err(bad_input!(
            "a record names a local minifier, {spec:?}: to run it, give it as --minifier"
        ));
    }
    Ok(by_minifier.into_iter().collect())
}

fn as_json(rows: &[Row], tally: &Tally) -> serde_json::Value {
    let results = rows.iter().flat_map(|row| {
        row.cells.iter().map(|cell @ (subject, verdict)| {
            json!({
                "case": row.specimen.name, "minifier": subject.to_string(),
                "verdict": verdict.name(), "reason": verdict.reason(),
                "outcome": row.outcome(cell), "recorded": row.specimen.verdict,
            })
        })
    });
    let live = rows.iter().filter(|row| row.fails()).filter_map(|row| row.specimen.finding());
    let mut object = tally_json(tally);
    object["results"] = results.collect();
    object["findings"] = live.map(|finding| finding_json(finding, finding.count())).collect();
    object
}

/// With `shared_minifiers` each minifier heads a column. Otherwise each row names its own.
fn as_table(rows: &[Row], shared_minifiers: bool) -> String {
    let minifiers =
        |row: &Row| row.cells.iter().map(|(subject, _)| subject.to_string()).collect::<Vec<_>>();
    let mut table: Vec<Vec<String>> = Vec::new();
    if let Some(first) = rows.first().filter(|_| shared_minifiers) {
        table.push([vec![String::new()], minifiers(first)].concat());
    }
    let mut totals = BTreeMap::<&str, usize>::new();
    for row in rows {
        let mut line = vec![row.specimen.name.clone()];
        if !shared_minifiers {
            line.extend(minifiers(row));
        }
        for outcome in row.cells.iter().map(|cell| row.outcome(cell)) {
            *totals.entry(outcome).or_default() += 1;
            line.push(outcome.to_owned());
        }
        line.extend(row.specimen.finding().map(Finding::title));
        table.push(line);
    }
    let totals: Vec<String> =
        totals.iter().map(|(outcome, count)| format!("{outcome}: {count}")).collect();
    align(&table) + &totals.join(", ")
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
