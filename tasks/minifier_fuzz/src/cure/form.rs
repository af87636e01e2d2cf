//! What a bug needs of its witness, found by changing one part at a time.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use strum::IntoEnumIterator;

use super::edits::{Edit, Site, hidden};
use super::ordinary::Ordinary;
use super::program::{Change, Parsed, children, is_wrapper, outermost};
use super::{Pattern, Reach};
use crate::case::Case;
use crate::syntax::{Flag, Node, NodeKind, Role, is_load};

/// A witness with more nodes than this was not reduced, and has no form worth the experiments.
const MAX_NODES: usize = 400;
const WANTED_EDITS: usize = 3;
/// One ordinary program in this many may hold a form that is rare.
const RARE_FROM: usize = 50;

#[rustfmt::skip]
const TYPED_ARRAYS: &[&str] = &[
    "Int8Array", "Uint8Array", "Uint8ClampedArray", "Int16Array", "Uint16Array", "Int32Array",
    "Uint32Array", "Float32Array", "Float64Array", "BigInt64Array", "BigUint64Array",
];
const ERRORS: &[&str] =
    &["Error", "EvalError", "RangeError", "ReferenceError", "SyntaxError", "TypeError", "URIError"];
const CONSTRUCTORS: &[&str] =
    &["Array", "Boolean", "Date", "Function", "Number", "Object", "RegExp", "String"];

/// Words that a minifier may treat alike, and how many of the others must fail to show that it
/// does. One look-alike in a long list is more often another bug.
const FAMILIES: &[(NodeKind, &[&str], usize)] = &[
    (NodeKind::Binary, &["+", "-", "*", "/", "%", "**", "&", "|", "^", "<<", ">>", ">>>"], 3),
    (NodeKind::Binary, &["==", "!=", "===", "!=="], 1),
    (NodeKind::Binary, &["<", ">", "<=", ">="], 1),
    (NodeKind::Logical, &["&&", "||", "??"], 1),
    (NodeKind::Unary, &["+", "-", "~", "!", "typeof", "void"], 2),
    (NodeKind::Assignment, &["=", "+=", "-=", "*=", "|=", "||=", "&&=", "??="], 2),
    (NodeKind::Update, &["++", "--"], 1),
    (NodeKind::Declaration, &["var", "let", "const"], 1),
    (NodeKind::Reference, TYPED_ARRAYS, 3),
    (NodeKind::Reference, ERRORS, 3),
    (NodeKind::Reference, CONSTRUCTORS, 3),
    (NodeKind::Name, &["trim", "trimStart", "trimEnd", "trimLeft", "trimRight"], 2),
    (NodeKind::Name, &["slice", "substring"], 1),
];

/// Marks on a witness. A node is named by its span, as `12..14`, and one without a mark is needed
/// as it is.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    /// The edits that each make the witness pass, best first.
    pub(super) edits: Vec<EditAt>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) replaceable: BTreeMap<String, Stand>,
    /// The expressions whose parent the minifier need not see.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) movable: BTreeSet<String>,
    /// The names that may be any other.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub(super) renamable: BTreeSet<String>,
    /// Whether few ordinary programs hold it, so that holding it says something.
    pub(super) rare: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct EditAt {
    pub edit: Edit,
    pub at: String,
    /// Whether few ordinary programs have the core of the form at this place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_rare_core: bool,
}

/// What may stand in a node's place.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Stand {
    Anything,
    AnyLiteral,
    SameType,
    /// Any text with a lone surrogate.
    IllFormed,
    /// Any text that has this one in it.
    Longer,
    Words(Vec<String>),
}

/// The questions that finding a form asks of changed witnesses.
pub trait Experiments {
    /// Whether it fails as the witness does.
    fn fails(&mut self, case: &Case) -> Result<bool>;
    /// Whether it passes, and does what the witness does.
    fn is_cured(&mut self, case: &Case) -> Result<bool>;
}

pub(super) fn name_of(node: Node) -> String {
    format!("{:?}", node.span())
}

pub(super) fn is_name(node: Node) -> bool {
    use NodeKind::*;
    matches!(node.kind(), Binding | Reference | Name | PrivateName | Label)
}

struct Prober<'a> {
    witness: &'a Parsed,
    experiments: &'a mut dyn Experiments,
}

impl Form {
    /// `None` if no edit makes `witness` pass.
    pub fn find(witness: &Case, experiments: &mut dyn Experiments) -> Result<Option<Self>> {
        let witness = &Parsed::new(witness);
        if witness.size() > MAX_NODES {
            return Ok(None);
        }
        let (mut prober, mut form) = (Prober { witness, experiments }, Self::default());
        let mut cures = prober.cures()?;
        if cures.is_empty() {
            return Ok(None);
        }
        for node in witness.nodes().filter(|node| !is_wrapper(*node)) {
            let hide = Site { node: node.index(), edit: Edit::Hide };
            let is_movable = node.is(Flag::Expression)
                && Edit::Hide.applies_to(node)
                && prober.experiments.fails(&witness.edited([&hide]))?;
            form.movable.extend(is_movable.then(|| name_of(node)));
            let stand = prober.stand_in(node, is_movable)?;
            form.replaceable.extend(stand.map(|it| (name_of(node), it)));
        }
        form.renamable = prober.renamable()?;
        let name = |it: &Site| name_of(witness.node(it.node));
        // An edit of a value that may be anything would be at home in every program.
        cures.retain(|it| {
            !it.edit.is_of_a_value() || form.replaceable.get(&name(it)) != Some(&Stand::Anything)
        });
        if cures.is_empty() {
            return Ok(None);
        }
        form.edits = cures
            .iter()
            .map(|it| EditAt { edit: it.edit, at: name(it), has_rare_core: true })
            .collect();
        let pattern = Pattern::new(&witness.case, &form);
        let ordinary = Ordinary::like(&witness.case);
        let is_rare = |number, reach| {
            let holding = ordinary.count(|it| !pattern.sites(it, number, reach).is_empty());
            holding * RARE_FROM <= ordinary.cases().len()
        };
        for (number, edit) in form.edits.iter_mut().enumerate().take(pattern.edit_count()) {
            edit.has_rare_core = is_rare(number, Reach::Core);
        }
        Ok(Some(Self { rare: pattern.edit_count() > 0 && is_rare(0, Reach::Form), ..form }))
    }
}

impl Prober<'_> {
    fn cures(&mut self) -> Result<Vec<Site>> {
        let mut cures = Vec::new();
        for edit in Edit::iter() {
            if edit.is_last_resort() && !cures.is_empty() {
                break;
            }
            let mut nodes = Vec::from_iter(self.witness.nodes().filter(|it| edit.applies_to(*it)));
            // Hiding what a variable starts with would hide it from all its uses.
            nodes.sort_by_key(|node| {
                let is_initial =
                    node.ancestors().take(2).any(|it| it.kind() == NodeKind::Declarator);
                (is_initial, node.kind() == NodeKind::Name, node.subtree().len())
            });
            for node in nodes {
                let site = Site { node: node.index(), edit };
                if cures.len() < WANTED_EDITS
                    && self.experiments.is_cured(&self.witness.edited([&site]))?
                {
                    cures.push(site);
                }
            }
        }
        Ok(cures)
    }

    /// Whether the witness fails with at least `wanted` of `texts` in place of `node`.
    fn fails_with(&mut self, node: Node, wanted: usize, texts: &[impl AsRef<str>]) -> Result<bool> {
        let mut failing = 0;
        for text in texts.iter().map(AsRef::as_ref).filter(|it| *it != node.text()) {
            let change = Change::replace(node.span(), node.renamed(text));
            failing += usize::from(self.experiments.fails(&self.witness.changed(vec![change]))?);
            if failing == wanted {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn stand_in(&mut self, node: Node, is_movable: bool) -> Result<Option<Stand>> {
        use NodeKind::*;
        let others = ["7", "0", "[7]"].into_iter().filter(|it| *it != node.text());
        let is_plain = node.subtree().all(|it| !it.kind().is_variable());
        let is_specifier =
            node.role() == Role::Source || node.kind() == String && is_load(node.parent());
        if is_specifier
            || is_movable
                && is_plain
                && self.fails_with(node, 1, &Vec::from_iter(others.map(hidden)))?
        {
            return Ok(Some(Stand::Anything));
        }
        let quote = if node.kind() == String { "\"" } else { "" };
        let quoted =
            |texts: &[&str]| Vec::from_iter(texts.iter().map(|it| format!("{quote}{it}{quote}")));
        let same_type = match node.kind() {
            Number => quoted(&["2", "7", "300"]),
            BigInt => quoted(&["2n", "7n", "300n"]),
            Boolean => quoted(&["true", "false"]),
            RegExp => quoted(&["/x/", "/y+/g"]),
            String | TemplateText => quoted(&["x", "7", "yz w"]),
            _ => return self.alike_words(node),
        };
        if self.fails_with(node, if node.kind() == Boolean { 1 } else { 2 }, &same_type)? {
            let is_any = node.is(Flag::Expression)
                && self.fails_with(node, 3, &["7", "\"x\"", "true", "null"])?;
            return Ok(Some(if is_any { Stand::AnyLiteral } else { Stand::SameType }));
        }
        if !matches!(node.kind(), String | TemplateText) {
            return Ok(None);
        }
        if node.is(Flag::LoneSurrogates) && self.fails_with(node, 1, &quoted(&["x\\udc01"]))? {
            return Ok(Some(Stand::IllFormed));
        }
        let (start, rest) = node.text().split_at(quote.len());
        let (inside, end) = rest.split_at(rest.len() - quote.len());
        let longer = [format!("{start}{inside}y{end}"), format!("{start}x{inside}y{end}")];
        Ok((!inside.is_empty() && self.fails_with(node, 2, &longer)?).then_some(Stand::Longer))
    }

    /// The operators, keywords or built-ins that do as well as that of `node`.
    fn alike_words(&mut self, node: Node) -> Result<Option<Stand>> {
        let word = node.word();
        let family = FAMILIES.iter().find(|it| it.0 == node.kind() && it.1.contains(&word));
        let Some(&(_, family, wanted)) = family else { return Ok(None) };
        let first = children(node).next().map(outermost).filter(|it| it.start() == node.start());
        let from = first.map_or(node.start(), Node::end);
        let Some(offset) = node.outline().source()[from..].find(word) else { return Ok(None) };
        let (span, mut words) = (from + offset..from + offset + word.len(), vec![word.to_owned()]);
        for other in family.iter().filter(|it| **it != word) {
            let change = Change::replace(span.clone(), format!(" {other} "));
            if self.experiments.fails(&self.witness.changed(vec![change]))? {
                words.push((*other).to_owned());
            }
        }
        Ok((words.len() > wanted).then_some(Stand::Words(words)))
    }

    fn renamable(&mut self) -> Result<BTreeSet<String>> {
        let names = Vec::from_iter(self.witness.nodes().filter(|node| is_name(*node)));
        let mut renamable = BTreeSet::from_iter(names.iter().map(|it| it.word().to_owned()));
        renamable.retain(|word| word != "console" && word != "log");
        for word in renamable.clone() {
            let named = names.iter().filter(|it| it.word() == word && !it.span().is_empty());
            let rename = |node: &Node| {
                let sigil = if node.kind() == NodeKind::PrivateName { "#" } else { "" };
                Change::replace(node.span(), format!("{sigil}other"))
            };
            if !self.experiments.fails(&self.witness.changed(named.map(rename).collect()))? {
                renamable.remove(&word);
            }
        }
        Ok(renamable)
    }
}
