//! `locate`: which function of a file makes the user's test fail once it is minified.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::arguments::Common;
use super::{Outcome, print, print_json};
use crate::assumption::Assumption;
use crate::case::Case;
use crate::corpus::{DepthProbe, read_alone};
use crate::findings::{Finding, KnownBugs, Store};
use crate::locate::{self, Bug, Standalone, Task, Workaround};
use crate::progress::announce;
use crate::runner::Runner;
use crate::triage::{Constraints, Origin, Triager};

const MAX_SHOWN_LINES: usize = 40;
const MAX_SHOWN_COLUMNS: usize = 600;

/// What came of trying a bug's functions by themselves.
enum Alone {
    Stored(Box<Finding>),
    Other(Standalone),
}

pub fn locate(file: &Path, command: &str, timeout: Duration, common: &Common) -> Result<Outcome> {
    let case = &read_alone(file, &common.options(), &mut DepthProbe::new())?;
    let (minifier, store) = (&common.minifier()?, Store::open(common.out())?);
    let plan = &common.plan_for(Origin::Files, minifier);
    let results = Runner { plan, minifier, jobs: 1 }.run_one(|job| {
        let minifier_timeout = plan.timeout;
        let task = Task { file, case, command, test_timeout: timeout, minifier, minifier_timeout };
        let located = locate::locate(&task)?;
        let alone = located.bugs.iter().map(|bug| try_alone(bug, case, &store, &mut job.triager));
        let alone = alone.collect::<Result<Vec<_>>>()?;
        Ok((located, alone))
    });
    let (located, alone) = results?.context("interrupted")?;
    let stored =
        alone.iter().filter_map(|it| if let Alone::Stored(it) = it { Some(&it.id) } else { None });
    super::refresh::prepare_new(stored, &store, minifier, common)?;
    let bugs = located.bugs.iter().zip(&alone);

    if common.json {
        let culprits =
            bugs.enumerate().flat_map(|(at, (bug, alone))| culprits_json(at, bug, alone));
        print_json(&json!({
            "culprits": Value::from_iter(culprits), "test_runs": located.test_runs,
            "complete": located.is_complete, "hangs": located.hangs,
        }))?;
    } else {
        let name = file.display();
        let mut lines =
            Vec::from_iter(bugs.flat_map(|(bug, alone)| describe(file, bug, alone, &store)));
        let fails = if located.hangs { "hangs" } else { "fails" };
        let conclusion = match (located.bugs.is_empty(), located.is_complete) {
            (true, _) => {
                format!("The test passes with {name} minified, so there is nothing to locate.")
            }
            (_, true) => format!(
                "The test {fails} with {name} minified, and passes with the above left out."
            ),
            (_, false) => {
                format!("The test {fails} with {name} minified. There may be more culprits.")
            }
        };
        lines.push(format!("{conclusion} It was run {} times.", located.test_runs));
        print(&lines.join("\n"))?;
    }
    Ok(Outcome { has_news: !located.bugs.is_empty(), ..Outcome::default() })
}

fn try_alone(bug: &Bug, file: &Case, store: &Store, triager: &mut Triager) -> Result<Alone> {
    if bug.assumption.is_some() {
        return Ok(Alone::Other(Standalone::NoDifference));
    }
    announce("Looking for a small program that fails by itself");
    let nodes = Vec::from_iter(bug.culprits.iter().map(|culprit| culprit.node));
    let witness = match locate::standalone(file, &nodes, triager)? {
        Standalone::Fails(witness) => witness,
        other => return Ok(Alone::Other(other)),
    };
    let reduced = triager.shrink(&witness, Constraints::default())?.swap_remove(0);
    let id = KnownBugs::new(store, None).file(triager, reduced)?;
    Ok(Alone::Stored(Box::new(store.get(&id)?)))
}

fn culprits_json(number: usize, bug: &Bug, alone: &Alone) -> Vec<Value> {
    let switch = bug.workaround.as_ref().map(|workaround| match workaround {
        Workaround::KeepNames => "keep-names".to_owned(),
        Workaround::TurnOff(switches) => switches.join(", "),
    });
    let (finding, suspected) = match alone {
        Alone::Stored(finding) => (Some(finding), &[][..]),
        Alone::Other(Standalone::Assumed(broken)) => (None, &broken[..]),
        Alone::Other(_) => (None, &[][..]),
    };
    let object = |culprit: &locate::Culprit| {
        json!({
            "name": culprit.name, "line": culprit.line, "statement_lines": culprit.statement_lines,
            "before": culprit.before, "after": culprit.after, "bug": number, "switch": switch,
            "assumption": bug.assumption, "suspected_assumptions": suspected,
            "finding": finding.map(|it| &it.id), "witness": finding.map(|it| &it.witness.case.source),
        })
    };
    bug.culprits.iter().map(object).collect()
}

fn describe(file: &Path, bug: &Bug, alone: &Alone, store: &Store) -> Vec<String> {
    let mut lines = Vec::new();
    for (position, culprit) in bug.culprits.iter().enumerate() {
        let together = if position > 0 { "together with " } else { "" };
        lines.push(format!("{together}{} at {}:{}", culprit.name, file.display(), culprit.line));
        if !culprit.statement_lines.is_empty() {
            let numbers = Vec::from_iter(culprit.statement_lines.iter().map(usize::to_string));
            lines.push(format!("  in the statement at line {}", numbers.join(" and ")));
        }
        lines.extend(quoted("before", &culprit.before).chain(quoted("after", &culprit.after)));
    }
    let explanation = match (bug.assumption, alone) {
        (Some(assumption), _) => {
            let what =
                if assumption == Assumption::FunctionNameUnused { "`name`" } else { "source text" };
            format!("The code reads its {what}. Minifiers assume that none does ({assumption}).")
        }
        (None, Alone::Stored(finding)) => {
            let known = if finding.is_known() { "the known finding" } else { "the finding" };
            let folder = store.root().join(&finding.id);
            format!("It fails by itself, as {known} {}: {}", folder.display(), finding.title())
        }
        (None, Alone::Other(Standalone::Assumed(broken))) => format!(
            "By itself it differs only where it breaks an assumption of the minifier: {}.",
            Vec::from_iter(broken.iter().map(ToString::to_string)).join(", ")
        ),
        (None, Alone::Other(Standalone::Private)) => {
            "It fails by itself, but only with names or strings of yours, so nothing was stored."
                .to_owned()
        }
        (None, Alone::Other(_)) => "No generated call makes it fail by itself.".to_owned(),
    };
    let advice = match &bug.workaround {
        Some(Workaround::KeepNames) => "To avoid it, keep names (--options keep-names).".to_owned(),
        Some(Workaround::TurnOff(switches)) => {
            format!("To avoid it, turn off the minifier's `{}`.", switches.join("` and `"))
        }
        None => "No switch of the minifier was found to avoid it.".to_owned(),
    };
    lines.extend([format!("  {explanation}"), format!("  {advice}\n")]);
    lines
}

fn quoted(label: &str, code: &str) -> impl Iterator<Item = String> {
    let shorten = |line: &str| match line.char_indices().nth(MAX_SHOWN_COLUMNS) {
        Some((end, _)) => format!("    {}...", &line[..end]),
        None => format!("    {line}"),
    };
    let code = if code.is_empty() { "(removed)" } else { code };
    let more = code.lines().count().checked_sub(MAX_SHOWN_LINES + 1);
    std::iter::once(format!("  {label}:"))
        .chain(code.lines().take(MAX_SHOWN_LINES).map(shorten))
        .chain(more.map(|more| format!("    ... and {} more lines", more + 1)))
}
