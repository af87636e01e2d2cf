//! Behaviour that a minifier's documents may allow it to change.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString, IntoEnumIterator};

/// Something a minifier may take for granted about its input.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display, EnumIter, EnumString,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Assumption {
    /// No binding, and no `this`, is used before it is initialised.
    NoTdzViolation,
    /// `valueOf`, `toString` and `Symbol.toPrimitive` neither throw nor have effects.
    PureCoercion,
    /// Nothing reads the `name` of a function or class.
    FunctionNameUnused,
    /// Nothing reads the `length` of a function.
    FunctionLengthUnused,
    /// No function or class is turned into a string.
    FunctionTextUnused,
    /// Nothing reads the message or stack of an error that the engine made.
    ErrorTextUnused,
    /// Built-in objects and globals stay as the language defines them.
    UnpatchedBuiltins,
    NoWithStatement,
    /// Direct `eval` declares nothing in its caller's scope.
    EvalDeclaresNothing,
    /// Reading a property runs no getter or proxy trap with effects.
    PurePropertyReads,
    /// Writing a property succeeds, and runs no setter or proxy trap with effects.
    PurePropertyWrites,
    /// Nothing reads `arguments.callee` or a function's `caller`.
    CalleeUnused,
    /// No operator throws because of a BigInt operand.
    NoBigintErrors,
    /// No symbol is converted to a string or number implicitly.
    NoSymbolCoercion,
    /// The class after `extends` is a constructor or `null`.
    ValidHeritage,
    /// No string, array or buffer exceeds the engine's maximum length.
    NoLengthErrors,
    /// Every global that is read exists.
    GlobalsExist,
    /// A script's top-level names are not reached through the global object.
    PrivateTopLevel,
    /// A call marked `@__PURE__`, or a function marked `@__NO_SIDE_EFFECTS__`, has no effects.
    TruthfulAnnotations,
    /// Under property mangling, no mangled name is quoted, computed or enumerated.
    MangledPropertiesUnseen,
    /// Every browser global that is read, such as `window`, exists, and so does `arguments`.
    HostGlobalsExist,
    /// No code assigns to a constant, whether or not it runs.
    NoConstAssignment,
    /// No built-in that wants a number is given a BigInt, unless as a literal.
    NoBigintArguments,
    /// Outside functions, a script does not use `await` as a name.
    AwaitIsReserved,
}

/// A set of assumptions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assumptions(u32);

impl Assumptions {
    pub const NONE: Self = Self(0);

    pub const fn of(members: &[Assumption]) -> Self {
        match members {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
        }
    }

    pub const fn contains(self, member: Assumption) -> bool {
        self.0 & 1 << member as u32 != 0
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn includes(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// This set, with `member` present or absent.
    pub const fn with(self, member: Assumption, present: bool) -> Self {
        Self(self.0 & !(1 << member as u32) | (present as u32) << member as u32)
    }

    pub fn iter(self) -> impl Iterator<Item = Assumption> {
        Assumption::iter().filter(move |member| self.contains(*member))
    }
}

/// What oxc assumes under its default options. Generated programs stay inside these for every
/// minifier, because maintainers of the others turn down such reports too.
pub const COMMON: Assumptions = {
    use Assumption::*;
    Assumptions::of(&[
        NoTdzViolation,
        PureCoercion,
        FunctionNameUnused,
        FunctionTextUnused,
        ErrorTextUnused,
        UnpatchedBuiltins,
        NoWithStatement,
        EvalDeclaresNothing,
        NoSymbolCoercion,
        ValidHeritage,
        NoLengthErrors,
        TruthfulAnnotations,
        HostGlobalsExist,
        NoBigintArguments,
    ])
};
