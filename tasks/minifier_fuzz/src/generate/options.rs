//! The option sets that seeds are minified with.

use super::dice::Dice;
use crate::case::{Compress, Options};

/// Mostly the defaults, since that is what most people run.
pub fn draw(dice: &mut Dice, mangle: bool) -> Options {
    if dice.percent(80) {
        return Options { mangle, ..Options::default() };
    }
    Options {
        compress: dice.weighted(&[
            (10, Compress::Default),
            (5, Compress::DeadCodeOnly),
            (3, Compress::Safest),
            (2, Compress::Off),
        ]),
        mangle,
        mangle_top_level: dice.percent(25),
        mangle_properties: dice.percent(25),
        keep_names: dice.percent(25),
        target: dice
            .percent(40)
            .then(|| dice.pick(&[2015, 2016, 2018, 2019, 2020, 2021, 2022, 2025])),
        native: None,
    }
}
