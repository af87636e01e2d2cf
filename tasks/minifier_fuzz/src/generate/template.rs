//! The tree that productions are written in, and the parser that builds it from a template.
//!
//! A template is JavaScript with these additions:
//!
//! | Syntax | Meaning |
//! |---|---|
//! | `«a¦b¦»` | one of the alternatives |
//! | `@rule` | a production of that rule, in parentheses if it needs them |
//! | `@rule‹template›`, `@it` | the same, with an expression that the rule's templates call `@it` |
//! | `@$kind` | a binding of that [`BindingKind`] from the enclosing scopes |
//! | `:1` after any of those, then `@1` | the same text again; a capture made inside `‹›` ends there |
//! | `@A` | a new name, the same one throughout the template |
//! | `@~A` | the same, but it may shadow a variable, which holes cannot read until `@+` |
//! | `@+kind:A` | holes may use `A` from here to the end of the enclosing bracket |
//! | `@!construct` | a [`Transition`], from here to the end of the enclosing bracket |
//! | `@?fact`, `@?!fact` | the template or alternative needs this fact, or its absence |
//!
//! The last three print nothing, and swallow one space. A line break counts as one space, or as
//! nothing after `¦`.

use super::facts::{BindingKind, Facts, Transition};
use super::precedence::{self, Level};

pub const LOCALS: usize = 8;
pub const CAPTURES: usize = 6;

#[derive(Debug, Default)]
pub struct Template {
    pub body: Sequence,
    /// The locals that may shadow a variable.
    pub shadows: Vec<usize>,
}

#[derive(Debug, Default)]
pub struct Sequence {
    pub nodes: Vec<Node>,
    needed: Facts,
    forbidden: Facts,
}

#[derive(Debug)]
pub enum Node {
    /// `shallowest` is the lowest bracket depth that the text reaches.
    Text {
        text: String,
        level: Level,
        shallowest: u8,
    },
    Hole(Hole),
    Choice {
        alternatives: Vec<Sequence>,
        capture: Option<usize>,
    },
    Local(usize),
    Expose {
        kind: BindingKind,
        local: usize,
        depth: u8,
    },
    Enter {
        transition: Transition,
        depth: u8,
    },
}

#[derive(Debug)]
pub struct Hole {
    pub source: Source,
    pub capture: Option<usize>,
    pub depth: u8,
    /// Whether the hole is outside every bracket of its expression.
    pub is_outermost: bool,
    /// The loosest expression that may come before what follows the hole.
    pub allowed: Level,
}

/// What fills a hole.
#[derive(Debug)]
pub enum Source {
    Rule(usize),
    Applied { rule: usize, argument: Sequence },
    Argument,
    Binding(BindingKind),
    Capture(usize),
}

impl Sequence {
    pub fn is_allowed(&self, facts: Facts) -> bool {
        facts.contains(self.needed) && !facts.intersects(self.forbidden)
    }

    /// Tells each hole what may come before the text that follows it.
    fn limit_holes(&mut self, mut next: Level) {
        for node in self.nodes.iter_mut().rev() {
            match node {
                Node::Text { text, .. } => next = precedence::allowed_before(text),
                Node::Hole(hole) => hole.allowed = std::mem::take(&mut next),
                Node::Choice { alternatives, .. } => {
                    alternatives.iter_mut().for_each(|each| each.limit_holes(next));
                    next = Level::Member;
                }
                Node::Local(_) => next = Level::Member,
                Node::Expose { .. } | Node::Enter { .. } => {}
            }
        }
    }
}

/// Parses a template. `find_rule` gives the index of a rule by name.
pub fn parse(text: &str, find_rule: &dyn Fn(&str) -> Option<usize>) -> Result<Template, String> {
    let text = text.lines().map(str::trim_start).collect::<Vec<_>>().join("\n");
    let text = text.replace("¦\n", "¦").replace('\n', " ");
    let mut parser =
        Parser { rest: &text, open: Vec::new(), base: 0, shadows: Vec::new(), find_rule };
    let mut body = parser.sequence()?;
    if !parser.rest.is_empty() {
        return Err(format!("no choice is open at `{}`", parser.rest));
    }
    body.limit_holes(Level::Loose);
    Ok(Template { body, shadows: parser.shadows })
}

struct Parser<'a> {
    rest: &'a str,
    /// The brackets and quotes that are open.
    open: Vec<char>,
    /// How many of those were open where the current expression began.
    base: usize,
    shadows: Vec<usize>,
    find_rule: &'a dyn Fn(&str) -> Option<usize>,
}

impl<'a> Parser<'a> {
    fn sequence(&mut self) -> Result<Sequence, String> {
        let depth = self.depth();
        let mut sequence = Sequence::default();
        while !self.rest.is_empty() && !self.rest.starts_with(['¦', '»', '›']) {
            if self.eat("«") {
                let alternatives = self.alternatives()?;
                let needs = alternatives.iter().map(|alternative| alternative.needed);
                sequence.needed = sequence.needed | needs.reduce(Facts::common).unwrap_or_default();
                sequence.nodes.push(Node::Choice { alternatives, capture: self.capture() });
            } else if self.eat("@?") {
                let facts =
                    if self.eat("!") { &mut sequence.forbidden } else { &mut sequence.needed };
                let name = self.word();
                *facts = *facts | Facts::named(name).ok_or(format!("no fact `{name}`"))?;
                self.eat(" ");
            } else if self.eat("@") {
                let node = self.marker()?;
                if let Node::Hole(Hole { source, .. }) = &node {
                    match source {
                        Source::Binding(kind) => sequence.needed = sequence.needed | *kind,
                        Source::Applied { argument, .. } => {
                            sequence.needed = sequence.needed | argument.needed;
                        }
                        _ => {}
                    }
                }
                sequence.nodes.push(node);
            } else {
                sequence.nodes.push(self.text());
            }
        }
        if self.depth() == depth { Ok(sequence) } else { Err("unbalanced brackets".to_owned()) }
    }

    fn alternatives(&mut self) -> Result<Vec<Sequence>, String> {
        let mut alternatives = vec![self.sequence()?];
        while self.eat("¦") {
            alternatives.push(self.sequence()?);
        }
        if !self.eat("»") {
            return Err("unclosed choice".to_owned());
        }
        Ok(alternatives)
    }

    /// Whatever follows an `@`.
    fn marker(&mut self) -> Result<Node, String> {
        let depth = self.depth();
        if self.eat("!") {
            let name = self.word();
            let transition = Transition::named(name).ok_or(format!("no construct `{name}`"))?;
            self.eat(" ");
            return Ok(Node::Enter { transition, depth });
        }
        if self.eat("+") {
            let kind = self.kind()?;
            self.eat(":");
            let local = self.index(b'A', LOCALS).ok_or("no local to expose")?;
            self.eat(" ");
            return Ok(Node::Expose { kind, local, depth });
        }
        let may_shadow = self.eat("~");
        if let Some(local) = self.index(b'A', LOCALS) {
            if may_shadow && !self.shadows.contains(&local) {
                self.shadows.push(local);
            }
            return Ok(Node::Local(local));
        }
        let source = if self.eat("$") {
            Source::Binding(self.kind()?)
        } else if let Some(capture) = self.index(b'1', CAPTURES) {
            Source::Capture(capture)
        } else {
            self.rule()?
        };
        let is_outermost = self.open.len() == self.base;
        let capture = self.capture();
        Ok(Node::Hole(Hole { source, capture, depth, is_outermost, allowed: Level::Member }))
    }

    fn rule(&mut self) -> Result<Source, String> {
        let name = self.word();
        if name == "it" {
            return Ok(Source::Argument);
        }
        let rule = (self.find_rule)(name).ok_or_else(|| format!("no rule `{name}`"))?;
        if !self.eat("‹") {
            return Ok(Source::Rule(rule));
        }
        let outer_base = std::mem::replace(&mut self.base, self.open.len());
        let mut argument = self.sequence()?;
        self.base = outer_base;
        argument.limit_holes(Level::Loose);
        if !self.eat("›") {
            return Err("unclosed argument".to_owned());
        }
        Ok(Source::Applied { rule, argument })
    }

    fn text(&mut self) -> Node {
        let end = self.rest.find(['@', '«', '¦', '»', '›']).unwrap_or(self.rest.len());
        let (text, rest) = self.rest.split_at(end);
        self.rest = rest;
        let is_number = text.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit());
        let mut level =
            if is_number && self.open.len() == self.base { Level::Operand } else { Level::Member };
        let mut shallowest = self.depth();
        let mut characters = text.chars().peekable();
        while let Some(character) = characters.next() {
            match (self.open[self.base.min(self.open.len())..].last(), character) {
                (_, '\\') => _ = characters.next(),
                (Some(&quote @ ('\'' | '"' | '`')), _) if quote == character => _ = self.open.pop(),
                (Some('`'), '$') if characters.next_if_eq(&'{').is_some() => self.open.push('{'),
                (Some('\'' | '"' | '`'), _) => {}
                (None, '{') => {
                    level = Level::Loose;
                    self.open.push(character);
                }
                (_, '(' | '[' | '{' | '\'' | '"' | '`') => self.open.push(character),
                (_, ')' | ']' | '}') => _ = self.open.pop(),
                (None, '?') => level = level.max(Level::Operand),
                (None, ' ' | '+' | '-' | '!' | '~' | '/') => level = Level::Loose,
                _ => {}
            }
            shallowest = shallowest.min(self.depth());
        }
        Node::Text { text: text.to_owned(), level, shallowest }
    }

    fn depth(&self) -> u8 {
        self.open.len() as u8
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> &'a str {
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
        let word = &self.rest[..self.rest.len() - rest.len()];
        self.rest = rest;
        word
    }

    fn kind(&mut self) -> Result<BindingKind, String> {
        let name = self.word();
        name.parse().map_err(|_| format!("no kind `{name}`"))
    }

    /// Reads one of the `count` characters from `first` on.
    fn index(&mut self, first: u8, count: usize) -> Option<usize> {
        let index = usize::from(self.rest.bytes().next()?.checked_sub(first)?);
        (index < count).then(|| {
            self.rest = &self.rest[1..];
            index
        })
    }

    fn capture(&mut self) -> Option<usize> {
        let is_capture = matches!(self.rest.as_bytes(), [b':', b'1'..=b'9', ..]);
        (is_capture && self.eat(":")).then(|| self.index(b'1', CAPTURES))?
    }
}
