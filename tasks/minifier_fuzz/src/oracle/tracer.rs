//! The second step: running a text.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::Result;

use super::JudgeConfig;
use super::memory::{Key, Memory};
use crate::case::Case;
use crate::engine::{Engine, Program, Run};
use crate::verdict::Skip;

/// An engine that remembers its runs. Its clones share both.
#[derive(Clone)]
pub struct Tracer {
    engine: Rc<RefCell<dyn Engine>>,
    /// Each run with the fuel that it was given.
    memory: Rc<RefCell<Memory<(u32, Run)>>>,
}

impl Tracer {
    pub fn new(engine: impl Engine + 'static) -> Self {
        Self { engine: Rc::new(RefCell::new(engine)), memory: Rc::default() }
    }

    /// Runs `text` in place of the source of `case`, which has at most one environment.
    pub fn run(&self, case: &Case, text: &str, config: JudgeConfig) -> Result<Run> {
        match self.recall(case, text, config) {
            Some((fuel, run)) if holds_for(config.fuel, fuel, &run) => Ok(run),
            _ => {
                let run = self.run_again(case, text, config)?;
                self.remember(case, text, config, run.clone());
                Ok(run)
            }
        }
    }

    pub(super) fn recall(
        &self,
        case: &Case,
        text: &str,
        config: JudgeConfig,
    ) -> Option<(u32, Run)> {
        self.memory.borrow().get(key(case, text, config)).cloned()
    }

    pub(super) fn remember(&self, case: &Case, text: &str, config: JudgeConfig, run: Run) {
        let bytes = match &run {
            Run::Finished(trace) => trace.log.len() + trace.ending.len() + trace.bindings.len(),
            _ => 0,
        };
        self.memory.borrow_mut().insert(key(case, text, config), (config.fuel, run), bytes);
    }

    /// Asks the engine, whatever it has answered before.
    pub fn run_again(&self, case: &Case, text: &str, config: JudgeConfig) -> Result<Run> {
        self.run_program(&program(case, text, config))
    }

    pub fn run_program(&self, program: &Program) -> Result<Run> {
        self.engine.borrow_mut().run(program)
    }

    /// Whether the engine takes `text` as valid. It gets no fuel, as only the parse matters.
    pub(super) fn compiles(&self, case: &Case, text: &str, config: JudgeConfig) -> Result<bool> {
        let run = self.run(case, text, config.in_new_realm().with_fuel(0))?;
        Ok(!matches!(run, Run::Invalid(_)))
    }
}

/// All that [`program`] takes, but the fuel.
fn key(case: &Case, text: &str, config: JudgeConfig) -> Key {
    let Case { goal, prelude, environments, package, .. } = case;
    Key::of((text, goal, prelude, environments, package, config.realm.session()))
}

fn program<'a>(case: &'a Case, text: &'a str, config: JudgeConfig) -> Program<'a> {
    Program::new(text, case.goal, &case.prelude, config.fuel, config.realm.session())
        .within(case.package.as_ref())
        .after(case.environments.first())
}

/// Whether a run that was `given` some fuel comes out the same with `fuel`.
fn holds_for(fuel: u32, given: u32, run: &Run) -> bool {
    match run {
        Run::Finished(trace) => fuel >= given || (1..=fuel).contains(&trace.fuel_used),
        Run::Invalid(_) => true,
        Run::Exhausted(Skip::OutOfFuel) => fuel <= given,
        Run::Exhausted(Skip::EngineCrash) => false,
        Run::Exhausted(_) => fuel == given,
    }
}
