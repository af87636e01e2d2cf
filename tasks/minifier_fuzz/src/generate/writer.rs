//! Expands rules into text.

use enumset::EnumSet;

use super::bindings::{Bindings, Name};
use super::facts::{Facts, Place};
use super::focus::{Focus, UNREACHABLE};
use super::grammar::precedence::Level;
use super::grammar::template::{Hole, LOCALS, Node, Sequence, Source, Text};
use super::grammar::{Grammar, Location, Production, Role, Rule};
use super::primitives;
use super::random::Random;
use crate::assumption::Assumptions;

/// The chance in percent that a recursive rule takes its fallback, by how deeply it is nested.
const FALLBACK_CHANCE: [usize; 5] = [0, 45, 72, 88, 100];
/// Random draws before a choice settles for the next one that is allowed.
const DRAWS: usize = 12;
/// The share of choices that head for the rule in focus. The others vary the way there.
const STEERED_PERCENT: usize = 75;
/// Far above any program that is meant. Rules that each use the next one twice soon get here.
pub const MAX_BYTES: usize = 1 << 20;

pub struct Writer<'g> {
    pub text: String,
    pub random: Random,
    pub bindings: Bindings,
    pub places: EnumSet<Place>,
    /// The assumptions that the text may break.
    pub breakable: Assumptions,
    /// Recursive rules take their fallbacks once the text is this long.
    pub length_limit: usize,
    pub needs_spy: bool,
    /// The last number used to tell one logged effect from another.
    pub last_id: u32,
    /// The rule to head for. It is taken away once it has been written.
    pub focus: Option<&'g Focus>,
    /// A rule or production that could not be written where it was needed. The text is unusable.
    pub dead_end: Option<&'g Location>,
    /// The production at which the text passed [`MAX_BYTES`]. The text is unusable.
    pub overflow: Option<&'g Location>,
    /// How many holes were filled. Each counts as a byte, since a rule may write nothing.
    holes: usize,
    grammar: &'g Grammar,
    /// Decides which productions this seed leaves out.
    omissions: u64,
    expression_nesting: usize,
    statement_nesting: usize,
    scopes: Vec<Scope>,
    /// The arguments of the rules that are being written, innermost last.
    arguments: Vec<Vec<(String, Filling)>>,
    /// Where the latest hole or capture starts. The text before it must not change.
    fixed_length: usize,
    #[cfg(test)]
    pub used: Vec<u64>,
}

/// What to restore when a template leaves a bracket.
struct Scope {
    depth: usize,
    bindings: usize,
    places: EnumSet<Place>,
}

/// What a hole needs to know of the text that fills it.
#[derive(Clone, Copy)]
struct Filling {
    level: Level,
    is_expression: bool,
}

impl Filling {
    fn expression(level: Level) -> Self {
        Self { level, is_expression: true }
    }
}

/// One use of a production.
struct Expansion<'g> {
    location: &'g Location,
    outer_scopes: usize,
    locals: [Option<Name>; LOCALS],
    /// The number of each capture, with its text, latest last.
    captures: Vec<(usize, String, Filling)>,
}

impl<'g> Writer<'g> {
    pub fn new(grammar: &'g Grammar, mut random: Random) -> Self {
        Self {
            text: String::with_capacity(1024),
            omissions: random.bits(),
            random,
            bindings: Bindings::default(),
            places: EnumSet::empty(),
            breakable: Assumptions::empty(),
            length_limit: usize::MAX,
            needs_spy: false,
            last_id: 0,
            focus: None,
            dead_end: None,
            overflow: None,
            holes: 0,
            grammar,
            expression_nesting: 0,
            statement_nesting: 0,
            scopes: Vec::new(),
            arguments: Vec::new(),
            fixed_length: 0,
            #[cfg(test)]
            used: Vec::new(),
        }
    }

    /// Appends a production of the rule with this name.
    pub fn write(&mut self, rule: &str) {
        self.fixed_length = self.text.len();
        self.rule(self.grammar.find(rule).expect("the built-in grammar has this rule"));
    }

    /// Appends a production of a rule whose one parameter takes statements.
    pub fn write_around(&mut self, rule: &str, statements: String) {
        self.arguments
            .push(vec![(statements, Filling { level: Level::Loose, is_expression: false })]);
        self.write(rule);
        self.arguments.pop();
    }

    /// [`Self::fragment`] for a rule with parameters. No expression among them may need parentheses.
    pub fn fragment_with(&mut self, rule: &str, arguments: &[&str]) -> String {
        let filling = Filling { level: Level::Member, is_expression: false };
        self.arguments.push(arguments.iter().map(|it| ((*it).to_owned(), filling)).collect());
        let text = self.fragment(rule);
        self.arguments.pop();
        text
    }

    /// A production of the rule with this name, apart from the text.
    pub fn fragment(&mut self, rule: &str) -> String {
        let start = self.text.len();
        self.write(rule);
        self.text.split_off(start)
    }

    fn facts(&self) -> Facts {
        let has_room = self.text.len() <= self.length_limit;
        let places = if has_room { self.places | Place::Room } else { self.places };
        Facts { kinds: self.bindings.kinds(), places, breakable: self.breakable }
    }

    fn rule(&mut self, index: usize) -> Level {
        let rule = &self.grammar.rules[index];
        if self.focus.take_if(|focus| focus.rule == index).is_some() {
            // The rule in focus gets the room that a unit of its own would have.
            self.length_limit = self.length_limit.max(self.text.len() + 120);
            return self.any_production(rule);
        }
        let Some(fallback) = &rule.fallback else { return self.any_production(rule) };
        let chance = FALLBACK_CHANCE[*self.nesting(rule.role)];
        if self.text.len() > self.length_limit || self.random.percent(chance) {
            return self.production(fallback, rule.role);
        }
        *self.nesting(rule.role) += 1;
        let level = self.any_production(rule);
        *self.nesting(rule.role) -= 1;
        level
    }

    fn nesting(&mut self, role: Role) -> &mut usize {
        match role {
            Role::Expression | Role::Fragment => &mut self.expression_nesting,
            Role::Statement | Role::Declaration => &mut self.statement_nesting,
        }
    }

    fn any_production(&mut self, rule: &'g Rule) -> Level {
        let (indices, omissions) = (&rule.weighted_indices, self.omissions);
        let production = |draw: usize| &rule.productions[indices[draw]];
        let is_preferred = |draw| !is_omitted(production(draw), omissions);
        match self.draw(indices.len(), |draw| &production(draw).template.body, is_preferred) {
            Some(draw) => self.production(production(draw), rule.role),
            None => self.give_up(&rule.location),
        }
    }

    /// The number of one of `count` options that is allowed here.
    fn draw(
        &mut self,
        count: usize,
        option: impl Fn(usize) -> &'g Sequence,
        is_preferred: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let facts = self.facts();
        let is_allowed = |draw: &usize| option(*draw).is_allowed(facts);
        let start = self.random.below(count);
        let mut allowed = (start..count).chain(0..start).filter(is_allowed);
        if let Some(focus) = self.focus.filter(|_| self.random.percent(STEERED_PERCENT)) {
            let distances = allowed.clone().map(|draw| (focus.distance(option(draw)), draw));
            let distances: Vec<_> = distances.collect();
            let nearest = distances.iter().min().filter(|(it, _)| *it != UNREACHABLE);
            if let Some((nearest, _)) = nearest {
                let ways: Vec<_> = distances.iter().filter(|(it, _)| it == nearest).collect();
                return Some(self.random.pick(&ways).1);
            }
        }
        let redraws = (0..DRAWS).map(|_| self.random.below(count));
        let mut draws = [start].into_iter().chain(redraws);
        draws.find(|draw| is_allowed(draw) && is_preferred(*draw)).or_else(|| allowed.next())
    }

    fn give_up(&mut self, location: &'g Location) -> Level {
        self.dead_end.get_or_insert(location);
        Level::Member
    }

    fn production(&mut self, production: &'g Production, role: Role) -> Level {
        #[cfg(test)]
        self.used.push(production.id);
        let template = &production.template;
        let (places, bindings) = (self.places, self.bindings.mark());
        let mut expansion = Expansion {
            location: &production.location,
            outer_scopes: self.scopes.len(),
            locals: [None; LOCALS],
            captures: Vec::new(),
        };
        for &local in &template.shadows {
            if self.random.percent(40) {
                expansion.locals[local] = self.bindings.hide_variable(&mut self.random);
            }
        }
        let level = self.sequence(&template.body, &mut expansion);
        for name in template.shadows.iter().filter_map(|&local| expansion.locals[local]) {
            self.bindings.reveal(name);
        }
        self.scopes.truncate(expansion.outer_scopes);
        self.places = places;
        if role != Role::Declaration {
            self.bindings.forget_since(bindings);
        }
        level
    }

    fn sequence(&mut self, sequence: &'g Sequence, expansion: &mut Expansion<'g>) -> Level {
        let levels = sequence.nodes.iter().map(|node| self.node(node, expansion));
        levels.fold(Level::Member, Level::max)
    }

    fn node(&mut self, node: &'g Node, expansion: &mut Expansion<'g>) -> Level {
        match *node {
            Node::Text(ref text) => {
                self.append(text);
                self.leave_scopes(text.shallowest, expansion);
                return text.level;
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
                return self.choice(alternatives, capture, expansion);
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
                self.places = transition.apply(self.places);
            }
        }
        Level::Member
    }

    /// Leaves out the spare spaces around an empty alternative.
    fn append(&mut self, text: &Text) {
        let mut appended = text.text.as_str();
        if !text.is_verbatim && self.text.ends_with([' ', '\n', '(', '[']) {
            appended = appended.trim_start_matches(' ');
            let is_spare = self.text.ends_with(' ') && appended.starts_with([';', ',', ')', ']']);
            if is_spare && self.text.len() > self.fixed_length {
                self.text.pop();
            }
        }
        self.text.push_str(appended);
    }

    fn choice(
        &mut self,
        alternatives: &'g [Sequence],
        capture: Option<usize>,
        expansion: &mut Expansion<'g>,
    ) -> Level {
        let Some(draw) = self.draw(alternatives.len(), |draw| &alternatives[draw], |_| true) else {
            return self.give_up(expansion.location);
        };
        let Some(capture) = capture else { return self.sequence(&alternatives[draw], expansion) };
        let start = self.start();
        let level = self.sequence(&alternatives[draw], expansion);
        let filling = Filling { level, is_expression: false };
        expansion.captures.push((capture, self.text[start..].to_owned(), filling));
        level
    }

    fn start(&mut self) -> usize {
        self.fixed_length = self.text.len();
        self.text.len()
    }

    fn hole(&mut self, hole: &'g Hole, expansion: &mut Expansion<'g>) -> Level {
        self.holes += 1;
        if self.overflow.is_some() || self.holes + self.text.len() > MAX_BYTES {
            self.overflow.get_or_insert(expansion.location);
            return self.give_up(expansion.location);
        }
        let start = self.start();
        let filling = self.fill(&hole.source, expansion);
        let written = &self.text[start..];
        if let Some(capture) = hole.capture {
            expansion.captures.push((capture, written.to_owned(), filling));
        }
        if !filling.is_expression
            || !hole.slot.needs_parentheses(written.trim_start(), filling.level)
        {
            return filling.level;
        }
        self.text.insert(start, '(');
        self.text.push(')');
        Level::Member
    }

    fn fill(&mut self, source: &'g Source, expansion: &mut Expansion<'g>) -> Filling {
        let copied = match *source {
            Source::Rule { rule, ref arguments } => {
                if !arguments.is_empty() {
                    self.push_arguments(rule, arguments, expansion);
                }
                let level = self.rule(rule);
                self.arguments.truncate(self.arguments.len() - usize::from(!arguments.is_empty()));
                let is_expression = self.grammar.rules[rule].role == Role::Expression;
                return Filling { level, is_expression };
            }
            Source::Primitive(it) => return Filling::expression(primitives::write(it, self)),
            Source::Binding(kind) => match self.bindings.pick(kind, &mut self.random) {
                Some(name) => {
                    self.bindings.write_name(name, &mut self.text);
                    return Filling::expression(Level::Member);
                }
                None => None,
            },
            Source::Argument(index) => self.arguments.last().map(|it| (&it[index].0, it[index].1)),
            Source::Capture(capture) => {
                let latest = expansion.captures.iter().rfind(|(number, ..)| *number == capture);
                latest.map(|(_, text, filling)| (text, *filling))
            }
        };
        let Some((text, filling)) = copied else {
            return Filling::expression(self.give_up(expansion.location));
        };
        self.text.push_str(text);
        filling
    }

    /// An argument sees what those before it expose, and the rule itself does not.
    fn push_arguments(
        &mut self,
        rule: usize,
        arguments: &'g [Sequence],
        expansion: &mut Expansion<'g>,
    ) {
        let (places, bindings, scopes) = (self.places, self.bindings.mark(), self.scopes.len());
        let mut written = Vec::new();
        for (argument, parameter) in arguments.iter().zip(&self.grammar.rules[rule].parameters) {
            let start = self.start();
            let level = self.sequence(argument, expansion);
            let filling = Filling { level, is_expression: parameter.is_expression };
            written.push((self.text.split_off(start), filling));
            self.scopes.truncate(scopes);
            (self.fixed_length, self.places) = (start, places);
        }
        self.bindings.forget_since(bindings);
        self.arguments.push(written);
    }

    fn local(&mut self, local: usize, expansion: &mut Expansion) -> Name {
        *expansion.locals[local].get_or_insert_with(|| self.bindings.fresh_name())
    }

    fn enter_scope(&mut self, depth: usize) {
        self.scopes.push(Scope { depth, bindings: self.bindings.mark(), places: self.places });
    }

    fn leave_scopes(&mut self, depth: usize, expansion: &Expansion) {
        while self.scopes.len() > expansion.outer_scopes
            && let Some(scope) = self.scopes.pop_if(|scope| scope.depth > depth)
        {
            self.bindings.forget_since(scope.bindings);
            self.places = scope.places;
        }
    }
}

/// Each seed leaves out a quarter of the productions, so that the rest meet more often.
fn is_omitted(production: &Production, omissions: u64) -> bool {
    const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;
    let mixed = (omissions ^ production.id).wrapping_mul(GOLDEN_RATIO);
    (mixed ^ mixed >> 32).wrapping_mul(GOLDEN_RATIO) >> 62 == 0
}
