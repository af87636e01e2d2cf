//! From a culprit to a small program that fails by itself and says nothing about the user's code.

use std::borrow::Cow;
use std::collections::BTreeSet;

use anyhow::Result;

use crate::assumption::Assumption;
use crate::case::{Case, Goal};
use crate::corpus::{LiftLimits, lift};
use crate::engine::{Program, Run};
use crate::syntax::{Node, NodeKind, Outline};
use crate::triage::{Constraints, Triager, Witness};
use crate::verdict::Verdict;

const LIMITS: LiftLimits = LiftLimits { calls: 12, bytes: 6000 };
const SEEDS: u64 = 6;
const MAX_LIFTED_BYTES: usize = 20_000;
/// Shorter words are those that reduction gives to variables, and tell nothing.
const SHORTEST_TELLING_WORD: usize = 3;

/// Logs the name of each built-in and of each of their properties.
const LIST_BUILT_IN_NAMES: &str = "const seen = new Set([globalThis, function* () {}, [].values()]);
for (const holder of seen) for (const name of Object.getOwnPropertyNames(holder)) {
  console.log(name);
  const found = [Object.getOwnPropertyDescriptor(holder, name).value, Object.getPrototypeOf(holder)];
  for (const value of found) if (Object(value) === value) seen.add(value);
}";
const OTHER_LANGUAGE_WORDS: &str =
    "use strict object function string number boolean symbol bigint value done arguments callee";

pub enum Standalone {
    /// Its input is reduced, and free of the user's words.
    Fails(Box<Witness>),
    /// It fails, but not without some of the user's words.
    Private,
    /// It differs only where it breaks these.
    Assumed(Vec<Assumption>),
    NoDifference,
}

/// Tries each of `culprits`, nodes of `file`, and then the functions around them.
pub fn standalone(file: &Case, culprits: &[usize], triager: &mut Triager) -> Result<Standalone> {
    let outline = Outline::parse(&file.source, file.goal).map_err(anyhow::Error::msg)?;
    let culprits = culprits.iter().map(|index| outline.node(*index));
    let around = culprits.clone().flat_map(Node::ancestors);
    let functions = culprits.chain(around).filter(|it| it.text().len() <= MAX_LIFTED_BYTES);
    let mut outcome = Standalone::NoDifference;
    for function in functions.filter(|it| it.kind().is_function()) {
        for lifted in (0..SEEDS).filter_map(|seed| lift(function, seed, LIMITS)) {
            let case =
                Case { source: lifted.script, options: file.options.clone(), ..Case::default() };
            let examined = triager.examine(case, "locate")?;
            if let Some(witness) = examined.witness {
                let reduced = triager.shrink(&witness, Constraints::default())?.swap_remove(0);
                return without_words_of(&file.source, reduced.case, triager);
            }
            if let Verdict::Assumed(broken) = examined.verdict {
                outcome = Standalone::Assumed(broken);
                break;
            }
        }
    }
    Ok(outcome)
}

fn is_word_part(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '$'
}

/// Gives a new name to each word that `case` has from `private` and not from the language.
fn without_words_of(private: &str, mut case: Case, triager: &mut Triager) -> Result<Standalone> {
    let listing = Program::new(LIST_BUILT_IN_NAMES, Goal::Script, "", 1000, None);
    let Run::Finished(built_in) = triager.judge.quickjs.run_program(&listing)? else {
        return Ok(Standalone::Private);
    };
    let words = |text| str::split(text, |letter| !is_word_part(letter));
    let public: BTreeSet<&str> = words(&built_in.log).chain(words(OTHER_LANGUAGE_WORDS)).collect();
    let outline = Outline::parse(&case.source, case.goal).map_err(anyhow::Error::msg)?;
    let is_leaf = |node: &Node| {
        node.children().next().is_none()
            && !matches!(node.kind(), NodeKind::Number | NodeKind::BigInt | NodeKind::Boolean)
            && !node.word().is_empty()
    };
    let spans =
        outline.nodes().filter(is_leaf).map(Node::span).chain(outline.comments().iter().cloned());
    let mut spans = Vec::from_iter(spans);
    spans.sort_by_key(|span| std::cmp::Reverse(span.start));

    let mut replaced: Vec<&str> = Vec::new();
    for span in spans {
        let pieces = outline.source()[span.clone()].split_inclusive(|letter| !is_word_part(letter));
        let mut is_escaped = false;
        let text: String = pieces
            .flat_map(|piece| {
                let (word, rest) =
                    piece.split_at(piece.trim_end_matches(|it| !is_word_part(it)).len());
                let (escape, word) =
                    word.split_at(if is_escaped { escape_length(word) } else { 0 });
                is_escaped = rest == "\\" && !(is_escaped && piece == "\\");
                let is_telling = word.len() >= SHORTEST_TELLING_WORD && !public.contains(word);
                if !is_telling || !private.contains(word) {
                    return [escape.into(), word.into(), rest.into()];
                }
                if !replaced.contains(&word) {
                    replaced.push(word);
                }
                let number = replaced.iter().position(|it| *it == word).unwrap_or_default();
                [escape.into(), Cow::Owned(format!("w{number}")), rest.into()]
            })
            .collect();
        case.source.replace_range(span, &text);
    }
    let witness = triager.examine(case, "locate")?.witness;
    Ok(witness.map_or(Standalone::Private, |witness| Standalone::Fails(Box::new(witness))))
}

/// How much of `word`, which follows a backslash, belongs to the escape.
fn escape_length(word: &str) -> usize {
    let characters = match word.chars().next() {
        Some('u') => 5,
        Some('x') => 3,
        _ => 1,
    };
    word.chars().take(characters).map(char::len_utf8).sum()
}
