//! Finds the way from any point of the grammar to one rule.

use super::grammar::template::Sequence;
use super::grammar::{Grammar, GrammarFile, Parameter, Role, Rule};

pub const UNREACHABLE: usize = usize::MAX;

/// The rules that code asks for by name.
pub const START_RULES: &[&str] = &[
    "unit",
    "default_export",
    "shared_variable",
    "shared_state",
    "helper",
    "exercise",
    "closing",
    "wrapper",
    "bound_value",
    "bound_default",
];

pub struct Focus {
    pub rule: usize,
    /// For each rule, the fewest holes between it and the rule in focus.
    distances: Vec<usize>,
}

impl Focus {
    pub fn new(grammar: &Grammar, rule: usize) -> Self {
        let mut focus = Self { rule, distances: vec![UNREACHABLE; grammar.rules.len()] };
        focus.distances[rule] = 0;
        loop {
            let known = focus.distances.clone();
            for (index, rule) in grammar.rules.iter().enumerate() {
                for production in rule.all_productions() {
                    let through = focus.distance(&production.template.body);
                    focus.distances[index] = focus.distances[index].min(through);
                }
            }
            if focus.distances == known {
                return focus;
            }
        }
    }

    pub fn distance(&self, sequence: &Sequence) -> usize {
        let mut nearest = UNREACHABLE;
        sequence.for_each_rule(|rule| nearest = nearest.min(self.distances[rule]));
        nearest.saturating_add(1)
    }
}

/// Whether programs can hold this rule as the grammar stands.
pub fn is_used(grammar: &Grammar, rule: usize) -> bool {
    let focus = Focus::new(grammar, rule);
    let starts = START_RULES.iter().filter_map(|name| grammar.find(name));
    starts.map(|start| focus.distances[start]).any(|distance| distance != UNREACHABLE)
}

/// A file that puts a rule which nothing uses where rules of its role usually go.
pub fn attachment(rule: &Rule) -> Option<GrammarFile> {
    let name = &rule.name;
    let filler = |it: &Parameter| if it.is_expression { "@any" } else { "@simple" };
    let fillers: Vec<_> = rule.parameters.iter().map(filler).collect();
    let arguments =
        if fillers.is_empty() { String::new() } else { format!("(: {} :)", fillers.join(" :: ")) };
    let text = match rule.role {
        Role::Expression => format!("expression any\n  8 {name}: @{name}{arguments}"),
        Role::Statement | Role::Declaration => format!(
            "statement scenario\n  8 {name}: {{ @{name}{arguments} }}\n\
             statement bare_scenario\n  8 {name}: @{name}{arguments}"
        ),
        Role::Fragment => return None,
    };
    Some(GrammarFile { name: "--focus".to_owned(), text })
}
