//! Parsing and binding, shared by everything that reads a program.

use std::cell::RefCell;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::Parser;
use oxc_semantic::{Semantic, SemanticBuilder};
use oxc_span::SourceType;

use super::graph::Graph;
use super::linked::Linked;
use crate::case::Goal;

thread_local! {
    /// Arenas to use again, since reduction parses thousands of small texts.
    static ARENAS: RefCell<Vec<Allocator>> = const { RefCell::new(Vec::new()) };
}

pub fn source_type(goal: Goal) -> SourceType {
    match goal {
        Goal::Script => SourceType::script(),
        Goal::Module | Goal::Graph => SourceType::mjs(),
        Goal::CommonJs => SourceType::cjs(),
    }
}

/// `graph` as one module of the same length, in which JSON is blank.
fn as_one_module(graph: &str) -> String {
    let json = Graph::parse(graph).files.into_iter().filter(|file| file.goal().is_none());
    json.fold(graph.to_owned(), |text, file| {
        let heading = format!("{} <==\n", file.name);
        let blank = file.text.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
        text.replacen(&(heading.clone() + &file.text), &(heading + &String::from_iter(blank)), 1)
    })
}

/// Gives `read` the tree of `source`, or returns the first syntax error.
///
/// A graph is read as one module, where its files may clash. `Linked` keeps them apart.
pub(super) fn with_tree<T>(
    source: &str,
    goal: Goal,
    read: impl for<'a> FnOnce(&'a Program<'a>) -> T,
) -> Result<T, String> {
    let mut arena = ARENAS.with_borrow_mut(Vec::pop).unwrap_or_default();
    let joined = (goal == Goal::Graph).then(|| as_one_module(source));
    let parsed =
        Parser::new(&arena, joined.as_deref().unwrap_or(source), source_type(goal)).parse();
    let result = match parsed.diagnostics.first().filter(|_| joined.is_none() || parsed.panicked) {
        Some(error) => Err(error.to_string()),
        None => Ok(read(arena.alloc(parsed.program))),
    };
    arena.reset();
    ARENAS.with_borrow_mut(|arenas| arenas.push(arena));
    result
}

/// Like [`with_tree`], but also resolves names and reports early errors.
pub(super) fn with_bindings<T>(
    source: &str,
    goal: Goal,
    read: impl for<'a> FnOnce(&'a Program<'a>, &Semantic<'a>) -> T,
) -> Result<T, String> {
    if goal == Goal::Graph {
        Linked::of(Graph::parse(source))?;
    }
    with_tree(source, goal, |program| {
        let bound = SemanticBuilder::new().with_check_syntax_error(true).build(program);
        match bound.diagnostics.first().filter(|_| goal != Goal::Graph) {
            Some(error) => Err(error.to_string()),
            None => Ok(read(program, &bound.semantic)),
        }
    })?
}

/// The language that `source` is written in, if it is one that is compiled to JavaScript.
pub fn dialect(source: &str) -> Option<(&'static str, SourceType)> {
    let dialects = [
        ("JSX", SourceType::jsx()),
        ("TypeScript", SourceType::ts()),
        ("TypeScript", SourceType::tsx()),
    ];
    let parses =
        |kind| Parser::new(&Allocator::default(), source, kind).parse().diagnostics.is_empty();
    if [Goal::Script, Goal::Module, Goal::CommonJs]
        .into_iter()
        .any(|goal| parses(source_type(goal)))
    {
        return None;
    }
    dialects.into_iter().find(|(_, kind)| parses(*kind))
}

/// Whether `source` is valid only as a module, as when it imports or exports.
pub fn is_module(source: &str) -> bool {
    let parses = |goal| {
        with_tree(source, goal, |program| program.body.iter().any(|it| it.is_module_declaration()))
    };
    ["import", "export", "await"].iter().any(|word| source.contains(word))
        && parses(Goal::Script) != Ok(false)
        && parses(Goal::Module).is_ok()
}

/// Why the grammar rejects `source`, if it does, and the character at which.
pub fn grammar_error(source: &str, goal: Goal) -> Option<(String, char)> {
    if goal == Goal::Graph {
        return Graph::parse(source)
            .files
            .iter()
            .find_map(|it| grammar_error(&it.text, it.goal()?));
    }
    let arena = Allocator::default();
    let parsed = Parser::new(&arena, source, source_type(goal)).parse();
    let error = parsed.diagnostics.first()?;
    let offset = error.labels.iter().map(|label| label.offset() as usize).max();
    let character = offset.and_then(|offset| source.get(offset..)?.chars().next());
    Some((error.to_string(), character.unwrap_or_default()))
}
