//! Code that is easy to print wrongly: parentheses that matter, and tokens that merge.

use crate::generate::grammar::rules;

rules! {
    Syntax printing {
        5 new_callee: "const @A = v => function () { @spy([v, !new.target]); return Object.assign(@A(v + 1), { k: @A(v + 9) }); },
            @B = @A(0); @B.k = @A(5); @constructed‹@B›;",
        4 adjacent_operators: "let @A = @unknown, @B = @small; console.log(«@A + +@B¦@A - -@B¦@A++ + @B¦@A + ++@B¦@A - --@B¦- -@A¦+ +@A¦
            @A-- > @B¦@A < !--@B¦@A / /a/.lastIndex¦@A - -1¦@A + + +@B¦-(-@B)¦@A - (-@B) ** 2¦/a/ instanceof RegExp¦@A < /script/.lastIndex», @A, @B);",
        3 power_base: "console.log(«(-@unknown)¦(+@unknown)¦(1 - 3)¦(!@unknown)¦(typeof @unknown)¦(void 0)¦true¦Infinity¦(-Infinity)¦(@unknown ** 2)¦
            (@same‹-2›)¦Number.MIN_SAFE_INTEGER¦Number.EPSILON¦@?await (await @leaf)» ** «@spy(2)¦@spy(0)¦(-@spy(0))»);",
        1 bigint_base: "console.log((«@bigint «-¦+¦*» @bigint¦~@bigint¦-@bigint»)«¦ ** @spy(2n)¦ ** @spy(3n)¦.toString()»);",
        2 literal_base: "console.log(«@number¦(@number @operator @number)¦@boolean¦(@same‹@number›)»«.x¦.valueOf()¦['valueOf']()¦?.valueOf()»);",
        3 statement_start: "«({ x: @effect }).x¦(function () { @tick; })()¦(function () { @tick; })`a`¦(class { static m() { @tick; } }).m()¦
            ({ x: @target } = @obj)¦(async function () { @tick; })()¦(0, { m() { @tick; } }).m()¦(@same‹function () { @tick; }›)()¦
            ({}).x = @effect¦(() => { @tick; })?.()»«¦, @effect¦ || @effect»;",
        2 arrow_body: "console.log([0].map(() => «({})¦({ x: @id }).x¦({ x: 1 }.x + 1)¦(@tick, {})¦{ return {}.x; }¦{ return { x: 1 }.x ? 2 : 3; }¦
            { return (@tick, 1); }¦({}) + 1¦{ return { x: 1 }?.x; }»));",
        4 in_within_for_head: "«var @A = @has;¦var @A; @A = @has;¦var @A = 0; @spy(@has);» for («¦var @B = @has¦var @B = () => @!arrow @has»; ; )
            { console.log(@A); break; }",
        3 keyword_as_name: "@?sloppy (function () { var «let¦async¦of¦get¦static¦yield¦await¦using¦type»:1 = [0]; «(@1)[0] = 1;¦for ((@1)[0] of [2]);¦
            for ((@1).x of [3]);¦for ((@1) of [4]);¦for ((@1) in [5]);¦for ((@1)[0] in [6]);¦for ((@1)[0] = 7; 0; );¦(0, @1)[0]++;¦
            if (@spy(1)) (@1)[0] = 8;» console.log(@1); })();",
        1 async_as_name: "var async = v => @spy(v); «async(1);¦(async)(2);¦for ((async) of [3]) console.log(async);¦for (async.x of [4]);»",
        1 keyword_as_member: "console.log(new (class { «get¦set¦static¦async¦'get'¦['static']¦accessor»; «x¦*k¦['y']¦in»() {} })());",
        2 mixed_nullish: "console.log(«(@any ?? @any) «||¦&&» @any¦@any ?? (@any «||¦&&» @any)¦(@any || @any) ?? @any»);",
        2 raw_text: "console.log((v => [v[0], v.raw])`«@characters¦\\u¦\\01¦\\xg¦a\\0»«¦${@primitive}@characters»`);",
        1 chain_then_tag: "const @A = { m: () => @spy }; «(@A?.m)`a`¦(@A?.m())`b`¦new (@A?.m())(1)¦(@A?.m)()(2)»;",
        1 legacy_literal: "@?sloppy console.log(«010¦08¦09.5¦'\\1'¦'\\08'¦'\\8'¦'\\377'¦'\\0' + 1¦`${@unknown}` + '\\01'»);",
        1 heritage: "class @A extends («@spy(0), Object¦@unknown ? Object : Array¦null ?? Object¦Object || 0¦class {}¦function () {}») {}
            console.log(new @A() instanceof Array);",
        1 escaped_name: "var \\u0061b = @id, é = @id, 𐊧 = { 𐊧: @id, 'ゞ': 1 }; console.log(ab, \\u{e9}, 𐊧['𐊧'], 𐊧, ('x' in 𐊧));",
        1 comment: "console.log((() => { return («/* #__PURE__ */¦/*! a */¦/** a */» «Array.of(@primitive)¦new Array()»); })());",
        2 in_within_generator: "console.log([...(function* () { @!function @!yield for (var @A = «yield @has¦yield* [@has]¦@has¦(yield) || @has»; ; ) return @spy(@A); })()]);",
        2 private_in: "console.log(new (class { #p; m(v) { return «(#p in v) + 1¦1 + (#p in v)¦(#p in v) < 2¦0 < (#p in v)¦#p in (v || 0)¦!(#p in v)¦
            #p in (0 < v ? 0 : v)¦(#p in v) in { true: 1 }¦'true' in { [#p in v]: 1 }¦#p in (v < 1)¦#p in (1, v)¦(#p in v) ** 2¦#p in (v = this)¦
            (#p in v) instanceof Object¦#p in (v == 1)¦#p in (v | 1)»; } })().m({}));",
        2 any_in_for_head: "for («var @A = @any¦let @A = @any, @B = @has¦@any»; ; ) { @effect; break; }",
        1 operand_of_await: "(@!arrow async () => «(await @leaf) ** 2¦await (@leaf ** 2)¦(await @spy)(1)¦new (await Array)(1)¦(await @leaf)?.x¦
            await (@leaf || 1)¦-(await @leaf)¦(await @spy)`a`»)()@settle",
        4 enclosed: "@enclosed‹@fragile›",
    }
    Expression constructed {
        1 shapes: "«new (@it())()¦new (@it().k)()¦new (@it()`a`)()¦new (@it`a`)()¦new (@it.k)()¦(new @it).k¦(new @it())()¦new (new @it())()¦
            new (@it?.k)()¦new (@it.k())¦new (@it().k.k)¦(new @it)`a`¦new (@same‹@it()›)()¦new (@it()?.k)()¦(new @it)?.k»",
    }
    Expression has {
        3 bare: "('x' in @obj)",
        4 nested: "«!('x' in @obj)¦@leaf || ('x' in @obj)¦@unknown ? ('x' in @obj) : ('y' in @obj)¦@target = ('x' in @obj)¦
            ('x' in @obj) == @leaf¦[('x' in @obj)]¦(() => ('x' in {}))()¦@?yield yield ('x' in @obj)»",
    }
    // A printer passes down what it must avoid, such as a call under `new` or `in` in a loop's head,
    // and has to stop doing so at the right bracket.
    Syntax enclosed {
        3 new_callee: "new («function () { @kept‹@it› }¦class { constructor() { @kept‹@it› } }¦function (v = @it) { @spy(v); }¦class { x = @spy(@it); }¦
            class { [@it]() {} }¦[Object][+!@it]¦@it ? Object : Array»)«¦()»;",
        2 loop_head: "for (var @A = «function () { @kept‹@it› }¦() => { @kept‹@it› }¦() => @it¦(v = @it) => v¦v => v ? 0 : @it¦v => v = @it»; ; ) { console.log(@A()); break; }",
        1 statement_start: "(«function () { @kept‹@it› }¦() => { @kept‹@it› }»)«()¦`a`¦?.()¦.call()»;",
    }
    // Reads the variable twice, so that its declaration stays.
    Syntax kept { 1 declared: "@declarator @A = @it; console.log(@A, @A);", }
    Expression fragile {
        3 chain: "@!anywhere «@unknown¦@spy(@nullish)»?.«valueOf().x¦valueOf()[0]¦x.y¦[0]?.().x¦toString().length»",
        2 has: "@!anywhere @has",
        1 constructed: "@!anywhere «new (@spy(Array))(1)¦new Array().length¦(new Array).concat(1)»",
        2 any: "@!anywhere @any",
    }
}
