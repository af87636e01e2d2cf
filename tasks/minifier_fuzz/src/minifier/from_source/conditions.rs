//! The conditions of a Rust file, and that file with a switch around each.

use std::ops::Range;

use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Pat, ReturnType, Stmt};

use crate::minifier::Condition;

/// Goes at the end of a crate's root. The worker defines the functions.
pub const DECLARATION: &str = r#"
unsafe extern "Rust" {
    pub(crate) safe fn forceable(condition: u32, value: bool) -> bool;
    pub(crate) safe fn is_forced(condition: u32, value: bool) -> bool;
}
"#;

/// Numbers the conditions from `first`. Lines stay. `None` if `source` does not parse.
pub fn add_switches(file: &str, source: &str, first: u32) -> Option<(String, Vec<Condition>)> {
    let (insertions, found) = Default::default();
    let mut switcher = ConditionFinder { file, source, first, function: None, insertions, found };
    switcher.visit_file(&syn::parse_file(source).ok()?);
    switcher.insertions.sort_by_key(|(at, _)| *at);
    let (mut text, mut copied) = (String::with_capacity(2 * source.len()), 0);
    for (at, inserted) in &switcher.insertions {
        text.extend([&source[copied..*at], inserted]);
        copied = *at;
    }
    Some((text + &source[copied..], switcher.found))
}

struct ConditionFinder<'a> {
    file: &'a str,
    source: &'a str,
    first: u32,
    /// Its name, and whether it answers yes or no. `None` where a switch cannot be called.
    function: Option<(String, bool)>,
    insertions: Vec<(usize, String)>,
    found: Vec<Condition>,
}

impl ConditionFinder<'_> {
    /// The start of a call of the switch for the code at `spanned`, and where that code is.
    fn note(&mut self, spanned: &impl Spanned) -> Option<(String, Range<usize>)> {
        let (span, (function, _)) = (spanned.span(), self.function.as_ref()?);
        let number = self.first + self.found.len() as u32;
        let text = &self.source[span.byte_range()];
        self.found.push(Condition::new(self.file, span.start().line, function, text));
        Some((format!("crate::forceable({number}, "), span.byte_range()))
    }

    /// `answer` is a `bool`.
    fn add(&mut self, answer: &Expr) {
        match answer {
            Expr::Binary(it) if matches!(it.op, BinOp::And(_) | BinOp::Or(_)) => {}
            Expr::Let(_) | Expr::Lit(_) | Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) => {}
            Expr::Macro(it) if !it.mac.path.is_ident("matches") => {}
            Expr::Paren(it) => self.add(&it.expr),
            Expr::Block(it) => self.add_last(&it.block),
            Expr::Match(it) => it.arms.iter().for_each(|arm| self.add(&arm.body)),
            Expr::If(it) => {
                self.add_last(&it.then_branch);
                it.else_branch.iter().for_each(|(_, other)| self.add(other));
            }
            _ => {
                if let Some((call, bytes)) = self.note(answer) {
                    self.insertions.extend([(bytes.start, call), (bytes.end, ")".to_owned())]);
                }
            }
        }
    }

    /// A pattern cannot be made to match, but it can be passed over. That is asked first, since
    /// matching may move a value that the code after it needs.
    fn add_patterns(&mut self, test: &Expr, body: &syn::Block) {
        if let Expr::Binary(both) = test {
            self.add_patterns(&both.left, body);
            self.add_patterns(&both.right, body);
        } else if let Expr::Let(pattern) = test
            && let Some((call, bytes)) = self.note(pattern)
        {
            let question = call.replace("forceable", "is_forced");
            self.insertions.push((bytes.start, format!("!{question}false) && ")));
            let inside = body.brace_token.span.open().byte_range().end;
            self.insertions.push((inside, format!("{call}true);")));
        }
    }

    fn add_last(&mut self, block: &syn::Block) {
        if let Some(Stmt::Expr(last, None)) = block.stmts.last() {
            self.add(last);
        }
    }

    fn enter(&mut self, signature: &syn::Signature, body: &syn::Block) {
        let is_question = matches!(&signature.output,
            ReturnType::Type(_, it) if &self.source[it.span().byte_range()] == "bool");
        let name = signature.ident.unraw().to_string();
        let inner = signature.constness.is_none().then_some((name, is_question));
        let outer = std::mem::replace(&mut self.function, inner);
        if is_question {
            self.add_last(body);
        }
        self.visit_block(body);
        self.function = outer;
    }
}

impl Visit<'_> for ConditionFinder<'_> {
    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.enter(&item.sig, &item.block);
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.enter(&item.sig, &item.block);
    }

    fn visit_trait_item_fn(&mut self, item: &syn::TraitItemFn) {
        item.default.iter().for_each(|body| self.enter(&item.sig, body));
    }

    fn visit_item_const(&mut self, _: &syn::ItemConst) {}

    fn visit_item_static(&mut self, _: &syn::ItemStatic) {}

    fn visit_expr_const(&mut self, _: &syn::ExprConst) {}

    fn visit_expr_closure(&mut self, closure: &syn::ExprClosure) {
        let inner = self.function.as_ref().map(|(name, _)| (name.clone(), false));
        let outer = std::mem::replace(&mut self.function, inner);
        visit::visit_expr_closure(self, closure);
        self.function = outer;
    }

    fn visit_expr_return(&mut self, exit: &syn::ExprReturn) {
        if let (Some(answer), Some((_, true))) = (&exit.expr, &self.function) {
            self.add(answer);
        }
        visit::visit_expr_return(self, exit);
    }

    fn visit_expr_binary(&mut self, binary: &syn::ExprBinary) {
        if let BinOp::And(_) | BinOp::Or(_) = binary.op {
            self.add(&binary.left);
            self.add(&binary.right);
        }
        visit::visit_expr_binary(self, binary);
    }

    fn visit_expr_if(&mut self, branch: &syn::ExprIf) {
        self.add_patterns(&branch.cond, &branch.then_branch);
        self.add(&branch.cond);
        visit::visit_expr_if(self, branch);
    }

    /// An arm can be passed over if a later one takes everything.
    fn visit_expr_match(&mut self, choice: &syn::ExprMatch) {
        let takes_all = |arm: &syn::Arm| matches!(arm.pat, Pat::Wild(_)) && arm.guard.is_none();
        let has_default = choice.arms.last().is_some_and(takes_all);
        for arm in choice.arms.iter().filter(|arm| !takes_all(arm)) {
            if let Some((_, guard)) = &arm.guard {
                self.add(guard);
            } else if has_default && let Some((call, bytes)) = self.note(&arm.pat) {
                self.insertions.push((bytes.end, format!(" if {call}true)")));
            }
        }
        visit::visit_expr_match(self, choice);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_answers_and_patterns_get_switches() {
        let source = "const fn c() -> bool { a }\nfn f() -> bool {\n\
            if let Some(a) = b && (c || true) { return d(); }\n\
            match e { 1 => g, 2 if h => false, _ => panic!() } }";
        let (text, found) = add_switches("a.rs", source, 7).unwrap();
        let listed = Vec::from_iter(found.iter().map(|it| format!("{} {}", it.line, it.text)));
        assert_eq!(listed, ["4 g", "3 let Some(a) = b", "3 c", "3 d()", "4 1", "4 h"]);
        assert!(
            text.contains("1 if crate::forceable(11, true) => crate::forceable(7, g),"),
            "{text}"
        );
        assert!(syn::parse_file(&text).is_ok());
    }
}
