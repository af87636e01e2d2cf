//! From a user's failing test to the functions whose minification makes it fail.

mod complaint;
mod excerpt;
mod hide;
mod parts;
mod restore;
mod scratch;
mod search;
#[cfg(test)]
mod tests;
mod trials;
mod user_test;
mod witness;
mod workaround;

pub use scratch::{KEEPER_ROLE, keep};
pub use witness::{Standalone, standalone};
pub use workaround::Workaround;

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use self::restore::Respelling;
use self::scratch::Scratch;
use self::trials::{Trials, Version};
use self::user_test::{TestResult, UserTest};
use crate::assumption::Assumption;
use crate::case::{Case, Options};
use crate::minifier::{Family, MinifierSpec};
use crate::syntax::{Node, NodeKind, Outline};
use crate::verdict::bad_input;

/// In a longer function, and at the top level, the search goes on to statements.
const MAX_WHOLE_FUNCTION_BYTES: usize = 10_000;
/// A minifier that breaks more places than this needs no further search.
const MAX_BUGS: usize = 8;

pub struct Task<'a> {
    pub file: &'a Path,
    /// The file's text, and the options to minify it with.
    pub case: &'a Case,
    pub command: &'a str,
    pub test_timeout: Duration,
    pub minifier: &'a MinifierSpec,
    pub minifier_timeout: Duration,
}

/// A function, a class or the top level.
pub struct Culprit {
    pub name: String,
    pub line: usize,
    /// The lines of the statements at fault, in a function that is too long to show.
    pub statement_lines: Vec<usize>,
    pub before: String,
    pub after: String,
    /// Its index in the outline of the file.
    pub node: usize,
}

/// Culprits that make the test fail when all of them are minified.
pub struct Bug {
    pub culprits: Vec<Culprit>,
    /// What the test relies on, if it is only the spelling of a culprit.
    pub assumption: Option<Assumption>,
    pub workaround: Option<Workaround>,
    /// The version in which little else is minified.
    failing: Version,
    /// The part that cures it when hidden. There is none if the top level as a whole is at fault.
    cure: Option<usize>,
}

pub struct Located {
    pub bugs: Vec<Bug>,
    /// Whether the test passes once the culprits are left unminified.
    pub is_complete: bool,
    pub hangs: bool,
    pub test_runs: usize,
}

pub fn locate(task: &Task) -> Result<Located> {
    let unreadable = |error: &dyn std::fmt::Display| bad_input!("{}: {error}", task.file.display());
    let outline = Outline::parse_valid(&task.case.source, task.case.goal);
    let outline = outline.map_err(|error| unreadable(&error))?;
    let file = task.file.canonicalize().map_err(|error| unreadable(&error))?;
    let test = UserTest::new(task.command, Scratch::new(&file)?, &file, task.test_timeout);
    let mut search = Search {
        trials: Trials::new(
            task.case,
            &outline,
            task.minifier.start()?,
            task.minifier_timeout,
            test,
        ),
        outline: &outline,
        parts: parts::functions_and_classes(&outline),
        cleared: BTreeSet::new(),
        options: task.case.options.clone(),
        family: task.minifier.family,
    };
    let whole = search.everything();
    let result = search.trials.first_answers(&std::fs::read(&file)?, &whole)?;
    let (bugs, is_complete) =
        if result == TestResult::Passes { (Vec::new(), true) } else { search.bugs()? };
    Ok(Located {
        bugs,
        is_complete,
        hangs: result == TestResult::Hangs,
        test_runs: search.trials.runs,
    })
}

struct Search<'a> {
    trials: Trials<'a>,
    outline: &'a Outline,
    parts: Vec<usize>,
    /// Culprits that stay hidden while the search looks for others.
    cleared: BTreeSet<usize>,
    options: Options,
    family: Family,
}

impl<'a> Search<'a> {
    fn everything(&self) -> Version {
        let (hidden, options) = (self.cleared.clone(), self.options.clone());
        Version { hidden, options, respelling: Respelling::default() }
    }

    /// The version in which only `shown` and the functions around them are minified.
    fn only(&self, shown: &[usize]) -> Version {
        let around = shown.iter().flat_map(|part| self.functions_around(*part));
        let shown: BTreeSet<usize> = around.chain(shown.iter().copied()).collect();
        self.everything().hiding(self.parts.iter().copied().filter(|part| !shown.contains(part)))
    }

    fn functions_around(&self, part: usize) -> impl Iterator<Item = usize> + use<'a> {
        let ancestors = self.outline.node(part).ancestors();
        ancestors.filter(|outer| outer.kind().is_function()).map(Node::index)
    }

    /// Also says whether they are all.
    fn bugs(&mut self) -> Result<(Vec<Bug>, bool)> {
        let (mut bugs, mut is_complete) = (Vec::new(), false);
        while bugs.len() < MAX_BUGS && !is_complete {
            bugs.push(self.next_bug()?);
            let Some(cure) = bugs.last().and_then(|bug| bug.cure) else { break };
            self.cleared.insert(cure);
            is_complete =
                !self.trials.fails(&self.everything(), "all but the culprits minified")?;
        }
        for bug in &mut bugs {
            let mut whole = self.everything();
            whole.hidden.retain(|part| Some(*part) != bug.cure);
            // While other bugs remain, no switch can make the whole file pass.
            let whole = Some(&whole).filter(|_| is_complete || bug.cure.is_none());
            bug.workaround = workaround::find(&mut self.trials, self.family, bug, whole)?;
        }
        Ok((bugs, is_complete))
    }

    fn next_bug(&mut self) -> Result<Bug> {
        let needed = self.needed_parts()?;
        let mut failing = self.only(&needed);
        let owner = self.outline.node(needed.last().copied().unwrap_or_default());
        let statements = self.needed_statements(owner, &needed, &mut failing)?;
        let cure = statements.last().or(needed.last()).copied();

        self.trials.confirm(&failing, true, "only the culprit minified")?;
        if let Some(cure) = cure {
            self.trials.confirm(&failing.hiding([cure]), false, "the culprit left as it is")?;
        }
        let assumption = self.spelling_relied_on(owner, &failing)?;
        let mut culprits = Vec::new();
        for part in needed.iter().copied().filter(|part| *part != owner.index()) {
            culprits.push(self.describe(self.outline.node(part), &[], &failing)?);
        }
        culprits.push(self.describe(owner, &statements, &failing)?);
        Ok(Bug { culprits, assumption, workaround: None, failing, cure })
    }

    fn needed_parts(&mut self) -> Result<Vec<usize>> {
        let outline = self.outline;
        let is_open = |part: &usize| {
            !self.functions_around(*part).chain([*part]).any(|it| self.cleared.contains(&it))
        };
        let candidates: Vec<usize> = self.parts.iter().copied().filter(is_open).collect();
        let belongs_with = |part: usize, others: &[usize]| {
            let neighbours = parts::neighbours(outline.node(part));
            others.iter().copied().filter(|other| neighbours.contains(other)).collect()
        };
        search::needed(&candidates, &belongs_with, &mut |shown| {
            let what = format!("{} of {} functions minified", shown.len(), self.parts.len());
            self.trials.fails(&self.only(shown), &what)
        })
    }

    /// The expressions of a long `owner` that must be minified. The others are hidden in `failing`.
    fn needed_statements(
        &mut self,
        owner: Node,
        needed: &[usize],
        failing: &mut Version,
    ) -> Result<Vec<usize>> {
        if owner.kind() != NodeKind::Program && owner.text().len() <= MAX_WHOLE_FUNCTION_BYTES {
            return Ok(Vec::new());
        }
        let mut candidates = parts::expressions(owner);
        candidates.retain(|part| {
            let holds =
                |other: &usize| self.outline.node(*part).contains(self.outline.node(*other));
            !self.cleared.contains(part) && !needed.iter().any(holds)
        });
        let only = |shown: &[usize]| {
            let shown: BTreeSet<&usize> = shown.iter().collect();
            failing.hiding(candidates.iter().copied().filter(|part| !shown.contains(part)))
        };
        let statements = search::needed(&candidates, &|_, _| Vec::new(), &mut |shown| {
            let what = format!("{} of {} statements minified", shown.len(), candidates.len());
            self.trials.fails(&only(shown), &what)
        })?;
        *failing = only(&statements);
        Ok(statements)
    }

    /// Whether the test also fails when `part` is not minified but only spelt differently.
    fn spelling_relied_on(&mut self, part: Node, failing: &Version) -> Result<Option<Assumption>> {
        if part.kind() == NodeKind::Program {
            return Ok(None);
        }
        let (hidden, it) = (failing.hiding([part.index()]), Some(part.index()));
        let mut fails = |name, text, what| {
            let version = Version { respelling: Respelling { name, text }, ..hidden.clone() };
            self.trials.fails(&version, what)
        };
        Ok(if !fails(it, it, "the culprit only spelt differently")? {
            None
        } else if fails(it, None, "the culprit only renamed")? {
            Some(Assumption::FunctionNameUnused)
        } else {
            Some(Assumption::FunctionTextUnused)
        })
    }

    fn describe(&mut self, part: Node, statements: &[usize], failing: &Version) -> Result<Culprit> {
        let statements: Vec<Node> = statements.iter().map(|it| self.outline.node(*it)).collect();
        let at_fault = if statements.is_empty() { vec![part] } else { statements.clone() };
        let is_top_level = part.kind() == NodeKind::Program;
        Ok(Culprit {
            name: parts::display_name(part),
            line: parts::line(if is_top_level { at_fault[0] } else { part }),
            statement_lines: statements.iter().copied().map(parts::line).collect(),
            before: match &statements[..] {
                [] => part.text().to_owned(),
                some => Vec::from_iter(some.iter().map(|it| it.parent().text())).join("\n"),
            },
            after: self.minified_text(&at_fault, failing)?,
            node: part.index(),
        })
    }

    /// What `parts` have become in `failing`. It is empty if they are gone.
    fn minified_text(&mut self, parts: &[Node], failing: &Version) -> Result<String> {
        let (output, goal) = (self.trials.output(failing)?, self.outline.goal());
        let Ok(with) = Outline::parse(&output, goal) else {
            return Ok("(output that does not parse)".to_owned());
        };
        let restored = self.trials.restore(&with, failing)?;
        if parts[0].kind() == NodeKind::Program {
            return Ok(restored.text(with.root()));
        }
        let without = self.trials.output(&failing.hiding(parts.iter().map(|it| it.index())))?;
        let without = Outline::parse(&without, goal).map_err(anyhow::Error::msg)?;
        let new_code = excerpt::new_code(&with, &without, parts[0].kind());
        Ok(Vec::from_iter(new_code.into_iter().map(|node| restored.text(node))).join("\n"))
    }
}
