//! The JavaScript between the markers of a production: its tokens, brackets and quotes.

use super::precedence::{Edges, Level, level_of_token};
use super::template::Text;

/// The brackets and quotes that are open at some point of a production.
#[derive(Default)]
pub struct Brackets {
    open: Vec<char>,
    /// How many of them were open where the current expression began.
    pub base: usize,
}

impl Brackets {
    pub fn depth(&self) -> usize {
        self.open.len()
    }

    pub fn innermost(&self) -> Option<char> {
        self.open[self.base..].last().copied()
    }

    pub fn is_in_quotes(&self) -> bool {
        matches!(self.innermost(), Some('\'' | '"' | '`'))
    }

    /// Reads a run of JavaScript. It may not close any of the first `outer` brackets.
    pub fn read(&mut self, source: &str, outer: usize) -> Result<Text, String> {
        let mut text = Text {
            text: source.to_owned(),
            level: Level::Member,
            edges: Edges::EMPTY,
            shallowest: self.depth(),
            is_verbatim: self.is_in_quotes(),
        };
        let mut rest = source;
        while let Some(token) = self.next_token(&mut rest) {
            if self.innermost().is_none() {
                text.level = text.level.max(level_of_token(token));
            }
            self.nest(token, outer)?;
            text.edges = text.edges.then(Edges::of_token(token));
            text.shallowest = text.shallowest.min(self.depth());
        }
        Ok(text)
    }

    fn next_token<'a>(&self, rest: &mut &'a str) -> Option<&'a str> {
        let length = match self.innermost() {
            Some(quote @ ('\'' | '"' | '`')) => skip_quoted(rest, quote)?,
            _ => {
                *rest = rest.trim_start();
                token_length(rest)?
            }
        };
        let (token, after) = rest.split_at(length);
        *rest = after;
        Some(token)
    }

    fn nest(&mut self, token: &str, outer: usize) -> Result<(), String> {
        let opener = match token {
            ")" => '(',
            "]" => '[',
            "}" => '{',
            "'" | "\"" | "`" if self.is_in_quotes() => char::from(token.as_bytes()[0]),
            "(" | "[" | "{" | "${" | "'" | "\"" | "`" => {
                self.open.extend(token.chars().last());
                return Ok(());
            }
            _ => return Ok(()),
        };
        match self.open[outer..].last() {
            Some(&open) if open == opener => _ = self.open.pop(),
            Some(open) => return Err(format!("`{token}` does not close `{open}`")),
            None => return Err(format!("`{token}` closes nothing")),
        }
        Ok(())
    }
}

/// Moves to the token that ends quoted text, and gives its length.
fn skip_quoted(rest: &mut &str, quote: char) -> Option<usize> {
    while !rest.starts_with(quote) {
        if quote == '`' && rest.starts_with("${") {
            return Some(2);
        }
        *rest = rest.get(if rest.starts_with('\\') { 2 } else { 1 }..)?;
    }
    Some(1)
}

fn token_length(text: &str) -> Option<usize> {
    let run = |belongs: fn(u8) -> bool| text.bytes().take_while(|byte| belongs(*byte)).count();
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || b"_$#".contains(&byte);
    Some(match text.as_bytes() {
        [] => return None,
        [b'\\', _, ..] | [b'?', b'.', ..] | [b'+', b'+', ..] | [b'-', b'-', ..] => 2,
        [b'.', b'.', b'.', ..] | [b'!', b'=', b'=', ..] => 3,
        [b'.', b'0'..=b'9', ..] | [b'!', b'=', ..] => 2,
        [first, ..] if is_word(*first) => run(is_word),
        _ => run(|byte| b"=<>&|?*".contains(&byte)).max(1),
    })
}
