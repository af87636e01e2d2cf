//! What to compare next, and how the time is shared out.

use std::collections::{HashSet, VecDeque};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::leads::{Clue, Lead};
use crate::case::Case;
use crate::corpus::Test;
use crate::triage::Plan;

/// Fresh seeds get at least this share of the time, whatever else there is to do.
const SHARE_OF_SEEDS: f64 = 0.4;
/// Leads get this many times as long as the tasks that were left for later.
const LEADS_PER_LATER: u32 = 3;
const ROUNDS_AT_A_TIME: u64 = 16;
/// More clues than this wait only if they are smaller, and so quicker to narrow down.
const MAX_CLUES: usize = 64;

pub enum Task {
    Witness(String, Box<(Case, Plan)>),
    ChangedTest(Test),
    OtherTest(Test),
    Seed(u64),
    Narrow(Box<Clue>),
    Vary(Arc<Lead>, Range<u64>),
}

/// What a task's time is charged to.
#[derive(Clone, Copy)]
pub enum Lane {
    First,
    Seeds,
    Later,
    Narrowing,
    Varying,
}

pub struct Agenda {
    /// What is done before anything else.
    pub first: VecDeque<Task>,
    /// The tests that the change left alone, and the witnesses of other minifiers.
    pub later: VecDeque<Task>,
    seeds: Range<u64>,
    time: Option<Duration>,
    clues: Vec<Clue>,
    /// Each with its next round.
    leads: Vec<(Arc<Lead>, u64)>,
    seen: HashSet<String>,
    spent: [Duration; 5],
}

impl Agenda {
    pub fn new(seeds: Range<u64>, time: Option<Duration>) -> Self {
        let (first, later, clues, leads, seen, spent) = Default::default();
        Self { first, later, seeds, time, clues, leads, seen, spent }
    }

    /// Without a time there are no leads, so the same cases run every time.
    pub fn next(&mut self, elapsed: Duration) -> Option<(Lane, Task)> {
        let may_go_first = self.time.is_none_or(|it| elapsed < it.mul_f64(1.0 - SHARE_OF_SEEDS));
        if let Some(task) = self.first.pop_front_if(|_| may_go_first) {
            return Some((Lane::First, task));
        }
        let all: Duration = self.spent.iter().sum();
        let are_seeds_due =
            self.time.is_none() || self.spent(Lane::Seeds) <= all.mul_f64(SHARE_OF_SEEDS);
        let other = if are_seeds_due { None } else { self.other_than_seeds() };
        other.or_else(|| Some((Lane::Seeds, Task::Seed(self.seeds.next()?))))
    }

    fn other_than_seeds(&mut self) -> Option<(Lane, Task)> {
        if let Some(task) = self.first.pop_front() {
            return Some((Lane::First, task));
        }
        self.leads.retain(|(lead, round)| lead.is_open_at(*round));
        let (narrowing, varying) = (self.spent(Lane::Narrowing), self.spent(Lane::Varying));
        let is_later_due = self.leads.is_empty() && self.clues.is_empty()
            || self.spent(Lane::Later) * LEADS_PER_LATER < narrowing + varying;
        if let Some(task) = self.later.pop_front_if(|_| is_later_due) {
            return Some((Lane::Later, task));
        }
        if let Some(clue) = self.clues.pop_if(|_| self.leads.is_empty() || 2 * narrowing <= varying)
        {
            return Some((Lane::Narrowing, Task::Narrow(Box::new(clue))));
        }
        let (lead, round) =
            self.leads.iter_mut().min_by_key(|(lead, round)| round.div_ceil(lead.weight))?;
        *round += ROUNDS_AT_A_TIME;
        Some((Lane::Varying, Task::Vary(Arc::clone(lead), *round - ROUNDS_AT_A_TIME..*round)))
    }

    fn spent(&self, lane: Lane) -> Duration {
        self.spent[lane as usize]
    }

    pub fn charge(&mut self, lane: Lane, time: Duration) {
        self.spent[lane as usize] += time;
    }

    pub fn add_first(&mut self, tasks: impl Iterator<Item = Task>) {
        self.first.extend(tasks.filter(|_| self.time.is_some()));
    }

    pub fn add_clue(&mut self, clue: Clue) {
        if self.time.is_some() {
            self.clues.push(clue);
            // The last is taken first.
            self.clues
                .sort_by_key(|it| (it.branch.is_some(), std::cmp::Reverse(it.case.source.len())));
            self.clues.drain(..self.clues.len().saturating_sub(MAX_CLUES));
        }
    }

    pub fn add_lead(&mut self, lead: Lead, first_round: u64) {
        if self.time.is_some() && self.seen.insert(lead.snippet.text().to_owned()) {
            self.leads.push((Arc::new(lead), first_round));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeds_keep_a_third_of_the_time_however_much_comes_first() {
        let (time, step) = (Duration::from_secs(60), Duration::from_secs(1));
        let mut agenda = Agenda::new(0..u64::MAX, Some(time));
        let test = || Test { name: String::new(), text: String::new(), file_hash: 0 };
        agenda.first.extend((0..100).map(|_| Task::ChangedTest(test())));
        let are_seeds = Vec::from_iter((0..60).map(|second| {
            let (lane, task) = agenda.next(step * second).unwrap();
            agenda.charge(lane, step);
            matches!(task, Task::Seed(_))
        }));
        assert!(!are_seeds[..30].contains(&true));
        assert!(are_seeds.iter().filter(|it| **it).count() >= 20);
    }
}
