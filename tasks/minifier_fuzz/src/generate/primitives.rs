//! The expressions that are made by code, because they keep state or need arithmetic.

use std::fmt::Write;

use super::facts::Place;
use super::grammar::precedence::Level;
use super::grammar::template::Primitive;
use super::writer::Writer;

/// A program that uses `@spy` starts with this.
pub const SPY: &str = "function p(v) { console.log(v); return v; }\n";

pub fn write(primitive: Primitive, writer: &mut Writer) -> Level {
    match primitive {
        Primitive::Spy => spy(writer),
        Primitive::Id => id(writer),
        Primitive::Magnitude => magnitude(writer),
    }
}

fn spy(writer: &mut Writer) -> Level {
    writer.needs_spy = writer.places.contains(Place::Program);
    writer.text.push_str(if writer.needs_spy { "p" } else { "(v => (console.log(v), v))" });
    Level::Member
}

pub fn id(writer: &mut Writer) -> Level {
    writer.last_id += 1;
    _ = write!(writer.text, "{}", writer.last_id);
    Level::Operand
}

/// Printers choose between decimal, exponent and hexadecimal forms by length.
fn magnitude(writer: &mut Writer) -> Level {
    let digits = writer.random.bits() >> writer.random.below(64);
    _ = match writer.random.below(4) {
        0 => write!(writer.text, "{digits}"),
        1 => write!(writer.text, "{digits:#x}"),
        2 => write!(writer.text, "{}e{}", digits % 1000, writer.random.below(25)),
        _ => write!(writer.text, "{}e-{}", digits % 100_000, writer.random.below(12)),
    };
    Level::Operand
}
