//! Behaviour that a minifier's documents may allow it to change.

use enumset::{EnumSet, EnumSetType, enum_set};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString};

/// Something a minifier may take for granted about its input. Stored sets hold the positions, so
/// new members go at the end.
#[derive(Debug, EnumSetType, Serialize, Deserialize, Display, EnumIter, EnumString)]
#[enumset(serialize_repr = "u64")]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Assumption {
    /// No binding, and no `this`, is used before it is initialised.
    NoTdzViolation,
    /// `valueOf`, `toString` and `Symbol.toPrimitive` have no effects, and no object fails to convert.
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
    /// Reading a property runs no proxy trap with effects, and no such getter but a literal's.
    PurePropertyReads,
    /// Writing a property succeeds, and runs no setter or proxy trap with effects.
    PurePropertyWrites,
    /// Nothing reads `arguments.callee` or a function's `caller`.
    CalleeUnused,
    /// No operator throws because of a BigInt operand.
    NoBigintErrors,
    /// No symbol is converted to a string or number implicitly.
    NoSymbolCoercion,
    /// The class after `extends` is a constructor or `null`, and reading its prototype has no effects.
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
    /// Every browser global that is read, such as `window`, exists and has no getter. So does `arguments`.
    HostGlobalsExist,
    /// No code assigns to a constant, whether or not it runs.
    NoConstAssignment,
    /// No built-in that wants a number is given a BigInt, unless as a literal.
    NoBigintArguments,
    /// Outside functions, a script does not use `await` as a name.
    AwaitIsReserved,
    /// Nothing reads the `name` of a function or class that has none.
    EmptyNameUnused,
    /// No `try` block throws before it reaches a function that it declares.
    NoBlockFunctionInTry,
    /// No getter of an object literal has effects.
    PureLiteralGetters,
    /// `String.fromCodePoint`, `String.raw` and `Symbol.keyFor` refuse no argument but a constant.
    NoUnprovedThrow,
    /// What `define`, `drop_console` and their like name is used only in the documented forms.
    PlainOptionUses,
    /// The program means the same under the options that their manual calls unsafe.
    UnsafeOptionsHold,
    /// The program has no syntax that is too new to be rewritten faithfully for the target.
    FitsTarget,
    /// Nothing reads a directive such as `"use client"`.
    OnlyStandardDirectives,
    /// Nothing tells a namespace from an ordinary object with a getter for each export.
    PlainNamespaces,
    /// A function that is called through a namespace does not read `this`.
    NamespaceThisUnused,
    /// No member that a namespace lacks is read by name.
    NoMissingExports,
    /// What a module imports by name from CommonJS stays as it was when that file had run.
    CommonjsExportsSettled,
    /// CommonJS files mean the same as strict code.
    StrictCommonjs,
    /// No file is CommonJS or JSON.
    OnlyEsModules,
    /// Nothing uses `import.meta`, `__dirname`, or `require` and `module` but to load and export.
    LoaderUnseen,
    NoDirectEval,
    /// Nothing depends on the order in which modules of different chunks run.
    ChunkOrderUnseen,
    /// Nothing depends on how many ticks an `import()` or a module's top-level `await` takes.
    LoadTimingUnseen,
    /// No operator or built-in throws where its value is not used.
    UnusedCodeDoesNotThrow,
    /// No `var` is read before its declaration has run.
    NoEarlyVarRead,
    /// Nothing imports the entry's bundle.
    EntryExportsUnused,
    /// No CommonJS file calls `import()` on one that sets `__esModule`.
    EsModuleFlagUnseen,
}

pub type Assumptions = EnumSet<Assumption>;

/// What oxc assumes under its default options. Generated programs stay inside these for every
/// minifier, because maintainers of the others turn down such reports too.
pub const COMMON: Assumptions = {
    use Assumption::*;
    enum_set!(
        NoTdzViolation
            | PureCoercion
            | FunctionNameUnused
            | EmptyNameUnused
            | FunctionTextUnused
            | ErrorTextUnused
            | UnpatchedBuiltins
            | NoWithStatement
            | EvalDeclaresNothing
            | NoSymbolCoercion
            | ValidHeritage
            | NoLengthErrors
            | TruthfulAnnotations
            | HostGlobalsExist
            | NoBigintArguments
            | NoUnprovedThrow
    )
};
