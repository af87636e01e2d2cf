//! Any program that minifies standard input to standard output.

use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::Result;

use super::{Minified, Minifier, Request};
use crate::case::Goal;
use crate::process::{Guarded, describe_exit};
use crate::verdict::bad_input;

pub struct Filter {
    pub words: Vec<String>,
}

impl Filter {
    fn run(&self, request: &Request) -> Result<Minified> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
        command.env(
            "MINIFIER_FUZZ_GOAL",
            if request.goal == Goal::Module { "module" } else { "script" },
        );
        let mut process = Guarded::spawn(command)
            .map_err(|error| bad_input!("cannot run the minifier {}: {error}", self.words[0]))?;

        let mut stdin = process.child.stdin.take().expect("stdin is piped");
        let stdout = process.child.stdout.take().expect("stdout is piped");
        let source = request.source.to_string();
        let limit = (1 << 20) + 16 * source.len();
        let (sender, output) = mpsc::channel();
        // A minifier that stops reading shows it in its output or its status.
        std::thread::spawn(move || stdin.write_all(source.as_bytes()));
        std::thread::spawn(move || {
            let mut bytes = Vec::new();
            sender.send(stdout.take(limit as u64).read_to_end(&mut bytes).map(|_| bytes))
        });

        let Ok(bytes) = output.recv_timeout(request.timeout()) else { return Ok(Minified::Hung) };
        let bytes = bytes?;
        if bytes.len() == limit {
            return Ok(Minified::Crashed("floods its output".to_owned()));
        }
        let status = process.finish(request.timeout().max(Duration::from_secs(1)))?;
        Ok(match status.code() {
            Some(0) => {
                Minified::Output { code: String::from_utf8_lossy(&bytes).into_owned(), map: None }
            }
            Some(_) => Minified::Rejected(describe_exit(status, &process.errors())),
            None => Minified::Crashed(describe_exit(status, &process.errors())),
        })
    }
}

impl Minifier for Filter {
    fn minify(&mut self, request: &Request) -> Result<Minified> {
        match self.run(request)? {
            // A death counts only when it repeats, since anything may kill a process.
            Minified::Crashed(_) => self.run(request),
            minified => Ok(minified),
        }
    }
}
