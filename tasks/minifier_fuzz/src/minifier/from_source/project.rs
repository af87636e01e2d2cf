//! The Cargo project of the workers, which is written into the cache.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use semver::Version;
use toml::{Table, Value};
use xxhash_rust::xxh3::xxh3_64;

use super::cargo::{Cargo, Crate};
use super::switched::{SWITCHED, copy_crate};
use crate::minifier::{Condition, stamp};
use crate::verdict::bad_input;

const WRAPPER: &str = "rustc-wrapper.sh";
const MANIFEST: &str = "manifest.toml";
pub const FILES: &[(&str, &str)] = &[
    (MANIFEST, include_str!("../../../worker/manifest.toml")),
    (WRAPPER, include_str!("../../../worker/rustc-wrapper.sh")),
    ("src/main.rs", include_str!("../../../worker/main.rs")),
    ("src/switches.rs", include_str!("../../../worker/switches.rs")),
    ("src/package.rs", include_str!("../../package.rs")),
    ("src/case.rs", include_str!("../../case.rs")),
    ("src/minifier/interface.rs", include_str!("../interface.rs")),
    ("src/minifier/oxc.rs", include_str!("../oxc.rs")),
];

const MINIFIER: &str = "oxc_minifier";
const USED: &[&str] =
    &["oxc_allocator", "oxc_codegen", "oxc_compat", MINIFIER, "oxc_parser", "oxc_span"];
/// These use a crate that has switches, so they are compiled again, and in a hurry.
const COMPILED_TWICE: &[&str] = &["oxc_parser", "oxc_traverse"];

/// A `cfg` of `oxc.rs`, which is set unless this crate's `lib.rs` has this text. A checkout is
/// between two releases, so its version number cannot tell.
const PROBES: &[(&str, &str, &str)] = &[
    ("oxc_without_diagnostics", "oxc_parser", "pub diagnostics:"),
    ("oxc_without_property_mangler", MINIFIER, "pub mangle_properties:"),
    ("oxc_without_reserved_names", "oxc_mangler", "pub reserved:"),
];

pub enum Crates {
    Registry(Version),
    Tree(PathBuf),
}

impl Crates {
    pub fn tree(&self) -> Option<&Path> {
        match self {
            Self::Registry(_) => None,
            Self::Tree(tree) => Some(tree),
        }
    }

    pub fn folder_name(&self) -> String {
        match self {
            Self::Registry(version) => format!("crate-{version}"),
            Self::Tree(tree) => {
                format!("tree-{:016x}", xxh3_64(tree.as_os_str().as_encoded_bytes()))
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Worker {
    Minify,
    Switched,
}

impl Worker {
    pub fn name(self) -> &'static str {
        match self {
            Self::Minify => "oxc-worker",
            Self::Switched => "oxc-switched-worker",
        }
    }
}

pub struct Project {
    cargo: Cargo,
    folder: PathBuf,
    tree: Option<PathBuf>,
    /// All that the workers are built from.
    packages: Vec<Crate>,
}

impl Project {
    pub fn write(crates: &Crates, cargo: Cargo, folder: &Path) -> Result<Self> {
        for (name, text) in FILES {
            write_if_changed(&folder.join(name), text)?;
        }
        fs::set_permissions(folder.join(WRAPPER), fs::Permissions::from_mode(0o755))?;
        write_if_changed(&folder.join("Cargo.toml"), &manifest(crates, &cargo)?.to_string())?;
        // Cargo keeps the versions that the tree has locked, and adds the worker's own crates.
        if let Some(Ok(lock)) = crates.tree().map(|it| fs::read_to_string(it.join("Cargo.lock")))
            && write_if_changed(&folder.join("tree.lock"), &lock)?
        {
            fs::write(folder.join("Cargo.lock"), lock)?;
        }
        let mut packages = cargo.packages(folder, &["--filter-platform=host-tuple"])?;
        packages.retain(|package| package.folder() != folder);
        packages.iter().try_for_each(|package| cargo.check_is_new_enough(package))?;
        let tree = crates.tree().map(Path::to_owned);
        Ok(Self { cargo, folder: folder.to_owned(), tree, packages })
    }

    /// The same project in `shared`, with its tree behind a link there. Cargo knows a crate by its
    /// path, so it then compiles only those in which this tree differs from the last one.
    pub fn moved_to(self, shared: &Path) -> Result<Self> {
        let mut local = self.packages.iter().filter(|package| package.source.is_none());
        // A path that leaves the tree would lead elsewhere from the link.
        let holds_all = |tree: &&PathBuf| local.all(|it| it.folder().starts_with(tree));
        let Some(tree) = self.tree.as_ref().filter(holds_all) else { return Ok(self) };
        let (link, folder) = (shared.join("tree"), shared.join("project"));
        fs::create_dir_all(&folder)?;
        let _ = fs::remove_file(&link);
        std::os::unix::fs::symlink(tree, &link)?;
        let moved = Self::write(&Crates::Tree(link), self.cargo.clone(), &folder)?;
        fs::copy(self.folder.join("Cargo.lock"), folder.join("Cargo.lock"))?;
        Ok(moved)
    }

    fn package(&self, name: &str) -> Option<&Crate> {
        self.packages.iter().find(|package| package.name == name)
    }

    /// By name. A change to any other crate of the tree, such as the linter, needs no build.
    pub fn hash_local_crates(&self) -> BTreeMap<String, String> {
        let is_code =
            |file: &Path| file.starts_with("src") || file == "Cargo.toml" || file == "build.rs";
        let local = self.packages.iter().filter(|package| package.source.is_none());
        local.map(|it| (it.name.clone(), stamp::of_folder(it.folder(), is_code))).collect()
    }

    /// What decides the workers, apart from the text of the crates.
    pub fn settings(&self) -> Result<String> {
        let inherited = self.tree.iter().map(|tree| fs::read_to_string(tree.join("Cargo.toml")));
        let inherited = inherited.collect::<Result<String, _>>()?;
        let lock = fs::read_to_string(self.folder.join("Cargo.lock"))?;
        Ok(format!("{} {inherited} {lock}", self.cargo.rust))
    }

    pub fn describe(&self) -> String {
        let version = self.package(MINIFIER).map_or("", |package| &package.version);
        format!("crates {version}, Rust {}", self.cargo.rust)
    }

    /// Writes the copies that [`Worker::Switched`] is built from, and gives their conditions.
    pub fn add_switches(&self) -> Result<BTreeMap<u32, Condition>> {
        let mut conditions = BTreeMap::new();
        for package in SWITCHED.iter().filter_map(|name| self.package(name)) {
            // Places are named from the root of the tree, or as in oxc's repository.
            let inside = self.tree.as_ref().and_then(|it| package.folder().strip_prefix(it).ok());
            let shown = inside.map_or(Path::new("crates").join(&package.name), Path::to_owned);
            let copy = self.folder.join("switched").join(&package.name);
            conditions.extend(copy_crate(&package.name, package.folder(), &shown, &copy)?);
        }
        Ok(conditions)
    }

    /// Cargo goes by modification times, so it would miss a file of another tree, or one that is
    /// put back from a backup.
    pub fn forget_changed_crates(&self, hashes: &BTreeMap<String, String>) -> Result<()> {
        let file = self.folder.join("hashes.json");
        let before = fs::read(&file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let before: BTreeMap<String, String> = before.unwrap_or_default();
        let changed = hashes.iter().filter(|(name, now)| before.get(*name) != Some(now));
        let flags = Vec::from_iter(changed.flat_map(|(name, _)| ["-p", name]));
        if !flags.is_empty() {
            self.cargo.output(self.cargo.command("clean", &self.folder).args(flags))?;
        }
        Ok(fs::write(file, serde_json::to_vec(hashes)?)?)
    }

    pub fn build(&self, worker: Worker) -> Result<PathBuf> {
        let mut command = self.cargo.command("rustc", &self.folder);
        command.arg("--message-format=json-diagnostic-short");
        if worker == Worker::Switched {
            command.arg("--features=switches").env("RUSTC_WRAPPER", self.folder.join(WRAPPER));
            // A setting that differs also makes cargo keep the two builds of a crate apart.
            for name in
                [SWITCHED, COMPILED_TWICE].concat().iter().filter(|it| self.package(it).is_some())
            {
                let flag = |it| format!("--config=profile.dev.package.{name}.{it}");
                command.args(["opt-level=0", "codegen-units=4"].map(flag));
            }
        }
        command.arg("--");
        for (cfg, name, text) in PROBES {
            let package = self.package(name).with_context(|| format!("oxc has no {name}"))?;
            if !fs::read_to_string(package.folder().join("src/lib.rs"))?.contains(text) {
                command.args(["--cfg", cfg]);
            }
        }
        let what = if worker == Worker::Minify { "the minifier" } else { "the copy with switches" };
        self.cargo.build(&mut command, what)
    }
}

fn manifest(crates: &Crates, cargo: &Cargo) -> Result<Table> {
    let mut manifest: Table = FILES[0].1.parse()?;
    let version = match crates {
        Crates::Registry(version) => version.to_string(),
        Crates::Tree(tree) => {
            let members = cargo.packages(tree, &["--no-deps"])?;
            let minifier = members.iter().find(|member| member.name == MINIFIER);
            let minifier = minifier.ok_or_else(|| {
                bad_input!("{} has no {MINIFIER} crate: name the root of oxc", tree.display())
            })?;
            cargo.check_is_new_enough(minifier)?;
            manifest.insert("patch".into(), patches(tree, &members)?.into());
            minifier.version.clone()
        }
    };
    let dependencies = manifest["dependencies"].as_table_mut().expect("a table");
    dependencies.extend(USED.iter().map(|name| (name.to_string(), format!("={version}").into())));
    Ok(manifest)
}

/// The tree's own patches, and its crates in place of the registry's.
fn patches(tree: &Path, members: &[Crate]) -> Result<Table> {
    let mut own: Table = fs::read_to_string(tree.join("Cargo.toml"))?.parse()?;
    let mut patches: Table = own.remove("patch").map_or(Ok(Table::new()), Value::try_into)?;
    let sources = patches.iter_mut().filter_map(|(_, source)| source.as_table_mut());
    for (_, patch) in sources.flatten() {
        if let Some(Value::String(path)) = patch.get_mut("path") {
            *path = tree.join(&path).display().to_string();
        }
    }
    let registry = patches.entry("crates-io").or_insert(Table::new().into());
    let registry = registry.as_table_mut().context("[patch.crates-io] is no table")?;
    for member in members.iter().filter(|member| member.name.starts_with("oxc_")) {
        let path = ("path".to_owned(), member.folder().display().to_string().into());
        registry.insert(member.name.clone(), Table::from_iter([path]).into());
    }
    Ok(patches)
}

/// Says whether it wrote. Cargo would take a new modification time for a change.
pub fn write_if_changed(file: &Path, text: &str) -> Result<bool> {
    let is_changed = fs::read_to_string(file).ok().as_deref() != Some(text);
    if is_changed {
        fs::create_dir_all(file.parent().expect("a file is in a folder"))?;
        fs::write(file, text)?;
    }
    Ok(is_changed)
}
