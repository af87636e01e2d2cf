//! What the reducer may and may not do to a failing case.

use crate::case::{Case, Compress, Goal};
use crate::syntax::grammar_error;
use crate::triage::Failing;
use crate::verdict::{Failure, FailureKind};

const MAX_OTHER_BUGS: usize = 3;

/// Each is kept if the case still fails, so what remains is what matters.
pub const SIMPLIFICATIONS: &[fn(&mut Case)] = &[
    |case| {
        (case.options.mangle, case.options.mangle_top_level, case.options.mangle_properties) =
            (false, false, false)
    },
    |case| case.options.mangle_properties = false,
    |case| case.options.mangle_top_level = false,
    |case| case.options.native = None,
    // A build tool's options may matter only because they mangle.
    |case| case.options.mangle |= case.options.native.take().is_some(),
    |case| case.options.keep_names = false,
    |case| case.options.target = None,
    |case| case.options.compress = Compress::Off,
    |case| {
        if case.options.compress != Compress::Off {
            case.options.compress = Compress::Default;
        }
    },
    |case| case.prelude.clear(),
    |case| case.package = None,
    |case| case.goal = Goal::Script,
];

fn ends_in_throw(failure: &Failure) -> bool {
    failure.expected.lines().last().is_some_and(|line| line.starts_with("threw "))
}

/// A wrong value stays a wrong value, and a program that ended well goes on doing so.
pub fn is_same_failure(original: &Failure, candidate: &Failure, goal: Goal) -> bool {
    use FailureKind::*;
    // Engines word one fault in many ways, but misprinted text is another bug than a misplaced name.
    let is_misprinted = |it: &Failure| grammar_error(&it.minified, goal).is_some();
    // Of two different exceptions, one is usually beside the point.
    if original.kind == OtherThrow {
        return candidate.kind.is_behaviour();
    }
    candidate.kind == original.kind
        && match candidate.kind {
            InvalidOutput => is_misprinted(candidate) == is_misprinted(original),
            RejectedInput => true,
            _ => candidate.gist() == original.gist(),
        }
        && (!ends_in_throw(candidate) || ends_in_throw(original) || candidate.kind == LostThrow)
}

/// The way of failing that is easiest to read.
pub fn is_plain_wrong_value(failure: &Failure) -> bool {
    failure.kind == FailureKind::WrongValue && !ends_in_throw(failure)
}

/// Candidates that failed in another way, and so may show another bug.
#[derive(Default)]
pub struct OtherBugs(Vec<Failing>);

impl OtherBugs {
    pub fn offer(&mut self, failing: Failing) {
        let way = |it: &Failing| (it.failure.kind, it.failure.gist());
        if self.0.len() < MAX_OTHER_BUGS && self.0.iter().all(|other| way(other) != way(&failing)) {
            self.0.push(failing);
        }
    }

    /// One bug often shows as several differences in behaviour. If the program has another, that
    /// is what its cure leaves.
    pub fn besides(self, main: &Failing) -> Vec<Case> {
        let is_other = |other: &Failing| {
            !(main.failure.kind.is_behaviour() && other.failure.kind.is_behaviour())
        };
        self.0.into_iter().filter(is_other).map(|other| other.case).collect()
    }
}
