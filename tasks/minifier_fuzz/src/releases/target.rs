//! The programs that `replay` and `bisect` take: findings, seeds and plain files.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::Suspect;
use crate::case::{Case, Compress, Options};
use crate::corpus::{DepthProbe, Seed, read_program, read_seeds};
use crate::findings::{Finding, Store, published};
use crate::minifier::{Family, MinifierSpec};
use crate::triage::{Examined, Plan, Triager};
use crate::verdict::{FailureKind, bad_input};

pub struct ReplayTarget {
    pub name: String,
    /// The minifier that it was recorded on, as `--minifier` takes it.
    pub minifier: String,
    /// The verdict that it got there.
    pub verdict: String,
    case: Case,
    /// A published finding has no store.
    stored: Option<(Option<Arc<Store>>, Finding)>,
    /// A further witness of the finding before it. Nothing is recorded of it.
    pub is_variant: bool,
}

/// The findings in `out` whose ids start with `name`, or else the published ones.
fn by_start_of_id(name: &Path, out: &Path) -> Result<(Option<Store>, Vec<Finding>)> {
    let (mut stores, stored): (Vec<_>, Vec<_>) = Store::select(name, out)?.into_iter().unzip();
    let (name, all) = (name.to_string_lossy(), published::all().iter());
    let found = match all.clone().find(|it| it.id == name) {
        _ if !stored.is_empty() => stored,
        Some(exact) => vec![exact.clone()],
        None => all.filter(|it| it.id.starts_with(&*name)).cloned().collect(),
    };
    if found.is_empty() {
        let out = out.display();
        return Err(bad_input!(
            "{name}: no such file or folder, and no finding in {out} or among the published ones"
        ));
    }
    Ok((stores.pop(), found))
}

impl ReplayTarget {
    /// Reads a finding's id or folder, a folder of findings, or a folder of seeds. An id is looked for in `out`.
    pub fn read_recorded(path: &Path, out: &Path) -> Result<Vec<Self>> {
        if let Some(seeds) = read_seeds(path)? {
            let of_seed = |Seed { name, case, verdict, minifier }| Self {
                name,
                minifier,
                verdict,
                case,
                stored: None,
                is_variant: false,
            };
            return Ok(seeds.into_iter().map(of_seed).collect());
        }
        let (store, findings) = match Store::open_finding(path, out)? {
            Some((store, finding)) => (Some(store), vec![finding]),
            None if path.exists() || path == out => {
                let store = Store::open_existing(path)?;
                (Some(store.clone()), store.all()?)
            }
            None => by_start_of_id(path, out)?,
        };
        let store = store.map(Arc::new);
        let mut targets = Vec::new();
        for finding in findings {
            for (index, witness) in finding.witnesses().enumerate() {
                let is_variant = index > 0;
                let name = if is_variant {
                    format!("{} variant {index}", finding.id)
                } else {
                    finding.id.clone()
                };
                targets.push(Self {
                    name,
                    minifier: witness.minifier.clone(),
                    verdict: "failed".to_owned(),
                    case: witness.case.clone(),
                    stored: Some((
                        store.clone(),
                        Finding { witness: witness.clone(), ..finding.clone() },
                    )),
                    is_variant,
                });
            }
        }
        Ok(targets)
    }

    /// A program that the user says fails, with this minifier and these options.
    pub fn read_file(path: &Path, minifier: &str, options: &Options) -> Result<Self> {
        Ok(Self {
            name: path.display().to_string(),
            minifier: minifier.to_owned(),
            verdict: "failed".to_owned(),
            case: read_program(path, options, &mut DepthProbe::new())?,
            stored: None,
            is_variant: false,
        })
    }

    pub fn finding(&self) -> Option<&Finding> {
        self.stored.as_ref().map(|(_, finding)| finding)
    }

    pub fn belongs_to(&self, family: Family) -> bool {
        MinifierSpec::family_of(&self.minifier).is_ok_and(|own| own == family)
    }

    /// How a minifier of `family` must fail for it to count as this bug, if that is known.
    pub fn kind_for(&self, family: Family) -> Option<FailureKind> {
        let kind = self.finding()?.witness.failure.kind;
        // Where one minifier prints what does not parse, another may print what runs differently.
        (self.belongs_to(family) || kind != FailureKind::InvalidOutput).then_some(kind)
    }

    /// Whether passing on `minifier` shows that the bug is gone.
    pub fn can_be_fixed_in(&self, minifier: &MinifierSpec) -> bool {
        let needs_crates = self.finding().is_some_and(|it| it.witness.needs_oxc_crates());
        self.verdict == "failed"
            && self.belongs_to(minifier.family)
            && (minifier.is_oxc_crates() || !needs_crates)
    }

    /// oxc's packages only come near this pass of its crate, so they cannot date a bug in it.
    pub fn needs_dead_code_pass(&self) -> bool {
        self.finding().is_some_and(|it| it.witness.needs_oxc_crates())
            && self.case.options.compress == Compress::DeadCodeOnly
    }

    /// Its verdict on the minifier of `triager`. A finding's own minifier also gives it any blame it lacks.
    pub fn examine(&self, triager: &mut Triager) -> Result<Examined> {
        if let Some(Finding { witness, .. }) = self.finding() {
            return triager.replay(
                witness,
                !self.is_variant
                    && witness.blame.is_none()
                    && witness.minifier == triager.plan.minifier,
            );
        }
        let case = self.suspect(triager.plan.clone()).case;
        triager.examine(case, &self.name)
    }

    /// How to put it to the minifier of `plan`.
    pub fn suspect(&self, mut plan: Plan) -> Suspect {
        let mut case =
            self.finding().map_or_else(|| self.case.clone(), |it| plan.adopt(&it.witness));
        case.options.native.take_if(|_| !self.belongs_to(plan.family));
        Suspect { kind: self.kind_for(plan.family), plan, case }
    }

    /// Writes what was learnt into the finding, if it is one.
    pub fn record(&self, change: impl FnOnce(&mut Finding)) -> Result<()> {
        match &self.stored {
            Some((Some(store), finding)) if !self.is_variant => store.update(&finding.id, change),
            _ => Ok(()),
        }
    }
}
