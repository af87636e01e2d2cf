//! Where an expression needs parentheses.
//!
//! Three levels are enough, because a spare pair changes nothing and the minifier under test has
//! to work out for itself which ones to keep. Templates put their own around `,` and `in`.

/// How tightly an expression holds together.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// May be followed by `.x` or `()`.
    #[default]
    Member,
    /// May stand next to any operator: a number, or an optional chain.
    Operand,
    /// May only stand where a whole argument may.
    Loose,
}

/// The loosest expression that may come before `text`.
pub fn allowed_before(text: &str) -> Level {
    if text.trim_start().starts_with([')', ']', '}', ',', ';', ':']) {
        Level::Loose
    } else if text.starts_with(' ') {
        Level::Operand
    } else {
        Level::Member
    }
}

/// The loosest expression that may come after `text`.
pub fn allowed_after(text: &str) -> Level {
    let is_open = match text.as_bytes() {
        [.., b'=' | b'!' | b'<' | b'>', b'=', b' '] | [.., b'?', b'?', b' '] => false,
        [.., b'(' | b'[' | b'{'] | [.., b',' | b'=' | b':' | b'?', b' '] => true,
        _ => {
            ["...", "return ", "throw ", " of "].iter().any(|opener| text.ends_with(opener))
                || opens_statement(text)
        }
    };
    if is_open { Level::Loose } else { Level::Operand }
}

/// Whether `expression` would be read as a block or a declaration after `text`.
pub fn is_misread_after(text: &str, expression: &str) -> bool {
    ["{", "function", "class", "async "].iter().any(|start| expression.starts_with(start))
        && (opens_statement(text) || text.ends_with(": "))
}

fn opens_statement(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [] | [.., b'\n'] | [.., b'{' | b'}' | b';' | b')', b' '] | [.., b'=', b'>', b' ']
    ) || text.ends_with("else ")
        || text.ends_with("do ")
}
