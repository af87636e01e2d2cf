//! Generators, async functions and promises. Every promise gets a rejection handler.

use crate::generate::grammar::rules;

rules! {
    Syntax generator_rest {
        1 plain: "@!function @parameters { @!yield «¦yield @any; »@statements «¦yield @any;¦return @any;» }",
    }
    Syntax async_rest {
        1 plain: "@!function @parameters { @!await «¦await @any; »@statements «¦return @any;¦return await @any;» }",
    }
    Syntax settle { 1 logged: ".then(console.log, console.log);", }
    // Logs once on each of the next turns, which shows how many an operation took.
    Syntax clock { 1 turns: "(async () => { for (const v of 'abcd') console.log(await v); })();", }
    Syntax asynchrony {
        4 async_function: "(async function @async_rest)(@arguments)@settle @effect;",
        2 async_arrow: "(@!arrow async () => «(@!await @any)¦{ @!await @statements }»)()@settle @effect;",
        3 known_async_function: "@$async(@arguments)@settle @effect;",
        4 timing: "(async () => { «return @awaited;¦return await @awaited;¦await @awaited;¦await await @awaited;¦await @awaited; return;¦
            if (@unknown) await 0;¦try { return await @awaited; } finally { @tick; }¦void await 0;¦return (async () => @id)();¦
            await (async () => {})();¦for await (const v of [@awaited]);¦await (@tick, 0);» })()@settle @clock",
        6 async_generator_exit: "(async function* (v) { «¦try { @async_exit } finally { @tick; }¦@async_exit¦@async_exit» })(@input).next()@settle @clock",
        2 async_generator: "(async () => { for await (const v of (async function* () { @!function @!await @!yield @statements yield @any; })())
            { console.log(v); «¦break;» } })()@settle",
        3 read_across_await: "let @A = «1¦'x'»; const @B = {}; (async () => { @declarator @C = await @leaf; «@B[@A] = @C;¦console.log(@A, @C);¦
            @A += @C;¦@B.y = @A + @C;¦console.log({ [@A]: @C });» return [@A, @B]; })()@settle @A = 'y';",
        1 unused_async_call: "(async () => { «¦@tick;¦await 0; @tick;¦return @tick;» })(); @effect;",
        1 throws_into_promise: "(async («¦{ x: v }¦v = null.x») => «@throwing¦{}¦{ throw @id; }»)()@settle",
        1 promise_chain: "Promise.«resolve¦reject»(@any).«then¦catch¦finally»(@function)@settle @effect;",
        4 generator: "for (const v of (function* @generator_rest)(@arguments)) { console.log(v); «¦¦break;» }",
        3 driven_generator: "const @A = (function* @generator_rest)(@arguments); console.log(@A.next()); @effect;
            console.log(@A.«next¦next¦return¦throw»(@leaf), @A.next());",
        2 read_across_yield: "let @A = 1; const @B = (function* () { @declarator @C = yield; «return @A + @C;¦@A += @C;¦return [@A, @C];» })();
            @B.next(); @A = 5; console.log(@B.next(2), @A);",
        1 unstarted_generator: "@discard‹(function* (@idle_parameters) { @tick; })(@arguments)›",
        1 yield_forms: "console.log([...(function* () { «yield undefined;¦yield void @tick;¦yield* [];¦yield* [@id];¦yield yield;¦
            yield (@tick, 1);¦(yield) ? @tick : 0;¦return yield;¦yield /a/;» })()]);",
    }
    Expression awaited {
        3 value: "«@primitive¦undefined»",
        2 promise: "Promise.resolve(@id)",
        1 thenable: "{ then(v) { v(@tick); } }",
    }
    // In an async generator, `return` takes a turn longer with an operand than without.
    Syntax async_exit {
        3 merged: "if (v) return«¦¦ undefined¦ @tick»; «¦else »return«¦ @tick¦ @tick¦ void 0»;",
        2 single: "«¦@tick; »return«¦ undefined¦ void 0¦ void @tick¦ await @awaited»;",
        1 yielded: "yield«¦ undefined¦ await @awaited¦* [@awaited]»;",
    }
}
