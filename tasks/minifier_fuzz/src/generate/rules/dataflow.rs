//! Dense reads and writes of a few local variables, with little else in the way. This is what
//! variable collapsing, dead-store removal and function inlining work on.

use crate::generate::grammar::rules;

rules! {
    // These rules assume that a variable is in scope.
    Syntax dataflow {
        4 two_locals: "«var¦let» @A = @flow, @B«¦ = @flow»; @+var:A @+var:B @flow_steps console.log(«@A¦@B¦@A, @B», @$var);",
        2 with_object: "«var¦let» @A«¦ = @flow»; @declarator @B = { x: @flow, y: @small }; @+var:A @+obj:B @flow_steps
            console.log(@A, «@B¦@B.x¦@B.x, @B.y»);",
        4 with_function: "«var¦let» @A«¦ = @small»; @+var:A @flow_function @flow_steps console.log(«@A¦@flow», @$var);",
        1 with_two_functions: "var @A = @small; @+var:A @flow_function @flow_function @flow_steps console.log(@A);",
        4 with_array: "«var¦let» @A«¦ = @small»; @declarator @B = «[@small]¦@spy([@small, 4])¦[1, 2, 3]»; @+var:A @+arr:B «¦@flow_function »@array_steps‹@B› console.log(@A, @B);",
        2 with_arguments: "(function (@A, @B) { @!function @+var:A @+var:B «¦var @C = arguments; »@aliased_step @flow_steps @aliased_step console.log(@A, «@B¦arguments[1]»); })(@flow«¦, @flow¦, @flow»);",
        2 declared_twice: "(function (@A) { @!function var @B«¦ = @flow»; @+var:A @+var:B @flow_steps «¦if (@flow) »var «@A¦@B» = @flow; @flow_step console.log(@A, @B); })(@flow);",
        2 separate_lives: "for (const v of [0, 1]) { @!loop «¦if (v) »var @A = @flow; console.log(@A); «¦if (!v) ¦if (@flow) »var @B«¦ = @flow¦ = @$var.x.y»; «¦@flow; »console.log(@B); }",
        2 hoisted: "(function () { @!function @+var:A «¦@spy(@B()); »{ @flow_step } var @A = @flow; console.log(@B(), @A); function @B() { @!function return @flow; } })();",
    }
    Expression flow else "«@$var¦@$var¦@$var¦@$var¦@small¦@small¦@$const¦@$obj.@key¦@$fn(@$var)¦@spy(@id)»" {
        6 assign: "@flow_target = @flow",
        3 compound: "@flow_target «+¦-¦*¦|¦||¦&&¦??»= @flow",
        3 update: "«@flow_target++¦--@flow_target»",
        6 binary: "@flow «+¦+¦-¦*¦&¦<¦==¦!==» @flow",
        4 logical: "@flow @logical @flow",
        3 conditional: "@flow ? @flow : @flow",
        2 sequence: "(@flow, @flow)",
        2 unary: "«!¦-¦~¦void ¦typeof »@flow",
        6 call: "@$fn(«¦@flow¦@flow, @flow»)",
        2 logged: "@spy(@flow)",
        1 container: "«[@flow, @flow][«0¦1»]¦{ x: @flow, y: @flow }.@key¦[@flow]¦`${@flow}`»",
        1 optional: "@flow?.«x¦[(@flow, 'x')]¦valueOf(@flow)»",
        3 immediate_call: "(«function @flow_callable¦@flow_arrow»)(«¦@flow¦@flow, @flow»)",
        1 destructure: "(«[@flow_target = @flow] = [«¦@flow»]¦{ x: @flow_target } = { x: @flow }»)",
        1 throwing: "@$var.x.y",
        3 yield_value: "@?yield yield @flow",
        3 await_value: "@?await await @flow",
        2 by_hidden_call: "@hidden_call‹@$var «=¦+=» @small›",
        1 edge: "@primitive",
        1 test: "«@$var == null¦typeof @$var == 'number'¦@$var === @small»",
        6 array: "«@array_read‹@$arr›¦@array_write‹@$arr›»",
    }
    Expression flow_target {
        4 variable: "@$var",
        2 property: "@$obj.@key",
    }
    Declaration flow_parameters {
        2 none: "()",
        4 one: "(@~A)@+var:A",
        3 two: "(@~A, @~B)@+var:A@+var:B",
        1 default: "(@~A, @+var:A @B = @flow)@+var:A@+var:B",
        1 only_default: "(@A = @flow)@+var:A",
        1 pattern: "(«{ x: @A }¦[@A]¦{ x: @A = @flow } = {}¦[@A = @flow] = []¦{ x: @A } = { x: @flow }»«¦, @B»)@+var:A",
        1 rest: "(«¦@B, »...«@A¦[@A]¦[@A = @flow]»)@+var:A",
    }
    Syntax flow_callable {
        4 expression: "@!function @flow_parameters { return @flow; }",
        4 steps: "@!function @flow_parameters { @flow_steps «¦return @flow;» }",
        3 with_local: "@!function (@B) { @+var:B var @~A«¦ = @flow»; @+var:A @flow_steps return «@A¦@flow»; }",
    }
    Expression flow_arrow { 1 any: "@!arrow @flow_parameters => «@flow¦{ @flow_steps }»", }
    Declaration flow_function {
        3 declared: "function @A@flow_callable@+fn:A",
        2 assigned: "@declarator @A = «function @flow_callable¦@flow_arrow»;@+fn:A",
    }
    Declaration flow_steps { 1 list: "@flow_step«¦ @flow_step¦ @flow_step¦ @flow_step @flow_step»", }
    Declaration flow_step else "«@flow_target = @flow¦@flow_target = @flow¦@flow¦console.log(@flow)»;" {
        5 assign: "@flow_target = @flow;",
        2 expression: "@flow;",
        5 temporary: "«var¦var¦let» @A = @flow;@+var:A @flow_step",
        1 constant: "const @A = @flow;@+const:A @flow_step",
        1 redeclared: "(function (@A) { @!function @+var:A @flow_steps var @A«¦ = @flow»; console.log(@A); })(@flow);",
        4 branch: "if (@flow) { @flow_steps }«¦ else { @flow_steps }»",
        3 exit: "if (@flow) «@?return return @flow;¦@?return return;¦@?break break;¦@?continue continue;¦throw @flow;»",
        3 loop: "«for («var¦let» @A = 0; @A < 2; @A++)¦for (var @A = 2; @A-- && @flow; @flow)¦for (var @A in [1, 2])¦
            for (const @A of [1, 2])» { @!loop @flow_steps }",
        1 do_while: "var @A = 2; do { @!loop @flow_steps } while (--@A«¦ && @flow»);",
        3 try: "try { @flow_steps «¦@$var.x.y;¦throw @flow;» } «catch { @flow_steps }¦finally { @flow_steps }¦catch {}»",
        1 catch_shadows: "try { throw @small; } catch (@~A) { @+var:A @flow_steps }",
        2 switch: "switch (@flow) { @!break case @flow: @flow; «¦break; »«default¦case @small»: { @flow_steps } «¦case @flow: @flow;» }",
        1 shadowing_block: "{ let @~A = @flow; @+var:A @flow_steps }",
        1 label: "@A: { @flow_steps if (@flow) break @A; @flow; }",
        1 function: "@flow_function @flow_step",
        1 deferred: "Promise.resolve().then(() => { @!arrow console.log(@flow); })@settle",
        1 generator: "for (const v of (function* () { @!function @!yield @flow_steps yield @flow; })()) { console.log(v); @flow; }",
        1 asynchronous: "(async () => { @!arrow @!await @flow_steps return @flow; })()@settle",
        1 class: "console.log(new (class { @!strict @!initializer «¦static »x = @flow; «¦static { @flow_steps }» })());",
        2 pattern: "«var¦let» «[@A] = [@flow]¦[@A = @flow, @B] = [«¦, @flow¦@flow, @flow»]¦{ x: @A } = { x: @flow, y: @flow }¦{ x: @A = @flow } = @flow¦
            { [(@flow, 'x')]: @A } = { x: @flow }¦[, ...@A] = [@flow, @flow]»;@+var:A @flow_step",
        2 copy: "@declarator @A = @$var:1; «@1 = @flow;¦@flow;¦@hidden_call‹@1 = @id›;» console.log(@A«¦, @1»);",
        2 two_temporaries: "@declarator @A = @flow, @B = @flow; console.log(«@B, @A¦@flow, @A, @B¦@A, @flow, @B¦@flow ? @A : @B¦@B @logical @A»);",
        2 assigned_in_head: "var @A«¦, @B»; @+var:A «if (@A = @flow, @flow) @flow;¦switch (@A = @flow, @A) { case @flow: @flow; }¦for (@A = @flow; @spy(0); );¦
            for (var @C in (@A = @flow, [1])) @flow;¦let @C = (@A = @flow, @flow); @spy(@C);¦@?return return @A = @flow, @flow;» console.log(@A);",
        2 same_in_branches: "if (@flow) { «¦@flow; »@flow:1; «¦@flow; »} else { «¦@flow; »@1; }",
        1 guarded_loop: "var @A = 3; «while (@A--)¦for (; @A--; @flow)» { @!loop if (@flow) «break¦continue»; «¦else »@flow; }",
        1 once: "do { @!loop @flow_steps } while («0¦false¦@flow, 0»);",
        1 assigned_by_loop: "for (@flow_target «of¦in» [«¦@flow¦@flow, @flow»]) «;¦@flow;¦break;»",
        1 cleanup: "try { «¦@flow; »«@?return return @flow;¦@?break break;¦@?continue continue;¦throw @flow;» } finally { @flow; @spy(@$var); }",
    }
    // Evaluates `@it` with no call in sight.
    Expression hidden_call {
        3 getter: "@?PurePropertyReads «{ get x() { return @it; } }.x¦{ ...{ get x() { return @it; } } }.x»",
        1 setter: "@?PurePropertyWrites { set x(v) { @it; } }.x = 1",
        2 iterator: "[...«(function* () { yield @it; })()¦{ *[Symbol.iterator]() { @it; } }»].length",
        2 class: "«(class { static x = @it; }).x¦!class { static { @it; } }¦new (class { x = @it; })().x¦!class { [@it]() {} }»",
        1 default: "«((v = @it) => v)()¦(({ x: v = @it }) => 1)({})»",
        1 tag: "(() => @it)`a`",
        1 callback: "[0].map(() => @it)[0]",
        1 instance_check: "1 instanceof { [Symbol.hasInstance]: () => @it }",
    }
    // In sloppy code a parameter and its element of `arguments` are one variable.
    Syntax aliased_step {
        2 write: "arguments[«0¦0¦1»] «=¦+=» @flow;",
        1 read: "console.log(@flow, arguments[«0¦1»]);",
        3 between: "@declarator @A = «arguments[0] = @id¦arguments[0]++¦@$var¦arguments[0]¦@$var = @id»; console.log(«@$var¦arguments[0]¦arguments[1] = @id», @A);",
    }
    // An array is converted, spread or copied at one moment, so that step must not cross a change to it.
    Syntax array_steps {
        5 any: "@flow_steps",
        4 temporary: "@declarator @A = @array_write‹@it›; console.log(«@array_read‹@it›, @A¦[@array_read‹@it›, @A]¦`${@it}${@A}`¦@it + 1 + @A»);",
        3 snapshot: "@declarator @A = @array_read‹@it›; «@array_write‹@it›; console.log(@A);¦console.log(@array_write‹@it›, @A);»",
        5 one_expression: "@use‹@array_pair‹@it››",
        1 iterated: "for (const v «of¦of¦in» «@it¦[...@it]¦@it.slice()¦[].concat(@it)») { console.log(v); @it.pop(); }",
    }
    Expression array_read {
        4 converted: "«+@it¦-@it¦`${@it}`¦@it + ''¦@it @operator 1¦@it @comparison @small¦String(@it)¦Number(@it)¦isNaN(@it)¦{ [@it]: 1 }»",
        3 copied: "«[...@it]¦{ ...@it }¦[].concat(@it)¦@it.join()¦Array.of(...@it)»",
        2 part: "@it«.length¦[0]¦?.[0]»",
    }
    Expression array_write { 1 change: "«@it.pop()¦@it.push(@small)¦@it.shift()¦@it[0] = @id¦@it.length = 0¦(@it.pop(), @small)¦+@it.pop()»", }
    // Uses the array `@it`, then changes it.
    Expression array_pair {
        3 operators: "«@it¦@array_read‹@it›» @operator:1 «@array_write‹@it›¦(@small @1 @array_write‹@it›)¦(@array_write‹@it› @1 @small)¦@small @1 @array_write‹@it›»",
        2 text: "«`${@it}${@array_write‹@it›}`¦@it + '' + @array_write‹@it›¦'' + @it + `${@array_write‹@it›}`¦@it + `a${@array_write‹@it›}`¦[@it, @array_write‹@it›].join('')»",
        2 concat: "«''¦'a'¦[]¦[0]».concat(«@it¦...@it»«, @array_write‹@it›¦»)«¦.concat(@array_write‹@it›)»",
        1 arguments: "«Math.pow¦Math.max¦Array.of¦Array»(«@it¦...@it¦...[...@it]», @array_write‹@it›)",
        1 compared: "«@it¦@array_read‹@it›» @comparison @array_write‹@it›",
        1 key: "{ [@it]: @array_write‹@it› }",
    }
}
