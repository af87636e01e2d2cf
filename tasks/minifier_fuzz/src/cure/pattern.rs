//! A form, ready to be looked for in other programs.

use super::edits::{Edit, Site};
use super::form::{Form, Stand, is_name, name_of};
use super::program::{Parsed, children, is_wrapper, outermost};
use crate::case::{Case, Compress, Goal, Options};
use crate::syntax::{Flag, Node, NodeKind, Role};

/// A search that tries more nodes than this has found nothing, and reduction takes over.
const MAX_STEPS: usize = 200_000;
/// A witness that holds a common form may have this many nodes more than the form's own.
const SPARE_NODES: usize = 3;
const FLAGS: [Flag; 5] = [Flag::Async, Flag::Star, Flag::Static, Flag::Computed, Flag::Optional];

pub struct Pattern {
    /// Parents come first.
    parts: Vec<Part>,
    /// Each edit, and the part that it is made at.
    edits: Vec<(Edit, usize)>,
    is_rare: bool,
    size: usize,
    has_comments: bool,
    goal: Goal,
    options: Options,
}

/// How closely a place must resemble the form to be edited.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// The program holds the whole form there.
    Form,
    /// It has the same role in the same kind of parent.
    Role,
    Anywhere,
}

/// One node that the bug needs.
struct Part {
    parent: Option<usize>,
    /// Whether it may be anywhere below its parent, and not only in the same role.
    is_movable: bool,
    kind: NodeKind,
    role: Role,
    word: String,
    flags: [bool; FLAGS.len()],
    stand: Option<Stand>,
    is_name: bool,
    is_renamable: bool,
    /// Its file, and the number of its variable there.
    binding: Option<(usize, usize)>,
    /// The number of its arguments if it is a call, and its own place if it is an argument.
    arguments: Option<usize>,
    position: Option<usize>,
    /// The kind and word of its parent in the witness.
    within: (NodeKind, String),
}

fn is_call(node: Node) -> bool {
    matches!(node.kind(), NodeKind::Call | NodeKind::New)
}

fn position(node: Node) -> Option<usize> {
    let place = outermost(node);
    let call = Some(place.parent()).filter(|it| is_call(*it))?;
    call.children().position(|it| it == place)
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
        for (file, root) in parsed.nodes().filter(|(_, node)| node.index() == 0) {
            pattern.add(&Marks { form, file }, root, None, true, &mut edits);
        }
        Self { edits: edits.into_iter().flatten().collect(), ..pattern }
    }

    fn add(
        &mut self,
        marks: &Marks,
        node: Node,
        mut parent: Option<usize>,
        is_loose: bool,
        edits: &mut [Option<(Edit, usize)>],
    ) {
        let (name, place) = (name_of(marks.file, node), outermost(node));
        let is_movable = is_loose || node.is(Flag::Statement) || marks.is_movable(node);
        let is_scenery = marks.is_scenery(node);
        let stand = match is_scenery {
            true => Some(Stand::Anything),
            false => marks.form.replaceable.get(&name).cloned(),
        };
        let mut is_edited = false;
        for (slot, it) in edits.iter_mut().zip(&marks.form.edits) {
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
                is_name: is_name(node) && !is_anything,
                is_renamable: is_name(node) && marks.form.renamable.contains(node.word()),
                binding: node.binding().map(|it| (marks.file, it.id)),
                arguments: is_call(node).then(|| node.children().count()),
                position: position(node),
                within: (within.kind(), within.word().to_owned()),
            });
        }
        for child in children(node).filter(|_| is_scenery || !is_anything) {
            let is_runner = is_scenery && outermost(child).role() == Role::Callee;
            if !is_runner || child.kind().is_function() {
                self.add(marks, child, parent, is_scenery, edits);
            }
        }
    }

    pub fn edit_count(&self) -> usize {
        self.edits.len()
    }

    /// Whether `program` is worth searching. A common form counts only in a program that is hardly
    /// more than the form.
    pub fn may_be_in(&self, program: &Parsed) -> bool {
        let Case { goal, options: given, .. } = &program.case;
        let needed = &self.options;
        let has_own_options = given.native.is_some();
        let implies = |needs: bool, has: bool| !needs || has || has_own_options;
        self.has_words_in(program)
            && (self.goal != Goal::Module || *goal == Goal::Module)
            && (needed.native.is_none() || has_own_options)
            && (needed.compress == Compress::Off || given.compress != Compress::Off)
            && implies(needed.mangle, given.mangle)
            && implies(needed.mangle_top_level, given.mangle_top_level)
            && implies(needed.mangle_properties, given.mangle_properties)
            && implies(needed.keep_names, given.keep_names)
            && (self.is_rare || program.size() <= self.size + SPARE_NODES)
    }

    /// Whether each name and value that the bug needs as it is, is somewhere in `program`.
    pub fn has_words_in(&self, program: &Parsed) -> bool {
        let is_fixed = |it: &&Part| {
            it.stand.is_none() && !it.is_renamable && (it.is_name || it.kind.is_literal())
        };
        self.parts.iter().filter(is_fixed).all(|it| program.has_word(&it.word))
    }

    pub(super) fn is_in(&self, program: &Parsed) -> bool {
        self.has_words_in(program)
            && (0..self.edits.len())
                .take(1)
                .any(|it| !self.sites(program, it, Reach::Form).is_empty())
    }

    /// Where the edit of this number is to be made in `program`.
    pub fn sites(&self, program: &Parsed, number: usize, reach: Reach) -> Vec<Site> {
        let (edit, anchor) = self.edits[number];
        let part = &self.parts[anchor];
        let mut search = Search { pattern: self, program, found: Vec::new(), steps: 0 };
        let mut is_like = |file: usize, node: Node| match reach {
            Reach::Form => {
                (program.has_comments() || !self.has_comments)
                    && part.fits(node)
                    && search.completes(anchor, (file, node.index()))
            }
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
        let nodes = program.nodes().filter(|(_, node)| !is_wrapper(*node));
        nodes
            .filter(|&(file, node)| is_like(file, node) && edit.applies_to(node))
            .map(|(file, node)| Site { file, node: node.index(), edit })
            .collect()
    }
}

struct Marks<'a> {
    form: &'a Form,
    file: usize,
}

impl Marks<'_> {
    fn is_movable(&self, node: Node) -> bool {
        self.form.movable.contains(&name_of(self.file, node))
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
            Call => node.is_log() || children(node).next().is_some_and(is_run),
            Return => only_carries(),
            Array => self.is_movable(node) && only_carries(),
            Binding if is_outer_function(node.parent()) => {
                let occurrences = node.binding().into_iter().flat_map(|it| &it.occurrences);
                let mut uses = occurrences.map(|at| node.outline().node(*at));
                self.form.renamable.contains(node.word())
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

impl Part {
    /// Whether `node` by itself could be this part.
    fn fits(&self, node: Node) -> bool {
        use NodeKind::*;
        let is_any_function = self.kind == FunctionDeclaration
            && matches!(self.within.0, Program | FunctionBody)
            && node.kind().is_function();
        let is_same_kind = node.kind() == self.kind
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
}

/// A node, by its file and its index there.
type Position = (usize, usize);

/// Gives each part a node, and backs up where that leads nowhere.
struct Search<'a> {
    pattern: &'a Pattern,
    program: &'a Parsed,
    found: Vec<Option<Position>>,
    steps: usize,
}

impl<'a> Search<'a> {
    fn node(&self, (file, index): Position) -> Node<'a> {
        self.program.node(file, index)
    }

    /// Whether the program holds the form with part `anchor` at `position`.
    fn completes(&mut self, anchor: usize, position: Position) -> bool {
        let parts = &self.pattern.parts;
        // The way up comes first, since it leaves few choices.
        let mut order = Vec::from_iter(std::iter::successors(Some(anchor), |at| parts[*at].parent));
        let above = order.clone();
        order.extend((0..parts.len()).filter(|at| !above.contains(at)));
        self.found = vec![None; parts.len()];
        self.found[anchor] = Some(position);
        self.places(&order, 1)
    }

    /// Places the parts of `order` from `next` on.
    fn places(&mut self, order: &[usize], next: usize) -> bool {
        let Some(&number) = order.get(next) else { return true };
        let (parts, program, last) = (&self.pattern.parts, self.program, order[next - 1]);
        let part = &parts[number];
        let child = self.found[last].filter(|_| parts[last].parent == Some(number));
        let in_file = |file| move |node: Node<'a>| (file, node);
        let candidates: Box<dyn Iterator<Item = (usize, Node<'a>)>> =
            match (child, part.parent.and_then(|it| self.found[it])) {
                (Some(child), _) if parts[last].is_movable => {
                    Box::new(self.node(child).ancestors().map(in_file(child.0)))
                }
                (Some(child), _) if !parts[last].has_place_of(self.node(child)) => return false,
                (Some(child), _) => {
                    Box::new(std::iter::once((child.0, outermost(self.node(child)).parent())))
                }
                (None, None) => Box::new(program.nodes()),
                (None, Some(parent)) if part.is_movable => {
                    Box::new(self.node(parent).subtree().skip(1).map(in_file(parent.0)))
                }
                (None, Some(parent)) => {
                    let placed = children(self.node(parent)).filter(|it| part.has_place_of(*it));
                    Box::new(placed.map(in_file(parent.0)))
                }
            };
        for (file, node) in candidates {
            self.steps += 1;
            if self.steps > MAX_STEPS {
                break;
            }
            if part.fits(node) && self.agrees(part, file, node) {
                self.found[number] = Some((file, node.index()));
                if self.places(order, next + 1) {
                    return true;
                }
                self.found[number] = None;
            }
        }
        false
    }

    /// No node serves twice, and names and variables are shared just as in the witness.
    fn agrees(&self, part: &Part, file: usize, node: Node) -> bool {
        let binding = |file, node: Node| node.binding().map(|it| (file, it.id));
        let mut placed = self.pattern.parts.iter().zip(&self.found);
        placed.all(|(other, position)| {
            let Some(position) = *position else { return true };
            let there = self.node(position);
            let are_names = part.is_name && other.is_name;
            let are_bound = are_names && part.binding.is_some() && other.binding.is_some();
            position != (file, node.index())
                && (!are_names || part.word != other.word || node.word() == there.word())
                && (!are_bound
                    || (part.binding == other.binding)
                        == (binding(file, node) == binding(position.0, there)))
        })
    }
}

impl Part {
    fn has_place_of(&self, node: Node) -> bool {
        outermost(node).role() == self.role && position(node) == self.position
    }
}
