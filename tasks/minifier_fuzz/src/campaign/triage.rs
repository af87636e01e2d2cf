//! From a case to its final verdict, and from a failure to witnesses.

use std::collections::BTreeMap;

use anyhow::Result;

use super::plan::{Engines, Plan};
use super::screen::first_verdict;
use super::shrink::{Failing, Shrinker};
use crate::assumption::Assumptions;
use crate::case::Case;
use crate::engine::{self, Engine, QuickJs};
use crate::findings::Witness;
use crate::minifier::MinifierSpec;
use crate::oracle::{Chain, Judge, JudgeConfig, Remarks};
use crate::process::{Node, Phase, measure};
use crate::verdict::{Evidence, FailureKind, Skip, Verdict};

/// Gives V8 about five seconds for an output.
const PATIENT_FUEL: u32 = 5000;

/// One job's minifier and engines, each in a process of its own.
pub struct Triager {
    pub plan: Plan,
    pub judge: Judge,
    versions: BTreeMap<String, String>,
    sessions: u64,
}

pub struct Examined {
    pub verdict: Verdict,
    pub remarks: Remarks,
    /// For a failure: not yet reduced, but rid of any assumption that the input breaks on the side.
    pub witness: Option<Witness>,
}

fn node(plan: &Plan) -> Result<Option<&'static Node>> {
    Ok(match plan.engines {
        Engines::Node => Some(Node::require("--engine node")?),
        Engines::Auto => Node::find(),
        Engines::Quickjs => None,
    })
}

pub fn versions(plan: &Plan, subject: &MinifierSpec) -> Result<BTreeMap<String, String>> {
    let parts = [
        ("minifier_fuzz", Some(env!("CARGO_PKG_VERSION").to_owned())),
        ("minifier", Some(subject.describe())),
        ("quickjs", Some(QuickJs::VERSION.to_owned())),
        ("node", node(plan)?.map(|node| node.version.to_string())),
    ];
    Ok(parts.into_iter().filter_map(|(part, version)| Some((part.to_owned(), version?))).collect())
}

impl Triager {
    pub fn new(plan: &Plan, subject: &MinifierSpec) -> Result<Self> {
        let v8 = node(plan)?.map(|node| Box::new(engine::Remote::v8(node)) as Box<dyn Engine>);
        let judge = Judge::new(subject.start()?, Box::new(engine::Remote::quickjs()), v8);
        Ok(Self { plan: plan.clone(), judge, versions: versions(plan, subject)?, sessions: 0 })
    }

    /// A session that no earlier program has had.
    pub fn new_session(&mut self) -> u64 {
        self.sessions += 1;
        self.sessions
    }

    pub fn examine(&mut self, case: Case, origin: String) -> Result<Examined> {
        self.judge.remarks = Remarks::default();
        let Chain { verdict, case: input, edits } =
            first_verdict(&mut self.judge, &self.plan, case, self.plan.config())?;
        let remarks = std::mem::take(&mut self.judge.remarks);
        let Verdict::Failed(failure) = verdict else {
            return Ok(Examined { verdict, remarks, witness: None });
        };
        let Failing { case, failure } =
            match self.settle(Failing { case: input.clone(), failure: *failure })? {
                Ok(failing) => failing,
                Err(verdict) => return Ok(Examined { verdict, remarks, witness: None }),
            };
        let Plan { minifier, family, no_assumptions, .. } = self.plan.clone();
        let (verdict, versions) = (failure.clone().into(), self.versions.clone());
        let witness = Witness {
            minifier,
            family,
            case,
            failure,
            reduced: false,
            input,
            origin,
            edits,
            no_assumptions,
            versions,
        };
        Ok(Examined { verdict, remarks, witness: Some(witness) })
    }

    fn config(&self) -> JudgeConfig {
        // A reduced program no longer has its 19 contexts.
        JudgeConfig { contexts: false, ..self.plan.config() }
    }

    /// The failure if it stands, or else the verdict that takes its place.
    fn settle(&mut self, failing: Failing) -> Result<Result<Failing, Verdict>> {
        let (Failing { case, failure }, config) = (&failing, self.config());
        // These rest on a clock, and the machine may have been busy.
        if failure.kind == FailureKind::Hang
            || (failure.kind == FailureKind::EndlessOutput && failure.evidence == Evidence::V8)
        {
            let patient = JudgeConfig { fuel: config.fuel.max(PATIENT_FUEL), ..config };
            let again = self.judge.ask(&[failure.oracle], case, patient)?;
            if again.failure().is_none() {
                return Ok(Err(again));
            }
        }
        let excused = if self.plan.no_assumptions {
            Assumptions::empty()
        } else {
            self.plan.assumptions(&case.options)
        };
        let breaches = match self.judge.breaches(case, failure, excused, config)? {
            Ok(breaches) => breaches,
            Err(skip) => return Ok(Err(skip.into())),
        };
        if failure.kind.is_behaviour() && !self.judge.is_deterministic(case, failure, config)? {
            return Ok(Err(Skip::Nondeterministic.into()));
        }
        if breaches.count == 0 {
            return Ok(Ok(failing));
        }
        let remaining = Shrinker::new(self, config, failing).remove_breaches(breaches)?;
        Ok(remaining.map_err(|broken| Verdict::Assumed(broken.iter().collect())))
    }

    /// Reduces `witness`, and any other bug met on the way. `enough` sees each smaller text with
    /// the number of candidates tried, and ends the reduction, with no result, by returning true.
    pub fn shrink(
        &mut self,
        witness: &Witness,
        enough: &mut dyn FnMut(&str, u32) -> bool,
    ) -> Result<Vec<Witness>> {
        measure(Phase::Reduce, || {
            let (Some(main), others) = self.shrink_one(witness, enough)? else {
                return Ok(Vec::new());
            };
            let mut witnesses = vec![main];
            for other in others {
                if let Some(other) = self.examine(other, witness.origin.clone())?.witness {
                    witnesses.extend(self.shrink_one(&other, &mut |_, _| false)?.0);
                }
            }
            Ok(witnesses)
        })
    }

    fn shrink_one(
        &mut self,
        witness: &Witness,
        enough: &mut dyn FnMut(&str, u32) -> bool,
    ) -> Result<(Option<Witness>, Vec<Case>)> {
        let failing = Failing { case: witness.case.clone(), failure: witness.failure.clone() };
        let config = self.config();
        let (smallest, others) = Shrinker::new(self, config, failing).minimise(enough)?;
        Ok((
            smallest.map(|Failing { case, failure }| Witness {
                case,
                failure,
                reduced: true,
                ..witness.clone()
            }),
            others,
        ))
    }
}
