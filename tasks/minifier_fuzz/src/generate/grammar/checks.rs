//! What can only be checked once every rule is known.

use super::template::Source;
use super::{Error, Location, Production, Rule};

pub fn check(rules: &[Rule]) -> Result<(), Error> {
    if let Some(rule) = rules.iter().find(|rule| rule.productions.is_empty()) {
        return Err(rule.location.error(format!("`{}` has no production", rule.name)));
    }
    for production in rules.iter().flat_map(Rule::all_productions) {
        check_arguments(production, rules)?;
    }
    let mut has_end = vec![false; rules.len()];
    (0..rules.len()).try_for_each(|rule| check_ends(rule, rules, &mut Vec::new(), &mut has_end))
}

fn check_arguments(production: &Production, rules: &[Rule]) -> Result<(), Error> {
    let mut result = Ok(());
    production.template.body.for_each_hole(&mut |hole| {
        let Source::Rule { rule, arguments } = &hole.source else { return };
        let Rule { name, parameters, .. } = &rules[*rule];
        if arguments.len() == parameters.len() {
            return;
        }
        let names: Vec<_> = parameters.iter().map(|parameter| &parameter.name[..]).collect();
        let cause = match names[..] {
            [] => format!("`{name}` takes no argument"),
            _ => format!("`{name}` is written `@{name}(: {} :)`", names.join(" :: ")),
        };
        if result.is_ok() {
            result = Err(Location { line: hole.line, ..production.location.clone() }.error(cause));
        }
    });
    result
}

/// Deep in a program a rule with an `else` takes only that, so those paths must have no cycle.
fn check_ends(
    index: usize,
    rules: &[Rule],
    path: &mut Vec<usize>,
    has_end: &mut [bool],
) -> Result<(), Error> {
    if has_end[index] {
        return Ok(());
    }
    path.push(index);
    let rule = &rules[index];
    let last_resort =
        if rule.fallback.is_some() { rule.fallback.as_slice() } else { &rule.productions };
    for production in last_resort {
        let mut callees = Vec::new();
        production.template.body.for_each_rule(|callee| callees.push(callee));
        for callee in callees {
            if let Some(start) = path.iter().position(|earlier| *earlier == callee) {
                let cycle = path[start..].iter().chain([&callee]).map(|it| &rules[*it].name[..]);
                let cycle = cycle.collect::<Vec<_>>().join(" -> ");
                let cause = format!("{cycle} may never end: give one an `else` that leaves it");
                return Err(production.location.error(cause));
            }
            check_ends(callee, rules, path, has_end)?;
        }
    }
    path.pop();
    has_end[index] = true;
    Ok(())
}
