//! Results that a worker has made, for its parent to remember.

use serde::{Deserialize, Serialize};

use super::{Builder, JudgeConfig, Tracer};
use crate::case::Case;
use crate::engine::Run;
use crate::minifier::Minified;

#[derive(Serialize, Deserialize)]
pub struct Handover {
    minified: Option<Minified>,
    /// Of the input and of the output, each with the fuel that it was given.
    runs: Vec<Option<(u32, Run)>>,
}

fn texts<'a>(case: &'a Case, minified: &'a Option<Minified>) -> Vec<&'a str> {
    match minified {
        Some(Minified::Output { code, .. }) => vec![&case.source, code],
        _ => vec![&case.source],
    }
}

impl Handover {
    /// What `builder` and `tracer` remember of `case`.
    pub fn of(builder: &Builder, tracer: &Tracer, case: &Case, config: JudgeConfig) -> Self {
        let minified = builder.recall(case, config.timeout);
        let runs = texts(case, &minified).into_iter().map(|text| tracer.recall(case, text, config));
        Self { runs: runs.collect(), minified }
    }

    pub fn give_to(self, builder: &Builder, tracer: &Tracer, case: &Case, config: JudgeConfig) {
        for (text, run) in texts(case, &self.minified).into_iter().zip(self.runs) {
            if let Some((fuel, run)) = run {
                tracer.remember(case, text, config.with_fuel(fuel), run);
            }
        }
        if let Some(minified) = self.minified {
            builder.remember(case, config.timeout, minified);
        }
    }
}
