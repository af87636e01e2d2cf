//! Limits on input, far above real bundles and below what overflows a parser's stack.

use super::scan::Scanner;

pub const MAX_SOURCE_BYTES: usize = 32 << 20;
const MAX_NESTING: usize = 1000;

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
