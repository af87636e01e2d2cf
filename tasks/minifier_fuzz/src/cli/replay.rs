//! `replay`: are findings, or seeds, still as recorded?

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::arguments::Common;
use super::summary::{finding_json, tally_json};
use super::{Exit, print, print_json};
use crate::campaign::{Origin, Tally, Triager, for_each_number};
use crate::case::Case;
use crate::corpus::{Seed, read_seeds};
use crate::findings::{Finding, Store};
use crate::minifier::{Family, Subject};
use crate::verdict::{Verdict, bad_input};

enum Item {
    Finding(Box<Finding>),
    Seed(Seed),
}

impl Item {
    fn name(&self) -> &str {
        match self {
            Self::Finding(finding) => &finding.id,
            Self::Seed(seed) => &seed.name,
        }
    }

    /// The minifier that it was recorded on, and the verdict.
    fn recorded(&self) -> (&str, &str) {
        match self {
            Self::Finding(finding) => (&finding.witness.minifier, "failed"),
            Self::Seed(seed) => (&seed.minifier, &seed.verdict),
        }
    }

    /// A failure that nobody has marked known, or that a seed does not expect.
    fn is_news(&self, verdict: &Verdict) -> bool {
        verdict.failure().is_some()
            && match self {
                Self::Finding(finding) => !finding.is_known(),
                Self::Seed(seed) => seed.verdict != "failed",
            }
    }

    fn outcome(&self, subject: &Subject, verdict: &Verdict) -> &'static str {
        let (minifier, recorded) = self.recorded();
        let is_own = Subject::family_of(minifier).is_ok_and(|family| family == subject.family);
        match (verdict, is_own && recorded == "failed") {
            (Verdict::Failed(_), true) => "still fails",
            (Verdict::Failed(_), false) => "fails",
            (Verdict::Equivalent, true) => "fixed",
            (Verdict::Equivalent, false) => "passes",
            _ => verdict.name(),
        }
    }
}

/// An item's verdict on each minifier that it was tried on.
type Row = Vec<(Subject, Verdict)>;

pub fn replay(folder: Option<&Path>, common: &Common) -> Result<Exit> {
    let (items, store) = read_items(folder.unwrap_or(common.out()), common)?;
    let mut rows: Vec<Row> = vec![Vec::new(); items.len()];
    let mut chosen: Vec<(&str, Vec<usize>)> =
        common.minifier.iter().map(|spec| (spec.as_str(), (0..items.len()).collect())).collect();
    if chosen.is_empty() {
        let mut by_minifier = BTreeMap::<&str, Vec<usize>>::new();
        items.iter().enumerate().for_each(|(index, item)| {
            by_minifier.entry(item.recorded().0).or_default().push(index)
        });
        // Findings come from other people's machines too, and must not choose what runs on this one.
        if let Some(spec) = by_minifier.keys().find(|spec| !Subject::is_published(spec)) {
            return Err(bad_input!(
                "a record names a local minifier, {spec:?}: to run it, give it as --minifier"
            ));
        }
        chosen.extend(by_minifier);
    }
    for (spec, indices) in &chosen {
        let subject = Subject::resolve(spec)?;
        let plan = common.plan_for(Origin::Files, &subject);
        let judge = |triager: &mut Triager, position: u64| {
            let index = indices[position as usize];
            let mut plan = plan.clone();
            let case = match &items[index] {
                Item::Finding(finding) => plan.adopt(&finding.witness),
                Item::Seed(seed) => for_family(seed, subject.family),
            };
            triager.plan = plan;
            Ok((index, triager.examine(case, String::new())?.verdict))
        };
        for_each_number(
            common.jobs(),
            0..indices.len() as u64,
            || Triager::new(&plan, &subject),
            judge,
            |(index, verdict)| {
                if let Some(store) = &store {
                    store.update(items[index].name(), |finding| {
                        drop(finding.replays.insert(subject.to_string(), verdict.name().to_owned()))
                    })?;
                }
                rows[index].push((subject.clone(), verdict));
                Ok(())
            },
        )?;
    }

    let mut tally = Tally::default();
    rows.iter().flatten().for_each(|(_, verdict)| tally.count(verdict));
    if common.json {
        print_json(&as_json(&items, &rows, &tally))?
    } else {
        print(&as_table(&items, &rows, common))?
    }
    let news = items
        .iter()
        .zip(&rows)
        .any(|(item, row)| row.iter().any(|(_, verdict)| item.is_news(verdict)));
    Ok(Exit::of(news, &tally))
}

fn for_family(seed: &Seed, family: Family) -> Case {
    let mut case = seed.case.clone();
    case.options.native.take_if(|_| Subject::family_of(&seed.minifier).ok() != Some(family));
    case
}

fn read_items(folder: &Path, common: &Common) -> Result<(Vec<Item>, Option<Store>)> {
    if let Some(seeds) = read_seeds(folder)? {
        return Ok((seeds.into_iter().map(Item::Seed).collect(), None));
    }
    let (store, findings) = match common.finding(folder)? {
        Some((store, finding)) => (store, vec![finding]),
        None => {
            let store = super::results::open_existing(folder)?;
            let findings = store.all()?;
            (store, findings)
        }
    };
    Ok((
        findings.into_iter().map(|finding| Item::Finding(Box::new(finding))).collect(),
        Some(store),
    ))
}

fn as_json(items: &[Item], rows: &[Row], tally: &Tally) -> serde_json::Value {
    let (mut object, mut results, mut live) = (tally_json(tally), Vec::new(), Vec::new());
    for (item, row) in items.iter().zip(rows) {
        results.extend(row.iter().map(|(subject, verdict)| {
            json!({
                "case": item.name(), "minifier": subject.to_string(), "verdict": verdict.name(),
                "reason": verdict.reason(), "outcome": item.outcome(subject, verdict), "recorded": item.recorded().1,
            })
        }));
        if let Item::Finding(finding) = item
            && row.iter().any(|(_, verdict)| verdict.failure().is_some())
        {
            live.push(finding_json(finding, finding.count()));
        }
    }
    (object["results"], object["findings"]) = (results.into(), live.into());
    object
}

fn as_table(items: &[Item], rows: &[Row], common: &Common) -> String {
    let name_width = items.iter().map(|item| item.name().len()).max().unwrap_or_default();
    let width = rows
        .iter()
        .flatten()
        .map(|(subject, _)| subject.to_string().len())
        .fold("still fails".len(), usize::max);
    let line = |name: &str, cells: Vec<String>, title: &str| {
        let cells: String = cells.iter().map(|cell| format!("  {cell:<width$}")).collect();
        format!("{name:<name_width$}{cells}  {title}").trim_end().to_owned()
    };
    let header = rows.first().filter(|_| !common.minifier.is_empty());
    let mut lines: Vec<String> = header
        .map(|row| line("", row.iter().map(|(subject, _)| subject.to_string()).collect(), ""))
        .into_iter()
        .collect();
    let mut totals = BTreeMap::<&str, usize>::new();
    for (item, row) in items.iter().zip(rows) {
        let mut cells = Vec::new();
        for (subject, verdict) in row {
            cells.extend(header.is_none().then(|| subject.to_string()));
            cells.push(item.outcome(subject, verdict).to_owned());
            *totals.entry(item.outcome(subject, verdict)).or_default() += 1;
        }
        lines.push(line(
            item.name(),
            cells,
            &if let Item::Finding(finding) = item { finding.title() } else { String::new() },
        ));
    }
    lines.push(
        totals
            .iter()
            .map(|(outcome, count)| format!("{outcome}: {count}"))
            .collect::<Vec<_>>()
            .join(", "),
    );
    lines.join("\n")
}
