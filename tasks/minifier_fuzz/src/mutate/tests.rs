use super::*;
use crate::assumption::COMMON;
use crate::syntax;

const MUTATOR: Mutator =
    Mutator { avoid: COMMON, is_snippet: false, must_end: false, margins: (0, 0) };

fn case(source: &str) -> Case {
    Case::default().with_source(source)
}

fn singles(mutator: Mutator, source: &str) -> Vec<String> {
    let variations = mutator.variations(&case(source));
    (0..variations.single_edits())
        .filter_map(|it| variations.single(it))
        .map(|it| it.source)
        .collect()
}

#[test]
fn single_edits_are_distinct_and_of_every_kind() {
    let source = "let a = 1; function f(b) { return a + b; } console.log(f(a), a.x);";
    let all = singles(MUTATOR, source);
    assert_eq!(BTreeSet::from_iter(&all).len(), all.len());
    assert!(all.iter().all(|it| it != source));
    for part in [
        "return a ** b",
        "return b + a",
        "let a = -0;",
        "var a = 1;",
        "return b + b",
        "f((a = 7, a))",
        "const t1 = f(a); console.log(t1,",
        "finally { console.log(",
        "f`${a}`",
        "a?.x",
        "const f = (b) => {",
    ] {
        assert!(all.iter().any(|it| it.contains(part)), "{part}");
    }
}

#[test]
fn no_edit_leaves_a_name_undeclared_or_in_its_dead_zone() {
    for source in singles(MUTATOR, "const a = 1; let b = a; console.log(b);") {
        let mut free = syntax::free_names(&source, Default::default()).unwrap();
        free.retain(|name| !syntax::is_supplied(name) && name != "arguments");
        assert!(free.is_empty(), "{source}");
        assert!(!source.starts_with("let b = a;") && !source.contains(" a = 7;"), "{source}");
    }
}

#[test]
fn the_head_of_a_loop_gets_neither_its_variable_nor_its_jumps() {
    for source in singles(MUTATOR, "for (const v of [0, () => { ; }]);") {
        assert!(!source.contains("of [v,") && !source.contains("[0, () => { break;"), "{source}");
    }
}

#[test]
fn an_operand_of_a_snippet_changes_in_all_its_places_at_once() {
    let all = singles(Mutator { is_snippet: true, ..MUTATOR }, "a === null || a === undefined");
    assert!(all.contains(&"(t1()) === null || (t1()) === undefined".to_owned()));
}

#[test]
fn what_ends_a_loop_or_a_recursion_can_be_kept() {
    let source = "let n = 3, sum = 0; for (let i = 0; i < n; i++) sum += i;\n\
                  function down(k) { return k ? down(k - 1) : 0; } down(2);";
    let all = singles(Mutator { must_end: true, ..MUTATOR }, source);
    for text in &all {
        let kept = ["n = 3", "let i = 0; i < n; i++", "return k ? down(k - 1) : 0", "down(2)"];
        assert!(kept.iter().all(|part| text.contains(part)) && !text.contains(" i = 7"), "{text}");
    }
    assert!(all.iter().any(|it| it.contains("sum -= i")));
    assert!(singles(MUTATOR, source).iter().any(|it| it.contains("i > n")));
}

#[test]
fn stacks_follow_the_single_edits_and_are_decided_by_their_number() {
    let source = "console.log(1 + 2);";
    let (variations, all) = (MUTATOR.variations(&case(source)), singles(MUTATOR, source));
    let stacks = Vec::from_iter((0..50).map(|at| variations.get(variations.single_edits() + at)));
    assert!(stacks.iter().filter(|it| !all.contains(&it.source)).count() > 35);
    assert_eq!(stacks[7], variations.get(variations.single_edits() + 7));
}

#[test]
fn a_graft_uses_the_names_of_its_host_and_spares_the_margins() {
    let host = case("let first = 0; function f(left) { return left + 1; } console.log(f(2));");
    let donor = case("let right = [3]; right.pop();");
    let mutator = Mutator { margins: (15, 18), ..MUTATOR };
    let all = Vec::from_iter(
        (0..200).map(|seed| mutator.graft(&host, &donor, &mut Random::new(seed)).source),
    );
    assert!(
        all.iter()
            .all(|it| it.starts_with("let first = 0; ") && it.ends_with("console.log(f(2));"))
    );
    assert!(all.iter().any(|it| it.contains("left.pop()")));
    assert!(all.iter().all(|it| !it.contains("right.pop") || it.contains("let right")));
}
