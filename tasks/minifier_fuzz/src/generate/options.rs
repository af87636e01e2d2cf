//! The option sets that seeds are minified with.

use super::random::Random;
use crate::case::{Compress, Options};

/// Mostly the defaults, since that is what most people run.
pub fn draw(random: &mut Random, mangle: bool) -> Options {
    if random.percent(80) {
        return Options { mangle, ..Options::default() };
    }
    Options {
        compress: random.weighted(&[
            (10, Compress::Default),
            (5, Compress::DeadCodeOnly),
            (3, Compress::Safest),
            (2, Compress::Off),
        ]),
        mangle,
        mangle_top_level: random.percent(25),
        mangle_properties: random.percent(25),
        keep_names: random.percent(25),
        target: random
            .percent(40)
            .then(|| random.pick(&[2015, 2016, 2018, 2019, 2020, 2021, 2022, 2025])),
        ..Options::default()
    }
}
