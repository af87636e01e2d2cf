//! Node's own module loader, which runs graphs and their bundles.

use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;
use tempfile::TempDir;

use super::{Program, Run, as_expression, whole_harness};
use crate::process::{Node, Reply, Server};
use crate::syntax::graph::Graph;

const WORKER: &str = include_str!("../../js/loader-worker.js");
/// Node never forgets a module.
const RUNS_PER_PROCESS: u64 = 3000;

pub(super) struct Loader {
    server: Server,
    /// The only folder that the worker may read.
    root: TempDir,
    runs: u64,
}

impl Loader {
    pub fn new(node: &'static Node) -> Result<Self> {
        // The permission is for a real path, and the temporary folder may be behind a link.
        let root = std::env::temp_dir().canonicalize().and_then(tempfile::tempdir_in);
        let root = root.context("cannot make a temporary folder")?;
        let may_read = format!("--allow-fs-read={}/*", root.path().display());
        let server = Server::new(move || {
            let flags = [
                node.permission_flag(),
                &may_read,
                "--max-old-space-size=512",
                "--single-threaded-gc",
            ];
            let liberties = as_expression(include_str!("../../js/liberties.js"));
            Ok(node.worker(&flags, WORKER, &[&whole_harness(), &liberties]))
        });
        Ok(Self { server, root, runs: 0 })
    }

    pub fn run(&mut self, program: &Program, limit: Duration) -> Result<Reply<Run>> {
        self.runs += 1;
        // Node knows a module by its path, so no folder may have an earlier one's name.
        let folder =
            tempfile::Builder::new().prefix(&format!("{}-", self.runs)).tempdir_in(&self.root);
        let graph = Graph::parse(&program.source);
        let folder = folder.and_then(|it| graph.write_to(it.path()).map(|()| it));
        let folder =
            folder.with_context(|| format!("cannot write to {}", self.root.path().display()))?;
        let files = Vec::from_iter(graph.files.iter().map(|file| &file.name));
        let request = json!({"folder": folder.path(), "files": files, "prelude": program.prelude, "fuel": program.fuel});
        Ok(match self.server.ask::<(Run, bool)>(&request, limit)? {
            Reply::Answer((run, is_clean)) => {
                if !is_clean || self.runs.is_multiple_of(RUNS_PER_PROCESS) {
                    self.server.stop();
                }
                Reply::Answer(run)
            }
            Reply::Died(cause) => Reply::Died(cause),
            Reply::TimedOut => Reply::TimedOut,
        })
    }
}
