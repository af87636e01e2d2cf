//! Places where one program's text can be cut out or grafted in.

use std::ops::Range;

use oxc_ast::ast::*;
use oxc_ast_visit::{Visit, walk};
use oxc_semantic::Scoping;
use oxc_span::{GetSpan, Span};
use oxc_syntax::scope::{ScopeFlags, ScopeId};

use super::parse::with_bindings;
use crate::case::Goal;

pub struct Site {
    pub range: Range<usize>,
    /// A statement in a list, or else an expression.
    pub is_statement: bool,
    /// Names declared before this place that it can see.
    pub in_scope: Vec<String>,
    /// Where its text uses names that the program declares outside it.
    pub outside_names: Vec<Range<usize>>,
}

const MAX_NAMES_IN_SCOPE: usize = 12;

pub fn sites(source: &str, goal: Goal) -> Result<Vec<Site>, String> {
    with_bindings(source, goal, |program, semantic| {
        let mut search = Search {
            scoping: semantic.scoping(),
            scopes: Vec::new(),
            uses: Vec::new(),
            sites: Vec::new(),
        };
        search.visit_program(program);
        search.sites
    })
}

struct Search<'s> {
    scoping: &'s Scoping,
    scopes: Vec<ScopeId>,
    /// Each reference so far, with the declaration that it reaches.
    uses: Vec<(Span, Span)>,
    sites: Vec<Site>,
}

impl Search<'_> {
    fn add(&mut self, span: Span, is_statement: bool, first_use: usize) {
        let range = |span: Span| span.start as usize..span.end as usize;
        let mut visible: Vec<_> =
            (self.scopes.iter().flat_map(|scope| self.scoping.iter_bindings_in(*scope)))
                .filter(|symbol| self.scoping.symbol_span(*symbol).end < span.start)
                .collect();
        visible.sort_by_key(|symbol| std::cmp::Reverse(self.scoping.symbol_span(*symbol).start));
        let outside = self.uses[first_use..]
            .iter()
            .filter(|(_, declared)| !span.contains_inclusive(*declared));
        self.sites.push(Site {
            range: range(span),
            is_statement,
            in_scope: visible
                .iter()
                .take(MAX_NAMES_IN_SCOPE)
                .map(|symbol| self.scoping.symbol_name(*symbol).to_owned())
                .collect(),
            outside_names: outside.map(|(used, _)| range(*used)).collect(),
        });
    }
}

impl<'a> Visit<'a> for Search<'_> {
    fn enter_scope(&mut self, _: ScopeFlags, scope: &std::cell::Cell<Option<ScopeId>>) {
        self.scopes.push(scope.get().expect("the program is bound"));
    }

    fn leave_scope(&mut self) {
        self.scopes.pop();
    }

    fn visit_identifier_reference(&mut self, name: &IdentifierReference<'a>) {
        if let Some(symbol) = self.scoping.get_reference(name.reference_id()).symbol_id() {
            self.uses.push((name.span, self.scoping.symbol_span(symbol)));
        }
    }

    fn visit_expression(&mut self, expression: &Expression<'a>) {
        let first_use = self.uses.len();
        walk::walk_expression(self, expression);
        let is_console = |expression: &Expression| expression.is_specific_id("console");
        // Without its logging a program shows nothing.
        if !is_console(expression)
            && !expression.as_member_expression().is_some_and(|member| is_console(member.object()))
        {
            self.add(expression.span(), false, first_use);
        }
    }

    fn visit_statements(&mut self, statements: &oxc_allocator::Vec<'a, Statement<'a>>) {
        for statement in statements {
            let first_use = self.uses.len();
            self.visit_statement(statement);
            self.add(statement.span(), true, first_use);
        }
    }
}
