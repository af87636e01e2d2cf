//! A failing case, with all that it takes to fail it again.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::Display;
use xxhash_rust::xxh3::xxh3_64;

use super::{BUILD, Blame};
use crate::case::{Case, Compress, Goal, Options};
use crate::cure::Cure;
use crate::minifier::{Family, MinifierSpec};
use crate::verdict::{Failure, FailureKind};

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
    /// Where to look. A witness that is not reduced has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blame: Option<Blame>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cure: Option<Cure>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passes_on: Option<RightOutput>,
}

/// Another build, which gets the case right.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct RightOutput {
    pub minifier: String,
    pub minified: String,
}

/// The first part of a minifier that is at fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Stage {
    Print,
    Compress,
    Mangle,
    Bundle,
    Unknown,
}

impl Witness {
    /// A local build keeps its name while its code changes, so its hash counts too.
    pub fn is_from_build_of(&self, other: &Self) -> bool {
        let build = |it: &Self| (it.minifier.clone(), it.versions.get(BUILD).cloned());
        build(self) == build(other)
    }

    /// Whether only oxc's crates can show it: its packages lack debug assertions and the `dce` pass.
    pub fn needs_oxc_crates(&self) -> bool {
        let is_package = MinifierSpec::is_release(&self.minifier)
            && (self.minifier.starts_with("oxc@")
                || self.minifier.starts_with("rolldown@")
                    && self.failure.kind == FailureKind::Crash);
        self.family == Family::Oxc
            && !is_package
            && (self.failure.kind == FailureKind::Crash
                || self.case.options.compress == Compress::DeadCodeOnly)
    }

    /// The id that it gives a new finding. Two bugs may share one, and one bug has many.
    pub fn name(&self) -> String {
        let kind = self.failure.kind;
        let named = if kind.is_of_the_text() { self.case.source.clone() } else { kind.to_string() };
        format!("{}-{:010x}", self.family, xxh3_64(named.as_bytes()) >> 24)
    }

    /// Whether both are the same program with the same output, and so fail alike in every way.
    /// A minifier that varies has only its build to go by.
    pub fn is_identical(&self, other: &Self) -> bool {
        let (own, theirs) = (&self.failure, &other.failure);
        (self.family, own.kind) == (other.family, theirs.kind)
            && match own.kind.is_of_the_text() {
                true => {
                    (&self.case, &own.minified) == (&other.case, &theirs.minified)
                        && (!own.minified.is_empty() || own.gist() == theirs.gist())
                }
                false => self.is_from_build_of(other),
            }
    }

    /// Reduction has switched off each stage that does not matter.
    pub fn stage(&self) -> Stage {
        let options = &self.case.options;
        match () {
            () if self.family == Family::Cmd || !self.reduced => Stage::Unknown,
            () if options.mangle => Stage::Mangle,
            () if self.family.is_bundler() => Stage::Bundle,
            () if options.compress != Compress::Off => Stage::Compress,
            () => Stage::Print,
        }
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
