//! A private copy of the user's project in which commands run, so that the project is never written.

mod keeper;
mod redirect;
mod tree;

pub use keeper::{KEEPER_ROLE, keep};
pub use tree::Snapshot;

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use tempfile::TempDir;

use self::keeper::{Keeper, Order};
use self::tree::Tree;
use crate::progress::announce;

pub struct Scratch {
    /// Declared first, so that it has ended all commands before the folder goes.
    keeper: Keeper,
    tree: Tree,
    /// What commands get in place of the variables that lead into the project.
    pub environment: Vec<(OsString, OsString)>,
    /// The copy of the working folder.
    pub working_folder: PathBuf,
    own: PathBuf,
    _temporary: TempDir,
}

/// How a command ended.
pub struct Ended {
    /// `None` if it ran out of time.
    pub succeeded: Option<bool>,
    /// Standard output and standard error, as a terminal would have them.
    pub output: String,
}

/// The folders that hold much besides a project, and are never copied whole.
fn is_shared(folder: &Path) -> bool {
    let shared = [Some("/".into()), dirs::home_dir(), Some(std::env::temp_dir())];
    shared.iter().flatten().flat_map(fs::canonicalize).any(|it| it.starts_with(folder))
}

/// What to copy for a test of `subject` that is run in `working_folder`, the project first.
fn roots(subject: &Path, working_folder: &Path) -> Vec<PathBuf> {
    let own_folder = if subject.is_dir() { subject } else { subject.parent().unwrap_or(subject) };
    let holder = working_folder.ancestors().find(|folder| subject.starts_with(folder));
    let mut project = holder.filter(|it| !is_shared(it)).unwrap_or(own_folder);
    // In a workspace, packages and settings are found in the folders above.
    for folder in project.ancestors().take_while(|it| !is_shared(it)) {
        if ["package.json", "node_modules"].iter().any(|name| folder.join(name).exists()) {
            project = folder;
        }
        // In a submodule, `.git` is a file.
        if folder.join(".git").is_dir() {
            break;
        }
    }
    let hoisted = project.ancestors().skip(1).map(|folder| folder.join("node_modules"));
    std::iter::once(project.to_owned()).chain(hoisted.filter(|it| it.exists())).collect()
}

impl Scratch {
    /// Copies the project around `subject`, a canonical path, and whatever its links lead to.
    pub fn new(subject: &Path) -> Result<Self> {
        let working_folder = std::env::current_dir()?.canonicalize()?;
        let roots = roots(subject, &working_folder);
        announce(&format!("Copying {} to a scratch folder", roots[0].display()));
        let temporary = tempfile::Builder::new()
            .prefix("minifier_fuzz-locate-")
            .permissions(Permissions::from_mode(0o700))
            .tempdir()?;
        let own = temporary.path().canonicalize()?;
        let keeper = Keeper::start(&own)?;
        let tree = Tree::copy(&roots, &own)?;
        let environment = tree.paths.environment(&own.join("home"))?;
        let inside = Some(&working_folder).filter(|it| it.starts_with(&roots[0]));
        let working_folder = tree.paths.copy_of(inside.unwrap_or(&roots[0]));
        Ok(Self { keeper, tree, environment, working_folder, own, _temporary: temporary })
    }

    /// Where the canonical path `real` is in the copy.
    pub fn copy_of(&self, real: &Path) -> PathBuf {
        self.tree.paths.copy_of(real)
    }

    /// Where `path` is in the real project, if it is in the copy.
    pub fn real_of(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.tree.paths.mirror)
            .map_or(path.to_owned(), |it| Path::new("/").join(it))
    }

    /// The copy as it is now.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.tree.snapshot()
    }

    /// The project as it was copied.
    pub fn original(&self) -> Snapshot {
        self.tree.original.clone()
    }

    /// Undoes whatever has been written since `snapshot`.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.tree.restore(snapshot)
    }

    /// Writes a file of the copy, even a read-only one.
    pub fn write(&self, copy: &Path, contents: &[u8]) -> Result<()> {
        let mode = fs::metadata(copy)?.permissions().mode();
        fs::set_permissions(copy, Permissions::from_mode(mode | 0o200))?;
        Ok(fs::write(copy, contents)?)
    }

    /// Runs a shell command in the copy, and then ends whatever it left running.
    pub fn run(&mut self, command: &str, timeout: Duration) -> Result<Ended> {
        let log = self.own.join("output");
        let succeeded = self.keeper.run(&Order {
            command: self.tree.paths.redirect(command)?,
            folder: self.working_folder.clone().into(),
            environment: self.environment.clone(),
            log: log.clone().into(),
            timeout,
        })?;
        Ok(Ended { succeeded, output: String::from_utf8_lossy(&fs::read(log)?).into_owned() })
    }
}
