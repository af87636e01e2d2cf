//! Where to look for the cause of a failure, and whether two failures have the same one.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Failing, Triager};
use crate::verdict::Verdict;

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

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Blame {
    /// The minifier's own switches that each cure the failure when turned off.
    pub options: Vec<String>,
    /// Places in the minifier's source, likeliest first.
    pub places: Vec<Place>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
    pub function: String,
}

/// What else is known of two failures on one build.
#[derive(Debug, Clone, Copy)]
pub struct Likeness {
    /// Their reduced witnesses have the same constructs.
    pub look_alike: bool,
    /// Both pass on an earlier build, and few bugs come in between two builds.
    pub both_regressions: bool,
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
        Ok(Blame { options, places: Vec::new() })
    }
}

impl Blame {
    /// Whether this could share its cause with a failure of this likeness, whatever that one's blame.
    pub fn may_be_shared(&self, likeness: Likeness) -> bool {
        likeness.look_alike || likeness.both_regressions || !self.places.is_empty()
    }

    /// Whether two failures on one build have the same cause.
    pub fn is_shared_with(&self, other: &Self, likeness: Likeness) -> bool {
        if let (Some(own), Some(theirs)) = (self.places.first(), other.places.first()) {
            return (&own.file, &own.function) == (&theirs.file, &theirs.function);
        }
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
