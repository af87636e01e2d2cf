//! Any program that minifies standard input to standard output, or `{input}` to `{output}`.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Result, bail};

use super::{Minified, Minifier, Request};
use crate::process::{Guarded, TimeLimit, deaths_to_believe, describe_exit};
use crate::verdict::bad_input;

/// How a wrapper script reports what became of the minifier.
const SHELL_CANNOT_RUN: i32 = 126;
const SHELL_CANNOT_FIND: i32 = 127;
const SHELL_SIGNALS: std::ops::Range<i32> = 129..160;

const INPUT: &str = "{input}";
const OUTPUT: &str = "{output}";

pub struct Filter {
    pub words: Vec<String>,
}

impl Filter {
    fn run(&self, request: &Request) -> Result<Minified> {
        let names = |placeholder| self.words[1..].iter().any(|word| word.contains(placeholder));
        let folder = (names(INPUT) || names(OUTPUT)).then(tempfile::tempdir).transpose()?;
        let [input_file, output_file] = ["input", "output"].map(|name| {
            let name = format!("{name}.{}", request.goal.extension());
            folder.as_ref().map(|it| it.path().join(name).display().to_string()).unwrap_or_default()
        });
        if names(INPUT) {
            fs::write(&input_file, request.source.as_bytes())?;
        }
        let fill = |word: &String| word.replace(INPUT, &input_file).replace(OUTPUT, &output_file);
        let mut command = Command::new(&self.words[0]);
        command.args(self.words[1..].iter().map(fill)).stdin(Stdio::piped()).stdout(Stdio::piped());
        command.env("MINIFIER_FUZZ_GOAL", request.goal.name());
        let mut process = Guarded::spawn(command)
            .map_err(|error| bad_input!("cannot run the minifier {}: {error}", self.words[0]))?;

        let mut stdin = process.child.stdin.take().expect("stdin is piped");
        let stdout = process.child.stdout.take().expect("stdout is piped");
        let source = if names(INPUT) { String::new() } else { request.source.to_string() };
        let limit = (1 << 20) + 16 * request.source.len();
        let (sender, output) = mpsc::channel();
        // A minifier that stops reading shows it in its output or its status.
        std::thread::spawn(move || stdin.write_all(source.as_bytes()));
        std::thread::spawn(move || {
            let mut bytes = Vec::new();
            sender.send(stdout.take(limit as u64).read_to_end(&mut bytes).map(|_| bytes))
        });

        let mut time = TimeLimit::new(&process, request.time_limit());
        let mut bytes = loop {
            match output.recv_timeout(TimeLimit::TICK) {
                Ok(bytes) => break bytes?,
                Err(_) if time.is_spent()? => return Ok(Minified::Hung),
                Err(_) => {}
            }
        };
        if bytes.len() == limit {
            return Ok(Minified::Crashed("floods its output".to_owned()));
        }
        while !process.ends_within(TimeLimit::TICK)? {
            if time.is_spent()? {
                return Ok(Minified::Hung);
            }
        }
        let status = process.finish(Duration::ZERO)?;
        if status.success() && names(OUTPUT) {
            let Ok(file) = File::open(&output_file) else {
                return Ok(Minified::Rejected(format!("it wrote nothing to {OUTPUT}")));
            };
            bytes.clear();
            if file.take(limit as u64).read_to_end(&mut bytes)? == limit {
                return Ok(Minified::Crashed("floods its output".to_owned()));
            }
        }
        // The folder's name is new each time, and must not make one failure look like many.
        let ending = || match (describe_exit(status, &process.errors()), &folder) {
            (text, Some(folder)) => {
                text.replace(&*folder.path().file_name().unwrap_or_default().to_string_lossy(), "_")
            }
            (text, None) => text,
        };
        Ok(match status.code() {
            Some(0) => {
                Minified::Output { code: String::from_utf8_lossy(&bytes).into_owned(), map: None }
            }
            Some(SHELL_CANNOT_RUN | SHELL_CANNOT_FIND) => {
                let cause = process.errors().lines().next().unwrap_or_default().to_owned();
                return Err(bad_input!("cannot run the minifier {}: {cause}", self.words[0]));
            }
            Some(code) if !SHELL_SIGNALS.contains(&code) => Minified::Rejected(ending()),
            _ => Minified::Crashed(ending()),
        })
    }
}

/// On a full disk a command fails, or cuts its output short, through no fault of the minifier.
fn ensure_room(request: &Request) -> Result<()> {
    let filling = vec![0; (1 << 16) + 2 * request.source.len()];
    match tempfile::tempfile().and_then(|mut file| file.write_all(&filling)) {
        Err(error) if matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded) => {
            bail!("{} is full: free some room, or set TMPDIR", std::env::temp_dir().display())
        }
        _ => Ok(()),
    }
}

impl Minifier for Filter {
    fn minify(&mut self, request: &Request) -> Result<Minified> {
        let mut attempts = 0;
        loop {
            attempts += 1;
            let minified =
                self.run(request).or_else(|error| ensure_room(request).and(Err(error)))?;
            let writes_file = self.words.iter().any(|word| word.contains(OUTPUT));
            if writes_file || !matches!(minified, Minified::Output { .. }) {
                ensure_room(request)?;
            }
            match minified {
                Minified::Crashed(cause) if attempts < deaths_to_believe(&cause) => {}
                minified => return Ok(minified),
            }
        }
    }
}
