//! One thread's share of a campaign: a batch of cases at a time.

use std::time::Instant;

use anyhow::Result;

use super::Campaign;
use super::plan::Engines;
use super::record::CaseResult;
use super::screen::{Batch, SCREEN_ROLE, Screened, screen};
use super::tally::Tally;
use super::thrift::{Causes, Thrift};
use super::triage::{Examined, Triager};
use crate::findings::Witness;
use crate::oracle::{JudgeConfig, Remark};
use crate::process::{Costs, Phase, Reply, Server, measure, own_worker};
use crate::verdict::{Skip, Verdict};

/// A failure's place among the findings.
pub struct Sighting {
    pub id: String,
    /// The seed, or the case's place in the corpus.
    pub number: u64,
    /// An unreduced witness, which is stored only if the campaign has room for it.
    pub witness: Option<Witness>,
}

#[derive(Default)]
pub struct Done {
    pub tally: Tally,
    pub sightings: Vec<Sighting>,
    pub results: Vec<CaseResult>,
    pub costs: Costs,
}

pub struct Job<'a> {
    campaign: &'a Campaign,
    triager: Triager,
    /// Holds the embedded oxc and QuickJS together, which saves three messages for each case.
    screener: Option<Server>,
    causes: &'a Causes,
    thrift: Thrift,
    session: u64,
}

impl<'a> Job<'a> {
    pub fn new(campaign: &'a Campaign, causes: &'a Causes) -> Result<Self> {
        let mut triager = Triager::new(&campaign.plan, &campaign.subject)?;
        let screener =
            campaign.subject.is_embedded().then(|| Server::new(|| own_worker(SCREEN_ROLE)));
        Ok(Self {
            campaign,
            session: triager.new_session(),
            triager,
            screener,
            causes,
            thrift: Thrift::new(),
        })
    }

    pub fn pass_controls(&mut self) -> Result<()> {
        let plan = &self.campaign.plan;
        self.triager.judge.pass_controls(plan.oracles(), plan.config())?;
        if self.campaign.screens() {
            let shared = JudgeConfig { session: Some(self.session), ..plan.config() };
            self.triager.judge.pass_controls(plan.oracles(), shared)?;
        }
        Costs::take();
        Ok(())
    }

    pub fn run(&mut self, numbers: Vec<u64>) -> Result<Done> {
        let screens = self.campaign.screens();
        let Screened { passed, suspects, costs } = match screens {
            true => self.screen(numbers)?,
            false => Screened { suspects: numbers, ..Screened::default() },
        };
        let mut done = Done { tally: passed, costs, ..Done::default() };
        for number in suspects {
            let name = self.campaign.source.name(number);
            let Examined { verdict, remarks, witness } = match self.campaign.source.case(number) {
                Ok(case) if screens => {
                    measure(Phase::Confirm, || self.triager.examine(case, name.clone()))?
                }
                Ok(case) => self.triager.examine(case, name.clone())?,
                Err(cause) => Examined {
                    verdict: Verdict::Skipped(Skip::Unreadable, cause),
                    remarks: Default::default(),
                    witness: None,
                },
            };
            done.tally.count(&verdict);
            done.tally.remarks.add(&remarks);
            let recorded = self
                .campaign
                .baseline
                .as_ref()
                .is_some_and(|baseline| baseline.has(&name, &verdict));
            if let Some(witness) = witness.filter(|_| !recorded) {
                self.file(number, witness, &mut done)?;
            }
            if !self.campaign.plan.has_seeds() {
                done.results.push(CaseResult {
                    case: name,
                    verdict: verdict.name().to_owned(),
                    reason: verdict.reason(),
                });
            }
        }
        done.costs.add(&Costs::take());
        Ok(done)
    }

    fn screen(&mut self, seeds: Vec<u64>) -> Result<Screened> {
        let plan = self.campaign.plan.clone();
        let (timeout, v8_at_hand) = (4 * plan.timeout, self.triager.judge.v8.is_some());
        let batch = Batch { plan, seeds, v8_at_hand, session: self.session };
        let Some(screener) = &mut self.screener else {
            return screen(&mut self.triager.judge, &batch);
        };
        Ok(match screener.ask(&batch, timeout)? {
            Reply::Answer(screened) => screened,
            // One of them is to blame, and judging them one by one tells which.
            Reply::Died(_) | Reply::TimedOut => {
                Screened { suspects: batch.seeds, ..Screened::default() }
            }
        })
    }

    fn file(&mut self, number: u64, witness: Witness, done: &mut Done) -> Result<()> {
        let (mut resembled, started) = (false, Instant::now());
        let witnesses = if self.campaign.plan.shrink {
            let allowance =
                if self.campaign.time.is_some() { self.thrift.allowance() } else { u32::MAX };
            self.triager.shrink(&witness, &mut |text, tried| {
                resembled |= tried == allowance
                    && self.causes.is_resembled_by(witness.failure.kind, text, witness.case.goal);
                resembled
            })?
        } else {
            vec![witness]
        };
        self.thrift.reducing += started.elapsed();
        if resembled {
            done.tally.remarks.count(Remark::Resembling);
        }
        let first = done.sightings.len();
        for witness in witnesses {
            let id = self.campaign.store.canonical(witness.id());
            if witness.reduced {
                // Stored at once: an earlier batch may hold up the count for minutes.
                self.campaign.store.save(&id, &witness)?;
                self.causes.add(witness.failure.kind, &witness.case.source, witness.case.goal);
            }
            if done.sightings[first..].iter().all(|sighting| sighting.id != id) {
                done.sightings.push(Sighting {
                    id,
                    number,
                    witness: Some(witness).filter(|it| !it.reduced),
                });
            }
        }
        Ok(())
    }
}

impl Campaign {
    /// Whether cases get a quick first look, which most of them pass.
    pub(super) fn screens(&self) -> bool {
        let shares = self.plan.may_share_realms() && self.plan.engines != Engines::Node;
        matches!(self.source, super::Source::Generated(_)) && (shares || self.plan.invariants)
    }
}
