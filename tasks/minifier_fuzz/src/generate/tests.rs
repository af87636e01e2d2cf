use std::collections::BTreeSet;

use super::*;
use crate::assumption::COMMON;
use crate::case::Goal;
use crate::syntax::Outline;

const MODES: [Mode; 3] = [Mode::Programs, Mode::Contexts, Mode::Scopes];

fn settings(mode: Mode, avoid: Assumptions) -> Settings {
    Settings { mode, mangle: false, avoid, pinned: None }
}

fn everything() -> Assumptions {
    Assumptions::all()
}

fn assert_valid(source: &str, goal: Goal) {
    let Err(error) = Outline::parse_valid(source, goal) else { return };
    // oxc wrongly rejects `if (a) function f() {} var f;`, which the fuzzer should go on reporting.
    let is_oxc_at_fault =
        error.contains("already been declared") && source.contains("2) function ");
    assert!(is_oxc_at_fault, "{error} in this {goal:?}:\n{source}");
}

fn some_program_contains(settings: &Settings, text: &str) -> bool {
    (0..20_000).any(|seed| generate(seed, settings).source.contains(text))
}

#[test]
fn a_seed_decides_its_case() {
    for mode in MODES {
        let settings = settings(mode, COMMON);
        let cases = || (0..200).map(|seed| generate(seed, &settings)).collect::<Vec<_>>();
        assert_eq!(cases(), cases());
        let distinct: BTreeSet<_> = cases().into_iter().map(|case| case.source).collect();
        assert!(distinct.len() > 190, "{mode:?} repeats itself");
    }
}

#[test]
fn mangling_changes_only_that_option() {
    for (mode, seed) in MODES.into_iter().flat_map(|mode| (0..300).map(move |seed| (mode, seed))) {
        let plain = generate(seed, &settings(mode, COMMON));
        let mangled = generate(seed, &Settings { mangle: true, ..settings(mode, COMMON) });
        assert_eq!(mangled, plain.with_options(Options { mangle: true, ..plain.options.clone() }));
    }
}

#[test]
fn most_seeds_use_default_options_and_pinning_overrides_all() {
    let drawn = settings(Mode::Programs, COMMON);
    let defaults = (0..1000).filter(|&seed| generate(seed, &drawn).options == Options::default());
    assert!((750..900).contains(&defaults.count()));

    let options = Options { target: Some(2017), ..Options::default() };
    let pinned = Settings { pinned: Some(options.clone()), ..drawn };
    assert!((0..200).all(|seed| generate(seed, &pinned).options == options));
}

#[test]
fn every_program_parses_and_binds() {
    for (mode, seeds) in [(Mode::Programs, 10_000), (Mode::Contexts, 300), (Mode::Scopes, 2000)] {
        for avoid in [COMMON, Assumptions::empty(), everything()] {
            for seed in 0..seeds {
                let case = generate(seed, &settings(mode, avoid));
                assert_valid(&case.source, case.goal);
            }
        }
    }
}

#[test]
fn a_spliced_expression_is_valid_anywhere_and_reads_its_names() {
    let expressions: Vec<_> = (0..3000).map(|seed| expression(seed, &["given"], COMMON)).collect();
    for expression in &expressions {
        assert_valid(&format!("({expression});"), Goal::Script);
        assert_valid(&format!("class Host {{ static {{ ({expression}); }} }}"), Goal::Module);
    }
    assert!(expressions.iter().any(|expression| expression.contains("given")));
}

#[test]
fn every_production_is_reached() {
    let facts = Facts::breaking_all_but(Assumptions::empty()) | Place::KeptNames;
    let mut reached = BTreeSet::new();
    for seed in 0..60_000 {
        let mut writer = Writer::new(Dice::new(seed), facts);
        // Few programs declare one of these before the productions that call it.
        if seed % 4 == 0 {
            for kind in [
                facts::BindingKind::Async,
                facts::BindingKind::Generator,
                facts::BindingKind::Class,
            ] {
                let name = writer.bindings.fresh_name();
                writer.bindings.expose(name, kind);
            }
        }
        if seed % 100 == 0 {
            contexts::write(&mut writer);
        } else {
            programs::write(&mut writer);
        }
        reached.extend(writer.used);
    }
    let names = grammar::sources().into_iter().flat_map(|rule| {
        rule.productions.iter().map(|(_, production, _)| format!("{}::{production}", rule.name))
    });
    let missed: Vec<_> = (0..).zip(names).filter(|(id, _)| !reached.contains(id)).collect();
    assert_eq!(missed, []);
}

#[test]
fn rule_names_are_unique() {
    let names: Vec<_> = grammar::sources().iter().map(|rule| rule.name).collect();
    assert_eq!(names.windows(2).find(|pair| pair[0] == pair[1]), None);
}

#[test]
fn avoiding_an_assumption_removes_the_code_that_breaks_it() {
    use Assumption::*;
    let telltales = [
        (NoTdzViolation, "[(this, 'k')]"),
        (PureCoercion, "valueOf() { return p("),
        (FunctionNameUnused, ".name)"),
        (ErrorTextUnused, ".message"),
        (UnpatchedBuiltins, "Math.abs = "),
        (NoWithStatement, "with ("),
        (EvalDeclaresNothing, "eval('var "),
        (PurePropertyReads, "get x() { return p("),
        (PurePropertyWrites, "Object.setPrototypeOf("),
        (CalleeUnused, ".callee"),
        (NoBigintErrors, "1n / 0n"),
        (NoSymbolCoercion, "${Symbol()}"),
        (ValidHeritage, "extends (() => {})"),
        (NoLengthErrors, "2 ** 40"),
        (GlobalsExist, "leaked"),
    ];
    for (assumption, telltale) in telltales {
        let all_but_this = settings(Mode::Programs, everything() - assumption);
        assert!(some_program_contains(&all_but_this, telltale), "{assumption} is never broken");
        let only_this = settings(Mode::Programs, Assumptions::only(assumption));
        assert!(!some_program_contains(&only_this, telltale), "{assumption} is broken anyway");
    }
}

#[test]
fn names_are_read_when_pinned_options_keep_them() {
    let pinned = Some(Options { keep_names: true, ..Options::default() });
    let settings = Settings { pinned, ..settings(Mode::Programs, COMMON) };
    assert!(some_program_contains(&settings, ".name)"));
}

#[test]
fn a_contexts_program_opens_nineteen_contexts() {
    let source = generate(1, &settings(Mode::Contexts, COMMON)).source;
    assert!(source.contains(&format!("console.log('{CONTEXT_MARKER}', name)")));
    assert_eq!(source.lines().filter(|line| line.starts_with("run(")).count(), 19);
}

#[test]
fn a_faulty_template_is_refused_with_its_cause() {
    let cause = |text| template::parse(text, &|_| None).unwrap_err();
    assert_eq!(cause("@absent"), "no rule `absent`");
    assert_eq!(cause("«a¦b"), "unclosed choice");
    assert_eq!(cause("«(¦a»)"), "unbalanced brackets");
    assert_eq!(cause("@?raining a"), "no fact `raining`");
}
