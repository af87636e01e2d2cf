//! The productions, one family to a file. [`super::template`] explains their notation.
//!
//! Three conventions keep programs inside the assumptions and make them end:
//! - Rules such as `any` yield only values, in the sense of [`super::facts::BindingKind`].
//! - Getters, iterators and proxy traps can run from anywhere, so they call nothing that a hole
//!   chose: their bodies are `@tick`.
//! - No loop's counter is exposed as a variable that holes may assign.

mod algebra;
mod assumptions;
mod asynchrony;
mod builtins;
mod calls;
mod classes;
mod conditions;
mod control;
mod dataflow;
mod declarations;
mod effects;
mod folding;
mod functions;
mod idioms;
mod inlining;
mod literals;
mod objects;
mod patterns;
mod positions;
mod printing;
mod references;
mod surroundings;
mod units;
mod values;

use super::grammar::RuleSource;

pub const FAMILIES: &[&[RuleSource]] = &[
    algebra::RULES,
    assumptions::RULES,
    asynchrony::RULES,
    builtins::RULES,
    calls::RULES,
    classes::RULES,
    conditions::RULES,
    control::RULES,
    dataflow::RULES,
    declarations::RULES,
    effects::RULES,
    folding::RULES,
    functions::RULES,
    idioms::RULES,
    inlining::RULES,
    literals::RULES,
    objects::RULES,
    patterns::RULES,
    positions::RULES,
    printing::RULES,
    references::RULES,
    surroundings::RULES,
    units::RULES,
    values::RULES,
];
