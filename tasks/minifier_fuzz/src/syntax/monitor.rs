//! Adds calls to a program so that `js/monitor.js` can see which assumptions a run breaks.

use javascript_globals::GLOBALS_BUILTIN;
use oxc_ast::AstKind;
use oxc_ast::ast::*;
use oxc_ast_visit::Visit;
use oxc_span::{GetSpan, Span};

use super::parse::with_tree;
use crate::assumption::Assumption;
use crate::case::Goal;

/// Keys whose reading may break an assumption, depending on the object.
const WATCHED_KEYS: &[&str] =
    &["name", "length", "message", "stack", "callee", "caller", "arguments"];
const COERCION_KEYS: &[&str] = &["valueOf", "toString", "toPrimitive"];
const MUTATING_METHODS: &[&str] = &[
    "push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "set", "add", "delete",
    "next",
];

pub fn instrument(source: &str, goal: Goal) -> Result<String, String> {
    with_tree(source, goal, |program| {
        let annotated = source.contains("__PURE__") || source.contains("__NO_SIDE_EFFECTS__");
        let mut probes = Probes { insertions: Vec::new(), annotated, inside_target: Vec::new() };
        probes.visit_program(program);
        probes.insertions.sort_by_key(|insertion| (insertion.at, insertion.order));
        let (mut text, mut copied) = (String::new(), 0);
        for Insertion { at, text: inserted, .. } in probes.insertions {
            text.extend([&source[copied..at as usize], &inserted]);
            copied = at as usize;
        }
        text + &source[copied..]
    })
}

struct Insertion {
    at: u32,
    /// At one place, closers come first, innermost first; then openers, outermost first.
    order: i64,
    text: String,
}

struct Probes {
    insertions: Vec<Insertion>,
    annotated: bool,
    /// The members that are being assigned, updated or deleted.
    inside_target: Vec<Span>,
}

fn note(assumption: Assumption) -> String {
    format!("$monitor.note('{assumption}')")
}

/// The name after the last dot, so that `Symbol.toPrimitive` counts as `toPrimitive`.
fn key_name<'a>(key: &PropertyKey<'a>) -> Option<std::borrow::Cow<'a, str>> {
    match key {
        PropertyKey::StaticMemberExpression(member) => Some(member.property.name.as_str().into()),
        _ => key.static_name(),
    }
}

/// Whether calling `function` may do more than compute a value.
fn may_have_effects(function: &Expression) -> bool {
    let mut effects = Effects(false);
    match function.without_parentheses() {
        Expression::FunctionExpression(_) | Expression::ArrowFunctionExpression(_) => {
            effects.visit_expression(function);
            effects.0
        }
        other => !other.is_literal() && !other.is_undefined(),
    }
}

struct Effects(bool);

impl<'a> Visit<'a> for Effects {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        use AstKind::*;
        self.0 |= match kind {
            UnaryExpression(unary) => unary.operator.is_delete(),
            CallExpression(_)
            | NewExpression(_)
            | TaggedTemplateExpression(_)
            | AssignmentExpression(_)
            | UpdateExpression(_)
            | ThrowStatement(_)
            | ForOfStatement(_)
            | SpreadElement(_) => true,
            _ => false,
        };
    }
}

impl Probes {
    fn wrap(&mut self, span: Span, before: impl Into<String>, after: impl Into<String>) {
        let order = self.insertions.len() as i64 + 1;
        self.insertions.push(Insertion { at: span.start, order, text: before.into() });
        self.insertions.push(Insertion { at: span.end, order: -order, text: after.into() });
    }

    fn insert(&mut self, at: u32, text: String) {
        self.insertions.push(Insertion { at, order: 0, text });
    }

    /// Notes `assumption` whenever `function` is called, if it has effects.
    fn on_effects(&mut self, function: &Function, assumption: Assumption) {
        let Some(body) = &function.body else { return };
        let mut effects = Effects(false);
        effects.visit_function_body(body);
        if effects.0 {
            let at = body.directives.last().map_or(body.span.start + 1, |last| last.span.end);
            self.insert(at, format!(";{};", note(assumption)));
        }
    }

    fn on_effects_of_value(&mut self, value: &Expression, assumption: Assumption) {
        if let Expression::FunctionExpression(function) = value {
            self.on_effects(function, assumption);
        } else if may_have_effects(value) {
            self.wrap(value.span(), format!(" $monitor.onCall('{assumption}',("), "))");
        }
    }

    /// Which assumption rests on a member's function being pure. `get` and `set` as plain keys
    /// are property descriptors or proxy traps.
    fn assumed_pure(key: &PropertyKey, is_getter: bool, is_setter: bool) -> Option<Assumption> {
        let name = key_name(key).unwrap_or_default();
        match &*name {
            _ if COERCION_KEYS.contains(&&*name) => Some(Assumption::PureCoercion),
            _ if is_getter => Some(Assumption::PurePropertyReads),
            _ if is_setter => Some(Assumption::PurePropertyWrites),
            _ => None,
        }
    }

    /// `new` starts the probe, as a bracket could join it to the line before.
    fn member(&mut self, whole: Span, object: &Expression, key: Result<&str, &Expression>) {
        let written = self.inside_target.contains(&whole);
        let chained = has_optional_link(object);
        if object.is_super()
            || chained
            || !(written || key.is_err() || key.is_ok_and(|key| WATCHED_KEYS.contains(&key)))
        {
            if chained && key.is_ok_and(|key| key == "name") {
                self.wrap(object.span(), " new $monitor.Access(", ",false,'name').object?");
            }
            return;
        }
        let name = key.map(|name| format!(",'{name}'")).unwrap_or_default();
        self.wrap(object.span(), " new $monitor.Access(", format!(",{written}{name}).object"));
        if let Err(key) = key {
            self.wrap(key.span(), "$monitor.key((", "))");
        }
    }

    fn effect(&mut self, span: Span) {
        if self.annotated {
            self.wrap(span, " $monitor.effect(", ")");
        }
    }

    /// The annotation covers the callee and the call, but not the arguments in between.
    fn pure_call(&mut self, span: Span, arguments: &[Argument]) {
        self.wrap(span, " $monitor.leavePure(...$monitor.enterPure(),", ")");
        if let (Some(first), Some(last)) = (arguments.first(), arguments.last()) {
            let all = first.span().merge(last.span());
            self.wrap(all, "...$monitor.leavePure([]),", ",...$monitor.enterPure()");
        }
    }
}

/// Wrapping part of an optional chain would end its short circuit early.
fn has_optional_link(expression: &Expression) -> bool {
    match expression {
        Expression::CallExpression(call) => call.optional || has_optional_link(&call.callee),
        _ => expression
            .as_member_expression()
            .is_some_and(|member| member.optional() || has_optional_link(member.object())),
    }
}

impl<'a> Visit<'a> for Probes {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        match kind {
            AstKind::WithStatement(with) => {
                self.wrap(
                    with.object.span(),
                    format!("{},", note(Assumption::NoWithStatement)),
                    "",
                );
            }
            AstKind::TryStatement(attempt) => {
                let rethrow = "catch($error){throw $monitor.caught($error)}}";
                self.wrap(attempt.block.span, "{try", rethrow);
            }
            AstKind::ObjectProperty(property) if !property.shorthand => {
                let is = |kind| property.kind == kind;
                let assumed =
                    Self::assumed_pure(&property.key, is(PropertyKind::Get), is(PropertyKind::Set));
                if let Some(assumption) = assumed {
                    self.on_effects_of_value(&property.value, assumption);
                }
            }
            AstKind::MethodDefinition(method) => {
                let is = |kind| method.kind == kind;
                let (getter, setter) =
                    (is(MethodDefinitionKind::Get), is(MethodDefinitionKind::Set));
                if let Some(assumption) = Self::assumed_pure(&method.key, getter, setter) {
                    self.on_effects(&method.value, assumption);
                }
            }
            AstKind::PropertyDefinition(field) => {
                if let (Some(assumption), Some(value)) =
                    (Self::assumed_pure(&field.key, false, false), &field.value)
                {
                    self.on_effects_of_value(value, assumption);
                }
            }
            AstKind::Function(function) if function.pure => {
                self.on_effects(function, Assumption::TruthfulAnnotations);
            }
            AstKind::AssignmentExpression(assignment) => {
                self.effect(assignment.span);
                self.inside_target.push(assignment.left.span());
                let key = match &assignment.left {
                    AssignmentTarget::ComputedMemberExpression(member) => member
                        .expression
                        .as_member_expression()
                        .or(assignment.left.as_member_expression()),
                    target => target.as_member_expression(),
                };
                if key
                    .and_then(MemberExpression::static_property_name)
                    .is_some_and(|key| COERCION_KEYS.contains(&key))
                {
                    self.on_effects_of_value(&assignment.right, Assumption::PureCoercion);
                }
            }
            AstKind::UpdateExpression(update) => {
                self.effect(update.span);
                self.inside_target.push(update.argument.span());
            }
            AstKind::UnaryExpression(unary) if unary.operator.is_delete() => {
                self.effect(unary.span);
                self.inside_target.push(unary.argument.without_parentheses().span());
            }
            AstKind::StaticMemberExpression(member) => {
                if !(member.optional && has_optional_link(&member.object)) {
                    self.member(member.span, &member.object, Ok(member.property.name.as_str()));
                }
                self.inside_target.retain(|target| *target != member.span);
            }
            AstKind::ComputedMemberExpression(member) => {
                self.member(member.span, &member.object, Err(&member.expression));
                self.inside_target.retain(|target| *target != member.span);
            }
            AstKind::VariableDeclarator(VariableDeclarator {
                id: BindingPattern::ObjectPattern(pattern),
                init: Some(value),
                ..
            }) => {
                let keys =
                    pattern.properties.iter().filter_map(|property| property.key.static_name());
                for key in keys.filter(|key| WATCHED_KEYS.contains(&&**key)) {
                    self.wrap(
                        value.span(),
                        " new $monitor.Access(",
                        format!(",false,'{key}').object"),
                    );
                }
            }
            AstKind::CallExpression(call) => {
                let method = call
                    .callee
                    .as_member_expression()
                    .and_then(MemberExpression::static_property_name);
                if call.pure {
                    self.pure_call(call.span, &call.arguments);
                } else if method.is_some_and(|method| MUTATING_METHODS.contains(&method))
                    && !call.optional
                    && !has_optional_link(&call.callee)
                {
                    self.effect(call.span);
                }
                let receiver =
                    call.callee.as_member_expression().map_or(&call.callee, |it| it.object());
                if receiver
                    .get_identifier_reference()
                    .is_some_and(|it| it.name != "eval" && GLOBALS_BUILTIN.contains_key(&it.name))
                {
                    for value in call.arguments.iter().filter_map(Argument::as_expression) {
                        if !value.is_literal() {
                            self.wrap(value.span(), "$monitor.argument(", ")");
                        }
                    }
                }
                if let (true, Some(code)) =
                    (call.callee.is_specific_id("eval"), call.arguments.first())
                    && !code.is_spread()
                {
                    self.wrap(code.span(), "$monitor.evaluated(", ")");
                }
            }
            AstKind::NewExpression(new) if new.pure => {
                self.pure_call(new.span, &new.arguments);
            }
            _ => {}
        }
    }
}
