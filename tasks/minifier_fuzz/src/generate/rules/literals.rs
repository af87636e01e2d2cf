//! Literals, weighted towards the edges of each type.

use std::fmt::Write;

use crate::generate::facts::Place;
use crate::generate::grammar::rules;
use crate::generate::precedence::Level;
use crate::generate::writer::Writer;

/// Pieces of text that are valid, in any order, in both a quoted string and a template.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "a", "a", "b", "ab", "A", "0", "1", "7", " ", ",", ".", "-", "%", "%41", "/", "{", "}", "\"", "u",
    r"\x00", r"\n", r"\r", r"\t", r"\v", r"\b", r"\\", r"\'", r"\`", r"\$", r"\${", r"\x1b", r"\x85",
    r"\u{1F600}", r"\ufffd", r"\u2028", r"\xa0", r"\ufeff", r"\u180e",
    "😀", "é", "ß", "İ", "Σ", "\u{ff5e}", "</script", "<!--", "$&", "$1",
];

const SURROGATES: &[&str] = &[r"\ud83d", r"\ude00"];

fn characters(writer: &mut Writer) -> Level {
    let has_surrogates = writer.facts.contains(Place::Seldom.into());
    for _ in 0..writer.dice.weighted(&[(4, 1), (3, 2), (2, 3), (1, 5)]) {
        let pieces = if has_surrogates && writer.dice.percent(8) { SURROGATES } else { PIECES };
        writer.text.push_str(writer.dice.pick(pieces));
    }
    Level::Member
}

fn next_id(writer: &mut Writer) -> Level {
    writer.last_id += 1;
    _ = write!(writer.text, "{}", writer.last_id);
    Level::Operand
}

/// Printers choose between decimal, exponent and hexadecimal forms by length.
fn random_magnitude(writer: &mut Writer) -> Level {
    let digits = writer.dice.bits() >> writer.dice.below(64);
    _ = match writer.dice.below(4) {
        0 => write!(writer.text, "{digits}"),
        1 => write!(writer.text, "{digits:#x}"),
        2 => write!(writer.text, "{}e{}", digits % 1000, writer.dice.below(25)),
        _ => write!(writer.text, "{}e-{}", digits % 100_000, writer.dice.below(12)),
    };
    Level::Operand
}

rules! {
    Expression id { 1 counter: next_id, }
    Syntax characters { 1 pieces: characters, }
    Expression small { 1 digit: "«0¦1¦1¦2¦2¦3¦5»", }
    Expression number {
        8 small: "@small",
        3 negative: "-«1¦1¦2¦7¦0.5¦1.5¦0.2¦2.5»",
        3 zero: "«0¦-0»",
        4 not_finite: "«NaN¦Infinity¦-Infinity»",
        2 fraction: "«0.5¦.1¦0.2¦1.5¦2.5¦1e-7¦1e-17¦0.000001¦0.49999999999999994¦123.456»",
        2 byte: "«8¦10¦16¦31¦32¦33¦36¦65¦100¦255¦1000¦0xd800¦65536¦0x10ffff¦1114112»",
        2 word: "«¦¦-»«2147483647¦2147483648¦4294967295¦4294967296¦4294967297»",
        1 huge: "«¦¦-»«9007199254740991¦9007199254740992¦1e21¦1e20¦1e308¦5e-324¦1e999¦0xffffffffffffffff»",
        1 random: random_magnitude,
    }
    Expression index {
        5 small: "@small",
        3 edge: "«-1¦-2¦-0¦1.5¦-0.5¦NaN¦Infinity¦-Infinity¦99¦4294967296¦4294967297»",
        2 not_a_number: "«undefined¦null¦true¦'1'¦'a'¦''¦[]¦[1]¦void 0»",
        1 computed: "@constant",
    }
    // Other powers are left to the implementation.
    Expression exponent { 1 exact: "«0¦1¦2¦2¦-0¦NaN¦Infinity¦-Infinity¦'2'¦null¦undefined¦true»", }
    Expression string {
        5 plain: "'«a¦b¦ab¦abc¦abab¦x¦y»'",
        2 empty: "«''¦''¦``»",
        4 numeric: "'«0¦1¦2¦00¦01¦-0¦-1¦+1¦1.0¦1.¦.5¦1e3¦1e¦0x1f¦-0x1¦0b11¦0o7¦1_0¦1n¦ ¦ 1 ¦\\n2¦\\xa01¦\\x851¦
            12px¦Infinity¦-Infinity¦infinity¦inf¦NaN¦nan¦4294967296¦9007199254740993»'",
        1 word: "'«undefined¦null¦true¦false¦object¦number¦length¦[object Object]»'",
        5 escaped: "'@characters«¦¦¦\\0¦$»'",
        1 template: "`@characters«¦\\0¦$»`",
        2 almost_numeric: "'«¦¦¦ ¦\\n¦\\v¦\\ufeff»«¦¦¦-¦+»«¦¦¦0¦0x¦0b¦0o¦.»«¦¦¦¦+¦-»«1¦1¦10¦7¦1e1¦1.5¦Infinity»«¦¦¦ ¦\\t¦\\xa0¦n¦_0¦.»'",
    }
    Expression bigint {
        4 small: "«0n¦1n¦2n¦3n¦7n¦0x10n»",
        1 negative: "-«0n¦1n¦2n¦5n»",
    }
    Expression nullish { 1 either: "«null¦null¦undefined¦undefined¦void 0»", }
    Expression boolean { 1 either: "«true¦false¦true¦false¦!0¦!1»", }
    Expression truthy { 1 literal: "«true¦1¦1¦'a'¦'0'¦[]¦{}¦!0¦-1¦/a/¦1 < 2»", }
    Expression falsy { 1 literal: "«false¦0¦0¦''¦null¦undefined¦NaN¦-0¦!1¦void 0»", }
    Expression regexp {
        1 literal: "/«a¦b+¦(a)|b¦[a-c]¦\\d¦\\/¦(?<n>.)¦(?<=a)b¦^$¦.¦\\p{L}¦<\\/script»/«¦¦g¦i¦y¦u¦s¦mg¦d¦v»",
    }
    Expression primitive {
        7 number: "@number",
        5 string: "@string",
        3 nullish: "@nullish",
        3 boolean: "@boolean",
        1 bigint: "@?NoBigintErrors @bigint",
    }
    Expression literal {
        12 primitive: "@primitive",
        2 array: "[«¦@primitive¦@primitive¦@primitive, @primitive¦,¦[]¦[@primitive]»]",
        1 object: "«{}¦{}¦{ x: @small }¦@regexp»",
    }
    // What a function is called with. The minifier cannot see these.
    Expression input {
        6 common: "«0¦1¦2¦-1¦7¦null¦undefined¦true¦false¦''¦'a'¦'1'¦NaN¦-0¦1.5»",
        2 literal: "@literal",
        2 object: "«{ x: @small }¦{ x: { y: 2 }, y: 0 }¦[1, 2]¦[7]¦{}»",
        1 watched: "@watched",
    }
    Syntax key { 1 data: "«x¦x¦x¦y¦y¦z»", }
    Expression key_value {
        4 literal: "'@key'",
        1 template: "`@key`",
        2 logged: "@spy('@key')",
        1 chosen: "@test ? 'x' : 'y'",
        1 after_effect: "(@effect, '@key')",
    }
    // Keys that a printer may want to unquote, or to turn into numbers.
    Syntax odd_key {
        3 string: "'«0¦1¦01¦-1¦-0¦1.0¦1.5¦1e3¦1e21¦1e+21¦0x1¦+1¦2147483648¦4294967295¦9007199254740993¦
            NaN¦Infinity¦undefined¦a b¦¦if¦é¦😀¦a\\u200d¦\\u30fb¦\\ud800¦𐊧¦#p¦get¦static¦async»'",
        2 number: "«0¦1¦1.5¦.1¦1e21¦1e-7¦0x10¦1e3¦1e999¦1n¦0x10n¦9007199254740993»",
    }
}
