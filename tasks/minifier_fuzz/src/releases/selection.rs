//! What `bisect` and `history` share: the releases to search, and how a result is recorded.

use anyhow::Result;
use semver::Version;

use crate::findings::{Finding, Span};
use crate::minifier::{Family, MinifierSpec};
use crate::process::Node;
use crate::verdict::bad_input;

/// Both ends count.
#[derive(Clone)]
pub struct Releases {
    pub oldest: Option<Version>,
    pub newest: Option<Version>,
}

pub struct Selection {
    family: Family,
    /// Oldest first, and never empty.
    pub versions: Vec<Version>,
    reaches_latest: bool,
}

impl Selection {
    pub fn fetch(family: Family, range: &Releases) -> Result<Self> {
        let package = family
            .package()
            .ok_or_else(|| bad_input!("a cmd: minifier has no releases to search"))?;
        Node::require("searching releases")?;
        let mut versions = MinifierSpec::releases(family)?;
        let latest = versions.last().cloned();
        versions.retain(|version| {
            range.oldest.as_ref().is_none_or(|oldest| version >= oldest)
                && range.newest.as_ref().is_none_or(|newest| version <= newest)
        });
        if versions.is_empty() {
            return Err(bad_input!("{} has no release in that range", package.npm));
        }
        Ok(Self { family, reaches_latest: versions.last() == latest.as_ref(), versions })
    }

    /// A search that stops short of the latest release cannot say that a bug is not fixed, so it
    /// only records a release that has it.
    pub fn record(&self, spans: &[Span], finding: &mut Finding) {
        let family = self.family;
        match spans.last() {
            Some(open) if open.fixed_in.is_none() && !self.reaches_latest => {
                finding.replays.insert(format!("{family}@{}", open.first_bad), "failed".to_owned());
            }
            Some(_) => drop(finding.history.insert(family.to_string(), spans.to_vec())),
            None => {}
        }
    }

    pub fn describe(&self, spans: &[Span]) -> String {
        let text = spans.iter().map(Span::to_string).collect::<Vec<_>>().join("; ");
        match (spans.last(), self.versions.last()) {
            (None, _) => "no release that was tried gets it wrong".to_owned(),
            (Some(Span { fixed_in: None, .. }), Some(newest)) => format!("{text} by {newest}"),
            _ => text,
        }
    }
}
