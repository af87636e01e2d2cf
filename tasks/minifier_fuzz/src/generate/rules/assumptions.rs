//! Programs that break one documented assumption each. They appear only when that is allowed.

use crate::generate::grammar::rules;

rules! {
    Syntax outside_assumptions {
        1 within_them: "@simple",
        4 dead_zone: "@?NoTdzViolation try { «@discard‹@A›¦console.log(@probe‹@A›);¦@A = 1;¦(() => @A)();»
            «let @A = @literal;¦const @A = @literal;¦class @A {}¦let @A;» } catch (e) { console.log(e); }",
        2 dead_zone_in_clause: "@?NoTdzViolation try { switch (@unknown) { case @label: let @A = @literal; default: @use‹@A› } }
            catch (e) { console.log(e); }",
        2 this_before_super: "@?NoTdzViolation try { new (class extends Object { constructor() { «this;¦@discard‹this›¦
            class @A { [(this, 'k')]() {} }» super(); } })(); } catch (e) { console.log(e); }",
        6 noisy_conversion: "@?PureCoercion const @A = { «valueOf¦toString¦[Symbol.toPrimitive]»() { return @tick; } }; @+const:A
            @use‹«+@A¦`${@A}`¦@A + ''¦@A @operator @any¦@any @comparison @A¦{ [@A]: @effect }¦String(@A)»›",
        3 name: "@?FunctionNameUnused @named",
        8 kept_name: "@?kept_names @named",
        1 inferred_name: "@?FunctionNameUnused console.log(«(0, function () {})¦{ x: (0, () => {}) }.x¦{ ['x']: class {} }.x».name);",
        1 function_text: "@?FunctionTextUnused console.log(`${@function}`);",
        1 error_text: "@?ErrorTextUnused try { const @A = @spy(1); @A(); } catch (e) { console.log(e.message); }",
        2 patched: "@?UnpatchedBuiltins const @A = «Math.abs¦String.prototype.charAt¦Array.prototype.concat¦Number.isNaN»:1; @1 = () => @id;
            try { console.log(Math.abs(-1), 'a'.charAt(0), [].concat(1), Number.isNaN(1)); } finally { @1 = @A; }",
        4 with: "@?NoWithStatement @?sloppy «var¦let» @A = @literal; with ({ «@A¦undefined¦Infinity¦NaN¦x»: @id }) { @+var:A
            console.log(@A, undefined, Infinity, NaN); @simple }",
        2 eval_declares: "@?EvalDeclaresNothing const @A = @literal; (function () { eval('var @A = 7'); console.log(@probe‹@A›); })();",
        2 symbol: "@?NoSymbolCoercion try { @discard‹«`${Symbol()}`¦Symbol() + ''¦+Symbol.iterator¦Number(Symbol())»› } catch (e) { console.log(e); }",
        2 heritage: "@?ValidHeritage try { @discard‹class extends «@literal¦(() => {})¦@unknown» {}› } catch (e) { console.log(e); }",
        1 length: "@?NoLengthErrors try { @discard‹«new Array(2 ** 32)¦'ab'.repeat(2 ** 40)¦new ArrayBuffer(2 ** 53)»› } catch (e) { console.log(e); }",
    }
    Syntax named {
        3 declared: "«function @A() {}¦class @A {}¦function* @A() {}» console.log(@A.name);",
        3 assigned: "@declarator @A = «function () {}¦(function () {})¦() => {}¦class {}¦function @B() {}¦class @B {}»; console.log(@A.name);",
        1 assigned_later: "«let @A; @A = function () {};¦let [@A = () => {}] = [];¦let @A; @A ??= class {};» console.log(@A.name);",
        1 read_inside: "«const @A = class¦class @A» { static { console.log(this.name); } };",
    }
}
