//! Keeps a frequent bug from eating a timed campaign, without letting it hide a rare one.
//!
//! While reduction is cheap, every failure gets a whole one. Beyond that, a reduction ends early
//! if the text still holds every construct of a finding that has been seen often.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::case::Goal;
use crate::findings::features;
use crate::verdict::FailureKind;

const SIGHTINGS_TO_BE_FREQUENT: u64 = 2;
/// The share of a job's time spent reducing, and how many candidates are tried below that share
/// before a likeness counts. The first few dozen remove the statements that play no part.
const ALLOWANCES: &[(f64, u32)] = &[(0.10, u32::MAX), (0.20, 40)];

/// How often whole reductions have led to each kind of failure and set of constructs, in all jobs.
#[derive(Default)]
pub struct Causes(Mutex<BTreeMap<(FailureKind, BTreeSet<String>), u64>>);

impl Causes {
    pub fn add(&self, kind: FailureKind, source: &str, goal: Goal) {
        let cause = (kind, features(source, goal));
        *self.0.lock().expect("no job panicked").entry(cause).or_default() += 1;
    }

    /// Whether `source` holds all that a frequent finding needs.
    pub fn is_resembled_by(&self, kind: FailureKind, source: &str, goal: Goal) -> bool {
        let present = features(source, goal);
        let causes = self.0.lock().expect("no job panicked");
        causes.iter().any(|((known_kind, needed), sightings)| {
            *known_kind == kind
                && *sightings >= SIGHTINGS_TO_BE_FREQUENT
                && needed.is_subset(&present)
        })
    }
}

/// One job's time.
pub struct Thrift {
    started: Instant,
    pub reducing: Duration,
}

impl Thrift {
    pub fn new() -> Self {
        Self { started: Instant::now(), reducing: Duration::ZERO }
    }

    /// After how many candidates the next reduction may end early.
    pub fn allowance(&self) -> u32 {
        let share = self.reducing.div_duration_f64(self.started.elapsed());
        ALLOWANCES.iter().find(|(limit, _)| share < *limit).map_or(1, |(_, candidates)| *candidates)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_frequent_finding_with_all_its_constructs_present_ends_a_reduction() {
        let (causes, goal) = (Causes::default(), Goal::Script);
        let resembled = |kind, source| causes.is_resembled_by(kind, source, goal);
        let (witness, larger) =
            ("console.log(delete (0 / 0))", "if (1) console.log(delete (1 / 0))");
        causes.add(FailureKind::WrongValue, witness, goal);
        assert!(!resembled(FailureKind::WrongValue, larger));
        causes.add(FailureKind::WrongValue, witness, goal);
        assert!(resembled(FailureKind::WrongValue, larger));
        assert!(!resembled(FailureKind::LostThrow, larger));
        assert!(!resembled(FailureKind::WrongValue, "if (1) console.log(1 / 0)"));
    }
}
