//! Declarations that later holes can use, and the facts about variables that go stale.

use crate::generate::grammar::rules;

rules! {
    Declaration declaration {
        8 variable: "«var¦let» @A = @any;@+var:A",
        4 constant: "const @A = «@any¦@literal»;@+const:A",
        2 uninitialised: "«var¦let» @A;@+var:A «¦ @A = @any;¦ @A = [@A, @leaf];»",
        2 several: "«var¦let» @A = @any, @+var:A @B = @any;@+var:B",
        2 maybe_assigned: "if (@test) «var @A = @literal;¦{ var @A = @any; }»@+var:A",
        1 number: "«var¦let» @A = @num;@+num:A",
        1 string: "@declarator @A = @str;@+str:A",
        3 array: "@declarator @A = [«@small¦@primitive, @primitive¦1, 2, 3»];@+arr:A",
        5 object: "@declarator @A = @object_literal;@+obj:A",
        6 function: "@function_declaration",
        2 class: "@class_declaration",
        2 pattern: "@pattern_declaration",
    }
    // Self-contained groups of statements.
    Syntax scenario {
        10 stale_fact: "{ @stale_fact }",
        12 inlining: "{ @inlining }",
        9 reference: "{ @reference }",
        9 function: "{ @function_scenario }",
        7 class: "{ @class_scenario }",
        7 object: "{ @object_scenario }",
        5 pattern: "{ @pattern_scenario }",
        6 asynchrony: "{ @asynchrony }",
        6 idiom: "{ @idiom }",
        5 printing: "{ @printing }",
        4 block_function: "{ @block_function }",
        3 outside_assumptions: "{ @outside_assumptions }",
        4 surroundings: "{ @surroundings }",
    }
    // Shows what `@it` holds, in a way that a wrong belief about it would change.
    Expression probe {
        4 value: "@it",
        3 truth: "«@it ? 1 : 2¦!@it¦@it || 3¦@it && 4¦@it ?? 5»",
        2 type: "«typeof @it¦@it === undefined¦@it == null»",
    }
    Syntax stale_fact {
        3 read_before_var: "console.log(@probe‹@A›); var @A = @literal; console.log(@probe‹@A›);",
        3 closure_before_var: "«function @B() { return @probe‹@A›; }¦const @B = () => @probe‹@A›;» console.log(@B());
            var @A = @literal; console.log(@B());",
        3 hoisted_reader: "(function () { «console.log(@B());¦var @C = @spy(@B());¦@B();» var @A = @literal; console.log(@B());
            function @B() { return @spy(@probe‹@A›); } })();",
        4 conditional_var: "«if (@test) var @A = @literal;¦if (@test) { var @A = @literal; }¦for (; @test; ) { var @A = @literal; break; }¦
            try { @effect; var @A = @literal; } catch {}¦switch (@unknown) { case 1: var @A = @literal; }¦
            @B: { if (@test) break @B; var @A = @literal; }» console.log(«@probe‹@A›¦[0].map(() => @probe‹@A›)»);",
        3 closure_outlives: "function @B(v) { «if (v) { var @A = @literal; }¦if (v) return () => @probe‹@A›; var @A = @literal;¦
            while (v--) var @A = @literal;» return () => @probe‹@A›; } console.log(@B(0)(), @B(1)());",
        3 redeclared: "var @A = @literal; «¦console.log(@probe‹@A›); »«var @A = @any;¦var @A;¦if (@test) var @A = @literal;¦
            for (var @A «of¦in» [@leaf]);¦var [@A] = [@any];¦var { x: @A } = @obj;» console.log(@probe‹@A›);",
        3 written_elsewhere: "«var¦let» @A«¦ = @literal¦ = @falsy»; function @B() { @write‹@A› } console.log(@probe‹@A›);
            «@B();¦if (@test) @B();» console.log(@probe‹@A›);",
        2 written_here: "«var¦let» @A«¦ = @literal»; «¦if (@test) »@write‹@A› console.log(@probe‹@A›);",
        2 lazily_set: "«var¦let» @A; function @B() { @!function «if (@A == null) @A = @effect;¦if (!@A) { @A = (@effect, 1); }¦@A || (@A = @spy(1));¦
            @A ??= @spy(1);¦if (@A === void 0) @A = @spy(1);¦@A == null && (@A = @spy(1));¦@A = @A || @spy(1);» } @B(); @B();",
        2 parameter_redeclared: "console.log((function (@A«¦¦, @B = 1») { «¦console.log(@A); »«var @A;¦var @A = @literal;¦
            var @A = @literal;¦function @A() {}» return «@probe‹@A›¦arguments[0]¦[@A, arguments[0]]»; })(@input));",
        2 duplicate_functions: "(function () { @!function «¦@A(); »function @A() {«¦ return 1; ¦ @tick; »} «¦@A(); »«function @A() { return @tick; }¦
            var @A = () => @tick;¦@A = () => @tick;¦function @A() {}¦var @A;» @use‹@A()› @A(); })();",
        2 catch_and_var: "«¦var @A = @id; »try { «throw @id;¦@spy(0).x.y;» } catch (@A) { «var @A = @id;¦var [@A] = [@id];¦var @A;¦
            var { x: @A } = { x: @id };¦{ var @A = @id; }¦for (var @A in { x: 1 });¦if (@test) var @A = @id;» «¦console.log(@A);» } console.log(@A);",
        2 dead_var: "(function (@B) { console.log(@A«¦ = @id»); «return @A;¦if (0)¦while (0)¦if (1); else¦throw @A;»
            «var @A = @literal;¦{ var [@A] = []; }¦for (var @A in {});¦try { var { x: @A, ...@C } = {}; } catch {}¦switch (0) { case 1: var @A; }» })();",
        2 shadowing_block: "{ let @~A = @any; @+var:A @statements }",
        1 shadowing_var: "(function () { @!function «¦console.log(@A); »var @~A = @any; @+var:A @statements })();",
        2 assigned_after_declaration: "«var¦let» @A«¦ = @leaf¦, @B = @effect¦, @B»; @A = «@any¦@foldable¦@constant¦[@A]¦@spy(@A)¦(() => @A)()»;
            console.log(@A, @A);",
        1 constant_assigned: "const @A = @literal; try { @write‹@A› } catch (e) { console.log(e); } «¦console.log(@A);»",
        1 used_after_exit: "(() => { const @B = () => @A; if (@spy(«0¦0¦1»)) return; «let¦const¦var» @A = @literal; console.log(@B(), @B()); })();",
        1 declared_in_catch: "try { throw @id; } catch (@A) { var @A; «@A = @id;¦for (@A «of¦in» [@id]);» console.log(@A); } console.log(@A);",
        1 own_initializer: "var @A = «@A¦[@A]¦!@A¦@A || @id¦(@A = @id, @A + 1)¦typeof @A»«¦, @A = [@A]»; console.log(@probe‹@A›);",
        1 skipped_by_throw: "try { @throwing; var @A = @literal; } catch {} «¦finally { console.log(@A); } »console.log(@probe‹@A›);",
        2 inferred_type: "«var¦let» @A = «@num¦@str¦!@any¦[]¦@boolean»; «¦if (@test) »@write‹@A› console.log(«@A @equality @literal¦@A + ''¦@A + 0¦
            +@A¦!!@A¦@A ? true : false¦typeof @A¦@A | 0»);",
        1 narrowed_then_changed: "«var¦let» @A = @unknown; if («@A¦!@A¦@A == null¦@A === 1¦typeof @A == 'number'») { «¦@write‹@A› »console.log(@probe‹@A›); }",
        1 self_assigned: "«var¦let¦const» @A = «@unknown¦@literal»; try { @A = «@A¦@A @logical @literal¦@A + 0»; } catch (e) { console.log(e); } console.log(@A);",
        1 merged_under_catch: "try { throw @id; } catch (@A) { var @A«¦, @B»; «@A = @id; @spy(@A);¦for (@A in { x: 1 });¦if (@A = @id, @A) @spy(@A);» } console.log(@A);",
        1 falsy_until_redeclared: "(function (@A) { «¦@spy(@A ? 1 : 2); »var @A = @falsy, @B = @falsy; «for (var @B of [@id]);¦var [@B] = [@id];¦try { throw 0; } catch { var @B = @id; }¦
            arguments[0] = @id;¦function @B() {}» if (@A) @spy(@id); if (@B) @spy(@id); })(@input);",
    }
    // Assigns the variable `@it`.
    Syntax write {
        4 plain: "@it = @literal;",
        2 update: "«@it++¦@it += 1¦@it ||= 1¦@it &&= 0¦@it ??= 1»;",
        2 pattern: "«[@it] = [@literal]¦({ x: @it } = { x: 1 })¦({ @it = 1 } = {})¦[...@it] = [1]¦({ ...@it } = {})»;",
        1 loop: "for (@it «of¦in» [7]);",
        1 eval: "eval('@it = 7');",
    }
    // In sloppy code, a function in a block also assigns a variable of the enclosing function.
    Syntax block_function {
        3 read_outside: "«¦console.log(typeof @A); »«if (@test) ¦if (@falsy) ¦¦@B: »{ «¦console.log(typeof @A); »function @A() {} }
            console.log(typeof @A);",
        2 over_variable: "(function (v) { «var @A = @literal;¦let @A = 1;¦var @A;¦function @A() { return 1; }»
            «if (v) ¦»{ function @A() {} } console.log(«typeof @A¦[0].map(() => typeof @A)»); })(@input);",
        2 as_branch: "@?sloppy (function (v, @B) { «if (v) function @A() {}¦if (v) return @spy(typeof @A); else function @A() {}¦
            if (v) {} else if (@B) { return @spy(typeof @A); } else function @A() {}¦if (0) function @A() {}¦@C: function @A() {}»
            console.log(typeof @A); })(@small, @small);",
        2 after_exit: "@?seldom for («var¦let» @B = 0; @B < 3; @B++) { if («typeof @A == 'function'¦@spy(typeof @A), @B¦@test») «break¦continue»;
            «¦@effect; »function @A() {} } console.log(typeof @A);",
        2 after_return: "(function (v) { @!function console.log(typeof @A); if (v) return«¦ @spy(typeof @A)»; «¦@effect; »function @A() {} })(@input);",
        1 reassigned: "{ «@A = 1; function @A() {}¦function @A() {} @A = 1;» console.log(typeof @A); } console.log(typeof @A);",
        1 called_outside: "@?sloppy if (@test) { function @A() { return 1; } } else { function @A() { return @tick; } } @use‹@A()›",
        1 in_switch: "switch (@small) { case 1: function @A() {} «¦break; »default: console.log(typeof @A); } console.log(typeof @A);",
        1 in_try: "try { «¦throw 1; »function @A() {} } catch { «¦function @A() {}» } console.log(typeof @A);",
    }
}
