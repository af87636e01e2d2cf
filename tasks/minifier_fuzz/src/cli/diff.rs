//! `diff`: what changed between two minifiers, or two files.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::arguments::{Cases, Common};
use super::fuzz::progress_bar;
use super::summary::finding_json;
use super::{Exit, print, print_json};
use crate::campaign::{Changes, Source, Upgrade, interrupted};
use crate::corpus::{DepthProbe, read_program};
use crate::findings::Store;
use crate::minifier::MinifierSpec;
use crate::syntax::{self, FunctionChanges, FunctionPrint, Visibility};
use crate::verdict::bad_input;

const MAX_NAMED_CASES: usize = 5;

pub fn diff(old: &str, new: &str, cases: &Cases, common: &Common) -> Result<Exit> {
    match [old, new].map(|name| MinifierSpec::family_of(name).is_ok() && !Path::new(name).is_file())
    {
        [true, true] => diff_minifiers(old, new, cases, common),
        [false, false] => diff_files(Path::new(old), Path::new(new), common),
        _ => Err(bad_input!(
            "diff takes two minifiers or two files, and '{old}' and '{new}' are neither"
        )),
    }
}

fn diff_minifiers(old: &str, new: &str, cases: &Cases, common: &Common) -> Result<Exit> {
    let origin = cases.origin()?;
    let subjects = [MinifierSpec::resolve(old)?, MinifierSpec::resolve(new)?];
    subjects.iter().try_for_each(|subject| common.try_native_options(subject))?;
    let plans = subjects.each_ref().map(|subject| common.plan_for(origin.clone(), subject));
    let (source, store) = (Source::open(&plans[1])?, Store::open(common.out())?);
    let numbers = cases.numbers(&source);
    let bar = progress_bar(numbers.end - numbers.start)?;
    let upgrade = Upgrade {
        sides: [0, 1].map(|side| (&plans[side], &subjects[side])),
        source: &source,
        numbers,
        jobs: common.jobs(),
    };
    let mut counts = BTreeMap::<String, u64>::new();
    let changes = upgrade.compare(
        |witness| {
            let id = store.canonical(witness.id());
            *counts.entry(id.clone()).or_default() += 1;
            store.save(&id, &witness)
        },
        || bar.inc(1),
    )?;
    drop(bar);
    let mut findings = Vec::new();
    for (id, count) in counts {
        store.set_count(&id, "diff", count)?;
        findings.push((store.get(&id)?, count));
    }
    if common.json {
        let mut object = json!(changes);
        object["findings"] =
            findings.iter().map(|(finding, count)| finding_json(finding, *count)).collect();
        print_json(&object)?;
    } else {
        let mut lines = describe(&changes);
        lines.extend(
            findings.iter().map(|(finding, count)| {
                format!("  {} {count:>5}×  {}", finding.id, finding.title())
            }),
        );
        print(&lines.join("\n"))?;
    }
    Ok(match () {
        () if findings.iter().any(|(finding, _)| !finding.is_known()) => Exit::NewFinding,
        () if !changes.drifted.is_empty() || interrupted() => Exit::Inconclusive,
        () => Exit::Clean,
    })
}

fn describe(changes: &Changes) -> Vec<String> {
    let Changes {
        cases,
        unreadable,
        identical,
        cosmetic,
        changed,
        skipped,
        sampled,
        old_bytes,
        new_bytes,
        ..
    } = *changes;
    let percent = |part: f64, whole: u64| 100.0 * part / whole.max(1) as f64;
    let named = |what: &str, names: &[String]| match names.len() {
        0 => format!("0 {what}"),
        count => format!(
            "{count} {what}: {}{}",
            names[..count.min(MAX_NAMED_CASES)].join(", "),
            if count > MAX_NAMED_CASES { ", …" } else { "" }
        ),
    };
    vec![
        format!(
            "{cases} cases: {identical} identical, {cosmetic} changed only cosmetically, {changed} really changed, {unreadable} unreadable"
        ),
        format!(
            "Ran {} cases, which saved {:.1}% of execution; {skipped} were inconclusive",
            changed + sampled,
            percent((cases - changed - sampled) as f64, cases)
        ),
        format!("Sampled {sampled} cosmetic changes, and {}", named("drifted", &changes.drifted)),
        format!(
            "Size: {old_bytes} to {new_bytes} bytes ({:+.2}%)",
            percent(new_bytes as f64 - old_bytes as f64, old_bytes)
        ),
        named("newly fixed", &changes.newly_fixed),
        named("newly broken", &changes.newly_broken),
    ]
}

fn diff_files(old: &Path, new: &Path, common: &Common) -> Result<Exit> {
    let options = common.options();
    let visibility = Visibility {
        function_names: options.keep_names,
        private_top_level: options.mangle_top_level,
    };
    let read = |path: &Path| {
        let case = read_program(path, &options, &mut DepthProbe::new())?;
        syntax::fingerprint(&case.source, case.goal, visibility)
            .map_err(|error| bad_input!("{}: {error}", path.display()))
    };
    let (old, new) = (read(old)?, read(new)?);
    let FunctionChanges { added, removed, changed, moved } =
        syntax::compare_functions(&old.functions, &new.functions);
    let lists = [("added", added), ("removed", removed), ("changed", changed), ("moved", moved)];
    if common.json {
        let mut object = json!({"same": old.program == new.program});
        for (what, functions) in &lists {
            object[*what] = functions
                .iter()
                .map(|function| json!({"name": function.name, "line": function.line}))
                .collect();
        }
        print_json(&object)?;
    } else {
        let line = |what: &str, function: &FunctionPrint| {
            format!("{what:<8} {} (line {})", function.name, function.line)
        };
        let mut lines: Vec<String> = lists
            .iter()
            .flat_map(|(what, functions)| functions.iter().map(|function| line(what, function)))
            .collect();
        lines.push(match old.program == new.program {
            true => {
                "The programs are the same but for comments, formatting and local names.".to_owned()
            }
            false => format!(
                "The programs differ. Functions: {}.",
                lists
                    .each_ref()
                    .map(|(what, functions)| format!("{} {what}", functions.len()))
                    .join(", ")
            ),
        });
        print(&lines.join("\n"))?;
    }
    Ok(Exit::Clean)
}
