//! The command line: one function for each command, and the exit status.

mod arguments;
mod bisect;
mod diff;
mod fuzz;
mod history;
mod releases;
mod replay;
mod results;
mod setup;
mod specimen;
mod summary;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use self::arguments::{Arguments, Command};
use crate::campaign;
use crate::verdict::{BadInput, bad_input};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Exit {
    Clean = 0,
    NewFinding = 1,
    BadUsage = 2,
    Inconclusive = 3,
}

impl Exit {
    fn of(has_new_finding: bool, tally: &campaign::Tally) -> Self {
        let [.., skipped] = tally.totals();
        if has_new_finding {
            Self::NewFinding
        } else if tally.cases() == skipped {
            eprintln!("Inconclusive: nothing was compared.");
            Self::Inconclusive
        } else {
            Self::Clean
        }
    }
}

/// Runs the `minifier_fuzz` command with this process's arguments.
///
/// Workers are started by running the current executable again, so this must be all that its
/// `main` does.
pub fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) if !error.use_stderr() => error.exit(),
        Err(error) => {
            let message = error.to_string();
            let cause = message.split("\n\n").next().unwrap_or_default();
            eprintln!("{}", cause.split_whitespace().collect::<Vec<_>>().join(" "));
            return ExitCode::from(Exit::BadUsage as u8);
        }
    };
    let outcome = match &arguments.command {
        Some(Command::Worker { role }) => campaign::work(role).map(|()| Exit::Clean),
        _ => on_large_stack(arguments),
    };
    ExitCode::from(outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        if error.is::<BadInput>() { Exit::BadUsage } else { Exit::Inconclusive }
    }) as u8)
}

/// Parsers recurse as deeply as their input nests.
fn on_large_stack(arguments: Arguments) -> Result<Exit> {
    campaign::stop_on_interrupt()?;
    let thread = std::thread::Builder::new()
        .stack_size(campaign::STACK_BYTES)
        .spawn(move || dispatch(&arguments))?;
    thread.join().map_err(|_| anyhow::anyhow!("the fuzzer itself panicked"))?
}

fn dispatch(Arguments { command, cases, campaign, common }: &Arguments) -> Result<Exit> {
    let Some(command) = command else { return fuzz::campaign(cases, campaign, common) };
    if *cases != Default::default() || *campaign != Default::default() {
        return Err(bad_input!(
            "flags that choose a campaign's cases cannot come before a command"
        ));
    }
    match command {
        Command::Check { files } => fuzz::check(files, common),
        Command::Reduce { file } => fuzz::reduce(file, common),
        Command::Generate { cases } => fuzz::generate(cases, common),
        Command::Replay { targets } => replay::replay(targets, common),
        Command::Mark(marking) => results::mark(marking, common),
        Command::Bisect { targets, releases, every_release } => {
            bisect::bisect(targets, releases, *every_release, common)
        }
        Command::History { releases, cases } => history::history(releases, cases, common),
        Command::Diff { old, new, cases } => diff::diff(old, new, cases, common),
        Command::Merge { dirs } => results::merge(dirs, common),
        Command::Report { dir } => results::report(dir.as_deref(), common),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(
                *shell,
                &mut Arguments::command(),
                env!("CARGO_PKG_NAME"),
                &mut script,
            );
            print(&String::from_utf8_lossy(&script)).map(|()| Exit::Clean)
        }
        Command::Worker { .. } => unreachable!("workers start before this"),
    }
}

/// A reader that has gone, such as `head`, is no error.
fn print(text: &str) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn print_json(value: &serde_json::Value) -> Result<()> {
    print(&serde_json::to_string_pretty(value)?)
}
