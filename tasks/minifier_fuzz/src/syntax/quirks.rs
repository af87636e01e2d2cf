//! Syntax that an engine is known to run wrongly.

use std::collections::BTreeSet;

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_syntax::scope::ScopeFlags;

use super::outline::{Node, NodeKind, Outline, Role};
use super::parse::with_tree;
use crate::case::Goal;

const LINE_ENDS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];

/// Whether QuickJS's word on `source` is worth nothing without V8's.
pub fn quickjs_is_unreliable(source: &str, goal: Goal) -> bool {
    with_tree(source, goal, |program| {
        let mut quirks = Quirks::default();
        quirks.visit_program(program);
        quirks.found
    })
    .unwrap_or(false)
}

/// Whether V8's word on `source` is worth nothing without QuickJS's. It takes `eval(...list)` for
/// an indirect call, and after a spread it moves a repeated key to its later place.
pub fn v8_is_unreliable(source: &str, goal: Goal) -> bool {
    let repeats_a_key = |object: Node| {
        let mut seen = BTreeSet::new();
        let mut keys = object.children().filter_map(|it| it.child(Role::Key));
        object.kind() == NodeKind::Object && !keys.all(|key| seen.insert(key.word()))
    };
    Outline::parse(source, goal).is_ok_and(|outline| {
        let mut owners =
            outline.nodes().filter(|it| it.kind() == NodeKind::Spread).map(Node::parent);
        owners.any(|it| it.is_direct_eval() || repeats_a_key(it))
    })
}

#[derive(Default)]
struct Quirks {
    found: bool,
}

/// Names by role, whatever they resolve to. Erring towards V8 only costs time.
#[derive(Default)]
struct Names<'a> {
    read: Vec<(&'a str, u32)>,
    written: Vec<&'a str>,
    declared: Vec<(&'a str, u32)>,
    /// Leaves out what functions declare inside themselves.
    shallow: bool,
    /// Leaves out classes, which are strict wherever they are.
    skips_classes: bool,
    has_function: bool,
    /// It has a function with a `this` and `arguments` of its own.
    has_full_function: bool,
    /// It has an assignment, an update or a `delete`.
    changes: bool,
}

impl<'a> Names<'a> {
    fn of(visit: impl FnOnce(&mut Self)) -> Self {
        let mut names = Self::default();
        visit(&mut names);
        names
    }

    fn reads(&self, name: &str) -> bool {
        self.read.iter().any(|(read, _)| *read == name)
    }

    fn declares(&self, name: &str) -> bool {
        self.declared.iter().any(|(declared, _)| *declared == name)
    }
}

impl<'a> Visit<'a> for Names<'a> {
    fn visit_identifier_reference(&mut self, name: &IdentifierReference<'a>) {
        self.read.push((name.name.as_str(), name.span.start));
    }

    fn visit_binding_identifier(&mut self, name: &BindingIdentifier<'a>) {
        self.declared.push((name.name.as_str(), name.span.start));
    }

    fn visit_simple_assignment_target(&mut self, target: &SimpleAssignmentTarget<'a>) {
        if let SimpleAssignmentTarget::AssignmentTargetIdentifier(name) = target {
            self.written.push(name.name.as_str());
        }
        self.changes = true;
        walk::walk_simple_assignment_target(self, target);
    }

    fn visit_assignment_target_property_identifier(
        &mut self,
        target: &AssignmentTargetPropertyIdentifier<'a>,
    ) {
        self.written.push(target.binding.name.as_str());
        self.changes = true;
        walk::walk_assignment_target_property_identifier(self, target);
    }

    fn visit_unary_expression(&mut self, unary: &UnaryExpression<'a>) {
        self.changes |= unary.operator == UnaryOperator::Delete;
        walk::walk_unary_expression(self, unary);
    }

    fn visit_formal_parameters(&mut self, parameters: &FormalParameters<'a>) {
        self.has_function = true;
        walk::walk_formal_parameters(self, parameters);
    }

    fn visit_function(&mut self, function: &Function<'a>, flags: ScopeFlags) {
        self.has_full_function = true;
        walk::walk_function(self, function, flags);
    }

    fn visit_class(&mut self, class: &Class<'a>) {
        if !self.skips_classes {
            walk::walk_class(self, class);
        }
    }

    fn visit_function_body(&mut self, body: &FunctionBody<'a>) {
        if !self.shallow {
            walk::walk_function_body(self, body);
        }
    }
}

impl Quirks {
    /// QuickJS gives parameters a scope of their own only if one has a default. The body then
    /// gets copies of them, so neither side sees what the other assigns.
    fn check_parameters<'a>(
        &mut self,
        parameters: &FormalParameters<'a>,
        body: impl Fn(&mut Names<'a>),
    ) {
        let head = Names::of(|it| walk::walk_formal_parameters(it, parameters));
        if head.read.is_empty() {
            return;
        }
        let has_scope = parameters.items.iter().any(|it| it.initializer.is_some());
        let patterns = parameters.items.iter().map(|it| &it.pattern);
        let patterns = patterns.chain(parameters.rest.iter().map(|it| &it.rest.argument));
        let own = Vec::from_iter(patterns.flat_map(BindingPattern::get_binding_identifiers));
        let mut inside = Names { shallow: true, ..Names::default() };
        body(&mut inside);
        let written = if head.has_function { Names::of(body).written } else { Vec::new() };
        self.found |= head.read.iter().any(|&(name, read_at)| {
            let is_misread = |parameter: &&BindingIdentifier| {
                parameter.span.start > read_at
                    || head.written.contains(&name)
                    || written.contains(&name)
            };
            name == "eval"
                || (!has_scope || name == "arguments") && inside.declares(name)
                || own.iter().find(|it| it.name == name).is_some_and(is_misread)
        });
    }

    /// Each of these has a last digit, or a syntax, that is up to the engine.
    fn check_built_in(&mut self, callee: &Expression, arguments: &[Argument]) {
        let (name, object) = match callee {
            Expression::Identifier(name) => (name.name.as_str(), None),
            Expression::StaticMemberExpression(it) => (it.property.name.as_str(), Some(&it.object)),
            _ => return,
        };
        let texts = || arguments.iter().filter_map(|it| constant_text(it.as_expression()?));
        self.found |= match (name, object.map(Expression::without_parentheses)) {
            ("parseInt", _) => texts().any(|digits| digits.len() > 10),
            ("toString", Some(Expression::NumericLiteral(number))) => {
                !arguments.is_empty() && (number.value > 1e15 || number.value.fract() != 0.0)
            }
            ("RegExp", _) => {
                texts().any(|text| text == "v" || text.contains("(?") || text.contains(LINE_ENDS))
            }
            // QuickJS stops converting at the first argument that is no number.
            ("UTC", _) => arguments.len() > 1,
            // QuickJS calls the traps of a proxy in another order.
            ("isFrozen" | "isSealed", _) => matches!(arguments, [Argument::NewExpression(_)]),
            _ => false,
        };
    }

    /// QuickJS loses the receiver of `(a?.#b)()`.
    fn check_callee(&mut self, callee: &Expression) {
        self.found |= matches!(callee.without_parentheses(), Expression::ChainExpression(chain)
            if matches!(chain.expression, ChainElement::PrivateFieldExpression(_)));
    }
}

fn constant_text<'a>(expression: &Expression<'a>) -> Option<&'a str> {
    match expression {
        Expression::StringLiteral(it) => Some(it.value.as_str()),
        Expression::TemplateLiteral(it) => it.single_quasi().map(|it| it.as_str()),
        _ => None,
    }
}

impl<'a> Visit<'a> for Quirks {
    fn visit_function(&mut self, function: &Function<'a>, flags: ScopeFlags) {
        if let Some(body) = &function.body {
            self.check_parameters(&function.params, |it| it.visit_statements(&body.statements));
            // Its `eval` takes the name of a function expression for a variable that hides it.
            if let Some(name) = function.id.as_ref().filter(|_| function.is_expression()) {
                let inside = Names::of(|it| it.visit_function_body(body));
                let is_parameter = || {
                    Names::of(|it| it.visit_formal_parameters(&function.params))
                        .declares(&name.name)
                };
                self.found |=
                    inside.reads("eval") && (inside.declares(&name.name) || is_parameter());
            }
        }
        walk::walk_function(self, function, flags);
    }

    fn visit_arrow_function_expression(&mut self, arrow: &ArrowFunctionExpression<'a>) {
        self.check_parameters(&arrow.params, |it| match arrow.body.as_function_body() {
            Some(body) => it.visit_statements(&body.statements),
            None => it.visit_arrow_function_body(&arrow.body),
        });
        let named_async = |parameter: &FormalParameter| {
            parameter.pattern.get_identifier_name().is_some_and(|name| name == "async")
        };
        self.found |= arrow.params.items.iter().any(named_async);
        walk::walk_arrow_function_expression(self, arrow);
    }

    /// The pattern of a `catch` has the faults of parameters.
    fn visit_catch_clause(&mut self, clause: &CatchClause<'a>) {
        if let Some(parameter) = &clause.param {
            self.found |= !Names::of(|it| it.visit_catch_parameter(parameter)).read.is_empty();
        }
        walk::walk_catch_clause(self, clause);
    }

    /// QuickJS copies a function out of its block without what was assigned to it before.
    fn visit_block_statement(&mut self, block: &BlockStatement<'a>) {
        for (at, statement) in block.body.iter().enumerate() {
            if let Statement::FunctionDeclaration(function) = statement
                && let Some(name) = &function.id
                && !self.found
            {
                let before = Names::of(|it| {
                    block.body[..at].iter().for_each(|earlier| it.visit_statement(earlier))
                });
                self.found |= before.written.contains(&name.name.as_str());
            }
        }
        walk::walk_block_statement(self, block);
    }

    /// QuickJS hoists a function that is a branch of `if` with its value.
    fn visit_if_statement(&mut self, statement: &IfStatement<'a>) {
        let mut branches = [&statement.consequent].into_iter().chain(&statement.alternate);
        self.found |= branches.any(|it| matches!(it, Statement::FunctionDeclaration(_)));
        walk::walk_if_statement(self, statement);
    }

    /// QuickJS takes an object with `Symbol.match` for a regular expression in more places.
    fn visit_static_member_expression(&mut self, member: &StaticMemberExpression<'a>) {
        self.found |= member.property.name == "match" && member.object.is_specific_id("Symbol");
        walk::walk_static_member_expression(self, member);
    }

    fn visit_object_property_kind(&mut self, property: &ObjectPropertyKind<'a>) {
        self.found |= match property {
            // QuickJS spreads no characters from a string.
            ObjectPropertyKind::SpreadProperty(spread) => {
                matches!(
                    spread.argument.without_parentheses(),
                    Expression::StringLiteral(_)
                        | Expression::TemplateLiteral(_)
                        | Expression::BinaryExpression(_)
                )
            }
            // It turns a key into a string only after it has computed the value.
            ObjectPropertyKind::ObjectProperty(property) => match &property.key {
                PropertyKey::Identifier(key) => {
                    Names::of(|it| it.visit_expression(&property.value)).reads(&key.name)
                }
                _ => false,
            },
        };
        walk::walk_object_property_kind(self, property);
    }

    /// The engines check the heritage and compute the keys in different orders, and QuickJS runs
    /// both as sloppy code.
    fn visit_class(&mut self, class: &Class<'a>) {
        let computed = class.body.body.iter().filter(|it| it.computed());
        let mut keys = computed.filter_map(ClassElement::property_key).peekable();
        self.found |= class.heritage.is_some() && keys.peek().is_some();
        let is_prototype = |key: &PropertyKey| key.is_specific_static_name("prototype");
        self.found |= keys.clone().any(is_prototype);
        let mut head = Names { skips_classes: true, ..Names::default() };
        class.heritage.iter().for_each(|heritage| head.visit_expression(&heritage.expression));
        keys.for_each(|key| head.visit_property_key(key));
        self.found |= head.changes || head.has_full_function || head.reads("eval");
        walk::walk_class(self, class);
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        self.check_callee(&call.callee);
        self.check_built_in(&call.callee, &call.arguments);
        walk::walk_call_expression(self, call);
    }

    fn visit_new_expression(&mut self, new: &NewExpression<'a>) {
        self.check_built_in(&new.callee, &new.arguments);
        walk::walk_new_expression(self, new);
    }

    fn visit_tagged_template_expression(&mut self, tagged: &TaggedTemplateExpression<'a>) {
        self.check_callee(&tagged.tag);
        walk::walk_tagged_template_expression(self, tagged);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_v8_gets_wrong_is_unreliable() {
        let sources =
            ["eval(...a)", "({ ...0, a: 0, b: 0, 'a': 0 })", "({ a, b, a }), ({ ...a, b })"];
        assert_eq!(sources.map(|it| v8_is_unreliable(it, Goal::Script)), [true, true, false]);
    }

    #[test]
    fn only_what_quickjs_gets_wrong_is_unreliable() {
        for (source, unreliable) in [
            ("function f({ [b]: a }) { var b; }", true),
            ("function f(a = b) { var b; }", false),
            ("function f(a = () => { let b; b = 1; return b; }) { b = 2; }", false),
            ("class A extends class { m() { this.a = 1; } } {}", false),
            ("class A extends (function () { return this; })() {}", true),
            ("function f(a, b = (a = 1)) {}", true),
            ("(({ [a]: a }) => 0)({})", true),
            ("(a, b = () => a) => { a = 1; }", true),
            ("(a, b = () => a) => (a++, b())", true),
            ("try {} catch ({ a = a }) {}", true),
            ("(function f() { var f; eval('f'); })", true),
            ("{ f = 1; function f() {} }", true),
            ("({ [a]: a.pop() })", true),
            ("({ ...`ab` })", true),
            ("class A extends (a = 1, Object) {}", true),
            ("class A { [delete a.b]; }", true),
            ("class A { #a() { (this?.#a)(); } }", true),
            ("parseInt('9007199254740993123', 36), 0", true),
            ("({ ...'a' + 'b' })", true),
            ("if (a); else function f() {}", true),
            ("class A { static ['prototype'] = 0; }", true),
            ("new RegExp('(?i:a)')", true),
            ("try {} catch ({ a = 1 }) {} ({ [a]: b }); class A extends B {} parseInt('1')", false),
            ("function f(a, b = a) { var c; }", false),
            ("function f(a = b) { return () => { var b; }; }", false),
        ] {
            assert_eq!(quickjs_is_unreliable(source, Goal::Script), unreliable, "{source}");
        }
    }
}
