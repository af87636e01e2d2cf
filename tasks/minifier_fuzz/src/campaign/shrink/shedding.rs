//! Does a failure rest on the assumptions that its program breaks?

use anyhow::Result;

use super::{Failing, Shrinker};
use crate::assumption::Assumptions;
use crate::oracle::Breaches;
use crate::reduce::Answer;

/// Enough to try a generated program without each of its units. Another seed will show any bug
/// that hides deeper.
const SHEDDING_CANDIDATES: u32 = 24;

impl Shrinker<'_> {
    /// Looks for a part of the program that fails without breaking an assumption. If there is
    /// none, returns the assumptions that the smallest failing part breaks.
    pub fn remove_breaches(
        mut self,
        mut breaches: Breaches,
    ) -> Result<Result<Failing, Assumptions>> {
        self.quick.session = None;
        // First only steps that shed a breach, as any other might drop a real bug beside it.
        for must_shed in [true, false] {
            let limited = must_shed && self.triager.plan.has_seeds();
            let mut candidates = 0..if limited { SHEDDING_CANDIDATES } else { u32::MAX };
            self.search(|this, case| {
                if breaches.count == 0 || candidates.next().is_none() {
                    return Ok(Answer::Stop);
                }
                let Some(failing) = this.fails(case, this.quick)? else {
                    return Ok(Answer::Reject);
                };
                let alike = failing.failure.kind == this.best.failure.kind
                    || (must_shed && failing.failure.kind.is_behaviour());
                let Some(now) = this.breaches(&failing, Assumptions::empty())?.filter(|_| alike)
                else {
                    return Ok(Answer::Reject);
                };
                if now.count + usize::from(must_shed) > breaches.count
                    || !breaches.broken.is_superset(now.broken)
                {
                    return Ok(Answer::Reject);
                }
                let confirmed = if now.count == 0 {
                    this.fails(failing.case, this.full)?
                } else {
                    Some(failing)
                };
                let Some(failing) = confirmed else { return Ok(Answer::Reject) };
                (this.best, breaches) = (failing, now);
                Ok(Answer::Keep)
            })?;
        }
        Ok(if breaches.count == 0 { Ok(self.best) } else { Err(breaches.broken) })
    }
}
