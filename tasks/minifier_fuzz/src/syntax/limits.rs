//! Limits on input, far above real bundles and below what overflows a parser's stack.

use oxc_ast::AstKind;
use oxc_ast_visit::Visit;

use super::parse::with_tree;
use super::scan::Scanner;
use crate::case::Goal;

pub const MAX_SOURCE_BYTES: usize = 32 << 20;
const MAX_NESTING: usize = 1000;
/// Minifiers take time that grows with the square of the length of a chain such as `a + a + ...`.
const MAX_DEPTH: usize = 5000;

pub fn check_limits(source: &str) -> Result<(), String> {
    if source.len() > MAX_SOURCE_BYTES {
        return Err(format!("larger than the limit of {} MB", MAX_SOURCE_BYTES >> 20));
    }
    if source.len() > MAX_NESTING {
        let mut scanner = Scanner::new(source);
        while scanner.next().is_some() {
            if scanner.depth() > MAX_NESTING {
                return Err(format!("brackets are nested deeper than the limit of {MAX_NESTING}"));
            }
        }
    }
    Ok(())
}

/// Operators nest without brackets. This parses `source`, so only a worker may ask it of any text.
pub fn check_depth(source: &str, goal: Goal) -> Result<(), String> {
    #[derive(Default)]
    struct Depth {
        now: usize,
        most: usize,
    }
    impl<'a> Visit<'a> for Depth {
        fn enter_node(&mut self, _: AstKind<'a>) {
            self.now += 1;
            self.most = self.most.max(self.now);
        }

        fn leave_node(&mut self, _: AstKind<'a>) {
            self.now -= 1;
        }
    }
    let mut depth = Depth::default();
    // A syntax error is another matter, and is reported where it matters.
    let _ = with_tree(source, goal, |program| depth.visit_program(program));
    match depth.most > MAX_DEPTH {
        true => Err(format!("nested too deeply: more than {MAX_DEPTH} operators or statements")),
        false => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_brackets_in_code_count() {
        let brackets = "[".repeat(5000);
        assert!(check_limits(&brackets).unwrap_err().contains("nested deeper"));
        assert!(check_limits(&"`${".repeat(5000)).is_err());
        for text in ["'@'", "`@`", "/* @ */", "// @", "x = /@]/"] {
            assert_eq!(check_limits(&text.replace('@', &brackets)), Ok(()), "{text}");
        }
    }
}
