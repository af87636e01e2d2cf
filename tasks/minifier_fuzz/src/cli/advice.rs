//! What a summary says to do next.

use crate::campaign::Checkpoint;
use crate::case::Goal;
use crate::findings::Finding;
use crate::minifier::{Embedded, Family};
use crate::verdict::FailureKind;

/// Fewer cases than this may all fail because they were chosen to.
const MIN_CASES: u64 = 10;

/// No minifier in use gets most programs wrong, so it is probably not being run as it expects.
pub fn missing_flag(record: &Checkpoint, findings: &[(Finding, u64)]) -> Option<String> {
    let Checkpoint { plan, tally, .. } = record;
    let [_, failed, ..] = tally.totals();
    if !plan.has_seeds() && plan.family != Family::Cmd
        || tally.cases() < MIN_CASES
        || failed * 2 <= tally.cases()
    {
        return None;
    }
    let most = |test: &dyn Fn(&Finding) -> bool| {
        let count = |all: bool| {
            findings.iter().filter(|(it, _)| all || test(it)).map(|(_, count)| count).sum::<u64>()
        };
        count(false) * 2 > count(true)
    };
    let is_silent = |it: &Finding| {
        it.witness.failure.kind.is_behaviour() && it.witness.failure.minified.trim().is_empty()
    };
    let is_command = plan.family == Family::Cmd;
    let advice = if is_command && !plan.minifier.contains("{output}") && most(&is_silent) {
        "The command prints nothing: if it writes a file, name that with {output}, and its input with {input}."
    } else if !plan.options.modules_only
        && most(&|it| it.witness.failure.kind == FailureKind::WrongBinding)
    {
        "It renames or drops top-level names: add --modules-only for a bundler, or else --assume private-top-level."
    } else if !plan.options.modules_only && most(&|it| it.witness.input.goal != Goal::Module) {
        "If it reads every input as a module, as a bundler does, add --modules-only."
    } else {
        "If its options give up more than the defaults do, say what with --assume."
    };
    Some(format!("Most cases failed, so a flag is probably missing. {advice}"))
}

/// Most bugs of the built-in oxc are fixed, and it lacks those that came in since.
pub fn newer_oxc(minifier: &str, has_findings: bool) -> Option<String> {
    let how = match has_findings {
        true => "`minifier_fuzz replay --minifier rolldown` checks the findings there",
        false => "add `--minifier rolldown` to test that",
    };
    let version = Embedded::VERSION;
    (minifier == "oxc").then(|| {
        format!("The built-in oxc {version} is not the newest. Rolldown ships the newest: {how}.")
    })
}
