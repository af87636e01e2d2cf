//! A workspace assembled from oxc's released crates, with a switch around each guard.
//!
//! A planted guard is not evaluated at all, and its switch is no condition that the tool can force.
//! So the tool has no more to go by than if the guard had been deleted.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Stmt};
use walkdir::WalkDir;

const MUTATED: &[&str] = &["oxc_codegen", "oxc_ecmascript", "oxc_mangler", "oxc_minifier"];

pub struct Guard {
    pub file: String,
    pub line: usize,
    pub function: String,
    function_lines: Range<usize>,
    bytes: Range<usize>,
    when_planted: bool,
}

impl Guard {
    /// Whether a place of a finding's blame is in this very function: many are called `gen`.
    pub fn is_at(&self, place: &Value) -> bool {
        place["file"] == *self.file
            && place["function"] == *self.function
            && self.function_lines.contains(&(place["line"].as_u64().unwrap() as usize))
    }
}

/// Writes the workspace, and returns the guards in the order of their numbers.
pub fn assemble(tree: &Path) -> Vec<Guard> {
    let mut listing = Command::new("cargo");
    listing.args(["metadata", "--format-version=1", "--filter-platform=host-tuple"]);
    let listed = listing.current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    let listed: Value = serde_json::from_slice(&listed.stdout).unwrap();
    let packages = listed["packages"].as_array().unwrap();
    let version = &packages.iter().find(|it| it["name"] == "oxc_minifier").unwrap()["version"];

    let mut root = "[workspace]\nmembers = [\"crates/*\"]\nresolver = \"3\"\n".to_owned();
    root += "\n[patch.crates-io]\n";
    let mut guards = Vec::new();
    for package in packages.iter().filter(|it| it["version"] == *version) {
        let name = package["name"].as_str().unwrap();
        let from = Path::new(package["manifest_path"].as_str().unwrap()).parent().unwrap();
        root += &format!("{name} = {{ path = \"crates/{name}\" }}\n");
        let entries = WalkDir::new(from).sort_by_file_name().into_iter().map(Result::unwrap);
        for entry in entries.filter(|entry| entry.file_type().is_file()) {
            let inside = entry.path().strip_prefix(from).unwrap().to_str().unwrap();
            let Ok(mut text) = fs::read_to_string(entry.path()) else { continue };
            let file = format!("crates/{name}/{inside}");
            if MUTATED.contains(&name) && inside == "Cargo.toml" {
                text += "\n[dependencies.planted]\npath = \"../planted\"\n";
            } else if MUTATED.contains(&name) && is_handwritten(inside) {
                text = add_switches(&file, &text, &mut guards);
            }
            write(&tree.join(file), &text);
        }
    }
    write(&tree.join("Cargo.toml"), &root);
    write(&tree.join("crates/planted/src/lib.rs"), include_str!("switch.rs"));
    let manifest = "[package]\nname = \"planted\"\nedition = \"2024\"\n";
    write(&tree.join("crates/planted/Cargo.toml"), manifest);
    guards
}

fn is_handwritten(file: &str) -> bool {
    file.starts_with("src/") && file.ends_with(".rs") && !file.contains("generated")
}

/// An unchanged file keeps its time, so that cargo does not compile it again.
fn write(file: &Path, text: &str) {
    if fs::read_to_string(file).ok().as_deref() != Some(text) {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
}

fn add_switches(file: &str, text: &str, guards: &mut Vec<Guard>) -> String {
    let first = guards.len();
    GuardFinder { file, function: None, guards }.visit_file(&syn::parse_file(text).unwrap());
    let mut before = vec![String::new(); text.len() + 1];
    for (number, Guard { bytes, when_planted, .. }) in guards.iter().enumerate().skip(first) {
        before[bytes.start] += &format!(
            "(match ::planted::is_planted({number}) {{ true => {when_planted}, \
             false => ::planted::note({number}, {when_planted}, "
        );
        before[bytes.end] += ") })";
    }
    text.char_indices().map(|(at, character)| format!("{}{character}", before[at])).collect()
}

/// A guard is an operand of `&&` or `||`, the condition of an `if`, or that of a match arm.
struct GuardFinder<'a> {
    file: &'a str,
    /// `None` where a switch cannot be called.
    function: Option<(String, Range<usize>)>,
    guards: &'a mut Vec<Guard>,
}

impl GuardFinder<'_> {
    fn add(&mut self, condition: &Expr, when_planted: bool) {
        let has_own_guards = match condition {
            Expr::Binary(binary) => matches!(binary.op, BinOp::And(_) | BinOp::Or(_)),
            other => matches!(other, Expr::Let(_) | Expr::Lit(_)),
        };
        if let Some((function, function_lines)) = self.function.clone().filter(|_| !has_own_guards)
        {
            let (bytes, line) = (condition.span().byte_range(), condition.span().start().line);
            let file = self.file.to_owned();
            self.guards.push(Guard { file, line, function, function_lines, bytes, when_planted });
        }
    }

    fn enter(&mut self, signature: &syn::Signature, body: &syn::Block) {
        let lines = signature.span().start().line..body.span().end().line + 1;
        let name = signature.ident.unraw().to_string();
        let inner = signature.constness.is_none().then_some((name, lines));
        let outer = std::mem::replace(&mut self.function, inner);
        self.visit_block(body);
        self.function = outer;
    }
}

impl Visit<'_> for GuardFinder<'_> {
    fn visit_item_fn(&mut self, item: &syn::ItemFn) {
        self.enter(&item.sig, &item.block);
    }

    fn visit_impl_item_fn(&mut self, item: &syn::ImplItemFn) {
        self.enter(&item.sig, &item.block);
    }

    fn visit_item_const(&mut self, _: &syn::ItemConst) {}

    fn visit_expr_const(&mut self, _: &syn::ExprConst) {}

    fn visit_expr_binary(&mut self, binary: &syn::ExprBinary) {
        if let BinOp::And(_) | BinOp::Or(_) = binary.op {
            for operand in [&binary.left, &binary.right] {
                self.add(operand, matches!(binary.op, BinOp::And(_)));
            }
        }
        visit::visit_expr_binary(self, binary);
    }

    /// An early exit is never taken, and any other branch always.
    fn visit_expr_if(&mut self, branch: &syn::ExprIf) {
        let exits = matches!(
            branch.then_branch.stmts[..],
            [Stmt::Expr(Expr::Return(_) | Expr::Continue(_) | Expr::Break(_), _)]
        );
        self.add(&branch.cond, !exits);
        visit::visit_expr_if(self, branch);
    }

    fn visit_arm(&mut self, arm: &syn::Arm) {
        if let Some((_, condition)) = &arm.guard {
            self.add(condition, true);
        }
        visit::visit_arm(self, arm);
    }
}
