//! What a finding's record says about each build of its minifier.

use semver::Version;

use super::Finding;
use crate::case::Compress;
use crate::minifier::MinifierSpec;
use crate::triage::{BUILD, Witness};
use crate::verdict::FailureKind;

const FAILED: &str = "failed";
const EQUIVALENT: &str = "equivalent";

impl Witness {
    /// A local build keeps its name while its code changes, so its hash counts too.
    pub fn is_from_build_of(&self, other: &Self) -> bool {
        let build = |it: &Self| (it.minifier.clone(), it.versions.get(BUILD).cloned());
        build(self) == build(other)
    }

    /// Whether only oxc's crates can show it: its packages lack debug assertions and the `dce` pass.
    pub fn needs_oxc_crates(&self) -> bool {
        let is_package = MinifierSpec::is_published(&self.minifier)
            && (self.minifier.starts_with("oxc@")
                || self.minifier.starts_with("rolldown@")
                    && self.failure.kind == FailureKind::Crash);
        self.family == crate::minifier::Family::Oxc
            && !is_package
            && (self.failure.kind == FailureKind::Crash
                || self.case.options.compress == Compress::DeadCodeOnly)
    }
}

impl Finding {
    /// The published builds of its own minifier that it was seen to fail on.
    pub fn failing_releases(&self) -> impl Iterator<Item = &str> {
        let replayed = self.replayed(FAILED);
        [self.witness.minifier.as_str()]
            .into_iter()
            .chain(replayed)
            .filter(|it| MinifierSpec::is_published(it))
    }

    fn replayed(&self, verdict: &'static str) -> impl Iterator<Item = &str> {
        let is_own =
            |name: &&str| MinifierSpec::family_of(name).is_ok_and(|it| it == self.witness.family);
        self.replays
            .iter()
            .filter(move |(_, it)| *it == verdict)
            .map(|(name, _)| name.as_str())
            .filter(is_own)
    }

    /// Whether it is known to fail on the very build that gave `witness`.
    pub fn has_record_of(&self, witness: &Witness) -> bool {
        self.witness.is_from_build_of(witness)
            || self.failing_releases().any(|it| it == witness.minifier)
    }

    /// Whether `witness` is its own, found again.
    pub fn was_seen_as(&self, witness: &Witness) -> bool {
        let (own, kind) = (&self.witness, witness.failure.kind);
        let is_not_of_the_text =
            matches!(kind, FailureKind::Nondeterminism | FailureKind::StaleState);
        own.family == witness.family
            && own.failure.kind == kind
            && (own.case == witness.case || is_not_of_the_text && own.is_from_build_of(witness))
    }

    /// Whether the record says that `build` no longer has this bug, so that failing there is a regression.
    pub fn is_fixed_in(&self, build: &MinifierSpec) -> bool {
        if build.family != self.witness.family {
            return false;
        }
        match (self.replays.get(&build.to_string()).map(String::as_str), build.version()) {
            (Some(EQUIVALENT), _) => true,
            (Some(FAILED), _) | (_, None) => false,
            _ if self.witness.needs_oxc_crates() => false,
            (_, Some(version)) => {
                let changes = self.changes().filter(|(at, _)| *at <= version);
                // Of the two records of one release, a failure counts.
                let last = changes.clone().max();
                last.is_some_and(|(_, fails)| !fails) && changes.clone().any(|(_, fails)| fails)
            }
        }
    }

    /// Each release that something is known of, and whether it has the bug.
    fn changes(&self) -> impl Iterator<Item = (Version, bool)> + Clone {
        let mut known = Vec::new();
        for span in self.history.get(&self.witness.family.to_string()).into_iter().flatten() {
            known.push((span.first_bad.parse().ok(), true));
            known.push((span.fixed_in.as_ref().and_then(|it| it.parse().ok()), false));
        }
        known.extend(self.failing_releases().map(|name| (MinifierSpec::version_in(name), true)));
        known.extend(self.replayed(EQUIVALENT).map(|name| (MinifierSpec::version_in(name), false)));
        known.into_iter().filter_map(|(version, fails)| Some((version?, fails)))
    }

    /// Whether meeting it on the minifier of this name fails a run.
    pub fn is_news_on(&self, minifier: &str) -> bool {
        !self.is_known() || self.regressions.contains(minifier)
    }

    /// Takes the regressions as seen by a person.
    pub fn accept_regressions(&mut self) {
        let regressions = std::mem::take(&mut self.regressions);
        self.replays.extend(regressions.into_iter().map(|minifier| (minifier, FAILED.to_owned())));
    }
}
