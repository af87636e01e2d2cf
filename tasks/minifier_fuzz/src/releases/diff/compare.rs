//! One case on both minifiers.

use std::sync::{Mutex, MutexGuard};

use anyhow::Result;

use super::agenda::Agenda;
use super::changes::Kind;
use super::conditions::Aim;
use super::leads::Clue;
use crate::case::Case;
use crate::findings::KnownBugs;
use crate::minifier::MinifierSpec;
use crate::syntax::{self, Visibility};
use crate::triage::{Triager, Witness};
use crate::verdict::Verdict;

/// One in this many cosmetic changes is run all the same, in case fingerprints miss something.
const SAMPLE_INTERVAL: u64 = 50;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Change {
    Unreadable,
    Identical,
    Cosmetic,
    Real,
}

pub struct Compared {
    pub kind: Kind,
    pub name: String,
    pub change: Change,
    pub sizes: [u64; 2],
    /// HEAD's, if it was run.
    pub verdict: Option<Verdict>,
    pub is_fixed: bool,
    /// Where its regressions are stored.
    pub findings: Vec<String>,
}

impl Compared {
    pub fn unreadable(kind: Kind, name: String) -> Self {
        let (sizes, verdict, is_fixed, findings) = Default::default();
        Self { kind, name, change: Change::Unreadable, sizes, verdict, is_fixed, findings }
    }
}

/// What all jobs share.
pub struct Comparer<'a> {
    pub base: &'a MinifierSpec,
    pub known: &'a KnownBugs<'a>,
    pub aim: &'a Aim,
    pub agenda: &'a Mutex<Agenda>,
}

impl Comparer<'_> {
    pub fn agenda(&self) -> MutexGuard<'_, Agenda> {
        self.agenda.lock().expect("no job panicked")
    }

    /// [`Self::compare`], and leaves a clue if the case has come near the change without harm.
    pub fn follow(
        &self,
        triager: &mut Triager,
        case: Case,
        kind: Kind,
        name: String,
    ) -> Result<Compared> {
        let compared = self.compare(triager, &case, kind, name)?;
        let has_changed = compared.change == Change::Real;
        let branch = self.aim.observe(triager, &case, has_changed)?;
        let is_telling = branch.is_some() || has_changed && kind != Kind::Variation;
        if is_telling && compared.findings.is_empty() && case.package.is_none() {
            let branch = branch.filter(|_| !has_changed);
            self.agenda().add_clue(Clue { name: compared.name.clone(), case, branch });
        }
        Ok(compared)
    }

    /// How the two outputs differ, and their sizes. `None` if one minifier gives none.
    pub fn change(&self, triager: &Triager, case: &Case) -> Result<Option<(Change, [u64; 2])>> {
        let (Ok(before), Ok(after)) = (triager.on(self.base)?.build(case)?, triager.build(case)?)
        else {
            return Ok(None);
        };
        Ok(Some((classify(case, &before, &after), [before.len() as u64, after.len() as u64])))
    }

    fn compare(
        &self,
        triager: &mut Triager,
        case: &Case,
        kind: Kind,
        name: String,
    ) -> Result<Compared> {
        let (change, sizes) = self.change(triager, case)?.unwrap_or((Change::Real, [0; 2]));
        let mut compared = Compared { change, sizes, ..Compared::unreadable(kind, name) };
        let is_sampled =
            matches!(kind, Kind::Seed(number) if number.is_multiple_of(SAMPLE_INTERVAL));
        if change == Change::Identical || change == Change::Cosmetic && !is_sampled {
            return Ok(compared);
        }
        let (after, mut on_base) =
            (triager.examine(case.clone(), &compared.name)?, triager.on(self.base)?);
        if let Some(witness) = after.witness {
            // Of several environments, the input has only the one that HEAD failed in.
            let before = on_base.examine(witness.input.clone(), "")?.verdict;
            if !before.fails_as(&after.verdict) {
                compared.findings =
                    self.file_regressions(triager, witness, before.failure().is_none())?;
            }
        } else if kind != Kind::Variation && !matches!(after.verdict, Verdict::Skipped(..)) {
            compared.is_fixed = on_base.examine(case.clone(), "")?.verdict.failure().is_some();
        }
        Ok(Compared { verdict: Some(after.verdict), ..compared })
    }

    /// Reduces to what the base gets right. Where the base fails the whole case in another way, a
    /// part of it may still be newly broken.
    fn file_regressions(
        &self,
        triager: &mut Triager,
        witness: Witness,
        base_passes: bool,
    ) -> Result<Vec<String>> {
        let (mut ids, known) = (Vec::new(), self.known);
        for reduced in
            if triager.plan.shrink { known.reduce(triager, &witness)? } else { Vec::new() }
        {
            if triager
                .on(self.base)?
                .ask_again(&reduced.failure, &reduced.case)?
                .failure()
                .is_none()
            {
                ids.push(known.file(triager, reduced)?);
            }
        }
        if ids.is_empty() && base_passes {
            let witness = triager.without_needless_imports(witness)?;
            ids.push(known.file(triager, witness)?);
        }
        ids.sort();
        ids.dedup();
        Ok(ids)
    }
}

fn classify(case: &Case, before: &str, after: &str) -> Change {
    if before == after {
        return Change::Identical;
    }
    let options = &case.options;
    let visibility = Visibility {
        function_names: options.keep_names || options.native.is_some(),
        private_top_level: options.mangle && options.mangle_top_level,
    };
    let hash = |text| {
        syntax::check_limits(text)
            .and_then(|()| syntax::fingerprint(text, case.goal, visibility))
            .map(|prints| prints.program)
    };
    match (hash(before), hash(after)) {
        (Ok(before), Ok(after)) if before == after => Change::Cosmetic,
        _ => Change::Real,
    }
}
