//! Rules and their productions: how they are declared, and the form in which they are used.

use std::sync::LazyLock;

use super::precedence::Level;
use super::rules::FAMILIES;
use super::template::{self, Template};
use super::writer::Writer;

/// What the productions of a rule make.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Gets parentheses where it needs them.
    Expression,
    /// A statement or other fragment, used as it is.
    Syntax,
    /// Like `Syntax`, but the bindings that it exposes stay in scope after it.
    Declaration,
}

/// A production that is easier to write as code than as a template.
pub type Procedure = fn(&mut Writer) -> Level;

pub enum Body<T> {
    Template(T),
    Procedure(Procedure),
}

/// A rule as it is written down.
pub struct RuleSource {
    pub name: &'static str,
    pub role: Role,
    pub fallback: Option<&'static str>,
    /// Weight, name and body.
    pub productions: &'static [(u8, &'static str, Body<&'static str>)],
}

/// Declares a family's `RULES`. Each row is a weight, a name, and a template or a [`Procedure`].
///
/// A recursive rule names a fallback after `else`, which replaces its productions ever more often
/// as it nests. That is what ends generation.
macro_rules! rules {
    ($($role:ident $rule:ident $(else $fallback:literal)? {
        $($weight:literal $name:ident: $body:tt,)+
    })+) => {
        pub const RULES: &[$crate::generate::grammar::RuleSource] = &[$(
            $crate::generate::grammar::RuleSource {
                name: stringify!($rule),
                role: $crate::generate::grammar::Role::$role,
                fallback: rules!(@fallback $($fallback)?),
                productions: &[$(($weight, stringify!($name), rules!(@body $body))),+],
            }
        ),+];
    };
    (@fallback) => { None };
    (@fallback $template:literal) => { Some($template) };
    (@body $template:literal) => { $crate::generate::grammar::Body::Template($template) };
    (@body $procedure:ident) => { $crate::generate::grammar::Body::Procedure($procedure) };
}
pub(super) use rules;

pub struct Production {
    /// Unique in the grammar.
    pub id: u32,
    pub body: Body<Template>,
}

pub struct Rule {
    pub name: &'static str,
    pub role: Role,
    pub fallback: Option<Template>,
    pub productions: Vec<Production>,
    /// The index of each production, as many times as its weight.
    pub lottery: Vec<u8>,
}

/// Every rule, in order of name.
pub static GRAMMAR: LazyLock<Vec<Rule>> = LazyLock::new(compile);

pub fn sources() -> Vec<&'static RuleSource> {
    let mut sources: Vec<_> = FAMILIES.iter().copied().flatten().collect();
    sources.sort_by_key(|source| source.name);
    sources
}

fn compile() -> Vec<Rule> {
    let sources = sources();
    let find_rule = |name: &str| sources.binary_search_by_key(&name, |source| source.name).ok();
    let mut next_id = 0;
    let compile_rule = |source: &&RuleSource| {
        let parse = |name: &str, text: &str| {
            template::parse(text, &find_rule)
                .unwrap_or_else(|error| panic!("template {}::{name}: {error}", source.name))
        };
        let mut productions = Vec::new();
        let mut lottery = Vec::new();
        for (index, (weight, name, body)) in (0..=u8::MAX).zip(source.productions) {
            let body = match body {
                Body::Template(text) => Body::Template(parse(name, text)),
                Body::Procedure(procedure) => Body::Procedure(*procedure),
            };
            productions.push(Production { id: next_id, body });
            lottery.extend(std::iter::repeat_n(index, usize::from(*weight)));
            next_id += 1;
        }
        let fallback = source.fallback.map(|text| parse("else", text));
        Rule { name: source.name, role: source.role, fallback, productions, lottery }
    };
    sources.iter().map(compile_rule).collect()
}
