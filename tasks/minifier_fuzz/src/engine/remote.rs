//! An engine in a worker process: QuickJS in this binary, or V8 in Node.

use std::time::Duration;

use anyhow::Result;

use super::loader::Loader;
use super::{Engine, Program, Run, whole_harness};
use crate::case::Goal;
use crate::process::{Node, Phase, Reply, Server, measure, own_worker};
use crate::verdict::Skip;

pub const QUICKJS_ROLE: &str = "quickjs";
const V8_WORKER: &str = include_str!("../../js/v8-worker.js");
/// Node is slow to free contexts, and never frees one that held a module.
const CONTEXTS_PER_NODE: u64 = 300;
/// This many runs in a shared context leave about as much behind as one context does.
const RUNS_PER_CONTEXT: u64 = 50;

pub struct Remote {
    server: Server,
    /// Counted in runs that share a context.
    runs_per_process: u64,
    runs: u64,
    /// Fuel is not burnt inside a built-in, so an engine that counts it has a time limit too.
    counts_fuel: bool,
    node: Option<&'static Node>,
    /// Runs graphs, from the first one on.
    loader: Option<Loader>,
}

impl Remote {
    pub fn quickjs() -> Self {
        Self {
            server: Server::new(|| own_worker(QUICKJS_ROLE)),
            runs_per_process: u64::MAX,
            runs: 0,
            counts_fuel: true,
            node: None,
            loader: None,
        }
    }

    pub fn v8(node: &'static Node) -> Self {
        let flags = [
            node.permission_flag(),
            "--experimental-vm-modules",
            "--max-old-space-size=512",
            // Contexts outlive the young generation, and a small old one is collected often.
            "--initial-old-space-size=64",
            "--max-semi-space-size=2",
            // No text is compiled twice.
            "--no-compilation-cache",
            "--single-threaded-gc",
        ];
        let server = Server::new(move || Ok(node.worker(&flags, V8_WORKER, &[&whole_harness()])));
        let runs_per_process = CONTEXTS_PER_NODE * RUNS_PER_CONTEXT;
        Self {
            server,
            runs_per_process,
            runs: 0,
            counts_fuel: false,
            node: Some(node),
            loader: None,
        }
    }
}

impl Engine for Remote {
    fn run(&mut self, program: &Program) -> Result<Run> {
        self.runs += if program.session.is_some() { 1 } else { RUNS_PER_CONTEXT };
        if self.runs > self.runs_per_process {
            self.runs = 0;
            self.server.stop();
        }
        // Several times what QuickJS takes to burn the fuel.
        let milliseconds = 300 + u64::from(program.fuel) / 4 + program.bytes() as u64 / 1000;
        let limit = Duration::from_millis(if self.counts_fuel {
            5000 + 4 * milliseconds
        } else {
            milliseconds
        });
        let reply = measure(Phase::Execute, || match (program.goal, self.node, &mut self.loader) {
            (Goal::Graph, None, _) => Ok(Reply::Answer(Run::Exhausted(Skip::NeedsV8))),
            (Goal::Graph, _, Some(loader)) => loader.run(program, limit),
            (Goal::Graph, Some(node), none) => none.insert(Loader::new(node)?).run(program, limit),
            _ => self.server.ask(program, limit),
        });
        Ok(match reply? {
            Reply::Answer(run) => run,
            Reply::TimedOut => Run::Exhausted(Skip::OutOfFuel),
            Reply::Died(cause) if cause.contains("memory") => Run::Exhausted(Skip::OutOfMemory),
            Reply::Died(_) => Run::Exhausted(Skip::EngineCrash),
        })
    }
}
