//! Effects, and values that hide one.

use crate::generate::facts::Place;
use crate::generate::grammar::rules;
use crate::generate::precedence::Level;
use crate::generate::writer::Writer;

const SPY: &str = "function p(v) { console.log(v); return v; }\n";

/// A function that logs its argument and returns it.
fn spy(writer: &mut Writer) -> Level {
    if !writer.facts.contains(Place::Program.into()) {
        writer.text.push_str("(v => (console.log(v), v))");
        return Level::Member;
    }
    if !writer.helpers.contains(&SPY) {
        writer.helpers.push(SPY);
    }
    writer.text.push('p');
    Level::Member
}

rules! {
    Expression spy { 1 function: spy, }
    // An effect that runs no other generated code.
    Expression tick {
        5 log: "@spy(@id)",
        3 mutate: "@$var = @id",
        1 mutate_property: "@$arr[0] = @id",
    }
    Expression effect {
        10 log_id: "@spy(@id)",
        5 log_value: "@spy(@any)",
        2 log_directly: "console.log(@leaf)",
        5 mutate_variable: "@mutation‹@$var›",
        2 mutate_property: "@$obj.@key = @leaf",
        2 mutate_array: "@$arr.«pop¦shift¦reverse»()",
        3 call: "@$fn(@arguments)",
        1 getter: "@watched.x",
        1 throw: "@throwing",
    }
    Expression throwing {
        2 null_member: "@nullish.x",
        2 missing_global: "@?GlobalsExist missing",
        1 not_callable: "@primitive()",
        1 not_an_object: "«('x' in @primitive)¦@leaf instanceof @literal¦[...@small]»",
        1 mixed_bigint: "@?NoBigintErrors «1n + 1¦+1n¦1n / 0n¦1n >>> 0n¦2n ** -1n»",
        1 explicit: "(() => { throw @id; })()",
    }
    // An object whose `x` runs code.
    Expression watched {
        1 plain: "{ x: @small, y: @small }",
        6 getter: "@?PurePropertyReads { get x() { return @tick; }«¦, y: 1» }",
        3 accessors: "@?PurePropertyReads @?PurePropertyWrites { get x() { return @tick; }, set x(v) { @spy(v); } }",
    }
    Expression watched_iterable {
        3 generator: "(function* () { @tick; «¦yield 1;¦yield 1; @tick; yield;» })()",
        1 closing: "(function* () { try { yield; yield 2; } finally { @tick; } })()",
        1 method: "{ *[Symbol.iterator]() { yield @tick; } }",
    }
    // Logs every operation, conversions too, so it is not a value.
    Expression proxy {
        1 plain: "new Proxy({ x: 1 }, {})",
        9 logging: "@?PurePropertyReads new Proxy({ x: 1 }, { «get¦has¦ownKeys¦getPrototypeOf¦
            getOwnPropertyDescriptor¦deleteProperty¦isExtensible»:1(...v) { @tick; return Reflect.@1(...v); } })",
    }
    // A value that is known although evaluating it has an effect.
    Expression known_with_effect {
        4 sequence: "(@effect, @literal)",
        3 array: "[«@effect¦@literal, @effect¦...@watched_iterable»]",
        2 object: "{ «x: @effect¦[@effect]: 1¦...@watched» }",
        3 void: "void @effect",
        2 negated: "«!¦!!»«[@effect]¦{ x: @effect }¦void @effect»",
        2 length: "[@effect«¦, 0¦, 0, 0»].length",
        2 type: "typeof («[@effect]¦!@effect¦void @effect¦+@effect¦`${@effect}`¦class { static x = @spy(@id); }»)",
        1 element: "«[@effect, @literal][1]¦[@literal, @effect][0]¦{ x: @literal, y: @effect }.x»",
        1 short_circuit: "«@effect && @falsy¦@effect || @truthy¦@effect ? @literal:1 : @1»",
        2 assigned: "@$var = @literal",
    }
}
