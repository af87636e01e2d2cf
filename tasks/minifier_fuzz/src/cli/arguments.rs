//! The command line.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand};
use strum::IntoEnumIterator;

use super::cases::Cases;
use super::locate::Locating;
use super::mark::Marking;
use crate::assumption::Assumption;
use crate::campaign::Shard;
use crate::case::Options;
use crate::locate::Toolchain;
use crate::minifier::{Family, Preset};
use crate::releases::Releases;
use crate::triage::Engines;

const EXAMPLES: &str = "\
Your production build is broken (Vite, webpack or Rspack):
  minifier_fuzz locate --test 'npm test'              the line at fault, and a workaround
  minifier_fuzz check src                             without a test

You maintain a minifier:
  minifier_fuzz --mangle --time 10m                   fuzz the embedded oxc for ten minutes
  minifier_fuzz --minifier terser@latest --seeds 0..5000
  minifier_fuzz --bundler rolldown --time 10m         fuzz a bundler with module graphs
  minifier_fuzz --scopes --mangle --seeds 0..30000    look for captured names
  minifier_fuzz --invariants --corpus node_modules    check real code without running it
  minifier_fuzz check bug.js --minifier rolldown      the newest oxc
  minifier_fuzz replay --minifier rolldown            which findings are still live?
  minifier_fuzz list --published                      what this project has found
  minifier_fuzz diff oxc@0.144.0 oxc@0.146.0

Exit status:
  0  nothing but findings marked known      2  bad usage or unreadable input
  1  a finding not marked known             3  inconclusive, or the harness broke";

/// Finds programs that a JavaScript minifier breaks, and reduces each to a few lines
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub cases: Cases,
    #[command(flatten)]
    pub campaign: CampaignFlags,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Subcommand)]
pub enum Command {
    /// Give verdicts for JavaScript, TypeScript and JSX files, or folders of them
    Check {
        /// A module if *.mjs or if it imports or exports, CommonJS if *.cjs, otherwise a script; - is standard input
        #[arg(required = true)]
        files: Vec<PathBuf>,
    },
    /// Print a failing program, reduced
    Reduce { file: PathBuf },
    /// Find the lines of your source that make a test fail once they are minified
    Locate(Locating),
    /// Write a campaign's programs to --out, as SEED.js or SEED.mjs
    Generate {
        #[command(flatten)]
        cases: Cases,
    },
    /// Say whether findings, or seeds, are still as recorded; repeat --minifier for a table
    Replay {
        /// Findings by id or folder, or folders of findings or seeds [default: --out]
        targets: Vec<PathBuf>,
    },
    /// Print findings, one a line, likeliest in real code first
    List {
        /// [default: --out]
        dir: Option<PathBuf>,
        /// The findings of this project, which the binary carries
        #[arg(long, conflicts_with = "dir")]
        published: bool,
    },
    /// Print one finding's issue text
    Show {
        /// Its id, the start of its id, or its folder
        id: PathBuf,
        /// This project's finding, even if --out has one with that id
        #[arg(long)]
        published: bool,
    },
    /// Rewrite issue texts, running each finding on the newest release that it is known to fail on
    Refresh {
        /// Findings by id, start of id or folder [default: all in --out]
        ids: Vec<PathBuf>,
        /// Also run those whose witness and newest release have not changed
        #[arg(long)]
        again: bool,
    },
    /// Set the status of findings, link them upstream, withdraw them, or fold them into another
    Mark(Marking),
    /// Find the release that broke a program and the one that fixed it
    Bisect {
        /// Programs, findings by id or folder, or folders of findings or seeds [default: --out]
        #[arg(value_name = "FILE")]
        targets: Vec<PathBuf>,
        /// Search only these releases; both ends count and either may be left out
        #[arg(long, value_name = "OLD..NEW", value_parser = parse_releases, default_value = "..")]
        releases: Releases,
        /// Try every release, to find a bug that came and went between two probes
        #[arg(long)]
        every_release: bool,
    },
    /// Run the same cases on a range of releases, and list what each broke and fixed
    History {
        /// Both ends count and either may be left out
        #[arg(long, value_name = "OLD..NEW", value_parser = parse_releases)]
        releases: Releases,
        #[command(flatten)]
        cases: Cases,
    },
    /// Show what changed between two minifiers, or between two files
    Diff {
        old: String,
        new: String,
        /// Run for this long, and vary the cases whose output changed
        #[arg(long, value_name = "TIME", value_parser = parse_time, conflicts_with_all = ["seeds", "iterations", "corpus"])]
        time: Option<Duration>,
        #[command(flatten)]
        cases: Cases,
    },
    /// Join the result folders of a campaign's shards into --out
    Merge {
        #[arg(required = true)]
        dirs: Vec<PathBuf>,
    },
    /// Write report.md, report.html and junit.xml for a folder of findings
    Report {
        /// [default: --out]
        dir: Option<PathBuf>,
    },
    /// Print a completion script
    Completions { shell: clap_complete::Shell },
    /// At the root of this project: rebuild the report's tables, and the findings that the binary carries
    #[command(hide = true)]
    Digest {
        /// Write nothing, and exit with 1 if either is stale
        #[arg(long)]
        check: bool,
    },
    #[command(hide = true, name = crate::process::WORKER_COMMAND)]
    Worker { role: String },
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Campaign")]
pub struct CampaignFlags {
    /// Run for this long, such as 10m or 8h
    #[arg(long, value_name = "TIME", value_parser = parse_time, conflicts_with_all = ["seeds", "iterations", "corpus"])]
    pub time: Option<Duration>,
    /// Take every Nth case, from the Ith (I counts from 0)
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    pub shard: Option<Shard>,
    /// Go on from where this campaign stopped in --out
    #[arg(long)]
    pub resume: bool,
    /// Recorded verdicts of the corpus [default: corpus/terser/verdicts.json, if it exists]
    #[arg(long, value_name = "FILE", requires = "corpus")]
    pub baseline: Option<PathBuf>,
    /// Cases that a job takes at a time
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=100_000))]
    pub batch_size: Option<u64>,
}

#[derive(Args)]
#[command(next_help_heading = "Shared by commands")]
pub struct Common {
    #[arg(long, global = true, value_name = "NAME", help = minifier_help())]
    pub minifier: Vec<String>,
    /// Test rolldown, rollup, esbuild, rspack, webpack or bun on module graphs; takes @VERSION or @./path
    #[arg(long, global = true, value_name = "NAME", value_parser = Family::bundler_spec, conflicts_with = "minifier")]
    pub bundler: Vec<String>,
    /// Also mangle names; a bundler then runs its whole minifier
    #[arg(long, global = true)]
    pub mangle: bool,
    /// Pin one option set: default, safest, dce, no-compress, keep-names, toplevel, props,
    /// es2015 to es2025, or what vite, next, rspack, webpack or angular passes, joined by commas
    #[arg(long, global = true, value_name = "LIST", value_parser = parse_options)]
    pub options: Option<OptionWords>,
    /// Give the minifier only modules, as a bundler needs
    #[arg(long, global = true)]
    pub modules_only: bool,
    /// The minifier's own options, as a JSON object
    #[arg(long, global = true, value_name = "JSON", value_parser = parse_object)]
    pub minifier_options: Option<String>,
    /// Ask the oracles that need no engine
    #[arg(long, global = true)]
    pub invariants: bool,
    /// Also judge each case after each of a chain of edits that keep its meaning
    #[arg(long, global = true)]
    pub edits: bool,
    /// Step outside the minifier's documented assumptions, and report what differs
    #[arg(long, global = true)]
    pub no_assumptions: bool,
    /// Further assumptions to grant, joined by commas
    #[arg(
        long,
        global = true,
        value_name = "LIST",
        value_delimiter = ',',
        value_parser = parse_assumption,
        conflicts_with = "no_assumptions"
    )]
    pub assume: Vec<Assumption>,
    /// With auto, QuickJS finds and V8 decides if Node is on PATH; the others use one engine alone
    #[arg(long, global = true, value_parser = one_of::<Engines>(), default_value = "auto")]
    pub engine: Engines,
    /// Store failures without reducing them
    #[arg(long, global = true)]
    pub no_shrink: bool,
    /// Do not fail the run for bugs that this project has already published
    #[arg(long, global = true)]
    pub accept_published: bool,
    /// How much CPU time the minifier may take for each 100 KB before it counts as hung
    #[arg(long, global = true, value_name = "N", default_value = "10000")]
    pub timeout_ms: NonZeroU64,
    /// [default: the number of cores]
    #[arg(long, short, global = true, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Where results go [default: findings]
    #[arg(long, global = true, value_name = "DIR", visible_alias = "save-dir")]
    pub out: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long, global = true)]
    pub json: bool,
    /// How the project around the working folder minifies, once a command has adopted that.
    #[arg(skip)]
    pub project: OnceLock<Toolchain>,
}

fn minifier_help() -> String {
    let names = Vec::from_iter(
        Family::packages().filter(|(it, _)| !it.is_bundler()).map(|(_, it)| it.name),
    )
    .join(", ");
    format!(
        "oxc, which is built in; one of {names} with @VERSION, @latest or @./path; \
         or 'cmd:PROGRAM ARGS', which may name {{input}} and {{output}}"
    )
}

fn parse_assumption(name: &str) -> Result<Assumption, String> {
    let names = || Vec::from_iter(Assumption::iter().map(|it| it.to_string())).join(", ");
    name.parse().map_err(|_| format!("use {}", names()))
}

fn one_of<T>() -> impl TypedValueParser<Value = T>
where
    T: strum::VariantNames
        + std::str::FromStr<Err = strum::ParseError>
        + Clone
        + Send
        + Sync
        + 'static,
{
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse())
}

fn parse_releases(text: &str) -> Result<Releases, String> {
    let (oldest, newest) =
        text.split_once("..").ok_or("write it as OLD..NEW, such as 0.140.0..0.146.0")?;
    let version = |text: &str| match text {
        "" | "latest" => Ok(None),
        _ => text.parse().map(Some).map_err(|_| format!("'{text}' is no version")),
    };
    Ok(Releases { oldest: version(oldest)?, newest: version(newest)? })
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    let shard = text.split_once('/').and_then(|(index, count)| {
        Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? })
    });
    shard
        .filter(|shard| shard.index < shard.count)
        .ok_or("write it as I/N with I from 0 to N-1, such as 0/4")
}

pub fn parse_time(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text)
        .ok()
        .filter(|time| !time.is_zero())
        .ok_or("give a time with its unit, such as 90s, 10m or 8h")
}

/// What `--options` says.
#[derive(Clone, Default)]
pub struct OptionWords {
    pub options: Options,
    pub preset: Option<Preset>,
}

fn parse_options(text: &str) -> Result<OptionWords, String> {
    let mut words = OptionWords::default();
    for word in text.split(',').map(str::trim) {
        match word.parse() {
            Ok(_) if words.preset.is_some() => return Err("name only one build tool".to_owned()),
            Ok(preset) => (words.preset, words.options.mangle) = (Some(preset), true),
            Err(_) => words.options.enable(word)?,
        }
    }
    Ok(words)
}

fn parse_object(text: &str) -> Result<String, String> {
    let object =
        serde_json::from_str(text).map_err(|error| format!("not a JSON object: {error}"))?;
    let mut options = serde_json::Value::Object(object);
    options.sort_all_objects();
    Ok(options.to_string())
}
