//! Rules that bring in code from elsewhere: from the grammar, or from another program.

use std::collections::BTreeMap;

use super::names::visible;
use super::site::{Site, terminated};
use crate::generate::{self, Random};
use crate::syntax::{Flag, Node, NodeKind, Outline};

const MAX_FRAGMENT_BYTES: usize = 400;

pub fn generated(site: &mut Site) {
    if site.is_value() || site.node.is(Flag::Statement) {
        let seed = xxhash_rust::xxh3::xxh3_64_with_seed(
            site.node.outline().source().as_bytes(),
            site.node.index() as u64,
        );
        let avoid = site.program.mutator.avoid;
        let new = generate::expression(seed, site.variables(), avoid);
        offer(site, &format!("({new})"), false);
    }
}

pub fn fragment(site: &mut Site, donor: &Outline, seed: u64) {
    let (random, is_statement) = (&mut Random::new(seed), site.node.is(Flag::Statement));
    let flag = if is_statement { Flag::Statement } else { Flag::Expression };
    if !is_statement && !site.is_value() {
        return;
    }
    let fits = |piece: &Node| piece.is(flag) && piece.text().len() <= MAX_FRAGMENT_BYTES;
    let pieces = Vec::from_iter(donor.nodes().filter(fits));
    let Some(&piece) = pieces.get(random.below(pieces.len())) else { return };
    let is_outside = |name: &Node| {
        let mut occurrences = name.binding().into_iter().flat_map(|it| &it.occurrences);
        name.kind() == NodeKind::Reference
            && occurrences.any(|index| {
                let other = donor.node(*index);
                other.kind() == NodeKind::Binding && !piece.contains(other)
            })
    };
    let (mut text, mut copied, mut rebound) = (String::new(), piece.start(), BTreeMap::new());
    for used in piece.subtree().filter(is_outside) {
        let names = visible(site, super::names::holds_function(used));
        let Some(&choice) = names.get(random.below(names.len())) else { return };
        let Some(between) = donor.source().get(copied..used.start()) else { return };
        text.extend([between, &used.renamed(rebound.entry(used.word()).or_insert(choice))]);
        copied = used.end();
    }
    text += &donor.source()[copied..piece.end()];
    offer(site, &if is_statement { terminated(&text) } else { format!("({text})") }, is_statement);
}

fn offer(site: &mut Site, new: &str, is_statement: bool) {
    let node = site.node;
    if node.is(Flag::Statement) {
        let old = terminated(node.text());
        let new = if is_statement { new } else { &format!("console.log({new});") };
        site.replace_statement(node, &format!("{old} {new}"));
        site.replace_statement(
            node,
            &format!("try {{ {new} }} catch (error) {{ console.log(error); }} {old}"),
        );
    } else {
        let old = super::site::operand(node);
        for text in [
            new,
            &format!("({new}, {old})"),
            &format!("{old} || {new}"),
            &format!("{old} && {new}"),
        ] {
            site.replace(text);
        }
    }
}
