//! What every minifier is asked, and what it answers.
//!
//! The worker for oxc from source compiles this file too, so it imports only `case`.

use std::borrow::Cow;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::case::{Case, Goal, Options};

pub trait Minifier {
    /// An error means that the harness broke, never that the minifier did.
    fn minify(&mut self, request: &Request) -> anyhow::Result<Minified>;

    /// Forgets whatever earlier requests left behind.
    fn restart(&mut self) {}

    fn restarts_cheaply(&self) -> bool {
        true
    }
}

#[derive(Debug, Hash, Serialize, Deserialize)]
pub struct Request<'a> {
    pub source: Cow<'a, str>,
    pub goal: Goal,
    pub options: Cow<'a, Options>,
    pub source_map: bool,
    /// How long a small input may take.
    #[serde(skip)]
    pub timeout: Duration,
}

impl<'a> Request<'a> {
    pub fn new(case: &'a Case, timeout: Duration) -> Self {
        Self {
            source: Cow::Borrowed(&case.source),
            goal: case.goal,
            options: Cow::Borrowed(&case.options),
            source_map: false,
            timeout,
        }
    }

    /// The timeout applies again for every 100 KB, since minifiers written in JavaScript need it.
    pub(super) fn time_limit(&self) -> Duration {
        self.timeout * (1 + self.source.len() / 100_000) as u32
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Minified {
    Output { code: String, map: Option<String> },
    Rejected(String),
    Crashed(String),
    Hung,
}
