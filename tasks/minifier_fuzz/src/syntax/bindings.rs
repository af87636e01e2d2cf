//! Resolving names as the specification does.
//!
//! oxc's binder is not used, because its mangler relies on it and a fault there would hide itself.
//! Declarations that only work while they share a name, such as a parameter and the `var` that
//! starts with its value, are one [`Binding`].

use rustc_hash::FxHashMap;

use super::outline::{Flag, Node, NodeKind, Outline, Role};
use crate::case::Goal;

/// A variable, label or private name.
#[derive(Debug, Default)]
pub struct Binding {
    /// The position in [`Bindings::all`].
    pub id: usize,
    /// The indices of the nodes that declare or use it, in order.
    pub occurrences: Vec<usize>,
    /// A top-level name of a script.
    pub is_global: bool,
    /// Its spelling matters to an `export`, a direct `eval`, a `with` or the `arguments` object.
    pub is_pinned: bool,
}

/// The bindings of a program, in order of first occurrence.
pub struct Bindings {
    all: Vec<Binding>,
    by_node: Vec<u32>,
}

const UNBOUND: u32 = u32::MAX;

impl Bindings {
    pub(super) fn resolve(outline: &Outline) -> Self {
        let mut resolver = Resolver {
            scopes: Vec::new(),
            inner: Vec::with_capacity(outline.nodes().len()),
            names: FxHashMap::default(),
            slots: Vec::new(),
            by_node: vec![UNBOUND; outline.nodes().len()],
            block_functions: Vec::new(),
        };
        outline.nodes().for_each(|node| resolver.enter(node));
        let hoisted = resolver.hoist_block_functions();
        outline.nodes().for_each(|node| resolver.resolve(node));
        for (function, variable) in hoisted {
            // A mangler may give one name to two block functions if nothing outside reads them.
            let slot = &resolver.slots[variable];
            let is_exposed = slot.scope == 0 || resolver.scopes[slot.scope].is_seen_by_eval;
            if slot.is_used || slot.is_pinned || is_exposed {
                resolver.join(variable, function);
            }
        }
        resolver.finish(outline.goal())
    }

    pub fn all(&self) -> &[Binding] {
        &self.all
    }

    pub(super) fn of(&self, node: usize) -> Option<&Binding> {
        self.all.get(self.by_node[node] as usize)
    }
}

/// The declarator, parameter list, `catch`, function, class or import that declares `binding`.
pub fn declarer(binding: Node<'_>) -> Node<'_> {
    use NodeKind::*;
    let in_pattern = |node: &Node| {
        matches!(node.kind(), ArrayPattern | ObjectPattern | PatternProperty | Default | Rest)
    };
    binding.ancestors().find(|node| !in_pattern(node)).unwrap_or(binding)
}

struct Scope<'a> {
    owner: Node<'a>,
    parent: usize,
    /// The scope that receives `var` declarations.
    variables: usize,
    is_strict: bool,
    is_seen_by_eval: bool,
}

/// One name in one scope.
struct Slot {
    scope: usize,
    /// A slot of the same binding, or this one.
    joined: usize,
    /// Whether a `var` of this name below the scope would be an early error.
    is_lexical: bool,
    is_used: bool,
    is_pinned: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Namespace {
    Variable,
    Label,
    Private,
}

struct Resolver<'a> {
    scopes: Vec<Scope<'a>>,
    /// For each node, the scope that it opens or else the one that it is in.
    inner: Vec<usize>,
    names: FxHashMap<(usize, Namespace, &'a str), usize>,
    slots: Vec<Slot>,
    by_node: Vec<u32>,
    block_functions: Vec<Node<'a>>,
}

fn says_use_strict(body: Node) -> bool {
    let mut directives = body.children().take_while(|child| child.kind() == NodeKind::Directive);
    directives.any(|directive| directive.word() == "use strict")
}

impl<'a> Resolver<'a> {
    /// The scope that `node` is evaluated in.
    fn scope_around(&self, node: Node) -> usize {
        let parent = node.parent();
        let scope = self.inner[parent.index()];
        match (parent.kind(), node.role()) {
            (NodeKind::Switch, Role::Test) | (NodeKind::With, Role::Value) => {
                self.scopes[scope].parent
            }
            (kind, Role::Body) if kind.is_function() => {
                parent.child(Role::Parameters).map_or(scope, |list| self.inner[list.index()])
            }
            _ => scope,
        }
    }

    fn enter(&mut self, node: Node<'a>) {
        use NodeKind::*;
        if node.kind() == Program {
            let is_strict = node.outline().goal() == Goal::Module || says_use_strict(node);
            let scope =
                Scope { owner: node, parent: 0, variables: 0, is_strict, is_seen_by_eval: false };
            self.scopes.push(scope);
            return self.inner.push(0);
        }
        let around = self.scope_around(node);
        let opens_scope = match node.kind() {
            Block | For | ForIn | ForOf | Switch | Catch | With | Labeled | Function | Class
            | ClassDeclaration | ClassBody | Parameters | FunctionBody | StaticBlock => true,
            // `if (a) function f() {}` behaves as if it had braces.
            FunctionDeclaration => node.parent().kind() == If,
            _ => false,
        };
        if opens_scope {
            let holds_variables = matches!(node.kind(), FunctionBody | StaticBlock);
            let outer = &self.scopes[around];
            let variables = if holds_variables { self.scopes.len() } else { outer.variables };
            let is_strict = outer.is_strict
                || node.kind().is_class()
                || node.kind() == Parameters
                    && node.parent().child(Role::Body).is_some_and(says_use_strict);
            let scope =
                Scope { owner: node, parent: around, variables, is_strict, is_seen_by_eval: false };
            self.scopes.push(scope);
        }
        self.inner.push(if opens_scope { self.scopes.len() - 1 } else { around });
        let slot = match (node.kind(), node.parent().kind()) {
            (Binding, _) => self.declare_variable(node, around),
            (Label, Labeled) => self.declare(around, Namespace::Label, node.word(), false),
            (PrivateName, Method | Field) => {
                self.declare(around, Namespace::Private, node.word(), false)
            }
            _ => return,
        };
        self.by_node[node.index()] = slot as u32;
    }

    fn declare(&mut self, scope: usize, space: Namespace, name: &'a str, lexical: bool) -> usize {
        *self.names.entry((scope, space, name)).or_insert_with(|| {
            let joined = self.slots.len();
            let slot =
                Slot { scope, joined, is_lexical: lexical, is_used: false, is_pinned: false };
            self.slots.push(slot);
            joined
        })
    }

    fn declare_variable(&mut self, node: Node<'a>, around: usize) -> usize {
        let owner = declarer(node);
        let is_var = owner.kind() == NodeKind::Declarator && owner.parent().word() == "var";
        let mut scope = match owner.kind() {
            NodeKind::ClassDeclaration => self.scopes[around].parent,
            _ if is_var => self.scopes[around].variables,
            _ => around,
        };
        while self.scopes[scope].owner.kind() == NodeKind::Labeled {
            scope = self.scopes[scope].parent;
        }
        let is_function = owner.kind() == NodeKind::FunctionDeclaration;
        let in_block = self.scopes[scope].variables != scope;
        let is_plain = !owner.is(Flag::Async) && !owner.is(Flag::Star);
        if is_function && in_block && is_plain && !self.scopes[scope].is_strict {
            self.block_functions.push(node);
        }
        let is_hoisted = is_var || is_function && !in_block;
        let is_simple_catch = node.parent().kind() == NodeKind::Catch;
        let is_lexical = !is_hoisted && !is_simple_catch;
        let slot = self.declare(scope, Namespace::Variable, node.word(), is_lexical);
        if is_hoisted && let Some(parameter) = self.parameter(scope, node.word()) {
            self.join(parameter, slot);
        } else if is_var && node.word() == "arguments" {
            self.slots[slot].is_pinned = true;
        }
        let declaration = if owner.kind() == NodeKind::Declarator { owner.parent() } else { owner };
        self.slots[slot].is_pinned |= declaration.parent().kind() == NodeKind::Export;
        slot
    }

    fn variable_in(&self, scope: usize, name: &'a str) -> Option<usize> {
        self.names.get(&(scope, Namespace::Variable, name)).copied()
    }

    /// The parameter called `name`, if `scope` is the body of a function.
    fn parameter(&self, scope: usize, name: &'a str) -> Option<usize> {
        let Scope { owner, parent, .. } = self.scopes[scope];
        self.variable_in(parent, name).filter(|_| owner.kind() == NodeKind::FunctionBody)
    }

    /// Annex B.3.2: pairs each block function with the `var` that it also assigns.
    fn hoist_block_functions(&mut self) -> Vec<(usize, usize)> {
        let mut hoisted = Vec::new();
        for node in std::mem::take(&mut self.block_functions) {
            let (function, name) = (self.by_node[node.index()] as usize, node.word());
            let mut scope = self.slots[function].scope;
            let variables = self.scopes[scope].variables;
            let mut is_blocked = self.parameter(variables, name).is_some();
            while scope != variables && !is_blocked {
                scope = self.scopes[scope].parent;
                is_blocked =
                    self.variable_in(scope, name).is_some_and(|slot| self.slots[slot].is_lexical);
            }
            if !is_blocked {
                let variable = self.declare(variables, Namespace::Variable, name, false);
                self.slots[variable].is_pinned |= name == "arguments";
                hoisted.push((function, variable));
            }
        }
        hoisted
    }

    fn resolve(&mut self, node: Node<'a>) {
        let space = match node.kind() {
            NodeKind::Reference => Namespace::Variable,
            NodeKind::Label => Namespace::Label,
            NodeKind::PrivateName => Namespace::Private,
            NodeKind::Binding => return self.resolve_initialised_var(node),
            _ if node.is_direct_eval() => return self.expose_to_eval(node),
            _ => return,
        };
        if let Some(slot) = self.look_up(node, space) {
            self.by_node[node.index()] = slot as u32;
        }
    }

    /// `var a = 1` assigns to whatever `a` means there, which may be a `catch` parameter.
    fn resolve_initialised_var(&mut self, node: Node<'a>) {
        let owner = declarer(node);
        let assigns = owner.kind() == NodeKind::Declarator
            && owner.parent().word() == "var"
            && (owner.child(Role::Value).is_some() || owner.parent().role() == Role::Target);
        if assigns && let Some(assigned) = self.look_up(node, Namespace::Variable) {
            self.join(self.by_node[node.index()] as usize, assigned);
        }
    }

    fn look_up(&mut self, node: Node<'a>, space: Namespace) -> Option<usize> {
        let (mut scope, name) = (self.inner[node.index()], node.word());
        let mut passed_with = false;
        loop {
            if let Some(&slot) = self.names.get(&(scope, space, name)) {
                self.slots[slot].is_used = true;
                self.slots[slot].is_pinned |= passed_with && space == Namespace::Variable;
                return Some(slot);
            }
            let owner = self.scopes[scope].owner;
            let is_arguments_object = name == "arguments"
                && space == Namespace::Variable
                && owner.kind() == NodeKind::Parameters
                && owner.parent().kind() != NodeKind::Arrow;
            if scope == 0 || is_arguments_object {
                return None;
            }
            passed_with |= owner.kind() == NodeKind::With;
            scope = self.scopes[scope].parent;
        }
    }

    fn expose_to_eval(&mut self, call: Node) {
        let mut scope = self.inner[call.index()];
        while !std::mem::replace(&mut self.scopes[scope].is_seen_by_eval, true) {
            scope = self.scopes[scope].parent;
        }
    }

    fn representative(&self, mut slot: usize) -> usize {
        while self.slots[slot].joined != slot {
            slot = self.slots[slot].joined;
        }
        slot
    }

    fn join(&mut self, outer: usize, inner: usize) {
        let (outer, inner) = (self.representative(outer), self.representative(inner));
        self.slots[inner].joined = outer;
    }

    fn finish(mut self, goal: Goal) -> Bindings {
        let mut all: Vec<Binding> = Vec::new();
        let mut ids = vec![UNBOUND; self.slots.len()];
        let mut by_node = std::mem::take(&mut self.by_node);
        for (node, slot) in by_node.iter_mut().enumerate().filter(|(_, slot)| **slot != UNBOUND) {
            let id = &mut ids[self.representative(*slot as usize)];
            if *id == UNBOUND {
                *id = all.len() as u32;
                all.push(Binding { id: all.len(), ..Binding::default() });
            }
            all[*id as usize].occurrences.push(node);
            *slot = *id;
        }
        for (&(scope, space, _), &slot) in &self.names {
            if let Some(binding) = all.get_mut(ids[self.representative(slot)] as usize) {
                binding.is_global |= scope == 0 && goal == Goal::Script;
                binding.is_pinned |= self.slots[slot].is_pinned
                    || self.scopes[scope].is_seen_by_eval && space != Namespace::Label;
            }
        }
        Bindings { all, by_node }
    }
}
