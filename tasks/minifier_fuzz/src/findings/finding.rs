//! One distinct bug, with its smallest witness.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use strum::Display;

use super::Reproduction;
use crate::case::Case;
use crate::triage::Witness;

/// How many witnesses a run adds to a new finding.
const MAX_VARIANTS: usize = 8;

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
    strum::EnumString,
    strum::VariantNames,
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

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub id: String,
    #[serde(flatten)]
    pub marks: Marks,
    /// Seconds since 1970.
    pub first_seen: u64,
    /// How many failures each campaign counted here.
    pub counts: BTreeMap<String, u64>,
    /// The verdict of each minifier that it was replayed on.
    pub replays: BTreeMap<String, String>,
    /// The affected releases of each minifier whose history was searched.
    pub history: BTreeMap<String, Vec<Span>>,
    /// The minifiers on which it failed again after it was fixed, until a person has seen that.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub regressions: BTreeSet<String>,
    #[serde(flatten)]
    pub witness: Witness,
    /// Further witnesses, each with its own cure. Should one have another cause, a fix exposes it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variants: Vec<Witness>,
    /// Read it through [`Self::reproduction`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reproduction: Option<Reproduction>,
    /// Whether its folder shows it in ordinary code. The store looks whenever it reads the record.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_example: bool,
    /// The file that it was read from, whose unknown fields it keeps when it is written.
    #[serde(skip)]
    pub record: Option<std::path::PathBuf>,
}

/// What people have said about a finding.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    pub status: Status,
    pub title: Option<String>,
    pub cause: Option<String>,
    /// Whether a language model wrote the title or the cause.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub model_labelled: bool,
    /// The upstream issue or pull request about it.
    pub link: Option<String>,
    /// Why it is no bug after all. It is kept, so that it is not found and reported again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub withdrawn: Option<String>,
    /// The finding of this project's that has its cause, and that its title came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub published_as: Option<String>,
    /// The ids of findings that turned out to have this cause.
    pub duplicates: Vec<String>,
}

impl Finding {
    pub fn new(id: String, witness: Witness) -> Self {
        let first_seen = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let (counts, replays, history, regressions, variants) = Default::default();
        Self {
            id,
            marks: Marks::default(),
            first_seen,
            counts,
            replays,
            history,
            regressions,
            witness,
            variants,
            reproduction: None,
            has_example: false,
            record: None,
        }
    }

    #[cfg(test)]
    pub fn for_tests(source: &str, kind: crate::verdict::FailureKind) -> Self {
        let case = Case { source: source.to_owned(), ..Case::default() };
        let failure = crate::verdict::Failure::new(kind, crate::verdict::Oracle::Behaviour, "", "");
        let witness = serde_json::json!({
            "minifier": "oxc", "family": "oxc", "case": case, "input": case, "failure": failure,
            "reduced": true, "origin": "", "edits": [], "no_assumptions": false, "versions": {},
        });
        Self::new("oxc-0".to_owned(), serde_json::from_value(witness).unwrap())
    }

    /// The main witness, then the variants.
    pub fn witnesses(&self) -> impl Iterator<Item = &Witness> {
        std::iter::once(&self.witness).chain(&self.variants)
    }

    /// Whether one of its witnesses is that very failure.
    pub fn holds(&self, witness: &Witness) -> bool {
        self.witnesses().any(|it| it.is_identical(witness))
    }

    /// A known finding stays as the person who marked it saw it.
    pub fn add_variant(&mut self, witness: &Witness) {
        if self.is_known() || self.holds(witness) || self.variants.len() >= MAX_VARIANTS {
            return;
        }
        let mut variant = witness.clone();
        // The record of which builds fail is about the main witness.
        if variant.is_from_build_of(&self.witness) && variant.rank() < self.witness.rank() {
            std::mem::swap(&mut variant, &mut self.witness);
        }
        self.variants.push(variant);
    }

    /// Keeps the shortest program that it was met in, whatever order they come in.
    pub fn offer_input(&mut self, Witness { input, origin, edits, .. }: &Witness) {
        let is_open = !self.is_known() && (self.witness.reduced || self.witness.input == *input);
        let own = &mut self.witness;
        let order = |input: &Case, origin: &str| {
            (input.source.len(), input.source.clone(), origin.to_owned())
        };
        if is_open && order(input, origin) < order(&own.input, &own.origin) {
            (own.input, own.origin, own.edits) = (input.clone(), origin.clone(), edits.clone());
        }
    }

    pub fn count(&self) -> u64 {
        self.counts.values().sum()
    }

    pub fn is_known(&self) -> bool {
        self.marks.status != Status::New
    }

    /// Whether nobody has said anything of it, here or in this project.
    pub fn is_unmarked(&self) -> bool {
        !self.is_known() && self.marks.published_as.is_none()
    }

    /// The status, as lists show it.
    pub fn status_word(&self) -> String {
        match self.marks.status {
            _ if self.marks.withdrawn.is_some() => "withdrawn".to_owned(),
            Status::New if self.is_published() => "published".to_owned(),
            status => status.to_string(),
        }
    }
}
