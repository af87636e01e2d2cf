//! Which edition of ECMAScript a text needs.

use super::outline::{Flag, Node, NodeKind, Outline, Role};
use crate::case::Goal;

/// An edition, as a year, and a construct that it introduced.
type Need = (u16, &'static str);

const ES5: Need = (2009, "ES5");

/// Stands for syntax that no published edition has.
const NEXT: u16 = 2026;

/// The newest edition whose syntax `source` uses, and the first such construct.
pub fn edition(source: &str, goal: Goal) -> Result<(u16, &'static str), String> {
    let outline = Outline::parse(source, goal)?;
    let hashbang = source.starts_with("#!").then_some((2023, "hashbang"));
    let needs = hashbang.into_iter().chain(outline.nodes().filter_map(need));
    Ok(needs.fold(ES5, |newest, need| if need.0 > newest.0 { need } else { newest }))
}

/// A construct of `source` that no edition has, if there is one. `using` is as good as adopted.
pub fn proposal_in(source: &str, goal: Goal) -> Option<&'static str> {
    let outline = Outline::parse(source, goal).ok()?;
    let mut needs =
        outline.nodes().filter(|it| it.kind() != NodeKind::Declaration).filter_map(need);
    needs.find(|(year, _)| *year == NEXT).map(|(_, construct)| construct)
}

fn need(node: Node) -> Option<Need> {
    use NodeKind::*;
    let parent = node.parent().kind();
    let awaits = node.kind() == Await || node.kind() == ForOf && node.is(Flag::Async);
    Some(match (node.kind(), node.word()) {
        (Declaration, "using" | "await using") => (NEXT, "using declaration"),
        (Decorator, _) | (Field, "accessor") => (NEXT, "decorator"),
        (Import | ImportCall, "source" | "defer") => (NEXT, "import phase"),
        (ImportAttribute, _) => (2025, "import attributes"),
        (ImportCall, _) if node.children().count() > 1 => (2025, "import attributes"),
        (RegExp, literal) => return regular_expression(literal),
        _ if awaits && node.function().is_none() => (2022, "top-level await"),
        (Field, _) => (2022, "class field"),
        (StaticBlock, _) => (2022, "class static block"),
        (PrivateName, _) => (2022, "private name"),
        (Name, _) if node.text().starts_with(['"', '\'']) => (2022, "string as a module name"),
        (Assignment, "&&=" | "||=" | "??=") => (2021, "logical assignment"),
        (Number | BigInt, _) if node.text().contains('_') => (2021, "numeric separator"),
        (BigInt, _) => (2020, "BigInt literal"),
        (Chain, _) => (2020, "optional chaining"),
        (Logical, "??") => (2020, "nullish coalescing"),
        (ImportCall, _) => (2020, "dynamic import"),
        (ImportMeta, _) => (2020, "import.meta"),
        (Name, _) if parent == ExportAll => (2020, "export * as"),
        (Catch, _) if node.child(Role::Target).is_none() => (2019, "optional catch binding"),
        (String, _) if node.text().contains(['\u{2028}', '\u{2029}']) => {
            (2019, "line separator in a string")
        }
        (Spread | Rest, _) if matches!(parent, Object | ObjectPattern) => {
            (2018, "object rest or spread")
        }
        (ForOf, _) if awaits => (2018, "for await"),
        _ if node.is(Flag::Async) && node.is(Flag::Star) => (2018, "async generator"),
        _ if node.is(Flag::Async) => (2017, "async function"),
        (Binary | Assignment, "**" | "**=") => (2016, "exponentiation"),
        _ => (2015, es2015(node)?),
    })
}

fn es2015(node: Node) -> Option<&'static str> {
    use NodeKind::*;
    Some(match node.kind() {
        Arrow => "arrow function",
        Class | ClassDeclaration => "class",
        Declaration if node.word() != "var" => "let or const",
        Template => "template literal",
        ForOf => "for-of",
        ArrayPattern | ObjectPattern => "destructuring",
        Default => "default value",
        Rest | Spread => "rest or spread",
        NewTarget => "new.target",
        Super => "super",
        Import | Export | ExportDefault | ExportList | ExportAll => "module syntax",
        Method if node.word().is_empty() => "method",
        Method | Property if node.is(Flag::Computed) => "computed key",
        Name if node.span().is_empty() => "shorthand property",
        Function | FunctionDeclaration if node.is(Flag::Star) => "generator",
        Number if matches!(node.text().get(..2), Some("0b" | "0B" | "0o" | "0O")) => {
            "binary or octal literal"
        }
        String if node.text().replace("\\\\", "").contains("\\u{") => "code point escape",
        _ => return None,
    })
}

fn regular_expression(literal: &str) -> Option<Need> {
    let (pattern, flags) = literal.rsplit_once('/')?;
    let groups = group_openings(pattern);
    let has_group = |wanted: fn(&str) -> bool| groups.iter().any(|rest| wanted(rest));
    let has_property = flags.contains('u')
        && ["\\p{", "\\P{"].iter().any(|escape| pattern.replace("\\\\", "").contains(escape));
    let needs = [
        (has_group(|rest| rest.starts_with(['i', 'm', 's', '-'])), (2025, "regexp modifier")),
        (flags.contains('v'), (2024, "regexp flag v")),
        (flags.contains('d'), (2022, "regexp flag d")),
        (flags.contains('s'), (2018, "regexp flag s")),
        (has_group(|rest| rest.starts_with('<')), (2018, "regexp named group or lookbehind")),
        (has_property, (2018, "regexp property escape")),
        (flags.contains(['u', 'y']), (2015, "regexp flag u or y")),
    ];
    needs.into_iter().find_map(|(present, need)| present.then_some(need))
}

/// What follows each `(?` that is neither escaped nor in a class.
fn group_openings(pattern: &str) -> Vec<&str> {
    let (mut openings, mut in_class) = (Vec::new(), false);
    let mut characters = pattern.char_indices();
    while let Some((index, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '[' | ']' => in_class = character == '[',
            '(' if !in_class => openings.extend(pattern[index..].strip_prefix("(?")),
            _ => {}
        }
    }
    openings
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_construct_decides() {
        for (source, year) in [
            ("var a = { get b() {} }, c = /[(?<]\\(?<a/g, d = '\\\\u{1}'", 2009),
            ("var a = { a }", 2015),
            ("let a = 2 ** 3", 2016),
            ("async () => { await 0 }", 2017),
            ("({ ...a }), /(?<b>.)/", 2018),
            ("try {} catch {}", 2019),
            ("a ?? b?.c", 2020),
            ("a ||= 1n", 2021),
            ("await 0", 2022),
            ("/a/v", 2024),
            ("import 'a' with { type: 'json' }", 2025),
        ] {
            assert_eq!(edition(source, Goal::Module).unwrap().0, year, "{source}");
        }
        assert_eq!(edition("() => a?.b", Goal::Script), Ok((2020, "optional chaining")));
    }
}
