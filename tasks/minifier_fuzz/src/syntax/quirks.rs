//! Syntax that an engine is known to run wrongly.

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_syntax::scope::ScopeFlags;

use super::outline::{NodeKind, Outline};
use super::parse::with_tree;
use crate::case::Goal;

/// Whether QuickJS's word on `source` is worth nothing without V8's.
pub fn quickjs_is_unreliable(source: &str, goal: Goal) -> bool {
    with_tree(source, goal, |program| {
        let mut search = Search::default();
        search.visit_program(program);
        search.found
    })
    .unwrap_or(false)
}

/// Whether V8's word on `source` is worth nothing without QuickJS's: it takes `eval(...list)` for
/// an indirect call.
pub fn v8_is_unreliable(source: &str, goal: Goal) -> bool {
    Outline::parse(source, goal).is_ok_and(|outline| {
        outline.nodes().any(|it| it.kind() == NodeKind::Spread && it.parent().is_direct_eval())
    })
}

#[derive(Default)]
struct Search {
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
        walk::walk_simple_assignment_target(self, target);
    }

    fn visit_function_body(&mut self, body: &FunctionBody<'a>) {
        if !self.shallow {
            walk::walk_function_body(self, body);
        }
    }
}

impl Search {
    /// QuickJS does not keep the scope of parameter expressions apart from that of the body.
    fn check_parameters<'a>(&mut self, parameters: &FormalParameters<'a>, body: &[Statement<'a>]) {
        let mut head = Names::default();
        head.visit_formal_parameters(parameters);
        if head.read.is_empty() {
            return;
        }
        let mut inside = Names { shallow: true, ..Names::default() };
        body.iter().for_each(|statement| inside.visit_statement(statement));
        self.found |= head.read.iter().any(|&(name, read_at)| {
            let parameter = head.declared.iter().find(|(declared, _)| *declared == name);
            name == "eval"
                || inside.declared.iter().any(|(declared, _)| *declared == name)
                || parameter.is_some_and(|&(_, at)| at > read_at || head.written.contains(&name))
        });
    }
}

impl<'a> Visit<'a> for Search {
    fn visit_function(&mut self, function: &Function<'a>, flags: ScopeFlags) {
        if let Some(body) = &function.body {
            self.check_parameters(&function.params, &body.statements);
        }
        walk::walk_function(self, function, flags);
    }

    fn visit_arrow_function_expression(&mut self, arrow: &ArrowFunctionExpression<'a>) {
        let body = arrow.body.as_function_body().map_or(&[][..], |body| &body.statements);
        self.check_parameters(&arrow.params, body);
        let named_async = |parameter: &FormalParameter| {
            parameter.pattern.get_identifier_name().is_some_and(|name| name == "async")
        };
        self.found |= arrow.params.items.iter().any(named_async);
        walk::walk_arrow_function_expression(self, arrow);
    }

    /// QuickJS spreads no characters from a string.
    fn visit_object_property_kind(&mut self, property: &ObjectPropertyKind<'a>) {
        if let ObjectPropertyKind::SpreadProperty(spread) = property {
            self.found |= spread.argument.without_parentheses().is_string_literal();
        }
        walk::walk_object_property_kind(self, property);
    }

    /// The engines check the heritage and compute the keys in different orders.
    fn visit_class(&mut self, class: &Class<'a>) {
        self.found |=
            class.heritage.is_some() && class.body.body.iter().any(ClassElement::computed);
        walk::walk_class(self, class);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parameter_scopes_are_unreliable_only_where_they_meet_the_body() {
        for (source, unreliable) in [
            ("function f(a = b) { var b; }", true),
            ("function f(a, b = (a = 1)) {}", true),
            ("(({ [a]: a }) => 0)({})", true),
            ("function f(a, b = a) { var c; }", false),
            ("function f(a = b) { return () => { var b; }; }", false),
        ] {
            assert_eq!(quickjs_is_unreliable(source, Goal::Script), unreliable, "{source}");
        }
    }
}
