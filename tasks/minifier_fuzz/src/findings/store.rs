//! A folder with one folder for each finding. Several processes may share it.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{Finding, Witness};
use crate::stored;
use crate::verdict::bad_input;

const RECORD: &str = "finding.json";
/// Counts of older campaigns are added up under one key, which bounds a finding's size.
const MAX_CAMPAIGNS: usize = 256;

pub struct Store {
    root: PathBuf,
    /// Other ids under which a stored finding may turn up.
    aliases: BTreeMap<String, String>,
}

impl Store {
    /// The folder is made by the first write.
    pub fn open(root: &Path) -> Result<Self> {
        if root.exists() && !root.is_dir() {
            return Err(bad_input!("{} is not a folder", root.display()));
        }
        let mut store = Self { root: root.to_owned(), aliases: BTreeMap::new() };
        let findings = store.all()?;
        for finding in &findings {
            // A later release may group differently, and must still know this finding.
            for alias in finding.triage.duplicates.iter().cloned().chain([finding.witness.id()]) {
                if findings.iter().all(|other| other.id != alias) {
                    store.aliases.insert(alias, finding.id.clone());
                }
            }
        }
        Ok(store)
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn folder(&self, id: &str) -> PathBuf {
        self.root.join(id)
    }

    /// The id under which a finding with this id is kept.
    pub fn canonical(&self, id: String) -> String {
        self.aliases.get(&id).cloned().unwrap_or(id)
    }

    pub fn read_folder(folder: &Path) -> Result<Option<Finding>> {
        stored::read(&folder.join(RECORD))
    }

    pub fn get(&self, id: &str) -> Result<Finding> {
        self.find(id)?.ok_or_else(|| bad_input!("{} has no finding {id}", self.root.display()))
    }

    /// The folder's name is the id, so a stored file cannot direct a write elsewhere.
    pub fn find(&self, id: &str) -> Result<Option<Finding>> {
        if id.starts_with('.') || id.contains('/') {
            return Ok(None);
        }
        let finding = Self::read_folder(&self.folder(id))?;
        Ok(finding.map(|finding| Finding { id: id.to_owned(), ..finding }))
    }

    /// Every finding, by id.
    pub fn all(&self) -> Result<Vec<Finding>> {
        let mut findings = Vec::new();
        for entry in fs::read_dir(&self.root).into_iter().flatten() {
            findings.extend(self.find(&entry?.file_name().to_string_lossy())?);
        }
        findings.sort_by(|left, right| left.id.cmp(&right.id));
        Ok(findings)
    }

    /// Stores a new finding, or gives a stored one a better witness.
    pub fn save(&self, id: &str, witness: &Witness) -> Result<()> {
        self.insert_or(&Finding::new(id.to_owned(), witness.clone()), |stored| {
            stored.offer(witness)
        })
    }

    /// Stores `finding`, or else lets `merge` change the one that has its id.
    pub fn insert_or(&self, finding: &Finding, merge: impl FnOnce(&mut Finding)) -> Result<()> {
        let _lock = self.lock()?;
        if self.folder(&finding.id).join(RECORD).exists() {
            return self.rewrite(&finding.id, merge);
        }
        let create = || {
            let mode = fs::Permissions::from_mode(0o777);
            let aside = tempfile::Builder::new()
                .prefix(".partial-")
                .permissions(mode)
                .tempdir_in(&self.root)?;
            for (name, text) in files(finding)? {
                fs::write(aside.path().join(name), text)?;
            }
            anyhow::Ok(fs::rename(aside.path(), self.folder(&finding.id))?)
        };
        create().with_context(|| format!("cannot write {}", self.folder(&finding.id).display()))
    }

    pub fn update(&self, id: &str, change: impl FnOnce(&mut Finding)) -> Result<()> {
        let _lock = self.lock()?;
        self.rewrite(id, change)
    }

    /// Known findings are often under version control, so a campaign leaves their files alone.
    pub fn set_count(&self, id: &str, campaign: &str, count: u64) -> Result<()> {
        self.update(id, |finding| {
            if finding.is_known() {
                return;
            }
            if finding.counts.len() >= MAX_CAMPAIGNS && !finding.counts.contains_key(campaign) {
                finding.counts = BTreeMap::from([("earlier".to_owned(), finding.count())]);
            }
            finding.counts.insert(campaign.to_owned(), count);
        })
    }

    /// Folds one finding into another with the same cause.
    pub fn merge_duplicate(&self, duplicate: &str, into: &str) -> Result<()> {
        let _lock = self.lock()?;
        let other = self.get(duplicate)?;
        self.rewrite(into, |finding| {
            finding
                .triage
                .duplicates
                .extend(other.triage.duplicates.into_iter().chain([duplicate.to_owned()]));
            finding.triage.duplicates.sort();
            for (campaign, count) in other.counts {
                *finding.counts.entry(campaign).or_default() += count;
            }
        })?;
        Ok(fs::remove_dir_all(self.folder(duplicate))?)
    }

    fn rewrite(&self, id: &str, change: impl FnOnce(&mut Finding)) -> Result<()> {
        let before = self.get(id)?;
        let mut after = before.clone();
        change(&mut after);
        if after == before {
            return Ok(());
        }
        let (folder, old, new) = (self.folder(id), files(&before)?, files(&after)?);
        for (name, text) in new.iter().filter(|file| !old.contains(file)) {
            stored::replace(&folder.join(name), text)?;
        }
        for (name, _) in old.iter().filter(|(name, _)| new.iter().all(|(kept, _)| kept != name)) {
            let _ = fs::remove_file(folder.join(name));
        }
        Ok(())
    }

    /// Held until dropped. The system releases it if the process dies.
    pub fn lock(&self) -> Result<File> {
        let lock = || {
            fs::create_dir_all(&self.root)?;
            let file = File::options().create(true).append(true).open(self.root.join(".lock"))?;
            file.lock().map(|()| file)
        };
        lock().with_context(|| format!("cannot write to {}", self.root.display()))
    }
}

/// The record comes last and holds everything. The other files are views of it for people.
fn files(finding: &Finding) -> Result<Vec<(String, String)>> {
    let witness = &finding.witness;
    let extension = witness.case.goal.extension();
    Ok(vec![
        (format!("input.{}", witness.input.goal.extension()), witness.input.source.clone()),
        (witness.reduced_file(), witness.case.source.clone()),
        (format!("minified.{extension}"), witness.failure.minified.clone()),
        ("trace.diff".to_owned(), witness.trace_diff()),
        (
            "replay.sh".to_owned(),
            format!("cd \"$(dirname \"$0\")\" && {} --out ..\n", witness.replay_command()),
        ),
        ("issue.md".to_owned(), finding.issue_text(1)),
        (RECORD.to_owned(), stored::to_json(finding)?),
    ])
}
