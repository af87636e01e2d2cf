//! One distinct bug, with its smallest witness.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::Display;
use xxhash_rust::xxh3::xxh3_64;

use super::signature::signature;
use crate::case::{Case, Compress, Goal, Options};
use crate::minifier::Family;
use crate::verdict::{Failure, FailureKind};

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Status {
    #[default]
    New,
    /// Known, and sent to the minifier's maintainers
    Reported,
    /// Known, and left as it is for now
    Accepted,
}

/// A run of releases that all have the bug.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub first_bad: String,
    /// Whether `first_bad` is only the oldest release that could be tried.
    pub since_oldest: bool,
    pub fixed_in: Option<String>,
}

impl std::fmt::Display for Span {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.since_oldest {
            true => write!(f, "wrong since {} or earlier", self.first_bad)?,
            false => write!(f, "broken in {}", self.first_bad)?,
        }
        match &self.fixed_in {
            Some(version) => write!(f, ", fixed in {version}"),
            None => write!(f, ", not fixed"),
        }
    }
}

/// A failing case, and how to fail it again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Witness {
    /// As `--minifier` takes it.
    pub minifier: String,
    pub family: Family,
    pub case: Case,
    pub failure: Failure,
    pub reduced: bool,
    /// The case before reduction.
    pub input: Case,
    /// The seed or file that the input came from.
    pub origin: String,
    /// The edits that `--edits` made to get the input.
    pub edits: Vec<String>,
    pub no_assumptions: bool,
    pub versions: BTreeMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub id: String,
    #[serde(flatten)]
    pub triage: Triage,
    /// Seconds since 1970.
    pub first_seen: u64,
    /// How many failures each campaign counted here.
    pub counts: BTreeMap<String, u64>,
    /// The verdict of each minifier that it was replayed on.
    pub replays: BTreeMap<String, String>,
    /// The affected releases of each minifier whose history was searched.
    pub history: BTreeMap<String, Vec<Span>>,
    #[serde(flatten)]
    pub witness: Witness,
}

/// What people have said about a finding.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Triage {
    pub status: Status,
    pub title: Option<String>,
    pub cause: Option<String>,
    pub link: Option<String>,
    /// The ids of findings that turned out to have this cause.
    pub duplicates: Vec<String>,
}

/// A message without the names, numbers and places that vary with the program.
pub fn gist(detail: &str) -> String {
    if let Some(place) = detail.lines().find_map(|line| line.split_once("panicked at ")) {
        return place.1.to_owned();
    }
    let mut lines = detail.lines().filter(|line| !line.trim().is_empty());
    let first = lines.next().unwrap_or_default();
    let message =
        if first.starts_with("exit status") { lines.next().unwrap_or(first) } else { first };
    let message = message
        .split_once(": ")
        .filter(|(head, _)| head.contains(' '))
        .map_or(message, |(head, _)| head);
    let unquoted = message.split(['`', '\'', '"', '«', '»']).step_by(2);
    unquoted.flat_map(str::chars).filter(|letter| !letter.is_ascii_digit()).collect()
}

/// The first part of a minifier that is at fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Stage {
    Print,
    Compress,
    Mangle,
    Unknown,
}

impl Witness {
    /// Reduction has switched off each stage that does not matter.
    pub fn stage(&self) -> Stage {
        let options = &self.case.options;
        match () {
            () if self.family == Family::Cmd || !self.reduced => Stage::Unknown,
            () if options.mangle => Stage::Mangle,
            () if options.compress != Compress::Off => Stage::Compress,
            () => Stage::Print,
        }
    }

    /// The same for witnesses of one cause, in any release of one minifier.
    pub fn id(&self) -> String {
        let Self { case, failure, family, .. } = self;
        let kind = failure.kind;
        let signature = || signature(self.stage(), &case.source, &failure.minified, case.goal);
        let cause = match kind {
            FailureKind::Nondeterminism | FailureKind::StaleState => kind.to_string(),
            FailureKind::Crash if !gist(&failure.detail).starts_with("killed by") => {
                gist(&failure.detail)
            }
            FailureKind::NewerSyntax => failure.detail.clone(),
            _ if !self.reduced => case.source.clone(),
            FailureKind::BrokenSourceMap => gist(&failure.detail),
            // One miscompilation shows as any of these, depending on the program around it.
            FailureKind::InvalidOutput | FailureKind::NewFreeName | FailureKind::CapturedName => {
                signature()
            }
            _ if kind.is_behaviour() => signature(),
            _ => format!("{kind} {}", signature()),
        };
        format!("{family}-{:010x}", xxh3_64(cause.as_bytes()) >> 24)
    }

    /// Lower is better. The order is total, so the witness that is kept does not depend on the
    /// order in which they come.
    pub fn rank(&self) -> impl Ord {
        let (source, input) = (&self.case.source, &self.input.source);
        let unconfirmed = self.failure.evidence == crate::verdict::Evidence::Unconfirmed;
        let unlogged = matches!(
            self.failure.kind,
            FailureKind::WrongBinding | FailureKind::CapturedName | FailureKind::NewFreeName
        );
        let Options { compress, mangle_top_level, mangle_properties, keep_names, target, .. } =
            self.case.options;
        let unusual = [
            matches!(compress, Compress::Safest | Compress::DeadCodeOnly),
            mangle_top_level || mangle_properties || keep_names || target.is_some(),
            self.case.goal == Goal::Module,
        ];
        (
            !self.reduced,
            unconfirmed,
            unlogged,
            unusual,
            source.len(),
            source,
            input.len(),
            input,
            &self.origin,
        )
    }
}

impl Finding {
    pub fn new(id: String, witness: Witness) -> Self {
        let first_seen = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let (counts, replays, history) = Default::default();
        Self { id, triage: Triage::default(), first_seen, counts, replays, history, witness }
    }

    /// Takes a better witness. A known finding stays as the person who marked it saw it.
    pub fn offer(&mut self, witness: &Witness) {
        if !self.is_known() && witness.rank() < self.witness.rank() {
            self.witness = witness.clone();
        }
    }

    pub fn count(&self) -> u64 {
        self.counts.values().sum()
    }

    pub fn is_known(&self) -> bool {
        self.triage.status != Status::New
    }

    pub fn title(&self) -> String {
        self.triage.title.clone().unwrap_or_else(|| super::issue::default_title(&self.witness))
    }
}
