//! Whether a program binds, and which names it leaves to the global object.

use std::collections::BTreeSet;

use oxc_ast::AstKind;
use oxc_ast::ast::FunctionBody;
use oxc_ast_visit::Visit;

use super::outline::{Flag, Node, NodeKind, Outline, Role};
use super::parse::{with_bindings, with_tree};
use crate::case::Goal;

/// The names that no declaration in `source` binds, or its first syntax or early error.
pub fn free_names(source: &str, goal: Goal) -> Result<BTreeSet<String>, String> {
    with_bindings(source, goal, |_, semantic| {
        semantic.scoping().root_unresolved_references().keys().map(ToString::to_string).collect()
    })
}

/// The names that a script declares for every other script to see.
pub fn global_names(source: &str, goal: Goal) -> BTreeSet<String> {
    words(source, goal, |node| {
        node.kind() == NodeKind::Binding && node.binding().is_some_and(|it| it.is_global)
    })
}

/// The names that `source` declares anywhere.
pub fn declared_names(source: &str, goal: Goal) -> BTreeSet<String> {
    words(source, goal, |node| node.kind() == NodeKind::Binding)
}

/// The properties that `source` names without quotes.
pub fn property_names(source: &str, goal: Goal) -> BTreeSet<String> {
    words(source, goal, |node| node.kind() == NodeKind::Name)
}

/// `source` with `new` for each property name and string that is spelt `old`.
pub fn rename_property(source: &str, goal: Goal, old: &str, new: &str) -> Option<String> {
    let (outline, mut text) = (Outline::parse(source, goal).ok()?, source.to_owned());
    let mut nodes = Vec::from_iter(outline.nodes().filter(|node| node.word() == old));
    nodes.sort_by_key(|node| std::cmp::Reverse(node.start()));
    for node in nodes {
        let spelling = match node.kind() {
            NodeKind::String => format!("'{new}'"),
            NodeKind::TemplateText if node.parent().children().count() == 1 => new.to_owned(),
            NodeKind::Name if node.text().is_empty() => format!("{new}: "),
            NodeKind::Name => new.to_owned(),
            _ => continue,
        };
        text.replace_range(node.span(), &spelling);
    }
    Some(text)
}

fn words(source: &str, goal: Goal, wanted: fn(&Node) -> bool) -> BTreeSet<String> {
    let Ok(outline) = Outline::parse(source, goal) else { return BTreeSet::new() };
    outline.nodes().filter(wanted).map(|node| node.word().to_owned()).collect()
}

pub fn validate(source: &str, goal: Goal) -> Result<(), String> {
    with_bindings(source, goal, |_, _| ())
}

/// How many `with` statements make names in `source` impossible to bind.
pub fn count_with_statements(source: &str, goal: Goal) -> Result<usize, String> {
    struct Count(usize);
    impl<'a> Visit<'a> for Count {
        fn enter_node(&mut self, kind: AstKind<'a>) {
            self.0 += usize::from(matches!(kind, AstKind::WithStatement(_)));
        }
    }
    with_tree(source, goal, |program| {
        let mut count = Count(0);
        count.visit_program(program);
        count.0
    })
}

/// How many names `source` declares, and how many function declarations a later one replaces.
pub fn count_declarations(source: &str, goal: Goal) -> Result<[usize; 2], String> {
    let outline = Outline::parse(source, goal)?;
    let names = Vec::from_iter(outline.nodes().filter(|it| it.kind() == NodeKind::Binding));
    let mut seen = BTreeSet::new();
    let functions = names.iter().filter(|it| it.parent().kind() == NodeKind::FunctionDeclaration);
    let replaced = functions.filter(|it| !seen.insert((it.parent().parent().index(), it.word())));
    Ok([names.len(), replaced.count()])
}

/// How many `let`, `const` and `class` follow a jump, so that every use is in their dead zone.
pub fn count_unreached_declarations(source: &str, goal: Goal) -> Result<usize, String> {
    use NodeKind::*;
    let is_unreached = |node: &Node| {
        let mut earlier = node.parent().children().take_while(|it| it != node);
        (node.kind() == ClassDeclaration || node.kind() == Declaration && node.word() != "var")
            && earlier.any(|it| matches!(it.kind(), Break | Continue | Return | Throw))
    };
    Ok(Outline::parse(source, goal)?.nodes().filter(is_unreached).count())
}

/// How often `await` is a name outside any function body.
pub fn count_await_names(source: &str, goal: Goal) -> Result<usize, String> {
    struct Count(usize);
    impl<'a> Visit<'a> for Count {
        fn enter_node(&mut self, kind: AstKind<'a>) {
            self.0 += usize::from(match kind {
                AstKind::IdentifierReference(it) => it.name == "await",
                AstKind::BindingIdentifier(it) => it.name == "await",
                AstKind::LabelIdentifier(it) => it.name == "await",
                _ => false,
            });
        }

        fn visit_function_body(&mut self, _: &FunctionBody<'a>) {}
    }
    with_tree(source, goal, |program| {
        let mut count = Count(0);
        count.visit_program(program);
        count.0
    })
}

/// Inside a class, its own name is a constant too.
pub fn count_const_assignments(source: &str, goal: Goal) -> Result<usize, String> {
    let id = |node: Node| node.binding().map(|it| it.id);
    let writes_own_class = |node: &Node| {
        let mut classes = node.ancestors().filter(|it| it.kind().is_class());
        node.kind() == NodeKind::Reference
            && !node.is(Flag::Expression)
            && classes.any(|it| it.child(Role::Name).is_some_and(|name| id(name) == id(*node)))
    };
    let in_classes = Outline::parse(source, goal)?.nodes().filter(writes_own_class).count();
    with_bindings(source, goal, |_, semantic| {
        let scoping = semantic.scoping();
        let constants =
            scoping.symbol_ids().filter(|id| scoping.symbol_flags(*id).is_const_variable());
        let references = constants.flat_map(|id| scoping.get_resolved_references(id));
        in_classes + references.filter(|it| it.is_write()).count()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_of_a_class_is_a_constant_only_inside_it() {
        let count = |source| count_const_assignments(source, Goal::Module).unwrap();
        assert_eq!(count("class A { m() { A = 0; } } (class B { m() { B++; } });"), 2);
        assert_eq!(count("class A { m(A) { A = 0; } n() { b = A; } } A = 0;"), 0);
    }
}
