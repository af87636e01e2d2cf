//! Joining shards into the record that one unsharded run would have left.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::checkpoint::{Checkpoint, MAX_UNREDUCED, Seen, Shard};
use crate::findings::{Finding, KnownBugs, Store};
use crate::minifier::MinifierSpec;
use crate::oracle::Remark;
use crate::process::interrupted;
use crate::runner::{Job, Runner};
use crate::triage::Plan;
use crate::verdict::bad_input;

/// Reads the shards in `folders`, and writes their findings and joint record to `into`.
/// `minifier` is the one that they tested, if the user named it.
pub fn merge(
    command: Vec<String>,
    folders: &[PathBuf],
    into: &Store,
    minifier: Option<&str>,
) -> Result<Checkpoint> {
    let shards = read_shards(folders)?;
    let first = &shards[0].1;
    let mut whole = Checkpoint::new(
        command,
        first.plan.clone(),
        first.versions.clone(),
        first.seeds.clone(),
        Shard::WHOLE,
    );
    whole.stamps = first.stamps.clone();
    let ids = join_findings(&shards, into, minifier)?;
    let mut results = Vec::new();
    for ((_, shard), ids) in shards.iter().zip(&ids) {
        whole.done += shard.done;
        whole.tally.add(&shard.tally);
        whole.costs.add(&shard.costs);
        whole.usage = whole.usage.combined(shard.usage);
        whole.seconds = whole.seconds.max(shard.seconds);
        results.extend(shard.numbers(0..shard.done).zip(&shard.results));
        for (id, seen) in &shard.findings {
            let Some(id) = ids.get(id) else {
                if !whole.plan.shrink {
                    whole.tally.remarks.count_many(Remark::Unsaved, seen.count);
                }
                continue;
            };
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
    whole.store(into)?;
    Ok(whole)
}

/// Stores the shards' findings in `into`, and gives each shard's ids there. A shard may not have
/// known the findings of `into`, so an equal id proves no equal cause.
fn join_findings(
    shards: &[(&Path, Checkpoint)],
    into: &Store,
    named: Option<&str>,
) -> Result<Vec<BTreeMap<String, String>>> {
    let plan = &shards[0].1.plan;
    let earliest = earliest_findings(shards.iter().flat_map(|(_, shard)| &shard.findings));
    let (mut ids, mut doubtful) = (vec![BTreeMap::new(); shards.len()], Vec::new());
    for (index, (folder, shard)) in shards.iter().enumerate() {
        let store = Store::open(folder)?;
        for id in shard.findings.keys().filter(|id| plan.shrink || earliest.contains(id)) {
            // A person may have deleted it.
            let Some(finding) = store.find(&store.canonical(id.clone()))? else { continue };
            match into.find(&into.canonical(finding.id.clone()))? {
                Some(stored) if stored.holds(&finding.witness) && finding.is_known() => {
                    ids[index].insert(id.clone(), join(into, stored.id, finding)?);
                }
                _ => doubtful.push((index, id, finding)),
            }
        }
    }
    // Shards come from other machines too, and must not choose what runs on this one.
    let name = named.or(MinifierSpec::is_release(&plan.minifier).then_some(&plan.minifier));
    let runs = plan.shrink && !doubtful.is_empty();
    if let Some(minifier) = name.filter(|_| runs).map(MinifierSpec::resolve).transpose()? {
        let (known, plan) = (
            KnownBugs::new(into, None),
            &Plan { origin: crate::triage::Origin::Files, ..plan.clone() },
        );
        let file = |job: &mut Job, task: u64| {
            let (index, id, finding) = &doubtful[task as usize];
            let here = known.identify(&mut job.triager, finding.witness.clone())?;
            let here = join(into, here.id, finding.clone())?;
            into.update(&here, |it| it.note_regression(&minifier))?;
            Ok(Some((*index, (*id).clone(), here)))
        };
        let keep = |(index, id, here): (usize, _, _)| {
            ids[index].insert(id, here);
            Ok(())
        };
        Runner { plan, minifier: &minifier, jobs: 1 }.run(doubtful.len() as u64, file, keep)?;
        ensure!(!interrupted(), "interrupted");
        return Ok(ids);
    }
    for (index, id, finding) in doubtful {
        // No cure can be tried, so only the very same failure is the same.
        let is_same = |it: &Finding| it.holds(&finding.witness);
        ids[index].insert(id.clone(), join(into, into.free_id(&finding.id, is_same)?, finding)?);
    }
    Ok(ids)
}

fn join(into: &Store, id: String, finding: Finding) -> Result<String> {
    let finding = Finding { id, counts: Default::default(), ..finding };
    into.insert_or(&finding, |stored| {
        if !stored.is_known() && finding.is_known() {
            stored.clone_from(&finding);
        }
        stored.regressions.extend(finding.regressions.iter().cloned());
        stored.offer_input(&finding.witness);
        finding.witnesses().for_each(|witness| stored.add_variant(witness));
        if stored.reproduction().is_none() && !stored.is_known() {
            stored.reproduction.clone_from(&finding.reproduction);
        }
    })?;
    Ok(finding.id)
}

/// The unreduced findings that one unsharded run would have had room for.
fn earliest_findings<'a>(
    all: impl Iterator<Item = (&'a String, &'a Seen)>,
) -> BTreeSet<&'a String> {
    let (mut by_age, mut ids) = (Vec::from_iter(all), BTreeSet::new());
    by_age.sort_by_key(|(_, seen)| seen.first_number);
    for (id, _) in by_age {
        if ids.len() < MAX_UNREDUCED {
            ids.insert(id);
        }
    }
    ids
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
