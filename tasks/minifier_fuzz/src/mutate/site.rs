//! A node that a rule is asked about, and the means to offer edits there.

use std::cell::OnceCell;
use std::ops::Range;

use super::{Mutator, names};
use crate::assumption::Assumption;
use crate::case::Goal;
use crate::generate::Random;
use crate::syntax::{Flag, Node, NodeKind, Outline, Role};

/// How many nodes are asked before a rule is taken not to fit the program.
const MOST_NODES_ASKED: usize = 200;

#[derive(Debug, Clone)]
pub struct Edit {
    span: Range<usize>,
    text: String,
}

pub struct Program {
    pub outline: Outline,
    pub mutator: Mutator,
    /// A name that the program does not use.
    pub fresh_name: String,
}

impl Program {
    pub fn read(source: &str, goal: Goal, mutator: Mutator) -> Option<Self> {
        let outline = Outline::parse_valid(source, goal).ok()?;
        let fresh_name = (1..).map(|at| format!("t{at}")).find(|name| !source.contains(name))?;
        Some(Self { outline, mutator, fresh_name })
    }

    pub fn text_after(&self, Edit { span, text }: &Edit) -> String {
        let source = self.outline.source();
        [&source[..span.start], text, &source[span.end..]].concat()
    }

    pub fn after(&self, edit: &Edit) -> Option<Self> {
        Self::read(&self.text_after(edit), self.outline.goal(), self.mutator)
    }

    pub fn edits_at(&self, node: Node, rule: impl Fn(&mut Site)) -> Vec<Edit> {
        // Without its logging a program shows nothing.
        if matches!(node.text(), "console" | "console.log" | "log") {
            return Vec::new();
        }
        let (variables, twins) = Default::default();
        let mut site = Site { node, program: self, edits: Vec::new(), variables, twins };
        rule(&mut site);
        let (source, (before, after)) = (self.outline.source(), self.mutator.margins);
        site.edits.retain(|Edit { span, text }| {
            before <= span.start
                && span.end + after <= source.len()
                && source[span.clone()] != *text
        });
        site.edits
    }

    pub fn edits_at_random_node(&self, rule: impl Fn(&mut Site), random: &mut Random) -> Vec<Edit> {
        let count = self.outline.nodes().len();
        let nodes =
            (0..MOST_NODES_ASKED.min(2 * count)).map(|_| self.outline.node(random.below(count)));
        nodes.map(|node| self.edits_at(node, &rule)).find(|it| !it.is_empty()).unwrap_or_default()
    }
}

pub struct Site<'a> {
    pub node: Node<'a>,
    pub program: &'a Program,
    edits: Vec<Edit>,
    variables: OnceCell<Vec<&'a str>>,
    twins: OnceCell<Vec<Node<'a>>>,
}

impl<'a> Site<'a> {
    pub fn may_break(&self, assumption: Assumption) -> bool {
        !self.program.mutator.avoid.contains(assumption)
    }

    /// Whether any expression may take the node's place. Parentheses are left to what is in them.
    pub fn is_expression(&self) -> bool {
        let node = self.node;
        node.is(Flag::Expression)
            && node.kind() != NodeKind::Parenthesized
            && node.parent().kind() != NodeKind::Chain
    }

    /// Whether the node is an expression that is used as data, and not called or taken apart.
    pub fn is_value(&self) -> bool {
        let role = self.node.wrapped().role();
        self.is_expression()
            && !matches!(role, Role::Callee | Role::Heritage)
            && !self.node.is_log()
            && !names::is_built_in(self.node)
    }

    /// Variables in scope that hold data, the nearest first.
    pub fn variables(&self) -> &[&'a str] {
        self.variables.get_or_init(|| names::visible(self, false))
    }

    /// Spells out a template, once for each variable in scope if it has `$v`. `$e` is `part`, `$t`
    /// is a new name, and `$log` is an effect that shows in the trace.
    pub fn expand(&self, template: &str, part: &str) -> Vec<String> {
        let log = format!("console.log({})", 100 + self.node.index());
        let template = template.replace("$log", &log).replace("$t", &self.program.fresh_name);
        let variables = if template.contains("$v") { self.variables() } else { &[""] };
        let spell = |variable: &&str| {
            Vec::from_iter(template.split("$e").map(|it| it.replace("$v", variable))).join(part)
        };
        variables.iter().map(spell).collect()
    }

    pub fn edit(&mut self, span: Range<usize>, text: impl Into<String>) {
        self.edits.push(Edit { span, text: text.into() });
    }

    /// One edit that replaces each of `nodes`, which are in source order and apart.
    pub fn edit_each(&mut self, nodes: &[Node], text: impl Fn(Node) -> String) {
        let [first, ..] = nodes else { return };
        let (source, mut edited, mut copied) =
            (first.outline().source(), String::new(), first.start());
        for node in nodes {
            let Some(between) = source.get(copied..node.start()) else { return };
            edited.extend([between, &text(*node)]);
            copied = node.end();
        }
        self.edit(first.start()..copied, edited);
    }

    /// Puts the expression `text` in place of the node. Many rewrites look for one operand in two
    /// places, so another edit also puts it in place of every copy of the node.
    pub fn replace(&mut self, text: &str) {
        let node = self.node;
        self.edit(node.span(), fitted(node, text));
        let twins = self.twins.get_or_init(|| twins(node)).clone();
        if twins.len() > 1 && twins[0] == node {
            self.edit_each(&twins, |twin| fitted(twin, text));
        }
    }

    /// [`Self::replace`] for each template, in which `$e` is the node.
    pub fn replace_with_each(&mut self, templates: &[&str]) {
        let own = operand(self.node);
        for template in templates {
            self.expand(template, &own).iter().for_each(|text| self.replace(text));
        }
    }

    /// Puts any number of statements in place of `statement`.
    pub fn replace_statement(&mut self, statement: Node, text: &str) {
        let is_listed = statement.role() == Role::Statement;
        self.edit(
            statement.span(),
            if is_listed { text.to_owned() } else { format!("{{ {text} }}") },
        );
    }
}

fn twins(node: Node<'_>) -> Vec<Node<'_>> {
    let binding = |it: Node| it.binding().map(|binding| binding.id);
    let is_twin = |other: &Node| {
        other.kind() == node.kind()
            && other.text() == node.text()
            && binding(*other) == binding(node)
            && (other.is(Flag::Expression) || other.role() == Role::Target)
    };
    node.outline().nodes().filter(is_twin).collect()
}

/// `text`, with the parentheses that it may need in place of `node`.
fn fitted(node: Node, text: &str) -> String {
    use NodeKind::*;
    let is_name = text.starts_with(char::is_alphabetic) && text.chars().all(char::is_alphanumeric);
    let is_enclosed = matches!(
        (node.parent().kind(), node.role()),
        (Array | Call | New, Role::Item)
            | (If | While | DoWhile | Switch, Role::Test)
            | (Declarator | Assignment | Return | Parenthesized | Property | Default, Role::Value)
    );
    let text = if is_name || is_enclosed { text.to_owned() } else { format!("({text})") };
    if node.kind() == Reference { node.renamed(&text) } else { text }
}

/// The text of an expression, fit to stand beside any operator.
pub fn operand(node: Node) -> String {
    use NodeKind::*;
    let is_tight = matches!(
        node.kind(),
        Reference
            | String
            | Boolean
            | Null
            | Template
            | This
            | Array
            | Parenthesized
            | Call
            | Member
    );
    if is_tight { node.text().to_owned() } else { format!("({})", node.text()) }
}

/// The text of statements, fit to have another after it.
pub fn terminated(text: &str) -> String {
    format!("{text}{}", if text.ends_with([';', '}']) { "" } else { ";" })
}

/// The text of `outer`, with `text` in place of `inner`.
pub fn with_part(outer: Node, inner: Node, text: &str) -> String {
    let source = outer.outline().source();
    let text = if inner.is(Flag::Expression) { &fitted(inner, text) } else { text };
    [&source[outer.start()..inner.start()], text, &source[inner.end()..outer.end()]].concat()
}
