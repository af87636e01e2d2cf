//! Running many cases: jobs, budgets, checkpoints and shards.

mod baseline;
mod bisect;
mod history;
mod job;
mod merge;
mod plan;
mod pool;
mod record;
mod screen;
mod shrink;
mod source;
mod tally;
mod thrift;
mod triage;
mod upgrade;
mod worker;

pub use baseline::Baseline;
pub use bisect::{AffectedReleases, Bisection, Suspect, is_wrong};
pub use history::{DatedBug, History, Sweep};
pub use merge::merge;
pub use plan::{Engines, Origin, Plan};
pub use pool::{for_each_number, interrupted, stop_on_interrupt};
pub use record::{CaseResult, Checkpoint, Shard};
pub use source::Source;
pub use tally::Tally;
pub use triage::Triager;
pub use upgrade::{Changes, Upgrade};
pub use worker::{STACK_BYTES, work};

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;

use self::job::{Done, Job};
use self::record::{MAX_UNREDUCED, Seen};
use crate::findings::Store;
use crate::minifier::MinifierSpec;
use crate::oracle::Remark;
use crate::process::Usage;
use crate::stored;
use crate::verdict::bad_input;

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);

pub struct Campaign {
    pub plan: Plan,
    pub subject: MinifierSpec,
    pub source: Source,
    pub store: Store,
    pub baseline: Option<Baseline>,
    pub seeds: Range<u64>,
    pub shard: Shard,
    pub time: Option<Duration>,
    pub jobs: usize,
    pub batch_size: Option<u64>,
}

impl Campaign {
    /// A record with nothing done, or with `resume` the one that an earlier run left.
    pub fn begin(&self, resume: bool) -> Result<Checkpoint> {
        let versions = triage::versions(&self.plan, &self.subject)?;
        let record = Checkpoint::new(self.plan.clone(), versions, self.seeds.clone(), self.shard);
        if !resume {
            return Ok(record);
        }
        let folder = self.store.root();
        let Some(earlier) = stored::read::<Checkpoint>(&record.path(folder))? else {
            // A requeued cluster job gives `--resume` from its first run on.
            eprintln!(
                "{} has no campaign with these flags, so this one starts from the beginning.",
                folder.display()
            );
            return Ok(record);
        };
        if self.source.count().is_some()
            && earlier
                .results
                .iter()
                .zip(earlier.numbers(0..earlier.done))
                .any(|(result, number)| result.case != self.source.name(number))
        {
            return Err(bad_input!(
                "the corpus has changed since the campaign in {} began",
                folder.display()
            ));
        }
        Ok(earlier)
    }

    /// Runs until the cases or the time run out, or the user interrupts.
    pub fn run(
        &self,
        record: &mut Checkpoint,
        mut progress: impl FnMut(&Checkpoint),
    ) -> Result<()> {
        let (started, before) = (Instant::now(), record.clone());
        record.write(&self.store)?;
        let time_left =
            self.time.map(|time| time.saturating_sub(Duration::from_secs_f64(before.seconds)));
        let size = self.batch_size.unwrap_or(if self.screens() && self.subject.is_embedded() {
            128
        } else {
            1
        });
        let causes = thrift::Causes::default();
        let controlled = AtomicBool::new(false);
        let mut checkpointed = started;
        pool::in_order(
            self.jobs.min(before.share().div_ceil(size).max(1) as usize),
            || {
                let mut job = Job::new(self, &causes)?;
                if !controlled.swap(true, Relaxed) {
                    job.pass_controls()?;
                }
                Ok(job)
            },
            |job, batch| {
                let first = before.done.saturating_add(batch.saturating_mul(size));
                let numbers: Vec<u64> =
                    before.numbers(first..first.saturating_add(size).min(before.share())).collect();
                if numbers.is_empty() || time_left.is_some_and(|left| started.elapsed() >= left) {
                    return Ok(None);
                }
                job.run(numbers).map(Some)
            },
            |done| {
                record.seconds = before.seconds + started.elapsed().as_secs_f64();
                self.commit(record, done)?;
                if checkpointed.elapsed() >= CHECKPOINT_INTERVAL {
                    record.write(&self.store)?;
                    checkpointed = Instant::now();
                }
                progress(record);
                Ok(())
            },
        )?;
        record.seconds = before.seconds + started.elapsed().as_secs_f64();
        record.usage = before.usage.combined(Usage::now());
        record.finished = record.done == record.share() || (self.time.is_some() && !interrupted());
        record.store(&self.store)
    }

    fn commit(&self, record: &mut Checkpoint, done: Done) -> Result<()> {
        record.done += done.tally.cases();
        record.tally.add(&done.tally);
        record.costs.add(&done.costs);
        record.results.extend(done.results);
        for sighting in done.sightings {
            if let Some(unreduced) = &sighting.witness {
                if record.findings.len() >= MAX_UNREDUCED
                    && !record.findings.contains_key(&sighting.id)
                {
                    record.tally.remarks.count(Remark::Unsaved);
                    continue;
                }
                self.store.save(&sighting.id, unreduced)?;
            }
            let first =
                Seen { count: 0, first_number: sighting.number, first_seconds: record.seconds };
            record.findings.entry(sighting.id).or_insert(first).count += 1;
        }
        Ok(())
    }
}
