//! A reduction in the worker that holds the embedded oxc and QuickJS.
//!
//! Most candidates pass, and those never leave the worker. The parent decides on the others.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Triager;
use super::budget::cost_of;
use crate::assumption::Assumptions;
use crate::case::Case;
use crate::oracle::{Builder, Handover, Judge, JudgeConfig, Tracer, V8Use};
use crate::process::{Channel, Reply, Server, own_worker};
use crate::reduce::{Answer, Effort, reduce_until};
use crate::verdict::{Failure, FailureKind, Oracle};

pub const REDUCER_ROLE: &str = "reduce";
/// How often the parent gets to look at its budget while nothing fails.
const PAUSE_INTERVAL: Duration = Duration::from_millis(200);

/// The worker, which starts with the first reduction.
#[derive(Clone)]
pub(super) struct Worker(Rc<RefCell<Server>>);

impl Default for Worker {
    fn default() -> Self {
        Self(Rc::new(RefCell::new(Server::new(|| own_worker(REDUCER_ROLE)))))
    }
}

pub(super) struct Reducer {
    worker: Worker,
    builder: Builder,
    quickjs: Tracer,
    question: Question,
}

/// What is asked of each candidate.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Question {
    oracle: Oracle,
    config: JudgeConfig,
    also_assumed: Assumptions,
}

#[derive(Serialize, Deserialize)]
enum Request {
    Start(Box<Case>, Effort, Question),
    Answer(Answer),
}

#[derive(Serialize, Deserialize)]
enum Report {
    /// What the candidates since the last report cost, and the last of them if it fails.
    Paused(usize, Option<(String, Handover)>),
    Done(usize),
    /// The worker has died, and this one knows of no reduction.
    Lost,
}

impl Triager {
    /// For candidates that are judged as `like` was, under `config`, if the worker can do that.
    pub(super) fn reducer(&self, like: &Failure, config: JudgeConfig) -> Option<Reducer> {
        let may_kill_it = matches!(like.kind, FailureKind::Hang)
            || like.kind == FailureKind::Crash && !like.detail.starts_with("panicked");
        let Self { builder, judge, reducing, .. } = self;
        let question = Question { oracle: like.oracle, config, also_assumed: builder.also_assumed };
        (builder.is_embedded && config.v8_use == V8Use::Never && !may_kill_it).then(|| Reducer {
            worker: reducing.clone(),
            builder: builder.clone(),
            quickjs: judge.quickjs.clone(),
            question,
        })
    }
}

impl Reducer {
    /// Reduces `start`. `judge` gets the cost of the candidates so far, and each one that fails,
    /// whose results are remembered by then. Says whether the worker got to the end.
    pub fn run(
        &self,
        start: &Case,
        effort: Effort,
        mut judge: impl FnMut(usize, Option<Case>) -> Result<Answer>,
    ) -> Result<bool> {
        let Ok(mut worker) = self.worker.0.try_borrow_mut() else { return Ok(false) };
        let config = self.question.config;
        let mut request = Request::Start(Box::new(start.clone()), effort, self.question);
        loop {
            let (cost, failing) = match worker.ask(&request, 4 * config.timeout)? {
                Reply::Answer(Report::Paused(cost, failing)) => (cost, failing),
                Reply::Answer(Report::Done(cost)) => return judge(cost, None).map(|_| true),
                _ => return Ok(false),
            };
            let failing = failing.map(|(text, results)| {
                let case = start.with_source(&text);
                results.give_to(&self.builder, &self.quickjs, &case, config);
                case
            });
            request = Request::Answer(judge(cost, failing).inspect_err(|_| worker.stop())?);
        }
    }
}

/// The worker's side.
pub fn serve_reductions(mut builder: Builder, mut judge: Judge) -> Result<()> {
    let mut channel = Channel::open()?;
    while let Some(request) = channel.receive()? {
        let Request::Start(start, effort, Question { oracle, config, also_assumed }) = request
        else {
            channel.send(&Report::Lost)?;
            continue;
        };
        builder.also_assumed = also_assumed;
        let (mut cost, mut reported, mut outcome) = (0, Instant::now(), Ok(()));
        let mut attempt = |text: &str| {
            cost += cost_of(text);
            let case = start.with_source(text);
            let fails = judge.ask(&builder, &[oracle], &case, config)?.failure().is_some();
            if !fails && reported.elapsed() < PAUSE_INTERVAL {
                return Ok(Answer::Reject);
            }
            let results = || Handover::of(&builder, &judge.quickjs, &case, config);
            let failing = fails.then(|| (text.to_owned(), results()));
            channel.send(&Report::Paused(std::mem::take(&mut cost), failing))?;
            let request = channel.receive()?;
            reported = Instant::now();
            anyhow::Ok(if let Some(Request::Answer(answer)) = request {
                answer
            } else {
                Answer::Stop
            })
        };
        reduce_until(&start.source, start.goal, effort, &mut |text| {
            attempt(text).unwrap_or_else(|error| {
                outcome = Err(error);
                Answer::Stop
            })
        });
        outcome?;
        channel.send(&Report::Done(cost))?;
    }
    Ok(())
}
