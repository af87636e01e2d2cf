//! Where an expression needs parentheses. This is worked out from each production's tokens when
//! the grammar is loaded, so spaces and line breaks play no part.
//!
//! Three levels are enough, because a spare pair changes nothing and the minifier under test has
//! to work out for itself which ones to keep. Productions put their own around `,` and `in`.

use super::template::{CAPTURES, Node, Sequence, Source};
use super::{Parameter, Role, Rule};

/// How tightly an expression holds together.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// May be followed by `.x` or `()`.
    #[default]
    Member,
    /// May stand next to any operator: a number, or an optional chain.
    Operand,
    /// May only stand where a whole argument may.
    Loose,
}

/// What may stand at some point without parentheses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slot {
    loosest: Level,
    may_start_statement: bool,
}

impl Slot {
    pub const OPEN: Self = Self::up_to(Level::Loose);
    const OPERAND: Self = Self::up_to(Level::Operand);
    const STATEMENT: Self = Self { loosest: Level::Loose, may_start_statement: true };

    const fn up_to(loosest: Level) -> Self {
        Self { loosest, may_start_statement: false }
    }

    fn and(self, other: Self) -> Self {
        Self {
            loosest: self.loosest.min(other.loosest),
            may_start_statement: self.may_start_statement || other.may_start_statement,
        }
    }

    pub fn needs_parentheses(self, expression: &str, level: Level) -> bool {
        let starts = ["{", "function", "class", "async "];
        level > self.loosest
            || self.may_start_statement
                && level == Level::Loose
                && starts.iter().any(|start| expression.starts_with(start))
    }
}

/// What a piece of a production allows on either side of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Edges {
    before: Slot,
    after: Slot,
    /// If the piece can be empty, its neighbours can meet.
    may_be_empty: bool,
}

impl Edges {
    pub const EMPTY: Self = Self { before: Slot::OPEN, after: Slot::OPEN, may_be_empty: true };
    const NAME: Self = Self { before: Slot::OPERAND, after: Slot::OPERAND, may_be_empty: false };
    const STATEMENT: Self = Self { after: Slot::STATEMENT, ..Self::NAME };
    /// Changes nothing under [`Self::or`].
    const NEVER: Self = Self { may_be_empty: false, ..Self::EMPTY };

    pub fn of_token(token: &str) -> Self {
        let before = match token {
            ")" | "]" | "}" | "," | ";" | ":" => Slot::OPEN,
            "." | "?." | "(" | "[" | "`" | "++" | "--" => Slot::up_to(Level::Member),
            _ => Slot::OPERAND,
        };
        let after = match token {
            "{" | "}" | ";" | ")" | ":" | "=>" | "else" | "do" | "default" => Slot::STATEMENT,
            "(" | "[" | "${" | "," | "?" | "..." | "return" | "throw" | "of" => Slot::OPEN,
            "==" | "!=" | "===" | "!==" | "<=" | ">=" => Slot::OPERAND,
            _ if token.ends_with('=') => Slot::OPEN,
            _ => Slot::OPERAND,
        };
        Self { before, after, may_be_empty: false }
    }

    pub fn then(self, next: Self) -> Self {
        Self {
            before: self.allows_before(next.before),
            after: next.allows_after(self.after),
            may_be_empty: self.may_be_empty && next.may_be_empty,
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            before: self.before.and(other.before),
            after: self.after.and(other.after),
            may_be_empty: self.may_be_empty || other.may_be_empty,
        }
    }

    fn allows_before(self, beyond: Slot) -> Slot {
        if self.may_be_empty { self.before.and(beyond) } else { self.before }
    }

    fn allows_after(self, beyond: Slot) -> Slot {
        if self.may_be_empty { self.after.and(beyond) } else { self.after }
    }
}

/// The level of an expression that has this token outside its brackets.
pub fn level_of_token(token: &str) -> Level {
    match token {
        "?." => Level::Operand,
        "." | "(" | "[" | "'" | "\"" | "`" => Level::Member,
        "typeof" | "void" | "delete" | "new" | "await" | "yield" | "in" | "instanceof"
        | "function" | "class" | "async" => Level::Loose,
        _ => match token.trim_start_matches('.').bytes().next() {
            Some(b'0'..=b'9') => Level::Operand,
            Some(b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | b'#' | b'\\') => Level::Member,
            _ => Level::Loose,
        },
    }
}

/// Tells every hole what it may hold without parentheses.
pub fn assign_slots(rules: &mut [Rule]) {
    let of_rules = edges_of_rules(rules);
    let signatures: Vec<_> = rules.iter().map(|rule| rule.parameters.clone()).collect();
    for rule in rules {
        let is_statement = matches!(rule.role, Role::Statement | Role::Declaration);
        let start = if is_statement { Slot::STATEMENT } else { Slot::OPEN };
        for production in rule.productions.iter_mut().chain(&mut rule.fallback) {
            let mut analysis = Analysis::new(&of_rules, &rule.parameters);
            analysis.signatures = &signatures;
            analysis.assign(&mut production.template.body, start, Slot::OPEN);
        }
    }
}

fn edges_of_rules(rules: &[Rule]) -> Vec<Edges> {
    let first_guess = |rule: &Rule| match rule.role {
        Role::Expression => Edges::NAME,
        Role::Statement | Role::Declaration => Edges::STATEMENT,
        Role::Fragment => Edges::NEVER,
    };
    let mut edges: Vec<_> = rules.iter().map(first_guess).collect();
    loop {
        let known = edges.clone();
        for (rule, edges) in rules.iter().zip(&mut edges) {
            for production in rule.all_productions().filter(|_| rule.role == Role::Fragment) {
                let mut analysis = Analysis::new(&known, &rule.parameters);
                *edges = edges.or(analysis.sequence(&production.template.body));
            }
        }
        if edges == known {
            return edges;
        }
    }
}

/// The edges of the pieces of one production.
struct Analysis<'a> {
    of_rules: &'a [Edges],
    of_captures: [Edges; CAPTURES],
    parameters: &'a [Parameter],
    /// The parameters of every rule.
    signatures: &'a [Vec<Parameter>],
}

impl<'a> Analysis<'a> {
    fn new(of_rules: &'a [Edges], parameters: &'a [Parameter]) -> Self {
        Self { of_rules, of_captures: [Edges::NEVER; CAPTURES], parameters, signatures: &[] }
    }

    fn sequence(&mut self, sequence: &Sequence) -> Edges {
        sequence.nodes.iter().fold(Edges::EMPTY, |edges, node| edges.then(self.node(node)))
    }

    fn node(&mut self, node: &Node) -> Edges {
        let (edges, capture) = match node {
            Node::Text(text) => (text.edges, None),
            Node::Hole(hole) => match hole.source {
                Source::Rule { rule, .. } => (self.of_rules[rule], hole.capture),
                Source::Capture(capture) => (self.of_captures[capture], hole.capture),
                Source::Argument(index) if !self.parameters[index].is_expression => {
                    (Edges::STATEMENT, hole.capture)
                }
                _ => (Edges::NAME, hole.capture),
            },
            Node::Choice { alternatives, capture } => {
                let each = alternatives.iter().map(|alternative| self.sequence(alternative));
                (each.fold(Edges::NEVER, Edges::or), *capture)
            }
            Node::Local(_) => (Edges::NAME, None),
            Node::Expose { .. } | Node::Enter { .. } => (Edges::EMPTY, None),
        };
        if let Some(capture) = capture {
            self.of_captures[capture] = self.of_captures[capture].or(edges);
        }
        edges
    }

    /// `left` and `right` are what the tokens around the sequence allow.
    fn assign(&mut self, sequence: &mut Sequence, mut left: Slot, mut right: Slot) {
        let edges: Vec<_> = sequence.nodes.iter().map(|node| self.node(node)).collect();
        let mut rights = vec![right; edges.len()];
        for (edges, slot) in edges.iter().zip(&mut rights).rev() {
            *slot = right;
            right = edges.allows_before(right);
        }
        for ((node, edges), right) in sequence.nodes.iter_mut().zip(edges).zip(rights) {
            let after = edges.allows_after(left);
            let left = std::mem::replace(&mut left, after);
            match node {
                Node::Hole(hole) => {
                    hole.slot = left.and(right);
                    let Source::Rule { rule, arguments } = &mut hole.source else { continue };
                    for (argument, parameter) in arguments.iter_mut().zip(&self.signatures[*rule]) {
                        let start =
                            if parameter.is_expression { Slot::OPEN } else { Slot::STATEMENT };
                        self.assign(argument, start, Slot::OPEN);
                    }
                }
                Node::Choice { alternatives, .. } => {
                    alternatives.iter_mut().for_each(|each| self.assign(each, left, right));
                }
                _ => {}
            }
        }
    }
}
