//! The best text so far, and the one gate that every candidate passes through.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::{FxHashSet, FxHasher};
use xxhash_rust::xxh3::xxh3_64;

use super::edit::{self, Edit};
use super::weight::weight;
use crate::case::Goal;
use crate::syntax::{Node, Outline};

/// Above this many bytes a candidate may leave names undeclared, because insisting on declarations
/// would rule out the large deletions that make a big input tractable.
const LARGE: usize = 16_000;

/// How many bytes on each side tell one place from another when an edit is remembered.
const CONTEXT: usize = 6;

pub fn read(source: &str, goal: Goal) -> Option<Outline> {
    Outline::parse(source, goal).ok()
}

pub struct Search<'p> {
    best: Rc<Outline>,
    weight: u64,
    /// Whether the input is free of early errors, as candidates then have to be.
    is_valid: bool,
    interesting: &'p mut dyn FnMut(&str) -> bool,
    pub stopped: &'p Cell<bool>,
    rejected_texts: FxHashSet<u64>,
    /// An edit that failed seldom succeeds after a change elsewhere, so it waits for the next round.
    failed_edits: FxHashSet<u64>,
}

impl<'p> Search<'p> {
    pub fn new(
        outline: Outline,
        interesting: &'p mut dyn FnMut(&str) -> bool,
        stopped: &'p Cell<bool>,
    ) -> Self {
        Self {
            weight: weight(&outline),
            is_valid: Outline::parse_valid(outline.source(), outline.goal()).is_ok(),
            best: Rc::new(outline),
            interesting,
            stopped,
            rejected_texts: FxHashSet::default(),
            failed_edits: FxHashSet::default(),
        }
    }

    pub fn best(&self) -> Rc<Outline> {
        Rc::clone(&self.best)
    }

    pub fn is_large(&self) -> bool {
        self.best.source().len() > LARGE
    }

    /// Starts a new round, and returns whether there is anything to try again.
    pub fn forget_failed_edits(&mut self) -> bool {
        !std::mem::take(&mut self.failed_edits).is_empty()
    }

    /// Keeps the result of `edits` if it is valid, lighter and interesting.
    pub fn attempt(&mut self, edits: impl IntoIterator<Item = Edit>) -> bool {
        let edits: Vec<Edit> = edits.into_iter().collect();
        let key = self.key(&edits);
        if edits.is_empty() || self.failed_edits.contains(&key) {
            return false;
        }
        let source = self.best.source();
        let Some(text) = edit::apply(source, 0..source.len(), edits) else { return false };
        let Some(candidate) = self.admit(&text) else { return false };
        if weight(&candidate) >= self.weight || self.loses_a_declaration(&candidate) {
            return false;
        }
        let kept = self.judge(candidate);
        if !kept {
            self.failed_edits.insert(key);
        }
        kept
    }

    /// Tries each of `texts` in place of `node`.
    pub fn replace(&mut self, node: Node, texts: impl IntoIterator<Item: AsRef<str>>) -> bool {
        texts.into_iter().any(|text| self.attempt([Edit::replace(node, text.as_ref())]))
    }

    /// Like [`Self::attempt`] for a change of spelling, which need not be lighter. Also true if the
    /// text is already spelt so.
    pub fn respell(&mut self, edits: impl IntoIterator<Item = Edit>) -> bool {
        let source = self.best.source();
        match edit::apply(source, 0..source.len(), edits.into_iter().collect()) {
            Some(text) if text == source => true,
            Some(text) => self.admit(&text).is_some_and(|candidate| self.judge(candidate)),
            None => false,
        }
    }

    fn admit(&self, text: &str) -> Option<Outline> {
        if self.stopped.get() || self.rejected_texts.contains(&xxh3_64(text.as_bytes())) {
            return None;
        }
        let parse = if self.is_valid { Outline::parse_valid } else { Outline::parse };
        parse(text, self.best.goal()).ok()
    }

    /// Such a candidate nearly always throws, and otherwise tends to show some other bug.
    fn loses_a_declaration(&self, candidate: &Outline) -> bool {
        if self.is_large() {
            return false;
        }
        let mut free = candidate.nodes().filter(|node| node.is_free() && node.word() != "console");
        let mut known = None;
        let is_made_global =
            |name: &str| candidate.source().contains(&format!("globalThis.{name} ="));
        free.any(|node| {
            !known.get_or_insert_with(|| free_names(&self.best)).contains(node.word())
                && !is_made_global(node.word())
        })
    }

    fn judge(&mut self, candidate: Outline) -> bool {
        let kept = (self.interesting)(candidate.source());
        if kept {
            self.weight = weight(&candidate);
            self.best = Rc::new(candidate);
        } else {
            self.rejected_texts.insert(xxh3_64(candidate.source().as_bytes()));
        }
        kept
    }

    fn key(&self, edits: &[Edit]) -> u64 {
        let (source, mut hasher) = (self.best.source().as_bytes(), FxHasher::default());
        for Edit { span, text } in edits {
            let context = if span.len() < 4 * CONTEXT { CONTEXT } else { 0 };
            let around = span.start.saturating_sub(context)..source.len().min(span.end + context);
            (source.get(around), text).hash(&mut hasher);
        }
        hasher.finish()
    }
}

pub fn free_names(outline: &Outline) -> FxHashSet<&str> {
    outline.nodes().filter(|node| node.is_free()).map(Node::word).collect()
}
