//! What is true at a point in a program, and so which productions may be used there.

use std::ops::BitOr;

use strum::{EnumString, IntoEnumIterator};

use crate::assumption::{Assumption, Assumptions};

/// What a binding holds.
///
/// A *value* is anything that every operator accepts without breaking an assumption. Functions,
/// errors, symbols, proxies and objects without a prototype are not values, so they have kinds
/// of their own and never reach a hole that might convert them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum BindingKind {
    /// Any value; may be assigned.
    Var,
    /// Any value; never assigned.
    Const,
    /// A number; may be assigned another.
    Num,
    Str,
    /// An array of values that only ever gains primitives, so it is never cyclic.
    Arr,
    /// An extensible object whose `x`, `y` and `z` are values.
    Obj,
    /// A function from values to a value.
    Fn,
    Generator,
    Async,
    /// A class whose instances are of kind `Instance`.
    Class,
    /// An object whose `m` is a function from values to a value.
    Instance,
    /// Anything at all: may be tested, compared and logged, but not converted.
    Opaque,
}

/// Something about the code around a hole.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Place {
    Sloppy,
    Module,
    /// The text is a whole program, so helpers can be declared at its top.
    Program,
    Return,
    This,
    Arguments,
    Super,
    /// Inside a class that declares `#p`.
    Private,
    Yield,
    Await,
    Break,
    Continue,
    /// Inside a statement labelled `out`.
    Out,
    /// Inside a loop labelled `again`.
    Again,
    /// The minifier was told to keep the names of functions and classes.
    KeptNames,
    /// True in a few units. It thins out shapes that fail so often that they would mask rarer bugs.
    Seldom,
}

/// A set of binding kinds in scope, places, and assumptions that may be broken.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Facts(u64);

impl Facts {
    pub const NONE: Self = Self(0);

    /// The licence to break every assumption outside `avoid`.
    pub fn breaking_all_but(avoid: Assumptions) -> Self {
        Assumption::iter().filter(|each| !avoid.contains(*each)).fold(Self::NONE, BitOr::bitor)
    }

    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn common(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn without(self, other: impl Into<Self>) -> Self {
        Self(self.0 & !other.into().0)
    }

    /// A place in snake case, or the licence to break an assumption, such as `PureCoercion`.
    pub fn named(name: &str) -> Option<Self> {
        let assumption = || Assumption::iter().find(|each| format!("{each:?}") == name);
        name.parse::<Place>().ok().map(Self::from).or_else(|| assumption().map(Self::from))
    }
}

impl From<BindingKind> for Facts {
    fn from(kind: BindingKind) -> Self {
        Self(1 << kind as u32)
    }
}

impl From<Place> for Facts {
    fn from(place: Place) -> Self {
        Self(1 << (16 + place as u32))
    }
}

impl From<Assumption> for Facts {
    fn from(assumption: Assumption) -> Self {
        Self(1 << (32 + assumption as u32))
    }
}

impl<T: Into<Facts>> BitOr<T> for Facts {
    type Output = Self;

    fn bitor(self, other: T) -> Self {
        Self(self.0 | other.into().0)
    }
}

/// How entering a construct changes the facts.
#[derive(Debug, Clone, Copy)]
pub struct Transition {
    pub gained: Facts,
    pub lost: Facts,
}

impl Transition {
    /// The construct of this name. The name of a place simply makes that place true.
    pub fn named(name: &str) -> Option<Self> {
        use Place::*;
        let jumps = Facts::NONE | Break | Continue | Out | Again | Yield | Await;
        let (gained, lost) = match name {
            "function" => (Facts::NONE | Return | This | Arguments, jumps | Super),
            "method" => (Facts::NONE | Return | This | Arguments | Super, jumps),
            "arrow" => (Return.into(), jumps),
            "initializer" => (Facts::NONE | This | Super, jumps | Return | Arguments),
            // For code that may end up in any kind of function.
            "anywhere" => (Facts::NONE, jumps | Return | This | Arguments | Super),
            "before_super" => (Facts::NONE, Facts::NONE | This | Super | Return),
            "loop" => (Facts::NONE | Break | Continue, Facts::NONE),
            "strict" => (Facts::NONE, Sloppy.into()),
            place => (place.parse::<Place>().ok()?.into(), Facts::NONE),
        };
        Some(Self { gained, lost })
    }

    pub fn apply(self, facts: Facts) -> Facts {
        facts.without(self.lost) | self.gained
    }
}
