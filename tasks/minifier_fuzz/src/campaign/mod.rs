//! Running many cases: budgets, checkpoints and shards.

mod baseline;
mod batch;
mod checkpoint;
mod merge;

pub use baseline::Baseline;
pub use checkpoint::{CaseResult, Checkpoint, Shard};
pub use merge::merge;

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::Result;

use self::batch::{Done, Filed};
use self::checkpoint::{MAX_UNREDUCED, Seen, Stamps};
use crate::findings::{KnownBugs, Store};
use crate::minifier::MinifierSpec;
use crate::oracle::Remark;
use crate::process::{Usage, interrupted, own_stamp};
use crate::progress::announce;
use crate::runner::{Job, Runner, Source};
use crate::stored;
use crate::triage::{self, Plan};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(1);

pub struct Campaign {
    pub plan: Plan,
    pub minifier: MinifierSpec,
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
    /// A checkpoint with nothing done, or with `resume` the one that an earlier run left, if its
    /// verdicts still hold. `command` is the command line, for reports.
    pub fn begin(&self, command: Vec<String>, resume: bool) -> Result<Checkpoint> {
        let versions = triage::versions(&self.plan, &self.minifier)?;
        let mut fresh =
            Checkpoint::new(command, self.plan.clone(), versions, self.seeds.clone(), self.shard);
        fresh.stamps = Stamps { cases: self.source.stamp(), tool: own_stamp()? };
        if !resume {
            return Ok(fresh);
        }
        let folder = self.store.root().display();
        // A requeued cluster job gives `--resume` from its first run on, so none of this is an error.
        let obstacle = match stored::read::<Checkpoint>(&fresh.path(self.store.root()))? {
            None => format!("{folder} has no campaign with these flags"),
            Some(earlier) => match fresh.change_since(&earlier) {
                Some(what) => format!("{what} has changed since the campaign in {folder} began"),
                None => return Ok(earlier),
            },
        };
        announce(&format!("{obstacle}, so this one starts from the beginning."));
        Ok(fresh)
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
        let runner = Runner { plan: &self.plan, minifier: &self.minifier, jobs: self.jobs };
        let (size, known) =
            (self.batch_size.unwrap_or(runner.batch_size()), KnownBugs::new(&self.store, None));
        let work = |job: &mut Job, batch: u64| {
            if time_left.is_some_and(|left| started.elapsed() >= left) {
                return Ok(None);
            }
            let first = before.done + batch * size;
            let numbers = before.numbers(first..first.saturating_add(size).min(before.share()));
            self.run_batch(job, &known, numbers.collect()).map(Some)
        };
        let mut checkpointed = started;
        runner.run((before.share() - before.done).div_ceil(size), work, |done| {
            record.seconds = before.seconds + started.elapsed().as_secs_f64();
            self.commit(record, done)?;
            if checkpointed.elapsed() >= CHECKPOINT_INTERVAL {
                record.write(&self.store)?;
                checkpointed = Instant::now();
            }
            progress(record);
            Ok(())
        })?;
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
            let id = match sighting.filed {
                Filed::Under(id) => id,
                Filed::Unreduced(witness) => {
                    let id = self.store.id_for_unreduced(&witness)?;
                    if record.findings.len() >= MAX_UNREDUCED && !record.findings.contains_key(&id)
                    {
                        record.tally.remarks.count(Remark::Unsaved);
                        continue;
                    }
                    self.store.save(&id, &witness)?;
                    id
                }
            };
            let first =
                Seen { count: 0, first_number: sighting.number, first_seconds: record.seconds };
            record.findings.entry(id).or_insert(first).count += 1;
        }
        Ok(())
    }
}
