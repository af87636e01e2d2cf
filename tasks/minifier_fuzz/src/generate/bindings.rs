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

/// Whether this is spelled like the names that are handed out here.
pub fn is_generated(name: &str) -> bool {
    matches!(name.as_bytes(), [letter, digits @ ..]
        if LETTERS.contains(letter) && digits.iter().all(u8::is_ascii_digit))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Name(usize);

struct Binding {
    name: Name,
    kind: BindingKind,
}

#[derive(Default)]
pub struct Bindings {
    visible: Vec<Binding>,
    /// Names that a declaration is about to shadow.
    hidden: Vec<Name>,
    /// Names from outside the generated text. They take the first numbers.
    foreign: Vec<String>,
    next_name: usize,
    /// How many more times each limited name may be picked. Inliners want few uses.
    uses_left: Vec<(Name, usize)>,
    /// Every pick of a limited name so far.
    pub uses: Vec<Name>,
    /// Until this one is picked, the other limited names are out of sight.
    pub wanted: Option<Name>,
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
        self.visible.push(Binding { name, kind });
    }

    pub fn kinds(&self) -> EnumSet<BindingKind> {
        self.visible.iter().filter(|it| self.is_offered(it.name)).map(|it| it.kind).collect()
    }

    /// The names exposed since [`Self::mark`] gave this.
    pub fn since(&self, mark: usize) -> Vec<Name> {
        self.visible[mark..].iter().map(|binding| binding.name).collect()
    }

    /// [`Self::since`], with what each name holds.
    pub fn kinds_since(&self, mark: usize) -> Vec<(Name, BindingKind)> {
        self.visible[mark..].iter().map(|binding| (binding.name, binding.kind)).collect()
    }

    pub fn limit(&mut self, name: Name, uses: usize) {
        self.uses_left.retain(|(limited, _)| *limited != name);
        self.uses_left.push((name, uses));
    }

    fn is_offered(&self, name: Name) -> bool {
        let limit = self.uses_left.iter().find(|(limited, _)| *limited == name);
        limit.is_none_or(|(_, left)| self.wanted.map_or(*left > 0, |wanted| wanted == name))
    }

    /// A point that [`Self::forget_since`] can go back to.
    pub fn mark(&self) -> usize {
        self.visible.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        self.visible.truncate(mark);
    }

    /// A binding of this kind, more often a recent one.
    pub fn pick(&mut self, kind: BindingKind, random: &mut Random) -> Option<Name> {
        let offered = || self.of_kind(kind).filter(|name| self.is_offered(*name));
        let count = offered().count();
        let age = random.below(count).min(random.below(count + 1));
        let wanted = offered().find(|name| self.wanted == Some(*name));
        // A production that was allowed may use up a name before its last hole.
        let name = wanted.or_else(|| offered().nth(age)).or_else(|| self.of_kind(kind).next())?;
        self.wanted.take_if(|wanted| *wanted == name);
        if let Some((_, left)) = self.uses_left.iter_mut().find(|(limited, _)| *limited == name) {
            *left = left.saturating_sub(1);
            self.uses.push(name);
        }
        Some(name)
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
