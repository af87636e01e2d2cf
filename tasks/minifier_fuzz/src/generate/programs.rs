//! Default mode: every kind of program, mixed.

use super::facts::Place;
use super::primitives::SPY;
use super::spelling::{self, Style};
use super::writer::Writer;
use super::{call_graph, contexts, scopes};
use crate::case::Goal;

const SELDOM_PERCENT: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A few independent units, most often one or two.
    Units,
    /// One or two helpers, and calls of them.
    Small,
    /// Three to twenty helpers.
    Whole,
    /// Twenty helpers or more, which come to several KB.
    Large,
    Scopes,
    Contexts,
}

/// Small programs get most seeds, because they are cheap and one bug rarely masks another.
const KINDS: &[(usize, Kind)] = &[
    (738, Kind::Units),
    (190, Kind::Small),
    (40, Kind::Whole),
    (12, Kind::Large),
    (18, Kind::Scopes),
    (2, Kind::Contexts),
];

pub fn write(writer: &mut Writer) -> Goal {
    let kind = writer.random.weighted(KINDS);
    let goal = write_kind(writer, kind);
    // A program that missed the rule in focus is thrown away.
    if !matches!(kind, Kind::Scopes | Kind::Contexts) && writer.focus.is_none() {
        respell(writer, goal, kind);
    }
    goal
}

pub fn write_kind(writer: &mut Writer, kind: Kind) -> Goal {
    let helpers = match kind {
        Kind::Scopes => return scopes::write(writer),
        Kind::Contexts => return contexts::write(writer),
        Kind::Units => 0,
        Kind::Small => 1 + writer.random.below(2),
        Kind::Whole => {
            let most = writer.random.weighted(&[(5, 6), (3, 12), (1, 20)]);
            3 + writer.random.below(most - 2)
        }
        Kind::Large => 20 + writer.random.below(15),
    };
    let module_percent = if kind == Kind::Units { 30 } else { 50 };
    let goal = if writer.random.percent(module_percent) { Goal::Module } else { Goal::Script };
    let has_directive = goal == Goal::Script && writer.random.percent(12);
    writer.places |= Place::Program;
    if goal == Goal::Module {
        writer.places |= Place::Module;
    } else if !has_directive {
        writer.places |= Place::Sloppy;
    }
    if kind == Kind::Units {
        write_units(writer, goal);
    } else {
        draw_seldom(writer);
        call_graph::write(writer, helpers, if kind == Kind::Whole { 1000 } else { 0 });
    }
    if writer.needs_spy {
        writer.text.insert_str(0, SPY);
    }
    if has_directive {
        writer.text.insert_str(0, "'use strict';\n");
    }
    goal
}

fn write_units(writer: &mut Writer, goal: Goal) {
    if goal == Goal::Module {
        writer.places |= Place::Await;
    }
    for _ in 0..writer.random.weighted(&[(74, 1), (20, 2), (5, 3), (1, 9)]) {
        let room = writer.random.weighted(&[(60, 200), (35, 350), (5, 900)]);
        writer.length_limit = writer.text.len() + room;
        draw_seldom(writer);
        writer.write("unit");
        writer.text.push('\n');
    }
    if goal == Goal::Module && writer.random.percent(8) {
        writer.write("default_export");
        writer.text.push('\n');
    }
}

fn draw_seldom(writer: &mut Writer) {
    writer.places -= Place::Seldom;
    if writer.random.percent(SELDOM_PERCENT) {
        writer.places |= Place::Seldom;
    }
}

fn respell(writer: &mut Writer, goal: Goal, kind: Kind) {
    let random = &mut writer.random;
    let style = Style {
        pools_names: random.percent(if kind == Kind::Units { 45 } else { 85 }),
        omits_semicolons: random.percent(6),
        has_gaps: random.percent(6),
        has_escapes: random.percent(3),
    };
    if let Some(text) = spelling::respell(&writer.text, goal, style, random) {
        writer.text = text;
    }
}
