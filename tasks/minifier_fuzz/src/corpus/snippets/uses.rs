//! What a program does with a value, which tells what kind of value it must be.

use std::collections::BTreeMap;

use crate::syntax::{Flag, Node, NodeKind, Role};

/// How many variables and parameters a value is followed through.
const MOST_HOPS: usize = 3;

#[derive(Default)]
pub struct Uses<'a> {
    /// Each call or `new` of it.
    pub calls: Vec<Node<'a>>,
    pub must_be_function: bool,
    /// The reads and writes of each named property.
    pub properties: BTreeMap<&'a str, Vec<Node<'a>>>,
    /// Those of the properties that it has under computed keys, or yields.
    pub elements: Vec<Node<'a>>,
    pub must_be_object: bool,
    pub is_iterated: bool,
    pub is_awaited: bool,
    /// The program is ready for it to be missing.
    pub is_guarded: bool,
    pub is_under_typeof: bool,
    pub is_passed_to_built_in: bool,
}

impl<'a> Uses<'a> {
    pub fn of(places: &[Node<'a>]) -> Self {
        let mut uses = Self::default();
        places.iter().for_each(|place| uses.add(*place, MOST_HOPS));
        uses
    }

    fn add(&mut self, place: Node<'a>, hops: usize) {
        use NodeKind::*;
        match place.kind() {
            ArrayPattern => return self.iterate(place.children()),
            ObjectPattern => return self.take_apart(place),
            Default if place.role() != Role::Value => {
                self.is_guarded = true;
                return place
                    .child(Role::Target)
                    .into_iter()
                    .for_each(|it| self.flow_into(it, hops));
            }
            Binding if hops == MOST_HOPS => return self.flow_into(place, hops),
            _ => {}
        }
        let (place, parent) = (place.wrapped(), place.wrapped().parent());
        self.is_guarded |= parent.is(Flag::Optional);
        let is_right_of = |word| parent.word() == word && parent.children().last() == Some(place);
        match (parent.kind(), place.role()) {
            (_, Role::Callee) => self.calls.push(parent),
            (_, Role::Heritage) => self.must_be_function = true,
            (Member, Role::Object) => match parent.child(Role::Key) {
                Some(key) if matches!(key.kind(), Name | String) => {
                    self.properties.entry(key.word()).or_default().push(parent)
                }
                _ => self.elements.push(parent),
            },
            (Binary, _) if is_right_of("instanceof") => self.must_be_function = true,
            (Binary, _) if is_right_of("in") => self.must_be_object = true,
            (ForIn | With, Role::Value) => self.must_be_object = true,
            (ForOf, Role::Value) => self.iterate(parent.child(Role::Target).into_iter()),
            (Spread, _) if parent.parent().kind() == Object => self.must_be_object = true,
            (Spread, _) => self.is_iterated = true,
            (Yield, _) => self.is_iterated |= parent.is(Flag::Star),
            (Await, _) => {
                self.is_awaited = true;
                self.add(parent, hops);
            }
            (Unary, _) if parent.word() == "typeof" => {
                (self.is_under_typeof, self.is_guarded) = (true, true)
            }
            (Unary, _) | (_, Role::Test) => self.is_guarded = true,
            (Binary, _) => self.is_guarded |= parent.word().contains("=="),
            (Logical | Conditional | Chain | Sequence, _) => {
                self.is_guarded |= parent.kind() == Logical;
                self.add(parent, hops);
            }
            (Declarator | Assignment | Default, Role::Value) => {
                parent.child(Role::Target).into_iter().for_each(|it| self.flow_into(it, hops));
            }
            (Call | New, Role::Item) => self.pass(place, parent, hops),
            _ => {}
        }
    }

    fn iterate(&mut self, targets: impl Iterator<Item = Node<'a>>) {
        self.is_iterated = true;
        let declared = |it: Node<'a>| {
            it.children()
                .find_map(|declarator| declarator.child(Role::Target))
                .filter(|_| it.kind() == NodeKind::Declaration)
        };
        self.elements.extend(targets.map(|it| declared(it).unwrap_or(it)));
    }

    fn take_apart(&mut self, pattern: Node<'a>) {
        self.must_be_object = true;
        for (key, target) in
            pattern.children().filter_map(|it| it.child(Role::Key).zip(it.child(Role::Target)))
        {
            self.properties.entry(key.word()).or_default().push(target);
        }
    }

    /// The value is put in a variable or a pattern.
    fn flow_into(&mut self, target: Node<'a>, hops: usize) {
        let Some(hops) = hops.checked_sub(1) else { return };
        match target.binding() {
            Some(binding) => {
                let mentions = binding.occurrences.iter().map(|it| target.outline().node(*it));
                mentions
                    .filter(|it| it.kind() == NodeKind::Reference)
                    .for_each(|it| self.add(it, hops));
            }
            None => self.add(target, hops),
        }
    }

    fn pass(&mut self, argument: Node<'a>, call: Node<'a>, hops: usize) {
        let Some(callee) = call.child(Role::Callee).map(Node::bare) else { return };
        let mut position = call.children_in(Role::Item).position(|it| it == argument);
        let mut callee = callee;
        if let Some((object, key)) = callee.child(Role::Object).zip(callee.child(Role::Key)) {
            match key.word() {
                "call" => {
                    (callee, position) = (object.bare(), position.and_then(|it| it.checked_sub(1)))
                }
                "apply" => self.is_iterated |= position == Some(1),
                _ => {}
            }
        }
        match parameters_of(callee) {
            Some(list) => position
                .and_then(|it| list.children().nth(it))
                .into_iter()
                .for_each(|it| self.flow_into(it, hops)),
            None => {
                let is_unknown_function = callee.kind() == NodeKind::Reference
                    && !crate::syntax::is_supplied(callee.word());
                self.is_passed_to_built_in |= !call.is_log() && !is_unknown_function;
            }
        }
    }
}

/// Those of the function that `callee` is, or that the program declares under that name.
fn parameters_of(callee: Node<'_>) -> Option<Node<'_>> {
    let name = callee.child(Role::Key).unwrap_or(callee);
    let declares = |it: &Node| {
        it.word() == name.word() && matches!(it.role(), Role::Name | Role::Key | Role::Target)
    };
    let owners = callee.outline().nodes().filter(declares).map(Node::parent);
    let mut functions = std::iter::once(callee)
        .chain(owners.map(|it| it.child(Role::Value).map_or(it, Node::bare)));
    functions.find_map(|it| it.child(Role::Parameters))
}
