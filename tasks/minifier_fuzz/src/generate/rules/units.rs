//! The top level of a program. A unit never throws, so the next one always runs.

use crate::generate::grammar::rules;

rules! {
    Declaration unit {
        12 function: "function @A(@B, @C) { @!function @+var:B @+var:C @function_end } @calls‹@A(v, @input)›",
        6 function_of_one: "function @A(@B) { @!function @+var:B @function_end } @calls‹@A(v)›",
        5 function_of_object: "function @A(@B, @C) { @!function @+var:B @+obj:C @function_end } @calls‹@A(v, @watched)›",
        2 function_of_array: "function @A(@B, @C) { @!function @+var:B @+arr:C @function_end } @calls‹@A(v, [@small«¦, 4»])›",
        1 function_of_typed: "const @A = (@B, @C, @D) => { @!arrow @+var:B @+num:C @+str:D @function_end }; @calls‹@A(v, @number, @string)›",
        6 expression: "function @A(@B, @C) { @!function @+var:B @+var:C return @any; } @calls‹@A(v, @input)›",
        6 constants: "try { console.log(@folded, @folded, @folded); } catch (e) { console.log(e); }",
        3 discarded: "try { @discard‹@droppable› @discard‹@any› } catch (e) { console.log(e); }",
        8 scenario: "function @A(@B) { @!function @+var:B @bare_scenario } @calls‹@A(v)›",
        6 block: "@global try { @statements } catch (e) { console.log(e); }",
        5 globals: "@global @global try { @statements } catch (e) { console.log(e); }",
        4 top_level_fact: "@top_level_fact",
        4 exported: "@?module @global @export",
        1 global_property: "@?PrivateTopLevel @?!module «var @A = @primitive;¦function @A() {}» globalThis.@A = @id; console.log(typeof @A, @A);",
        14 dataflow: "function @A(@B) { @!function @+var:B @dataflow } @calls‹@A(v)›",
        2 top_level_dataflow: "«var¦let» @A = @small;@+var:A @flow_function try { @dataflow } catch (e) { console.log(e); }",
        2 generator: "function* @A(@B) { @!function @!yield @+var:B «@inlining¦@dataflow¦@statements» } @calls‹[...@A(v)]›",
        2 asynchronous: "async function @A(@B) { @!function @!await @+var:B «@inlining¦@dataflow¦@statements» } for (const v of [0, @input]) @A(v)@settle",
        3 algebra: "@algebra_unit",
        9 taken_apart: "function @A(@B) { @!function @+var:B @taken_apart } @calls‹@A(v)›",
        1 top_level_taken_apart: "«var¦let» @A = @small;@+var:A try { @!anywhere @taken_apart } catch (e) { console.log(e); }",
        2 throwing_call: "try { @discard‹@droppable› console.log(@id); } catch (e) { console.log(e); }",
    }
    Expression folded { 1 any: "«@foldable¦@foldable¦@builtin¦@builtin¦@str»", }
    Syntax function_end { 1 body: "@statements«¦ return @any;¦ return @leaf;»", }
    // Directly in a function's body, where declarations are treated differently than in a block.
    Syntax bare_scenario {
        3 stale_fact: "@stale_fact",
        4 inlining: "@inlining",
        2 function: "@function_scenario",
        2 reference: "@reference",
        2 object: "@object_scenario",
        1 class: "@class_scenario",
        1 idiom: "@idiom",
        1 printing: "@printing",
        1 compound: "@compound @effect;",
        1 block_function: "@block_function",
        1 surroundings: "@surroundings",
        1 asynchrony: "@asynchrony",
        1 pattern: "@pattern_scenario",
    }
    // Evaluates `@it` for several values of `v`.
    Syntax calls {
        1 each: "for (const v of [«0, 1¦@input, @input¦0, @input, @input¦null, 1, @input»]) @report‹@it›",
    }
    // A top-level declaration that cannot throw.
    Declaration global {
        5 variable: "«var¦let» @A«¦ = @input¦ = @input¦ = @spy(@input)»;@+var:A",
        2 constant: "const @A = @input;@+const:A",
        2 object: "@declarator @A = «@watched¦{ x: @input }»;@+obj:A",
        1 array: "@declarator @A = [@small, 4];@+arr:A",
        5 function: "@quiet_function",
        1 class: "class @A { @!strict «¦@constructor »m@method }@+class:A",
    }
    Declaration quiet_function {
        3 declared: "function @A@callable@+fn:A",
        2 assigned: "@declarator @A = @function;@+fn:A",
        1 generator: "function* @A@generator_rest@+generator:A",
        1 asynchronous: "async function @A@async_rest@+async:A",
    }
    // The top level of a module is where a minifier knows most about a variable.
    Syntax top_level_fact {
        3 read_by_hoisted_function: "«¦console.log(@B()); ¦const @C = @B(); »«var @A = @primitive;¦if (@spy(@boolean)) var @A = @primitive;¦
            var @A = @falsy;» function @B() { return @spy(@probe‹@A›); } @B(); «¦@B();»",
        3 written_by_function: "«var¦let» @A«¦ = @primitive»; function @B() { «@A = @primitive;¦@A ??= @spy(1);¦if (@A == null) @A = @spy(1);¦
            if (!@A) { @A = @spy(2); }¦@A || (@A = @spy(3));» } @B(); @B(); «¦console.log(@probe‹@A›);»",
        3 idle_function: "«function @A(@idle_parameters) {}¦const @A = (@idle_parameters) => {};¦var @A = function (@idle_parameters) {};»
            try { @A(@arguments); @A(«¦...@watched_iterable»); } catch (e) { console.log(e); }",
        2 declared_during_await: "@?seldom async function @A(v) { @declarator @B = await @small; «v[@C] = @B;¦v.x = [@C, @B];¦v.x = @C + @B;» return v; }
            @A({})@settle @declarator @C = @spy('y'); «¦@?module export { @C };»",
        1 redeclared_function: "@?!module function @A() {} «@A(); ¦»«function @A() { @spy(@id); }¦var @A = () => @spy(@id);» @A();",
        1 single_use: "@declarator @A = «@spy(@input)¦@input»; try { @consume‹@A› } catch (e) { console.log(e); }",
    }
    Declaration export {
        3 variable: "export «var¦let» @A«¦ = @input»;@+var:A try { @A = @any; @simple } catch (e) { console.log(e); }",
        2 constant: "export const «@A = @input¦{ x: @A } = @watched¦[@A] = [@input]»;@+const:A",
        2 function: "export function @A@callable @calls‹@A(v)›",
        2 list: "let @A = @input; export { @A«¦ as @B¦ as '@B c'¦, @A as @B» }; «¦@A = @primitive;¦(() => { @A = @id; })();»",
        1 class: "export class @A { static x = @spy(@id); }",
        1 object: "export const @A = {}; @A.x = @input;",
        1 read_by_importer_only: "export «let¦var» @A = @primitive; «function @B() { @A = @id; } @B();¦@A += 'a';¦[@A] = [@id];¦for (@A of [@id]);»",
    }
    // A module can have only one, so it is not a unit.
    Syntax default_export {
        2 expression: "export default «@input¦(0, @spy(@id))¦(function () { @spy(@id); })()¦(class { static x = @id; }).x¦(function () {})¦
            (async () => {})¦(function () { return @id; })`a`»;",
        2 function: "export default «¦async »function «¦@A»() {«¦ @spy(@id); »}",
        1 called: "export default function @A@callable @calls‹@A(v)›",
        1 class: "export default class «¦@A »{ static x = @spy(@id); }",
        1 renamed: "let @A = @input; export { @A as default }; «¦@A = @id;»",
    }
}
