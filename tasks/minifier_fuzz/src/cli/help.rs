//! Help that lists only a command's own flags, and usage errors of one line.

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Command, CommandFactory};

use super::arguments::Arguments;

/// The flags that choose a minifier's options, and those that decide a verdict.
const OPTIONS: &str = "mangle options modules_only minifier_options";
const JUDGING: &str = "no_assumptions assume engine timeout_ms";

/// The shared flags that each command reads. It still accepts the others, as scripts pass them.
fn shared_flags(command: &str) -> &'static [&'static str] {
    match command {
        "check" => &[
            OPTIONS,
            JUDGING,
            "minifier invariants edits no_shrink accept_published jobs out json",
        ],
        "reduce" => &[OPTIONS, JUDGING, "minifier invariants edits accept_published out json"],
        "locate" => &[OPTIONS, JUDGING, "minifier out json"],
        "generate" => &[OPTIONS, "minifier no_assumptions assume out json"],
        "replay" => &[JUDGING, "minifier accept_published jobs out json"],
        "bisect" => &[OPTIONS, JUDGING, "minifier invariants jobs out json"],
        "history" => &[OPTIONS, JUDGING, "minifier invariants edits no_shrink jobs out json"],
        "diff" => &[OPTIONS, JUDGING, "invariants edits no_shrink jobs out json"],
        "merge" => &["minifier accept_published out json"],
        "refresh" => &["minifier timeout_ms jobs out json"],
        "list" => &["minifier out json"],
        "report" => &["accept_published out json"],
        "show" | "mark" => &["out json"],
        "digest" => &["out"],
        _ => &[],
    }
}

pub fn command() -> Command {
    let root = Arguments::command();
    let shared = Vec::from_iter(root.get_arguments().filter(|it| it.is_global_set()).cloned());
    root.mut_subcommands(|command| {
        let own =
            Vec::from_iter(shared_flags(command.get_name()).iter().flat_map(|it| it.split(' ')));
        // A command's own copy of a flag takes the place of the inherited one.
        let others = shared.iter().filter(|it| !own.contains(&it.get_id().as_str()));
        command.args(others.map(|it| it.clone().hide(true)))
    })
}

pub fn one_line(error: &clap::Error) -> String {
    let message = error.to_string();
    let cause = message.split("\n\n").next().unwrap_or_default();
    let line = Vec::from_iter(cause.split_whitespace()).join(" ");
    match (error.kind(), error.get(ContextKind::SuggestedArg)) {
        (ErrorKind::InvalidSubcommand, _) => {
            let root = command();
            let names =
                root.get_subcommands().filter(|it| !it.is_hide_set()).map(Command::get_name);
            format!("{line}: use {}", Vec::from_iter(names).join(", "))
        }
        (_, Some(ContextValue::String(flag))) => format!("{line}: did you mean {flag}?"),
        _ => line,
    }
}
