//! What a finding's record says about each release of its minifier.

use std::collections::BTreeMap;

use semver::Version;
use serde::Serialize;
use strum::Display;

use super::{Finding, published};
use crate::minifier::{Family, MinifierSpec};

const FAILED: &str = "failed";
const EQUIVALENT: &str = "equivalent";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum NewestVerdict {
    Live,
    Fixed,
    /// It has no verdict on the newest release, so it is neither.
    Unchecked,
}

/// For each minifier, the newest release that any of some findings was tried on.
pub struct Newest(BTreeMap<String, Version>);

impl Newest {
    pub fn of<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        let mut newest = BTreeMap::new();
        for finding in findings {
            for (version, _) in finding.own_verdicts() {
                let known =
                    newest.entry(finding.witness.family.to_string()).or_insert(version.clone());
                *known = version.max(known.clone());
            }
        }
        Self(newest)
    }

    /// Also counts the releases that this project's own findings were tried on.
    pub fn known_with<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Self {
        Self::of(findings.into_iter().chain(published::all()))
    }

    pub fn release(&self, family: Family) -> Option<&Version> {
        self.0.get(&family.to_string())
    }

    pub fn standing(&self, finding: &Finding) -> NewestVerdict {
        let is_fixed_locally =
            finding.replays.get(&finding.witness.minifier).is_some_and(|it| it == EQUIVALENT);
        match finding.last_failure() {
            None if is_fixed_locally => NewestVerdict::Fixed,
            None => NewestVerdict::Live,
            Some(_) if finding.fixed_by().is_some() => NewestVerdict::Fixed,
            Some(last) if Some(&last) >= self.release(finding.witness.family) => {
                NewestVerdict::Live
            }
            Some(_) => NewestVerdict::Unchecked,
        }
    }
}

impl Finding {
    /// The minifiers of its own family that gave this verdict in a replay.
    fn replayed(&self, verdict: &'static str) -> impl Iterator<Item = &str> {
        let is_own =
            |name: &str| MinifierSpec::family_of(name).is_ok_and(|it| it == self.witness.family);
        let replays = self.replays.iter().filter(move |(name, it)| *it == verdict && is_own(name));
        replays.map(|(name, _)| name.as_str())
    }

    /// The releases that it was seen to fail on.
    fn failing_releases(&self) -> impl Iterator<Item = &str> {
        let all = std::iter::once(self.witness.minifier.as_str()).chain(self.replayed(FAILED));
        all.filter(|it| MinifierSpec::is_release(it))
    }

    /// Whether the record says that `build` no longer has this bug, so that failing there is a regression.
    pub fn is_fixed_in(&self, build: &MinifierSpec) -> bool {
        let name = build.to_string();
        match (self.replays.get(&name).map(String::as_str), build.version()) {
            _ if build.family != self.witness.family => false,
            _ if self.regressions.contains(&name) => true,
            (Some(EQUIVALENT), _) => true,
            (Some(FAILED), _) | (_, None) => false,
            _ if self.witness.needs_oxc_crates() => false,
            (_, Some(version)) => {
                let mut earlier = self.own_verdicts();
                earlier.retain(|(at, _)| *at <= version);
                // Of the two records of one release, a failure counts.
                earlier.iter().max().is_some_and(|(_, fails)| !fails)
                    && earlier.iter().any(|(_, fails)| *fails)
            }
        }
    }

    /// Whether the newest verdict up to `release` is a failure.
    pub fn affects(&self, release: &Version) -> bool {
        self.verdicts().filter(|(at, _)| at <= release).max().is_some_and(|(_, fails)| fails)
    }

    /// Records it if this bug, which has just failed on `build`, had been fixed by then.
    pub fn note_regression(&mut self, build: &MinifierSpec) {
        if self.is_regression_on(build) {
            self.regressions.insert(build.to_string());
        }
    }

    /// Whether meeting it on the minifier of this name fails a run.
    pub fn is_unexpected_on(&self, minifier: &str) -> bool {
        !self.is_known() || self.regressions.contains(minifier)
    }

    /// Takes the regressions as seen by a person.
    pub fn accept_regressions(&mut self) {
        let regressions = std::mem::take(&mut self.regressions);
        self.replays.extend(regressions.into_iter().map(|minifier| (minifier, FAILED.to_owned())));
    }

    /// The newest release that it was seen on, or else its own build, as `--minifier` takes it.
    pub fn newest_failing(&self) -> &str {
        let newest = self.failing_releases().max_by_key(|it| (MinifierSpec::version_in(it), *it));
        newest.unwrap_or(&self.witness.minifier)
    }

    /// The oldest release that is known to be right, after the last that is known to be wrong.
    pub fn fixed_by(&self) -> Option<Version> {
        let last = self.last_failure()?;
        self.verdicts().filter(|(at, fails)| !fails && *at > last).map(|(at, _)| at).min()
    }

    /// What searches of releases found, and any fix that a replay has found since.
    pub fn affected_releases(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for (family, spans) in &self.history {
            let fix = self.fixed_by().filter(|_| *family == self.witness.family.to_string());
            let fix = fix.map_or("not fixed".to_owned(), |it| format!("fixed by {it}"));
            lines.extend(
                spans.iter().map(|it| format!("{family}: {it}").replace("not fixed", &fix)),
            );
        }
        lines
    }

    pub fn first_failure(&self) -> Option<Version> {
        self.verdicts().filter(|(_, fails)| *fails).map(|(at, _)| at).min()
    }

    pub(super) fn last_failure(&self) -> Option<Version> {
        self.verdicts().filter(|(_, fails)| *fails).map(|(at, _)| at).max()
    }

    /// A copy of a published finding also has what is known of that one.
    fn verdicts(&self) -> impl Iterator<Item = (Version, bool)> {
        std::iter::once(self).chain(self.published()).flat_map(Self::own_verdicts)
    }

    /// Each release that it was judged on, and whether it failed there.
    fn own_verdicts(&self) -> Vec<(Version, bool)> {
        let (family, needs_crates) = (self.witness.family, self.witness.needs_oxc_crates());
        // A package that lacks what shows the bug passes whether it is fixed or not.
        let can_show = |name: &&str| {
            !needs_crates || *name == "oxc" || MinifierSpec::package_of(name).is_none()
        };
        let fails = self.failing_releases().chain(self.regressions.iter().map(String::as_str));
        let passes = self.replayed(EQUIVALENT).filter(can_show);
        let named = fails.map(|it| (it, true)).chain(passes.map(|it| (it, false)));
        let spans = self.history.get(&family.to_string()).into_iter().flatten();
        let dated = spans.flat_map(|span| {
            let fix = span.fixed_in.as_ref().filter(|_| !needs_crates);
            [(Some(&span.first_bad), true), (fix, false)]
        });
        let named =
            named.filter_map(|(name, fails)| Some((MinifierSpec::version_in(name)?, fails)));
        named
            .chain(dated.filter_map(|(version, fails)| Some((version?.parse().ok()?, fails))))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verdict::FailureKind;

    #[test]
    fn only_a_verdict_on_the_newest_release_makes_it_live_or_fixed() {
        let finding = |kind, replays: &[(&str, &str)]| {
            let mut finding = Finding::for_tests("", kind);
            finding
                .replays
                .extend(replays.iter().map(|(name, it)| (name.to_string(), it.to_string())));
            finding
        };
        let (wrong, newest) = (FailureKind::WrongValue, "rolldown@1.6.0");
        let findings = [
            finding(wrong, &[("oxc@0.157.0", "equivalent"), (newest, "failed")]),
            finding(wrong, &[("oxc@0.157.0", "failed"), (newest, "equivalent")]),
            finding(wrong, &[("oxc@0.157.0", "failed"), ("terser@5.0.0", "equivalent")]),
            finding(wrong, &[(newest, "skipped")]),
            finding(FailureKind::Crash, &[(newest, "equivalent")]),
        ];
        let standings =
            findings.each_ref().map(|it| Newest::of(&findings).standing(it).to_string());
        assert_eq!(standings, ["live", "fixed", "unchecked", "unchecked", "unchecked"]);
        assert_eq!([0, 1].map(|at| findings[at].newest_failing()), [newest, "oxc@0.157.0"]);
    }
}
