//! What a campaign has done. Stored as it goes, this is also its checkpoint.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::corpus::Entry;
use crate::findings::{Finding, Store};
use crate::oracle::{Remark, Remarks};
use crate::process::{Costs, Usage};
use crate::runner::Tally;
use crate::stored;
use crate::triage::{BUILD, Origin, Plan};
use crate::verdict::Verdict;

const PREFIX: &str = "campaign-";
/// Without reduction, failures cannot be grouped and each takes a folder.
pub const MAX_UNREDUCED: usize = 100;

/// Shard `index` of `count` takes every `count`th case, starting from the `index`th.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CaseResult {
    pub case: String,
    pub verdict: String,
    pub reason: String,
    /// The size of its JavaScript.
    #[serde(default)]
    pub bytes: u64,
    /// Whether the user named this very file, and not its folder.
    #[serde(default)]
    pub named: bool,
}

impl CaseResult {
    pub fn new(case: String, verdict: &Verdict, entry: Option<&Entry>) -> Self {
        let (bytes, named) = entry.map_or((0, false), |it| (it.bytes, it.is_named));
        Self { case, verdict: verdict.name().to_owned(), reason: verdict.reason(), bytes, named }
    }

    /// Gives a pass the reason that says how far it goes.
    pub fn with_coverage(mut self, remarks: &Remarks) -> Self {
        let [ran, all] = [Remark::StatementsRun, Remark::Statements].map(|it| remarks.get(it));
        if self.reason.is_empty() && all > 0 {
            self.reason = format!("{ran} of {all} statements ran");
        }
        self
    }
}

/// Hashes of what decides verdicts besides the flags and the versions.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Stamps {
    pub cases: String,
    pub tool: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    pub count: u64,
    /// The first case that showed it.
    pub first_number: u64,
    /// How far into the campaign that was.
    pub first_seconds: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    pub command: Vec<String>,
    pub versions: BTreeMap<String, String>,
    #[serde(default)]
    pub stamps: Stamps,
    pub plan: Plan,
    /// Seeds, or places in a corpus. A timed campaign's end at the largest number.
    pub seeds: Range<u64>,
    pub shard: Shard,
    /// How many of the shard's cases are counted. They are counted in order.
    pub done: u64,
    pub finished: bool,
    pub tally: Tally,
    pub findings: BTreeMap<String, Seen>,
    pub results: Vec<CaseResult>,
    pub seconds: f64,
    pub costs: Costs,
    pub usage: Usage,
}

impl Checkpoint {
    pub fn new(
        command: Vec<String>,
        plan: Plan,
        versions: BTreeMap<String, String>,
        seeds: Range<u64>,
        shard: Shard,
    ) -> Self {
        let (tally, findings, results, costs, usage) = Default::default();
        Self {
            command,
            versions,
            stamps: Stamps::default(),
            plan,
            seeds,
            shard,
            done: 0,
            finished: false,
            tally,
            findings,
            results,
            seconds: 0.0,
            costs,
            usage,
        }
    }

    /// The same for every run of one campaign's shard. A field added to [`Plan`] must be left out
    /// while it has its default, or stored campaigns can no longer be resumed.
    pub fn id(&self) -> String {
        let identity =
            serde_json::to_vec(&(&self.plan, &self.seeds, self.shard)).unwrap_or_default();
        format!("{:010x}", xxh3_64(&identity) >> 24)
    }

    pub fn path(&self, folder: &Path) -> PathBuf {
        folder.join(format!("{PREFIX}{}.json", self.id()))
    }

    pub fn is_timed(&self) -> bool {
        self.seeds.end == u64::MAX
    }

    /// How many cases the shard has.
    pub fn share(&self) -> u64 {
        (self.seeds.end - self.seeds.start)
            .saturating_sub(self.shard.index)
            .div_ceil(self.shard.count)
    }

    /// The seeds at these positions within the shard.
    pub fn numbers(&self, positions: Range<u64>) -> impl Iterator<Item = u64> {
        positions.map(|position| self.seeds.start + self.shard.index + position * self.shard.count)
    }

    /// Files that were named one by one are no campaign to resume or report.
    pub fn write(&self, store: &Store) -> Result<()> {
        if self.plan.origin == Origin::Files {
            return Ok(());
        }
        let _lock = store.lock()?;
        stored::replace(&self.path(store.root()), &stored::to_json(self)?)
    }

    /// Writes the record, and its counts to its findings.
    pub fn store(&self, store: &Store) -> Result<()> {
        self.write(store)?;
        let campaign = self.id();
        let mut findings = self.stored_findings(store)?.into_iter();
        findings.try_for_each(|(finding, count)| store.set_count(&finding.id, &campaign, count))
    }

    /// The findings that it saw, with its counts. A person may have folded some into others, or
    /// deleted them, while the campaign ran.
    pub fn stored_findings(&self, store: &Store) -> Result<Vec<(Finding, u64)>> {
        let store = Store::open(store.root())?;
        let mut counts = BTreeMap::<String, u64>::new();
        for (id, seen) in &self.findings {
            *counts.entry(store.canonical(id.clone())).or_default() += seen.count;
        }
        let mut findings = Vec::new();
        for (id, count) in counts {
            findings.extend(store.find(&id)?.map(|finding| (finding, count)));
        }
        Ok(findings)
    }

    /// What keeps this campaign from going on where `earlier` stopped, if anything.
    pub fn change_since(&self, earlier: &Self) -> Option<&'static str> {
        let differs = |part: &str| self.versions.get(part) != earlier.versions.get(part);
        let changes = [
            (self.stamps.tool != earlier.stamps.tool, "This tool"),
            (self.stamps.cases != earlier.stamps.cases, "The corpus"),
            (differs("minifier") || differs(BUILD), "The minifier"),
            (differs("node"), "Node.js"),
        ];
        changes.into_iter().find_map(|(has_changed, what)| has_changed.then_some(what))
    }

    /// Whether both are shards, or the whole, of one campaign. Each machine may have built the tool
    /// for itself, so only its version counts.
    pub fn same_campaign(&self, other: &Self) -> bool {
        let same = |part: &str| self.versions.get(part) == other.versions.get(part);
        (&self.plan, &self.seeds, &self.stamps.cases)
            == (&other.plan, &other.seeds, &other.stamps.cases)
            && same(env!("CARGO_PKG_NAME"))
            && same("minifier")
    }

    pub fn read_all(folder: &Path) -> Result<Vec<Self>> {
        let names = stored::names_in(folder)?.into_iter();
        let names = names.filter(|name| name.starts_with(PREFIX) && name.ends_with(".json"));
        names.filter_map(|name| stored::read(&folder.join(name)).transpose()).collect()
    }
}
