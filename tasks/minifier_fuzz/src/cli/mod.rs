//! The command line: one function for each command.

mod advice;
mod arguments;
mod bisect;
mod bundling;
mod cases;
mod diff;
mod digest;
mod exit;
mod fuzz;
mod help;
mod history;
mod list;
mod locate;
mod mark;
mod reduce;
mod refresh;
mod replay;
mod results;
mod setup;
mod summary;

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::FromArgMatches;

use self::arguments::{Arguments, Command};
use self::exit::Outcome;
use crate::verdict::bad_input;
use crate::{process, progress, runner};

/// Runs the `minifier_fuzz` command with this process's arguments.
///
/// Workers are started by running the current executable again, so this must be all that its
/// `main` does.
pub fn main() -> ExitCode {
    let arguments =
        match help::command().try_get_matches().and_then(|it| Arguments::from_arg_matches(&it)) {
            Ok(arguments) => arguments,
            Err(error) if !error.use_stderr() => error.exit(),
            Err(error) => {
                eprintln!("{}", help::one_line(&error));
                return ExitCode::from(exit::BAD_USAGE);
            }
        };
    let outcome = match &arguments.command {
        Some(Command::Worker { role }) if role == crate::locate::KEEPER_ROLE => {
            crate::locate::keep().map(|()| Outcome::default())
        }
        Some(Command::Worker { role }) => runner::work(role).map(|()| Outcome::default()),
        _ => on_large_stack(arguments),
    };
    ExitCode::from(exit::conclude(outcome))
}

/// The command line, for the record of a campaign.
fn command_line() -> Vec<String> {
    let arguments = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    std::iter::once(env!("CARGO_PKG_NAME").to_owned()).chain(arguments).collect()
}

fn on_large_stack(mut arguments: Arguments) -> Result<Outcome> {
    arguments.settle_bundler()?;
    progress::listen(|message| eprintln!("{message}"));
    process::stop_on_interrupt()?;
    let thread = std::thread::Builder::new()
        .stack_size(process::STACK_BYTES)
        .spawn(move || dispatch(&arguments))?;
    thread.join().map_err(|_| anyhow::anyhow!("the fuzzer itself panicked"))?
}

fn dispatch(Arguments { command, cases, campaign, common }: &Arguments) -> Result<Outcome> {
    let Some(command) = command else { return fuzz::campaign(cases, campaign, common) };
    if *cases != Default::default() || *campaign != Default::default() {
        return Err(bad_input!(
            "flags that choose a campaign's cases cannot come before a command"
        ));
    }
    match command {
        Command::Check { files } => fuzz::check(files, common),
        Command::Reduce { file } => reduce::reduce(file, common),
        Command::Locate(flags) => locate::locate(flags, common),
        Command::Generate { cases } => fuzz::generate(cases, common),
        Command::Replay { targets } => replay::replay(targets, common),
        Command::List { dir, published } => list::list(dir.as_deref(), *published, common),
        Command::Show { id, published } => list::show(id, *published, common),
        Command::Refresh { ids, again } => refresh::refresh(ids, *again, common),
        Command::Digest { check } => digest::digest(*check, common),
        Command::Mark(marking) => mark::mark(marking, common),
        Command::Bisect { targets, releases, every_release } => {
            bisect::bisect(targets, releases, *every_release, common)
        }
        Command::History { releases, cases } => history::history(releases, cases, common),
        Command::Diff { old, new, time, cases } => diff::diff(old, new, *time, cases, common),
        Command::Merge { dirs } => results::merge(dirs, common),
        Command::Report { dir } => results::report(dir.as_deref(), common),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(
                *shell,
                &mut help::command(),
                env!("CARGO_PKG_NAME"),
                &mut script,
            );
            print(&String::from_utf8_lossy(&script)).map(|()| Outcome::default())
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
