//! The `test/compress` format of Terser and UglifyJS.
//!
//! It is split by brackets and not parsed, because one case that no parser takes must not cost
//! the others in its file.

use std::ops::Range;

use oxc_ast::ast::{Expression, Statement};

use super::parse::with_tree;
use super::scan::{Piece, Scanner};
use crate::case::Goal;

#[derive(Debug, Default, PartialEq, Eq)]
pub struct SuiteCase {
    pub name: String,
    /// `None` where the case has no readable `input`.
    pub input: Option<String>,
    pub prepend_code: String,
    /// Whether it has `expect_stdout`.
    pub runnable: bool,
}

type Token = (Piece, Range<usize>);

/// The cases in `text`, or `None` if it is an ordinary program.
pub fn read_suite(text: &str) -> Option<Vec<SuiteCase>> {
    let mut tokens = Scanner::new(text);
    let mut cases = Vec::new();
    let mut is_suite = false;
    while let Some((piece, name)) = tokens.next() {
        if &text[name.clone()] == ";" {
            continue;
        }
        let mut next_is = |expected| tokens.next().is_some_and(|(_, at)| &text[at] == expected);
        if !(piece == Piece::Word && next_is(":") && next_is("{")) {
            if is_suite {
                // Listing it keeps a damaged file from passing as a shorter one.
                let line = text[..name.start].lines().count();
                cases.push(SuiteCase {
                    name: format!("after line {line}"),
                    runnable: true,
                    ..SuiteCase::default()
                });
            }
            break;
        }
        let fields = own_tokens(&mut tokens);
        let field = |wanted: &str| {
            let starts = |pair: &[Token]| {
                &text[pair[0].1.clone()] == wanted && &text[pair[1].1.clone()] == ":"
            };
            fields.windows(2).position(starts).map(|at| &fields[at + 2..])
        };
        is_suite |= field("input").or(field("bad_input")).is_some();
        cases.push(SuiteCase {
            name: text[name].to_owned(),
            input: field("input").and_then(|value| code(text, value)),
            prepend_code: field("prepend_code")
                .and_then(|value| code(text, value))
                .unwrap_or_default(),
            runnable: field("expect_stdout").is_some(),
        });
    }
    is_suite.then_some(cases)
}

/// The tokens of the block just opened, with nested brackets left empty.
fn own_tokens(tokens: &mut Scanner) -> Vec<Token> {
    let mut own = Vec::new();
    while let Some(token) = tokens.next() {
        match tokens.depth() - usize::from(token.0 == Piece::Open) {
            0 => break,
            1 => own.push(token),
            _ => {}
        }
    }
    own
}

/// A field's value: the inside of a block, or what a string or template stands for.
fn code(text: &str, value: &[Token]) -> Option<String> {
    match value {
        [(Piece::Open, open), (Piece::Close, close), ..] if &text[open.clone()] == "{" => {
            Some(text[open.end..close.start].to_owned())
        }
        [(Piece::Literal, literal), ..] => {
            with_tree(&format!("({})", &text[literal.clone()]), Goal::Script, |program| {
                let Statement::ExpressionStatement(statement) = program.body.first()? else {
                    return None;
                };
                match statement.expression.without_parentheses() {
                    Expression::StringLiteral(string) => Some(string.value.to_string()),
                    Expression::TemplateLiteral(template) => {
                        template.single_quasi().map(|cooked| cooked.to_string())
                    }
                    _ => None,
                }
            })
            .ok()?
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};
    use rand_pcg::Pcg64Mcg;

    use super::*;

    const AWKWARD: &[&str] = &[
        "a = '}';",
        "b = \"\\\"{\";",
        "c = `${ {d: `}`}.d }{`;",
        "e = /[/}]\\//g;",
        "f = g / h / 2;",
        "// } expect_stdout: 1\n",
        "/* { */",
        "input: { break input; }",
        "let let; 1 = 2;",
        "i++ / 2;",
        "'é🌙';",
    ];

    #[test]
    fn every_case_is_read_back_whatever_its_input_holds() {
        let mut rng = Pcg64Mcg::seed_from_u64(1);
        for _ in 0..300 {
            let gap = *[" ", "\n    ", "\r\n\t"].choose(&mut rng).unwrap();
            let (mut text, mut written) = (String::new(), Vec::new());
            for index in 0..rng.random_range(1..5) {
                let input: String = (0..4).map(|_| *AWKWARD.choose(&mut rng).unwrap()).collect();
                let runnable = rng.random_bool(0.5);
                let stdout = if runnable { "expect_stdout: ['}']" } else { "" };
                text += &format!(
                    "case{index}: {{{gap}options = {{ input: 1 }}{gap}input: {{{input}}}{gap}{stdout}}}\n"
                );
                written.push(SuiteCase {
                    name: format!("case{index}"),
                    input: Some(input),
                    runnable,
                    ..SuiteCase::default()
                });
            }
            assert_eq!(read_suite(&text), Some(written), "{text}");
            let cut = text.floor_char_boundary(rng.random_range(0..text.len() as u32) as usize);
            assert!(read_suite(&text[..cut]).is_none_or(|cases| cases.len() <= 5));
        }
    }

    #[test]
    fn quoted_code_is_unescaped() {
        let cases = read_suite("a: { prepend_code: \"x();\" \n input: `f(\\`\\\\n\\`)` }").unwrap();
        assert_eq!(
            (cases[0].input.as_deref(), &*cases[0].prepend_code),
            (Some("f(`\\n`)"), "x();")
        );
    }

    #[test]
    fn a_labelled_block_is_no_suite() {
        assert_eq!(read_suite("outer: { break outer; } console.log(1)"), None);
    }
}
