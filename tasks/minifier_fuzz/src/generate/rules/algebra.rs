//! Identities that hold for most numbers, tried on BigInts, fractions and other types.

use crate::generate::grammar::rules;

rules! {
    Declaration algebra_unit {
        3 of_numbers: "function @A(@B, @C) { @+var:B @+var:C return @term; }
            for (const v of [[@number, @number], [@input, @input], [@small, -1]]) @report‹@A(...v)›",
        2 of_bigints: "function @A(@B, @C) { @+var:B @+var:C return @integer_term; } @report‹@A(@bigint, @bigint)› @report‹@A(@small, -3)›",
        2 of_both: "@?NoBigintErrors function @A(@B, @C) { @+var:B @+var:C «return @term¦@term; return @B¦return typeof @term»; }
            for (const v of [1, @bigint]) @report‹@A(@bigint, v)›",
    }
    // Shifts only by constants, since a BigInt may be large.
    Expression term else "«@$var¦@$var¦@$var¦@neutral»" {
        4 binary: "@term «+¦-¦*¦/¦%¦&¦|¦^» @term",
        4 with_constant: "«@term «+¦-¦*¦/¦%¦&¦|¦^¦<<¦>>¦>>>» @neutral¦@neutral «+¦-¦*¦/¦&¦|¦^» @term»",
        3 unary: "«-¦~¦+¦~~¦- -¦!»@term",
        3 regrouped: "«(@term «+¦-¦*¦/¦&¦|¦^»:1 @neutral) «@1¦@1¦+¦-¦|» @neutral¦@neutral «+¦-¦*¦&¦|¦^»:1 (@term «@1¦@1¦-¦/» @term)»",
        2 integers: "@integer_term",
        3 compared: "@term @comparison «@neutral¦@term»",
        1 negated_comparison: "!(@term «<¦<=¦>¦>=» @term)",
        3 updated: "«@$var «+¦-¦*¦|¦>>»= @neutral¦@$var:1 = @1 «+¦-» @neutral¦@$var++¦--@$var»",
        2 function: "«Math.pow(@term, «0¦1¦2»)¦Math.«abs¦floor¦max»(@term)¦Number(@term)¦isNaN(@term)¦@term ** «0¦1¦2»»",
        1 tested: "@term ? «1 : 0¦true : false¦@term : 0»",
        1 as_text: "«@term + ''¦'' + @term + @term¦+`${@term}`»",
    }
    Expression neutral { 1 constant: "«0¦0¦1¦1¦-1¦-0¦2¦32¦0.1¦4294967295¦2147483648¦1e21¦''¦'1'¦true¦null¦@?NoBigintErrors «0n¦1n¦-1n»»", }
    // Valid on two numbers and on two BigInts alike.
    Expression integer_term else "@$var" {
        5 binary: "@integer_term «&¦|¦^¦&¦|¦^¦+¦-¦*» @integer_term",
        3 unary: "«~¦~¦-¦~~»@integer_term",
        3 same_operand: "«¦~¦-¦~~»@$var:1 «&¦|¦^¦-¦===¦<=» «¦~¦-»@1",
        1 complemented: "~(«¦~»@integer_term «&¦|¦^» «¦~»@integer_term)",
    }
}
