//! Small functions and records that a minifier takes apart: inlined bodies, evaluated calls,
//! dropped parameters and properties turned into variables.

use crate::generate::grammar::rules;

rules! {
    // These rules assume that a variable is in scope.
    Syntax taken_apart {
        5 inlined: "«function @A@inlinable¦@declarator @A = function @inlinable;¦const @A = @flow_arrow;» @call_site‹@A(@flow_arguments)› console.log(@$var);",
        3 immediate: "@call_site‹(function @inlinable)«(@flow_arguments)¦(@flow_arguments)¦.call(@flow, @flow)¦.apply(null, [@flow_arguments])»› console.log(@$var);",
        2 declared_later: "@call_site‹@A(@flow_arguments)› «¦@flow; »function @A@inlinable",
        2 through_wrapper: "function @A@inlinable function @B(@C, @D) { return @A(«@C¦@D, @C¦@C, @C¦...arguments¦@C = @D, @C»); }
            @call_site‹@B(@flow_arguments)›",
        3 evaluated: "function @A(@B, @C«¦ = @primitive») { @!function @+var:B @+var:C «return @term;¦if (@term) return @term; return @term;¦
            var @D = @term; @+var:D return @term;¦@term; return @B;» } console.log(@A(@primitive«¦, @primitive»)«¦, @A(@primitive, @literal)»);",
        2 curried: "«const @A = @B => @C => (@+var:B @+var:C @!arrow @flow);¦function @A(@B) { return function (@C) { @!function @+var:B @+var:C return @flow; }; }»
            const @D = @A(@flow); @flow; console.log(@D(@flow), «@D(@small)¦@A(@flow)(@flow)»);",
        2 local_outlives_call: "function @A(@B) { «var¦let» @C«¦ = @small¦ = @B»; @!function @+var:B @+var:C «¦if (@B) »@C = @flow; return () => (@!arrow @flow, @C); }
            const @D = []; @repeated‹@D.push(@A(@flow))› console.log(@D.map(v => v()));",
        2 constructed: "«function @A(@B) { @!function @+var:B this.x = @flow; «¦return @flow;» }¦class @A { @!strict @!method constructor(@B) { @+var:B this.x = @flow; } }»
            @call_site‹new @A(@flow_arguments)«¦.x»›",
        2 resumed_later: "«function* @A(@B) { @!function @+var:B «¦@flow; »yield @flow; } const @C = @A(@flow); @flow; console.log(@C.next());¦
            async function @A(@B) { @!function @+var:B @!await «¦await 0; »return @flow; } @A(@flow)@settle @flow;» console.log(@$var);",
        8 record: "@declarator @A = { x: @flow, y: @flow«¦¦, m() { return this.x++; }¦, m: function () { return this.y; }¦, m: () => @id¦, z: { x: @small }¦
            , 0: @small¦, [@spy('x')]: @id¦, ...@spy({ y: @id })¦, x: @id¦, __proto__: { z: @id }» }; @record_step‹@A› «¦@record_step‹@A› »console.log(@A.x, @A.«y¦y¦z»);",
        2 record_replaced: "«var¦let» @A = { x: @flow, y: 1 }; «¦const @B = () => @A.x; @spy(@B()); »«¦if (@flow) »@A = «{ x: @A.y, y: @A.x }¦{ x: @flow }¦{ y: @flow, x: @A.y }¦@spy({ x: 1 })»;
            console.log(@A.x, @A.y);",
        1 record_in_loop: "const @B = []; for (const v of [0, 1]) { «var¦let» @A = { x: v }; «¦@A.x++; »@B.push(() => @A.x); } console.log(@B.map(v => v()));",
        1 record_maybe_unset: "«if (@flow) var @A = { x: @flow };¦try { @spy(@A.x); } catch { @spy(@id); } var @A = { x: @flow };» @report‹@A«.¦?.»x›",
    }
    Syntax inlinable {
        5 plain: "@flow_callable",
        3 two_exits: "@!function @flow_parameters { «¦@flow; »if (@flow) return«¦ @flow»; «¦else »«return @flow;¦@flow;» }",
        2 exit_from_inside: "@!function @flow_parameters { «for (var @A of [1, 2]) if (@flow) return @A;¦try { return @flow; } finally { @flow; }¦
            switch (@flow) { case 1: return @flow; }¦try { return @$var.x.y; } catch { @flow; }¦@A: { if (@flow) break @A; return; }» «¦return @flow;» }",
        2 fresh_local: "@!function (@B) { @+var:B var @A; @+var:A «if (@flow) @A = @flow;¦@A ||= @flow;¦@A = [@A];¦@spy(@A); @A = @id;» return @A; }",
        3 passes_on: "(@A«¦, @B¦, @B = @tick») { return «@A¦@A¦[@A, @A]¦@A && @A.x¦void @A¦(@tick, @A)¦@$var + @A¦@A++¦arguments[0]¦@spy(@A)¦@A?.x»; }",
        1 inner_function: "@!function @flow_parameters { «¦@spy(@A()); »function @A() { @!function return @flow; } @flow; return @A(); }",
    }
    Syntax flow_arguments {
        2 none: "",
        5 one: "@flow",
        4 two: "@flow, @flow",
        1 surplus: "@flow, @flow, @flow",
        2 missing_value: "«undefined¦void @flow¦null»«¦, @flow»",
        2 container: "«[@flow]¦{ x: @flow }¦[]¦{}»«¦, @flow»",
        1 spread: "«¦@flow, »...«[]¦[@flow]¦[, @flow]¦@spy([1, 2])»«¦, @flow»",
    }
    // Evaluates `@it` where a body pasted in its place could go wrong.
    Syntax call_site {
        5 anywhere: "@use‹@it›",
        4 operand: "console.log(«@flow, @it¦@it, @flow¦@flow + @it¦@flow @logical @it¦@flow ? @it : @flow¦@flow_target «=¦+=» @it¦@nullish?.[@it]»);",
        3 repeated: "@repeated‹console.log(@it)›",
        2 declaration: "@declarator @A = «¦@flow, @B = »@it; @flow; console.log(@A);",
        1 guarded: "try { «@it;¦@?return return @it;» } «catch { @flow; }¦finally { @flow; }»",
        1 default: "console.log(((@A = @it) => @A)(«¦@flow»));",
        1 head: "«if (@it) @flow;¦switch (@flow) { case @it: @flow; }¦for (const v of [@it]) @spy(v);¦for (var @A = @it; !@spy(@id); );»",
    }
    Syntax repeated {
        1 twice: "«for (var @A = 0; @A < 2; @A++) @it;¦for (let @A = 2; @A--; @it);¦var @A = 2; while (@it, --@A);¦var @A = 2; do @it; while (--@A);¦
            for (const @A of [0, 1]) { @it; }¦[0, 1].forEach(() => { @it; });¦@it; @it;»",
    }
    // Reads or changes the record `@it`, often by another route than `@it.x`.
    Syntax record_step {
        3 direct: "«¦if (@flow) »«@it.@key = @flow¦@it.x += @it.y¦@it.y++¦delete @it.x¦@it.m?.()¦[@it.x, @it.y] = [@it.y, @it.x]¦@it['x'] ??= @id»;",
        3 alias: "«var @A = @it¦var @A = @flow ? @it : {}¦var @A = @it || 0¦var [@A] = [@it]¦var { x: @A } = { x: @it }¦var @A = (() => @it)()¦
            var @A = [@it][0]¦var @A = @it.valueOf()¦try { throw @it; } catch (e) { var @A = e; }¦for (var @A of [@it])¦var @A; @A ||= @it¦
            var @A = ((v = @it) => v)()¦var [@A] = (function* () { yield @it; })()¦var @A = ((v, k) => k)`${@it}`¦var @A = new (class { x = @it; })().x»; @A.x = @id;",
        2 as_a_whole: "console.log(«'z' in @it¦{ ...@it }¦Object.keys(@it)¦@it[@spy('x')]¦typeof @it¦@it.z?.x¦typeof @it.toString¦@it[0]¦@it.hasOwnProperty('x')»);",
        1 destructured: "@declarator { x: @A, «z: @B = @flow¦...@B¦y: @B» } = @it; @it.x = @id; console.log(@A, @B);",
        1 snapshot: "@declarator @A = @it.x; «@it.x = @id¦@it.m?.()¦Object.assign(@it, { x: @id })»; console.log(@A);",
        1 in_closure: "function @A() { «@it.x = @id;¦return @it.y++;» } «@A();¦if (@flow) @A();¦[0].forEach(@A);»",
    }
}
