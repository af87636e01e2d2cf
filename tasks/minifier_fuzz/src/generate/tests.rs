use std::cell::LazyCell;
use std::collections::BTreeSet;

use enumset::EnumSet;

use super::facts::BindingKind;
use super::programs::Kind;
use super::spelling::Style;
use super::*;
use crate::assumption::COMMON;
use crate::case::Goal;
use crate::syntax::{Node, NodeKind, Outline};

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

/// A program of one kind, before it is respelled.
fn program(seed: u64, kind: Kind) -> Outline {
    let settings = settings(Mode::Programs, COMMON);
    let mut writer = BUILT_IN.writer(Random::new(seed), &settings, &Options::default());
    let goal = programs::write_kind(&mut writer, kind);
    Outline::parse(&writer.text, goal).unwrap()
}

fn respelled(outline: &Outline, style: Style, seed: u64) -> Outline {
    let text = spelling::respell(outline.source(), outline.goal(), style, &mut Random::new(seed));
    Outline::parse(&text.unwrap(), outline.goal()).unwrap()
}

/// Whether some production of `rule`, in a sloppy function, holds `text`.
fn gives(rule: &str, settings: &Settings, text: &str) -> bool {
    let options = settings.pinned.clone().unwrap_or_default();
    (0..600).any(|seed| {
        let mut writer = BUILT_IN.writer(Random::new(seed), settings, &options);
        writer.places |= Place::Program | Place::Sloppy;
        writer.length_limit = 0;
        writer.fragment(rule).contains(text)
    })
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
    for (mode, seeds) in [(Mode::Programs, 2500), (Mode::Contexts, 100), (Mode::Scopes, 500)] {
        for avoid in [COMMON, Assumptions::empty(), everything()] {
            for seed in 0..seeds {
                let case = generate(seed, &settings(mode, avoid));
                assert_valid(&case.source, case.goal);
            }
        }
    }
}

#[test]
fn every_graph_links_and_keeps_to_its_bundlers_column() {
    for (seed, avoid) in (0..300).zip([COMMON, everything()].into_iter().cycle()) {
        let source = generate(seed, &settings(Mode::Graphs, avoid)).source;
        let linked = crate::syntax::Linked::of(crate::syntax::graph::Graph::parse(&source));
        let linked = linked.unwrap_or_else(|error| panic!("{error} in\n{source}"));
        assert!(linked.is_complete(), "{source}");
        assert!(!linked.declared_pure().iter().any(|it| linked.leads_to_effects(it)), "{source}");
        assert!(avoid == COMMON || !source.contains(".cjs"), "{source}");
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
    let grammar = &BUILT_IN.grammar;
    let mut reached = BTreeSet::new();
    let mut missed = Vec::new();
    for (index, rule) in grammar.rules.iter().enumerate() {
        let focus = LazyCell::new(|| Focus::new(grammar, index));
        let mut seeds = 0..20_000;
        while let Some(production) = rule.productions.iter().find(|it| !reached.contains(&it.id)) {
            let Some(seed) = seeds.next() else {
                missed.push(production.location.error("is never reached"));
                break;
            };
            let mut writer = Writer::new(grammar, Random::new(seed));
            (writer.focus, writer.breakable) = (Some(&*focus), Assumptions::all());
            writer.places |= Place::KeptNames | Place::NotRun;
            // Few programs have these in scope just where a production needs them.
            if seed % 4 == 0 {
                writer.places |= Place::Private;
            }
            for kind in EnumSet::<BindingKind>::all().iter().filter(|_| seed % 2 == 0) {
                let name = writer.bindings.fresh_name();
                writer.bindings.expose(name, kind);
            }
            if rule.name.starts_with("bound_") {
                contexts::write(&mut writer);
            } else if rule.location.error("").0.contains("graphs.grammar") {
                graphs::write(&mut writer);
            } else {
                programs::write(&mut writer);
            }
            reached.extend(writer.used);
        }
    }
    assert_eq!(missed, []);
}

#[test]
fn the_built_in_grammar_has_no_dead_end() {
    for (seed, avoid) in (0..3000).zip([COMMON, everything()].into_iter().cycle()) {
        let settings = settings(Mode::Programs, avoid);
        let mut writer = BUILT_IN.writer(Random::new(seed), &settings, &Options::default());
        programs::write(&mut writer);
        assert_eq!(writer.dead_end.map(|location| location.error(&writer.text)), None);
    }
}

#[test]
fn avoiding_an_assumption_removes_the_code_that_breaks_it() {
    use Assumption::*;
    let outside = "outside_assumptions";
    let telltales = [
        (NoTdzViolation, outside, "super();"),
        (PureCoercion, outside, "valueOf() { return p("),
        (FunctionNameUnused, outside, ".name)"),
        (ErrorTextUnused, outside, ".message"),
        (UnpatchedBuiltins, outside, "Math.abs = "),
        (NoWithStatement, outside, "with ("),
        (EvalDeclaresNothing, outside, "eval('var "),
        (NoSymbolCoercion, outside, "${Symbol()}"),
        (ValidHeritage, outside, "extends (() => {})"),
        (NoLengthErrors, outside, "2 ** 40"),
        (PurePropertyReads, "watched", "get x() { return p("),
        (PurePropertyWrites, "object_scenario", "Object.setPrototypeOf("),
        (CalleeUnused, "function_scenario", ".callee"),
        (NoBigintErrors, "throwing", "1n / 0n"),
        (GlobalsExist, "reference", "leaked"),
    ];
    for (assumption, rule, telltale) in telltales {
        let all_but_this = settings(Mode::Programs, everything() - assumption);
        assert!(gives(rule, &all_but_this, telltale), "{assumption} is never broken");
        let only_this = settings(Mode::Programs, Assumptions::only(assumption));
        assert!(!gives(rule, &only_this, telltale), "{assumption} is broken anyway");
    }
}

#[test]
fn names_are_read_when_pinned_options_keep_them() {
    let pinned = Some(Options { keep_names: true, ..Options::default() });
    let settings = Settings { pinned, ..settings(Mode::Programs, COMMON) };
    assert!(gives("outside_assumptions", &settings, ".name)"));
}

#[test]
fn a_contexts_program_opens_nineteen_contexts() {
    let source = generate(1, &settings(Mode::Contexts, COMMON)).source;
    assert!(source.contains(&format!("console.log('{CONTEXT_MARKER}', name)")));
    assert_eq!(source.lines().filter(|line| line.starts_with("run(")).count(), 19);
}

#[test]
fn default_mode_mixes_in_scopes_and_contexts() {
    let settings = settings(Mode::Programs, COMMON);
    for start in ["function see(", "function run("] {
        assert!((0..3000).any(|seed| generate(seed, &settings).source.contains(start)), "{start}");
    }
}

#[test]
fn whole_programs_have_functions_that_call_each_other() {
    let (mut nested_calls, mut early_calls) = (0, 0);
    for seed in 0..60 {
        let outline = program(seed, Kind::Whole);
        assert!((950..12_000).contains(&outline.source().len()), "{}", outline.source());
        for callee in outline.nodes().filter(|node| node.role() == crate::syntax::Role::Callee) {
            let Some(binding) = callee.binding().filter(|_| callee.word() != "p") else { continue };
            let depth = callee.ancestors().filter(|node| node.kind().is_function()).count();
            nested_calls += usize::from(depth > 1);
            early_calls += usize::from(binding.occurrences[0] == callee.index());
        }
    }
    assert!(nested_calls > 120 && early_calls > 20, "{nested_calls} {early_calls}");
}

#[test]
fn pooled_names_collide_but_every_use_keeps_its_binding() {
    let ids = |outline: &Outline| -> Vec<_> {
        outline.nodes().map(|node| node.binding().map(|binding| binding.id)).collect()
    };
    let spellings = |outline: &Outline| {
        let declared = outline.nodes().filter(|node| node.kind() == NodeKind::Binding);
        declared.map(Node::word).collect::<BTreeSet<_>>().len()
    };
    let (mut before, mut after) = (0, 0);
    for (seed, kind) in (0..600).zip([Kind::Units, Kind::Small, Kind::Whole].into_iter().cycle()) {
        let original = program(seed, kind);
        let renamed = respelled(&original, Style { pools_names: true, ..Style::default() }, seed);
        assert_eq!(ids(&original), ids(&renamed), "{}\n{}", original.source(), renamed.source());
        (before, after) = (before + spellings(&original), after + spellings(&renamed));
    }
    assert!(after * 3 < before * 2, "{before} names became {after}");
}

#[test]
fn spelling_changes_the_text_and_not_the_tree() {
    let style =
        Style { pools_names: false, omits_semicolons: true, has_gaps: true, has_escapes: true };
    let tree = |outline: &Outline| -> Vec<_> {
        outline.nodes().map(|it| (it.kind(), it.parent().index(), it.word().to_owned())).collect()
    };
    let mut differing = 0;
    for (seed, kind) in (0..600).zip([Kind::Units, Kind::Small].into_iter().cycle()) {
        let original = program(seed, kind);
        let changed = respelled(&original, style, seed);
        differing += usize::from(original.source() != changed.source());
        assert_eq!(tree(&original), tree(&changed), "{}\n{}", original.source(), changed.source());
    }
    assert!(differing > 580, "{differing}");
}

#[test]
fn syntax_that_no_engine_runs_is_only_for_programs_that_are_not_run() {
    let changes = GrammarChanges { files: Vec::new(), focus: Some("decorator".to_owned()) };
    let mut generator = Generator::new(&changes, true).unwrap();
    let settings = settings(Mode::Programs, COMMON);
    let error = generator.case(0, &settings).unwrap_err().to_string();
    assert!(error.contains("no program has a place for `decorator`"), "{error}");
    generator.is_for_running = false;
    for seed in 0..100 {
        let case = generator.case(seed, &settings).unwrap();
        assert_valid(&case.source, case.goal);
        let outline = Outline::parse(&case.source, case.goal).unwrap();
        assert!(outline.nodes().any(|node| node.kind() == NodeKind::Decorator));
    }
}
