//! `diff`: what changed between two minifiers, or two files.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use super::arguments::Common;
use super::cases::Cases;
use super::fuzz::progress_bar;
use super::refresh::prepare_new;
use super::summary::{finding_json, finding_line};
use super::{Outcome, print, print_json};
use crate::corpus::{DepthProbe, read_program};
use crate::findings::Store;
use crate::minifier::MinifierSpec;
use crate::releases::{ChangedCondition, Changes, Diff};
use crate::runner::{Runner, Source};
use crate::syntax::{self, FunctionChanges, FunctionPrint, Visibility};
use crate::verdict::bad_input;

const MAX_NAMED_CASES: usize = 5;

pub fn diff(
    old: &str,
    new: &str,
    time: Option<Duration>,
    cases: &Cases,
    common: &Common,
) -> Result<Outcome> {
    match [old, new].map(|name| MinifierSpec::family_of(name).is_ok() && !Path::new(name).is_file())
    {
        [true, true] => diff_minifiers(old, new, time, cases, common),
        [false, false] => diff_files(Path::new(old), Path::new(new), common),
        _ => Err(bad_input!(
            "diff takes two minifiers or two files, and '{old}' and '{new}' are neither"
        )),
    }
}

fn diff_minifiers(
    old: &str,
    new: &str,
    time: Option<Duration>,
    cases: &Cases,
    common: &Common,
) -> Result<Outcome> {
    let origin = cases.origin()?;
    let [base, head] = &[MinifierSpec::resolve(old)?, MinifierSpec::resolve(new)?];
    [base, head].into_iter().try_for_each(|minifier| common.try_native_options(minifier))?;
    let plan = &cases.with_grammar(common.plan_for(origin, head))?;
    let (source, store) = (Source::open(plan)?, &Store::open(common.out())?);
    let source = &if base.family == head.family { source } else { source.without_native_options() };
    let numbers = cases.numbers(source, time.is_some());
    let bar = progress_bar(time.map_or(numbers.end - numbers.start, |it| it.as_secs()))?;
    let (runner, only_numbers) =
        (Runner { plan, minifier: head, jobs: common.jobs() }, cases.are_chosen(time.is_some()));
    let diff = Diff { base, head: runner, source, numbers, only_numbers, time, store };
    let changes = diff.run(|changes, elapsed| {
        bar.set_message(format!("{} newly broken", changes.broken_so_far()));
        bar.set_position(if time.is_some() { elapsed.as_secs() } else { changes.seeds() });
    })?;
    drop(bar);
    prepare_new(changes.findings.keys(), store, head, common)?;
    let findings = changes.findings.iter().map(|(id, count)| Ok((store.get(id)?, *count)));
    let findings = findings.collect::<Result<Vec<_>>>()?;
    if common.json {
        let mut object = json!(changes);
        object["findings"] =
            findings.iter().map(|(finding, count)| finding_json(finding, *count)).collect();
        print_json(&object)?;
    } else {
        let mut lines = describe(&changes);
        lines.extend(findings.iter().map(|(finding, count)| finding_line(finding, *count)));
        if !findings.is_empty() {
            lines.push(format!(
                "Each folder in {} has an issue.md with both outputs.",
                store.root().display()
            ));
        }
        print(&lines.join("\n"))?;
    }
    let Changes { cases, unreadable, changed, skipped, .. } = changes;
    let has_run = |it: &ChangedCondition| it.was_true || it.was_false;
    let doubts = [
        (changes.not_reached > 0, "the time was up before every witness and changed test had run"),
        (
            !changes.conditions.is_empty() && !changes.conditions.iter().any(has_run),
            "the change touched conditions, and no case ran any of them",
        ),
        (changes.seeds() == 0, "the time was up before any seed was compared"),
        (!changes.drifted.is_empty(), "a change that looked cosmetic altered a verdict"),
        (skipped > changed - skipped, "most cases whose output changed were skipped"),
    ];
    Ok(Outcome {
        has_unexpected: !changes.newly_broken.is_empty(),
        judged: Some((cases, unreadable + skipped)),
        incomplete: doubts.into_iter().find_map(|(holds, doubt)| holds.then_some(doubt)),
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
            if count > MAX_NAMED_CASES { ", ..." } else { "" }
        ),
    };
    let mut lines = vec![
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
    ];
    if changes.seeds() < cases {
        lines.insert(1, describe_sources(changes));
    }
    lines.extend(describe_conditions(&changes.conditions));
    lines.push(named("newly fixed", &changes.newly_fixed));
    lines.push(named("newly broken", &changes.newly_broken));
    lines
}

fn describe_sources(changes: &Changes) -> String {
    let counts = [
        (changes.witnesses, "stored witnesses"),
        (changes.changed_tests, "from added, changed or removed tests"),
        (changes.other_tests, "from other tests"),
        (changes.varied, "variations"),
        (changes.seeds(), "seeds"),
    ];
    let parts = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{count} {what}"));
    format!("They are {}", Vec::from_iter(parts).join(", "))
}

/// The totals, and then the conditions that did not go both ways.
fn describe_conditions(conditions: &[ChangedCondition]) -> Vec<String> {
    const WAYS: [&str; 4] = ["never ran", "only true", "only false", "went both ways"];
    let way = |it: &ChangedCondition| usize::from(it.was_true) + 2 * usize::from(it.was_false);
    let count = |wanted| conditions.iter().filter(|it| way(it) == wanted).count();
    let totals = [3, 1, 2, 0].map(|it| format!("{} {}", count(it), WAYS[it])).join(", ");
    let mut untried = Vec::from_iter(conditions.iter().filter(|it| way(it) < 3));
    untried.sort_by_key(|it| way(it));
    let listed = untried.into_iter().take(MAX_NAMED_CASES).map(|it| {
        let place = &it.condition;
        format!("  {}: {}:{} {}", WAYS[way(it)], place.file, place.line, place.text)
    });
    let heading = format!("{} changed conditions: {totals}", conditions.len());
    std::iter::once(heading).chain(listed).filter(|_| !conditions.is_empty()).collect()
}

fn diff_files(old: &Path, new: &Path, common: &Common) -> Result<Outcome> {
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
    Ok(Outcome::default())
}
