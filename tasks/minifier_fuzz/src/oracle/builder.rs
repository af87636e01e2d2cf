//! The first step: building a case.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;

use super::memory::{Key, Memory};
use crate::assumption::Assumptions;
use crate::case::Case;
use crate::minifier::{Family, Minified, Minifier, MinifierSpec, Request};
use crate::process::{Phase, measure};
use crate::verdict::{Failure, FailureKind, Oracle};

/// The output, or how the minifier failed to give any.
pub type Built = Result<String, Failure>;

/// A started minifier that remembers its outputs. Its clones share both.
#[derive(Clone)]
pub struct Builder {
    pub family: Family,
    /// What the user grants besides the family's own assumptions.
    pub also_assumed: Assumptions,
    /// Whether it is the embedded oxc, of which any worker has a copy.
    pub is_embedded: bool,
    minifier: Rc<RefCell<Box<dyn Minifier>>>,
    memory: Rc<RefCell<Memory<Minified>>>,
}

impl Builder {
    pub fn new(minifier: Box<dyn Minifier>, family: Family) -> Self {
        let minifier = Rc::new(RefCell::new(minifier));
        Self {
            family,
            also_assumed: Assumptions::empty(),
            is_embedded: false,
            minifier,
            memory: Rc::default(),
        }
    }

    pub fn start(spec: &MinifierSpec) -> Result<Self> {
        Ok(Self { is_embedded: spec.is_embedded(), ..Self::new(spec.start()?, spec.family) })
    }

    pub fn assumptions(&self, case: &Case) -> Assumptions {
        self.family.assumptions(&case.options).union(self.also_assumed)
    }

    pub fn minifier(&self) -> RefMut<'_, Box<dyn Minifier>> {
        self.minifier.borrow_mut()
    }

    pub fn build(&self, case: &Case, timeout: Duration) -> Result<Built> {
        if let Some(minified) = self.recall(case, timeout) {
            return Ok(code_of(minified));
        }
        let minified = self.send(&Request::new(case, timeout))?;
        self.remember(case, timeout, minified.clone());
        Ok(code_of(minified))
    }

    pub(super) fn recall(&self, case: &Case, timeout: Duration) -> Option<Minified> {
        self.memory.borrow().get(Key::of(Request::new(case, timeout))).cloned()
    }

    pub(super) fn remember(&self, case: &Case, timeout: Duration, minified: Minified) {
        let bytes = match &minified {
            Minified::Output { code: text, .. }
            | Minified::Rejected(text)
            | Minified::Crashed(text) => text.len(),
            // It may be the machine's fault, and then a second try has to be a real one.
            Minified::Hung => return,
        };
        self.memory.borrow_mut().insert(Key::of(Request::new(case, timeout)), minified, bytes);
    }

    /// Asks the minifier, whatever it has answered before.
    pub fn build_again(&self, case: &Case, timeout: Duration) -> Result<Built> {
        self.send(&Request::new(case, timeout)).map(code_of)
    }

    pub(super) fn send(&self, request: &Request) -> Result<Minified> {
        measure(Phase::Minify, || self.minifier().minify(request))
    }
}

#[expect(clippy::result_large_err, reason = "a failure is rare, and is boxed in its verdict")]
pub(super) fn code_of(minified: Minified) -> Built {
    let (kind, detail) = match minified {
        Minified::Output { code, .. } => return Ok(code),
        Minified::Rejected(message) => (FailureKind::RejectedInput, message),
        Minified::Crashed(message) => (FailureKind::Crash, message),
        Minified::Hung => (FailureKind::Hang, String::new()),
    };
    Err(Failure::new(kind, Oracle::Behaviour, detail, ""))
}
