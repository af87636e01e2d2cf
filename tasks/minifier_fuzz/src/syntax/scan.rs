//! A forgiving tokenizer, for text that may not parse or may be too deep to parse.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    Open,
    Close,
    Word,
    /// A string, a regular expression, or the end of a template.
    Literal,
    Punctuation,
}

/// Yields pieces with their places, passing over white space and comments. The `${` and `}` of
/// a template open and close like brackets.
pub struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
    /// For each open bracket, whether it is the `${` of a template.
    open: Vec<bool>,
    resumes_template: bool,
    regexp_may_follow: bool,
}

const WORDS_BEFORE_OPERAND: &[&[u8]] = &[
    b"return",
    b"typeof",
    b"case",
    b"in",
    b"of",
    b"void",
    b"delete",
    b"throw",
    b"new",
    b"else",
    b"do",
    b"yield",
    b"await",
    b"instanceof",
];

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        let at = if text.starts_with("#!") { text.find('\n').unwrap_or(text.len()) } else { 0 };
        Self {
            text: text.as_bytes(),
            at,
            open: Vec::new(),
            resumes_template: false,
            regexp_may_follow: true,
        }
    }

    pub fn depth(&self) -> usize {
        self.open.len()
    }

    fn rest(&self) -> &'a [u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn skip_past(&mut self, end: &[u8]) {
        let found = self.rest().windows(end.len()).position(|window| window == end);
        self.at = found.map_or(self.text.len(), |offset| self.at + offset + end.len());
    }

    fn skip_blanks(&mut self) {
        loop {
            match self.rest() {
                [b'/', b'/', ..] => self.skip_past(b"\n"),
                [b'/', b'*', ..] => {
                    self.at += 2;
                    self.skip_past(b"*/");
                }
                [byte, ..] if byte.is_ascii_whitespace() => self.at += 1,
                _ => return,
            }
        }
    }

    /// Passes a string or regular expression. One that its line does not close was no such thing.
    fn quoted(&mut self, quote: u8) -> Piece {
        let (start, mut in_class) = (self.at, false);
        while let [byte, rest @ ..] = self.rest() {
            self.at += 1;
            match byte {
                b'\\' => self.at += if rest.starts_with(b"\r\n") { 2 } else { 1 },
                b'\n' => break,
                b'[' | b']' if quote == b'/' => in_class = *byte == b'[',
                _ if *byte == quote && !in_class => return Piece::Literal,
                _ => {}
            }
        }
        self.at = if self.at < self.text.len() { start } else { self.text.len() };
        Piece::Punctuation
    }

    fn template(&mut self) -> Piece {
        while let [byte, rest @ ..] = self.rest() {
            self.at += 1;
            match byte {
                b'\\' => self.at += 1,
                b'`' => break,
                b'$' if rest.starts_with(b"{") => {
                    self.at += 1;
                    self.open.push(true);
                    return Piece::Open;
                }
                _ => {}
            }
        }
        Piece::Literal
    }

    fn piece(&mut self, byte: u8) -> Piece {
        let in_word =
            |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
        match byte {
            b'(' | b'[' | b'{' => {
                self.open.push(false);
                Piece::Open
            }
            b')' | b']' | b'}' => {
                self.resumes_template = self.open.pop() == Some(true);
                Piece::Close
            }
            b'`' => self.template(),
            b'"' | b'\'' => self.quoted(byte),
            b'/' if self.regexp_may_follow => self.quoted(byte),
            _ if in_word(&byte) => {
                self.at += self.rest().iter().take_while(|byte| in_word(byte)).count();
                Piece::Word
            }
            _ => Piece::Punctuation,
        }
    }
}

impl Iterator for Scanner<'_> {
    type Item = (Piece, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        let (start, piece) = if std::mem::take(&mut self.resumes_template) {
            (self.at, self.template())
        } else {
            self.skip_blanks();
            let byte = *self.rest().first()?;
            self.at += 1;
            (self.at - 1, self.piece(byte))
        };
        self.at = self.at.min(self.text.len());
        let text = &self.text[start..self.at];
        self.regexp_may_follow = match piece {
            Piece::Open => true,
            Piece::Punctuation => {
                !self.text[..self.at].ends_with(b"++") && !self.text[..self.at].ends_with(b"--")
            }
            Piece::Word => WORDS_BEFORE_OPERAND.contains(&text),
            Piece::Close | Piece::Literal => false,
        };
        Some((piece, start..self.at))
    }
}

/// The strings, templates and regular expressions in `source`, as written.
pub fn quoted_texts(source: &str) -> impl Iterator<Item = &str> {
    Scanner::new(source)
        .filter(|(piece, _)| *piece == Piece::Literal)
        .filter_map(|(_, at)| source.get(at))
}
