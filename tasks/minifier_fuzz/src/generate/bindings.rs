//! The bindings that a hole may use.
//!
//! A binding is listed only once its declaration is complete. So nothing is read in its dead zone,
//! and no function can reach itself through a hole, which is why programs end.

use std::fmt::Write;

use enumset::EnumSet;

use super::facts::BindingKind;
use super::random::Random;

/// Leaves out the letters that templates use as fixed names and as keys.
const LETTERS: &[u8] = b"abcdfghijlnoqrstuw";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Name(usize);

struct Binding {
    name: Name,
    kind: BindingKind,
    /// The kinds of this binding and of all before it.
    kinds: EnumSet<BindingKind>,
}

#[derive(Default)]
pub struct Bindings {
    visible: Vec<Binding>,
    /// Names that a declaration is about to shadow.
    hidden: Vec<Name>,
    /// Names from outside the generated text. They take the first numbers.
    foreign: Vec<String>,
    next_name: usize,
}

impl Bindings {
    pub fn with_foreign(names: &[&str]) -> Self {
        let foreign = names.iter().map(|&name| name.to_owned()).collect();
        let mut bindings = Self { foreign, next_name: names.len(), ..Self::default() };
        (0..names.len()).for_each(|index| bindings.expose(Name(index), BindingKind::Opaque));
        bindings
    }

    pub fn fresh_name(&mut self) -> Name {
        self.next_name += 1;
        Name(self.next_name - 1)
    }

    pub fn write_name(&self, Name(index): Name, text: &mut String) {
        if let Some(name) = self.foreign.get(index) {
            return text.push_str(name);
        }
        // A declaration of ours must not put a foreign name in its dead zone.
        if !self.foreign.is_empty() {
            text.push_str("$$");
        }
        text.push(char::from(LETTERS[index % LETTERS.len()]));
        if index >= LETTERS.len() {
            _ = write!(text, "{}", index / LETTERS.len());
        }
    }

    pub fn expose(&mut self, name: Name, kind: BindingKind) {
        self.reveal(name);
        self.visible.push(Binding { name, kind, kinds: self.kinds() | kind });
    }

    pub fn kinds(&self) -> EnumSet<BindingKind> {
        self.visible.last().map_or(EnumSet::empty(), |binding| binding.kinds)
    }

    /// A point that [`Self::forget_since`] can go back to.
    pub fn mark(&self) -> usize {
        self.visible.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        self.visible.truncate(mark);
    }

    /// A binding of this kind, more often a recent one.
    pub fn pick(&self, kind: BindingKind, random: &mut Random) -> Option<Name> {
        let count = self.of_kind(kind).count();
        let age = random.below(count).min(random.below(count + 1));
        self.of_kind(kind).nth(age)
    }

    /// Hides a variable so that it can be shadowed, unless it is the last one that holes can use.
    pub fn hide_variable(&mut self, random: &mut Random) -> Option<Name> {
        let name = self.pick(BindingKind::Var, random)?;
        let has_other = self.of_kind(BindingKind::Var).any(|other| other != name);
        has_other.then(|| {
            self.hidden.push(name);
            name
        })
    }

    pub fn reveal(&mut self, name: Name) {
        self.hidden.retain(|hidden| *hidden != name);
    }

    fn of_kind(&self, kind: BindingKind) -> impl Iterator<Item = Name> {
        let of_kind = self.visible.iter().rev().filter(move |binding| binding.kind == kind);
        of_kind.map(|binding| binding.name).filter(|name| !self.hidden.contains(name))
    }
}
