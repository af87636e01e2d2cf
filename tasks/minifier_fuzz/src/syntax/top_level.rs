//! What a script declares at its top level, and what it expects of its host.

use std::collections::BTreeSet;

use javascript_globals::{GLOBALS, GLOBALS_BUILTIN};
use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_syntax::scope::ScopeFlags;

use super::outline::{Node, NodeKind, Outline, Role};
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
    /// For a strict script, its `var`s and functions, which `eval` would keep to itself.
    pub strict_globals: Option<Vec<String>>,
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
    /// What `var` declares outside functions, at any depth of blocks.
    variables: Vec<String>,
    declares_function: bool,
    is_in_function: bool,
}

impl Ways {
    fn inside_function(&mut self, visit: impl FnOnce(&mut Self)) {
        let outside = std::mem::replace(&mut self.is_in_function, true);
        visit(self);
        self.is_in_function = outside;
    }

    /// Text that a direct `eval` runs is like any other code there, unless it declares something.
    fn note_evaluated(&mut self, text: &str) {
        let mut inner = Self::default();
        let is_read = with_tree(text, Goal::Script, |it| inner.visit_program(it)).is_ok();
        let declares = inner.declares_function || !inner.variables.is_empty();
        self.tell_eval |= !is_read || declares || inner.tell_eval;
        self.reach_global_object |= inner.reach_global_object;
        self.reflect |= inner.reflect;
    }

    fn note(&mut self, word: &str) {
        self.tell_eval |= matches!(word, "eval" | "Function" | "constructor");
        self.reach_global_object |= word == "globalThis";
        self.reflect |= word.len() > 5 && REFLECTION.iter().any(|way| word.contains(way));
    }
}

/// The text of `eval("...")`, if `call` is a direct `eval` of a literal.
fn evaluated_text<'a>(call: &CallExpression<'a>) -> Option<&'a str> {
    let is_direct = !call.optional && call.callee.is_specific_id("eval");
    match call.arguments.as_slice() {
        [Argument::StringLiteral(it)] if is_direct => Some(it.value.as_str()),
        [Argument::TemplateLiteral(it)] if is_direct => it.single_quasi().map(|it| it.as_str()),
        _ => None,
    }
}

impl<'a> Visit<'a> for Ways {
    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        match evaluated_text(call) {
            Some(text) => self.note_evaluated(text),
            None => walk::walk_call_expression(self, call),
        }
    }

    fn visit_function(&mut self, function: &Function<'a>, flags: ScopeFlags) {
        self.declares_function |= function.is_declaration();
        self.inside_function(|it| walk::walk_function(it, function, flags));
    }

    fn visit_arrow_function_expression(&mut self, arrow: &ArrowFunctionExpression<'a>) {
        self.inside_function(|it| walk::walk_arrow_function_expression(it, arrow));
    }

    fn visit_static_block(&mut self, block: &StaticBlock<'a>) {
        self.inside_function(|it| walk::walk_static_block(it, block));
    }

    fn visit_variable_declaration(&mut self, declaration: &VariableDeclaration<'a>) {
        if declaration.kind.is_var() && !self.is_in_function {
            self.variables.extend(declared_names(declaration));
        }
        walk::walk_variable_declaration(self, declaration);
    }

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

fn declared_names(declaration: &VariableDeclaration) -> Vec<String> {
    let names = declaration.declarations.iter().flat_map(|it| it.id.get_binding_identifiers());
    names.map(|it| it.name.to_string()).collect()
}

pub fn top_level(script: &str) -> Result<TopLevel, String> {
    with_tree(script, Goal::Script, |program| {
        let mut ways = Ways::default();
        ways.visit_program(program);
        let (mut lexical, mut globals) = (Vec::new(), ways.variables);
        let name = |id: &Option<BindingIdentifier>| id.as_ref().map(|it| it.name.to_string());
        for statement in &program.body {
            match statement {
                Statement::VariableDeclaration(it) if !it.kind.is_var() => {
                    lexical.extend(declared_names(it))
                }
                Statement::ClassDeclaration(it) => lexical.extend(name(&it.id)),
                Statement::FunctionDeclaration(it) => globals.extend(name(&it.id)),
                _ => {}
            }
        }
        lexical.sort();
        let is_strict = program.has_use_strict_directive();
        let runs_alike_as_eval = !(lexical.iter().chain(&globals).any(|it| is_supplied(it))
            || program.hashbang.is_some()
            || ways.tell_eval
            || ways.reach_global_object && (ways.reflect || is_strict));
        TopLevel { lexical, strict_globals: is_strict.then_some(globals), runs_alike_as_eval }
    })
}

/// What `source` mentions that a browser or Node has and the harness does not.
pub fn host_needs(source: &str, goal: Goal) -> BTreeSet<String> {
    let Ok(outline) = Outline::parse(source, goal) else { return BTreeSet::new() };
    outline.nodes().filter_map(host_need).map(str::to_owned).collect()
}

/// The one of [`host_needs`] that `node` stands for, if any.
pub(super) fn host_need(node: Node<'_>) -> Option<&str> {
    let in_host =
        |host: &str, name: &str| GLOBALS.get(host).is_some_and(|it| it.contains_key(name));
    let is_absent = |name: &str| {
        let is_parameter =
            matches!(name, "exports" | "module" | "require" | "__filename" | "__dirname");
        (in_host("browser", name) || in_host("node", name))
            && !is_supplied(name)
            && !(node.outline().goal() == Goal::CommonJs && is_parameter)
    };
    match node.kind() {
        NodeKind::ImportMeta => Some("import.meta"),
        NodeKind::Reference if node.is_free() && is_absent(node.word()) => Some(node.word()),
        NodeKind::Member => {
            let (object, key) = (node.child(Role::Object)?, node.child(Role::Key)?);
            let is_global = object.word() == "globalThis"
                || (object.kind() == NodeKind::This && object.function().is_none());
            (is_global && is_absent(key.word())).then(|| key.word())
        }
        _ => None,
    }
}
