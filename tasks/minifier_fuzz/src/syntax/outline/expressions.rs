//! Outlines of expressions and patterns.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::{Builder, Flag, NodeKind, Role};

impl Builder<'_> {
    pub(super) fn optional(&mut self, role: Role, expression: Option<&Expression>) {
        if let Some(expression) = expression {
            self.expression(role, expression);
        }
    }

    pub(super) fn expression(&mut self, role: Role, expression: &Expression) {
        self.node(NodeKind::Foreign, role, expression.span(), |b| {
            b.flag(Flag::Expression, !matches!(expression, Expression::Super(_)));
            b.entries[b.open].kind = b.expression_parts(expression);
        });
    }

    fn expression_parts(&mut self, expression: &Expression) -> NodeKind {
        match expression {
            Expression::BooleanLiteral(it) => {
                self.word(if it.value { "true" } else { "false" });
                NodeKind::Boolean
            }
            Expression::NullLiteral(_) => NodeKind::Null,
            Expression::NumericLiteral(it) => {
                match it.raw.filter(|raw| raw.len() == 1) {
                    Some(digit) => self.word(&digit),
                    None => self.word(&it.value.to_string()),
                }
                NodeKind::Number
            }
            Expression::BigIntLiteral(it) => {
                self.word(&it.value);
                NodeKind::BigInt
            }
            Expression::RegExpLiteral(it) => {
                self.word(&it.regex.to_string());
                NodeKind::RegExp
            }
            Expression::StringLiteral(it) => {
                self.word(&it.value);
                self.flag(Flag::LoneSurrogates, it.lone_surrogates);
                NodeKind::String
            }
            Expression::TemplateLiteral(it) => {
                self.template(it, false);
                NodeKind::Template
            }
            Expression::Identifier(it) => {
                self.word(&it.name);
                NodeKind::Reference
            }
            Expression::Super(_) => NodeKind::Super,
            Expression::ThisExpression(_) => NodeKind::This,
            Expression::ImportMeta(_) => NodeKind::ImportMeta,
            Expression::NewTarget(_) => NodeKind::NewTarget,
            Expression::ArrayExpression(it) => {
                for element in &it.elements {
                    match element {
                        ArrayExpressionElement::SpreadElement(it) => self.spread(it),
                        ArrayExpressionElement::Elision(it) => self.hole(it.span.start),
                        _ => self.expression(Role::Item, element.to_expression()),
                    }
                }
                NodeKind::Array
            }
            Expression::ObjectExpression(it) => {
                for property in &it.properties {
                    match property {
                        ObjectPropertyKind::SpreadProperty(it) => self.spread(it),
                        ObjectPropertyKind::ObjectProperty(it) => self.property(it),
                    }
                }
                NodeKind::Object
            }
            Expression::ArrowFunctionExpression(it) => {
                self.flag(Flag::Async, it.r#async);
                self.parameters(&it.params);
                match &it.body {
                    ArrowFunctionBody::FunctionBody(body) => self.function_body(body),
                    body => self.expression(Role::Body, body.to_expression()),
                }
                NodeKind::Arrow
            }
            Expression::FunctionExpression(it) => {
                self.function(it);
                NodeKind::Function
            }
            Expression::ClassExpression(it) => {
                self.class(it);
                NodeKind::Class
            }
            Expression::AssignmentExpression(it) => {
                self.word(it.operator.as_str());
                self.target(Role::Target, &it.left);
                self.expression(Role::Value, &it.right);
                NodeKind::Assignment
            }
            Expression::AwaitExpression(it) => {
                self.expression(Role::Operand, &it.argument);
                NodeKind::Await
            }
            Expression::YieldExpression(it) => {
                self.flag(Flag::Star, it.delegate);
                self.optional(Role::Value, it.argument.as_ref());
                NodeKind::Yield
            }
            Expression::BinaryExpression(it) => {
                self.operands(&it.left, it.operator.as_str(), &it.right);
                NodeKind::Binary
            }
            Expression::LogicalExpression(it) => {
                self.operands(&it.left, it.operator.as_str(), &it.right);
                NodeKind::Logical
            }
            Expression::PrivateInExpression(it) => {
                self.word("in");
                self.leaf(NodeKind::PrivateName, Role::Operand, it.left.span, &it.left.name);
                self.expression(Role::Operand, &it.right);
                NodeKind::Binary
            }
            Expression::UnaryExpression(it) => {
                self.word(it.operator.as_str());
                self.expression(Role::Operand, &it.argument);
                NodeKind::Unary
            }
            Expression::UpdateExpression(it) => {
                self.word(it.operator.as_str());
                self.flag(Flag::Prefix, it.prefix);
                self.simple_target(Role::Target, &it.argument);
                NodeKind::Update
            }
            Expression::ConditionalExpression(it) => {
                self.expression(Role::Test, &it.test);
                self.expression(Role::Then, &it.consequent);
                self.expression(Role::Else, &it.alternate);
                NodeKind::Conditional
            }
            Expression::SequenceExpression(it) => {
                it.expressions.iter().for_each(|item| self.expression(Role::Item, item));
                NodeKind::Sequence
            }
            Expression::ParenthesizedExpression(it) => {
                self.expression(Role::Value, &it.expression);
                NodeKind::Parenthesized
            }
            Expression::CallExpression(it) => {
                self.call(&it.callee, it.optional, &it.arguments);
                NodeKind::Call
            }
            Expression::NewExpression(it) => {
                self.call(&it.callee, false, &it.arguments);
                NodeKind::New
            }
            Expression::TaggedTemplateExpression(it) => {
                self.expression(Role::Callee, &it.tag);
                self.node(NodeKind::Template, Role::Part, it.quasi.span, |b| {
                    b.template(&it.quasi, true);
                });
                NodeKind::TaggedTemplate
            }
            Expression::ChainExpression(it) => {
                self.flagged(Flag::Expression, |b| match &it.expression {
                    ChainElement::CallExpression(it) => {
                        b.node(NodeKind::Call, Role::Value, it.span, |b| {
                            b.call(&it.callee, it.optional, &it.arguments);
                        });
                    }
                    link => b.member_node(Role::Value, link.span(), link.as_member_expression()),
                });
                NodeKind::Chain
            }
            Expression::ImportExpression(it) => {
                self.word(it.phase.map_or("", ImportPhase::as_str));
                self.expression(Role::Item, &it.source);
                self.optional(Role::Item, it.options.as_ref());
                NodeKind::ImportCall
            }
            _ => expression.as_member_expression().map_or(NodeKind::Foreign, |it| {
                self.member(it);
                NodeKind::Member
            }),
        }
    }

    fn operands(&mut self, left: &Expression, operator: &str, right: &Expression) {
        self.word(operator);
        self.expression(Role::Operand, left);
        self.expression(Role::Operand, right);
    }

    fn hole(&mut self, position: u32) {
        self.leaf(NodeKind::Hole, Role::Item, Span::empty(position), "");
    }

    fn spread(&mut self, spread: &SpreadElement) {
        self.node(NodeKind::Spread, Role::Item, spread.span, |b| {
            b.expression(Role::Value, &spread.argument);
        });
    }

    /// A tag sees the raw text, and anything else the cooked text.
    fn template(&mut self, template: &TemplateLiteral, tagged: bool) {
        for (index, text) in template.quasis.iter().enumerate() {
            self.node(NodeKind::TemplateText, Role::Part, text.span, |b| {
                b.word(&text.value.cooked.filter(|_| !tagged).unwrap_or(text.value.raw));
                b.flag(Flag::LoneSurrogates, text.lone_surrogates);
            });
            self.optional(Role::Value, template.expressions.get(index));
        }
    }

    fn call(&mut self, callee: &Expression, optional: bool, arguments: &[Argument]) {
        self.flag(Flag::Optional, optional);
        self.expression(Role::Callee, callee);
        for argument in arguments {
            match argument {
                Argument::SpreadElement(it) => self.spread(it),
                _ => self.expression(Role::Item, argument.to_expression()),
            }
        }
    }

    fn member_node(&mut self, role: Role, span: Span, member: Option<&MemberExpression>) {
        match member {
            Some(member) => self.node(NodeKind::Member, role, span, |b| b.member(member)),
            None => self.leaf(NodeKind::Foreign, role, span, ""),
        }
    }

    fn member(&mut self, member: &MemberExpression) {
        self.flag(Flag::Optional, member.optional());
        self.expression(Role::Object, member.object());
        match member {
            MemberExpression::ComputedMemberExpression(it) => {
                self.flag(Flag::Computed, true);
                self.expression(Role::Key, &it.expression);
            }
            MemberExpression::StaticMemberExpression(it) => {
                self.leaf(NodeKind::Name, Role::Key, it.property.span, &it.property.name);
            }
            MemberExpression::PrivateFieldExpression(it) => {
                self.leaf(NodeKind::PrivateName, Role::Key, it.field.span, &it.field.name);
            }
        }
    }

    fn property(&mut self, property: &ObjectProperty) {
        let is_method = property.method || property.kind != PropertyKind::Init;
        let kind = if is_method { NodeKind::Method } else { NodeKind::Property };
        self.node(kind, Role::Item, property.span, |b| {
            b.word(match property.kind {
                PropertyKind::Init => "",
                PropertyKind::Get => "get",
                PropertyKind::Set => "set",
            });
            b.key(&property.key, property.computed, property.shorthand);
            match &property.value {
                Expression::FunctionExpression(function) if is_method => b.function(function),
                value => b.expression(Role::Value, value),
            }
        });
    }

    pub(super) fn key(&mut self, key: &PropertyKey, computed: bool, shorthand: bool) {
        self.flag(Flag::Computed, computed);
        match key {
            PropertyKey::StaticIdentifier(it) => {
                let span = if shorthand { Span::empty(it.span.start) } else { it.span };
                self.leaf(NodeKind::Name, Role::Key, span, &it.name);
            }
            PropertyKey::PrivateIdentifier(it) => {
                self.leaf(NodeKind::PrivateName, Role::Key, it.span, &it.name);
            }
            _ => self.node(NodeKind::Foreign, Role::Key, key.span(), |b| {
                b.flag(Flag::Expression, computed);
                b.entries[b.open].kind = b.expression_parts(key.to_expression());
            }),
        }
    }

    pub(super) fn pattern(&mut self, role: Role, pattern: &BindingPattern) {
        match pattern {
            BindingPattern::BindingIdentifier(it) => {
                self.leaf(NodeKind::Binding, role, it.span, &it.name);
            }
            BindingPattern::AssignmentPattern(it) => {
                self.node(NodeKind::Default, role, it.span, |b| {
                    b.pattern(Role::Target, &it.left);
                    b.expression(Role::Value, &it.right);
                })
            }
            BindingPattern::ObjectPattern(it) => {
                self.node(NodeKind::ObjectPattern, role, it.span, |b| {
                    for property in &it.properties {
                        b.node(NodeKind::PatternProperty, Role::Item, property.span, |b| {
                            b.key(&property.key, property.computed, property.shorthand);
                            b.pattern(Role::Target, &property.value);
                        });
                    }
                    b.rest(it.rest.as_deref());
                });
            }
            BindingPattern::ArrayPattern(it) => {
                self.node(NodeKind::ArrayPattern, role, it.span, |b| {
                    for element in &it.elements {
                        match element {
                            Some(element) => b.pattern(Role::Item, element),
                            None => b.pattern_hole(),
                        }
                    }
                    b.rest(it.rest.as_deref());
                })
            }
        }
    }

    /// The tree has no position for a hole in a pattern, so it follows the previous element.
    fn pattern_hole(&mut self) {
        let mut siblings = self.entries[self.open + 1..].iter().rev();
        let previous = siblings.find(|entry| entry.parent as usize == self.open);
        let after_comma = |it: &super::Entry| {
            let comma = self.source[it.span.end as usize..].find(',');
            it.span.end + comma.map_or(0, |offset| offset as u32 + 1)
        };
        self.hole(previous.map_or(self.entries[self.open].span.start + 1, after_comma));
    }

    pub(super) fn rest(&mut self, rest: Option<&BindingRestElement>) {
        if let Some(it) = rest {
            self.node(NodeKind::Rest, Role::Item, it.span, |b| {
                b.pattern(Role::Target, &it.argument)
            });
        }
    }

    fn simple_target(&mut self, role: Role, target: &SimpleAssignmentTarget) {
        match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(it) => {
                self.leaf(NodeKind::Reference, role, it.span, &it.name);
            }
            _ => self.member_node(role, target.span(), target.as_member_expression()),
        }
    }

    pub(super) fn target(&mut self, role: Role, target: &AssignmentTarget) {
        match target {
            AssignmentTarget::ArrayAssignmentTarget(it) => {
                self.node(NodeKind::ArrayPattern, role, it.span, |b| {
                    for element in &it.elements {
                        match element {
                            Some(element) => b.defaulted_target(Role::Item, element),
                            None => b.pattern_hole(),
                        }
                    }
                    b.rest_target(it.rest.as_deref());
                });
            }
            AssignmentTarget::ObjectAssignmentTarget(it) => {
                self.node(NodeKind::ObjectPattern, role, it.span, |b| {
                    for property in &it.properties {
                        b.node(NodeKind::PatternProperty, Role::Item, property.span(), |b| {
                            b.property_target(property);
                        });
                    }
                    b.rest_target(it.rest.as_deref());
                });
            }
            _ => self.simple_target(role, target.to_simple_assignment_target()),
        }
    }

    fn property_target(&mut self, property: &AssignmentTargetProperty) {
        match property {
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
                self.key(&it.name, it.computed, false);
                self.defaulted_target(Role::Target, &it.binding);
            }
            AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => {
                let IdentifierReference { span, name, .. } = &it.binding;
                self.leaf(NodeKind::Name, Role::Key, Span::empty(span.start), name);
                match &it.init {
                    Some(value) => self.node(NodeKind::Default, Role::Target, it.span, |b| {
                        b.leaf(NodeKind::Reference, Role::Target, *span, name);
                        b.expression(Role::Value, value);
                    }),
                    None => self.leaf(NodeKind::Reference, Role::Target, *span, name),
                }
            }
        }
    }

    fn defaulted_target(&mut self, role: Role, target: &AssignmentTargetMaybeDefault) {
        match target {
            AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) => {
                self.node(NodeKind::Default, role, it.span, |b| {
                    b.target(Role::Target, &it.binding);
                    b.expression(Role::Value, &it.init);
                });
            }
            _ => self.target(role, target.to_assignment_target()),
        }
    }

    fn rest_target(&mut self, rest: Option<&AssignmentTargetRest>) {
        if let Some(it) = rest {
            self.node(NodeKind::Rest, Role::Item, it.span, |b| b.target(Role::Target, &it.target));
        }
    }
}
