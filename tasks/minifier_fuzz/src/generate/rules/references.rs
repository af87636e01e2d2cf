//! Where it matters that an expression is a reference: `this`, `delete`, `typeof` and `eval`.

use crate::generate::grammar::rules;

rules! {
    Syntax reference {
        8 receiver: "@declarator @A = { m() { return this === @A; } }; console.log(@invoke‹@A«.m¦.m¦@?seldom ?.m¦['m']»›);",
        3 method_in_temporary: "const @A = { m() { return this === @A; } }; @declarator @B = @A«.m¦?.m»; console.log(@B«()¦`a`¦?.()»);",
        1 guarded_method: "@?seldom const @A = @spy({ m() { return this === @A; } });
            console.log((«@A == null ? void 0 : @A.m¦@A && @A.m¦@A.m || @A.m¦@A.m ?? 0¦@unknown ? @A.m : @A['m']»)«()¦`a`¦?.()»);",
        1 function_in_literal: "function @A() { 'use strict'; return typeof this; }
            console.log(«[@A][0]¦({ m: @A }).m¦({ m: @A })?.m¦[@A][0].call¦@A.bind(1)»());",
        4 delete_non_reference: "@?seldom console.log(delete «@constant_expression¦@constant_expression¦(@same‹«NaN¦undefined¦Infinity»›)»);",
        3 delete_copy: "const @A = { x: 1 }; «console.log(delete (@same‹@A«.x¦?.x»›), @A);¦delete (@same‹@A.x›); console.log(@A);¦
            @?seldom console.log(delete (@A == null ? void 0 : @A.x), @A);¦console.log(delete (@A?.x), @A);»",
        1 delete_name: "@?sloppy «var @A = @any;¦const @A = @literal;¦@A = 1;» console.log(delete «@A¦@A¦(@same‹@A›)¦NaN¦undefined¦Infinity¦missing»);",
        2 typeof_missing: "@?GlobalsExist try { «console.log(typeof (@same‹missing›));¦typeof (@same‹missing›);¦@discard‹missing›¦
            typeof missing.x;» } catch (e) { console.log(e); }",
        3 indirect_eval: "const local = @id; console.log(local, @eval_call);",
        3 direct_eval: "«var¦let¦const» @A = @any; «console.log(eval('@A'));¦console.log((() => eval('typeof @A'))());¦
            try { eval('@A = 7'); } catch {} console.log(@A);¦console.log(eval(@spy('@A')), @A);»",
        1 eval_sees_declaration: "«function @A() { return 1; }¦class @A {}¦var @A = () => {};¦let [@A] = [1];» console.log(eval('typeof @A'));",
        1 eval_sees_binding: "«try { throw 1; } catch (@A) { console.log(eval('@A')); }¦(@A => console.log(eval('@A')))(1);¦
            new (class @A { x = console.log(eval('typeof @A')); })();¦for (const @A of [1]) console.log(eval('@A'));¦
            (function () { console.log(eval('arguments[0]'), eval('typeof this')); }).call(1, 2);»",
        3 strictness: "console.log((function () { «'use strict';¦('use strict');¦'a'; 'use strict';¦'a'; ('use strict');¦; 'use strict';¦
            `use strict`;¦'use\\x20strict';¦'use ' + 'strict';¦{ 'use strict'; }¦var @A; 'use strict';¦if (1) 'use strict';»
            return «this === undefined¦typeof this¦(function () { return !this; })()»; })());",
        1 strict_callee_inlined: "function @A() { 'use strict'; «return (function () { return typeof this; })();¦'a'.x = 1;¦undefined = 1;» }
            try { console.log(@A()); } catch (e) { console.log(e); }",
        2 this_in_nested_function: "console.log({ x: @id, m() { return «(() => this.x)()¦(function () { return this?.x; })()¦
            [0].map(() => this.x)¦[0].map(function () { return this?.x; })¦(function () { return this.x; }).call(this)¦
            new (class { [this.x] = this.x; })()¦((v = this.x) => v)()»; } }.m());",
        4 shadowed_global: "@shadowed_global",
        1 implicit_global: "@?GlobalsExist try { leaked = @any; console.log(«leaked¦typeof leaked¦globalThis.leaked»); } catch (e) { console.log(e); }",
        1 read_only_global: "@?PurePropertyWrites try { «undefined¦NaN¦Infinity»:1«++¦ = 1»; console.log(@1); } catch (e) { console.log(e); }",
        2 method_through_name: "const @A = { m() { return this === @A; } }; @renamed_call‹@A«.m¦.m¦?.m¦['m']»›",
        1 eval_through_name: "@?seldom const local = @id; console.log(local); @renamed_call‹eval›",
        1 missing_through_name: "@?seldom @?GlobalsExist try { «let @A; console.log(typeof (@A = missing));¦const @A = () => missing; console.log(typeof @A());¦
            function @A(v) { return typeof v; } console.log(@A(missing));» } catch (e) { console.log(e); }",
        1 delete_through_name: "const @A = { x: 1 }; «let @B; delete (@B = @A.x);¦const @B = () => @A.x; delete @B();¦const @B = v => v; delete @B(@A.x);» console.log(@A);",
        1 delete_known_member: "@?seldom @?PurePropertyWrites @report‹delete «'ab'¦[1]¦[@leaf, 2]¦/a/¦({ x: 1 })»«.length¦[0]¦.x¦.source¦?.length»›",
    }
    // Calls the function that `@it` refers to.
    Expression invoke {
        6 disguised: "(@same‹@it›)«()¦()¦?.()¦`a`»",
        1 parenthesized: "(@it)«()¦?.()¦`a`»",
        1 boxed: "Object(@it)()",
    }
    Expression constant_expression {
        2 not_finite: "(«0 / 0¦1 / 0¦-1 / 0¦+'a'¦1e999¦Number.NaN + 0¦void 0¦-Infinity¦+undefined»)",
        1 arithmetic: "(@number @operator @number)",
        1 any: "(0, @foldable)",
    }
    Expression eval_call {
        3 disguised: "(@same‹eval›)('typeof local')",
        1 optional: "eval?.('typeof local')",
        1 parenthesized: "(eval)('typeof local')",
        1 aliased: "(() => { const @A = eval; return @A('typeof local'); })()",
        1 guarded: "«eval == null ? void 0 : eval('typeof local')¦eval != null && eval('typeof local')»",
    }
    // A local name that looks like a built-in.
    Syntax shadowed_global {
        3 constant: "((«undefined¦NaN¦Infinity»:1) => { console.log(«@1¦@1 === void 0¦typeof @1¦@1 + 1¦@1 ?? 1¦@unknown == @1»,
            «void 0¦0 / 0¦1 / 0¦-1 / 0¦+'a'¦[][0]¦Number.NaN¦Number.POSITIVE_INFINITY¦1e999»); «¦return @1;» })(@spy(@id));",
        3 function: "((«Object¦Array¦String¦Number¦Boolean¦Symbol¦BigInt¦Error¦RegExp¦Set¦Date¦parseInt¦isNaN¦encodeURI¦Uint8Array»:1) => { @!arrow
            «@discard‹«¦new »@1(«¦@small¦'a'»)›¦console.log(«¦new »@1(«¦0¦'a'¦1, 2»));» })(function () { @tick; });",
        3 method: "((«Object¦Math¦Number¦String¦Array¦JSON¦Symbol¦Date»:1) => { @!arrow «@discard‹@1.@static_name(«¦1¦1, 2»)›¦
            console.log(@1.@static_name(«¦1¦1, 2»));¦console.log(@1.«NaN¦PI¦EPSILON»);» })(new Proxy({}, { get: () => () => @spy(@id) }));",
    }
    Syntax static_name { 1 known: "«keys¦is¦abs¦pow¦max¦isNaN¦fromCharCode¦of¦isArray¦for¦now¦create»", }
    // Calls what `@it` refers to through a name that a minifier can do without.
    Syntax renamed_call {
        2 assigned: "«let @A; console.log((@A = @it)@invocation);¦const @A = {}; console.log((@A.x = @it)@invocation);»",
        2 temporary: "@declarator @A = @it; console.log(@A@invocation);",
        2 returned: "«const @A = () => @it;¦function @A() { return @it; }» console.log(@A()@invocation);",
        2 passed: "«function @A(v) { return v; } console.log(@A(@it)@invocation);¦console.log((@A => @A@invocation)(@it));»",
        1 destructured: "@declarator «[@A] = [@it]¦{ x: @A } = { x: @it }¦[@A = @it] = []»; console.log(@A@invocation);",
    }
    Syntax invocation { 1 suffix: "«('typeof local')¦('typeof local')¦?.('typeof local')¦`a`»", }
}
