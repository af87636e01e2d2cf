//! Programs made of helpers that share state and call each other.
//!
//! A helper sees only those made before it, so calls form no cycle. The order of the text is
//! another matter, since function declarations may stand anywhere.

use super::bindings::Name;
use super::writer::Writer;
use crate::case::Goal;
use crate::syntax::{Node, NodeKind, Outline};

/// Past this estimate of the calls that one call leads to, no other helper may use a helper.
const COSTLIEST: usize = 24;
/// A call may be in a loop.
const LAPS: usize = 2;
/// Not every exercise can use every kind of helper.
const EXERCISE_DRAWS: usize = 8;
const MOST_HELPERS: usize = 40;

struct Builder<'a, 'g> {
    writer: &'a mut Writer<'g>,
    statements: Vec<String>,
    /// These are put among the statements at random.
    hoisted: Vec<String>,
    costs: Vec<(Name, usize)>,
    length: usize,
}

/// Writes this many helpers, and more while the text is shorter than `shortest`.
pub fn write(writer: &mut Writer, helpers: usize, shortest: usize) {
    let most_room = writer.random.weighted(&[(6, 200), (3, 350), (1, 600)]);
    let mark = writer.bindings.mark();
    let mut builder = Builder {
        writer,
        statements: Vec::new(),
        hoisted: Vec::new(),
        costs: Vec::new(),
        length: 0,
    };
    builder.add("shared_variable", 30);
    for _ in 0..builder.writer.random.below(2 + helpers.min(6) / 2) {
        builder.add("shared_state", 30);
    }
    for made in 0..MOST_HELPERS {
        if made >= helpers && builder.length >= shortest {
            break;
        }
        builder.add_helper(most_room);
    }
    while let Some(&(name, _)) = builder.costs.iter().rfind(|(name, _)| !builder.is_used(*name)) {
        builder.exercise(name);
    }
    builder.add("closing", 0);

    let Builder { writer, mut statements, hoisted, .. } = builder;
    for declaration in hoisted {
        statements.insert(writer.random.below(statements.len() + 1), declaration);
    }
    writer.bindings.forget_since(mark);
    statements.retain(|statement| !statement.is_empty());
    writer.write_around("wrapper", statements.join("\n"));
    writer.text.push('\n');
}

impl Builder<'_, '_> {
    fn add(&mut self, rule: &str, room: usize) {
        self.writer.length_limit = self.writer.text.len() + room;
        let statement = self.writer.fragment(rule).trim().to_owned();
        self.length += statement.len();
        self.statements.push(statement);
    }

    fn add_helper(&mut self, most_room: usize) {
        let (mark, uses) = (self.writer.bindings.mark(), self.writer.bindings.uses.len());
        let room = 30 + self.writer.random.below(most_room);
        self.add("helper", room);
        let is_hoisted = |text: &mut String| is_one_function_declaration(text);
        if self.writer.random.percent(50) {
            self.hoisted.extend(self.statements.pop_if(is_hoisted));
        }
        let callees = self.writer.bindings.uses[uses..].iter();
        let costs = callees.filter_map(|used| self.costs.iter().find(|(name, _)| name == used));
        let cost = 1 + costs.map(|(_, cost)| LAPS * cost).sum::<usize>();
        for name in self.writer.bindings.since(mark) {
            let uses = self.writer.random.weighted(&[(5, 1), (3, 2), (2, 5)]);
            self.writer.bindings.limit(name, if cost > COSTLIEST { 0 } else { uses });
            self.costs.push((name, cost));
            if self.writer.random.percent(12) {
                self.exercise(name);
            }
        }
    }

    fn is_used(&self, name: Name) -> bool {
        self.writer.bindings.uses.contains(&name)
    }

    fn exercise(&mut self, name: Name) {
        self.writer.bindings.wanted = Some(name);
        let focus = self.writer.focus;
        for _ in 0..EXERCISE_DRAWS {
            self.add("exercise", 60);
            if self.writer.bindings.wanted.is_none() {
                return;
            }
            self.statements.pop();
            self.writer.focus = focus;
        }
        // A user's grammar may have no exercise for this kind.
        self.writer.bindings.uses.extend(self.writer.bindings.wanted.take());
    }
}

fn is_one_function_declaration(text: &str) -> bool {
    let is_declaration = |outline: Outline| {
        outline.root().children().map(Node::kind).eq([NodeKind::FunctionDeclaration])
    };
    (text.starts_with("function") || text.starts_with("async "))
        && Outline::parse(text, Goal::Script).is_ok_and(is_declaration)
}
