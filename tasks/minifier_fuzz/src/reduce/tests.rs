use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::reduce;
use crate::case::Goal;
use crate::syntax::{Node, NodeKind, Outline, Role};

/// A program with most kinds of node, and `HOLE` where a test plants something.
const HOST: &str = r#"
// A comment.
var total = 0, { p: first = 1, ...others } = { p: 2, q: [3, , 4] };
function note(value, unused = 'x') { total += 1; console.log("note", value); return value }
class Shape extends Object {
  static #count = 0; side = 2;
  get area() { return this.side ** 2; }
  async *walk([step, , next], ...rest) { yield* rest; await step?.[next]?.(); }
  scale(factor) {
    outer: for (let index = 0; index < 2; index++) {
      switch (index) {
        case 0: continue outer;
        default:
          try { throw note(`a${factor}b`); } catch (error) { return note(HOLE) || error; }
          finally { Shape.#count--; }
      }
    }
  }
}
for (const key in others) do { [first] = [key, /a+/gi, 10n]; } while (false)
if (typeof first === "string") console.log(new Shape().scale(3), { total }); else (() => {})();
"#;

fn reduce_script(source: &str, mut interesting: impl FnMut(&str) -> bool) -> String {
    assert!(interesting(source));
    reduce(source, Goal::Script, &mut interesting)
}

/// A predicate that looks for a node.
fn has(wanted: fn(Node) -> bool) -> impl FnMut(&str) -> bool {
    move |text| Outline::parse(text, Goal::Script).is_ok_and(|it| it.nodes().any(wanted))
}

fn is_logged_delete(node: Node) -> bool {
    node.word() == "delete"
        && node.child(Role::Operand).is_some_and(|it| it.bare().word() == "/")
        && node.wrapped().parent().is_log()
}

#[test]
fn supplied_globals_and_constant_keys_lose_their_spelling() {
    let given = "globalThis.given = 0n;\n+given;";
    let converts = |starts: &'static [&str]| {
        move |text: &str| {
            let mut rests = starts.iter().filter_map(|it| text.strip_prefix(it));
            let name = rests.find_map(|it| it.split_once(" = 0n"));
            name.is_some_and(|(name, _)| text.contains(&format!("+{name};")))
        }
    };
    assert_eq!(reduce_script(given, converts(&["globalThis.", "var "])), "var a = 0n;\n+a;\n");
    assert_eq!(reduce_script(given, converts(&["globalThis."])), "globalThis.p = 0n;\n+p;\n");

    let reads_its_key = has(|member| {
        let key = |owner: Node| owner.child(Role::Key).map(|it| it.text().to_owned());
        let literal = member.child(Role::Object).map(Node::bare);
        let literal = literal.filter(|it| it.kind() == NodeKind::Object);
        literal.and_then(|it| it.children().next()).is_some_and(|it| key(it) == key(member))
    });
    assert_eq!(reduce_script("({ [-1.5]: 0 })[-1.5];", reads_its_key), "({ p: 0 }).p;\n");
}

#[test]
fn different_hosts_converge_on_one_text() {
    let hosts = [
        HOST.replace("HOLE", "console.log(delete (total / factor))"),
        "(async x => { with (x) console.log(1, delete ((7 / 'z')), 2) })()".to_owned(),
    ];
    for host in hosts {
        assert_eq!(reduce_script(&host, has(is_logged_delete)), "console.log(delete (0 / 0));\n");
    }
}

#[test]
fn a_needed_function_is_renamed_and_laid_out() {
    let source = "const o={run:(first,second)=>{let n=1;while(n){second.pop();return+second}}}";
    let reduced = reduce_script(source, |text| {
        text.contains(".pop()")
            && has(|node| {
                let read = node.child(Role::Operand).map(Node::bare);
                node.word() == "+"
                    && node.wrapped().parent().kind() == NodeKind::Return
                    && read
                        .is_some_and(|it| it.binding().is_some_and(|it| it.occurrences.len() > 2))
            })(text)
    });
    assert_eq!(reduced, "(a) => {\n  a.pop();\n  return +a;\n};\n");
}

#[test]
fn literals_shrink_by_whole_escapes() {
    let reduced = reduce_script(r"var s = 'one \udc21 two';", |text| text.contains(r"\udc21"));
    assert_eq!(reduced, "(\"\\udc21\");\n");
}

#[test]
fn shadowing_and_comments_stay_when_they_matter() {
    let source = "function outer(key, other) { { let key = /* @__PURE__ */ other(); } } // end";
    let reduced = reduce_script(source, |text| {
        let outline = Outline::parse(text, Goal::Script).unwrap();
        let names: Vec<_> = outline.nodes().filter(|it| it.kind() == NodeKind::Binding).collect();
        let shadows = |name: &Node| {
            names.iter().any(|it| {
                it.word() == name.word() && it.binding().unwrap().id != name.binding().unwrap().id
            })
        };
        text.contains("@__PURE__") && names.iter().any(shadows)
    });
    assert!(reduced.contains("/* @__PURE__ */") && !reduced.contains("key"), "{reduced}");
}

#[test]
fn text_that_does_not_parse_shrinks_by_tokens() {
    let source = HOST.replace("HOLE", "[total, (first @@ others)]");
    assert_eq!(reduce_script(&source, |text| text.contains("@@")), "@@");
}

#[test]
fn nesting_beyond_the_limit_shrinks_without_being_parsed() {
    let source = format!("x = {}1{};", "[".repeat(50_000), "]".repeat(50_000));
    let mut calls = 0;
    let reduced = reduce_script(&source, |text| {
        calls += 1;
        text.contains("[[[1]]]")
    });
    assert_eq!(reduced, "[[[1]]];\n");
    assert!(calls < 500, "{calls} calls");
}

#[test]
fn a_large_input_takes_few_calls() {
    let filler = format!("{{ {} }}", HOST.replace("HOLE", "0")).repeat(125);
    let source = format!("{filler}console.log(delete (1 / 0));{filler}");
    assert!(source.len() > 200_000);
    let (mut calls, mut found) = (0, has(is_logged_delete));
    let reduced = reduce_script(&source, |text| {
        calls += 1;
        found(text)
    });
    assert_eq!(reduced, "console.log(delete (0 / 0));\n");
    assert!(calls < 100, "{calls} calls");
}

#[test]
fn printing_changes_only_layout() {
    let source = HOST.replace("HOLE", "- -1 + +(0, 1..x)");
    let erase = |text: &str| text.replace([' ', '\n', ';'], "");
    let reduced = reduce_script(&source, |text| erase(text) == erase(&source));
    assert!(reduced.contains("\n  get area() { return this.side ** 2; }\n"), "{reduced}");
    assert!(reduced.contains("\n    outer: for (let index = 0; index < 2; index++) {\n"));
    assert!(reduced.contains("\n  return value;\n}\n"));
}

/// For arbitrary predicates: every candidate is valid and new, the result is the last one accepted,
/// and a second run asks the same questions.
#[test]
fn holds_its_contract_under_arbitrary_predicates() {
    let source = HOST.replace("HOLE", "eval('factor') + 'é🌙\\u{1F319}'");
    let mut rng = Pcg64::seed_from_u64(1);
    for seed in 0..24 {
        let odds = rng.random_range(2..40);
        let run = || {
            let (mut asked, mut accepted) = (Vec::new(), source.clone());
            let result = reduce(&source, Goal::Script, &mut |text| {
                assert_eq!(Outline::parse_valid(text, Goal::Script).err(), None, "{text}");
                asked.push(text.to_owned());
                let accepts = text.len() * 2 > accepted.len()
                    && xxh3_64_with_seed(text.as_bytes(), seed).is_multiple_of(odds);
                if accepts {
                    accepted = text.to_owned();
                }
                accepts
            });
            assert_eq!(result, accepted);
            asked
        };
        let asked = run();
        assert_eq!(asked, run());
        assert_eq!(asked.iter().collect::<std::collections::HashSet<_>>().len(), asked.len());
    }
}

#[test]
fn a_variable_that_must_be_spelt_like_a_key_is_renamed_with_it() {
    let is_echo = |node: Node| {
        let key = node.parent().child(Role::Key).filter(|it| !it.span().is_empty());
        node.kind() == NodeKind::Reference && key.is_some_and(|key| key.word() == node.word())
    };
    let reduced = reduce_script("var item = 1; f({ item: item });", |text| {
        Outline::parse(text, Goal::Script).is_ok_and(|it| it.nodes().any(is_echo))
    });
    assert!(reduced.contains("a: a"), "{reduced}");
}
