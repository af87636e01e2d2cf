//! Two minifiers on the same cases. Only output that really changed is run.
//!
//! A change touches few seeds, so the cases that are likeliest to show it come first: stored
//! witnesses, and the tests that came with the change. With a time, whatever shows the change
//! becomes a *lead*, and is mutated.

mod agenda;
mod changes;
mod compare;
mod conditions;
mod leads;

pub use changes::Changes;
pub use conditions::ChangedCondition;

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

use anyhow::Result;

use self::agenda::{Agenda, Task};
use self::changes::Kind;
use self::compare::{Compared, Comparer};
use self::conditions::Aim;
use crate::corpus::read_tests;
use crate::findings::{KnownBugs, Store, published};
use crate::minifier::{Family, MinifierSpec};
use crate::process::interrupted;
use crate::runner::{Job, Runner, Source, check_command};
use crate::triage::{Origin, Plan, Triager, Witness};

pub struct Diff<'a> {
    pub base: &'a MinifierSpec,
    pub head: Runner<'a>,
    pub source: &'a Source,
    pub numbers: Range<u64>,
    /// The user has chosen the cases, so no witness or test is added.
    pub only_numbers: bool,
    pub time: Option<Duration>,
    pub store: &'a Store,
}

impl Diff<'_> {
    pub fn run(&self, mut progress: impl FnMut(&Changes, Duration)) -> Result<Changes> {
        check_command(&mut Triager::new(self.head.plan, self.base)?)?;
        // This keeps the copy with switches alive for all jobs.
        let own = Triager::new(self.head.plan, self.head.minifier)?;
        let (aim, known) =
            (Aim::new(&own, self.base)?, KnownBugs::new(self.store, Some(self.base)));
        let agenda = Mutex::new(self.agenda()?);
        let comparer = Comparer { base: self.base, known: &known, aim: &aim, agenda: &agenda };
        // The time counts from when the first job's workers are up.
        let (started, mut changes) = (LazyLock::new(Instant::now), Changes::default());
        // Tasks are numbered before they are chosen, so results are counted as they come.
        let done = Mutex::new(Vec::new());
        let work = |job: &mut Job, _| {
            let is_over = self.time.is_some_and(|time| started.elapsed() >= time) || interrupted();
            let next = (!is_over).then(|| comparer.agenda().next(started.elapsed())).flatten();
            let Some((lane, task)) = next else { return Ok(None) };
            let began = Instant::now();
            let compared = self.perform(&comparer, &mut job.triager, task)?;
            comparer.agenda().charge(lane, began.elapsed());
            done.lock().expect("no job panicked").extend(compared);
            Ok(Some(()))
        };
        let count = |changes: &mut Changes| {
            done.lock().expect("no job panicked").drain(..).for_each(|it| changes.count(it));
        };
        self.head.run(u64::MAX, work, |()| {
            count(&mut changes);
            progress(&changes, started.elapsed());
            Ok(())
        })?;
        count(&mut changes);
        let is_due = |it: &&Task| matches!(it, Task::Witness(..) | Task::ChangedTest(_));
        changes.not_reached = comparer.agenda().first.iter().filter(is_due).count() as u64;
        changes.finish(aim.conditions());
        for (id, count) in &changes.findings {
            self.store.set_count(id, "diff", *count)?;
            aim.put_first(&own, self.store, id)?;
        }
        Ok(changes)
    }

    fn agenda(&self) -> Result<Agenda> {
        let mut agenda = Agenda::new(self.numbers.clone(), self.time);
        if !self.only_numbers {
            agenda.first.extend(self.witnesses(true)?);
            self.add_tests(&mut agenda)?;
            agenda.later.extend(self.witnesses(false)?);
        }
        Ok(agenda)
    }

    /// Those of HEAD's own minifier, or those of the others, whose bugs are good tests too.
    fn witnesses(&self, are_own: bool) -> Result<Vec<Task>> {
        let (stored, plan) = (self.store.all()?, self.head.plan);
        let findings = stored.iter().chain(published::all()).filter(|it| {
            it.marks.withdrawn.is_none() && (it.witness.family == plan.family) == are_own
        });
        let (mut tasks, mut seen) = (Vec::new(), HashSet::new());
        for finding in findings {
            let is_fair = |it: &&Witness| plan.no_assumptions || !it.no_assumptions;
            for witness in finding.witnesses().filter(is_fair) {
                let mut plan = Plan { origin: Origin::Files, edits: false, ..plan.clone() };
                let mut case = plan.adopt(witness);
                case.options.native.take_if(|_| self.base.family != plan.family);
                if case.package.is_none() && seen.insert(case.clone()) {
                    tasks.push(Task::Witness(finding.id.clone(), Box::new((case, plan))));
                }
            }
        }
        Ok(tasks)
    }

    /// A test that only one tree has came with the change, or went with it. Where BASE has no
    /// tests, there is no telling which of HEAD's are new.
    fn add_tests(&self, agenda: &mut Agenda) -> Result<()> {
        let read = |it: &MinifierSpec| match it.to_string().split_once('@') {
            Some((_, path)) if it.family != Family::Cmd && path.starts_with(['.', '/']) => {
                read_tests(Path::new(path))
            }
            _ => Ok(Vec::new()),
        };
        let (old, new) = (read(self.base)?, read(self.head.minifier)?);
        let [old_texts, new_texts] = [&old, &new]
            .map(|tests| HashSet::<String>::from_iter(tests.iter().map(|it| it.text.clone())));
        let old_files: HashSet<u64> = old.iter().map(|it| it.file_hash).collect();
        let (mut kept, added): (Vec<_>, Vec<_>) =
            new.into_iter().partition(|it| old_texts.is_empty() || old_texts.contains(&it.text));
        let (removed, unchanged): (Vec<_>, Vec<_>) =
            old.into_iter().partition(|it| !new_texts.is_empty() && !new_texts.contains(&it.text));
        if new_texts.is_empty() {
            kept = unchanged;
        }
        agenda.first.extend(added.into_iter().chain(removed).map(Task::ChangedTest));
        // A test whose expected output has changed is in a file that has.
        kept.sort_by_key(|it| old_files.contains(&it.file_hash));
        agenda.later.extend(kept.into_iter().map(Task::OtherTest));
        Ok(())
    }

    fn perform(
        &self,
        comparer: &Comparer,
        triager: &mut Triager,
        task: Task,
    ) -> Result<Vec<Compared>> {
        let mut for_snippets = triager
            .under(Plan { origin: Origin::Tests(Default::default()), ..triager.plan.clone() });
        match task {
            Task::Witness(id, witness) => {
                let ((case, plan), name) = (*witness, format!("the witness of {id}"));
                Ok(vec![comparer.follow(&mut triager.under(plan), case, Kind::Witness, name)?])
            }
            Task::Seed(number) => {
                let (kind, name) = (Kind::Seed(number), self.source.name(number));
                Ok(vec![match self.source.case(number) {
                    Ok(case) => comparer.follow(triager, case, kind, name)?,
                    Err(_) => Compared::unreadable(kind, name),
                }])
            }
            Task::ChangedTest(test) => comparer.try_test(&mut for_snippets, &test, true),
            Task::OtherTest(test) => comparer.try_test(&mut for_snippets, &test, false),
            Task::Narrow(clue) => comparer.narrow(&for_snippets, *clue).map(|()| Vec::new()),
            Task::Vary(lead, rounds) => comparer.vary(&mut for_snippets, &lead, rounds),
        }
    }
}
