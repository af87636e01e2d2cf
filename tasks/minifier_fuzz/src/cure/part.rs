//! The nodes of a form, and the few of them that are its core.

use super::edits::Edit;
use super::form::Stand;
use super::program::{is_wrapper, outermost};
use crate::syntax::{Flag, Node, NodeKind, Role};

pub const FLAGS: [Flag; 5] =
    [Flag::Async, Flag::Star, Flag::Static, Flag::Computed, Flag::Optional];

/// One node that the bug needs.
#[derive(Clone)]
pub struct Part {
    pub parent: Option<usize>,
    /// Whether it may be anywhere below its parent, and not only in the same role.
    pub is_movable: bool,
    pub kind: NodeKind,
    pub role: Role,
    pub word: String,
    pub flags: [bool; FLAGS.len()],
    pub stand: Option<Stand>,
    pub is_expression: bool,
    pub is_statement: bool,
    pub is_name: bool,
    pub is_renamable: bool,
    /// The number of its variable.
    pub binding: Option<usize>,
    /// The number of its arguments if it is a call, and its own place if it is an argument.
    pub arguments: Option<usize>,
    pub position: Option<usize>,
    /// The kind and word of its parent in the witness.
    pub within: (NodeKind, String),
}

pub fn is_call(node: Node) -> bool {
    matches!(node.kind(), NodeKind::Call | NodeKind::New)
}

pub fn position(node: Node) -> Option<usize> {
    let place = outermost(node);
    let call = Some(place.parent()).filter(|it| is_call(*it))?;
    call.children().position(|it| it == place)
}

impl Part {
    /// Whether `node` by itself could be this part.
    pub fn fits(&self, node: Node) -> bool {
        use NodeKind::*;
        let is_any_function = self.kind == FunctionDeclaration
            && matches!(self.within.0, Program | FunctionBody)
            && node.kind().is_function();
        let is_same_kind = (node.kind() == self.kind
            || node.kind().is_class() && self.kind.is_class())
            && self.arguments.is_none_or(|count| count == node.children().count())
            && (!self.is_name || node.binding().is_some() == self.binding.is_some());
        match &self.stand {
            Some(Stand::Anything) => return !is_wrapper(node),
            Some(Stand::AnyLiteral) => return node.kind().is_literal(),
            _ if !is_same_kind && !is_any_function => return false,
            _ => {}
        }
        let has_word = match &self.stand {
            Some(Stand::IllFormed) => node.is(Flag::LoneSurrogates),
            Some(Stand::Longer) => node.word().contains(&self.word),
            Some(Stand::Words(words)) => words.iter().any(|it| it == node.word()),
            Some(_) => true,
            None => self.is_renamable || is_any_function || node.word() == self.word,
        };
        has_word && FLAGS.map(|flag| node.is(flag)) == self.flags
    }

    pub fn has_place_of(&self, node: Node) -> bool {
        outermost(node).role() == self.role && position(node) == self.position
    }
}

/// What an edit at part `anchor` is about, and the anchor's number there. For a value that is the
/// one expression around it, with any values of the same type. For a variable or a statement it
/// is the syntax that it stands in.
pub fn core(parts: &[Part], edit: Edit, anchor: usize) -> (Vec<Part>, usize) {
    use NodeKind::*;
    let mut path = vec![anchor];
    while let (last, Some(parent)) =
        (&parts[path[path.len() - 1]], parts[path[path.len() - 1]].parent)
    {
        let goes_on = match edit.is_of_a_value() {
            true => !last.is_movable && parts[parent].kind != Declarator,
            false => !(last.is_statement && path.len() > 1 || parts[parent].kind.is_function()),
        };
        if !goes_on {
            break;
        }
        path.push(parent);
    }
    let (mut core, mut numbers) = (Vec::<Part>::new(), vec![None::<usize>; parts.len()]);
    for (number, part) in parts.iter().enumerate() {
        let is_above = number != anchor && path.contains(&number);
        let above = |at: &usize| parts[*at].parent;
        let parent = std::iter::successors(part.parent, above).find_map(|it| numbers[it]);
        let is_direct = part.parent.is_some_and(|it| numbers[it].is_some());
        let is_kept = match edit.is_of_a_value() {
            true => {
                let is_open = parent.is_some_and(|it| core[it].stand != Some(Stand::Anything));
                path.contains(&number) || is_direct && is_open && !part.is_movable
            }
            false => {
                let is_link =
                    part.is_expression || matches!(part.kind, Default | PatternProperty | Rest);
                number == anchor || is_above && !is_link
            }
        };
        if !is_kept {
            continue;
        }
        let stand = match part.kind {
            ArrayPattern | ObjectPattern => Some(Stand::Anything),
            _ if is_above => part.stand.clone(),
            Array | Object | RegExp | Function | Arrow => Some(Stand::Anything),
            kind if kind.is_literal() || kind == TemplateText => {
                part.stand.clone().or(Some(Stand::SameType))
            }
            _ => part.stand.clone(),
        };
        let is_renamable =
            part.is_renamable || number == anchor && part.is_name && part.role == Role::Operand;
        numbers[number] = Some(core.len());
        let is_movable = part.is_movable || !is_direct;
        core.push(Part { parent, is_movable, stand, is_renamable, ..part.clone() });
    }
    (core, numbers[anchor].unwrap_or_default())
}
