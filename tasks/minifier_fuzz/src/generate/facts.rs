//! What is true at a point in a program, and so which productions may be used there.

use enumset::{EnumSet, EnumSetType};
use strum::{EnumString, IntoStaticStr};

use crate::assumption::{Assumption, Assumptions};

/// What a binding holds.
///
/// A *value* is anything that every operator accepts without breaking an assumption. Functions,
/// errors, symbols, proxies and objects without a prototype are not values, so they have kinds
/// of their own and never reach a hole that might convert them.
#[derive(Debug, EnumSetType, EnumString, IntoStaticStr)]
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
    /// A regular expression whose `lastIndex` matters.
    Regexp,
    /// A function from values to an `Fn`.
    Factory,
    /// A function from an `Fn` and a value to a value.
    Caller,
    /// A function from an `Fn` to an `Fn`.
    Adapter,
    /// A function from values to an `Obj`.
    Maker,
    /// A function from an `Obj` and a value to a value.
    Editor,
    /// A function that returns its first argument, whatever that is.
    Identity,
    /// An array of `Fn`s that only the end of the program calls.
    Queue,
}

/// Something about the code around a hole.
#[derive(Debug, EnumSetType, EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Place {
    Sloppy,
    Module,
    /// The text is a whole program, so `@spy` can be declared at its top.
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
    /// The text has not reached its length limit.
    Room,
    /// No engine will run the program, so it may use syntax that the engines lack.
    NotRun,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Facts {
    /// The kinds of the bindings in scope.
    pub kinds: EnumSet<BindingKind>,
    pub places: EnumSet<Place>,
    /// The assumptions that the program may break.
    pub breakable: Assumptions,
}

impl Facts {
    /// A place in snake case, or an assumption that may be broken, such as `PureCoercion`.
    pub fn named(name: &str) -> Option<Self> {
        if let Ok(place) = name.parse::<Place>() {
            return Some(Self { places: place.into(), ..Self::default() });
        }
        let is_named = |each: &Assumption| format!("{each:?}") == name;
        let assumption = Assumptions::all().iter().find(is_named)?;
        Some(Self { breakable: assumption.into(), ..Self::default() })
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            kinds: self.kinds | other.kinds,
            places: self.places | other.places,
            breakable: self.breakable | other.breakable,
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            kinds: self.kinds & other.kinds,
            places: self.places & other.places,
            breakable: self.breakable & other.breakable,
        }
    }

    pub fn is_superset(self, other: Self) -> bool {
        self.intersection(other) == other
    }

    pub fn is_disjoint(self, other: Self) -> bool {
        self.intersection(other) == Self::default()
    }
}

/// How entering a construct changes the places.
#[derive(Debug, Clone, Copy)]
pub struct Transition {
    gained: EnumSet<Place>,
    lost: EnumSet<Place>,
}

impl Transition {
    /// The construct of this name. The name of a place simply makes that place true.
    pub fn named(name: &str) -> Option<Self> {
        use Place::*;
        let none = EnumSet::empty();
        let jumps = Break | Continue | Out | Again | Yield | Await;
        let (gained, lost) = match name {
            "function" => (Return | This | Arguments, jumps | Super),
            "method" => (Return | This | Arguments | Super, jumps),
            "arrow" => (Return.into(), jumps),
            "initializer" => (This | Super, jumps | Return | Arguments),
            // For code that may end up in any kind of function.
            "anywhere" => (none, jumps | Return | This | Arguments | Super),
            "before_super" => (none, This | Super | Return),
            "loop" => (Break | Continue, none),
            "strict" => (none, Sloppy.into()),
            place => (place.parse::<Place>().ok()?.into(), none),
        };
        Some(Self { gained, lost })
    }

    pub fn apply(self, places: EnumSet<Place>) -> EnumSet<Place> {
        (places - self.lost) | self.gained
    }
}
