//! Expressions whose value a minifier can work out.

use crate::generate::grammar::rules;

rules! {
    Expression constant else "«@literal¦@literal¦@literal¦@literal¦@literal¦@literal¦@known_with_effect»" {
        6 literal: "@literal",
        2 with_effect: "@known_with_effect",
        5 folded: "@foldable",
    }
    Expression foldable {
        8 arithmetic: "@constant @operator @constant",
        4 numeric: "@number @operator @number",
        6 comparison: "@constant @comparison @constant",
        2 string_comparison: "@string @comparison «@string¦@number»",
        6 unary: "«-¦+¦+¦~¦!¦!!¦typeof ¦void ¦-!¦+!»@constant",
        3 power: "«@number¦@constant¦1¦(-1)» ** @exponent",
        1 integer_power: "«2¦(-2)¦4¦0¦(-0)» ** «3¦10¦(-1)¦0¦1»",
        3 logical: "@constant @logical @any",
        3 conditional: "@constant ? @any : @any",
        2 selected_then_tested: "(@constant ? @constant : @constant) @logical @constant",
        2 as_number: "«@constant ? 1 : 0¦@constant ? 0 : 1¦@constant - 0¦@constant * 1¦@constant | 0¦@constant >>> 0»",
        2 as_string: "«`${@constant}`¦@constant + ''¦[@constant, @constant] + ''¦`a${@constant}b${@constant}`»",
        2 against_unknown: "«@unknown @comparison @constant¦@constant @comparison @unknown¦
            @unknown @operator:1 @constant @1 @constant»",
        3 against_effect: "«@any «@comparison¦@operator» @known_with_effect¦@known_with_effect «@comparison¦@operator» @any¦
            (@unknown @operator:1 @small) @1 @known_with_effect»",
        2 conversion: "«Number¦String¦Boolean»(@constant«¦¦¦, @effect»)",
        1 type_of_function: "«typeof ¦!»(«function () {}¦() => {}¦class {}¦async function* () {}¦Symbol()¦Object¦Math¦/a/»)",
        2 instance: "«@literal¦@literal¦@?seldom @constant¦(() => {})¦(new Error())¦({ __proto__: «null¦[]¦@unknown» })¦({ ...@obj })» instanceof
            «Object¦Object¦Object¦Array¦Number¦String¦Function¦RegExp¦Boolean»",
        1 has_key: "(«'x'¦0¦'length'¦'toString'¦@constant» in «{ x: 1 }¦{}¦[]¦[1]¦[,]¦{ __proto__: null }»)",
        2 bigint: "@bigint_result",
        1 custom_conversion: "«+¦-¦'' + ¦1 + ¦1 == ¦'a' < ¦!»@convertible",
        1 number_property: "«Number.«NaN¦POSITIVE_INFINITY¦NEGATIVE_INFINITY¦MAX_SAFE_INTEGER¦MIN_SAFE_INTEGER¦EPSILON¦
            MAX_VALUE¦MIN_VALUE»¦Number['«NaN¦EPSILON¦MAX_SAFE_INTEGER»']¦Math.«PI¦E¦SQRT2»¦@regexp.«source¦flags¦lastIndex¦global»»",
    }
    // Conversions are silent and constant, as minifiers assume.
    Expression convertible {
        2 method: "{ «valueOf¦toString¦[Symbol.toPrimitive]¦['valueOf']¦[`toString`]¦'toString'»«() { return @primitive; }¦: () => @primitive» }",
        1 both: "{ valueOf: () => @number, toString: () => @string }",
        1 indirect: "{ «...¦@?seldom __proto__: »{ «valueOf¦toString»: () => @primitive } }",
        1 boxed: "«new Number(@number)¦new String(@string)¦new Boolean(@boolean)¦Object(@primitive)»",
    }
    Expression big else "@bigint" {
        5 arithmetic: "@big «+¦-¦*¦&¦|¦^» @big",
        1 division: "@big «/¦%» «2n¦3n¦(-2n)»",
        1 division_by_any: "@?NoBigintErrors @big «/¦%¦>>>» @big",
        2 power_or_shift: "@big «**¦<<¦>>» «0n¦1n¦2n¦3n¦@spy(2n)¦@spy(3n)»",
        2 unary: "«-¦~¦- -¦~~»@big",
        2 unknown: "@spy(@bigint)",
        1 wide: "«9007199254740993n¦0xffffffffffffffffn¦-9223372036854775808n¦4294967296n¦1000000000000000000000n»",
        1 converted: "BigInt(«@small¦@big¦'12'¦''¦true¦'0x10'¦' 1 '¦-0»)",
    }
    // Only logged, or turned into another type: a huge BigInt must not become a shift count.
    Expression bigint_result {
        3 logged: "console.log(@big)",
        4 compared: "«@big @comparison «@big¦@number¦@string¦@boolean¦@nullish»¦«@number¦@string» @comparison @big»",
        2 converted: "«`${@big}`¦@big + ''¦Number(@big)¦String(@big)¦!@big¦typeof @big¦@big ? 1 : 2¦@big.toString(«¦2¦16»)»",
    }
}
