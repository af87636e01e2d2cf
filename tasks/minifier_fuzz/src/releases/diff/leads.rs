//! Small pieces of code that show the change, since its bugs lie an edit or two from those.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;

use super::agenda::Task;
use super::changes::Kind;
use super::compare::{Change, Compared, Comparer};
use crate::case::{Case, Options};
use crate::corpus::{Snippet, Test, UNEDITED_ROUNDS};
use crate::minifier::Branch;
use crate::reduce::{Answer, Effort, reduce_until};
use crate::syntax::{self, Flag, Node, Outline};
use crate::triage::Triager;

/// How many candidates it may take to narrow a clue down.
const MOST_CANDIDATES: usize = 400;
/// A lead is given up after this many variations for each unit of its weight.
const ROUNDS_PER_WEIGHT: u64 = 500;
const WEIGHT_OF_CHANGED_OUTPUT: u64 = 3;
const WEIGHT_OF_CHANGED_TEST: u64 = 3;
/// Some rewrites wait for a target that has the syntax that they write.
const NEWEST_TARGET: u16 = 2025;

/// A case with a lead somewhere in it.
pub struct Clue {
    pub name: String,
    pub case: Case,
    /// The way that it was the first to take a changed condition. Without one, its output changed.
    pub branch: Option<Branch>,
}

pub struct Lead {
    name: String,
    pub snippet: Snippet,
    /// Its share of the variations.
    pub weight: u64,
    has_shown_a_bug: AtomicBool,
}

impl Lead {
    pub fn is_open_at(&self, round: u64) -> bool {
        round < self.weight * ROUNDS_PER_WEIGHT && !self.has_shown_a_bug.load(Relaxed)
    }
}

impl Comparer<'_> {
    /// Runs a test as it is written. One that came with the change is a lead whatever it shows.
    pub fn try_test(
        &self,
        triager: &mut Triager,
        test: &Test,
        is_changed: bool,
    ) -> Result<Vec<Compared>> {
        let (plan, kind) = (triager.plan.clone(), Kind::Test { is_changed });
        let Some(mut snippet) = Snippet::new(&test.text, &plan.options, plan.avoided()) else {
            return Ok(vec![Compared::unreadable(kind, test.name.clone())]);
        };
        let newest = Options { target: Some(NEWEST_TARGET), ..plan.options.clone() };
        if let Some(other) = Snippet::new(&test.text, &newest, plan.avoided())
            && is_changed
            && !plan.pinned
            && !self.differs(triager, &snippet.case(0))?
            && self.differs(triager, &other.case(0))?
        {
            snippet = other;
        }
        let rounds = if is_changed { 0..UNEDITED_ROUNDS } else { 0..1 };
        let mut all = Vec::<Compared>::new();
        for round in rounds {
            all.push(self.follow(triager, snippet.case(round), kind, test.name.clone())?);
            if all.iter().any(|it| !it.findings.is_empty()) {
                return Ok(all);
            }
        }
        let has_changed = all.iter().any(|it| it.change == Change::Real);
        if has_changed {
            self.add_statements(&snippet, &test.name);
        }
        if is_changed || has_changed {
            let factor = |holds, weight| if holds { weight } else { 1 };
            let weight = factor(has_changed, WEIGHT_OF_CHANGED_OUTPUT)
                * factor(is_changed, WEIGHT_OF_CHANGED_TEST);
            let lead =
                Lead { name: test.name.clone(), snippet, weight, has_shown_a_bug: false.into() };
            self.agenda().add_lead(lead, all.len() as u64);
        }
        Ok(all)
    }

    /// A test often lists many uses of a rewrite, and the first to throw would hide the others.
    fn add_statements(&self, snippet: &Snippet, name: &str) {
        let statements = snippet.statements();
        if statements.len() > 1 {
            let test = |text| Task::OtherTest(Test { name: name.to_owned(), text, file_hash: 0 });
            self.agenda().add_first(statements.into_iter().map(test));
        }
    }

    fn differs(&self, triager: &Triager, case: &Case) -> Result<bool> {
        Ok(self.change(triager, case)?.is_some_and(|(change, _)| change == Change::Real))
    }

    /// Cuts a clue down to a lead. Nothing is run, so it need not stay a program that works.
    pub fn narrow(&self, triager: &Triager, Clue { name, case, branch }: Clue) -> Result<()> {
        let shows = |text: &str| {
            let case = case.with_source(text);
            Ok(syntax::validate(text, case.goal).is_ok()
                && match branch {
                    Some(branch) => self.aim.branches(triager, &case)?.contains(&branch),
                    None => self.differs(triager, &case)?,
                })
        };
        let (mut candidates, mut error) = (0, None);
        let mut keeps = |text: &str| {
            candidates += 1;
            match (candidates <= MOST_CANDIDATES && error.is_none()).then(|| shows(text)) {
                Some(Ok(true)) => Answer::Keep,
                Some(Ok(false)) => Answer::Reject,
                stopped => {
                    error = error.take().or(stopped.and_then(Result::<bool>::err));
                    Answer::Stop
                }
            }
        };
        let cut = reduce_until(&case.source, case.goal, Effort::Full, &mut keeps);
        let text = with_open_operands(case.with_source(&cut), |text| keeps(text) == Answer::Keep);
        error.map_or(Ok(()), Err)?;
        if let Some(snippet) = Snippet::new(&text, &case.options, triager.plan.avoided()) {
            let weight = if branch.is_none() { WEIGHT_OF_CHANGED_OUTPUT } else { 1 };
            self.agenda()
                .add_lead(Lead { name, snippet, weight, has_shown_a_bug: false.into() }, 0);
        }
        Ok(())
    }

    pub fn vary(
        &self,
        triager: &mut Triager,
        lead: &Lead,
        rounds: Range<u64>,
    ) -> Result<Vec<Compared>> {
        let mut all = Vec::new();
        for round in rounds.take_while(|round| lead.is_open_at(*round)) {
            let origin = lead.name.split(", variation").next().unwrap_or_default();
            let name = format!("{origin}, variation {}", round + 1);
            let compared = self.follow(triager, lead.snippet.case(round), Kind::Variation, name)?;
            lead.has_shown_a_bug.fetch_or(!compared.findings.is_empty(), Relaxed);
            all.push(compared);
        }
        Ok(all)
    }
}

/// Reduction leaves `0` wherever any operand would do. A free name there gets every value.
fn with_open_operands(case: Case, mut keeps: impl FnMut(&str) -> bool) -> String {
    let Ok(outline) = Outline::parse(&case.source, case.goal) else { return case.source };
    let is_literal = |node: &Node| node.kind().is_literal() && node.is(Flag::Expression);
    let mut text = case.source;
    for (number, literal) in outline.nodes().filter(is_literal).rev().enumerate() {
        let opened = format!("{}(any{number}){}", &text[..literal.start()], &text[literal.end()..]);
        if keeps(&opened) {
            text = opened;
        }
    }
    text
}
