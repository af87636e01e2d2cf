//! Rules for values and keys at the edges of their types.

use super::names::holds_function;
use super::site::Site;
use crate::syntax::{Flag, NodeKind, Role};

pub const NUMBERS: &[&str] = &["0", "-0", "1", "-1", "2", "3", "0.5", "-1.5", "32", "1e-7", "NaN"];
/// As a count or a length, these would use up a run.
pub const HUGE_NUMBERS: &[&str] = &[
    "Infinity",
    "-Infinity",
    "2147483648",
    "-2147483649",
    "4294967296",
    "9007199254740992",
    "1e21",
];
pub const BIGINTS: &[&str] = &["0n", "1n", "-1n", "2n"];
pub const STRINGS: &[&str] = &[
    r#""""#,
    r#"" ""#,
    r#""0""#,
    r#""1""#,
    r#""-0""#,
    r#""01""#,
    r#""1e3""#,
    r#""0x1f""#,
    r#""a""#,
    r#""aBa""#,
    r#""a,b""#,
    r#""length""#,
    r#""\n""#,
    r#""\\""#,
    r#""$&${`""#,
    r#""\0""#,
    r#""\u00df""#,
    r#""\ud800""#,
    r#""\u{1f600}""#,
];
const OTHERS: &[&str] =
    &["undefined", "null", "true", "false", "[]", "[1]", "[, 1]", "[[]]", "{}", "/a/g", "``"];

const KEYS: &[&str] = &[
    "__proto__",
    "constructor",
    "prototype",
    "length",
    "get",
    "0",
    "1e21",
    r#""-1""#,
    r#""01""#,
    r#""a b""#,
    r#"["__proto__"]"#,
];

pub fn edge_value(site: &mut Site) {
    let node = site.node;
    // Large expressions would take the program's point with them.
    if site.is_value() && !holds_function(node) && node.subtree().len() <= 3 {
        for text in [NUMBERS, HUGE_NUMBERS, BIGINTS, STRINGS, OTHERS].concat() {
            site.replace(text);
        }
    }
}

/// A literal that is close to this one, or the same in another type.
pub fn neighbour(site: &mut Site) {
    let (node, text) = (site.node, site.node.text());
    match node.kind() {
        NodeKind::Number if site.is_expression() => {
            let Ok(value) = node.word().parse::<f64>() else { return };
            let near = [value + 1.0, value - 1.0, value + 0.5, -value];
            near.iter().filter(|it| it.abs() < 1e15).for_each(|it| site.replace(&it.to_string()));
            site.replace(&format!("{text}n"));
            site.replace(&format!("\"{text}\""));
        }
        NodeKind::String if site.is_expression() => {
            let (quote, inside) = (&text[..1], &text[1..text.len() - 1]);
            for form in ["$e$e", " $e", "$e ", "-$e", "+$e", "0$e", "$e0", "$e.", "$e_1", "$e\\n"] {
                site.replace(&format!("{quote}{}{quote}", form.replace("$e", inside)));
            }
            site.replace(&format!("`{inside}`"));
            site.replace(&format!("`{inside}${{\"\"}}`"));
        }
        NodeKind::TemplateText => {
            for added in ["a", "$", "{", "\\n", "\\\\", "\\0", "1", "${1}", "${\"`\"}"] {
                site.edit(node.end()..node.end(), added);
            }
        }
        NodeKind::RegExp => {
            for flag in ["g", "y", "i", "u"] {
                site.edit(node.end()..node.end(), flag);
            }
        }
        _ => {}
    }
}

/// Other keys and other kinds of member, in an object or a class.
pub fn key(site: &mut Site) {
    use NodeKind::*;
    let node = site.node;
    let is_member = matches!(node.kind(), Property | Method | Field);
    let Some(key) = node.child(Role::Key).filter(|_| is_member) else { return };
    if node.parent().kind() == ClassBody {
        let bare = node.text().strip_prefix("static ");
        site.edit(
            node.span(),
            bare.map_or_else(|| format!("static {}", node.text()), str::to_owned),
        );
    }
    if node.is(Flag::Computed) || key.text().is_empty() {
        return;
    }
    let quoted = if key.kind() == Name { &format!("\"{}\"", key.text()) } else { key.text() };
    KEYS.iter().for_each(|text| site.edit(key.span(), *text));
    for template in ["$e", "[$e]", "[($log, $e)]"] {
        site.expand(template, quoted).into_iter().for_each(|text| site.edit(key.span(), text));
    }
    if let Some(value) = node.child(Role::Value) {
        site.edit(node.span(), format!("get {}() {{ return {}; }}", key.text(), value.text()));
    }
}
