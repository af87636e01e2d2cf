//! Looking for the parts of a form in a program.

use super::part::Part;
use super::program::{Parsed, children, outermost};
use crate::syntax::Node;

/// A search that tries more nodes than this has found nothing, and reduction takes over.
const MAX_STEPS: usize = 200_000;

/// Gives each part a node, and backs up where that leads nowhere.
pub struct Matcher<'a> {
    parts: &'a [Part],
    program: &'a Parsed,
    found: Vec<Option<Node<'a>>>,
    steps: usize,
}

impl<'a> Matcher<'a> {
    pub fn new(parts: &'a [Part], program: &'a Parsed) -> Self {
        Self { parts, program, found: Vec::new(), steps: 0 }
    }

    /// Whether the program holds the form with part `anchor` at `node`.
    pub fn completes(&mut self, anchor: usize, node: Node<'a>) -> bool {
        let parts = self.parts;
        // The way up comes first, since it leaves few choices.
        let mut order = Vec::from_iter(std::iter::successors(Some(anchor), |at| parts[*at].parent));
        let above = order.clone();
        order.extend((0..parts.len()).filter(|at| !above.contains(at)));
        self.found = vec![None; parts.len()];
        self.found[anchor] = Some(node);
        self.places(&order, 1)
    }

    /// Places the parts of `order` from `next` on.
    fn places(&mut self, order: &[usize], next: usize) -> bool {
        let Some(&number) = order.get(next) else { return true };
        let (parts, program, last) = (self.parts, self.program, order[next - 1]);
        let part = &parts[number];
        let child = self.found[last].filter(|_| parts[last].parent == Some(number));
        let candidates: Box<dyn Iterator<Item = Node<'a>>> =
            match (child, part.parent.and_then(|it| self.found[it])) {
                (Some(child), _) if parts[last].is_movable => Box::new(child.ancestors()),
                (Some(child), _) if !parts[last].has_place_of(child) => return false,
                (Some(child), _) => Box::new(std::iter::once(outermost(child).parent())),
                (None, None) => Box::new(program.nodes()),
                (None, Some(parent)) if part.is_movable => Box::new(parent.subtree().skip(1)),
                (None, Some(parent)) => {
                    Box::new(children(parent).filter(|it| part.has_place_of(*it)))
                }
            };
        for node in candidates {
            self.steps += 1;
            if self.steps > MAX_STEPS {
                break;
            }
            if part.fits(node) && self.agrees(part, node) {
                self.found[number] = Some(node);
                if self.places(order, next + 1) {
                    return true;
                }
                self.found[number] = None;
            }
        }
        false
    }

    /// No node serves twice, and names and variables are shared just as in the witness.
    fn agrees(&self, part: &Part, node: Node) -> bool {
        let binding = |node: Node| node.binding().map(|it| it.id);
        let mut placed = self.parts.iter().zip(&self.found).filter_map(|it| Some((it.0, (*it.1)?)));
        placed.all(|(other, there)| {
            let are_names = part.is_name && other.is_name;
            let are_bound = are_names && part.binding.is_some() && other.binding.is_some();
            there != node
                && (!are_names || part.word != other.word || node.word() == there.word())
                && (!are_bound
                    || (part.binding == other.binding) == (binding(node) == binding(there)))
        })
    }
}
