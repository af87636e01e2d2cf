//! The options that a seed draws in one minifier's own terms.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;
use serde_json::Value;
use strum::IntoEnumIterator;

use super::instructed::instruct;
use crate::case::{Case, Goal, Options};
use crate::minifier::{Family, Preset};
use crate::syntax::edition;

/// Keeps these draws apart from those that wrote the program.
const STREAM: u64 = 0x6f70_7469_6f6e_7321;
const BUNDLER_EXTRA_PERCENT: u64 = 35;

/// Gives about a quarter of the cases that drew the default options a build tool's, or one option.
pub fn vary(mut case: Case, seed: u64, family: Family) -> Case {
    let mut random = Pcg64Mcg::seed_from_u64(seed ^ STREAM);
    if family.is_bundler() {
        let has_extra = random.next_u64() % 100 < BUNDLER_EXTRA_PERCENT;
        let choices = if has_extra { family.with_one_on(&case.options) } else { Vec::new() };
        return with_any(case, choices, &mut random);
    }
    // Lowering syntax is not minifying, so it is tested only when the user names a target.
    let needs_lowering = |target: &mut u16| {
        family.lowers_syntax() && edition(&case.source, case.goal).is_ok_and(|it| it.0 > *target)
    };
    case.options.target.take_if(needs_lowering);
    let options = &case.options;
    if *options != (Options { mangle: options.mangle, ..Options::default() }) {
        return case;
    }
    let choices = match random.next_u64() % 100 {
        0..12 => Preset::iter()
            .filter(|preset| preset.families().contains(&family))
            .map(|preset| preset.apply(options))
            .collect(),
        12..20 => family.with_one_off(options),
        20..25 => family.with_one_on(options),
        25..30 => return instruct(&case, family, &mut random).unwrap_or(case),
        // Its real default takes every input for strict code, which only a module is sure to be.
        30..65 if family == Family::Uglify && case.goal == Goal::Module => {
            vec![options.with_native("module", Value::Null)]
        }
        _ => Vec::new(),
    };
    with_any(case, choices, &mut random)
}

fn with_any(mut case: Case, mut choices: Vec<Options>, random: &mut Pcg64Mcg) -> Case {
    if !choices.is_empty() {
        case.options = choices.swap_remove((random.next_u64() % choices.len() as u64) as usize);
    }
    case
}

#[cfg(test)]
mod tests {
    use super::*;

    fn drawn(family: Family, goal: Goal) -> Vec<String> {
        let case = Case { goal, ..Case::default() };
        (0..2000).filter_map(|seed| vary(case.clone(), seed, family).options.native).collect()
    }

    #[test]
    fn presets_and_single_switches_are_drawn_for_their_own_minifier() {
        let swc = drawn(Family::Swc, Goal::Script);
        for part in [r#""inline":2"#, r#""passes":2"#, r#""loops":false"#, r#""hoist_vars":true"#] {
            assert!(swc.iter().any(|it| it.contains(part)), "{part}");
        }
        assert!(swc.iter().all(|it| !it.contains("chrome") && !it.contains("mangle")));
        assert!(drawn(Family::Cmd, Goal::Module).is_empty());
        let esbuild = drawn(Family::EsbuildBundler, Goal::Graph);
        assert!(esbuild.contains(&r#"{"splitting":false}"#.to_owned()) && esbuild.len() < 1000);
    }

    #[test]
    fn an_option_that_names_a_part_of_the_program_gets_one_to_act_on() {
        let case = Case::default().with_source("console.log(1); console.log(o.a_);");
        let case = case.with_options(Options { mangle: true, ..Options::default() });
        for (family, option, part) in [
            (Family::Oxc, "dropConsole", "globalThis.console.log"),
            (Family::Oxc, "manualPureFunctions", "console.info"),
            (Family::Esbuild, "dropLabels", "DEV: console"),
            (Family::Esbuild, r#"{"define":{"DEFINED":"1"}}"#, "log( DEFINED )"),
            (Family::Swc, r#""build.flags.value":1"#, "build.flags.value"),
            (Family::Terser, "keep_quoted", "o['a_']"),
        ] {
            let has_both = |it: Case| {
                it.source.contains(part) && it.options.native.is_some_and(|it| it.contains(option))
            };
            assert!(
                (0..2000).map(|seed| vary(case.clone(), seed, family)).any(has_both),
                "{option}"
            );
        }
    }

    #[test]
    fn only_modules_get_the_real_default_of_uglify() {
        let is_drawn = |goal| drawn(Family::Uglify, goal).iter().any(|it| it.contains("module"));
        assert!(is_drawn(Goal::Module) && !is_drawn(Goal::Script));
    }
}
