use super::*;
use crate::generate::random::Random;
use crate::generate::writer::Writer;

fn file(text: &str) -> [GrammarFile; 1] {
    [GrammarFile { name: "own.grammar".to_owned(), text: text.to_owned() }]
}

fn load(text: &str) -> Grammar {
    Grammar::load(&[&file(text)]).unwrap()
}

/// Every text that the rule `start` gives.
fn texts(grammar: &Grammar) -> Vec<String> {
    let write = |seed| Writer::new(grammar, Random::new(seed)).fragment("start");
    (0..200).map(write).collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

#[test]
fn a_fault_is_refused_with_its_file_line_and_cause() {
    let faults = [
        ("a;\n    @absent", "3: no rule `absent`"),
        ("<: a\n    :: b", "2: `<:` has no `:>`"),
        ("a :>", "2: `:>` has no `<:` or `(:` before it"),
        ("<: ( :: a :>)", "2: `(` is not closed"),
        ("(<: ) :: a :>", "2: `)` closes nothing"),
        ("f(a,\n\n    # why\n    b]", "5: `]` does not close `(`"),
        ("'a", "2: `'` is not closed"),
        ("@?raining a", "2: no fact `raining`"),
        ("@!cellar a", "2: no construct `cellar`"),
        ("@$thing", "2: no kind `thing`"),
        ("@+var:A", "2: `@A` is exposed but never written"),
        ("<: @id:1 :: 0 :>\n    + @1", "3: `@1` can be reached without a `:1`"),
        ("@it", "2: no rule `it`"),
        ("@b(: 1 :)\nstatement b(x, {y})\n  1 c: @x", "2: `b` is written `@b(: x :: y :)`"),
        ("@b(: 1 :)\nstatement b\n  1 c: 2", "2: `b` takes no argument"),
        ("a\nstatement start(it)", "3: `start` has other parameters elsewhere"),
        ("{ @start }", "2: start -> start may never end: give one an `else` that leaves it"),
        ("a\n  2 one: b", "3: `start` already has `one`"),
        ("a\n  0 other:", "3: `start` has nothing to remove called `other`"),
        ("a\n  300 two: b", "3: a production is `WEIGHT NAME: TEXT`, with a weight from 0 to 255"),
        ("a\nexpression start", "3: this rule is `statement start` elsewhere"),
        ("a\nexpression id", "3: `@id` is built in"),
        ("a\nexpression empty", "3: `empty` has no production"),
        ("'\u{e9}'", "2: `\u{e9}` is not ASCII: write `@u{e9}`"),
        ("a @ b", "2: `@` has no name after it; write `@@` for the character"),
    ];
    for (text, expected) in faults {
        let error = Grammar::load(&[&file(&format!("statement start\n  1 one: {text}"))]).err();
        assert_eq!(error, Some(Error(format!("own.grammar:{expected}"))));
    }
}

#[test]
fn parentheses_follow_tokens_and_not_spaces() {
    let rules = "expression sum\n  1 a: 1+2\nexpression one\n  1 a: 1\nexpression record\n  1 a: {}\n\
                 fragment times\n  1 a: *\nfragment dot\n  1 a: .x\n\
                 statement both(x, {y})\n  1 a: -@x;@y\nstatement start\n  1 a: ";
    for (text, expected) in [
        ("@sum*@one", "(1+2)*1"),
        ("@sum@times@one", "(1+2)*1"),
        ("a=@sum;", "a=1+2;"),
        ("a!=@sum;", "a!=(1+2);"),
        ("f(@sum,@record)", "f(1+2,{})"),
        ("@one .x", "(1) .x"),
        ("@one@dot", "(1).x"),
        ("@record;@record", "({});({})"),
        ("()=>@record", "()=>({})"),
        ("f(@sum:1, -@1)", "f(1+2, -(1+2))"),
        ("@both(: 1+2 :: @record; :)", "-(1+2);({});"),
        ("`${@sum}`", "`${1+2}`"),
    ] {
        assert_eq!(texts(&load(&format!("{rules}{text}"))), [expected]);
    }
}

#[test]
fn spaces_around_alternatives_do_not_count() {
    let grammar =
        load("statement start\n  1 a:\n    return <:\n    :: '<: @_ :: @u{e9} :>'\n    :>;");
    assert_eq!(texts(&grammar), ["return ' ';", "return '\u{e9}';", "return;"]);
}

#[test]
fn a_later_layer_adds_replaces_and_removes() {
    let first = file("statement start\n  1 a: a\n  1 b: b\n  1 c: c");
    let second = file("\u{feff}statement start\r\n  1 b:\r\n    B\r\n  0 c:\r\n  1 d: d\r\n");
    assert_eq!(texts(&Grammar::load(&[&first, &second]).unwrap()), ["B", "a", "d"]);
}

#[test]
fn every_file_of_the_grammar_folder_is_built_in() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("grammar");
    let on_disk = read_folder(&folder).unwrap();
    let on_disk: Vec<_> = on_disk.iter().map(|file| format!("grammar/{}", file.name)).collect();
    let mut listed = Vec::from_iter(built_in().into_iter().map(|file| file.name));
    listed.sort();
    assert_eq!(listed, on_disk);
}
