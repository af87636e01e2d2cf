//! Random edits that keep a program's meaning.

use std::ops::Range;

use rand::seq::{IndexedRandom, IteratorRandom};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::bindings::declarer;
use super::outline::{Flag, Node, NodeKind, Outline, Role};
use crate::case::Goal;

/// One step of a chain of edits.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edited {
    pub source: String,
    pub kind: &'static str,
    /// Whether the edit must leave the fingerprint of the minified program as it is.
    pub cosmetic: bool,
}

/// New text for spans, in source order.
type Changes = Vec<(Range<usize>, String)>;

struct EditKind {
    name: &'static str,
    cosmetic: bool,
    make: fn(&Outline, &mut Pcg64) -> Option<Changes>,
}

const KINDS: &[EditKind] = &[
    EditKind { name: "comment", cosmetic: true, make: comment },
    EditKind { name: "whitespace", cosmetic: true, make: whitespace },
    EditKind { name: "parentheses", cosmetic: true, make: parentheses },
    EditKind { name: "quotes", cosmetic: true, make: quotes },
    EditKind { name: "rename", cosmetic: true, make: rename },
    EditKind { name: "unreachable-code", cosmetic: false, make: unreachable_code },
];

/// Makes one edit, decided by `source` and `seed`. `None` if the text does not parse or is empty.
pub fn edit(source: &str, goal: Goal, seed: u64) -> Option<Edited> {
    let outline = Outline::parse(source, goal).ok()?;
    let mut rng = Pcg64::seed_from_u64(seed);
    let first = rng.random_range(0..KINDS.len() as u32) as usize;
    KINDS.iter().cycle().skip(first).take(KINDS.len()).find_map(|kind| {
        let (mut edited, mut copied) = (String::new(), 0);
        for (span, text) in (kind.make)(&outline, &mut rng)? {
            edited.extend([&source[copied..span.start], &text]);
            copied = span.end;
        }
        edited += &source[copied..];
        Outline::parse_valid(&edited, goal).ok()?;
        Some(Edited { source: edited, kind: kind.name, cosmetic: kind.cosmetic })
    })
}

fn pick<'a>(outline: &'a Outline, rng: &mut Pcg64, wanted: fn(Node) -> bool) -> Option<Node<'a>> {
    outline.nodes().filter(|node| wanted(*node)).choose(rng)
}

fn insert(position: usize, text: &str) -> Changes {
    vec![(position..position, text.to_owned())]
}

fn is_listed_statement(node: Node) -> bool {
    node.is(Flag::Statement) && node.role() == Role::Statement
}

/// Inserts one of `inline` before an expression, or any of them or `with_break` before a statement,
/// where a line break cannot end anything early.
fn trivia(
    outline: &Outline,
    rng: &mut Pcg64,
    inline: &[&str],
    with_break: &[&str],
) -> Option<Changes> {
    let node = pick(outline, rng, |node| node.is(Flag::Expression) || is_listed_statement(node))?;
    let choices = if is_listed_statement(node) && rng.random() { with_break } else { inline };
    Some(insert(node.start(), choices.choose(rng)?))
}

fn comment(outline: &Outline, rng: &mut Pcg64) -> Option<Changes> {
    trivia(outline, rng, &[" /* note */ ", " /**/", " /* é 🌙 */"], &[" // note\n", " /*\n*/ "])
}

fn whitespace(outline: &Outline, rng: &mut Pcg64) -> Option<Changes> {
    trivia(outline, rng, &[" ", "\t", "\u{a0}", "\u{feff}"], &["\n", "\r\n", "\u{2028}", "\n\n  "])
}

fn parentheses(outline: &Outline, rng: &mut Pcg64) -> Option<Changes> {
    let node = pick(outline, rng, |node| {
        // Parentheses end an optional chain, and at the start of a line they may continue the last.
        let mut links = std::iter::successors(Some(node), |link| {
            matches!(link.role(), Role::Object | Role::Callee).then(|| link.parent())
        });
        let mut leading = node.ancestors().take_while(|outer| outer.start() == node.start());
        let before = node.outline().source()[..node.start()].trim_end();
        node.is(Flag::Expression)
            && node.shorthand_name().is_none()
            && !links.any(|link| link.parent().kind() == NodeKind::Chain)
            && (!leading.any(|outer| outer.is(Flag::Statement))
                || before.is_empty()
                || before.ends_with([';', '{']) && node.outline().comments().is_empty())
            // An annotation such as `@__PURE__` belongs to what follows it directly.
            && !before.ends_with("*/")
    })?;
    Some([insert(node.start(), "("), insert(node.end(), ")")].concat())
}

fn quotes(outline: &Outline, rng: &mut Pcg64) -> Option<Changes> {
    let string = pick(outline, rng, |node| node.kind() == NodeKind::String)?;
    let quote = if string.text().starts_with('"') { '\'' } else { '"' };
    let (mut text, mut is_escaped) = (String::from(quote), false);
    for character in string.text()[1..string.text().len() - 1].chars() {
        if character == quote && !is_escaped {
            text.push('\\');
        }
        text.push(character);
        is_escaped = character == '\\' && !is_escaped;
    }
    text.push(quote);
    Some(vec![(string.span(), text)])
}

fn rename(outline: &Outline, rng: &mut Pcg64) -> Option<Changes> {
    let occurrences =
        |indices: &[usize]| Vec::from_iter(indices.iter().map(|it| outline.node(*it)));
    // A name that a function takes is visible under keep-names. One that is declared twice may be
    // what keeps a block function from being hoisted.
    let is_plain = |node: &Node| {
        let value = node.parent().child(Role::Value).filter(|_| node.role() == Role::Target);
        let owner = value.map_or_else(|| declarer(*node), Node::bare).kind();
        node.kind().is_variable()
            && node.word() != "__proto__"
            && (node.is(Flag::Expression) || !(owner.is_function() || owner.is_class()))
    };
    let locals = outline.bindings().all().iter().filter(|it| !it.is_global && !it.is_pinned);
    let chosen =
        locals.map(|it| occurrences(&it.occurrences)).filter(|all| all.iter().all(is_plain));
    let chosen = chosen.choose(rng)?;
    let is_namesake = |node: Node| node.role() == Role::Name && node.word() == chosen[0].word();
    let stem = ["renamed", "$", "_", "é"].choose(rng)?;
    let mut names = (0..).map(|number| format!("{stem}{number}"));
    let name = names.find(|name| !outline.source().contains(name))?;
    let changes = chosen.iter().map(|node| (node.span(), node.renamed(&name)));
    (!outline.nodes().any(is_namesake)).then(|| changes.collect())
}

fn unreachable_code(outline: &Outline, rng: &mut Pcg64) -> Option<Changes> {
    let statement = pick(outline, rng, is_listed_statement)?;
    let mut actions = vec!["console.log(\"unreachable\");".to_owned(), "throw 0;".to_owned()];
    let variable =
        statement.subtree().filter(|node| node.kind() == NodeKind::Reference).choose(rng);
    if let Some(name) = variable.filter(|node| !node.is_free()).map(Node::text) {
        actions.extend([format!("{name} = 0;"), format!("console.log({name});")]);
    }
    let action = actions.choose(rng)?;
    let guards = ["if (false)", "while (0)", "for (const _ of [])", "if ([].length)"];
    Some(insert(statement.start(), &format!(";{} {{ {action} }} ", guards.choose(rng)?)))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::syntax::{Visibility, fingerprint};

    const PROGRAM: &str = r#"
        function run(first, { second = "it's", ...rest }) {
          "a directive"
          let held = { first, second }, make = () => 1
          held?.first.x(first / 2, `a${second}`)
          out: for (const key in rest) { try { continue out } catch ({ key }) { return key } }
          ({ first = 1 } = new held.make(make, '\'"'));
        }"#;

    fn hash(source: &str) -> u128 {
        let visibility = Visibility { function_names: true, private_top_level: false };
        fingerprint(source, Goal::Script, visibility).unwrap().program
    }

    #[test]
    fn only_edits_that_are_not_cosmetic_change_the_fingerprint() {
        let mut kinds = BTreeSet::new();
        for chain in 0..100 {
            let mut source = PROGRAM.to_owned();
            for seed in chain * 8..(chain + 1) * 8 {
                let edited = edit(&source, Goal::Script, seed).unwrap();
                assert_eq!(edit(&source, Goal::Script, seed).as_ref(), Some(&edited));
                assert_ne!(edited.source, source);
                assert_eq!(hash(&edited.source) == hash(&source), edited.cosmetic, "{edited:?}");
                kinds.insert(edited.kind);
                source = edited.source;
            }
        }
        assert_eq!(kinds.len(), KINDS.len());
    }

    #[test]
    fn changing_any_one_name_or_literal_changes_the_fingerprint() {
        let outline = Outline::parse(PROGRAM, Goal::Script).unwrap();
        for leaf in outline.nodes().filter(|node| !node.span().is_empty()) {
            let other = match leaf.kind() {
                NodeKind::Reference | NodeKind::Name | NodeKind::TemplateText => "other",
                NodeKind::Number | NodeKind::String | NodeKind::Directive => "7",
                _ => continue,
            };
            let changed = [&PROGRAM[..leaf.start()], other, &PROGRAM[leaf.end()..]].concat();
            assert_ne!(hash(&changed), hash(PROGRAM), "{changed}");
        }
    }
}
