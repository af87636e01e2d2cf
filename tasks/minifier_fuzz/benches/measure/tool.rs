//! Running the binary and reading what it cost.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use serde_json::Value;
use tempfile::TempDir;

pub struct Outcome {
    pub json: Value,
    /// Of the binary and all its workers, as the kernel counts them.
    pub cpu_seconds: f64,
    pub seconds: f64,
}

/// A scratch folder to run in.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn copy(&self, folder: &Path, to: &str) {
        let entries = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
        for entry in entries.filter(|entry| entry.file_type().is_file()) {
            let copy = self.path(to).join(entry.path().strip_prefix(folder).unwrap());
            fs::create_dir_all(copy.parent().unwrap()).unwrap();
            fs::copy(entry.path(), copy).unwrap();
        }
    }

    pub fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.0.path().join(name)).ok()
    }

    /// The binary, with `line` split as a shell would.
    pub fn command(&self, line: &str, variables: &[(&str, &str)]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_minifier_fuzz"));
        command.args(shlex::split(line).unwrap()).arg("--json").current_dir(self.0.path());
        command.envs(variables.iter().copied());
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        self.try_run(line, &[]).unwrap_or_else(|errors| panic!("{line}: {errors}"))
    }

    /// An inconclusive run gives what it wrote to standard error.
    pub fn try_run(&self, line: &str, variables: &[(&str, &str)]) -> Result<Outcome, String> {
        let (cpu_before, started) = (cpu_seconds_of_children(), Instant::now());
        let output = self.command(line, variables).output().unwrap();
        if !matches!(output.status.code(), Some(0 | 1)) {
            return Err(String::from_utf8_lossy(&output.stderr).into_owned());
        }
        Ok(Outcome {
            json: serde_json::from_slice(&output.stdout).unwrap(),
            cpu_seconds: cpu_seconds_of_children() - cpu_before,
            seconds: started.elapsed().as_secs_f64(),
        })
    }
}

impl Outcome {
    /// The number at a JSON pointer. A phase that never ran has none.
    pub fn number(&self, pointer: &str) -> f64 {
        self.json.pointer(pointer).and_then(Value::as_f64).unwrap_or_default()
    }

    pub fn list(&self, field: &str) -> &[Value] {
        self.json[field].as_array().unwrap()
    }

    /// The names of the files that got this verdict.
    pub fn cases_with(&self, verdict: &str) -> Vec<String> {
        let results = self.list("results").iter().filter(|it| it["verdict"] == verdict);
        results.filter_map(|it| Some(it["case"].as_str()?.rsplit('/').next()?.to_owned())).collect()
    }
}

pub fn cpu_seconds_of_children() -> f64 {
    // SAFETY: `rusage` is plain data, which the call fills in.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    unsafe { libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage) };
    [usage.ru_utime, usage.ru_stime]
        .iter()
        .map(|it| it.tv_sec as f64 + it.tv_usec as f64 / 1e6)
        .sum()
}
