//! This binary as a worker: whatever runs a minifier or JavaScript runs here, where it may die.

use anyhow::{Result, anyhow, bail};

use super::Source;
use super::fast_pass::{Batch, FAST_PASS_ROLE};
use crate::case::Goal;
use crate::corpus::DEPTH_ROLE;
use crate::engine::{Engine, QUICKJS_ROLE, QuickJs};
use crate::minifier::{EMBEDDED_ROLE, Embedded, Family, Minifier};
use crate::oracle::{Builder, Judge, Tracer};
use crate::process::{STACK_BYTES, serve};
use crate::syntax;
use crate::triage::{REDUCER_ROLE, serve_reductions};

/// Whatever parses on the probe's stack fits well within a worker's, and the parent's.
const PROBE_STACK_BYTES: usize = 16 << 20;

pub fn work(role: &str) -> Result<()> {
    let stack_bytes = if role == DEPTH_ROLE { PROBE_STACK_BYTES } else { STACK_BYTES };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(stack_bytes)
            .spawn_scoped(scope, || play(role))?;
        thread.join().map_err(|_| anyhow!("the worker panicked"))?
    })
}

fn in_this_process() -> Result<(Builder, Judge)> {
    let oxc = Builder::new(Box::new(Embedded::default()), Family::Oxc);
    Ok((oxc, Judge::new(Tracer::new(QuickJs::new()?), None)))
}

fn play(role: &str) -> Result<()> {
    match role {
        EMBEDDED_ROLE => {
            let mut oxc = Embedded::default();
            serve(|request| oxc.minify(&request))
        }
        QUICKJS_ROLE => {
            let mut quickjs = QuickJs::new()?;
            serve(|program| quickjs.run(&program))
        }
        FAST_PASS_ROLE => {
            let (oxc, mut judge) = in_this_process()?;
            serve(|batch: Batch| {
                let builder = batch.plan.granting(oxc.clone());
                batch.sort(&mut judge, &builder, &Source::open(&batch.plan)?)
            })
        }
        REDUCER_ROLE => in_this_process().and_then(|(oxc, judge)| serve_reductions(oxc, judge)),
        DEPTH_ROLE => serve(|(source, goal): (String, Goal)| {
            if syntax::validate(&source, goal).is_err() {
                let _ = syntax::compile(&source, "".as_ref());
            }
            Ok(syntax::check_depth(&source, goal))
        }),
        _ => bail!("unknown role {role}"),
    }
}
