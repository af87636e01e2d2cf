//! The search for the parts that must be minified for the test to fail.

use std::collections::BTreeSet;

use anyhow::Result;

use super::chunks::{Chunks, Part};
use super::sources::Location;
use super::trials::{Trials, Version};
use super::user_test::flaky;
use super::workaround::{self, Switches};
use super::{damage, excerpt, names, parts, search};
use crate::assumption::Assumption;
use crate::case::{Case, Options};
use crate::minifier::Family;
use crate::syntax::Outline;
use crate::verdict::bad_input;

/// In a longer function, and at the top level, the search goes on to statements.
const MAX_WHOLE_FUNCTION_BYTES: usize = 10_000;
/// A minifier that breaks more places than this needs no further search.
const MAX_BUGS: usize = 8;

/// A function, a class or the top level.
pub struct Culprit {
    pub name: String,
    pub location: Location,
    /// The statements at fault, at the top level or in a function that is too long to show.
    pub statements: Vec<Location>,
    pub before: String,
    /// It is empty if the code is gone.
    pub after: String,
    /// Its chunk, and its index in the outline of that.
    pub chunk: Case,
    pub node: usize,
}

/// Culprits that make the test fail when all of them are minified.
pub struct Bug {
    pub culprits: Vec<Culprit>,
    /// What the test relies on, if it is only the spelling of the culprits.
    pub assumption: Option<Assumption>,
    /// Where the code reads their names.
    pub readers: Vec<Location>,
    /// Which of the minifier's options avoid it.
    pub switches: Option<Switches>,
    /// A version that fails because of it, in which as little else is minified as is known.
    pub(super) failing: Version,
    /// The parts that cure it when hidden.
    cure: Vec<Part>,
}

/// The bugs, and whether they are all. The test is known to fail with everything minified.
pub fn find(trials: &mut Trials) -> Result<(Vec<Bug>, bool)> {
    let chunks = trials.chunks;
    let parts = chunks.select(|it| [vec![0], parts::functions_and_classes(it)].concat());
    let mut search = CulpritFinder { trials, chunks, parts, cleared: BTreeSet::new() };
    let (mut bugs, mut is_complete) = (Vec::new(), false);
    while bugs.len() < MAX_BUGS && !is_complete {
        let bug = search.name_bug()?.map_or_else(|| search.minifier_bug(), Ok)?;
        search.cleared.extend(&bug.cure);
        bugs.push(bug);
        is_complete =
            !search.trials.fails(&search.everything(), "all but the culprits minified")?;
    }
    for bug in &mut bugs {
        let mut whole = search.everything();
        whole.hidden.retain(|part| !bug.cure.contains(part));
        // While other bugs remain, no switch can make everything pass.
        bug.switches = workaround::switches(search.trials, bug, is_complete.then_some(&whole))?;
    }
    Ok((bugs, is_complete))
}

struct CulpritFinder<'s, 'a> {
    trials: &'s mut Trials<'a>,
    chunks: &'a Chunks,
    parts: Vec<Part>,
    /// Culprits that stay hidden while the search looks for others.
    cleared: BTreeSet<Part>,
}

impl CulpritFinder<'_, '_> {
    fn everything(&self) -> Version {
        self.trials.whole.hiding(self.cleared.iter().copied())
    }

    /// The version in which only `shown` and what is around them are minified.
    fn only(&self, shown: &[Part]) -> Version {
        let around = shown.iter().flat_map(|part| self.chunks.around(*part));
        let shown: BTreeSet<Part> = around.chain(shown.iter().copied()).collect();
        self.everything().hiding(self.parts.iter().copied().filter(|part| !shown.contains(part)))
    }

    fn candidates(&self) -> Vec<Part> {
        let is_open = |part: &Part| {
            !self.chunks.around(*part).chain([*part]).any(|it| self.cleared.contains(&it))
        };
        self.parts.iter().copied().filter(is_open).collect()
    }

    /// Whether two names collide depends on all else that is minified, so this search gives the
    /// new names itself.
    fn name_bug(&mut self) -> Result<Option<Bug>> {
        let failing = self.everything();
        let kept = failing.with_options(Options { keep_names: true, ..failing.options.clone() });
        let may_be = self.trials.family != Family::Cmd && !failing.options.keep_names;
        if !may_be || !self.trials.passes(&kept, "names kept")? {
            return Ok(None);
        }
        let candidates = self.candidates();
        let lost = names::lost(self.trials, &candidates, &failing)?;
        match names::relied_on(self.trials, &lost)? {
            needed if needed.is_empty() => Ok(None),
            needed => self.bug_of_names(needed, failing).map(Some),
        }
    }

    fn bug_of_names(&mut self, needed: Vec<Part>, failing: Version) -> Result<Bug> {
        let only = self.only(&needed);
        let culprits = needed.iter().map(|part| self.describe(*part, &[], &only));
        Ok(Bug {
            culprits: culprits.collect::<Result<_>>()?,
            assumption: Some(Assumption::FunctionNameUnused),
            readers: names::readers(self.trials, &needed)?,
            switches: None,
            failing,
            cure: needed,
        })
    }

    fn minifier_bug(&mut self) -> Result<Bug> {
        let needed = self.needed_parts()?;
        let owner = *needed.last().ok_or_else(|| flaky("nothing minified"))?;
        let (mut failing, mut statements) = (self.only(&needed), Vec::new());
        for part in &needed {
            statements.push(self.needed_statements(*part, &needed, &mut failing)?);
        }
        let cure = *statements.last().and_then(|it| it.last()).unwrap_or(&owner);
        self.trials.confirm(&failing, true, "only the culprit minified")?;
        self.trials.confirm(&failing.hiding([cure]), false, "the culprit left as it is")?;
        if cure.node == 0 {
            self.require_tolerance(cure.chunk)?;
        }
        let lost = names::lost(self.trials, &needed, &failing)?;
        if names::fails_renamed(self.trials, &lost)? {
            return self.bug_of_names(lost, failing);
        }
        let respelt = Version { respelt: Some(owner), ..failing.hiding([owner]) };
        let reads_text = !self.chunks.is_top_level(owner)
            && self.trials.fails(&respelt, "the culprit only spelt differently")?;

        let mut culprits = Vec::new();
        for (part, statements) in needed.iter().zip(&statements) {
            culprits.push(self.describe(*part, statements, &failing)?);
        }
        for statement in damage::removed(self.trials, cure, &failing)? {
            let holder = self.chunks.around(statement).next().unwrap_or(statement);
            let culprit = self.describe(holder, &[statement], &failing)?;
            culprits.push(Culprit { after: String::new(), ..culprit });
        }
        let assumption = reads_text.then_some(Assumption::FunctionTextUnused);
        Ok(Bug {
            culprits,
            assumption,
            readers: Vec::new(),
            switches: None,
            failing,
            cure: vec![cure],
        })
    }

    /// A test that checks a hash of the chunk would get the whole chunk blamed.
    fn require_tolerance(&mut self, chunk: usize) -> Result<()> {
        let mut files = self.chunks.unchanged();
        files[chunk].1.push(b'\n');
        if self.trials.fails_on(&files, "only a line break added")? {
            let file = files[chunk].0.display();
            return Err(bad_input!(
                "the test fails on any change to {file}: turn off what checks its hash"
            ));
        }
        Ok(())
    }

    fn needed_parts(&mut self) -> Result<Vec<Part>> {
        let (chunks, candidates) = (self.chunks, self.candidates());
        let belongs_with = |part: Part, others: &[Part]| {
            let neighbours = parts::neighbours(chunks.node(part));
            let is_near = |it: &Part| it.chunk == part.chunk && neighbours.contains(&it.node);
            others.iter().copied().filter(is_near).collect()
        };
        let fails = &mut |shown: &[Part]| {
            let what = format!("{} of {} functions minified", shown.len(), self.parts.len());
            self.trials.fails(&self.only(shown), &what)
        };
        let candidates = search::preferring(candidates, |it| chunks.is_own(*it), fails)?;
        search::needed(&candidates, &belongs_with, fails)
    }

    /// The expressions of a long `owner` that must be minified. The others are hidden in `failing`.
    fn needed_statements(
        &mut self,
        owner: Part,
        needed: &[Part],
        failing: &mut Version,
    ) -> Result<Vec<Part>> {
        let (chunks, node) = (self.chunks, self.chunks.node(owner));
        if !chunks.is_top_level(owner) && node.text().len() <= MAX_WHOLE_FUNCTION_BYTES {
            return Ok(Vec::new());
        }
        let mut candidates =
            Vec::from_iter(parts::expressions(node).into_iter().map(|it| owner.at(it)));
        candidates.retain(|part| {
            let holds =
                |it: &Part| it.chunk == part.chunk && chunks.node(*part).contains(chunks.node(*it));
            !self.cleared.contains(part) && !needed.iter().any(holds)
        });
        let only = |shown: &[Part]| {
            let shown: BTreeSet<&Part> = shown.iter().collect();
            failing.hiding(candidates.iter().copied().filter(|part| !shown.contains(part)))
        };
        let fails = &mut |shown: &[Part]| {
            let what = format!("{} of {} statements minified", shown.len(), candidates.len());
            self.trials.fails(&only(shown), &what)
        };
        let likely = search::preferring(candidates.clone(), |it| chunks.is_own(*it), fails)?;
        let statements = search::needed(&likely, &|_, _| Vec::new(), fails)?;
        *failing = only(&statements);
        Ok(statements)
    }

    fn describe(&mut self, part: Part, statements: &[Part], failing: &Version) -> Result<Culprit> {
        let (chunks, node) = (self.chunks, self.chunks.node(part));
        let whole =
            Vec::from_iter(statements.iter().map(|it| it.at(chunks.node(*it).parent().index())));
        let is_top_level = chunks.is_top_level(part);
        let location = chunks.location(*whole.first().filter(|_| is_top_level).unwrap_or(&part));
        let shown = if whole.is_empty() { &[part][..] } else { &whole };
        let (source, goal) = (node.outline().source().to_owned(), node.outline().goal());
        Ok(Culprit {
            name: match is_top_level {
                true => parts::display_name(node.outline().root()),
                false => parts::as_spelt_in(&location.text, parts::display_name(node)),
            },
            location,
            statements: whole.iter().map(|it| chunks.location(*it)).collect(),
            before: Vec::from_iter(shown.iter().map(|it| chunks.node(*it).text())).join("\n"),
            after: self
                .minified_text(if whole.is_empty() { shown } else { statements }, failing)?,
            chunk: Case { source, goal, options: failing.options.clone(), ..Case::default() },
            node: part.node,
        })
    }

    /// What `parts` of one chunk have become in `failing`. It is empty if they are gone.
    fn minified_text(&mut self, parts: &[Part], failing: &Version) -> Result<String> {
        let (chunk, first) = (parts[0].chunk, self.chunks.node(parts[0]));
        let goal = first.outline().goal();
        let Ok(with) = Outline::parse(&self.trials.output(chunk, failing)?, goal) else {
            return Ok("(output that does not parse)".to_owned());
        };
        let restored = self.trials.restore(chunk, &with, failing)?;
        if first.index() == 0 {
            return Ok(restored.text(with.root()));
        }
        let without = self.trials.output(chunk, &failing.hiding(parts.iter().copied()))?;
        let without = Outline::parse(&without, goal).map_err(anyhow::Error::msg)?;
        let new_code = excerpt::new_code(&with, &without, first.kind());
        Ok(Vec::from_iter(new_code.into_iter().map(|node| restored.text(node))).join("\n"))
    }
}
