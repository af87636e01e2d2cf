//! An engine in a worker process: QuickJS in this binary, or V8 in Node.

use std::time::Duration;

use anyhow::Result;

use super::{Engine, Program, Run, harness};
use crate::process::{Node, Phase, Reply, Server, measure, own_worker};
use crate::verdict::Skip;

pub const QUICKJS_ROLE: &str = "quickjs";
const V8_WORKER: &str = include_str!("../../js/v8-worker.js");
/// Node is slow to free contexts, and never frees one that held a module.
const RUNS_PER_NODE: u32 = 300;

pub struct Remote {
    server: Server,
    runs_per_process: u32,
    runs: u32,
    /// Fuel is not burnt inside a built-in, so an engine that counts it has a time limit too.
    counts_fuel: bool,
}

impl Remote {
    pub fn quickjs() -> Self {
        Self {
            server: Server::new(|| own_worker(QUICKJS_ROLE)),
            runs_per_process: u32::MAX,
            runs: 0,
            counts_fuel: true,
        }
    }

    pub fn v8(node: &'static Node) -> Self {
        let flags = [
            node.permission_flag(),
            "--experimental-vm-modules",
            "--max-old-space-size=512",
            "--max-semi-space-size=2",
            "--single-threaded-gc",
        ];
        let server = Server::new(move || Ok(node.worker(&flags, V8_WORKER, &[&harness()])));
        Self { server, runs_per_process: RUNS_PER_NODE, runs: 0, counts_fuel: false }
    }
}

impl Engine for Remote {
    fn run(&mut self, program: &Program) -> Result<Run> {
        self.runs += 1;
        if self.runs.is_multiple_of(self.runs_per_process) {
            self.server.stop();
        }
        // Several times what QuickJS takes to burn the fuel.
        let milliseconds = 300 + u64::from(program.fuel) / 4 + program.bytes() as u64 / 1000;
        let limit = Duration::from_millis(if self.counts_fuel {
            5000 + 4 * milliseconds
        } else {
            milliseconds
        });
        Ok(match measure(Phase::Execute, || self.server.ask(program, limit))? {
            Reply::Answer(run) => run,
            Reply::TimedOut => Run::Exhausted(Skip::OutOfFuel),
            Reply::Died(cause) if cause.contains("memory") => Run::Exhausted(Skip::OutOfMemory),
            Reply::Died(_) => Run::Exhausted(Skip::EngineCrash),
        })
    }
}
