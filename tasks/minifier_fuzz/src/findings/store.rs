//! A folder with one folder for each finding. Several processes may share it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Finding;
use crate::stored;
use crate::triage::Witness;
use crate::verdict::bad_input;

const EXAMPLE: &str = "example.mjs";
const RECORD: &str = "finding.json";
/// Counts of older campaigns are added up under one key, which bounds a finding's size.
const MAX_CAMPAIGNS: usize = 256;

/// The files beside a record, which show it to people.
pub trait Views {
    /// Their names and texts, for a store at `root`.
    fn views(&self, root: &Path) -> Result<Vec<(String, String)>>;
}

/// The files of a graph have a folder of their own.
fn write_view(path: &Path, text: &str) -> Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    stored::replace(path, text)
}

#[derive(Clone)]
pub struct Store {
    root: PathBuf,
    /// The ids of findings that were folded into others.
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
            let folded = finding
                .marks
                .duplicates
                .iter()
                .filter(|id| findings.iter().all(|other| other.id != **id));
            store.aliases.extend(folded.map(|id| (id.clone(), finding.id.clone())));
        }
        Ok(store)
    }

    /// For a folder that the user named to be read.
    pub fn open_existing(root: &Path) -> Result<Self> {
        root.metadata().map_err(|error| bad_input!("{}: {error}", root.display()))?;
        Self::open(root)
    }

    /// The finding that `name` is the folder of, or the id of in `out`, and the store that holds it.
    pub fn open_finding(name: &Path, out: &Path) -> Result<Option<(Self, Finding)>> {
        for folder in [name.to_owned(), out.join(name)] {
            if Self::read_folder(&folder)?.is_some() {
                let folder = folder.canonicalize()?;
                let store = Self::open(folder.parent().unwrap_or(&folder))?;
                let finding =
                    store.get(&folder.file_name().unwrap_or_default().to_string_lossy())?;
                return Ok(Some((store, finding)));
            }
        }
        Ok(None)
    }

    /// The finding that [`Self::open_finding`] gives, or else all in `out` whose id starts with `name`.
    pub fn select(name: &Path, out: &Path) -> Result<Vec<(Self, Finding)>> {
        match Self::open_finding(name, out)? {
            Some(found) => Ok(vec![found]),
            // An unset shell variable must not choose everything.
            None if name.as_os_str().is_empty() => Ok(Vec::new()),
            None => Self::open(out)?.starting_with(&name.to_string_lossy()),
        }
    }

    pub fn starting_with(&self, prefix: &str) -> Result<Vec<(Self, Finding)>> {
        let matching = self.all()?.into_iter().filter(|it| it.id.starts_with(prefix));
        Ok(matching.map(|it| (self.clone(), it)).collect())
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

    /// The first of `id`, `id-2` and so on that is free, or that holds a finding which `is_same`.
    pub fn free_id(&self, id: &str, is_same: impl Fn(&Finding) -> bool) -> Result<String> {
        for id in std::iter::once(id.to_owned()).chain((2..).map(|number| format!("{id}-{number}")))
        {
            let id = self.canonical(id);
            if self.find(&id)?.is_none_or(|finding| is_same(&finding)) {
                return Ok(id);
            }
        }
        unreachable!("the numbers do not end")
    }

    /// Without a reduction no cure is tried, so only the very same failure is the same.
    pub fn id_for_unreduced(&self, witness: &Witness) -> Result<String> {
        self.free_id(&witness.name(), |it| it.holds(witness))
    }

    fn read_folder(folder: &Path) -> Result<Option<Finding>> {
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
        let has_example = self.folder(id).join(EXAMPLE).exists();
        let record = Some(self.folder(id).join(RECORD));
        Ok(finding.map(|finding| Finding { id: id.to_owned(), has_example, record, ..finding }))
    }

    /// Every finding, by id.
    pub fn all(&self) -> Result<Vec<Finding>> {
        self.ids()?.iter().filter_map(|id| self.find(id).transpose()).collect()
    }

    /// The names in the folder, among which is each finding's id.
    pub fn ids(&self) -> Result<BTreeSet<String>> {
        stored::names_in(&self.root)
    }

    /// Stores `witness` as a new finding, unless there is one of that id.
    pub fn save(&self, id: &str, witness: &Witness) -> Result<()> {
        self.insert_or(&Finding::new(id.to_owned(), witness.clone()), |it| it.offer_input(witness))
    }

    /// Stores `finding`, or else lets `merge` change the one that has its id.
    pub fn insert_or(&self, finding: &Finding, merge: impl FnOnce(&mut Finding)) -> Result<()> {
        let _lock = self.lock()?;
        if self.folder(&finding.id).join(RECORD).exists() {
            return self.rewrite(&finding.id, merge);
        }
        let create = || {
            let folder = self.folder(&finding.id);
            if folder.is_dir() {
                // Its record was damaged, and has been removed.
                return self
                    .files(finding)?
                    .iter()
                    .try_for_each(|(name, text)| stored::replace(&folder.join(name), text));
            }
            let mode = fs::Permissions::from_mode(0o777);
            let aside = tempfile::Builder::new()
                .prefix(".partial-")
                .permissions(mode)
                .tempdir_in(&self.root)?;
            for (name, text) in self.files(finding)? {
                write_view(&aside.path().join(name), &text)?;
            }
            anyhow::Ok(fs::rename(aside.path(), self.folder(&finding.id))?)
        };
        create().with_context(|| format!("cannot write {}", self.folder(&finding.id).display()))
    }

    pub fn update(&self, id: &str, change: impl FnOnce(&mut Finding)) -> Result<()> {
        let _lock = self.lock()?;
        self.rewrite(id, change)
    }

    /// Brings the views to this release's form, though the record has not changed.
    pub fn write_views(&self, id: &str) -> Result<()> {
        let _lock = self.lock()?;
        let write = |(name, text): &(String, String)| write_view(&self.folder(id).join(name), text);
        self.get(id)?.views(&self.root)?.iter().try_for_each(write)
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
                .marks
                .duplicates
                .extend(other.marks.duplicates.into_iter().chain([duplicate.to_owned()]));
            finding.marks.duplicates.sort();
            finding.marks.link = finding.marks.link.take().or(other.marks.link);
            let main = finding.witness.clone();
            let folded = std::iter::once(other.witness).chain(other.variants);
            finding.variants.extend(folded.filter(|it| it.case != main.case));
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
        let (folder, old, new) = (self.folder(id), self.files(&before)?, self.files(&after)?);
        for (name, text) in new.iter().filter(|file| !old.contains(file)) {
            write_view(&folder.join(name), text)?;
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

    /// The record comes last, and holds everything.
    fn files(&self, finding: &Finding) -> Result<Vec<(String, String)>> {
        let mut files = finding.views(&self.root)?;
        let record = match &finding.record {
            Some(origin) => stored::to_json_keeping(finding, origin)?,
            None => stored::to_json(finding)?,
        };
        files.push((RECORD.to_owned(), record));
        Ok(files)
    }
}
