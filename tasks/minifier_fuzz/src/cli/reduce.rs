//! `reduce`: a failing program, made small.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::json;

use super::arguments::Common;
use super::refresh::prepare_new;
use super::summary::{fails_run, finding_line};
use super::{Outcome, print, print_json};
use crate::corpus::{DepthProbe, read_program};
use crate::findings::{KnownBugs, Store};
use crate::runner::{Runner, Tally};
use crate::triage::Origin;

pub fn reduce(file: &Path, common: &Common) -> Result<Outcome> {
    let case = read_program(file, &common.options(), &mut DepthProbe::new())?;
    let (minifier, store) = (&common.minifier()?, Store::open(common.out())?);
    let (plan, known) = (&common.plan_for(Origin::Files, minifier), KnownBugs::new(&store, None));
    let (name, by_extension) =
        (file.display().to_string(), file.extension().is_some_and(|end| end == "mjs"));
    let reduction = Runner { plan, minifier, jobs: 1 }.run_one(|job| {
        let triager = &mut job.triager;
        let examined = triager.examine_file(case.clone(), &name)?;
        let Some(witness) = examined.witness else { return Ok((examined.verdict, None)) };
        let (mut shown, simplest) = triager.shrink_as_given(&witness, by_extension)?;
        shown.blame =
            (common.json && shown.reduced).then(|| triager.blame_alone(&shown)).transpose()?;
        let place = |witness| {
            if common.out.is_some() {
                store.get(&known.file(triager, witness)?)
            } else {
                known.identify(triager, witness)
            }
        };
        let mut findings = simplest.iter().cloned().map(place).collect::<Result<Vec<_>>>()?;
        Ok((examined.verdict, Some((shown, simplest[0].clone(), findings.swap_remove(0)))))
    });
    let (verdict, reduced) = reduction?.context("interrupted")?;
    let mut tally = Tally::default();
    tally.count(&verdict);
    let Some((shown, simplest, finding)) = reduced else {
        let why = format!("{} {}", verdict.name(), verdict.reason());
        eprintln!("{name}: nothing to reduce, as the verdict is: {}", why.trim_end());
        if common.json {
            print_json(&json!({"verdict": verdict.name(), "reason": verdict.reason()}))?;
        }
        return Ok(Outcome::of(false, &tally));
    };
    if common.json {
        print_json(&json!({
            "verdict": "failed", "id": finding.id, "kind": shown.failure.kind, "stage": simplest.stage(),
            "flags": shown.case.options.flags(), "source": shown.case.source,
            "minified": shown.failure.minified, "blame": shown.blame.clone().unwrap_or_default(),
        }))?;
    } else {
        let cut_short = if shown.reduced { "" } else { "; the reduction was cut short" };
        eprintln!(
            "{} in {} ({}){cut_short}",
            shown.failure.kind,
            simplest.stage(),
            shown.settings()
        );
        if finding.is_published() {
            eprintln!("This project has already published it:\n{}", finding_line(&finding, 1));
        }
        print(shown.case.source.trim_end())?;
    }
    if common.out.is_some() {
        prepare_new([&finding.id], &store, minifier, common)?;
    }
    let is_unexpected =
        fails_run(&finding, &plan.minifier, common) || finding.is_regression_on(minifier);
    Ok(Outcome::of(is_unexpected, &tally))
}
