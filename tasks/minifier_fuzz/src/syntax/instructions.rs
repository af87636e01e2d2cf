//! Doing to a program what options such as `define` and `drop_console` tell a minifier to do.

use std::collections::BTreeMap;

use super::outline::{Flag, Node, NodeKind, Outline, Role};
use super::splice::{Change, spliced};
use crate::case::Goal;

/// The changes of meaning that a minifier was asked for.
#[derive(Debug, Default, PartialEq)]
pub struct Instructions {
    /// By dotted name, the expression that replaces it. `None` if a minifier may or may not.
    pub defines: BTreeMap<String, Option<String>>,
    /// The methods of `console` whose calls go, arguments and all. An empty list stands for all.
    pub dropped_console: Option<Vec<String>>,
    pub dropped_labels: Vec<String>,
    /// The dotted names of the functions that count as annotated pure.
    pub pure: Vec<String>,
    /// Whether that also holds for what is reached through them, as in `styled.div()`.
    pub pure_members: bool,
}

pub struct Followed {
    pub source: String,
    /// How many uses have a form that no manual settles, such as `console.log.bind(console)`.
    pub unsettled: usize,
}

struct Follower<'a> {
    instructions: &'a Instructions,
    /// In source order.
    changes: Vec<Change>,
    unsettled: usize,
}

impl Instructions {
    pub fn is_empty(&self) -> bool {
        *self == Self { pure_members: self.pure_members, ..Self::default() }
    }

    /// `None` if `source` does not parse.
    pub fn follow(&self, source: &str, goal: Goal) -> Option<Followed> {
        let outline = Outline::parse(source, goal).ok()?;
        let mut follower = Follower { instructions: self, changes: Vec::new(), unsettled: 0 };
        for node in outline.nodes() {
            if follower.changes.last().is_none_or(|(span, _)| span.end <= node.start()) {
                follower.drop_label(node);
                follower.drop_console(node);
                follower.define(node);
                follower.annotate(node);
            }
        }
        Some(Followed { source: spliced(source, follower.changes), unsettled: follower.unsettled })
    }
}

/// The first part of `a.b.c`, and the whole as a dotted name. `a["b"]` is also `a.b`.
fn dotted(node: Node<'_>) -> Option<(Node<'_>, String)> {
    let node = node.bare();
    match node.kind() {
        NodeKind::Reference => Some((node, node.word().to_owned())),
        NodeKind::ImportMeta => Some((node, "import.meta".to_owned())),
        NodeKind::This => Some((node, "this".to_owned())),
        NodeKind::Member => {
            let key = node.child(Role::Key)?;
            let is_name = matches!(key.kind(), NodeKind::Name | NodeKind::String);
            let (root, path) = is_name.then(|| dotted(node.child(Role::Object)?))??;
            Some((root, format!("{path}.{}", key.word())))
        }
        _ => None,
    }
}

/// Whether `with` or a direct `eval` might give the name at `node` another meaning.
fn may_be_captured(node: Node) -> bool {
    let outermost = node.ancestors().filter(|it| it.kind().is_function()).last();
    let reaches =
        |call: Node| call.function().is_none() || outermost.is_none_or(|it| it.contains(call));
    node.ancestors().any(|it| it.kind() == NodeKind::With)
        || node.outline().source().contains("eval")
            && node.outline().nodes().any(|it| it.is_direct_eval() && reaches(it))
}

/// Whether `node`, or a property reached through it, is assigned to or deleted.
fn is_written(node: Node) -> bool {
    let (node, parent) = (node.wrapped(), node.wrapped().parent());
    !node.is(Flag::Expression)
        || parent.kind() == NodeKind::Unary && parent.word() == "delete"
        || (node.role() == Role::Object || parent.kind() == NodeKind::Chain) && is_written(parent)
}

fn is_declared_at_top_level(variable: Node) -> bool {
    let occurrences = variable.binding().into_iter().flat_map(|it| &it.occurrences);
    occurrences
        .map(|at| variable.outline().node(*at))
        .any(|it| it.kind() == NodeKind::Binding && it.function().is_none())
}

impl Follower<'_> {
    fn replace_expression(&mut self, node: Node, text: &str) {
        let mut starting_here = node.ancestors().take_while(|it| it.start() == node.start());
        // After a line with no semicolon, the parentheses would be a call.
        let opens_statement = starting_here
            .any(|it| it.kind() == NodeKind::ExpressionStatement && it.role() == Role::Statement);
        let semicolon = if opens_statement { ";" } else { "" };
        self.changes
            .push((node.span(), format!("{semicolon}{}", node.renamed(&format!("({text})")))));
    }

    fn drop_label(&mut self, node: Node) {
        let is_dropped =
            |label: Node| self.instructions.dropped_labels.iter().any(|name| name == label.word());
        if node.kind() != NodeKind::Labeled || !node.children().next().is_some_and(is_dropped) {
            return;
        }
        // Some minifiers keep a name that is hoisted out of the statement.
        let hoists = |it: &Node| {
            it.function() == node.function()
                && (it.kind() == NodeKind::FunctionDeclaration
                    || it.kind() == NodeKind::Declaration && it.word() == "var")
        };
        self.unsettled += node.subtree().filter(hoists).count();
        self.changes.push((node.span(), "{}".to_owned()));
    }

    fn drop_console(&mut self, node: Node) {
        let Some(methods) = &self.instructions.dropped_console else { return };
        let is_console = |it: Node| it.word() == "console" && it.is_free();
        let plain_method = |call: Node<'_>| {
            let callee = call.child(Role::Callee).filter(|_| call.kind() == NodeKind::Call)?.bare();
            let is_plain = callee.child(Role::Object).is_some_and(|it| is_console(it.bare()))
                && ![call, callee].iter().any(|it| it.is(Flag::Optional) || it.is(Flag::Computed));
            Some(callee.child(Role::Key).filter(|_| is_plain)?.word().to_owned())
        };
        if plain_method(node).is_some_and(|it| methods.is_empty() || methods.contains(&it)) {
            let is_chained = matches!(node.wrapped().role(), Role::Object | Role::Callee);
            self.unsettled += usize::from(is_chained || may_be_captured(node));
            self.replace_expression(node, "void 0");
        } else if is_console(node) {
            // A minifier may inline an alias, and then drop the call that it has made.
            let member = node.wrapped().parent().wrapped();
            let is_kept_call =
                member.role() == Role::Callee && plain_method(member.parent()).is_some();
            self.unsettled += usize::from(!is_kept_call && member.word() != "typeof");
        }
    }

    fn define(&mut self, node: Node) {
        let defines = &self.instructions.defines;
        if defines.is_empty() || node.kind() == NodeKind::Parenthesized {
            return;
        }
        let Some((root, name)) = dotted(node) else { return };
        let is_defined_type =
            node.parent().word() == "typeof" && defines.contains_key(&format!("typeof {name}"));
        self.unsettled += usize::from(is_defined_type);
        let Some(value) = defines.get(&name) else { return };
        if root.kind() == NodeKind::Reference && !root.is_free() {
            self.unsettled += usize::from(is_declared_at_top_level(root));
            return;
        }
        let is_plain = root.kind() != NodeKind::This && !is_written(node);
        let Some(value) = value.as_ref().filter(|_| is_plain) else {
            self.unsettled += 1;
            return;
        };
        let is_quoted = node.subtree().any(|it| it.is(Flag::Computed));
        self.unsettled += usize::from(is_quoted || may_be_captured(node));
        self.replace_expression(node, value);
    }

    fn annotate(&mut self, node: Node) {
        use NodeKind::*;
        let Instructions { pure, pure_members, .. } = self.instructions;
        let is_replaced = self.changes.last().is_some_and(|(span, _)| span.end > node.start());
        if pure.is_empty() || is_replaced || !matches!(node.kind(), Call | New | TaggedTemplate) {
            return;
        }
        let inner = |it: &Node<'_>| *pure_members && matches!(it.kind(), Call | Member);
        let mut callee = node.child(Role::Callee).expect("a call has a callee").bare();
        while !dotted(callee).is_some_and(|(_, name)| pure.contains(&name)) {
            match callee.children().next().filter(|_| inner(&callee)) {
                Some(first) => callee = first.bare(),
                None => return,
            }
        }
        match node.kind() {
            // No comment marks a template as pure.
            TaggedTemplate => self.unsettled += 1,
            _ => self.changes.push((node.start()..node.start(), " /* @__PURE__ */ ".to_owned())),
        }
    }
}

/// `source` with a suffix on each property that `is_mangled` and is not quoted.
pub fn mangle_unquoted(
    source: &str,
    goal: Goal,
    is_mangled: impl Fn(&str) -> bool,
) -> Option<String> {
    let outline = Outline::parse(source, goal).ok()?;
    let names = outline.nodes().filter(|it| it.kind() == NodeKind::Name && is_mangled(it.word()));
    let changes = names.map(|name| {
        let colon = if name.text().is_empty() { ": " } else { "" };
        (name.span(), format!("{}$mangled{colon}", name.word()))
    });
    Some(spliced(source, changes))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_uses_are_rewritten_and_the_others_are_counted() {
        let defines = [("D", Some("1")), ("a.b", Some("g.h")), ("maybe", None)];
        let instructions = Instructions {
            defines: defines.map(|(name, to)| (name.to_owned(), to.map(str::to_owned))).into(),
            dropped_console: Some(vec!["warn".to_owned()]),
            dropped_labels: vec!["DEV".to_owned()],
            pure: vec!["p".to_owned()],
            pure_members: true,
        };
        for (source, expected, unsettled) in [
            ("x = [D, { D }, a?.b.c, (D => D)]", "x = [(1), { D: (1) }, (g.h).c, (D => D)]", 0),
            ("f()\na.b()", "f()\n;(g.h)()", 0),
            ("if (D) console.warn(D); console.log(D)", "if ((1)) (void 0); console.log((1))", 0),
            ("(console => console.warn())(typeof console)", "", 0),
            ("if (x) DEV: f(); else L: g()", "if (x) {} else L: g()", 0),
            ("1/p.q(1)(2)", "1/ /* @__PURE__ */  /* @__PURE__ */ p.q(1)(2)", 0),
            ("D = 1; a.b.c++; delete a.b; maybe", "", 4),
            ("var D; D", "", 1),
            ("console.warn.call(0); console['warn'](); f(console)", "", 3),
            ("DEV: { var v }", "{}", 1),
            ("with (o) a['b']", "with (o) (g.h)", 1),
        ] {
            let followed = instructions.follow(source, Goal::Script).unwrap();
            let expected = if expected.is_empty() { source } else { expected };
            assert_eq!((&*followed.source, followed.unsettled), (expected, unsettled));
        }
    }
}
