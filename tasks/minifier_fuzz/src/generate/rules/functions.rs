//! Functions: declaring and calling them, their parameters, and `arguments`.

use crate::generate::grammar::rules;

rules! {
    Declaration parameters {
        3 none: "()",
        6 one: "(@~A)@+var:A",
        4 two: "(@~A, @~B)@+var:A@+var:B",
        2 default: "(@~A, @+var:A @B = @any)@+var:A@+var:B",
        1 only_default: "(@A = @any)@+var:A",
        1 rest: "(«¦@B, »...@A)@+const:A",
        1 pattern: "(«{ x: @A }¦[@A]¦{ x: @A = @leaf } = {}¦[@A = @leaf] = []¦{ @A } = @obj»)@+var:A",
    }
    Syntax body {
        4 statements: "{ @statements }",
        4 returning: "{ @statements return @any; }",
        4 expression: "{ return @any; }",
        1 empty: "{}",
    }
    // What follows the name of a function.
    Syntax callable {
        9 plain: "@!function @parameters @body",
        1 strict: "@!function @!strict (@~A) { @+var:A 'use strict'; @statements }",
    }
    Syntax method { 1 plain: "@!method @parameters @body", }
    Expression function {
        3 expression: "function «¦¦@A»@callable",
        3 concise_arrow: "@!arrow @parameters => @any",
        2 arrow: "@!arrow @parameters => @body",
    }
    Declaration function_declaration {
        5 declared: "function @A@callable@+fn:A",
        4 assigned: "@declarator @A = @function;@+fn:A",
        2 with_method: "const @A = { x: @leaf, m@method };@+instance:A",
        2 generator: "function* @A@generator_rest@+generator:A",
        1 asynchronous: "async function @A@async_rest@+async:A",
    }
    Expression call {
        2 spy: "@spy(@arguments)",
        12 function: "@$fn(@arguments)",
        2 indirect: "@$fn.«call(@nullish, @any)¦call({ x: 1 })¦apply(null, @arr)¦bind(null, @any)()»",
        1 as_callback: "[@elements].map(v => @$fn(v))",
        8 method: "@$instance«.m¦.m¦?.m¦.m?.¦['m']»(@arguments)",
        6 constructed: "new @$class(@arguments)«.m(@arguments)¦.@key¦»",
        4 generator: "«[...@$generator(@arguments)]¦@$generator(@arguments).next()»",
        4 awaited: "@?await await @$async(@arguments)",
    }
    Expression immediate_call {
        6 any: "(@function)(@arguments)",
        3 thunk: "(@!arrow () => «@any¦{ @any; }¦{ return @any; }¦{}»)()",
        2 function_thunk: "(@!function function () { «¦@any;¦return @any;¦return;» })(«¦@effect»)",
        1 empty_with_arguments: "(«(@A, @B) => {}¦(...@A) => {}¦function (@A) {}¦({ x: @A }) => {}¦([@A]) => {}¦(@A = @tick) => {}¦
            (...[@A = @tick]) => {}¦({}) => {}»)(@arguments)",
        1 with_receiver: "(function @callable).«call¦apply»(@obj)",
        1 constructed: "new (@!function function () { this.x = @any; «¦return @any;¦@statements» })()",
        // An annotation is a promise, so these calls have no effects beyond their arguments'.
        2 annotated: "/* #__PURE__ */ «(() => @primitive)()¦(v => v)(@any)¦(function () { return @primitive; })()¦Array.of(@any, @effect)¦
            new Array(@any, @leaf)¦(() => { return [@primitive]; })()»",
    }
    Syntax function_scenario {
        4 empty_function: "«function @A(@idle_parameters) {«¦ return; ¦ return @primitive; »}¦const @A = (@idle_parameters) => «{}¦@primitive»;¦
            var @A = function (@idle_parameters) {};¦function* @A(@idle_parameters) {}» @A(@arguments); @use‹@A(@arguments)›",
        1 annotated_function: "/* #__NO_SIDE_EFFECTS__ */ function @A(v) { return [v]; } @A(@any); @use‹@A(@effect)›",
        3 called_twice: "@declarator @A = @function; @use‹@A(@arguments)› @use‹@A(@arguments)›",
        2 called_once: "function @A@callable @use‹@A(@arguments)›",
        1 called_before_declared: "@use‹@A(@leaf)› function @A@callable",
        4 arguments_alias: "console.log((function (@A«¦¦, @B¦ = undefined¦, ...@B») { «@A = @id;¦arguments[0] = @id;¦@A++;¦var @A = @id;¦
            [].shift.call(arguments);¦(() => { @A = @id; })();¦delete arguments[0]; @A = @id;¦var @C = @A; arguments[0] = @id; @spy(@C);¦
            var @C = arguments[0]; @A = @id; @spy(@C);¦var @C = arguments; @C[0] = @id;»
            return «arguments[0]¦@A¦[@A, arguments[0], arguments.length]¦[...arguments]»; })(«¦@leaf¦@leaf¦@leaf, @leaf»));",
        1 arguments_rebound: "@?sloppy console.log((function («¦v¦arguments») { «var arguments;¦var arguments = [3];¦arguments = [4];¦
            function arguments() {}¦{ let arguments = 1; }» return typeof arguments«¦[0]»; })(@leaf));",
        1 arguments_in_arrow: "console.log((function () { return («() => arguments[0]¦function () { return arguments[0]; }¦
            (v = arguments.length) => v»)(«¦@id»); })(@leaf, @id));",
        2 recursion: "console.log((function @A(@B, @C) { @!function @+var:C if (@B <= 0) return @any; «¦@simple »return «@A(@B - 1, @any)¦
            [@A(@B - 1), @leaf]¦@any @operator @A(@B - 1, @C)»; })(2, @leaf));",
        1 mutual_recursion: "function @A(v) { @tick; return v > 0 ? @B(v - 1) : @id; } function @B(v) { return @A(v - 1); }
            «¦console.log(@A(2));¦@B(1);»",
        1 only_calls_itself: "@declarator @A = «v => v && @A(v - 1)¦function (v) { return v && @A(v - 1); }¦class { m() { return @A; } }»;
            «¦console.log(typeof @A);»",
        3 own_name: "var @B = @spy(@id), @C = function @A() { «var @A = [@B];¦@A = 1;¦let @A = @B;¦var @A;¦¦function @A() {}»
            return «typeof @A¦[@A, @B]¦eval('typeof @A')¦@A === @C»; }; console.log(@C(), @C(1));",
        2 counter: "function @A(@B) { return «() => @B++¦function () { return @B += 2; }¦v => [@B, @B = v]»; } const @C = @A(@small), @D = @A(1);
            console.log(@C(1), @D(2), @C(3));",
        2 called_elsewhere: "let @A; { let @~B = @any; @+var:B @A = @function; @simple } @use‹@A(@arguments)›",
        2 reassigned: "«let @A = () => {};¦var @A = () => @id;¦function @A() {}» @use‹@A(«¦@A = () => @tick»)›
            «¦if (@test) »@A = () => @tick; @use‹@A()›",
        2 parameter_scope: "console.log(((@A, @B = «() => @A¦@A¦@spy(@A)¦[@A]») => { «@A = @id;¦@A++;¦»
            return [@A, typeof @B == 'function' ? @B() : @B]; })(@leaf));",
        1 length: "@?FunctionLengthUnused console.log((«function (@idle_parameters) {}¦(@idle_parameters) => 1¦
            (@A, @B = undefined, @C) => @C¦function (@A, @B) { return @A; }»).length);",
        1 constructor_check: "@declarator @A = «function () {}¦() => {}¦function () { return 1; }¦async function () {}¦{ m() {} }.m¦
            { m: function () {} }.m¦{ m: () => {} }.m»; try { «new @A();¦console.log(new @A());¦console.log(typeof @A.prototype);» }
            catch (e) { console.log(e); }",
        1 identity: "const @A = () => «function () {}¦[]¦({})¦/a/¦@B», @B = «[]¦() => 1¦/a/g»; console.log(@A() === @A());",
        1 new_target: "function @A() { «return @spy(!new.target);¦@spy((() => typeof new.target)());¦
            if (!(this instanceof @A)) return new @A(); @tick;» } @A(); new @A();",
        1 property_of_function: "«function @A() {}¦const @A = () => {};¦class @A {}» @A.x = @any; «¦console.log(@A.x);¦@A.x++;¦@A.x.y;»",
        1 callee: "@?sloppy @?CalleeUnused console.log((function (v) { return v ? arguments.callee(0) + 1 : @id; })(1));",
        1 duplicate_parameters: "@?sloppy console.log((function (@A, @A«¦, @B») { return @A; })(@leaf«¦, @leaf»));",
        2 inlined_in_loop: "function @A(@B) { «var @C; if (@B) @C = @id; return () => @C;¦return () => @B;¦let @C = @B; return () => @C++;» }
            const @D = []; for (var @E = 0; @E < 2; @E++) @D.push(@A(@E)); console.log(@D[1](), @D[0](), @D[1]());",
        1 inlined_in_default: "function @A(v) { var @B = [v]; return @B; } console.log(((@C = @A(@id), @D = @A(@id)) => [@C, @D])());",
        1 inlined_in_field: "function @A(v) { «return typeof this;¦return arguments.length;¦var @B = v; return () => @B++;» }
            class @C { x = @A(1); } const @D = [new @C().x, new @C().x]; console.log(@D.map(v => typeof v == 'function' ? v() : v));",
        2 constant_argument: "function @A(@B, @C«¦ = @leaf¦ = @B») { @!function @+var:B @+var:C «¦@simple »return @any; }
            console.log(@A(@literal:1, @leaf), @A(@1«¦, undefined¦, @leaf»), @A(«@1¦...[@1]¦...@iterable»));",
        1 unused_parameter_before_used: "function @A(@B, @C, ...@D) { return «@C¦@D¦arguments.length¦[@C, @D]»; }
            console.log(@A(«@effect¦...@iterable», @leaf«¦, @effect»));",
        4 body_without_effects: "«(() => { @quiet_statement })();¦(function () { @quiet_statement @quiet_statement })();¦
            function @A() { @quiet_statement } @A(); @A();¦(class { static { @quiet_statement } });¦const @A = (() => { @quiet_statement })();»",
        3 known_argument: "(«(@A, @B) =>¦function (@A, @B)» { «¦¦'use strict'; »«¦¦if (@B) @write‹@A›¦var @A;¦(() => { @write‹@A› })();¦{ var @A = @literal; }¦
            for (var @A of [@id]);» console.log(@probe‹@A›, @A @operator @literal, @probe‹@B›); })(«@primitive¦@constant»«¦, @primitive¦, @unknown»);",
        2 called_while_unset: "@?seldom try { «@A(); var @A = @idle_function;¦if (@unknown) var @A = @idle_function; @A();¦if (@unknown) { var @A = @idle_function; } @use‹@A(@effect)›¦
            var @A = @idle_function; for (var @A of [@leaf]); @A();» console.log(@id); } catch (e) { console.log(e); }",
        1 assigned_own_name: "@report‹(function @A() { «¦'use strict'; »«@A = @id¦@A++¦[@A] = [1]¦@A &&= @tick»; «¦return typeof @A;» })()›",
    }
    // Parameters that nothing reads, some of which still run code or throw.
    Syntax idle_parameters {
        1 list: "«¦¦@A¦@A, @B¦...@A¦@A = @tick¦@A = 1¦{ x: @A }¦{}¦[]¦[@A]¦{ x: @A } = {}¦{ [@tick]: @A } = {}¦@?seldom ...[@A = @tick]¦@A, @B = @A.x»",
    }
    // Looks free of effects, and often is.
    Syntax quiet_statement {
        3 pattern: "var «[]¦{}¦[@A]¦{ x: @A }¦[@A = @spy(@id)]¦{ [@spy('x')]: @A }¦{ x: @A = @spy(@id) }¦[...@A]» =
            «[]¦[1]¦{}¦null¦1¦'a'¦@watched¦@watched_iterable»;",
        2 expression: "@!anywhere «@constant¦@unknown¦@unknown.x¦@unknown @operator @literal¦@droppable¦@unknown?.[`x`]»;",
        2 control: "@!anywhere «if (@unknown) { var @A = @constant; }¦@A: { break @A; }¦switch (@unknown) { case @label: }¦
            try { @throwing; } finally {}¦for (var @A of @unknown);¦for (var @A in @unknown);¦do ; while (@falsy);¦throw @id;»",
        1 declaration: "{ «class @A { static [@spy('x')]; }¦function @A() {}¦let @A = @tick;» }",
    }
    Expression idle_function { 1 empty: "«function () {}¦() => {}¦() => 1¦v => v»", }
}
