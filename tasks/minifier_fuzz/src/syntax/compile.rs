//! TypeScript and JSX as the JavaScript that a minifier gets.

use std::path::Path;

use oxc_allocator::Allocator;
use oxc_codegen::Codegen;
use oxc_parser::Parser;
use oxc_semantic::SemanticBuilder;
use oxc_span::SourceType;
use oxc_transformer::{TransformOptions, Transformer};

use super::parse::dialect;

/// `None` if `source`, the text of `file`, is to be read as it is. No other syntax is lowered.
pub fn compile(source: &str, file: &Path) -> Result<Option<String>, String> {
    let kind = match file.extension().and_then(|it| it.to_str()) {
        Some("ts" | "mts" | "cts") => SourceType::ts(),
        Some("tsx") => SourceType::tsx(),
        _ => match dialect(source) {
            Some((_, kind)) => kind,
            None => return Ok(None),
        },
    };
    let arena = Allocator::default();
    let mut parsed = Parser::new(&arena, source, kind.with_unambiguous(true)).parse();
    if let Some(error) = parsed.diagnostics.first() {
        return Err(format!("not valid TypeScript: {error}"));
    }
    let bound = SemanticBuilder::new().with_enum_eval(true).build(&parsed.program);
    let scoping = bound.semantic.into_scoping();
    let mut options = TransformOptions::default();
    // No engine here has decorators, and this is the only kind that oxc lowers.
    options.decorator.legacy = true;
    let compiled =
        Transformer::new(&arena, file, &options).build_with_scoping(scoping, &mut parsed.program);
    match compiled.diagnostics.has_errors() {
        true => Err(format!("cannot be compiled: {}", compiled.diagnostics[0])),
        false => Ok(Some(Codegen::new().build(&parsed.program).code)),
    }
}
