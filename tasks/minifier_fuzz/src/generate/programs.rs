//! Default mode: a few independent units, most often one or two.

use super::facts::Place;
use super::writer::Writer;
use crate::case::Goal;

const SELDOM_PERCENT: usize = 12;

pub fn write(writer: &mut Writer) -> Goal {
    let goal = if writer.dice.percent(30) { Goal::Module } else { Goal::Script };
    let has_directive = goal == Goal::Script && writer.dice.percent(15);
    writer.facts = writer.facts | Place::Program;
    if goal == Goal::Module {
        writer.facts = writer.facts | Place::Module | Place::Await;
    } else if !has_directive {
        writer.facts = writer.facts | Place::Sloppy;
    }
    let units = writer.dice.weighted(&[(70, 1), (22, 2), (6, 3), (2, 9)]);
    for _ in 0..units {
        let room = writer.dice.weighted(&[(60, 200), (35, 350), (5, 900)]);
        writer.length_limit = writer.text.len() + room;
        writer.facts = writer.facts.without(Place::Seldom);
        if writer.dice.percent(SELDOM_PERCENT) {
            writer.facts = writer.facts | Place::Seldom;
        }
        writer.write("unit");
        writer.text.push('\n');
    }
    if goal == Goal::Module && writer.dice.percent(8) {
        writer.write("default_export");
        writer.text.push('\n');
    }
    for helper in &writer.helpers {
        writer.text.insert_str(0, helper);
    }
    if has_directive {
        writer.text.insert_str(0, "'use strict';\n");
    }
    goal
}
