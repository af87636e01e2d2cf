//! What the reducer may and may not do to a failing case.

mod shedding;

use std::time::{Duration, Instant};

use anyhow::Result;

use super::pool::interrupted;
use super::triage::Triager;
use crate::assumption::{Assumptions, COMMON};
use crate::case::{Case, Compress, Goal};
use crate::findings::{features, gist};
use crate::oracle::{Breaches, JudgeConfig, V8Use};
use crate::reduce::{Answer, reduce_until};
use crate::verdict::{Evidence, Failure, FailureKind, Oracle, Verdict};

/// The last resort for huge inputs and slow minifiers. The best text so far is kept.
const TIME_LIMIT: Duration = Duration::from_secs(120);
const TIME_LIMIT_WHEN_INTERRUPTED: Duration = Duration::from_secs(2);
/// Every candidate that still hangs costs the whole wait.
const HANG_PATIENCE_DIVISOR: u32 = 20;
const MAX_OTHER_BUGS: usize = 3;

/// Each is kept if the case still fails, so what remains is what matters.
const SIMPLIFICATIONS: &[fn(&mut Case)] = &[
    |case| {
        (case.options.mangle, case.options.mangle_top_level, case.options.mangle_properties) =
            (false, false, false)
    },
    |case| case.options.mangle_properties = false,
    |case| case.options.mangle_top_level = false,
    |case| case.options.native = None,
    |case| case.options.keep_names = false,
    |case| case.options.target = None,
    |case| case.options.compress = Compress::Off,
    |case| {
        if case.options.compress != Compress::Off {
            case.options.compress = Compress::Default;
        }
    },
    |case| case.prelude.clear(),
    |case| case.goal = Goal::Script,
];

#[derive(Clone)]
pub struct Failing {
    pub case: Case,
    pub failure: Failure,
}

pub struct Shrinker<'t> {
    triager: &'t mut Triager,
    best: Failing,
    /// For a verdict that stands, and for the many candidates.
    full: JudgeConfig,
    quick: JudgeConfig,
    started: Instant,
    /// Candidates that failed in another way.
    others: Vec<Failing>,
}

fn ends_in_throw(failure: &Failure) -> bool {
    failure.expected.lines().last().is_some_and(|line| line.starts_with("threw "))
}

/// A wrong value stays a wrong value, and a program that ended well goes on doing so.
fn is_same_failure(original: &Failure, candidate: &Failure) -> bool {
    // Of two different exceptions, one is usually beside the point.
    if original.kind == FailureKind::OtherThrow {
        return candidate.kind.is_behaviour();
    }
    candidate.kind == original.kind
        && (matches!(candidate.kind, FailureKind::InvalidOutput | FailureKind::RejectedInput)
            || gist(&candidate.detail) == gist(&original.detail))
        && (!ends_in_throw(candidate)
            || ends_in_throw(original)
            || candidate.kind == FailureKind::LostThrow)
}

impl<'t> Shrinker<'t> {
    pub fn new(triager: &'t mut Triager, full: JudgeConfig, best: Failing) -> Self {
        let Failure { evidence, kind, .. } = best.failure;
        // A smaller program may lose what first sent this one to V8.
        let needs_v8 = evidence == Evidence::V8 && full.v8_use != V8Use::Only;
        let full = if needs_v8 { JudgeConfig { v8_use: V8Use::Always, ..full } } else { full };
        let quick = JudgeConfig {
            v8_use: if evidence == Evidence::V8 { V8Use::Only } else { V8Use::Never },
            session: triager.plan.may_share_realms().then(|| triager.new_session()),
            // Many candidates lose a loop's exit.
            fuel: full.fuel.min(2 * triager.judge.fuel_used + 2),
            timeout: if kind == FailureKind::Hang {
                full.timeout / HANG_PATIENCE_DIVISOR
            } else {
                full.timeout
            },
            ..full
        };
        Self { triager, best, full, quick, started: Instant::now(), others: Vec::new() }
    }

    fn fails(&mut self, case: Case, config: JudgeConfig) -> Result<Option<Failing>> {
        let oracle = self.best.failure.oracle;
        Ok(match self.triager.judge.ask(&[oracle], &case, config)? {
            Verdict::Failed(failure) => Some(Failing { case, failure: *failure }),
            _ => None,
        })
    }

    fn fails_alike(&mut self, case: Case, config: JudgeConfig) -> Result<Option<Failing>> {
        let Some(failing) = self.fails(case, config)? else { return Ok(None) };
        if is_same_failure(&self.best.failure, &failing.failure) {
            return Ok(Some(failing));
        }
        let Failure { kind, detail, .. } = &failing.failure;
        let is_new = |other: &Failing| {
            other.failure.kind != *kind || gist(&other.failure.detail) != gist(detail)
        };
        if self.others.len() < MAX_OTHER_BUGS && self.others.iter().all(is_new) {
            self.others.push(failing);
        }
        Ok(None)
    }

    /// Of this minifier's assumptions, and of `also`.
    fn breaches(
        &mut self,
        Failing { case, failure }: &Failing,
        also: Assumptions,
    ) -> Result<Option<Breaches>> {
        let among = self.triager.plan.assumptions(&case.options).union(also);
        Ok(self.triager.judge.breaches(case, failure, among, self.full)?.ok())
    }

    /// Runs the reducer on the best text. `judge` keeps a candidate by making it the best.
    fn search(&mut self, mut judge: impl FnMut(&mut Self, Case) -> Result<Answer>) -> Result<()> {
        let start = self.best.case.clone();
        let mut outcome = Ok(());
        reduce_until(&start.source, start.goal, &mut |text| {
            if self.started.elapsed()
                > if interrupted() { TIME_LIMIT_WHEN_INTERRUPTED } else { TIME_LIMIT }
            {
                return Answer::Stop;
            }
            judge(self, start.with_source(text)).unwrap_or_else(|error| {
                outcome = Err(error);
                Answer::Stop
            })
        });
        outcome
    }

    /// The smallest case that fails alike, and cases that may show other bugs. See
    /// [`Triager::shrink`] for `enough`.
    pub fn minimise(
        mut self,
        enough: &mut dyn FnMut(&str, u32) -> bool,
    ) -> Result<(Option<Failing>, Vec<Case>)> {
        let start = self.best.clone();
        if matches!(start.failure.kind, FailureKind::Nondeterminism | FailureKind::StaleState) {
            // These depend on more than the text, so no candidate's verdict means anything.
            return Ok((Some(start), Vec::new()));
        }
        // Drifting into what other minifiers assume would trade this bug for a doubtful one.
        let allowed = self.breaches(&start, COMMON)?.unwrap_or_default().broken;
        self.choose_quick_config()?;
        // Checking only the result is many times cheaper, and nearly always enough.
        let (mut tried, mut had_enough) = (0, false);
        self.descend(|this, case| {
            tried += 1;
            had_enough = had_enough || enough(&this.best.case.source, tried);
            if had_enough {
                Ok(Err(Answer::Stop))
            } else {
                Ok(this.fails_alike(case, this.quick)?.ok_or(Answer::Reject))
            }
        })?;
        if had_enough {
            return Ok((None, Vec::new()));
        }
        if let Some(confirmed) = self.confirm(self.best.case.clone(), allowed)? {
            self.best = confirmed;
        } else {
            (self.best, self.quick.session) = (start, None);
            self.descend(|this, case| {
                let Some(failing) = this.fails_alike(case, this.quick)? else {
                    return Ok(Err(Answer::Reject));
                };
                Ok(this.confirm(failing.case, allowed)?.ok_or(Answer::Reject))
            })?;
        }

        if self.triager.plan.has_seeds() {
            self.show_as_wrong_value(allowed)?;
        }

        // One bug often shows in several ways, so another way counts only without this cause.
        let cause = features(&self.best.case.source, self.best.case.goal);
        let runs =
            self.best.failure.oracle == Oracle::Behaviour && self.best.failure.kind.is_behaviour();
        let is_other = |Failing { case, failure }: &Failing| {
            !(runs
                && failure.kind.is_behaviour()
                && cause.is_subset(&features(&case.source, case.goal)))
        };
        let others = self.others.into_iter().filter(is_other).map(|other| other.case).collect();
        Ok((Some(self.best), others))
    }

    /// The cheapest way of running that shows the failure as the verdict saw it.
    fn choose_quick_config(&mut self) -> Result<()> {
        let fresh = JudgeConfig { session: None, fuel: self.full.fuel, ..self.quick };
        if self.best.failure.evidence == Evidence::Static {
            return Ok(());
        }
        for config in [self.quick, JudgeConfig { session: None, ..self.quick }, fresh] {
            let failing = self.fails(self.best.case.clone(), config)?;
            if failing.is_some_and(|it| is_same_failure(&self.best.failure, &it.failure)) {
                self.quick = config;
                return Ok(());
            }
        }
        self.quick = JudgeConfig { v8_use: V8Use::Only, session: None, ..self.quick };
        Ok(())
    }

    /// A lost throw or a wrong global is often a lost effect or a wrong value in disguise. If a
    /// smaller part of the witness shows that, it joins the other witnesses of its cause.
    fn show_as_wrong_value(&mut self, allowed: Assumptions) -> Result<()> {
        let start = self.best.clone();
        if start.failure.kind == FailureKind::WrongValue || !start.failure.kind.is_behaviour() {
            return Ok(());
        }
        self.descend(|this, case| {
            let failing = this.fails(case, this.quick)?;
            let is_plain = |Failing { failure, .. }: &Failing| {
                failure.kind == FailureKind::WrongValue && !ends_in_throw(failure)
            };
            Ok(failing.filter(is_plain).ok_or(Answer::Reject))
        })?;
        if self.best.case != start.case {
            self.best = self.confirm(self.best.case.clone(), allowed)?.unwrap_or(start);
        }
        Ok(())
    }

    fn confirm(&mut self, case: Case, allowed: Assumptions) -> Result<Option<Failing>> {
        let Some(failing) = self.fails_alike(case, self.full)? else { return Ok(None) };
        Ok(self
            .breaches(&failing, COMMON)?
            .is_some_and(|now| allowed.is_superset(now.broken))
            .then_some(failing))
    }

    /// Reduces the text, then the options, until the options stay as they are.
    fn descend(
        &mut self,
        mut attempt: impl FnMut(&mut Self, Case) -> Result<Result<Failing, Answer>>,
    ) -> Result<()> {
        let mut step = |this: &mut Self, case: Case| {
            Ok(match attempt(this, case)? {
                Ok(failing) => {
                    this.best = failing;
                    Answer::Keep
                }
                Err(answer) => answer,
            })
        };
        for round in 0.. {
            let mut simplified = false;
            for simplify in SIMPLIFICATIONS {
                let mut case = self.best.case.clone();
                simplify(&mut case);
                if self.triager.plan.family == crate::minifier::Family::Cmd {
                    // A command is never told how hard to compress.
                    case.options.compress = self.best.case.options.compress;
                }
                // An option that withdraws an assumption is what makes the difference a bug.
                let assumed = |case: &Case| self.triager.plan.assumptions(&case.options);
                let excuses_more = !assumed(&self.best.case).is_superset(assumed(&case));
                if case != self.best.case && !(excuses_more && self.breaks_assumption(&case)?) {
                    simplified |= step(self, case)? == Answer::Keep;
                }
            }
            if round > 0 && !simplified {
                break;
            }
            self.search(&mut step)?;
        }
        Ok(())
    }

    fn breaks_assumption(&mut self, case: &Case) -> Result<bool> {
        let failing = Failing { case: case.clone(), failure: self.best.failure.clone() };
        Ok(self.breaches(&failing, Assumptions::empty())?.is_none_or(|breaches| breaches.count > 0))
    }
}
