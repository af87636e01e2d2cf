//! Canonical names: `a`, `b` for variables, `f`, `g` for functions and `A`, `B` for classes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::edit::{Edit, is_word_character};
use super::search::{Search, free_names};
use crate::syntax::{Node, NodeKind, Outline, Role};

/// With more names than this, they are only renamed all at once.
const RENAMED_SINGLY: usize = 24;

fn names(letters: &'static str) -> impl Iterator<Item = String> {
    let first = &letters[..1];
    letters.chars().map(String::from).chain((1..).map(move |number| format!("{first}{number}")))
}

/// A name that the program does not use.
pub fn unused_name(outline: &Outline) -> String {
    let used: FxHashSet<&str> = outline.nodes().map(Node::word).collect();
    names("fgh").find(|name| !used.contains(name.as_str())).unwrap_or_default()
}

/// Occurrences that get one name together.
type Group<'a> = Vec<Node<'a>>;

fn by_binding(outline: &Outline) -> Vec<Group<'_>> {
    let bindings = outline.bindings().all().iter();
    bindings.map(|it| it.occurrences.iter().map(|index| outline.node(*index)).collect()).collect()
}

/// Keeps shadowing as it is.
fn by_spelling(outline: &Outline) -> Vec<Group<'_>> {
    let (mut groups, mut positions) = (Vec::<Group>::new(), FxHashMap::default());
    for group in by_binding(outline) {
        let position = *positions.entry(group[0].text()).or_insert(groups.len());
        match groups.get_mut(position) {
            Some(earlier) => earlier.extend(group),
            None => groups.push(group),
        }
    }
    // A name that is free in the input may be captured in the output.
    for free in outline.nodes().filter(|node| node.is_free()) {
        positions.get(free.text()).into_iter().for_each(|position| groups[*position].push(free));
    }
    groups
}

/// Keeps a variable spelt like a property, as in `{ item: item }`.
fn with_properties(outline: &Outline) -> Vec<Group<'_>> {
    let mut groups = by_spelling(outline);
    for name in outline.nodes().filter(|it| it.kind() == NodeKind::Name && !it.span().is_empty()) {
        groups
            .iter_mut()
            .filter(|group| group[0].word() == name.word())
            .for_each(|it| it.push(name));
    }
    groups
}

fn letters_for(group: &Group) -> &'static str {
    let declared = group.iter().find(|it| it.kind() != NodeKind::Reference).unwrap_or(&group[0]);
    let owner = declared.parent();
    let value = if declared.role() == Role::Name { Some(owner) } else { owner.child(Role::Value) };
    match (declared.kind(), value.map(|value| value.bare().kind())) {
        (NodeKind::Label, _) => "LMN",
        (NodeKind::PrivateName, _) => "pqr",
        (_, Some(kind)) if kind.is_function() => "fgh",
        (_, Some(kind)) if kind.is_class() => "ABC",
        _ => "abcdeijkmn",
    }
}

fn rename(group: &Group, name: &str) -> Vec<Edit> {
    let old = group[0].word();
    let occurrences = group.iter().filter(|_| old != name).map(|node| match node.kind() {
        NodeKind::PrivateName => Edit::new(node.span(), format!("#{name}")),
        _ => Edit::new(node.span(), node.renamed(name)),
    });
    occurrences.collect()
}

/// Renames in the code that direct `eval` is given.
fn rename_in_evals(outline: &Outline, new_names: &FxHashMap<&str, String>) -> Vec<Edit> {
    let calls = outline.nodes().filter(|node| node.is_direct_eval());
    let code =
        calls.filter_map(|call| call.child(Role::Item).filter(|it| it.kind() == NodeKind::String));
    code.map(|string| {
        let pieces = string.text().split_inclusive(|character| !is_word_character(character));
        let renamed = pieces.flat_map(|piece| {
            let (word, rest) =
                piece.split_at(piece.trim_end_matches(|c| !is_word_character(c)).len());
            [new_names.get(word).map_or(word, String::as_str), rest]
        });
        Edit::new(string.span(), renamed.collect::<String>())
    })
    .collect()
}

fn rename_all(search: &mut Search, groups: fn(&Outline) -> Vec<Group<'_>>) -> bool {
    let outline = search.best();
    let free = free_names(&outline);
    let (mut edits, mut supplies, mut new_names) =
        (Vec::new(), FxHashMap::default(), FxHashMap::default());
    for group in groups(&outline) {
        let letters = letters_for(&group);
        let supply = supplies.entry(letters).or_insert_with(|| names(letters));
        let name = supply.find(|name| !free.contains(name.as_str())).unwrap_or_default();
        edits.extend(rename(&group, &name));
        new_names.insert(group[0].word(), name);
    }
    search.respell(edits.into_iter().chain(rename_in_evals(&outline, &new_names)))
}

/// Gives each group in turn the first name that is not taken, unless it has an earlier one alone.
fn rename_singly(search: &mut Search, groups: fn(&Outline) -> Vec<Group<'_>>) {
    for position in 0..RENAMED_SINGLY {
        let outline = search.best();
        let groups = groups(&outline);
        let Some(group) = groups.get(position) else { return };
        let others = outline.nodes().filter(|node| {
            (node.kind().is_variable() || node.binding().is_some()) && !group.contains(node)
        });
        let taken: FxHashSet<&str> = others.map(Node::word).collect();
        // A mangler may by chance hand out the first, which hides its bug.
        for name in names(letters_for(group)).filter(|it| !taken.contains(it.as_str())).take(2) {
            let in_evals = FxHashMap::from_iter([(group[0].word(), name.clone())]);
            let edits = rename(group, &name);
            if search.respell(edits.clone())
                || search.respell([edits, rename_in_evals(&outline, &in_evals)].concat())
            {
                break;
            }
        }
    }
}

/// Afterwards two variables share a name, or one has an unusual name, only if the bug needs it.
pub fn canonically(search: &mut Search) {
    if !rename_all(search, by_binding) {
        rename_singly(search, by_binding);
        if !rename_all(search, by_spelling) {
            rename_singly(search, by_spelling);
            rename_singly(search, with_properties);
        }
    }
}
