//! A copy of the user's project, so that nothing is ever written to the project itself.

use std::collections::BTreeMap;
use std::fs::{self, Metadata};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::verdict::bad_input;

/// Enough to tell whether a run changed an entry.
type Stamp = (u32, u64, i64, i64);

pub struct Scratch {
    temporary: TempDir,
    /// The real folder, and its copy.
    pub project: PathBuf,
    pub copy: PathBuf,
    /// The copies of the file under test and of the working folder.
    pub file: PathBuf,
    pub working_folder: PathBuf,
    stamps: BTreeMap<PathBuf, Stamp>,
}

impl Scratch {
    /// The folder to copy for a test of `file` that is run in `working_folder`. Both are canonical.
    pub fn project_of(file: &Path, working_folder: &Path) -> PathBuf {
        let shared = [Some("/".into()), dirs::home_dir(), Some(std::env::temp_dir())];
        let shared: Vec<_> = shared.iter().flatten().flat_map(fs::canonicalize).collect();
        let is_private = |folder: &&Path| !shared.iter().any(|it| it.starts_with(folder));
        let holder = working_folder.ancestors().find(|folder| file.starts_with(folder));
        let mut project = holder.filter(is_private).or(file.parent()).unwrap_or(file);
        // In a workspace, packages and settings are found in the folders above.
        for folder in project.ancestors().take_while(is_private) {
            if ["package.json", "node_modules"].iter().any(|name| folder.join(name).exists()) {
                project = folder;
            }
            if folder.join(".git").exists() {
                break;
            }
        }
        project.to_owned()
    }

    /// Files are copied and not linked, since a test may write to any of them.
    pub fn new(project: &Path, file: &Path, working_folder: &Path) -> Result<Self> {
        let temporary = tempfile::Builder::new().prefix("minifier_fuzz-locate-").tempdir()?;
        let name = project.file_name().unwrap_or("project".as_ref());
        let copy = temporary.path().canonicalize()?.join("copy").join(name);
        let inside = |path: &Path| copy.join(path.strip_prefix(project).unwrap_or("".as_ref()));
        let mut scratch = Self {
            file: inside(file),
            working_folder: inside(working_folder),
            project: project.to_owned(),
            copy,
            temporary,
            stamps: BTreeMap::new(),
        };
        let own = scratch.temporary.path().canonicalize()?;
        let entries = WalkDir::new(project).into_iter();
        for entry in entries.filter_entry(|it| it.file_name() != ".git" && it.path() != own) {
            let entry = entry.map_err(|error| bad_input!("cannot copy the project: {error}"))?;
            scratch.copy_entry(entry.path().strip_prefix(project)?)?;
        }
        Ok(scratch)
    }

    /// A place for a file that the test does not see.
    pub fn beside(&self, name: &str) -> PathBuf {
        self.temporary.path().join(name)
    }

    fn copy_entry(&mut self, name: &Path) -> Result<()> {
        let (real, copy) = (self.project.join(name), self.copy.join(name));
        let copied = fs::symlink_metadata(&real).and_then(|metadata| {
            if metadata.is_dir() {
                fs::create_dir_all(&copy)?;
            } else if metadata.is_symlink() {
                symlink(self.link_target(&real)?, &copy)?;
            } else if metadata.is_file() {
                fs::copy(&real, &copy)?;
            } else {
                return Ok(None);
            }
            fs::symlink_metadata(&copy).map(Some)
        });
        if let Some(metadata) = copied.with_context(|| format!("cannot copy {}", real.display()))? {
            self.stamps.insert(name.to_owned(), stamp(&metadata));
        }
        Ok(())
    }

    /// A link into the project must lead into the copy, or the test would load the real file.
    fn link_target(&self, link: &Path) -> std::io::Result<PathBuf> {
        let target = link.canonicalize().or_else(|_| fs::read_link(link))?;
        Ok(target.strip_prefix(&self.project).map_or(target.clone(), |name| self.copy.join(name)))
    }

    /// Undoes whatever the last run wrote, and then gives the file under test these contents.
    pub fn prepare(&mut self, contents: &[u8]) -> Result<()> {
        let mut missing = self.stamps.clone();
        let mut entries = WalkDir::new(&self.copy).into_iter();
        while let Some(entry) = entries.next() {
            let entry = entry?;
            let name = entry.path().strip_prefix(&self.copy)?;
            let metadata = fs::symlink_metadata(entry.path())?;
            if self.stamps.get(name) == Some(&stamp(&metadata)) {
                missing.remove(name);
            } else if metadata.is_dir() {
                entries.skip_current_dir();
                fs::remove_dir_all(entry.path())?;
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        missing.keys().try_for_each(|name| self.copy_entry(name))?;
        let mode = fs::metadata(&self.file)?.mode();
        fs::set_permissions(&self.file, fs::Permissions::from_mode(mode | 0o200))?;
        Ok(fs::write(&self.file, contents)?)
    }
}

fn stamp(entry: &Metadata) -> Stamp {
    if entry.is_dir() {
        return (entry.mode(), 0, 0, 0);
    }
    (entry.mode(), entry.len(), entry.mtime(), entry.mtime_nsec())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_lead_into_the_copy_and_each_run_starts_afresh() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let (package, file) = (root.join("packages/a b"), root.join("packages/a b/index.js"));
        fs::create_dir_all(&package).unwrap();
        fs::create_dir(root.join("node_modules")).unwrap();
        fs::write(&file, "real").unwrap();
        fs::write(package.join("data"), "real").unwrap();
        symlink(&package, root.join("node_modules/a")).unwrap();
        assert_eq!(Scratch::project_of(&file, &package), root);

        let mut scratch = Scratch::new(&root, &file, &package).unwrap();
        let linked = scratch.copy.join("node_modules/a");
        let read = |path: PathBuf| fs::read_to_string(path).unwrap();
        scratch.prepare(b"changed").unwrap();
        assert_eq!(read(linked.join("index.js")), "changed");
        fs::write(linked.join("data"), "written by a test").unwrap();
        fs::create_dir_all(linked.join("cache/inner")).unwrap();
        assert_eq!([read(file), read(package.join("data"))], ["real", "real"]);

        scratch.prepare(b"again").unwrap();
        assert_eq!([read(linked.join("index.js")), read(linked.join("data"))], ["again", "real"]);
        assert!(!linked.join("cache").exists());
    }
}
