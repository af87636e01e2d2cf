//! One job's share of a campaign: a batch of cases, judged and filed.

use std::collections::BTreeSet;

use anyhow::Result;

use super::Campaign;
use super::checkpoint::CaseResult;
use crate::findings::KnownBugs;
use crate::oracle::Remark;
use crate::process::Costs;
use crate::runner::{Job, Judged, Tally};
use crate::triage::{Examined, Witness};
use crate::verdict::Verdict;

/// A failure's place among the findings.
pub struct Sighting {
    pub filed: Filed,
    /// The seed, or the case's place in the corpus.
    pub number: u64,
}

pub enum Filed {
    Under(String),
    /// It is stored only if the campaign has room, and gets its id then, so that two jobs cannot
    /// choose the same one.
    Unreduced(Box<Witness>),
}

pub struct Done {
    pub tally: Tally,
    pub sightings: Vec<Sighting>,
    pub results: Vec<CaseResult>,
    pub costs: Costs,
}

impl Campaign {
    pub(super) fn run_batch(
        &self,
        job: &mut Job,
        known: &KnownBugs,
        numbers: Vec<u64>,
    ) -> Result<Done> {
        let Judged { passed, examined, costs } = job.judge(&self.source, numbers)?;
        let mut done = Done { tally: passed, costs, sightings: Vec::new(), results: Vec::new() };
        for (number, Examined { verdict, remarks, witness }) in examined {
            done.tally.count(&verdict);
            done.tally.remarks.add(&remarks);
            let result =
                CaseResult::new(self.source.name(number), &verdict, self.source.entry(number))
                    .with_coverage(&remarks);
            let is_recorded =
                self.baseline.as_ref().is_some_and(|baseline| baseline.agrees_with(&result));
            if !is_recorded
                && matches!(verdict, Verdict::Skipped(skip, _) if skip.may_hide_a_fault())
            {
                done.tally.remarks.count(Remark::Unsettled);
            }
            if let Some(witness) = witness.filter(|_| !is_recorded) {
                done.sightings.extend(self.file(job, known, number, witness)?);
            }
            done.results.extend(Some(result).filter(|_| !self.plan.has_seeds()));
        }
        done.costs.add(&Costs::take());
        Ok(done)
    }

    fn file(
        &self,
        job: &mut Job,
        known: &KnownBugs,
        number: u64,
        witness: Witness,
    ) -> Result<Vec<Sighting>> {
        if !self.plan.shrink {
            let witness = job.triager.without_needless_imports(witness)?;
            return Ok(vec![Sighting { filed: Filed::Unreduced(Box::new(witness)), number }]);
        }
        // Stored at once: an earlier batch may hold up the count for minutes.
        let ids = BTreeSet::from_iter(known.record(&mut job.triager, &witness)?);
        Ok(ids.into_iter().map(|id| Sighting { filed: Filed::Under(id), number }).collect())
    }
}
