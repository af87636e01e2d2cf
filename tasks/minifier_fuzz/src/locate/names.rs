//! Code that relies on the `name` of a function or class: whose name, and where it is read.
//!
//! The versions here are not minified at all. Only the names in question change.

use std::collections::BTreeSet;

use anyhow::Result;

use super::chunks::{Chunks, Part};
use super::hide::{OPAQUE, apply};
use super::parts::runtime_name;
use super::restore::{naming, start_of_block};
use super::search;
use super::sources::Location;
use super::trials::{Trials, Version};
use super::user_test::Files;
use crate::syntax::{Flag, Node, NodeKind, Outline, Role};

/// One name for all, as two chunks may have.
const NEW_NAME: &str = "e";

type Insertions = Vec<(usize, String)>;

/// Those of `parts` whose name no function or class has in `version`.
pub fn lost(trials: &mut Trials, parts: &[Part], version: &Version) -> Result<Vec<Part>> {
    let mut lost = Vec::new();
    for parts in parts.chunk_by(|left, right| left.chunk == right.chunk) {
        let goal = trials.chunks.node(parts[0]).outline().goal();
        let Ok(output) = Outline::parse(&trials.output(parts[0].chunk, version)?, goal) else {
            continue;
        };
        let named = output.nodes().filter(|it| it.kind().is_function() || it.kind().is_class());
        let kept = BTreeSet::from_iter(named.filter_map(runtime_name));
        let is_lost = |part: &&Part| {
            runtime_name(trials.chunks.node(**part)).is_some_and(|name| !kept.contains(name))
        };
        lost.extend(parts.iter().filter(is_lost));
    }
    Ok(lost)
}

pub fn fails_renamed(trials: &mut Trials, parts: &[Part]) -> Result<bool> {
    let files = edited(trials.chunks, parts, renaming, "");
    trials.fails_on(&files, &format!("only {} names changed", parts.len()))
}

/// The few of `candidates` whose names the test needs. There are none if it needs no name.
pub fn relied_on(trials: &mut Trials, candidates: &[Part]) -> Result<Vec<Part>> {
    let chunks = trials.chunks;
    let needed = few(chunks, candidates, &mut |parts| fails_renamed(trials, parts))?;
    if !needed.is_empty() {
        let files = edited(chunks, &needed, renaming, "");
        trials.confirm_on(&files, true, "only the culprits renamed")?;
    }
    Ok(needed)
}

/// The reads of `name` that fail the test when they alone see new names for `culprits`.
pub fn readers(trials: &mut Trials, culprits: &[Part]) -> Result<Vec<Location>> {
    let chunks = trials.chunks;
    let names = Vec::from_iter(culprits.iter().filter_map(|it| runtime_name(chunks.node(*it))));
    let disguise = format!(
        "\n;function {OPAQUE}(it) {{ return typeof it == 'function' && {}.includes(it.name) \
         ? {{ __proto__: it, name: '{NEW_NAME}' }} : it }}\n",
        serde_json::json!(names)
    );
    let reads =
        chunks.select(|it| it.nodes().filter(|it| has_name_read(*it)).map(Node::index).collect());
    let needed = few(chunks, &reads, &mut |some| {
        let what = format!("new names at {} of {} reads", some.len(), reads.len());
        trials.fails_on(&edited(chunks, some, disguising, &disguise), &what)
    })?;
    Ok(needed
        .into_iter()
        .map(|it| chunks.location(it.at(chunks.node(it).parent().index())))
        .collect())
}

fn few(chunks: &Chunks, all: &[Part], fails: &mut search::Happens<Part>) -> Result<Vec<Part>> {
    let likely = search::preferring(all.to_vec(), |it| chunks.is_own(*it), fails)?;
    if !fails(&likely)? {
        return Ok(Vec::new());
    }
    search::needed(&likely, &|_, _| Vec::new(), fails)
}

/// The chunks with the insertions for each of `parts`, and with `end` after those that have any.
fn edited<'a>(
    chunks: &'a Chunks,
    parts: &[Part],
    insertions: fn(Node) -> Option<Insertions>,
    end: &str,
) -> Files<'a> {
    let mut files = chunks.unchanged();
    for (at, chunk) in chunks.0.iter().enumerate() {
        let own = parts.iter().filter(|it| it.chunk == at);
        let mut all = Vec::from_iter(own.filter_map(|it| insertions(chunks.node(*it))).flatten());
        all.sort_by_key(|(offset, _)| *offset);
        if !all.is_empty() {
            let (source, edits) = (chunk.outline.source(), all.iter());
            let edits = edits.map(|(offset, text)| (*offset..*offset, text.as_str()));
            files[at].1 = (apply(source, 0..source.len(), edits) + end).into_bytes();
        }
    }
    files
}

fn renaming(part: Node) -> Option<Insertions> {
    Some(match part.kind() {
        kind if kind.is_class() => {
            let block = format!("static{{{}}}", naming("this", NEW_NAME));
            vec![(part.child(Role::Body)?.start() + 1, block)]
        }
        NodeKind::FunctionDeclaration => {
            vec![(
                start_of_block(part)?,
                format!(";{};", naming(part.child(Role::Name)?.text(), NEW_NAME)),
            )]
        }
        _ => {
            let call = naming(OPAQUE, NEW_NAME);
            let (before, after) = call.split_once(OPAQUE)?;
            vec![(part.start(), format!("({before}")), (part.end(), format!("{after})"))]
        }
    })
}

/// Whether `node` is the `a` of `a.name`, or of `const { name } = a`.
fn has_name_read(node: Node) -> bool {
    let owner = node.parent();
    let has_key = |it: Node| {
        !it.is(Flag::Computed) && it.child(Role::Key).is_some_and(|key| key.word() == "name")
    };
    match (owner.kind(), node.role()) {
        (NodeKind::Member, Role::Object) => {
            let is_read = !matches!(owner.role(), Role::Target | Role::Callee);
            has_key(owner) && is_read && node.kind() != NodeKind::Super
        }
        (NodeKind::Declarator, Role::Value) => owner.child(Role::Target).is_some_and(|pattern| {
            pattern.kind() == NodeKind::ObjectPattern && pattern.children().any(has_key)
        }),
        _ => false,
    }
}

fn disguising(value: Node) -> Option<Insertions> {
    // The call ends an optional chain, which must still cut the read short.
    let mut links = std::iter::successors(Some(value), |it| {
        it.children().next().filter(|_| matches!(it.kind(), NodeKind::Member | NodeKind::Call))
    });
    let continues_chain =
        !value.parent().is(Flag::Optional) && links.any(|it| it.is(Flag::Optional));
    let end = if continues_chain { ")?" } else { ")" };
    Some(vec![(value.start(), format!(" {OPAQUE}(")), (value.end(), end.to_owned())])
}
