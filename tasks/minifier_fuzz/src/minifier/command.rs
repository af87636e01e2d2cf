//! Any program that minifies standard input to standard output.

use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::Result;

use super::{Minified, Minifier, Request};
use crate::process::{Guarded, TimeLimit, deaths_to_believe, describe_exit};
use crate::verdict::bad_input;

/// How a wrapper script reports what became of the minifier.
const SHELL_CANNOT_RUN: i32 = 126;
const SHELL_CANNOT_FIND: i32 = 127;
const SHELL_SIGNALS: std::ops::Range<i32> = 129..160;

pub struct Filter {
    pub words: Vec<String>,
}

impl Filter {
    fn run(&self, request: &Request) -> Result<Minified> {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped());
        command.env("MINIFIER_FUZZ_GOAL", request.goal.name());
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

        let mut time = TimeLimit::new(&process, request.time_limit());
        let bytes = loop {
            match output.recv_timeout(TimeLimit::TICK) {
                Ok(bytes) => break bytes?,
                Err(_) if time.is_spent() => return Ok(Minified::Hung),
                Err(_) => {}
            }
        };
        if bytes.len() == limit {
            return Ok(Minified::Crashed("floods its output".to_owned()));
        }
        while !process.ends_within(TimeLimit::TICK)? {
            if time.is_spent() {
                return Ok(Minified::Hung);
            }
        }
        let status = process.finish(Duration::ZERO)?;
        let ending = || describe_exit(status, &process.errors());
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

impl Minifier for Filter {
    fn minify(&mut self, request: &Request) -> Result<Minified> {
        let mut attempts = 0;
        loop {
            attempts += 1;
            match self.run(request)? {
                Minified::Crashed(cause) if attempts < deaths_to_believe(&cause) => {}
                minified => return Ok(minified),
            }
        }
    }
}
