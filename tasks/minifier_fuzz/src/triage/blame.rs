//! Where to look for the cause of a failure, and whether two failures have the same one.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::places::{Coverage, KEPT_PASSING, find_places, vote};
use super::{Failing, Triager, Witness};
use crate::case::Case;
use crate::minifier::{Place, Request};
use crate::reduce::{Answer, reduce_until};
use crate::verdict::{FailureKind, Verdict};

/// The switch that is named only when none of its parts cures a failure.
const ALL_COMPRESSION: &str = "compress";
/// These bring code into the shape that another pass gets wrong, so they cure many unrelated bugs.
const PREPARING: &[&str] = &[
    ALL_COMPRESSION,
    "minifySyntax",
    "unused",
    "reduce_vars",
    "evaluate",
    "side_effects",
    "joinVars",
];
/// The overlap of coverage that makes two failures one. Less joins different bugs, and more
/// splits one. It is above a half, which a witness gets by merely passing through another's cause.
const SAME_CAUSE_FROM: f64 = 0.6;
/// The same for failures that their constructs and switches already join.
const LOOK_ALIKES_SAME_FROM: f64 = 0.3;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Blame {
    /// The minifier's own switches that each cure the failure when turned off.
    pub options: Vec<String>,
    /// Places in the minifier's source, likeliest first.
    pub places: Vec<Place>,
    /// What the places were drawn from. Only comparisons use it.
    #[serde(skip_serializing_if = "Option::is_none")]
    coverage: Option<Coverage>,
}

/// What else is known of two failures on one build.
#[derive(Debug, Clone, Copy)]
pub struct Likeness {
    /// Their reduced witnesses have the same constructs.
    pub look_alike: bool,
    /// Both pass on an earlier build, and few bugs come in between two builds.
    pub both_regressions: bool,
}

impl Likeness {
    /// Whether the two could have one cause, whatever their blame.
    pub fn is_any(self) -> bool {
        self.look_alike || self.both_regressions
    }
}

impl Triager {
    /// `failing` is reduced, so the reducer's candidates for it that pass are its near misses.
    pub(super) fn blame(&mut self, Failing { case, failure }: &Failing) -> Result<Blame> {
        let mut options = Vec::new();
        for (name, without) in self.plan.family.switches(&case.options) {
            let is_wanted = name != ALL_COMPRESSION || options.iter().all(|it| it == "mangle");
            if is_wanted
                && self.ask_again(failure, &case.with_options(without))? == Verdict::Equivalent
            {
                options.push(name.to_owned());
            }
        }
        if failure.kind == FailureKind::Hang {
            // Coverage comes only when the minifier is done.
            return Ok(Blame { options, ..Blame::default() });
        }
        let found =
            find_places(&mut **self.builder.minifier(), case, &self.relatives, self.plan.timeout)?;
        let (places, coverage) = found.unzip();
        Ok(Blame { options, places: places.unwrap_or_default(), coverage })
    }

    /// For a witness that was reduced from `input` in another run, so its near misses are gone.
    pub(super) fn blame_stored(&mut self, failing: &Failing, input: &Case) -> Result<Blame> {
        let Failing { case, failure } = failing;
        self.relatives.start_with(case);
        let request = Request::new(case, self.plan.timeout);
        if failure.kind != FailureKind::Hang
            && !self.builder.minifier().coverage(&[request])?.is_empty()
        {
            let mut near_misses = Vec::new();
            reduce_until(&case.source, case.goal, &mut |text, _| {
                near_misses.push(case.with_source(text));
                if near_misses.len() < KEPT_PASSING { Answer::Reject } else { Answer::Stop }
            });
            // Many near misses lose a loop's exit.
            let (_, quick) = self.configs_for(failure);
            for relative in near_misses.iter().chain([input]) {
                self.ask_like(failure, relative, quick)?;
            }
        }
        self.blame(failing)
    }
}

impl Blame {
    /// What to show for the witnesses of one finding, the main one first. Its switches are the
    /// workaround, and all witnesses from its build vote on the places.
    pub fn of_witnesses<'a>(witnesses: impl IntoIterator<Item = &'a Witness>) -> Self {
        let witnesses = Vec::from_iter(witnesses);
        let Some(main) = witnesses.first() else { return Self::default() };
        let same_build = witnesses.iter().filter(|it| it.versions == main.versions);
        Self {
            options: main.blame.iter().flat_map(|blame| blame.options.clone()).collect(),
            places: vote(same_build.filter_map(|it| Some(&it.blame.as_ref()?.places[..]))),
            coverage: None,
        }
    }

    /// Whether two failures on one build have the same cause. Coverage tells apart the few bugs
    /// of one change. Among a release's many bugs, some run the same lines by chance.
    pub fn is_shared_with(&self, other: &Self, likeness: Likeness) -> bool {
        let (Some(own), Some(theirs), true) =
            (&self.coverage, &other.coverage, likeness.both_regressions)
        else {
            return self.switches_agree(other, likeness);
        };
        let look_alike =
            self.switches_agree(other, Likeness { both_regressions: false, ..likeness });
        own.overlap(theirs) >= if look_alike { LOOK_ALIKES_SAME_FROM } else { SAME_CAUSE_FROM }
    }

    fn switches_agree(&self, other: &Self, likeness: Likeness) -> bool {
        let telling = |blame: &Self| {
            Vec::from_iter(
                blame.options.iter().filter(|it| !PREPARING.contains(&it.as_str())).cloned(),
            )
        };
        let (own, theirs) = (telling(self), telling(other));
        let overlap = own.iter().any(|option| theirs.contains(option));
        let same_several = self.options == other.options && self.options.len() > 1;
        likeness.look_alike && (overlap || own.is_empty() || theirs.is_empty())
            || likeness.both_regressions && (overlap || same_several)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn coverage_alone_joins_only_regressions() {
        let coverage = serde_json::json!({"suspects": "aaaa".repeat(32), "lines": "aaaa"});
        let blame =
            Blame { coverage: serde_json::from_value(coverage).unwrap(), ..Blame::default() };
        for both_regressions in [false, true] {
            let likeness = Likeness { look_alike: false, both_regressions };
            assert_eq!(blame.is_shared_with(&blame, likeness), both_regressions);
        }
    }

    #[test]
    fn switches_part_look_alikes_and_join_regressions() {
        let blame = |options: &str| Blame {
            options: options.split(' ').map(str::to_owned).collect(),
            ..Blame::default()
        };
        for (left, right, look_alike, both_regressions, shared) in [
            ("inline unused", "inline", true, false, true),
            ("compress", "unused", true, false, true),
            ("inline unused", "loops unused", true, false, false),
            ("mangle", "mangle", false, false, false),
            ("mangle", "mangle", false, true, true),
            ("unused", "unused", false, true, false),
        ] {
            let likeness = Likeness { look_alike, both_regressions };
            assert_eq!(
                blame(left).is_shared_with(&blame(right), likeness),
                shared,
                "{left}; {right}"
            );
        }
    }
}
