//! The copied files, and putting them back as they were.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::is_shared;
use super::keeper::remove_tree;
use super::redirect::Paths;
use crate::process::interrupted;
use crate::verdict::bad_input;

/// What one link may bring in from outside the project.
const MAX_LINKED_BYTES: u64 = 2 << 30;
/// A larger file is no script or setting, so the paths in it stay as they are.
const MAX_REDIRECTED_BYTES: u64 = 256 << 10;

/// What to make an entry of the copy from.
#[derive(Clone, PartialEq)]
enum Origin {
    Folder,
    Link(PathBuf),
    /// Files are copied and not linked, since a command may write to any of them.
    File(PathBuf),
}

/// A state of the copy: the origin of each entry, by its path there. As plain bytes, paths are
/// quick to compare, and a folder still comes before what it holds.
#[derive(Clone, Default)]
pub struct Snapshot(Rc<BTreeMap<OsString, Origin>>);

impl Snapshot {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(Path::new)
    }
}

/// Enough to tell whether a command changed an entry.
type Stamp = (u32, u64, i64, i64);

fn stamp(entry: &Metadata) -> Stamp {
    if entry.is_dir() {
        return (entry.mode(), 0, 0, 0);
    }
    (entry.mode(), entry.len(), entry.ctime(), entry.ctime_nsec())
}

pub struct Tree {
    pub paths: Paths,
    pub original: Snapshot,
    own: PathBuf,
    /// What each entry was made from, and how it looked then.
    made: FxHashMap<OsString, (Origin, Stamp)>,
}

impl Tree {
    /// Copies `roots`, and what their links lead to, into the folder `own`.
    pub fn copy(roots: &[PathBuf], own: &Path) -> Result<Self> {
        let (mirror, aliases) = (own.join("copy"), own.join("aliases"));
        let paths = Paths { roots: Vec::new(), mirror, aliases };
        let (made, original) = Default::default();
        let mut tree = Self { paths, original, own: own.to_owned(), made };
        let mut entries = BTreeMap::new();
        let mut waiting = Vec::from_iter(roots.iter().rev().map(|root| (root.clone(), None)));
        while let Some((root, link)) = waiting.pop() {
            if !tree.paths.is_copied(&root) {
                let links = tree.list(&root, link.as_deref(), &mut entries)?;
                waiting.extend(links.into_iter().map(|(target, link)| (target, Some(link))));
                tree.paths.roots.push(root);
            }
        }
        tree.original = Snapshot(entries.into());
        fs::create_dir(&tree.paths.mirror)?;
        tree.restore(&tree.original.clone())?;
        Ok(tree)
    }

    /// Adds all under `root` to `entries`. Gives the target of each link there, with the link.
    fn list(
        &self,
        root: &Path,
        reached_by: Option<&Path>,
        entries: &mut BTreeMap<OsString, Origin>,
    ) -> Result<Vec<(PathBuf, PathBuf)>> {
        let too_much = |link: &Path| {
            let (link, root) = (link.display(), root.display());
            bad_input!(
                "the link {link} leads to {root}, which is too much to copy, and a test could \
                 write there through it: move the link out of the project for this run"
            )
        };
        if let Some(link) = reached_by.filter(|_| is_shared(root)) {
            return Err(too_much(link));
        }
        entries.extend(
            root.ancestors().skip(1).map(|it| (self.paths.copy_of(it).into(), Origin::Folder)),
        );
        let (mut links, mut bytes) = (Vec::new(), 0);
        let walk = WalkDir::new(root).follow_root_links(false).into_iter();
        for entry in walk.filter_entry(|it| it.file_name() != ".git" && it.path() != self.own) {
            let entry = entry.map_err(|error| bad_input!("cannot copy the project: {error}"))?;
            let (real, kind) = (entry.path(), entry.file_type());
            let origin = if kind.is_dir() {
                Origin::Folder
            } else if kind.is_file() {
                bytes += entry.metadata()?.len();
                Origin::File(real.to_owned())
            } else if kind.is_symlink() {
                let target = target_of(real)?;
                match target.metadata() {
                    // Such as /dev/null.
                    Ok(it) if !it.is_dir() && !it.is_file() => Origin::Link(target),
                    found => {
                        links.extend(found.ok().map(|_| (target.clone(), real.to_owned())));
                        Origin::Link(self.paths.copy_of(&target))
                    }
                }
            } else {
                continue;
            };
            if let Some(link) = reached_by.filter(|_| bytes > MAX_LINKED_BYTES) {
                return Err(too_much(link));
            }
            entries.insert(self.paths.copy_of(real).into(), origin);
        }
        Ok(links)
    }

    /// Keeps aside whatever has been written.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        let (aside, mut entries) = (tempfile::tempdir_in(&self.own)?.keep(), BTreeMap::new());
        for entry in WalkDir::new(&self.paths.mirror).min_depth(1) {
            let path = entry?.into_path().into_os_string();
            let metadata = fs::symlink_metadata(&path)?;
            let origin = match self.made.get(&path) {
                Some((origin, then)) if *then == stamp(&metadata) => origin.clone(),
                _ if metadata.is_dir() => Origin::Folder,
                _ if metadata.is_symlink() => Origin::Link(fs::read_link(&path)?),
                _ if metadata.is_file() => {
                    let kept = aside.join(entries.len().to_string());
                    fs::copy(&path, &kept)?;
                    Origin::File(kept)
                }
                _ => continue,
            };
            self.made.insert(path.clone(), (origin.clone(), stamp(&metadata)));
            entries.insert(path, origin);
        }
        Ok(Snapshot(entries.into()))
    }

    pub fn restore(&mut self, Snapshot(wanted): &Snapshot) -> Result<()> {
        let mut before = std::mem::take(&mut self.made);
        let mut entries = WalkDir::new(&self.paths.mirror).min_depth(1).into_iter();
        while let Some(entry) = entries.next() {
            let entry = entry?;
            let (path, metadata) = (entry.path().as_os_str(), fs::symlink_metadata(entry.path())?);
            let is_as_wanted = |(_, (origin, then)): &(OsString, (Origin, Stamp))| {
                *then == stamp(&metadata) && wanted.get(path) == Some(origin)
            };
            if let Some((path, made)) = before.remove_entry(path).filter(is_as_wanted) {
                self.made.insert(path, made);
            } else if metadata.is_dir() {
                entries.skip_current_dir();
                remove_tree(entry.path())?;
            } else {
                fs::remove_file(path)?;
            }
        }
        for (path, origin) in wanted.iter() {
            if interrupted() {
                bail!("interrupted");
            } else if !self.made.contains_key(path) {
                self.make(path.as_ref(), origin)
                    .with_context(|| format!("cannot make {}", path.display()))?;
                let stamp = stamp(&fs::symlink_metadata(path)?);
                self.made.insert(path.clone(), (origin.clone(), stamp));
            }
        }
        Ok(())
    }

    fn make(&self, path: &Path, origin: &Origin) -> Result<()> {
        match origin {
            Origin::Folder => fs::create_dir_all(path)?,
            Origin::Link(target) => symlink(target, path)?,
            Origin::File(real) => {
                let metadata = real.metadata()?;
                let may_name_project = metadata.len() <= MAX_REDIRECTED_BYTES
                    && !real.starts_with(&self.own)
                    && !real.iter().any(|part| part == "node_modules");
                let text = may_name_project.then(|| fs::read_to_string(real).ok()).flatten();
                if let Some(text) = text.filter(|it| self.paths.is_named_in(it)) {
                    fs::write(path, self.paths.redirect(&text)?)?;
                    fs::set_permissions(path, metadata.permissions())?;
                } else {
                    fs::copy(real, path)?;
                }
            }
        }
        Ok(())
    }
}

/// Where `link` leads, or would once its target was made.
fn target_of(link: &Path) -> std::io::Result<PathBuf> {
    link.canonicalize().or_else(|_| {
        let mut target = PathBuf::new();
        for part in link.with_file_name(fs::read_link(link)?).components() {
            match part {
                Component::ParentDir => drop(target.pop()),
                _ => target.push(part),
            }
            target = target.canonicalize().unwrap_or(target);
        }
        Ok(target)
    })
}
