//! Outlines of statements, functions, classes and module items.

use oxc_ast::ast::*;
use oxc_span::{GetSpan, Span};

use super::{Builder, Flag, Kind, Role};

impl Builder<'_> {
    pub(super) fn statements(&mut self, directives: &[Directive], statements: &[Statement]) {
        for it in directives {
            self.leaf(Kind::Directive, Role::Statement, it.span, &it.directive);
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
                b.node(Kind::Foreign, role, item.span(), |b| {
                    b.entries[b.open].kind = b.module_item(item);
                });
            } else {
                b.node(Kind::Foreign, role, statement.span(), |b| {
                    b.entries[b.open].kind = b.statement_parts(statement);
                });
            }
        });
    }

    fn statement_parts(&mut self, statement: &Statement) -> Kind {
        match statement {
            Statement::BlockStatement(it) => {
                self.statements(&[], &it.body);
                Kind::Block
            }
            Statement::BreakStatement(it) => {
                self.label(it.label.as_ref());
                Kind::Break
            }
            Statement::ContinueStatement(it) => {
                self.label(it.label.as_ref());
                Kind::Continue
            }
            Statement::DebuggerStatement(_) => Kind::Debugger,
            Statement::EmptyStatement(_) => Kind::Empty,
            Statement::DoWhileStatement(it) => {
                self.statement(Role::Body, &it.body);
                self.expression(Role::Test, &it.test);
                Kind::DoWhile
            }
            Statement::ExpressionStatement(it) => {
                self.expression(Role::Value, &it.expression);
                Kind::ExpressionStatement
            }
            Statement::ForInStatement(it) => {
                self.for_each(&it.left, &it.right, &it.body);
                Kind::ForIn
            }
            Statement::ForOfStatement(it) => {
                self.flag(Flag::Async, it.r#await);
                self.for_each(&it.left, &it.right, &it.body);
                Kind::ForOf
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
                Kind::For
            }
            Statement::IfStatement(it) => {
                self.expression(Role::Test, &it.test);
                self.statement(Role::Then, &it.consequent);
                if let Some(alternate) = &it.alternate {
                    self.statement(Role::Else, alternate);
                }
                Kind::If
            }
            Statement::LabeledStatement(it) => {
                self.label(Some(&it.label));
                self.statement(Role::Body, &it.body);
                Kind::Labeled
            }
            Statement::ReturnStatement(it) => {
                self.optional(Role::Value, it.argument.as_ref());
                Kind::Return
            }
            Statement::SwitchStatement(it) => {
                self.expression(Role::Test, &it.discriminant);
                for case in &it.cases {
                    self.node(Kind::Case, Role::Statement, case.span, |b| {
                        b.optional(Role::Test, case.test.as_ref());
                        b.statements(&[], &case.consequent);
                    });
                }
                Kind::Switch
            }
            Statement::ThrowStatement(it) => {
                self.expression(Role::Value, &it.argument);
                Kind::Throw
            }
            Statement::TryStatement(it) => {
                self.block(Role::Body, &it.block);
                if let Some(handler) = &it.handler {
                    self.node(Kind::Catch, Role::Handler, handler.span, |b| {
                        if let Some(parameter) = &handler.param {
                            b.pattern(Role::Target, &parameter.pattern);
                        }
                        b.block(Role::Body, &handler.body);
                    });
                }
                if let Some(finalizer) = &it.finalizer {
                    self.block(Role::Finalizer, finalizer);
                }
                Kind::Try
            }
            Statement::WhileStatement(it) => {
                self.expression(Role::Test, &it.test);
                self.statement(Role::Body, &it.body);
                Kind::While
            }
            Statement::WithStatement(it) => {
                self.expression(Role::Value, &it.object);
                self.statement(Role::Body, &it.body);
                Kind::With
            }
            _ => Kind::Foreign,
        }
    }

    fn block(&mut self, role: Role, block: &BlockStatement) {
        self.node(Kind::Block, role, block.span, |b| b.statements(&[], &block.body));
    }

    fn label(&mut self, label: Option<&LabelIdentifier>) {
        if let Some(label) = label {
            self.leaf(Kind::Label, Role::Name, label.span, &label.name);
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
                self.node(Kind::FunctionDeclaration, role, it.span, |b| b.function(it));
            }
            Declaration::ClassDeclaration(it) => {
                self.node(Kind::ClassDeclaration, role, it.span, |b| b.class(it));
            }
            _ => self.leaf(Kind::Foreign, role, declaration.span(), ""),
        }
    }

    fn variables(&mut self, role: Role, declaration: &VariableDeclaration) {
        self.node(Kind::Declaration, role, declaration.span, |b| {
            b.word(declaration.kind.as_str());
            for it in &declaration.declarations {
                b.node(Kind::Declarator, Role::Item, it.span, |b| {
                    b.pattern(Role::Target, &it.id);
                    b.optional(Role::Value, it.init.as_ref());
                });
            }
        });
    }

    fn own_name(&mut self, id: Option<&BindingIdentifier>) {
        if let Some(id) = id {
            self.leaf(Kind::Binding, Role::Name, id.span, &id.name);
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
        self.node(Kind::FunctionBody, Role::Body, body.span, |b| {
            b.statements(&body.directives, &body.statements);
        });
    }

    pub(super) fn parameters(&mut self, parameters: &FormalParameters) {
        self.node(Kind::Parameters, Role::Parameters, parameters.span, |b| {
            for it in &parameters.items {
                match &it.initializer {
                    Some(value) => b.node(Kind::Default, Role::Item, it.span, |b| {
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
            self.node(Kind::Decorator, Role::Part, it.span, |b| {
                b.expression(Role::Operand, &it.expression);
            });
        }
    }

    pub(super) fn class(&mut self, class: &Class) {
        self.decorators(&class.decorators);
        self.own_name(class.id.as_ref());
        self.optional(Role::Heritage, class.heritage.as_ref().map(|it| &it.expression));
        self.node(Kind::ClassBody, Role::Body, class.body.span, |b| {
            for element in &class.body.body {
                b.node(Kind::Foreign, Role::Statement, element.span(), |b| {
                    b.flag(Flag::Static, element.r#static());
                    b.entries[b.open].kind = b.class_element(element);
                });
            }
        });
    }

    fn class_element(&mut self, element: &ClassElement) -> Kind {
        match element {
            ClassElement::StaticBlock(it) => {
                self.statements(&[], &it.body);
                Kind::StaticBlock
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
                Kind::Method
            }
            ClassElement::PropertyDefinition(it) => {
                self.decorators(&it.decorators);
                self.key(&it.key, it.computed, false);
                self.optional(Role::Value, it.value.as_ref());
                Kind::Field
            }
            ClassElement::AccessorProperty(it) => {
                self.word("accessor");
                self.decorators(&it.decorators);
                self.key(&it.key, it.computed, false);
                self.optional(Role::Value, it.value.as_ref());
                Kind::Field
            }
            ClassElement::TSIndexSignature(_) => Kind::Foreign,
        }
    }

    fn module_item(&mut self, item: &ModuleDeclaration) -> Kind {
        match item {
            ModuleDeclaration::ImportDeclaration(it) => {
                self.word(it.phase.map_or("", ImportPhase::as_str));
                for specifier in it.specifiers.iter().flatten() {
                    self.import_specifier(specifier);
                }
                self.module_source(&it.source, it.with_clause.as_deref());
                Kind::Import
            }
            ModuleDeclaration::ExportAllDeclaration(it) => {
                if let Some(name) = &it.exported {
                    self.leaf(Kind::Name, Role::Key, name.span(), &name.name());
                }
                self.module_source(&it.source, it.with_clause.as_deref());
                Kind::ExportAll
            }
            ModuleDeclaration::ExportDefaultDeclaration(it) => {
                match &it.declaration {
                    ExportDefaultDeclarationKind::FunctionDeclaration(it) => {
                        self.node(Kind::FunctionDeclaration, Role::Body, it.span, |b| {
                            b.function(it);
                        });
                    }
                    ExportDefaultDeclarationKind::ClassDeclaration(it) => {
                        self.node(Kind::ClassDeclaration, Role::Body, it.span, |b| b.class(it));
                    }
                    other => self.optional(Role::Value, other.as_expression()),
                }
                Kind::ExportDefault
            }
            ModuleDeclaration::ExportDeclaration(it) => {
                self.declaration(Role::Body, &it.declaration);
                Kind::Export
            }
            ModuleDeclaration::ExportNamedDeclaration(it) => {
                self.export_specifiers(&it.specifiers, Kind::Reference);
                Kind::ExportList
            }
            ModuleDeclaration::ExportFromDeclaration(it) => {
                self.export_specifiers(&it.specifiers, Kind::Name);
                self.module_source(&it.source, it.with_clause.as_deref());
                Kind::ExportList
            }
            _ => Kind::Foreign,
        }
    }

    fn import_specifier(&mut self, specifier: &ImportDeclarationSpecifier) {
        self.node(Kind::ImportSpecifier, Role::Item, specifier.span(), |b| {
            let local = specifier.local();
            match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(it) => {
                    let span = it.imported.span();
                    let span = if span == local.span { Span::empty(span.start) } else { span };
                    b.leaf(Kind::Name, Role::Key, span, &it.imported.name());
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => b.word("default"),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => b.word("*"),
            }
            b.leaf(Kind::Binding, Role::Target, local.span, &local.name);
        });
    }

    fn export_specifiers(&mut self, specifiers: &[ExportSpecifier], local_kind: Kind) {
        for it in specifiers {
            self.node(Kind::ExportSpecifier, Role::Item, it.span, |b| {
                let (local, exported) = (it.local.span(), it.exported.span());
                let exported = if exported == local { Span::empty(local.end) } else { exported };
                b.leaf(local_kind, Role::Value, local, &it.local.name());
                b.leaf(Kind::Name, Role::Key, exported, &it.exported.name());
            });
        }
    }

    fn module_source(&mut self, source: &StringLiteral, attributes: Option<&WithClause>) {
        self.leaf(Kind::String, Role::Source, source.span, &source.value);
        for it in attributes.iter().flat_map(|clause| &clause.with_entries) {
            self.node(Kind::ImportAttribute, Role::Part, it.span, |b| {
                b.leaf(Kind::Name, Role::Key, it.key.span(), &it.key.as_arena_str());
                b.leaf(Kind::String, Role::Value, it.value.span, &it.value.value);
            });
        }
    }
}
