//! Destructuring.

use crate::generate::grammar::rules;

rules! {
    Declaration pattern_declaration {
        3 object: "«var¦let» { «x: @A¦@A¦x: @A = @any¦[@key_value]: @A¦'y': @A, z: @B¦x: @B, ...@A» } = @obj;@+var:A",
        3 array: "«var¦let» [«@A¦, @A¦@A = @any¦@B, ...@A¦@A, @B = @A»] = @iterable;@+var:A",
        1 nested: "const { x: [@A = @any] = [], y: { z: @B } = {} } = «{}¦{ x: @arr }¦{ y: @obj }»;@+const:A@+const:B",
    }
    Syntax pattern_scenario {
        5 unused: "try { @declarator «{}¦{ x: @A }¦{ y: @A = @effect }¦{ [@effect]: @A }¦{ ...@A }¦{ x: {} }¦{ x: [] }» =
            «@obj¦@watched¦@nullish¦@small¦{}¦[]»; } catch (e) { console.log(e); }",
        5 unused_array: "try { @declarator «[]¦[]¦[,]¦[@A]¦[@A = @effect]¦[...@A]¦[{}]¦[[]]¦[@A, , ]» =
            «@iterable¦@literal¦[]¦[@effect]¦[...@watched_iterable]¦(() => {})¦@?arguments arguments»; } catch (e) { console.log(e); }",
        3 partly_used: "@declarator «{ x: @A, y: @B }¦{ x: @B, ...@A }¦{ x: @B = @effect, y: @A }» = @obj; console.log(@A);",
        3 from_literal: "@declarator «[@A, @B]¦[, @A, @B = @any]¦[@B, ...@A]¦[@A = @any, @B = @A]» = [«@elements¦undefined, @any¦, @any¦
            ...@iterable, @any»]; console.log(@A«¦, @B»);",
        2 assigned_with_odd_key: "var @A; ({ «@odd_key:1¦[@odd_key:1]»: @A«¦ = 1» } = { [@1]: @id }); console.log(@A);",
        1 bound_with_odd_key: "@declarator { «@odd_key:1¦[@odd_key:1]»: @A } = { @1: @id }; console.log(@A);",
        2 same_name: "«var¦let» @A; ({ «@A: @A¦'@A': @A¦@A: @A = @any¦['@A']: @A¦@A» } = { @A: @leaf }); console.log(@A);",
        2 order: "const @A = {}; «[@spy(@A).x = @effect, @A[@key_value]] = @iterable¦({ [@key_value]: @spy(@A).y = @effect } = @obj)»; console.log(@A);",
        1 result: "var @A; console.log(«[@A] = @arr¦{ x: @A } = @obj¦[] = @arr¦{} = @obj»);",
        2 in_loop: "for (@declarator «[@A, @B = @leaf]¦{ 0: @A }¦{ length: @A }¦[...@A]» of [[@leaf], 'ab']) { @+const:A @simple }",
        1 swap: "let @A = @leaf, @B = @leaf; [@A, @B] = [«@B, @A¦@B, @A + 1¦@A = 1, @A»]; console.log(@A, @B);",
        1 catch_parameter: "try { throw { x: @leaf }; } catch ({ «x: @A¦y: @A = @leaf¦[@key_value]: @A» }) { @+var:A @statements }",
    }
    // For binding contexts. These behave alike in strict and sloppy code, and values never throw.
    Expression bound_value {
        8 primitive: "@primitive",
        3 undefined: "undefined",
        2 container: "«[]¦[1, 2]¦[, 3]¦{}¦{ x: 1 }¦[[4]]¦{ x: { y: 5 } }»",
        2 logged: "(console.log(@id), @primitive)",
    }
    Expression bound_default {
        4 literal: "«@primitive¦undefined¦[]¦{}¦[6, 7]¦{ x: 8 }»",
        4 logged: "(console.log(@id), «@primitive¦[9]¦{ y: 9 }»)",
        4 earlier: "«@$opaque¦[@$opaque]¦typeof @$opaque¦(() => @$opaque)()¦@$opaque ?? 1»",
        1 outer: "outer",
        1 function: "«function () {}¦() => 1¦class {}»",
        1 has: "('x' in { x: 1 })",
        1 throwing: "null.x",
    }
}
