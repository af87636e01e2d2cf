//! Joining shards into the record that one unsharded run would have left.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::record::{Checkpoint, MAX_UNREDUCED, Seen, Shard};
use crate::findings::{Finding, Store};
use crate::oracle::Remark;
use crate::verdict::bad_input;

/// Reads the shards in `folders`, and writes their findings and joint record to `into`.
pub fn merge(folders: &[PathBuf], into: &Store) -> Result<Checkpoint> {
    let shards = read_shards(folders)?;
    let first = &shards[0].1;
    let mut whole = Checkpoint::new(
        first.plan.clone(),
        first.versions.clone(),
        first.seeds.clone(),
        Shard::WHOLE,
    );
    let mut results = Vec::new();
    for (_, shard) in &shards {
        whole.done += shard.done;
        whole.tally.add(&shard.tally);
        whole.costs.add(&shard.costs);
        whole.usage = whole.usage.combined(shard.usage);
        whole.seconds = whole.seconds.max(shard.seconds);
        results.extend(shard.numbers(0..shard.done).zip(&shard.results));
        for (id, seen) in &shard.findings {
            let joint =
                whole.findings.entry(id.clone()).or_insert(Seen { count: 0, ..seen.clone() });
            joint.count += seen.count;
            joint.first_number = joint.first_number.min(seen.first_number);
            joint.first_seconds = joint.first_seconds.min(seen.first_seconds);
        }
    }
    whole.finished = shards.iter().all(|(_, shard)| shard.finished);
    results.sort_by_key(|(number, _)| *number);
    whole.results = results.into_iter().map(|(_, result)| result.clone()).collect();
    if !whole.plan.shrink {
        keep_earliest_findings(&mut whole);
    }

    for (folder, shard) in &shards {
        let store = Store::open(folder)?;
        for id in shard.findings.keys().filter(|id| whole.findings.contains_key(*id)) {
            // A person may have deleted it.
            let Some(finding) = store.find(&store.canonical(id.clone()))? else { continue };
            let id = into.canonical(finding.id.clone());
            let finding = Finding { id, counts: Default::default(), ..finding };
            into.insert_or(&finding, |stored| {
                if !stored.is_known() && finding.is_known() {
                    stored.clone_from(&finding);
                }
                stored.offer(&finding.witness);
            })?;
        }
    }
    whole.store(into)?;
    Ok(whole)
}

/// Each shard stored its own first few, which include the first few of all.
fn keep_earliest_findings(whole: &mut Checkpoint) {
    let mut by_age: Vec<_> = std::mem::take(&mut whole.findings).into_iter().collect();
    by_age.sort_by_key(|(_, seen)| seen.first_number);
    for (_, dropped) in by_age.split_off(MAX_UNREDUCED.min(by_age.len())) {
        whole.tally.remarks.count_many(Remark::Unsaved, dropped.count);
    }
    whole.findings = by_age.into_iter().collect();
}

/// Each shard of one campaign exactly once, in order.
fn read_shards(folders: &[PathBuf]) -> Result<Vec<(&Path, Checkpoint)>> {
    let mut shards = Vec::new();
    for folder in folders {
        folder.metadata().map_err(|error| bad_input!("{}: {error}", folder.display()))?;
        let mut records = Checkpoint::read_all(folder)?;
        if records.iter().any(|record| record.shard.count > 1) {
            records.retain(|record| record.shard.count > 1);
        }
        if records.is_empty() {
            return Err(bad_input!("{}: holds no campaign", folder.display()));
        }
        shards.extend(records.into_iter().map(|record| (folder.as_path(), record)));
    }
    shards.sort_by_key(|(_, record)| record.shard.index);
    let (first_folder, first) = &shards[0];
    let count = first.shard.count;
    if let Some((folder, _)) =
        shards.iter().find(|(_, other)| !other.same_campaign(first) || other.shard.count != count)
    {
        return Err(bad_input!(
            "{} and {} hold shards of different campaigns: flags, seeds or versions differ",
            first_folder.display(),
            folder.display()
        ));
    }
    if let Some([(left, record), (right, _)]) =
        shards.windows(2).find(|pair| pair[0].1.shard == pair[1].1.shard)
    {
        return Err(bad_input!(
            "shard {}/{count} is repeated, in {} and {}",
            record.shard.index,
            left.display(),
            right.display()
        ));
    }
    let is_missing =
        |index: &u64| shards.binary_search_by_key(index, |(_, record)| record.shard.index).is_err();
    let missing: Vec<String> =
        (0..count).filter(is_missing).take(20).map(|index| format!("{index}/{count}")).collect();
    if !missing.is_empty() {
        return Err(bad_input!("missing shard {}", missing.join(", ")));
    }
    if let Some((folder, record)) =
        shards.iter().find(|(_, record)| !record.finished && !record.is_timed())
    {
        return Err(bad_input!(
            "shard {}/{count} in {} stopped early: finish it with --resume",
            record.shard.index,
            folder.display()
        ));
    }
    Ok(shards)
}
