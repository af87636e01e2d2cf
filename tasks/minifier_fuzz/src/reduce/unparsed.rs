//! Reduction of text that has no tree: by lines, bracketed groups, tokens and characters.

use std::ops::Range;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::delete::in_chunks;
use super::edit::is_word_character;

/// Above this many bytes, passes that cost a call for each token or character are left out.
const FINE_LENGTH: usize = 4_000;

/// The longest run of tokens that is tried at every position.
const WINDOW: usize = 4;

struct Text<'p> {
    best: String,
    interesting: &'p mut dyn FnMut(&str) -> bool,
    rejected: FxHashSet<u64>,
}

pub fn reduce(source: String, interesting: &mut dyn FnMut(&str) -> bool) -> String {
    let mut text = Text { best: source, interesting, rejected: FxHashSet::default() };
    loop {
        let before = text.best.len();
        text.delete_units(lines);
        text.unnest();
        text.delete_units(tokens);
        if text.best.len() <= FINE_LENGTH {
            text.delete_windows();
            text.shorten_words();
        }
        text.attempt(text.best.trim().to_owned());
        if text.best.len() == before {
            return text.best;
        }
    }
}

fn lines(text: &str) -> Vec<Range<usize>> {
    spans(text.split_inclusive('\n').map(str::len))
}

/// Words and single other characters, each with the spaces after it.
fn tokens(mut text: &str) -> Vec<Range<usize>> {
    spans(std::iter::from_fn(|| {
        let first = text.chars().next()?.len_utf8();
        let word = text.find(|character| !is_word_character(character)).unwrap_or(text.len());
        let rest = text[word.max(first)..].trim_start();
        Some(std::mem::replace(&mut text, rest).len() - rest.len())
    }))
}

fn spans(lengths: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let span = |end: &mut usize, length| Some(std::mem::replace(end, *end + length)..*end);
    lengths.scan(0, span).collect()
}

/// The positions of matching brackets, outermost first.
fn brackets(text: &str) -> Vec<(usize, usize)> {
    let (mut open, mut pairs) = (Vec::new(), Vec::new());
    for (position, byte) in text.bytes().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => open.push(position),
            b')' | b']' | b'}' => pairs.extend(open.pop().map(|start| (start, position))),
            _ => {}
        }
    }
    pairs.sort_unstable();
    pairs
}

impl Text<'_> {
    fn attempt(&mut self, candidate: String) -> bool {
        let is_new = candidate.len() < self.best.len()
            && self.rejected.insert(xxh3_64(candidate.as_bytes()));
        let kept = is_new && (self.interesting)(&candidate);
        if kept {
            self.best = candidate;
        }
        kept
    }

    fn delete(&mut self, span: Range<usize>) -> bool {
        self.attempt([&self.best[..span.start], &self.best[span.end..]].concat())
    }

    fn delete_units(&mut self, split: fn(&str) -> Vec<Range<usize>>) {
        let mut units = split(&self.best);
        in_chunks(units.len(), |run| {
            let span = units[run.start].start..units[run.end - 1].end;
            let is_affordable = span.len() * FINE_LENGTH / 8 >= self.best.len();
            let kept = is_affordable && self.delete(span.clone());
            if kept {
                units.drain(run.clone());
                for later in &mut units[run.start..] {
                    *later = later.start - span.len()..later.end - span.len();
                }
            }
            kept
        });
    }

    /// Empties bracketed groups, and removes their brackets, in halving strides so that deep
    /// nesting goes in few calls.
    fn unnest(&mut self) {
        let mut pairs = brackets(&self.best);
        let mut stride = pairs.len();
        while stride > 0 && (pairs.len() / stride) * 8 <= FINE_LENGTH {
            let mut position = 0;
            while let Some(&(open, close)) = pairs.get(position) {
                let (inner_open, inner_close) = pairs[(position + stride).min(pairs.len() - 1)];
                let text = &self.best;
                let around = |inner: &str| [&text[..open], inner, &text[close + 1..]].concat();
                let mut candidates = vec![around(""), [&text[..=open], &text[close..]].concat()];
                candidates.extend((stride == 1).then(|| around(&text[open + 1..close])));
                if open < inner_open && inner_close < close {
                    candidates.push(around(&text[inner_open..=inner_close]));
                }
                if candidates.into_iter().any(|candidate| self.attempt(candidate)) {
                    pairs = brackets(&self.best);
                } else {
                    position += stride;
                }
            }
            stride /= 2;
        }
    }

    fn delete_windows(&mut self) {
        for width in 2..=WINDOW {
            let mut position = tokens(&self.best).len();
            while position > 0 {
                position -= 1;
                if let Some([first, .., last]) = tokens(&self.best).get(position..position + width)
                {
                    self.delete(first.start..last.end);
                }
            }
        }
    }

    /// Turns each word into one letter, wherever it occurs.
    fn shorten_words(&mut self) {
        for position in 0..tokens(&self.best).len() {
            let pieces: Vec<&str> =
                tokens(&self.best).into_iter().map(|it| &self.best[it]).collect();
            let word = pieces.get(position).map_or("", |piece| piece.trim_end());
            let is_unused = |letter: &String| pieces.iter().all(|it| it.trim_end() != letter);
            if let Some(letter) = ('a'..='z').map(String::from).find(is_unused) {
                let respelt = pieces.iter().map(|piece| match piece.trim_end() == word {
                    true => piece.replacen(word, &letter, 1),
                    false => (*piece).to_owned(),
                });
                self.attempt(respelt.collect());
            }
        }
    }
}
