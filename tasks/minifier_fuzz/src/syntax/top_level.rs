//! What a script declares at its top level, and what it expects of its host.

use std::collections::BTreeSet;

use javascript_globals::{GLOBALS, GLOBALS_BUILTIN};
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};

use super::outline::{NodeKind, Outline, Role};
use super::parse::with_tree;
use crate::case::Goal;

/// With the global object, the only ways to learn that a global can be deleted, or to make one that
/// is not enumerable.
const REFLECTION: &[&str] = &["delete", "Descriptor", "definePropert", "__define"];

/// What `js/host.js` adds to the language's own globals.
const SUPPLIED: &[&str] = &[
    "console",
    "setTimeout",
    "clearTimeout",
    "setInterval",
    "clearInterval",
    "setImmediate",
    "clearImmediate",
    "queueMicrotask",
];

pub struct TopLevel {
    /// The names of `let`, `const` and `class`, in order of name.
    pub lexical: Vec<String>,
    /// Whether indirect `eval` runs the text exactly as a global script would.
    pub runs_alike_as_eval: bool,
}

/// What a script has that could tell indirect `eval` from a global script.
#[derive(Default)]
struct Ways {
    /// It deletes a name, or has other code look at its top-level `let` or at who imports.
    tell_eval: bool,
    reach_global_object: bool,
    reflect: bool,
}

impl Ways {
    fn note(&mut self, word: &str) {
        self.tell_eval |= matches!(word, "eval" | "Function" | "constructor");
        self.reach_global_object |= word == "globalThis";
        self.reflect |= word.len() > 5 && REFLECTION.iter().any(|way| word.contains(way));
    }
}

impl<'a> Visit<'a> for Ways {
    fn visit_identifier_reference(&mut self, name: &IdentifierReference<'a>) {
        self.note(&name.name);
    }

    fn visit_static_member_expression(&mut self, member: &StaticMemberExpression<'a>) {
        self.note(&member.property.name);
        walk::walk_static_member_expression(self, member);
    }

    fn visit_string_literal(&mut self, string: &StringLiteral<'a>) {
        self.note(&string.value);
    }

    fn visit_template_element(&mut self, text: &TemplateElement<'a>) {
        self.note(&text.value.raw);
    }

    fn visit_this_expression(&mut self, _: &ThisExpression) {
        self.reach_global_object = true;
    }

    fn visit_import_expression(&mut self, _: &ImportExpression<'a>) {
        self.tell_eval = true;
    }

    fn visit_unary_expression(&mut self, unary: &UnaryExpression<'a>) {
        if unary.operator == UnaryOperator::Delete {
            self.reflect = true;
            self.tell_eval |= unary.argument.without_parentheses().is_identifier_reference();
        }
        walk::walk_unary_expression(self, unary);
    }
}

/// Whether every realm has a global of this name.
pub fn is_supplied(name: &str) -> bool {
    GLOBALS_BUILTIN.contains_key(name) || SUPPLIED.contains(&name)
}

pub fn top_level(script: &str) -> Result<TopLevel, String> {
    with_tree(script, Goal::Script, |program| {
        let (mut lexical, mut shadows_built_in) = (Vec::new(), false);
        for statement in &program.body {
            let (names, is_lexical) = match statement {
                Statement::VariableDeclaration(it) => {
                    let names =
                        it.declarations.iter().flat_map(|it| it.id.get_binding_identifiers());
                    (names.collect(), !it.kind.is_var())
                }
                Statement::ClassDeclaration(it) => (Vec::from_iter(&it.id), true),
                Statement::FunctionDeclaration(it) => (Vec::from_iter(&it.id), false),
                _ => continue,
            };
            shadows_built_in |= names.iter().any(|it| is_supplied(&it.name));
            lexical.extend(names.iter().filter(|_| is_lexical).map(|it| it.name.to_string()));
        }
        lexical.sort();
        let mut ways = Ways::default();
        ways.visit_program(program);
        // Strict `eval` keeps its variables to itself.
        let runs_alike_as_eval = !(shadows_built_in
            || program.has_use_strict_directive()
            || program.hashbang.is_some()
            || ways.tell_eval
            || ways.reach_global_object && ways.reflect);
        TopLevel { lexical, runs_alike_as_eval }
    })
}

/// What `source` mentions that a browser or Node has and the harness does not.
pub fn host_needs(source: &str, goal: Goal) -> BTreeSet<String> {
    let Ok(outline) = Outline::parse(source, goal) else { return BTreeSet::new() };
    let in_host =
        |host: &str, name: &str| GLOBALS.get(host).is_some_and(|it| it.contains_key(name));
    let is_absent = |name: &str| {
        let is_parameter =
            matches!(name, "exports" | "module" | "require" | "__filename" | "__dirname");
        (in_host("browser", name) || in_host("node", name))
            && !is_supplied(name)
            && !(goal == Goal::CommonJs && is_parameter)
    };
    let needs = outline.nodes().filter_map(|node| match node.kind() {
        NodeKind::ImportMeta => Some("import.meta"),
        NodeKind::Reference if node.is_free() && is_absent(node.word()) => Some(node.word()),
        NodeKind::Member => {
            let (object, key) = (node.child(Role::Object)?, node.child(Role::Key)?);
            let is_global = object.word() == "globalThis"
                || (object.kind() == NodeKind::This && object.function().is_none());
            (is_global && is_absent(key.word())).then(|| key.word())
        }
        _ => None,
    });
    needs.map(str::to_owned).collect()
}
