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
    }
}
