//! Does a failure rest on what the options themselves give up?

use std::collections::BTreeSet;

use anyhow::Result;

use super::{Breaches, Builder, Judge, JudgeConfig};
use crate::assumption::{Assumption, Assumptions};
use crate::case::Case;
use crate::syntax;
use crate::verdict::{Failure, FailureKind, Verdict};

/// The first edition with asynchronous generators. Older code for them takes other ticks.
const ALL_ASYNCHRONY: u16 = 2018;
/// Bun rewrites `using` for browsers, with helpers that only its bundler supplies.
const BUN_HELPERS: &str = "from\"bun:wrap\"";

impl Judge {
    pub(super) fn option_breaches(
        &mut self,
        builder: &Builder,
        case: &Case,
        failure: &Failure,
        among: Assumptions,
        config: JudgeConfig,
    ) -> Result<Breaches> {
        let mut breaches = Breaches::default();
        let is_behaviour = failure.kind.is_behaviour();
        if is_behaviour {
            breaches.add(Assumption::PlainOptionUses, builder.family.reference(case).1, among);
        }
        if let Some(safe) = case.options.without_unsafe().filter(|_| is_behaviour) {
            let verdict = self.ask(builder, &[failure.oracle], &case.with_options(safe), config)?;
            breaches.add(
                Assumption::UnsafeOptionsHold,
                usize::from(verdict == Verdict::Equivalent),
                among,
            );
        }
        if let Some(target) =
            case.options.target_year().filter(|_| among.contains(Assumption::FitsTarget))
        {
            let is_newer = syntax::edition(&case.source, case.goal).is_ok_and(|it| it.0 > target);
            let cannot_keep = match failure.kind {
                // It refuses what it cannot rewrite, and rewrites the rest with helpers.
                FailureKind::RejectedInput | FailureKind::NewFreeName | FailureKind::Growth => true,
                _ => is_behaviour && target < ALL_ASYNCHRONY && case.source.contains("async"),
            };
            breaches.add(Assumption::FitsTarget, usize::from(is_newer && cannot_keep), among);
        }
        breaches.add(Assumption::FitsTarget, failure.minified.matches(BUN_HELPERS).count(), among);
        Ok(breaches)
    }

    /// Where quoted properties are kept, `o["a"]` and `o.a` are two. Whether the input gives the
    /// trace that `failure` expects even so, with other names for the `mangled` ones.
    pub(super) fn keeps_quoted_apart(
        &mut self,
        builder: &Builder,
        case: &Case,
        failure: &Failure,
        mangled: &BTreeSet<String>,
        config: JudgeConfig,
    ) -> Result<bool> {
        let is_asked = !mangled.is_empty() && builder.family.keeps_quoted(&case.options);
        let renamed = is_asked
            .then(|| syntax::mangle_unquoted(&case.source, case.goal, |it| mangled.contains(it)));
        renamed.flatten().map_or(Ok(false), |it| {
            self.is_deterministic(builder, &case.with_source(&it), failure, config)
        })
    }
}
