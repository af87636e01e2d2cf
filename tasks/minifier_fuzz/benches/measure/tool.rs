//! Running the binary and reading what it cost.

use std::fs;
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

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.0.path().join(name)).ok()
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        let (cpu_before, started) = (cpu_seconds_of_children(), Instant::now());
        let output = Command::new(env!("CARGO_BIN_EXE_minifier_fuzz"))
            .args(arguments.split_whitespace())
            .arg("--json")
            .current_dir(self.0.path())
            .output()
            .unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert!(matches!(output.status.code(), Some(0 | 1)), "{arguments}: {errors}");
        Outcome {
            json: serde_json::from_slice(&output.stdout).unwrap(),
            cpu_seconds: cpu_seconds_of_children() - cpu_before,
            seconds: started.elapsed().as_secs_f64(),
        }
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
}

fn cpu_seconds_of_children() -> f64 {
    // SAFETY: `rusage` is plain data, which the call fills in.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    unsafe { libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage) };
    [usage.ru_utime, usage.ru_stime]
        .iter()
        .map(|it| it.tv_sec as f64 + it.tv_usec as f64 / 1e6)
        .sum()
}
