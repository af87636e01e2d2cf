//! The tree that a production is read into. `docs/generator.md` describes the notation.

use super::precedence::{Edges, Level, Slot};
use crate::generate::facts::{BindingKind, Facts, Transition};

/// `@A` to `@Z`.
pub const LOCALS: usize = 26;
/// `@1` to `@9`.
pub const CAPTURES: usize = 9;

#[derive(Debug, Default)]
pub struct Template {
    pub body: Sequence,
    /// The locals that may shadow a variable.
    pub shadows: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Sequence {
    pub nodes: Vec<Node>,
    pub needed: Facts,
    pub forbidden: Facts,
}

#[derive(Debug)]
pub enum Node {
    Text(Text),
    Hole(Hole),
    Choice { alternatives: Vec<Sequence>, capture: Option<usize> },
    Local(usize),
    Expose { kind: BindingKind, local: usize, depth: usize },
    Enter { transition: Transition, depth: usize },
}

#[derive(Debug)]
pub struct Text {
    pub text: String,
    /// The loosest operator outside every bracket of the expression.
    pub level: Level,
    pub edges: Edges,
    /// The lowest bracket depth that the text reaches.
    pub shallowest: usize,
    /// Whether spaces at its start are exact, as they are in a string.
    pub is_verbatim: bool,
}

#[derive(Debug)]
pub struct Hole {
    pub source: Source,
    pub capture: Option<usize>,
    pub depth: usize,
    /// Whether the hole is outside every bracket of its expression.
    pub is_outermost: bool,
    pub slot: Slot,
    pub line: usize,
}

/// What fills a hole.
#[derive(Debug)]
pub enum Source {
    Rule { rule: usize, arguments: Vec<Sequence> },
    Primitive(Primitive),
    Argument(usize),
    Binding(BindingKind),
    Capture(usize),
}

/// The expressions that are made by code.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Primitive {
    /// A function that logs its argument and returns it.
    Spy,
    /// A number that the program has not used yet.
    Id,
    /// A number of any size, in any notation.
    Magnitude,
}

impl Sequence {
    pub fn is_allowed(&self, facts: Facts) -> bool {
        facts.is_superset(self.needed) && facts.is_disjoint(self.forbidden)
    }

    /// Visits every hole, in alternatives and arguments too.
    pub fn for_each_hole<'a>(&'a self, visit: &mut impl FnMut(&'a Hole)) {
        for node in &self.nodes {
            match node {
                Node::Hole(hole) => {
                    visit(hole);
                    if let Source::Rule { arguments, .. } = &hole.source {
                        arguments.iter().for_each(|each| each.for_each_hole(visit));
                    }
                }
                Node::Choice { alternatives, .. } => {
                    alternatives.iter().for_each(|each| each.for_each_hole(visit));
                }
                _ => {}
            }
        }
    }

    /// Visits every rule that a hole names.
    pub fn for_each_rule(&self, mut visit: impl FnMut(usize)) {
        self.for_each_hole(&mut |hole| {
            if let Source::Rule { rule, .. } = hole.source {
                visit(rule);
            }
        });
    }
}
