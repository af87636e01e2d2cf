//! Expands rules into text.

use std::ops::Range;

use super::bindings::{Bindings, Name};
use super::dice::Dice;
use super::facts::Facts;
use super::grammar::{Body, GRAMMAR, Production, Role, Rule};
use super::precedence::{self, Level};
use super::template::{CAPTURES, Hole, LOCALS, Node, Sequence, Source, Template};

/// The chance in percent that a recursive rule takes its fallback, by how deeply it is nested.
const FALLBACK_CHANCE: [usize; 5] = [0, 45, 72, 88, 100];
/// Random draws before a choice settles for the next one that is allowed.
const DRAWS: usize = 12;

pub struct Writer {
    pub text: String,
    pub dice: Dice,
    pub bindings: Bindings,
    pub facts: Facts,
    /// Recursive rules take their fallbacks once the text is this long.
    pub length_limit: usize,
    /// The declarations that the text needs at its top.
    pub helpers: Vec<&'static str>,
    /// The last number used to tell one logged effect from another.
    pub last_id: u32,
    /// Decides which productions this seed leaves out.
    swarm: u64,
    expression_nesting: usize,
    statement_nesting: usize,
    scopes: Vec<Scope>,
    /// What `@it` stands for, innermost last.
    arguments: Vec<(String, Level)>,
    #[cfg(test)]
    pub used: Vec<u32>,
}

/// What to restore when a template leaves a bracket.
struct Scope {
    depth: u8,
    bindings: usize,
    facts: Facts,
}

/// One use of a template.
struct Expansion {
    /// Where the text starts, if the template is an expression and so starts one.
    expression_start: Option<usize>,
    outer_scopes: usize,
    locals: [Option<Name>; LOCALS],
    captures: [(Range<usize>, Level); CAPTURES],
}

impl Writer {
    pub fn new(mut dice: Dice, facts: Facts) -> Self {
        Self {
            text: String::with_capacity(1024),
            swarm: dice.bits(),
            dice,
            bindings: Bindings::default(),
            facts,
            length_limit: usize::MAX,
            helpers: Vec::new(),
            last_id: 0,
            expression_nesting: 0,
            statement_nesting: 0,
            scopes: Vec::new(),
            arguments: Vec::new(),
            #[cfg(test)]
            used: Vec::new(),
        }
    }

    /// Appends a production of the rule with this name.
    pub fn write(&mut self, rule: &str) -> Level {
        let index = GRAMMAR.binary_search_by_key(&rule, |rule| rule.name);
        self.rule(&GRAMMAR[index.expect("a rule of this name exists")])
    }

    /// A production of the rule with this name, apart from the text.
    pub fn fragment(&mut self, rule: &str) -> String {
        let start = self.text.len();
        self.write(rule);
        self.text.split_off(start)
    }

    fn rule(&mut self, rule: &Rule) -> Level {
        let Some(fallback) = &rule.fallback else { return self.production(rule) };
        let chance = FALLBACK_CHANCE[*self.nesting(rule.role)];
        if self.text.len() > self.length_limit || self.dice.percent(chance) {
            return self.template(fallback, rule.role);
        }
        *self.nesting(rule.role) += 1;
        let level = self.production(rule);
        *self.nesting(rule.role) -= 1;
        level
    }

    fn nesting(&mut self, role: Role) -> &mut usize {
        match role {
            Role::Expression => &mut self.expression_nesting,
            Role::Syntax | Role::Declaration => &mut self.statement_nesting,
        }
    }

    fn production(&mut self, rule: &Rule) -> Level {
        let production = self.draw_production(rule);
        #[cfg(test)]
        self.used.push(production.id);
        match &production.body {
            Body::Template(template) => self.template(template, rule.role),
            Body::Procedure(procedure) => procedure(self),
        }
    }

    fn draw_production<'a>(&mut self, rule: &'a Rule) -> &'a Production {
        if let [only] = &rule.productions[..] {
            return only;
        }
        let facts = self.facts | self.bindings.kinds();
        let is_allowed = |production: &Production| match &production.body {
            Body::Template(template) => template.body.is_allowed(facts),
            Body::Procedure(_) => true,
        };
        for _ in 0..DRAWS {
            let production = &rule.productions[usize::from(self.dice.pick(&rule.lottery))];
            if is_allowed(production) && self.is_in_swarm(production) {
                return production;
            }
        }
        let allowed = rule.productions.iter().find(|production| is_allowed(production));
        allowed.unwrap_or_else(|| panic!("no production of `{}` is allowed", rule.name))
    }

    /// Each seed leaves out a quarter of the productions, so that the rest meet more often.
    fn is_in_swarm(&self, production: &Production) -> bool {
        const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
        let mixed = (self.swarm ^ u64::from(production.id)).wrapping_mul(GOLDEN_RATIO);
        (mixed ^ mixed >> 32).wrapping_mul(GOLDEN_RATIO) >> 62 != 0
    }

    fn template(&mut self, template: &Template, role: Role) -> Level {
        let (facts, bindings) = (self.facts, self.bindings.mark());
        let mut expansion = Expansion {
            expression_start: (role == Role::Expression).then_some(self.text.len()),
            outer_scopes: self.scopes.len(),
            locals: [None; LOCALS],
            captures: Default::default(),
        };
        for &local in &template.shadows {
            if self.dice.percent(40) {
                expansion.locals[local] = self.bindings.hide_variable(&mut self.dice);
            }
        }
        let level = self.sequence(&template.body, &mut expansion);
        for name in template.shadows.iter().filter_map(|&local| expansion.locals[local]) {
            self.bindings.reveal(name);
        }
        self.scopes.truncate(expansion.outer_scopes);
        self.facts = facts;
        if role != Role::Declaration {
            self.bindings.forget_since(bindings);
        }
        if role == Role::Expression { level } else { Level::Member }
    }

    fn sequence(&mut self, sequence: &Sequence, expansion: &mut Expansion) -> Level {
        let levels = sequence.nodes.iter().map(|node| self.node(node, expansion));
        levels.fold(Level::Member, Level::max)
    }

    fn node(&mut self, node: &Node, expansion: &mut Expansion) -> Level {
        match *node {
            Node::Text { ref text, level, shallowest } => {
                self.text.push_str(text);
                self.leave_scopes(shallowest, expansion);
                return level;
            }
            Node::Hole(ref hole) => {
                // What a declaration exposes must end with the bracket around it.
                if hole.depth > 0 {
                    self.enter_scope(hole.depth);
                }
                let level = self.hole(hole, expansion);
                if hole.is_outermost {
                    return level;
                }
            }
            Node::Choice { ref alternatives, capture } => {
                let start = self.text.len();
                let alternative = self.draw_alternative(alternatives);
                let level = self.sequence(alternative, expansion);
                if let Some(capture) = capture {
                    expansion.captures[capture] = (start..self.text.len(), Level::Member);
                }
                return level;
            }
            Node::Local(local) => {
                let name = self.local(local, expansion);
                self.bindings.write_name(name, &mut self.text);
            }
            Node::Expose { kind, local, depth } => {
                self.enter_scope(depth);
                let name = self.local(local, expansion);
                self.bindings.expose(name, kind);
            }
            Node::Enter { transition, depth } => {
                self.enter_scope(depth);
                self.facts = transition.apply(self.facts);
            }
        }
        Level::Member
    }

    fn hole(&mut self, hole: &Hole, expansion: &mut Expansion) -> Level {
        let start = self.text.len();
        let level = self.fill(&hole.source, expansion);
        let (before, written) = self.text.split_at(start);
        let needs_parentheses = level > Level::Member
            && (level > hole.allowed
                || expansion.expression_start != Some(start)
                    && (level > precedence::allowed_after(before)
                        || precedence::is_misread_after(before, written)));
        if let Some(capture) = hole.capture {
            let shift = usize::from(needs_parentheses);
            expansion.captures[capture] = (start + shift..self.text.len() + shift, level);
        }
        if !needs_parentheses {
            return level;
        }
        self.text.insert(start, '(');
        self.text.push(')');
        Level::Member
    }

    fn fill(&mut self, source: &Source, expansion: &mut Expansion) -> Level {
        match *source {
            Source::Rule(rule) => self.rule(&GRAMMAR[rule]),
            Source::Applied { rule, ref argument } => {
                let start = self.text.len();
                let outer_start = expansion.expression_start.replace(start);
                let level = self.sequence(argument, expansion);
                expansion.expression_start = outer_start;
                self.arguments.push((self.text.split_off(start), level));
                let level = self.rule(&GRAMMAR[rule]);
                self.arguments.pop();
                level
            }
            Source::Argument => {
                let (text, level) = self.arguments.last().expect("the rule has an argument");
                self.text.push_str(text);
                *level
            }
            Source::Binding(kind) => {
                let name = self.bindings.pick(kind, &mut self.dice);
                self.bindings.write_name(name.expect("one of this kind is needed"), &mut self.text);
                Level::Member
            }
            Source::Capture(capture) => {
                let (range, level) = expansion.captures[capture].clone();
                self.text.extend_from_within(range);
                level
            }
        }
    }

    fn draw_alternative<'a>(&mut self, alternatives: &'a [Sequence]) -> &'a Sequence {
        let facts = self.facts | self.bindings.kinds();
        let draws = (0..DRAWS).map(|_| &alternatives[self.dice.below(alternatives.len())]);
        let allowed = draws.chain(alternatives).find(|each| each.is_allowed(facts));
        allowed.unwrap_or_else(|| panic!("none of {alternatives:?} is allowed"))
    }

    fn local(&mut self, local: usize, expansion: &mut Expansion) -> Name {
        *expansion.locals[local].get_or_insert_with(|| self.bindings.fresh_name())
    }

    fn enter_scope(&mut self, depth: u8) {
        self.scopes.push(Scope { depth, bindings: self.bindings.mark(), facts: self.facts });
    }

    fn leave_scopes(&mut self, depth: u8, expansion: &Expansion) {
        while self.scopes.len() > expansion.outer_scopes
            && let Some(scope) = self.scopes.pop_if(|scope| scope.depth > depth)
        {
            self.bindings.forget_since(scope.bindings);
            self.facts = scope.facts;
        }
    }
}
