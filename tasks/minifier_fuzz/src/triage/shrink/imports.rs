//! Keeping the files that a case imports, which may hold secrets, out of what is stored.

use anyhow::Result;

use crate::case::{Case, Goal};
use crate::package::{File, Format};
use crate::reduce::Answer;
use crate::triage::budget::ReductionBudget;
use crate::triage::{Failing, Triager, Witness};

const MEGABYTES: usize = 200;
const SECONDS: u64 = 30;

impl Triager {
    /// `witness` with only as much of its imports as its failure needs. Whatever is stored goes
    /// through this, reduced or not.
    pub fn without_needless_imports(&mut self, mut witness: Witness) -> Result<Witness> {
        if let Some(package) = &mut witness.input.package {
            package.files.clear();
        }
        let mut best = Failing::of(&witness);
        let names = |it: &Failing| {
            Vec::from_iter(it.case.package.iter().flat_map(|it| it.files.keys().cloned()))
        };
        let mut groups = vec![names(&best)];
        while let Some(mut group) = groups.pop() {
            let dropped = with_files(&best.case, group.iter().map(|name| (name, None)));
            if !group.is_empty() && !self.adopt_if_failing(dropped, &mut best)? && group.len() > 1 {
                groups.extend([group.split_off(group.len() / 2), group]);
            }
        }
        for name in names(&best) {
            self.reduce_import(&name, &mut best)?;
        }
        Ok(Witness { case: best.case, failure: best.failure, ..witness })
    }

    fn reduce_import(&mut self, name: &String, best: &mut Failing) -> Result<()> {
        let Some(file) = best.case.package.as_ref().and_then(|it| it.files.get(name)).cloned()
        else {
            return Ok(());
        };
        let (source, format, goal) = match file.format {
            Format::Json => {
                (format!("module.exports = {};", file.text), Format::CommonJs, Goal::CommonJs)
            }
            Format::CommonJs => (file.text.clone(), file.format, Goal::CommonJs),
            Format::Module => (file.text.clone(), file.format, Goal::Module),
        };
        let text = Case { source, goal, ..Case::default() };
        ReductionBudget::new(MEGABYTES, SECONDS).search(&text, |smaller| {
            let file = File { format, text: smaller.source, imports: file.imports.clone() };
            let fails =
                self.adopt_if_failing(with_files(&best.case, [(name, Some(file))]), best)?;
            Ok(if fails { Answer::Keep } else { Answer::Reject })
        })
    }

    fn adopt_if_failing(&mut self, case: Case, best: &mut Failing) -> Result<bool> {
        let (config, _) = self.configs_for(&best.failure);
        let failing = self.fails_like(&best.failure, case, config)?;
        let Some(failing) = failing.filter(|it| it.failure.kind == best.failure.kind) else {
            return Ok(false);
        };
        // A stand-in may break an assumption that the real file kept.
        let among = self.plan.assumptions(&failing.case.options);
        let breaches =
            self.judge.breaches(&self.builder, &failing.case, &failing.failure, among, config)?;
        let is_sound = breaches.is_ok_and(|it| it.broken.is_empty());
        if is_sound {
            *best = failing;
        }
        Ok(is_sound)
    }
}

/// `case` with these files replaced, or left to stand-ins.
fn with_files<'a>(
    case: &Case,
    files: impl IntoIterator<Item = (&'a String, Option<File>)>,
) -> Case {
    let mut case = case.clone();
    if let Some(package) = &mut case.package {
        for (name, file) in files {
            match file {
                Some(file) => package.files.insert(name.clone(), file.into()),
                None => package.files.remove(name),
            };
        }
    }
    case
}
