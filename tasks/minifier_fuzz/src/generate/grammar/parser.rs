//! Reads the text of one production into a [`Template`], and checks its brackets and captures.

use super::Parameter;
use super::precedence::{Edges, Level, Slot};
use super::template::{CAPTURES, Hole, LOCALS, Node, Sequence, Source, Template, Text};
use super::tokens::Brackets;
use crate::generate::facts::{BindingKind, Facts, Transition};

const OPENERS: [&str; 3] = ["@", "<:", "(:"];
const CLOSERS: [&str; 3] = ["::", ":>", ":)"];

type Parsed<T> = Result<T, String>;

/// `find_rule` gives the index of a rule by name. An error comes with its line.
pub fn parse(
    text: &str,
    line: usize,
    parameters: &[Parameter],
    find_rule: &dyn Fn(&str) -> Option<usize>,
) -> Result<Template, (usize, String)> {
    let mut parser = Parser {
        rest: text,
        line,
        brackets: Brackets::default(),
        captured: [false; CAPTURES],
        exposed: Vec::new(),
        written: [false; LOCALS],
        shadows: Vec::new(),
        parameters,
        find_rule,
    };
    parser.template().map_err(|cause| (parser.line, cause))
}

struct Parser<'a> {
    rest: &'a str,
    line: usize,
    brackets: Brackets,
    /// The captures that are set on every path to this point.
    captured: [bool; CAPTURES],
    /// The kinds that the production itself has put in scope, each with its bracket depth.
    exposed: Vec<(BindingKind, usize)>,
    written: [bool; LOCALS],
    shadows: Vec<usize>,
    parameters: &'a [Parameter],
    find_rule: &'a dyn Fn(&str) -> Option<usize>,
}

impl<'a> Parser<'a> {
    fn template(&mut self) -> Parsed<Template> {
        let body = self.sequence()?;
        if !self.rest.is_empty() {
            return Err(format!("`{}` has no `<:` or `(:` before it", &self.rest[..2]));
        }
        if let Some(local) = self.first_unwritten(&body) {
            return Err(format!(
                "`@{}` is exposed but never written",
                (b'A' + local as u8) as char
            ));
        }
        Ok(Template { body, shadows: std::mem::take(&mut self.shadows) })
    }

    fn first_unwritten(&self, sequence: &Sequence) -> Option<usize> {
        sequence.nodes.iter().find_map(|node| match node {
            Node::Expose { local, .. } => Some(*local).filter(|local| !self.written[*local]),
            Node::Choice { alternatives, .. } => {
                alternatives.iter().find_map(|each| self.first_unwritten(each))
            }
            _ => None,
        })
    }

    fn sequence(&mut self) -> Parsed<Sequence> {
        let (depth, exposed) = (self.brackets.depth(), self.exposed.len());
        let mut sequence = Sequence::default();
        self.skip_space();
        while !self.is_at_end() {
            if self.eat("@?") {
                self.condition(&mut sequence)?;
                continue;
            }
            let node = if self.eat("<:") {
                self.choice(&mut sequence.needed)?
            } else if self.eat("@") {
                self.marker(&mut sequence.needed)?
            } else {
                self.text(depth)?
            };
            sequence.nodes.push(node);
        }
        if let Some(open) = self.brackets.innermost().filter(|_| self.brackets.depth() > depth) {
            return Err(format!("`{open}` is not closed"));
        }
        self.skip_space();
        self.exposed.truncate(exposed);
        Ok(sequence)
    }

    fn is_at_end(&self) -> bool {
        let rest = self.rest.trim_start();
        rest.is_empty() || CLOSERS.iter().any(|closer| rest.starts_with(closer))
    }

    fn condition(&mut self, sequence: &mut Sequence) -> Parsed<()> {
        let facts = if self.eat("!") { &mut sequence.forbidden } else { &mut sequence.needed };
        let name = self.word();
        *facts = facts.union(Facts::named(name).ok_or_else(|| format!("no fact `{name}`"))?);
        self.skip_space();
        Ok(())
    }

    fn choice(&mut self, needed: &mut Facts) -> Parsed<Node> {
        let (line, captured_before) = (self.line, self.captured);
        let (mut alternatives, mut captured_by_all) = (Vec::new(), [true; CAPTURES]);
        while alternatives.is_empty() || self.eat("::") {
            self.captured = captured_before;
            alternatives.push(self.sequence()?);
            captured_by_all.iter_mut().zip(self.captured).for_each(|(all, one)| *all &= one);
        }
        self.captured = captured_by_all;
        self.close("<:", ":>", line)?;
        let needs = alternatives.iter().map(|alternative| alternative.needed);
        *needed = needed.union(needs.reduce(Facts::intersection).unwrap_or_default());
        Ok(Node::Choice { alternatives, capture: self.capture() })
    }

    fn close(&mut self, opener: &str, closer: &str, line: usize) -> Parsed<()> {
        if self.eat(closer) {
            return Ok(());
        }
        self.line = line;
        Err(format!("`{opener}` has no `{closer}`"))
    }

    /// Whatever follows an `@`.
    fn marker(&mut self, needed: &mut Facts) -> Parsed<Node> {
        let depth = self.brackets.depth();
        if let Some(character) = self.escape()? {
            return Ok(Node::Text(Text {
                text: character.to_string(),
                level: Level::Member,
                edges: Edges::EMPTY,
                shallowest: depth,
                is_verbatim: true,
            }));
        }
        if self.eat("!") {
            let name = self.word();
            let transition =
                Transition::named(name).ok_or_else(|| format!("no construct `{name}`"))?;
            self.skip_space();
            return Ok(Node::Enter { transition, depth });
        }
        if self.eat("+") {
            let kind = self.kind()?;
            let local = self.eat(":").then(|| self.index(b'A', LOCALS)).flatten();
            let local = local.ok_or("`@+` takes a kind and a name, as in `@+var:A`")?;
            self.exposed.push((kind, depth));
            return Ok(Node::Expose { kind, local, depth });
        }
        let may_shadow = self.eat("~");
        if let Some(local) = self.index(b'A', LOCALS) {
            if may_shadow && !self.shadows.contains(&local) {
                self.shadows.push(local);
            }
            self.written[local] = true;
            return Ok(Node::Local(local));
        }
        if may_shadow {
            return Err("`@~` takes a name, as in `@~A`".to_owned());
        }
        let line = self.line;
        let source = self.source(needed)?;
        let is_outermost = self.brackets.innermost().is_none();
        let capture = self.capture();
        Ok(Node::Hole(Hole { source, capture, depth, is_outermost, slot: Slot::OPEN, line }))
    }

    fn escape(&mut self) -> Parsed<Option<char>> {
        if self.eat("u{") {
            let (digits, rest) = self.rest.split_once('}').unwrap_or_default();
            let character = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32);
            self.rest = rest;
            return Ok(Some(character.ok_or("`@u{` takes a code point, as in `@u{e9}`")?));
        }
        let escapes = [("_", ' '), ("/", '\n'), ("@", '@')];
        Ok(escapes.into_iter().find(|(name, _)| self.eat(name)).map(|(_, character)| character))
    }

    fn source(&mut self, needed: &mut Facts) -> Parsed<Source> {
        if self.eat("$") {
            let kind = self.kind()?;
            if self.exposed.iter().all(|(exposed, _)| *exposed != kind) {
                needed.kinds |= kind;
            }
            return Ok(Source::Binding(kind));
        }
        if let Some(capture) = self.index(b'1', CAPTURES) {
            if !self.captured[capture] {
                return Err(format!("`@{0}` can be reached without a `:{0}`", capture + 1));
            }
            return Ok(Source::Capture(capture));
        }
        let name = self.word();
        if let Some(index) = self.parameters.iter().position(|parameter| parameter.name == name) {
            return Ok(Source::Argument(index));
        }
        if let Ok(primitive) = name.parse() {
            return Ok(Source::Primitive(primitive));
        }
        let rule = (self.find_rule)(name).ok_or_else(|| match name {
            "" => "`@` has no name after it; write `@@` for the character".to_owned(),
            _ => format!("no rule `{name}`"),
        })?;
        let arguments = if self.eat("(:") { self.arguments()? } else { Vec::new() };
        *needed = arguments.iter().fold(*needed, |needed, each| needed.union(each.needed));
        Ok(Source::Rule { rule, arguments })
    }

    fn arguments(&mut self) -> Parsed<Vec<Sequence>> {
        let (line, depth) = (self.line, self.brackets.depth());
        let outer_base = std::mem::replace(&mut self.brackets.base, depth);
        let mut arguments = vec![self.sequence()?];
        while self.eat("::") {
            arguments.push(self.sequence()?);
        }
        self.brackets.base = outer_base;
        self.close("(:", ":)", line)?;
        Ok(arguments)
    }

    /// JavaScript, up to the next marker or the end of the line.
    fn text(&mut self, outer: usize) -> Parsed<Node> {
        let starts_line = self.rest.starts_with('\n');
        if starts_line {
            self.skip_space();
        } else if self.rest.starts_with("(:") {
            return Err("`(:` must follow the name of a rule".to_owned());
        }
        let is_marker = |at: &usize| {
            let rest = &self.rest[*at..];
            rest.starts_with('\n') || OPENERS.iter().chain(&CLOSERS).any(|it| rest.starts_with(it))
        };
        let end = (0..self.rest.len()).find(is_marker).unwrap_or(self.rest.len());
        let (mut source, rest) = self.rest.split_at(end);
        self.rest = rest;
        if self.is_at_end() {
            source = source.trim_end();
        }
        let mut text = self.brackets.read(source, outer)?;
        if starts_line {
            text.text.insert(0, ' ');
        }
        self.exposed.retain(|(_, depth)| *depth <= text.shallowest);
        Ok(Node::Text(text))
    }

    fn skip_space(&mut self) {
        let rest = self.rest.trim_start();
        self.line += self.rest[..self.rest.len() - rest.len()].matches('\n').count();
        self.rest = rest;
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

    fn kind(&mut self) -> Parsed<BindingKind> {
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
        let capture = (is_capture && self.eat(":")).then(|| self.index(b'1', CAPTURES))??;
        self.captured[capture] = true;
        Some(capture)
    }
}
