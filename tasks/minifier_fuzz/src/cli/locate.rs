//! `locate`: which lines of the user's source make their test fail once they are minified.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use serde_json::{Value, json};

use super::arguments::{Common, parse_time};
use super::{Outcome, print, print_json};
use crate::assumption::Assumption;
use crate::findings::{Finding, KnownBugs, Store};
use crate::locate::{self, Bug, Culprit, Located, Location, Standalone, Task, Toolchain};
use crate::progress::announce;
use crate::runner::Runner;
use crate::triage::{Constraints, Origin, Plan, Triager};

const MAX_SHOWN_LINES: usize = 40;
const MAX_SHOWN_COLUMNS: usize = 600;

const EXAMPLES: &str = "\
Examples:
  minifier_fuzz locate --test 'npm test'              a Vite, webpack or Rspack project
  minifier_fuzz locate dist --test 'npm test' --minifier terser --mangle
                                                      the unminified chunks of any other build";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Locating {
    /// An unminified file, or a folder of them [default: build this project]
    #[arg(value_name = "FILE | DIR")]
    path: Option<PathBuf>,
    /// A shell command that fails only on minified code; it runs in a copy of the project
    #[arg(long, value_name = "COMMAND")]
    test: String,
    /// The command that makes the production build [default: npm run build]
    #[arg(long, value_name = "COMMAND", conflicts_with = "path")]
    build: Option<String>,
    /// How long the test may take before it counts as hung
    #[arg(long, value_name = "TIME", value_parser = parse_time, default_value = "2m")]
    test_timeout: Duration,
}

/// What came of trying a bug's functions by themselves.
enum Alone {
    Stored(Box<Finding>),
    Other(Standalone),
}

pub fn locate(flags: &Locating, common: &Common) -> Result<Outcome> {
    let store = Store::open(common.out())?;
    let minifier_timeout = Duration::from_millis(common.timeout_ms.get());
    let task = Task { test: &flags.test, test_timeout: flags.test_timeout, minifier_timeout };
    let given = || anyhow::Ok(Toolchain::given(common.minifier()?, common.options()));
    let located = match &flags.path {
        Some(path) => locate::in_files(path, given()?, &task)?,
        None => {
            let given = common.chooses_minifier().then(given).transpose()?;
            locate::in_project(flags.build.as_deref(), given, &task)?
        }
    };
    let alone = try_all_alone(&located, &store, common)?;
    let bugs = located.bugs.iter().zip(&alone);

    if common.json {
        let culprits =
            bugs.enumerate().flat_map(|(at, (bug, alone))| culprits_json(at, bug, alone));
        print_json(&located_json(&located, culprits.collect()))?;
    } else {
        let mut lines = Vec::from_iter(bugs.flat_map(|(bug, alone)| describe(bug, alone, &store)));
        let subject =
            flags.path.as_ref().map_or("the build".to_owned(), |it| it.display().to_string());
        lines.extend(conclusion(&located, &subject));
        print(&lines.join("\n"))?;
    }
    Ok(Outcome {
        has_unexpected: !(located.bugs.is_empty() && located.bundler_passes.is_empty()),
        incomplete: (!located.passes).then_some("no culprit was found"),
        ..Outcome::default()
    })
}

fn try_all_alone(located: &Located, store: &Store, common: &Common) -> Result<Vec<Alone>> {
    let Toolchain { minifier, options, .. } = &located.toolchain;
    if located.bugs.is_empty() {
        return Ok(Vec::new());
    }
    let plan = &Plan { options: options.clone(), ..common.plan_for(Origin::Files, minifier) };
    let alone = Runner { plan, minifier, jobs: 1 }.run_one(|job| {
        located.bugs.iter().map(|bug| try_alone(bug, store, &mut job.triager)).collect()
    });
    let alone: Vec<Alone> = alone?.context("interrupted")?;
    let stored =
        alone.iter().filter_map(|it| if let Alone::Stored(it) = it { Some(&it.id) } else { None });
    super::refresh::prepare_new(stored, store, minifier, common)?;
    Ok(alone)
}

fn try_alone(bug: &Bug, store: &Store, triager: &mut Triager) -> Result<Alone> {
    if bug.assumption.is_some() {
        return Ok(Alone::Other(Standalone::NoDifference));
    }
    announce("Looking for a small program that fails by itself");
    let chunk = &bug.culprits[0].chunk;
    let nodes =
        Vec::from_iter(bug.culprits.iter().filter(|it| it.chunk == *chunk).map(|it| it.node));
    let witness = match locate::standalone(chunk, &nodes, triager)? {
        Standalone::Fails(witness) => witness,
        other => return Ok(Alone::Other(other)),
    };
    let reduced = triager.shrink(&witness, Constraints::default())?.swap_remove(0);
    let id = KnownBugs::new(store, None).file(triager, reduced)?;
    Ok(Alone::Stored(Box::new(store.get(&id)?)))
}

fn located_json(located: &Located, culprits: Value) -> Value {
    let Located { toolchain, workaround, .. } = located;
    let workaround = workaround.as_ref().map(
        |it| json!({"text": it.text, "bytes_before": it.bytes[0], "bytes_after": it.bytes[1]}),
    );
    json!({
        "culprits": culprits, "test_runs": located.test_runs,
        "complete": located.is_complete, "hangs": located.hangs,
        "bundler": toolchain.bundler, "minifier": toolchain.minifier_name, "flags": toolchain.options.flags(),
        "bundler_passes": located.bundler_passes, "workaround": workaround,
        "fixing_release": located.fixing_release,
    })
}

fn location_json(Location { file, line, text }: &Location) -> Value {
    json!({"file": file.to_string_lossy(), "line": line, "source": text})
}

fn culprits_json(number: usize, bug: &Bug, alone: &Alone) -> Vec<Value> {
    let switch = bug.switches.as_ref().map(|it| match it.keep_names {
        true => "keep-names".to_owned(),
        false => it.off.join(", "),
    });
    let (finding, suspected) = match alone {
        Alone::Stored(finding) => (Some(finding), &[][..]),
        Alone::Other(Standalone::Assumed(broken)) => (None, &broken[..]),
        Alone::Other(_) => (None, &[][..]),
    };
    let object = |Culprit { name, location, statements, before, after, .. }: &Culprit| {
        json!({
            "name": name, "file": location.file.to_string_lossy(), "line": location.line, "source": location.text,
            "statement_lines": Vec::from_iter(statements.iter().map(|it| it.line)),
            "before": before, "after": after, "bug": number, "switch": switch,
            "assumption": bug.assumption, "suspected_assumptions": suspected,
            "name_read_at": Value::from_iter(bug.readers.iter().map(location_json)),
            "finding": finding.map(|it| &it.id), "witness": finding.map(|it| &it.witness.case.source),
        })
    };
    bug.culprits.iter().map(object).collect()
}

fn place(location: &Location) -> String {
    format!("{}:{}", location.file.display(), location.line)
}

fn describe(bug: &Bug, alone: &Alone, store: &Store) -> Vec<String> {
    let mut lines = Vec::new();
    for (position, culprit) in bug.culprits.iter().enumerate() {
        let together = if position > 0 { "together with " } else { "" };
        lines.push(format!("{together}{} at {}", culprit.name, place(&culprit.location)));
        if culprit.statements.is_empty() {
            lines.extend(numbered(&culprit.location));
        }
        for statement in &culprit.statements {
            let is_elsewhere = statement.file != culprit.location.file;
            lines.extend(is_elsewhere.then(|| format!("  and at {}", place(statement))));
            lines.extend(numbered(statement));
        }
        match &*culprit.after {
            _ if bug.assumption == Some(Assumption::FunctionNameUnused) => {}
            "" => lines.push("  is removed".to_owned()),
            after => {
                lines.push("  becomes".to_owned());
                lines.extend(shortened(after.lines().map(|it| format!("    {it}"))));
            }
        }
    }
    lines.push(format!("  {}", explanation(bug, alone, store)));
    for reader in &bug.readers {
        lines.push(format!("  It is read at {}", place(reader)));
        lines.extend(numbered(reader));
    }
    lines.push(String::new());
    lines
}

fn explanation(bug: &Bug, alone: &Alone, store: &Store) -> String {
    match (bug.assumption, alone) {
        (Some(assumption), _) => {
            let what =
                if assumption == Assumption::FunctionNameUnused { "`name`" } else { "source text" };
            format!(
                "The code relies on the {what}. Minifiers assume that none does ({assumption})."
            )
        }
        (None, Alone::Stored(finding)) => {
            let known = if finding.is_known() { "the known finding" } else { "the finding" };
            let (folder, family) = (store.root().join(&finding.id), finding.witness.family);
            let fix = finding.fixed_by().map(|it| format!(" (fixed by {family} {it})"));
            let (title, fix) = (finding.title(), fix.unwrap_or_default());
            format!("It fails by itself, as {known} {}: {title}{fix}", folder.display())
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
    }
}

fn conclusion(located: &Located, subject: &str) -> Vec<String> {
    let Located { toolchain, bundler_passes, test_runs, .. } = located;
    let mut lines = vec![format!("The minifier is {toolchain}.")];
    let fails = if located.hangs { "hangs" } else { "fails" };
    let outcome = match (located.bugs.is_empty(), located.is_complete) {
        _ if located.passes => {
            format!("passes with {subject} minified, so there is nothing to locate")
        }
        (true, _) => {
            format!("{fails} on the build, but not when this minifier alone is run on its chunks")
        }
        (false, true) => {
            format!("{fails} with {subject} minified, and passes with the above left out")
        }
        (false, false) => format!("{fails} with {subject} minified. There may be more culprits"),
    };
    lines.push(format!("The test {outcome}. It was run {test_runs} times."));
    if located.passes {
        let advice = "If your build minifies in another way, say how with --minifier and --options. \
            In a Vite, webpack or Rspack project, leave out the path.";
        lines.extend(toolchain.bundler.is_none().then(|| advice.to_owned()));
        return lines;
    }
    if !bundler_passes.is_empty() {
        lines.push(format!(
            "The bundler's own pass is at fault: even without the minifier, the test fails unless `{}` is off.",
            bundler_passes.join("` and `")
        ));
    }
    if !bundler_passes.is_empty() && located.bugs.is_empty() {
        lines.push(
            "An untrue `sideEffects` field or pure annotation has the same effect.".to_owned(),
        );
    }
    lines.extend(located.fixing_release.as_ref().map(|release| {
        format!("It is fixed in {release}, the newest release: the test passes when that minifies.")
    }));
    let Some(workaround) = &located.workaround else {
        lines.push("No option was found that avoids it.".to_owned());
        return lines;
    };
    let [before, after] = workaround.bytes.map(|it| it as i64);
    let (added, share) = (after - before, 100.0 * (after - before) as f64 / before.max(1) as f64);
    let how = match toolchain.bundler {
        Some(_) => "add this to your configuration. Built with it",
        None => "give the minifier these options. With them",
    };
    lines.push(format!(
        "\nTo avoid it, {how}, the test passes, at a cost of {added} bytes ({share:+.1}%):\n"
    ));
    lines.extend(workaround.text.lines().map(|line| format!("    {line}")));
    lines
}

fn numbered(location: &Location) -> Vec<String> {
    let lines = (location.line..).zip(location.text.lines());
    shortened(lines.map(|(number, line)| format!("  {number:>4} | {line}")))
}

fn shortened(mut lines: impl Iterator<Item = String>) -> Vec<String> {
    let shorten = |line: String| match line.char_indices().nth(MAX_SHOWN_COLUMNS) {
        Some((end, _)) => format!("{}...", &line[..end]),
        None => line,
    };
    let mut shown = Vec::from_iter(lines.by_ref().take(MAX_SHOWN_LINES).map(shorten));
    shown.extend(
        Some(lines.count()).filter(|it| *it > 0).map(|it| format!("    ... and {it} more lines")),
    );
    shown
}
