//! Splits a grammar file into rules and productions, by indentation.

use super::{Error, GrammarFile, Location, Parameter, Role};

/// A rule as one file gives it. Other files may add to it.
pub struct RuleText<'a> {
    pub location: Location,
    pub role: Role,
    pub name: &'a str,
    pub parameters: Vec<Parameter>,
    pub productions: Vec<ProductionText<'a>>,
}

pub struct ProductionText<'a> {
    pub location: Location,
    /// Absent for the `else` production.
    pub weight: Option<u8>,
    pub name: &'a str,
    /// Has one line for each line of the file, so that errors can be placed.
    pub text: String,
    indent: usize,
}

pub fn split(file: &GrammarFile) -> Result<Vec<RuleText<'_>>, Error> {
    let mut rules: Vec<RuleText> = Vec::new();
    let mut location = Location { file: file.name.as_str().into(), line: 0 };
    for line in file.text.trim_start_matches('\u{feff}').lines() {
        location.line += 1;
        read_line(line, &location, &mut rules).map_err(|cause| location.error(cause))?;
    }
    Ok(rules)
}

fn read_line<'a>(
    line: &'a str,
    location: &Location,
    rules: &mut Vec<RuleText<'a>>,
) -> Result<(), String> {
    let (content, indent) = (line.trim(), line.len() - line.trim_start().len());
    // `#p` is JavaScript.
    let is_comment = content == "#" || content.starts_with("# ");
    if let Some(character) = line.chars().find(|character| !character.is_ascii() && !is_comment) {
        return Err(format!("`{character}` is not ASCII: write `@u{{{:x}}}`", character as u32));
    }
    let content = if is_comment { "" } else { content };
    match rules.last_mut().and_then(|rule| rule.productions.last_mut()) {
        Some(last) if content.is_empty() || indent > last.indent => {
            last.text.push('\n');
            last.text.push_str(content);
        }
        _ if content.is_empty() => {}
        _ if indent == 0 => rules.push(rule(content, location)?),
        _ => {
            let rule = rules.last_mut().ok_or("a production needs a rule above it")?;
            rule.productions.push(production(content, indent, location)?);
        }
    }
    Ok(())
}

fn rule<'a>(line: &'a str, location: &Location) -> Result<RuleText<'a>, String> {
    let (role, name) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    let role = role.parse().map_err(|_| {
        "a rule starts with `expression`, `statement`, `declaration` or `fragment`, \
         and its productions are indented"
    })?;
    let (name, parameters) = match name.split_once('(') {
        None => (name, Vec::new()),
        Some((name, list)) => {
            let list = list.strip_suffix(')').ok_or("the line must end with `)`")?;
            (name, list.split(',').map(parameter).collect::<Result<_, _>>()?)
        }
    };
    let name = checked_name(name.trim())?;
    Ok(RuleText { location: location.clone(), role, name, parameters, productions: Vec::new() })
}

fn parameter(text: &str) -> Result<Parameter, String> {
    let in_braces = text.trim().strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    let name = checked_name(in_braces.unwrap_or(text).trim())?.to_owned();
    Ok(Parameter { name, is_expression: in_braces.is_none() })
}

fn production<'a>(
    line: &'a str,
    indent: usize,
    location: &Location,
) -> Result<ProductionText<'a>, String> {
    const EXPECTED: &str = "a production is `WEIGHT NAME: TEXT`, with a weight from 0 to 255";
    let (head, text) = line.split_once(':').ok_or(EXPECTED)?;
    let (weight, name) = match head.split_whitespace().collect::<Vec<_>>()[..] {
        ["else"] => (None, "else"),
        [weight, name] => (Some(weight.parse().map_err(|_| EXPECTED)?), checked_name(name)?),
        _ => return Err(EXPECTED.to_owned()),
    };
    Ok(ProductionText { location: location.clone(), weight, name, text: text.to_owned(), indent })
}

fn checked_name(name: &str) -> Result<&str, String> {
    let is_valid = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    match name {
        "else" => Err("`else` takes no weight, and cannot name a rule".to_owned()),
        _ if is_valid => Ok(name),
        _ => Err(format!("`{name}` is no name: use small letters and `_`")),
    }
}
