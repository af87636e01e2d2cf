//! A form, ready to be looked for in other programs.

use super::edits::{Edit, Site};
use super::form::{Form, Stand, is_name, name_of};
use super::matcher::Matcher;
use super::part::{self, FLAGS, Part, is_call, position};
use super::program::{Parsed, children, is_wrapper, outermost};
use crate::case::{Case, Compress, Goal, Options};
use crate::syntax::{Flag, Node, NodeKind, Role};

/// A witness that holds a common form may have this many nodes more than the form's own.
const SPARE_NODES: usize = 3;

pub struct Pattern {
    /// Parents come first.
    parts: Vec<Part>,
    edits: Vec<Anchored>,
    is_rare: bool,
    size: usize,
    has_comments: bool,
    goal: Goal,
    options: Options,
}

/// An edit, and where in a form it is made.
struct Anchored {
    edit: Edit,
    /// The number of its part.
    anchor: usize,
    /// See [`Edit::subject`].
    subject: Option<String>,
    /// The core around it and the number of its part there, if that core is rare.
    core: Option<(Vec<Part>, usize)>,
}

/// How closely a place must resemble the form to be edited.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// The program holds the whole form there.
    Form,
    /// It has the core of the form there.
    Core,
    /// It has the same role in the same kind of parent.
    Role,
    Anywhere,
}

impl Pattern {
    pub fn new(witness: &Case, form: &Form) -> Self {
        let parsed = Parsed::new(witness);
        let mut pattern = Self {
            parts: Vec::new(),
            edits: Vec::new(),
            is_rare: form.rare,
            size: parsed.size(),
            has_comments: parsed.has_comments(),
            goal: witness.goal,
            options: witness.options.clone(),
        };
        let mut edits = vec![None; form.edits.len()];
        if let Some(root) = parsed.nodes().next() {
            pattern.add(form, root, None, true, &mut edits);
        }
        for ((edit, anchor), stored) in
            edits.into_iter().zip(&form.edits).filter_map(|it| Some((it.0?, it.1)))
        {
            let node = parsed.nodes().find(|it| name_of(*it) == stored.at && edit.applies_to(*it));
            let subject = node.and_then(|it| edit.subject(it, &witness.options)).map(str::to_owned);
            let core = stored.has_rare_core.then(|| part::core(&pattern.parts, edit, anchor));
            pattern.edits.push(Anchored { edit, anchor, subject, core });
        }
        pattern
    }

    fn add(
        &mut self,
        form: &Form,
        node: Node,
        mut parent: Option<usize>,
        is_loose: bool,
        edits: &mut [Option<(Edit, usize)>],
    ) {
        let (name, place) = (name_of(node), outermost(node));
        let is_movable = is_loose || node.is(Flag::Statement) || form.is_movable(node);
        let is_scenery = form.is_scenery(node);
        let stand = match is_scenery {
            true => Some(Stand::Anything),
            false => form.replaceable.get(&name).cloned(),
        };
        let mut is_edited = false;
        for (slot, it) in edits.iter_mut().zip(&form.edits) {
            if slot.is_none() && it.at == name && it.edit.applies_to(node) {
                (*slot, is_edited) = (Some((it.edit, self.parts.len())), true);
            }
        }
        let is_anything = stand == Some(Stand::Anything);
        if is_edited || !is_anything {
            let within = place.parent();
            self.parts.push(Part {
                parent: parent.replace(self.parts.len()),
                is_movable,
                kind: node.kind(),
                role: place.role(),
                word: node.word().to_owned(),
                flags: FLAGS.map(|flag| node.is(flag)),
                stand,
                is_expression: node.is(Flag::Expression),
                is_statement: node.is(Flag::Statement),
                is_name: is_name(node) && !is_anything,
                is_renamable: is_name(node) && form.renamable.contains(node.word()),
                binding: node.binding().map(|it| it.id),
                arguments: is_call(node).then(|| node.children().count()),
                position: position(node),
                within: (within.kind(), within.word().to_owned()),
            });
        }
        for child in children(node).filter(|_| is_scenery || !is_anything) {
            let is_runner = is_scenery && outermost(child).role() == Role::Callee;
            if !is_runner || child.kind().is_function() {
                self.add(form, child, parent, is_scenery, edits);
            }
        }
    }

    pub fn edit_count(&self) -> usize {
        self.edits.len()
    }

    /// Whether the edit of this number is about a value, which only reduction brings to light.
    pub fn is_of_a_value(&self, number: usize) -> bool {
        self.edits[number].edit.is_of_a_value()
    }

    /// Whether the edit of this number needs no form.
    pub fn has_subject(&self, number: usize) -> bool {
        self.edits[number].subject.is_some()
    }

    /// A common form counts only in a program that is hardly more than the form.
    pub fn is_telling_in(&self, program: &Parsed, number: usize) -> bool {
        self.has_subject(number)
            || self.has_values_in(program)
                && (self.is_rare || program.size() <= self.size + SPARE_NODES)
    }

    /// Whether `program` has the goal and the options that the bug needs.
    pub fn suits(&self, program: &Parsed) -> bool {
        let Case { goal, options: given, .. } = &program.case;
        let needed = &self.options;
        let has_own_options = given.native.is_some();
        let implies = |needs: bool, has: bool| !needs || has || has_own_options;
        (self.goal != Goal::Module || *goal == Goal::Module)
            && (program.has_comments() || !self.has_comments)
            && (needed.native.is_none() || has_own_options)
            && (needed.compress == Compress::Off || given.compress != Compress::Off)
            && implies(needed.mangle, given.mangle)
            && implies(needed.mangle_top_level, given.mangle_top_level || *goal == Goal::Module)
            && implies(needed.mangle_properties, given.mangle_properties)
            && implies(needed.keep_names, given.keep_names)
    }

    /// Whether each name that the bug needs as it is, is somewhere in `program`.
    pub fn has_names_in(&self, program: &Parsed) -> bool {
        let is_fixed = |it: &&Part| it.is_name && !it.is_renamable && it.stand.is_none();
        self.parts.iter().filter(is_fixed).all(|it| program.has_word(&it.word))
    }

    /// [`Self::has_names_in`], and the same for each literal.
    pub fn has_values_in(&self, program: &Parsed) -> bool {
        let is_fixed = |it: &&Part| it.kind.is_literal() && it.stand.is_none();
        self.has_names_in(program)
            && self.parts.iter().filter(is_fixed).all(|it| program.has_word(&it.word))
    }

    /// Where the edit of this number is to be made in `program`.
    pub fn sites<'a>(&'a self, program: &'a Parsed, number: usize, reach: Reach) -> Vec<Site> {
        let &Anchored { edit, anchor, ref subject, ref core } = &self.edits[number];
        let (parts, anchor) = match (reach, core) {
            (Reach::Core, None) => return Vec::new(),
            (Reach::Core, Some((parts, anchor))) => (parts, *anchor),
            _ => (&self.parts, anchor),
        };
        let (part, mut matcher) = (&parts[anchor], Matcher::new(parts, program));
        let mut is_like = |node: Node<'a>| match reach {
            _ if subject.is_some() => {
                edit.subject(node, &program.case.options) == subject.as_deref()
            }
            Reach::Form | Reach::Core => part.fits(node) && matcher.completes(anchor, node),
            Reach::Role => {
                let place = outermost(node);
                (place.role(), place.parent().kind()) == (part.role, part.within.0)
                    && (place.parent().word() == part.within.1 || place.role() != Role::Operand)
                    && (edit == Edit::Hide || node.kind() == part.kind)
            }
            Reach::Anywhere => {
                edit != Edit::Remove
                    && (node.kind() == NodeKind::Name) == (part.kind == NodeKind::Name)
                    || node.kind() == part.kind
            }
        };
        let nodes = program.nodes().filter(|node| !is_wrapper(*node));
        nodes
            .filter(|&node| is_like(node) && edit.applies_to(node))
            .map(|node| Site { node: node.index(), edit })
            .collect()
    }
}

impl Form {
    fn is_movable(&self, node: Node) -> bool {
        self.movable.contains(&name_of(node))
    }

    /// Whether `node` only runs the rest of the witness or shows its result, which other programs
    /// do in other ways.
    fn is_scenery(&self, node: Node) -> bool {
        use NodeKind::*;
        let only_carries =
            || node.children().count() > 0 && children(node).all(|child| self.is_movable(child));
        let is_run = |callee: Node| {
            self.is_movable(callee) && (callee.kind().is_function() || callee.binding().is_some())
        };
        match node.kind() {
            Program | ExpressionStatement | FunctionBody | Empty => true,
            Parameters => node.children().count() == 0,
            FunctionDeclaration => {
                let is_strict = |it: Node| it.children().any(|it| it.kind() == Directive);
                !(node.is(Flag::Async) || node.is(Flag::Star))
                    && node.child(Role::Name).is_some()
                    && node.children().all(|it| self.is_scenery(it) && !is_strict(it))
            }
            Call => node.is_log() || children(node).next().is_some_and(is_run),
            Return => only_carries(),
            Array => self.is_movable(node) && only_carries(),
            Binding if is_outer_function(node.parent()) => {
                let occurrences = node.binding().into_iter().flat_map(|it| &it.occurrences);
                let mut uses = occurrences.map(|at| node.outline().node(*at));
                self.renamable.contains(node.word())
                    && uses.all(|it| it == node || it.role() == Role::Callee && is_run(it))
            }
            _ => false,
        }
    }
}

/// A function declaration that is in no block.
fn is_outer_function(node: Node) -> bool {
    node.kind() == NodeKind::FunctionDeclaration
        && matches!(node.parent().kind(), NodeKind::Program | NodeKind::FunctionBody)
}
