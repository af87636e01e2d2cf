//! Default mode: a few independent units, most often one or two.

use super::facts::Place;
use super::primitives::SPY;
use super::writer::Writer;
use crate::case::Goal;

const SELDOM_PERCENT: usize = 12;

pub fn write(writer: &mut Writer) -> Goal {
    let goal = if writer.random.percent(30) { Goal::Module } else { Goal::Script };
    let has_directive = goal == Goal::Script && writer.random.percent(15);
    writer.places |= Place::Program;
    if goal == Goal::Module {
        writer.places |= Place::Module | Place::Await;
    } else if !has_directive {
        writer.places |= Place::Sloppy;
    }
    let units = writer.random.weighted(&[(70, 1), (22, 2), (6, 3), (2, 9)]);
    for _ in 0..units {
        let room = writer.random.weighted(&[(60, 200), (35, 350), (5, 900)]);
        writer.length_limit = writer.text.len() + room;
        writer.places -= Place::Seldom;
        if writer.random.percent(SELDOM_PERCENT) {
            writer.places |= Place::Seldom;
        }
        writer.write("unit");
        writer.text.push('\n');
    }
    if goal == Goal::Module && writer.random.percent(8) {
        writer.write("default_export");
        writer.text.push('\n');
    }
    if writer.needs_spy {
        writer.text.insert_str(0, SPY);
    }
    if has_directive {
        writer.text.insert_str(0, "'use strict';\n");
    }
    goal
}
