//! Reads and checks grammar files.

mod checks;
mod files;
mod layout;
mod parser;
pub mod precedence;
pub mod template;
#[cfg(test)]
mod tests;
mod tokens;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::{fmt, iter};

pub use self::files::{GrammarFile, built_in, read_folder};
use self::layout::{ProductionText, RuleText};
use self::template::{Primitive, Template};

/// What the productions of a rule make.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    /// Gets parentheses where it needs them.
    Expression,
    Statement,
    /// The bindings that it exposes stay in scope after it.
    Declaration,
    /// Any other piece of text, such as an operator or a list of arguments.
    Fragment,
}

#[derive(Debug, Clone)]
pub struct Location {
    file: Arc<str>,
    line: usize,
}

impl Location {
    pub fn error(&self, cause: impl fmt::Display) -> Error {
        Error(format!("{}:{}: {cause}", self.file, self.line))
    }
}

/// A fault in a grammar, which starts with its file and line.
#[derive(Debug, PartialEq, Eq)]
pub struct Error(pub String);

pub struct Production {
    pub location: Location,
    /// A hash of its own name and its rule's, so that other productions can come and go.
    pub id: u64,
    pub template: Template,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    /// Otherwise it is written in braces, and its argument never gets parentheses.
    pub is_expression: bool,
}

pub struct Rule {
    pub location: Location,
    pub name: String,
    pub role: Role,
    pub parameters: Vec<Parameter>,
    /// Replaces the productions ever more often as the rule nests, which is what ends generation.
    pub fallback: Option<Production>,
    pub productions: Vec<Production>,
    /// The index of each production, as many times as its weight.
    pub weighted_indices: Vec<usize>,
}

impl Rule {
    pub fn all_productions(&self) -> impl Iterator<Item = &Production> {
        self.productions.iter().chain(&self.fallback)
    }
}

pub struct Grammar {
    /// In order of name.
    pub rules: Vec<Rule>,
}

impl Grammar {
    /// Any file may add productions to a rule. One in a later layer replaces that of the same name.
    pub fn load(layers: &[&[GrammarFile]]) -> Result<Self, Error> {
        let mut texts = BTreeMap::new();
        for layer in layers {
            let mut seen = HashSet::new();
            for file in *layer {
                for rule in layout::split(file)? {
                    merge(rule, &mut texts, &mut seen)?;
                }
            }
        }
        let names: Vec<_> = texts.keys().copied().collect();
        let find_rule = |name: &str| names.binary_search(&name).ok();
        let rules = texts.into_values().map(|text| compile(text, &find_rule));
        let mut rules = rules.collect::<Result<Vec<_>, _>>()?;
        checks::check(&rules)?;
        precedence::assign_slots(&mut rules);
        Ok(Self { rules })
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        self.rules.binary_search_by_key(&name, |rule| &rule.name).ok()
    }
}

fn merge<'a>(
    mut rule: RuleText<'a>,
    rules: &mut BTreeMap<&'a str, RuleText<'a>>,
    seen: &mut HashSet<(&'a str, &'a str)>,
) -> Result<(), Error> {
    let (name, role, location) = (rule.name, rule.role, rule.location.clone());
    if name.parse::<Primitive>().is_ok() {
        return Err(location.error(format!("`@{name}` is built in")));
    }
    let productions = std::mem::take(&mut rule.productions);
    let parameters = rule.parameters.clone();
    let merged = rules.entry(name).or_insert(rule);
    if merged.role != role {
        return Err(location.error(format!("this rule is `{} {name}` elsewhere", merged.role)));
    }
    if merged.parameters != parameters {
        return Err(location.error(format!("`{name}` has other parameters elsewhere")));
    }
    for production in productions {
        let fail =
            |cause| production.location.error(format!("`{name}` {cause} `{}`", production.name));
        if !seen.insert((name, production.name)) {
            return Err(fail("already has"));
        }
        match merged.productions.iter_mut().find(|earlier| earlier.name == production.name) {
            Some(earlier) => *earlier = production,
            None if production.weight == Some(0) => {
                return Err(fail("has nothing to remove called"));
            }
            None => merged.productions.push(production),
        }
    }
    Ok(())
}

fn compile(text: RuleText, find_rule: &dyn Fn(&str) -> Option<usize>) -> Result<Rule, Error> {
    let mut rule = Rule {
        location: text.location,
        name: text.name.to_owned(),
        role: text.role,
        parameters: text.parameters,
        fallback: None,
        productions: Vec::new(),
        weighted_indices: Vec::new(),
    };
    for ProductionText { location, weight, name, text, .. } in text.productions {
        let template = parser::parse(&text, location.line, &rule.parameters, find_rule)
            .map_err(|(line, cause)| Location { line, ..location.clone() }.error(cause))?;
        let id = xxhash_rust::xxh3::xxh3_64(format!("{} {name}", rule.name).as_bytes());
        let production = Production { location, id, template };
        match weight {
            None => rule.fallback = Some(production),
            Some(0) => {}
            Some(weight) => {
                rule.weighted_indices.extend(iter::repeat_n(rule.productions.len(), weight.into()));
                rule.productions.push(production);
            }
        }
    }
    Ok(rule)
}
