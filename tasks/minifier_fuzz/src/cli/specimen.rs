//! The programs that `replay` and `bisect` take: findings, seeds and plain files.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::arguments::Common;
use super::results::open_existing;
use crate::campaign::{Plan, Suspect};
use crate::case::{Case, Compress};
use crate::corpus::{DepthProbe, Seed, read_program, read_seeds};
use crate::findings::{Finding, Store};
use crate::minifier::{Family, MinifierSpec};
use crate::verdict::FailureKind;

pub struct ReplayTarget {
    pub name: String,
    /// The minifier that it was recorded on, as `--minifier` takes it.
    pub minifier: String,
    /// The verdict that it got there.
    pub verdict: String,
    case: Case,
    stored: Option<(Arc<Store>, Finding)>,
}

impl ReplayTarget {
    /// Reads a finding's id or folder, a folder of findings, or a folder of seeds.
    pub fn read_recorded(path: &Path, common: &Common) -> Result<Vec<Self>> {
        if let Some(seeds) = read_seeds(path)? {
            let of_seed = |Seed { name, case, verdict, minifier }| Self {
                name,
                minifier,
                verdict,
                case,
                stored: None,
            };
            return Ok(seeds.into_iter().map(of_seed).collect());
        }
        let (store, findings) = match common.finding(path)? {
            Some((store, finding)) => (store, vec![finding]),
            None => open_existing(path).and_then(|store| store.all().map(|all| (store, all)))?,
        };
        let store = Arc::new(store);
        let of_finding = |finding: Finding| Self {
            name: finding.id.clone(),
            minifier: finding.witness.minifier.clone(),
            verdict: "failed".to_owned(),
            case: finding.witness.case.clone(),
            stored: Some((store.clone(), finding)),
        };
        Ok(findings.into_iter().map(of_finding).collect())
    }

    /// A program that the user says fails, with the minifier and options on the command line.
    pub fn read_file(path: &Path, common: &Common) -> Result<Self> {
        Ok(Self {
            name: path.display().to_string(),
            minifier: common.minifier_spec()?.unwrap_or("oxc").to_owned(),
            verdict: "failed".to_owned(),
            case: read_program(path, &common.options(), &mut DepthProbe::new())?,
            stored: None,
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

    /// Whether passing on `subject` shows that the bug is gone.
    pub fn can_be_fixed_in(&self, subject: &MinifierSpec) -> bool {
        // It may be a debug assertion, and published builds have none.
        let is_embedded_panic =
            self.is_from_embedded() && self.kind_for(subject.family) == Some(FailureKind::Crash);
        self.verdict == "failed"
            && self.belongs_to(subject.family)
            && (subject.is_embedded() || !(is_embedded_panic || self.needs_dead_code_pass()))
    }

    /// oxc's packages only come near this pass of its crate, so they cannot date a bug in it.
    pub fn needs_dead_code_pass(&self) -> bool {
        self.is_from_embedded() && self.case.options.compress == Compress::DeadCodeOnly
    }

    fn is_from_embedded(&self) -> bool {
        self.minifier == MinifierSpec::EMBEDDED.to_string()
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
        self.stored.as_ref().map_or(Ok(()), |(store, finding)| store.update(&finding.id, change))
    }
}
