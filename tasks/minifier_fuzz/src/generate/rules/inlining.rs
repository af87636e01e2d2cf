//! Values that a minifier wants to move to where they are used, and what must stop it.

use crate::generate::grammar::rules;

rules! {
    Syntax inlining {
        12 single_use: "@declarator @A = @moved; @consume‹@A›",
        3 two_temporaries: "@declarator @A = @moved, @B = @moved; console.log(«@A, @B¦@B, @A¦@B @operator @A¦@A @logical @B¦
            @leaf ? @A : @B¦[@A, @leaf, @B]¦{ [@B]: @A }»);",
        2 chain_of_temporaries: "@declarator @A = @moved; @declarator @B = @around‹@A›; @consume‹@B›",
        3 across_statement: "@declarator @A = @moved; «@effect;¦@simple¦var @B = @effect;» @consume‹@A›",
        4 snapshot_then_mutate: "«var¦let» @B = @unknown; @declarator @A = «@B¦@B¦@B + 1¦[@B]¦!@B»;
            «@mutation‹@B›; console.log(@A);¦console.log(@mutation‹@B›, @A);¦console.log((@mutation‹@B›) @operator @A);» console.log(@B);",
        5 mutate_then_read: "«var¦let» @B = @unknown; «¦function @C() { return @B = @id; } »@declarator @A = «@mutation‹@B›¦[@B = @id]»;
            «console.log(@B, @A);¦console.log(@B @operator @A);¦@B += @A;¦@B ||= @A;¦console.log([@B, @A]);¦@B = @B + @A;» console.log(@B);",
        3 call_mutates_operand: "«var¦let» @B = @small; function @C() { @B = @id + 10; return 1; } @declarator @A = @C();
            «console.log(@B @operator @A);¦@B += @A;¦console.log({ [@B]: @A });¦console.log(`${@B}${@A}`);¦console.log(@B ? @A : 0);»
            console.log(@B, @C());",
        4 call_replaces_base: "«var¦let» @B = { x: 1 }, @D = @B; function @C() { @B = { x: 2 }; return 3; }
            «@declarator @A = @C(); @B.x «=¦+=» @A;¦@B.y || (@C(), @B.y = 4);¦@B.y ?? (@B = {}, @B.y = 4);¦@B.x && (@B.x = @C());¦
            @B.x = (@C(), @B.x + 1);¦@C() ? @B.y = 1 : @B.y = 2;¦@B.x = @B.x + @C();¦(@B = {}).y || (@B.y = 5);¦
            @B.y == null && (@B = {}, @B.y = 6);» console.log(@B, @D);",
        2 call_replaces_key: "«var¦let» @B = 'x'; const @D = { x: 1, y: 2 }, @C = () => (@B = 'y', 3);
            «@declarator @A = @C(); @D[@B] = @A;¦@D[@B] = @D[@B] + @C();¦@D[@B] && (@C(), @D[@B] = 4);¦@C() ? @D[@B] = 5 : @D[@B] = 6;»
            console.log(@D);",
        2 call_replaces_callee: "«var¦let» @B = v => @spy([1, v]); function @C() { @B = v => @spy([2, v]); return 3; }
            «@declarator @A = @C(); @B(@A);¦@C() ? @B(4) : @B(5);¦@B(@C());»",
        3 array_converted_then_mutated: "console.log((@A => «+@A¦+@A¦-@A¦@A¦`${@A}`¦(@A + '')¦Number(@A)¦~@A» @operator
            «(@A.pop(), @small)¦@A.push(1)¦(@A[0] = 9)¦+@A.pop()»)(@spy([@small])));",
        2 property_then_write: "const @B = @spy({ x: @small }); @declarator @A = «@B.x¦{ ...@B }¦('x' in @B)»;
            «@B.x = @id; console.log(@A);¦console.log(@B.x++, @A);¦console.log(delete @B.x, @A);»",
        2 into_repeated_code: "@declarator @A = «@moved¦[]¦{}¦/a/g»; «const @B = () => @A; console.log(@B() === @B());¦
            for (var @B = 0; @B < 2; @B++) console.log(@A);¦for (var @B = 0; @B++ < 2 && [@A]; ) @effect;¦
            class @B { x = @A; } console.log(new @B().x === new @B().x);»",
        2 assigned_then_used: "«var¦let» @A; @A = @moved; @consume‹@A› «¦console.log(@A);»",
        2 dead_store: "«var¦let» @A = @any; «¦@effect; »@A = @any; «¦if (@test) @A = @any; »console.log(@A);",
        2 constant_used_often: "«const¦const¦let¦var» @A = @primitive; @+const:A @consume‹@A› @use‹@any›",
        2 argument_order: "function @A(@B, @C) { return «@C @operator @B¦[@C, @B]¦@B @logical @C¦@C¦[@B, @B]¦@B ? @C : 0¦(@tick, @B)¦
            (@B = @C, @B)¦() => @B»; } console.log(@A(@moved, @moved));",
        2 captured_name: "@declarator @B = () => @$var:1; console.log((@1 => [@B(), @1])(@id));",
        1 local_state: "function @A(v) { var @B; if (v) @B = @id; return @B; } for (const v of [1, 0]) console.log(@A(v));",
        3 proto_shorthand: "@?seldom @declarator __proto__ = «{ x: 1 }¦null¦@any»; console.log(Object.keys({ «__proto__¦__proto__: __proto__¦...{ __proto__ }¦'__proto__': __proto__¦['__proto__']: __proto__» }));",
        4 pure_read_into_branch: "«var¦let» @B = @unknown; @declarator @A = «@B¦@B¦!@B¦typeof @B¦[@B]¦@B === 1¦() => @B»;
            console.log(«(@mutation‹@B›) @logical @A¦(@mutation‹@B›) ? @A : 0¦@leaf @logical [@mutation‹@B›, @A]¦
            [@leaf @logical (@mutation‹@B›), @A]¦[@leaf ? @mutation‹@B› : 0, @A]¦[@leaf?.[(@mutation‹@B›, 'x')], @A]¦
            { x: @mutation‹@B›, y: @A }¦[`${@mutation‹@B›}`, @A]», @B);",
        4 effect_into_branch: "@declarator @A = @effect; console.log(«@unknown @logical @A¦@constant @logical @A¦@unknown?.x[+@A]¦
            @unknown?.valueOf(@A)¦@unknown?.x?.valueOf(@A)¦@target @logical= @A¦@unknown ? @A : 0¦@unknown @logical (@leaf @logical @A)¦
            @unknown @logical [@A]»);",
        1 temporary_in_loop: "for (const v of [0, 1]) { «¦if (v) console.log(@A); »var @A«¦ = @moved»; «@A = @any;¦» @consume‹@A› }",
        1 same_name_in_scope: "@declarator @A = @moved; «switch (@A) { default: let @A = @id; console.log(@A); }¦
            for (let @B = @A, @C = () => @B; ; ) { let @A = @id; console.log(@A, @C()); break; }¦
            console.log((@A => @A)(@id), @A);¦try { throw @A; } catch (@A) { console.log(@A); }»",
        1 function_value: "@declarator @A = «function () { return typeof this; }¦() => typeof this¦function () { return arguments.length; }¦
            class { static x = @id; }»; console.log(«{ m: @A }.m()¦[@A][0](1)¦typeof new @A()¦@A`a`¦@A.x¦@A.call(1)»);",
    }
    Expression moved {
        5 effect: "@effect",
        4 any: "@any",
        2 variable: "@unknown",
        1 getter: "@watched.x",
        1 missing: "@?GlobalsExist missing",
        3 suspension: "@?await await @leaf",
        3 yielded: "@?yield yield @leaf",
        1 constant: "@constant",
        1 copied: "«{ ...@watched }¦[...@watched_iterable]¦{ ...@obj }»",
    }
    // An expression that reads `@it` once: early, late or perhaps never.
    Expression around {
        2 alone: "@it",
        3 binary: "«@it @operator @any¦@any @operator @it¦@any @comparison @it»",
        3 conditional: "«@any @logical @it¦@it @logical @any¦@test ? @it : @any¦@it ? @any : @any¦@test ? @any : @it»",
        2 unary: "«typeof ¦void ¦-¦!¦+»@it",
        2 array: "[«@any, @it¦...@iterable, @it¦@it, @any¦...[@it]¦, @it»]",
        2 object: "{ «x: @any, y: @it¦[@key_value]: @it¦[@it]: @any¦...@obj, y: @it¦@it¦get x() { return 1; }, y: @it» }",
        2 template: "`${@any}${@it}`",
        3 argument: "«@spy¦@$fn¦@$instance.m¦Array.of¦@nullish?.¦@unknown?.valueOf¦new Object¦String.raw`a`.concat»(«¦@any, ¦...@iterable, »@it)",
        2 member: "«@it?.@key¦@it.@key¦@it?.[@key_value]¦@unknown?.[+@it]¦@obj[+@it]»",
        3 assigned: "@target «=¦=¦+=¦||=¦&&=¦??=» @it",
        1 default: "(«[@target = @it] = [@leaf]¦{ x: @target = @it } = @obj¦[@target] = [@it]»)",
        1 sequence: "(@any, @it)",
        1 class: "new (class { «x = @it¦static x = @it¦[@it] = 1¦static { @spy(@it); }» })()",
        1 tagged: "((v, @A) => @A)`${@it}`",
        2 awaited: "@?await «await @it¦[await @leaf, @it]»",
        2 yielded: "@?yield «yield @it¦[yield, @it]»",
    }
    Syntax consume {
        12 expression: "@use‹@around‹@it››",
        2 branch: "if («@it¦@test») console.log(«@id¦@it»);",
        1 switch: "switch («@it¦@any») { case «@it¦@label»: @spy(@id); }",
        1 thrown: "try { «throw @it;¦@effect; console.log(@it);» } catch (e) { console.log(e); }",
        3 loop_head: "for («var @A = @it; ; ¦let @A = @it, @B = () => @A; ; ¦; @it; ¦@target = @it; ; ¦const @A of [@it]¦var @A in @it¦
            ; ; @spy(@it)») { @spy(@id); break; }",
        1 shadowing_loop: "for (let @~A «of¦in» [@it]) { @+var:A @simple }",
        1 pattern: "{ const «{ x: @A = @it } = @obj¦[@A] = [@it]¦{ [+@it]: @A } = [1]»; console.log(@A); }",
    }
}
