//! The first step: building a case.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;

use super::memory::{Key, Memory};
use crate::assumption::Assumptions;
use crate::case::Case;
use crate::minifier::{Family, Minified, Minifier, Request};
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
    minifier: Rc<RefCell<Box<dyn Minifier>>>,
    memory: Rc<RefCell<Memory<Minified>>>,
}

impl Builder {
    pub fn new(minifier: Box<dyn Minifier>, family: Family) -> Self {
        let minifier = Rc::new(RefCell::new(minifier));
        Self { family, also_assumed: Assumptions::empty(), minifier, memory: Rc::default() }
    }

    pub fn assumptions(&self, case: &Case) -> Assumptions {
        self.family.assumptions(&case.options).union(self.also_assumed)
    }

    pub fn minifier(&self) -> RefMut<'_, Box<dyn Minifier>> {
        self.minifier.borrow_mut()
    }

    pub fn build(&self, case: &Case, timeout: Duration) -> Result<Built> {
        let request = Request::new(case, timeout);
        let key = Key::of(&request);
        if let Some(minified) = self.memory.borrow().get(key) {
            return Ok(code_of(minified.clone()));
        }
        let minified = self.send(&request)?;
        // A hang may be the machine's fault, and then a second try has to be a real one.
        if let Minified::Output { code: text, .. }
        | Minified::Rejected(text)
        | Minified::Crashed(text) = &minified
        {
            self.memory.borrow_mut().insert(key, minified.clone(), text.len());
        }
        Ok(code_of(minified))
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
