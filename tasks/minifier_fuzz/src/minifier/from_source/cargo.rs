//! Running cargo with the toolchain that a tree asks for.

use std::io::{BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use semver::Version;
use serde::Deserialize;
use serde_json::Value;

use crate::progress::announce;
use crate::verdict::bad_input;

const PROGRESS_EVERY: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Cargo {
    /// The `--minifier` that messages name.
    spec: String,
    tree: Option<PathBuf>,
    target: PathBuf,
    pub rust: Version,
}

#[derive(Deserialize)]
pub struct Crate {
    pub name: String,
    pub version: String,
    pub manifest_path: PathBuf,
    rust_version: Option<String>,
    /// `None` for a crate that is named by its path.
    pub source: Option<String>,
}

impl Crate {
    pub fn folder(&self) -> &Path {
        self.manifest_path.parent().expect("a file is in a folder")
    }

    fn needed_rust(&self) -> Option<Version> {
        let given = self.rust_version.as_ref()?;
        given.parse().or_else(|_| format!("{given}.0").parse()).ok()
    }
}

impl Cargo {
    pub fn find(spec: &str, tree: Option<&Path>, target: &Path) -> Result<Self> {
        let (spec, tree, target) = (spec.to_owned(), tree.map(Path::to_owned), target.to_owned());
        let cargo = Self { spec, tree, target, rust: Version::new(0, 0, 0) };
        let printed = cargo.output(cargo.program("rustc").arg("--version"))?;
        let rust = printed.split([' ', '-']).nth(1).and_then(|number| number.parse().ok());
        Ok(Self { rust: rust.context("rustc named no version")?, ..cargo })
    }

    /// Runs in the tree, where rustup finds its toolchain file, but writes nothing there.
    fn program(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        if let Some(tree) = &self.tree {
            command.current_dir(tree);
            // Under `cargo run` this names the fuzzer's toolchain, and would win over the file.
            if ["rust-toolchain.toml", "rust-toolchain"].iter().any(|it| tree.join(it).exists()) {
                command.env_remove("RUSTUP_TOOLCHAIN");
            }
        }
        command.env("CARGO_TARGET_DIR", &self.target).env("CARGO_BUILD_BUILD_DIR", &self.target);
        command.env("CARGO_TERM_COLOR", "never").stdin(Stdio::null());
        command
    }

    pub fn command(&self, subcommand: &str, folder: &Path) -> Command {
        let mut command = self.program("cargo");
        command.arg(subcommand).arg("--manifest-path").arg(folder.join("Cargo.toml"));
        command
    }

    pub fn output(&self, command: &mut Command) -> Result<String> {
        let output = command.output().map_err(|_| {
            bad_input!("building {} needs Rust: put `cargo` and `rustc` on PATH", self.spec)
        })?;
        if !output.status.success() {
            return Err(self.explain(&String::from_utf8_lossy(&output.stderr)));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    pub fn packages(&self, folder: &Path, flags: &[&str]) -> Result<Vec<Crate>> {
        #[derive(Deserialize)]
        struct Metadata {
            packages: Vec<Crate>,
        }
        let listed =
            self.output(self.command("metadata", folder).arg("--format-version=1").args(flags))?;
        Ok(serde_json::from_str::<Metadata>(&listed).context("cargo listed no crates")?.packages)
    }

    pub fn check_is_new_enough(&self, package: &Crate) -> Result<()> {
        match package.needed_rust() {
            Some(needed) if needed > self.rust => Err(bad_input!(
                "{} needs Rust {needed}, and this is {}: run `rustup update`, or put a newer \
                 cargo and rustc first on PATH",
                self.spec,
                self.rust
            )),
            _ => Ok(()),
        }
    }

    /// Runs a command that builds one program, and returns its path.
    pub fn build(&self, command: &mut Command, what: &str) -> Result<PathBuf> {
        announce(&format!("Building {what} of {} with Rust {}", self.spec, self.rust));
        let mut log = tempfile::tempfile()?;
        let mut child = command.stdout(Stdio::piped()).stderr(log.try_clone()?).spawn()?;
        let (mut program, mut errors, mut crates) = (None, String::new(), 0);
        let mut last_shown = Instant::now();
        for line in BufReader::new(child.stdout.take().expect("stdout is piped")).lines() {
            let message: Value = serde_json::from_str(&line?).unwrap_or_default();
            if message["message"]["level"] == "error" {
                errors += message["message"]["rendered"].as_str().unwrap_or_default();
            }
            if message["reason"] == "compiler-artifact" {
                program = message["executable"].as_str().map(PathBuf::from).or(program);
                crates += 1;
                if last_shown.elapsed() > PROGRESS_EVERY {
                    let name = message["target"]["name"].as_str().unwrap_or_default();
                    announce(&format!("Building {what}: {crates} crates done, last {name}"));
                    last_shown = Instant::now();
                }
            }
        }
        let succeeded = child.wait()?.success();
        log.rewind()?;
        log.read_to_string(&mut errors)?;
        program.filter(|_| succeeded).ok_or_else(|| self.explain(&errors))
    }

    /// One line from all that cargo or rustup wrote.
    fn explain(&self, errors: &str) -> anyhow::Error {
        let mut lines = errors.lines().map(str::trim).filter(|line| !line.is_empty());
        let is_error = |line: &&str| line.starts_with("error") || line.contains(": error");
        let first = lines.find(is_error).unwrap_or("cargo was stopped");
        let mut cause = first.trim_start_matches("error: ").to_owned();
        if let Some(deepest) = lines.clone().skip_while(|line| *line != "Caused by:").last() {
            cause += &format!(": {deepest}");
        } else if first.ends_with(':') {
            cause += &format!(" {}", lines.next().unwrap_or_default());
        }
        let message = format!("cannot build {}: {cause}", self.spec);
        let is_machine_at_fault = ["network", "No space left", "failed to download", "(signal: 9"];
        if is_machine_at_fault.iter().any(|sign| errors.contains(sign)) {
            anyhow!(message)
        } else {
            bad_input!("{message}")
        }
    }
}
