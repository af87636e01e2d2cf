//! A restartable worker that answers one line of JSON with another.
//!
//! The channel is a socket on the worker's standard input, so nothing it prints can corrupt it.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::{Serialize, de::DeserializeOwned};

use super::child::{Guarded, deaths_to_believe, describe_exit};
use super::time_limit::TimeLimit;

const START_TIMEOUT: Duration = Duration::from_secs(60);
const START_ATTEMPTS: usize = 10;
const MAX_REPLY_BYTES: u64 = 512 << 20;
/// What a worker says once it has loaded, so that a failure to load is never blamed on a case.
const GREETING: &str = "ready";

pub enum Reply<T> {
    Answer(T),
    Died(String),
    TimedOut,
}

pub struct Server {
    launch: Box<dyn Fn() -> Result<Command>>,
    running: Option<Running>,
}

struct Running {
    process: Guarded,
    channel: BufReader<UnixStream>,
}

impl Server {
    /// The worker starts with the first request.
    pub fn new(launch: impl Fn() -> Result<Command> + 'static) -> Self {
        Self { launch: Box::new(launch), running: None }
    }

    /// Makes the next request go to a new process.
    pub fn stop(&mut self) {
        self.running = None;
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Sends a request, and again to a new worker if that one dies. `timeout` is CPU time.
    pub fn ask<T: DeserializeOwned>(
        &mut self,
        request: &impl Serialize,
        timeout: Duration,
    ) -> Result<Reply<T>> {
        let mut line = serde_json::to_vec(request)?;
        line.push(b'\n');
        let mut attempts = 0;
        loop {
            self.start()?;
            let reply = self.running.as_mut().expect("just started").exchange(&line, timeout);
            let reply = reply.inspect_err(|_| self.stop())?;
            attempts += 1;
            match &reply {
                Reply::Answer(_) => return Ok(reply),
                Reply::Died(cause) if attempts < deaths_to_believe(cause) => self.stop(),
                _ => {
                    self.stop();
                    return Ok(reply);
                }
            }
        }
    }

    pub fn start(&mut self) -> Result<()> {
        let mut attempts = 0;
        while self.running.is_none() {
            let (ours, theirs) = UnixStream::pair()?;
            // Set first, as macOS refuses it once the other end has closed.
            ours.set_read_timeout(Some(TimeLimit::TICK))?;
            let mut command = (self.launch)()?;
            command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null());
            let process = Guarded::spawn(command).context("cannot start a worker")?;
            let mut running = Running { process, channel: BufReader::new(ours) };
            attempts += 1;
            match running.exchange::<String>(b"", START_TIMEOUT)? {
                Reply::Answer(greeting) if greeting == GREETING => self.running = Some(running),
                Reply::Answer(complaint) => bail!("{complaint}"),
                Reply::Died(_) if attempts < START_ATTEMPTS => {}
                Reply::Died(cause) => bail!("a worker did not start: {cause}"),
                Reply::TimedOut => bail!("a worker did not start within a minute"),
            }
        }
        Ok(())
    }
}

impl Running {
    fn exchange<T: DeserializeOwned>(
        &mut self,
        line: &[u8],
        timeout: Duration,
    ) -> Result<Reply<T>> {
        let (mut reply, mut limit) = (Vec::new(), TimeLimit::new(&self.process, timeout));
        let mut outcome = self.channel.get_mut().write_all(line);
        while outcome.is_ok() {
            let room = MAX_REPLY_BYTES - reply.len() as u64;
            match self.channel.by_ref().take(room).read_until(b'\n', &mut reply) {
                Err(error) if error.kind() == ErrorKind::WouldBlock && !limit.is_spent()? => {}
                Err(error) => outcome = Err(error),
                Ok(_) => break,
            }
        }
        Ok(match outcome {
            Err(error) if error.kind() == ErrorKind::WouldBlock => Reply::TimedOut,
            Ok(()) if reply.ends_with(b"\n") => match serde_json::from_slice(&reply) {
                Ok(answer) => Reply::Answer(answer),
                Err(error) => Reply::Died(format!("unreadable reply: {error}")),
            },
            _ => {
                let status = self.process.finish(Duration::from_secs(1))?;
                Reply::Died(describe_exit(status, &self.process.errors()))
            }
        })
    }
}

/// The worker's side.
pub struct Channel(BufReader<UnixStream>);

impl Channel {
    pub fn open() -> Result<Self> {
        let socket = UnixStream::from(std::io::stdin().as_fd().try_clone_to_owned()?);
        let mut channel = Self(BufReader::new(socket));
        channel.send(&GREETING)?;
        Ok(channel)
    }

    /// `None` once the parent has gone away.
    pub fn receive<T: DeserializeOwned>(&mut self) -> Result<Option<T>> {
        let mut line = String::new();
        let has_more = self.0.read_line(&mut line)? > 0;
        Ok(has_more.then(|| serde_json::from_str(&line)).transpose()?)
    }

    pub fn send(&mut self, reply: &impl Serialize) -> Result<()> {
        let mut line = serde_json::to_vec(reply)?;
        line.push(b'\n');
        Ok(self.0.get_mut().write_all(&line)?)
    }
}

/// Answers requests until the parent goes away.
pub fn serve<Request: DeserializeOwned, Answer: Serialize>(
    mut answer: impl FnMut(Request) -> Result<Answer>,
) -> Result<()> {
    let mut channel = Channel::open()?;
    while let Some(request) = channel.receive()? {
        channel.send(&answer(request)?)?;
    }
    Ok(())
}
