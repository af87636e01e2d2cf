//! A minifier in a worker process: the oxc crates, or an npm package in Node.

use std::path::Path;

use anyhow::Result;

use super::{Family, Minified, Minifier, Request};
use crate::case::MANGLED_PROPERTIES;
use crate::process::{Node, Reply, Server, own_worker};
use crate::verdict::bad_input;

pub const EMBEDDED_ROLE: &str = "oxc";
const PACKAGE_WORKER: &str = include_str!("../../js/minifier-worker.js");

pub struct Remote(pub(super) Server);

impl Remote {
    pub fn embedded() -> Self {
        Self(Server::new(|| own_worker(EMBEDDED_ROLE)))
    }

    /// Loads the package in `folder` at once, so that a broken one is an error and not a finding.
    /// With a `version`, the worker checks that the package and its native part both have it.
    pub fn package(family: Family, folder: &Path, version: Option<&str>) -> Result<Self> {
        let node = Node::require(&format!("--minifier {family}"))?;
        let arguments = [
            family.to_string(),
            folder.to_string_lossy().into_owned(),
            version.unwrap_or_default().to_owned(),
            MANGLED_PROPERTIES.to_owned(),
        ];
        let mut server = Server::new(move || {
            let arguments = arguments.each_ref().map(String::as_str);
            Ok(node.worker(&["--max-old-space-size=3072"], PACKAGE_WORKER, &arguments))
        });
        server.start().map_err(|error| bad_input!("{error:#}"))?;
        Ok(Self(server))
    }
}

impl Minifier for Remote {
    fn minify(&mut self, request: &Request) -> Result<Minified> {
        Ok(match self.0.ask(request, request.time_limit())? {
            Reply::Answer(minified) => minified,
            Reply::Died(cause) => Minified::Crashed(cause),
            Reply::TimedOut => Minified::Hung,
        })
    }

    fn restart(&mut self) {
        self.0.stop();
    }

    fn restarts_cheaply(&self) -> bool {
        false
    }
}
