//! Forcing the conditions of a minifier's own source, to find those that a bug hangs on.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use anyhow::Result;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::ordinary::Ordinary;
use crate::case::Case;
use crate::minifier::{
    Branch, Condition, Minified, Minifier, MinifierSpec, Request, Switched, SwitchedCopy,
};
use crate::process::interrupted;

/// A cure may change how one ordinary program in this many is minified.
const RARE_FROM: usize = 10;
/// So many ordinary programs are also minified with a witness's own options.
const SAMPLE: usize = 30;
/// A branch that one in this many of them takes is common under those options.
const COMMON_FROM: usize = 4;
const MAX_CURES: usize = 4;
const MAX_PLACES: usize = 5;
/// The switches end most endless loops, but not one that has no condition in it.
const FORCED_TIMEOUT: Duration = Duration::from_secs(1);
const WANTED_PLACES: usize = 3;

/// A condition, and the value that makes a witness pass. Its text finds it again on other builds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Forced {
    #[serde(flatten)]
    pub condition: Condition,
    pub value: bool,
}

type Takers = FxHashMap<Branch, usize>;

/// What all jobs share.
struct Shared {
    copy: SwitchedCopy,
    /// How many ordinary programs take each branch.
    takers: Mutex<Option<Arc<Takers>>>,
    /// The same for the sample, under each goal and options that a witness has had.
    samples: Mutex<Vec<(Case, Arc<Takers>)>>,
}

/// One job's worker on the copy of a minifier that has switches.
#[derive(Clone)]
pub struct Switches {
    shared: Arc<Shared>,
    worker: Rc<RefCell<Box<dyn Switched>>>,
    timeout: Duration,
}

/// The conditions that make a witness pass.
#[derive(Default)]
pub struct Diagnosis {
    pub cures: Vec<Forced>,
    /// One for each function, likeliest first.
    pub places: Vec<Condition>,
}

impl Switches {
    /// `None` if the source of `minifier` is not at hand.
    pub fn start(minifier: &MinifierSpec, timeout: Duration) -> Result<Option<Self>> {
        static IN_USE: Mutex<BTreeMap<String, Weak<Shared>>> = Mutex::new(BTreeMap::new());
        let mut in_use = IN_USE.lock().expect("no job panicked");
        let slot = in_use.entry(minifier.to_string()).or_default();
        let shared = match slot.upgrade() {
            Some(shared) => shared,
            None => match minifier.switched_copy()? {
                Some(copy) => {
                    Arc::new(Shared { copy, takers: Mutex::default(), samples: Mutex::default() })
                }
                None => return Ok(None),
            },
        };
        *slot = Arc::downgrade(&shared);
        drop(in_use);
        // A package may not load from a copy, and is then cured by edits like any other.
        let worker = shared.copy.start().ok().map(|it| Rc::new(RefCell::new(it)));
        Ok(worker.map(|worker| Self { shared, worker, timeout }))
    }

    pub fn conditions(&self) -> &BTreeMap<u32, Condition> {
        &self.shared.copy.conditions
    }

    /// The output for `case` with nothing forced, and the way that each condition went, in order.
    pub fn branches(&self, case: &Case) -> Result<(Minified, Vec<Branch>)> {
        self.worker.borrow_mut().minify(&Request::new(case, self.timeout), &[])
    }

    /// The minifier that takes these branches whenever it comes to their conditions.
    pub fn forcing(&self, branches: &[Branch]) -> Box<dyn Minifier> {
        Box::new(Forcing(self.clone(), branches.to_vec()))
    }

    /// The branches of this build that `forced` may stand for, the nearest to its old line first.
    pub fn find(&self, Forced { condition: old, value }: &Forced) -> Vec<Branch> {
        let is_same = |it: &Condition| it.text == old.text && it.function == old.function;
        let mut same = Vec::from_iter(self.conditions().iter().filter(|(_, it)| is_same(it)));
        same.sort_by_key(|(_, it)| (it.file != old.file, it.line.abs_diff(old.line)));
        same.into_iter().map(|(number, _)| Branch::new(*number, *value)).collect()
    }

    /// Turns each condition that `witness` runs the other way, rarest first. `passes` says whether
    /// the witness then passes.
    pub fn diagnose(
        &self,
        witness: &Case,
        taken: Vec<Branch>,
        mut passes: impl FnMut(Branch) -> Result<bool>,
    ) -> Result<Diagnosis> {
        let ordinary = Ordinary::like(witness).cases();
        let is_rare = |takers: usize| takers * RARE_FROM <= ordinary.len();
        let (takers, mut by_rarity) = (self.takers(ordinary)?, Vec::new());
        for branch in taken {
            let count = takers.get(&branch).map_or(0, |it| *it);
            // The sample is too small to order the branches that are common anyway.
            let only_seems_rare = is_rare(count) && self.is_common_under(witness, branch)?;
            by_rarity.push((if only_seems_rare { ordinary.len() } else { count }, branch));
        }
        by_rarity.sort_by_key(|(takers, _)| *takers);
        let (mut found, mut common_tries) = (Diagnosis::default(), 0);
        for (takers, taken) in by_rarity {
            let is_rare = is_rare(takers);
            common_tries += usize::from(!is_rare);
            let is_done = match is_rare {
                true => found.cures.len() == MAX_CURES && found.places.len() == MAX_PLACES,
                // Common conditions are only tried for want of places, and there are thousands.
                false => found.places.len() >= WANTED_PLACES || common_tries > ordinary.len(),
            };
            if is_done || interrupted() {
                break;
            }
            let (forced, condition) = (taken.opposite(), &self.conditions()[&taken.condition()]);
            // To name what turns the whole minifier off would help nobody.
            let is_option = condition.text.contains("option");
            let is_new_place = found.places.len() < MAX_PLACES
                && !(is_option && takers > ordinary.len() / 10 * 9)
                && found.places.iter().all(|it| !it.is_in_function_of(condition));
            // An option turns a whole pass off, with all its bugs.
            let may_cure = is_rare && found.cures.len() < MAX_CURES && !is_option;
            if (is_new_place || may_cure) && passes(forced)? {
                let cure = Forced { condition: condition.clone(), value: forced.value() };
                found.cures.extend(may_cure.then_some(cure));
                found.places.extend(is_new_place.then(|| condition.clone()));
            }
        }
        Ok(found)
    }

    /// Whether many programs take `branch` once they have the goal and options of `witness`. To
    /// turn such a branch may turn a whole pass off, with all its bugs.
    pub fn is_common_under(&self, witness: &Case, branch: Branch) -> Result<bool> {
        let mut samples = self.shared.samples.lock().expect("no job panicked");
        let (goal, options) = (witness.goal, &witness.options);
        let known = samples.iter().position(|(it, _)| it.goal == goal && it.options == *options);
        let at = known.unwrap_or(samples.len());
        if known.is_none() {
            let dressed = |it: &Case| Case { goal, ..it.with_options(options.clone()) };
            let ordinary = Ordinary::like(witness).cases();
            let sample = Vec::from_iter(ordinary[..SAMPLE].iter().map(dressed));
            samples.push((witness.clone(), self.count(&sample)?));
        }
        Ok(samples[at].1.get(&branch).is_some_and(|takers| takers * COMMON_FROM >= SAMPLE))
    }

    fn takers(&self, ordinary: &[Case]) -> Result<Arc<Takers>> {
        let mut takers = self.shared.takers.lock().expect("no job panicked");
        if takers.is_none() {
            *takers = Some(self.count(ordinary)?);
        }
        Ok(takers.clone().unwrap_or_default())
    }

    fn count(&self, programs: &[Case]) -> Result<Arc<Takers>> {
        let mut takers = Takers::default();
        for program in programs {
            for branch in self.branches(program)?.1 {
                *takers.entry(branch).or_default() += 1;
            }
        }
        Ok(Arc::new(takers))
    }
}

struct Forcing(Switches, Vec<Branch>);

impl Minifier for Forcing {
    fn minify(&mut self, request: &Request) -> Result<Minified> {
        let Request { source, options, .. } = request;
        let (source, options) = (source.clone(), options.clone());
        let request =
            Request { source, options, timeout: request.timeout.min(FORCED_TIMEOUT), ..*request };
        Ok(self.0.worker.borrow_mut().minify(&request, &self.1)?.0)
    }
}
