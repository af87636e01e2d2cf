//! Outlines of statements, functions, classes and module items.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::{Builder, Flag, NodeKind, Role};

impl Builder<'_> {
    pub(super) fn statements(&mut self, directives: &[Directive], statements: &[Statement]) {
        for it in directives {
            self.leaf(NodeKind::Directive, Role::Statement, it.span, &it.directive);
        }
        for it in statements {
            self.statement(Role::Statement, it);
        }
    }

    fn statement(&mut self, role: Role, statement: &Statement) {
        self.flagged(Flag::Statement, |b| {
            if let Some(declaration) = statement.as_declaration() {
                b.declaration(role, declaration);
            } else if let Some(item) = statement.as_module_declaration() {
                b.node(NodeKind::Foreign, role, item.span(), |b| {
                    b.entries[b.open].kind = b.module_item(item);
                });
            } else {
                b.node(NodeKind::Foreign, role, statement.span(), |b| {
                    b.entries[b.open].kind = b.statement_parts(statement);
                });
            }
        });
    }

    fn statement_parts(&mut self, statement: &Statement) -> NodeKind {
        match statement {
            Statement::BlockStatement(it) => {
                self.statements(&[], &it.body);
                NodeKind::Block
            }
            Statement::BreakStatement(it) => {
                self.label(it.label.as_ref());
                NodeKind::Break
            }
            Statement::ContinueStatement(it) => {
                self.label(it.label.as_ref());
                NodeKind::Continue
            }
            Statement::DebuggerStatement(_) => NodeKind::Debugger,
            Statement::EmptyStatement(_) => NodeKind::Empty,
            Statement::DoWhileStatement(it) => {
                self.statement(Role::Body, &it.body);
                self.expression(Role::Test, &it.test);
                NodeKind::DoWhile
            }
            Statement::ExpressionStatement(it) => {
                self.expression(Role::Value, &it.expression);
                NodeKind::ExpressionStatement
            }
            Statement::ForInStatement(it) => {
                self.for_each(&it.left, &it.right, &it.body);
                NodeKind::ForIn
            }
            Statement::ForOfStatement(it) => {
                self.flag(Flag::Async, it.r#await);
                self.for_each(&it.left, &it.right, &it.body);
                NodeKind::ForOf
            }
            Statement::ForStatement(it) => {
                match &it.init {
                    Some(ForStatementInit::VariableDeclaration(init)) => {
                        self.variables(Role::Init, init);
                    }
                    init => self.optional(Role::Init, init.as_ref().map(|it| it.to_expression())),
                }
                self.optional(Role::Test, it.test.as_ref());
                self.optional(Role::Update, it.update.as_ref());
                self.statement(Role::Body, &it.body);
                NodeKind::For
            }
            Statement::IfStatement(it) => {
                self.expression(Role::Test, &it.test);
                self.statement(Role::Then, &it.consequent);
                if let Some(alternate) = &it.alternate {
                    self.statement(Role::Else, alternate);
                }
                NodeKind::If
            }
            Statement::LabeledStatement(it) => {
                self.label(Some(&it.label));
                self.statement(Role::Body, &it.body);
                NodeKind::Labeled
            }
            Statement::ReturnStatement(it) => {
                self.optional(Role::Value, it.argument.as_ref());
                NodeKind::Return
            }
            Statement::SwitchStatement(it) => {
                self.expression(Role::Test, &it.discriminant);
                for case in &it.cases {
                    self.node(NodeKind::Case, Role::Statement, case.span, |b| {
                        b.optional(Role::Test, case.test.as_ref());
                        b.statements(&[], &case.consequent);
                    });
                }
                NodeKind::Switch
            }
            Statement::ThrowStatement(it) => {
                self.expression(Role::Value, &it.argument);
                NodeKind::Throw
            }
            Statement::TryStatement(it) => {
                self.block(Role::Body, &it.block);
                if let Some(handler) = &it.handler {
                    self.node(NodeKind::Catch, Role::Handler, handler.span, |b| {
                        if let Some(parameter) = &handler.param {
                            b.pattern(Role::Target, &parameter.pattern);
                        }
                        b.block(Role::Body, &handler.body);
                    });
                }
                if let Some(finalizer) = &it.finalizer {
                    self.block(Role::Finalizer, finalizer);
                }
                NodeKind::Try
            }
            Statement::WhileStatement(it) => {
                self.expression(Role::Test, &it.test);
                self.statement(Role::Body, &it.body);
                NodeKind::While
            }
            Statement::WithStatement(it) => {
                self.expression(Role::Value, &it.object);
                self.statement(Role::Body, &it.body);
                NodeKind::With
            }
            _ => NodeKind::Foreign,
        }
    }

    fn block(&mut self, role: Role, block: &BlockStatement) {
        self.node(NodeKind::Block, role, block.span, |b| b.statements(&[], &block.body));
    }

    fn label(&mut self, label: Option<&LabelIdentifier>) {
        if let Some(label) = label {
            self.leaf(NodeKind::Label, Role::Name, label.span, &label.name);
        }
    }

    fn for_each(&mut self, left: &ForStatementLeft, right: &Expression, body: &Statement) {
        match left {
            ForStatementLeft::VariableDeclaration(it) => self.variables(Role::Target, it),
            _ => self.target(Role::Target, left.to_assignment_target()),
        }
        self.expression(Role::Value, right);
        self.statement(Role::Body, body);
    }

    fn declaration(&mut self, role: Role, declaration: &Declaration) {
        match declaration {
            Declaration::VariableDeclaration(it) => self.variables(role, it),
            Declaration::FunctionDeclaration(it) => {
                self.node(NodeKind::FunctionDeclaration, role, it.span, |b| b.function(it));
            }
            Declaration::ClassDeclaration(it) => {
                self.node(NodeKind::ClassDeclaration, role, it.span, |b| b.class(it));
            }
            _ => self.leaf(NodeKind::Foreign, role, declaration.span(), ""),
        }
    }

    fn variables(&mut self, role: Role, declaration: &VariableDeclaration) {
        self.node(NodeKind::Declaration, role, declaration.span, |b| {
            b.word(declaration.kind.as_str());
            for it in &declaration.declarations {
                b.node(NodeKind::Declarator, Role::Item, it.span, |b| {
                    b.pattern(Role::Target, &it.id);
                    b.optional(Role::Value, it.init.as_ref());
                });
            }
        });
    }

    fn own_name(&mut self, id: Option<&BindingIdentifier>) {
        if let Some(id) = id {
            self.leaf(NodeKind::Binding, Role::Name, id.span, &id.name);
        }
    }

    pub(super) fn function(&mut self, function: &Function) {
        self.flag(Flag::Async, function.r#async);
        self.flag(Flag::Star, function.generator);
        self.own_name(function.id.as_ref());
        self.parameters(&function.params);
        if let Some(body) = &function.body {
            self.function_body(body);
        }
    }

    pub(super) fn function_body(&mut self, body: &FunctionBody) {
        self.node(NodeKind::FunctionBody, Role::Body, body.span, |b| {
            b.statements(&body.directives, &body.statements);
        });
    }

    pub(super) fn parameters(&mut self, parameters: &FormalParameters) {
        self.node(NodeKind::Parameters, Role::Parameters, parameters.span, |b| {
            for it in &parameters.items {
                match &it.initializer {
                    Some(value) => b.node(NodeKind::Default, Role::Item, it.span, |b| {
                        b.pattern(Role::Target, &it.pattern);
                        b.expression(Role::Value, value);
                    }),
                    None => b.pattern(Role::Item, &it.pattern),
                }
            }
            b.rest(parameters.rest.as_ref().map(|it| &it.rest));
        });
    }

    fn decorators(&mut self, decorators: &[Decorator]) {
        for it in decorators {
            self.node(NodeKind::Decorator, Role::Part, it.span, |b| {
                b.expression(Role::Operand, &it.expression);
            });
        }
    }

    pub(super) fn class(&mut self, class: &Class) {
        self.decorators(&class.decorators);
        self.own_name(class.id.as_ref());
        self.optional(Role::Heritage, class.heritage.as_ref().map(|it| &it.expression));
        self.node(NodeKind::ClassBody, Role::Body, class.body.span, |b| {
            for element in &class.body.body {
                b.node(NodeKind::Foreign, Role::Statement, element.span(), |b| {
                    b.flag(Flag::Static, element.r#static());
                    b.entries[b.open].kind = b.class_element(element);
                });
            }
        });
    }

    fn class_element(&mut self, element: &ClassElement) -> NodeKind {
        match element {
            ClassElement::StaticBlock(it) => {
                self.statements(&[], &it.body);
                NodeKind::StaticBlock
            }
            ClassElement::MethodDefinition(it) => {
                self.word(match it.kind {
                    MethodDefinitionKind::Constructor => "constructor",
                    MethodDefinitionKind::Method => "",
                    MethodDefinitionKind::Get => "get",
                    MethodDefinitionKind::Set => "set",
                });
                self.decorators(&it.decorators);
                self.key(&it.key, it.computed, false);
                self.function(&it.value);
                NodeKind::Method
            }
            ClassElement::PropertyDefinition(it) => {
                self.decorators(&it.decorators);
                self.key(&it.key, it.computed, false);
                self.optional(Role::Value, it.value.as_ref());
                NodeKind::Field
            }
            ClassElement::AccessorProperty(it) => {
                self.word("accessor");
                self.decorators(&it.decorators);
                self.key(&it.key, it.computed, false);
                self.optional(Role::Value, it.value.as_ref());
                NodeKind::Field
            }
            ClassElement::TSIndexSignature(_) => NodeKind::Foreign,
        }
    }

    fn module_item(&mut self, item: &ModuleDeclaration) -> NodeKind {
        match item {
            ModuleDeclaration::ImportDeclaration(it) => {
                self.word(it.phase.map_or("", ImportPhase::as_str));
                for specifier in it.specifiers.iter().flatten() {
                    self.import_specifier(specifier);
                }
                self.module_source(&it.source, it.with_clause.as_deref());
                NodeKind::Import
            }
            ModuleDeclaration::ExportAllDeclaration(it) => {
                if let Some(name) = &it.exported {
                    self.leaf(NodeKind::Name, Role::Key, name.span(), &name.name());
                }
                self.module_source(&it.source, it.with_clause.as_deref());
                NodeKind::ExportAll
            }
            ModuleDeclaration::ExportDefaultDeclaration(it) => {
                match &it.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                        self.node(NodeKind::FunctionDeclaration, Role::Body, it.span, |b| {
                            b.function(it);
                        });
                    }
                    ExportDefaultDeclarationKind::ClassDeclaration(it) => {
                        self.node(NodeKind::ClassDeclaration, Role::Body, it.span, |b| b.class(it));
                    }
                    other => self.optional(Role::Value, other.as_expression()),
                }
                NodeKind::ExportDefault
            }
            ModuleDeclaration::ExportDeclaration(it) => {
                self.declaration(Role::Body, &it.declaration);
                NodeKind::Export
            }
            ModuleDeclaration::ExportNamedDeclaration(it) => {
                self.export_specifiers(&it.specifiers, NodeKind::Reference);
                NodeKind::ExportList
            }
            ModuleDeclaration::ExportFromDeclaration(it) => {
                self.export_specifiers(&it.specifiers, NodeKind::Name);
                self.module_source(&it.source, it.with_clause.as_deref());
                NodeKind::ExportList
            }
            _ => NodeKind::Foreign,
        }
    }

    fn import_specifier(&mut self, specifier: &ImportDeclarationSpecifier) {
        self.node(NodeKind::ImportSpecifier, Role::Item, specifier.span(), |b| {
            let local = specifier.local();
            match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(it) => {
                    let span = it.imported.span();
                    let span = if span == local.span { Span::empty(span.start) } else { span };
                    b.leaf(NodeKind::Name, Role::Key, span, &it.imported.name());
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => b.word("default"),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => b.word("*"),
            }
            b.leaf(NodeKind::Binding, Role::Target, local.span, &local.name);
        });
    }

    fn export_specifiers(&mut self, specifiers: &[ExportSpecifier], local_kind: NodeKind) {
        for it in specifiers {
            self.node(NodeKind::ExportSpecifier, Role::Item, it.span, |b| {
                let (local, exported) = (it.local.span(), it.exported.span());
                let exported = if exported == local { Span::empty(local.end) } else { exported };
                b.leaf(local_kind, Role::Value, local, &it.local.name());
                b.leaf(NodeKind::Name, Role::Key, exported, &it.exported.name());
            });
        }
    }

    fn module_source(&mut self, source: &StringLiteral, attributes: Option<&WithClause>) {
        self.leaf(NodeKind::String, Role::Source, source.span, &source.value);
        for it in attributes.iter().flat_map(|clause| &clause.with_entries) {
            self.node(NodeKind::ImportAttribute, Role::Part, it.span, |b| {
                b.leaf(NodeKind::Name, Role::Key, it.key.span(), &it.key.as_arena_str());
                b.leaf(NodeKind::String, Role::Value, it.value.span, &it.value.value);
            });
        }
    }
}
