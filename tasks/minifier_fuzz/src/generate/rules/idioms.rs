//! What Babel, TypeScript and bundlers emit, which minifiers have special cases for.

use crate::generate::grammar::rules;

rules! {
    Syntax idiom {
        8 arguments_copy: "console.log((function («¦¦@D») { «¦'use strict'; »«¦¦if (@unknown) »@arguments_copy })(«¦1¦1, 2, 3¦1, 2, 3»));",
        2 default_parameter: "console.log((function () { var @A = arguments.length > «0¦1»:1 && arguments[@1] !== undefined ? arguments[@1] : @leaf;
            return @A; })(@arguments));",
        2 typescript_default: "console.log((function (@A) { if (@A === void 0) { @A = @leaf; } return [@A«¦, arguments[0]»]; })(@arguments));",
        3 enum: "var @A; (function (@A) { @A[@A['x'] = @primitive] = 'x'; «¦@A['y'] = @string;¦@A[@A['y'] = @A.x + 1] = 'y';» })(@A || (@A = {}));
            «¦console.log(@A);¦console.log(@A.x);»",
        1 annotated_enum: "var @A = /* #__PURE__ */ (@B => (@B[@B.x = @small] = 'x', @B))(@A || {}); «¦console.log(@A);»",
        3 optional_chain: "var @A, @B; @use‹«(@A = @any) === null || @A === void 0 ? void 0 : @A@access¦
            (@A = @any) !== null && @A !== void 0 ? @A : @any¦
            (@B = (@A = @any) === null || @A === void 0 ? void 0 : @A.x) === null || @B === void 0 ? void 0 : @B.y¦
            (@A = @any) == null || (@B = @A.valueOf) == null ? void 0 : @B.call(@A)¦
            (@A = @obj).x || (@A.x = @any)»› «¦console.log(@A);»",
        2 prototype_class: "var @A = «¦/* #__PURE__ */ »(function () { function @A(v) { this.x = v; } @A.prototype.m = function @callable; return @A; })();
            «¦@use‹new @A(@any).m(@leaf)›»",
        1 captured_this: "console.log({ x: @id, m() { var @A = this, @B = arguments; return (function () { return [@A.x, @B[0]]; })(); } }.m(@leaf));",
        1 typeof_helper: "function @A(v) { 'helpers - typeof'; return @A = typeof Symbol == 'function' ? function (v) { return typeof v; } :
            function () {}, @A(v); } console.log(@A(@any), @A(@leaf));",
        2 commonjs: "var exports = {}, module = { exports }; «Object.defineProperty(exports, '__esModule', { value: true });¦
            exports.x = exports.y = void 0;¦Object.defineProperty(exports, 'x', { enumerable: true, get: function () { return @id; } });¦
            0 && (module.exports = { x: 1 });¦module.exports = { x: @any };» exports.y = @any; console.log(module.exports);",
        1 lazy_module: "var @A = (v, @B) => () => (v && (@B = v(v = 0)), @B), @C, @D = @A(() => { @C = @tick; }); «¦@D(); »@D(); console.log(@C);",
        1 spread_helper: "console.log(«[].concat(@arr, [@any])¦[@any].concat(@any, @any)¦@spy.apply(void 0, [@any].concat(@arr))¦
            ''.concat(@any, @string).concat(@any)»);",
        1 state_machine: "var @A = 0; @B: while (1) switch (@A) { case 0: @A = @test ? 2 : 1; «break¦continue»; case 1: @effect; case 2: @effect;
            default: break @B; }",
        1 global_check: "console.log(«typeof window !== 'undefined' ? 1 : 2¦typeof globalThis == 'object' && !!globalThis.Object¦
            typeof missing === 'undefined' || missing.x¦typeof missing < 'u' && missing»);",
        1 window_alias: "@?seldom const window = «globalThis¦{ Object: () => 1, Array: () => 2 }»; console.log(window.«Object¦Array»«¦?.»());",
        1 debugger: "«debugger;¦if (@test) debugger;¦if (@test) debugger; else @effect;»",
    }
    // Babel's rest parameters, with the near misses that must not be rewritten.
    Syntax arguments_copy {
        3 whole: "for (var @A = arguments.length, @B = «new ¦»Array(@A), @C = 0; @C < @A; @C++) «@B[@C] = arguments[@C];¦
            { @B[@C] = arguments[@C]; }» «return @B;¦return @B;¦¦return [@B, @C];¦return [@B, @A];»",
        3 offset: "for (var @A = arguments.length, @B = «new ¦»Array(@A > «1¦2»:1 ? @A - @1 : 0), @C = @1; @C < @A; @C++)
            @B[@C - @1] = arguments[@C]; «return @B;¦return @B;¦»",
        3 typescript: "for (var «@B = [], @C = 0; @C < arguments.length¦@A = arguments.length, @B = [], @C = 0; @C < @A»; @C++)
            @B[@C] = arguments[@C]; «return @B;¦return @B;¦»",
        3 near_miss: "for («var¦var¦let» @A = arguments.length, @B = «[]¦[7]¦Array(@A)¦Array(@A > 1 ? @A - 1 : 0)¦Array(@A > 2 ? @A - 1 : 0)¦
            Array(@A < 1 ? @A - 1 : 0)¦Array(@A > 1 ? @A - 1 : 1)¦Array(5)»,
            @C = «0¦1¦2¦0.5»«¦¦, @E = @tick»; @C «<¦<¦<=» @A; «@C++¦++@C¦@C += 2») @B[@C«¦ - 1¦ - 2¦ + 1»] «=¦=¦||=» arguments[«@C¦@C¦0»];
            return typeof @B == 'object' && @B;",
        1 with_neighbours: "«¦var @E; »for (var @A = arguments.length, @B = Array(@A), @C = 0«¦, @F¦, @F = @tick»; @C < @A; @C++) @B[@C] = arguments[@C];
            «return @B;¦return () => @C;¦@B[0] = @id; return [@B, arguments[0]];¦var @B; return @B;»",
        1 changed_first: "«arguments.length = 1;¦delete arguments[0];¦arguments[3] = @id;¦[].shift.call(arguments);» for (var @A = arguments.length, @B = Array(@A), @C = 0; @C < @A; @C++)
            @B[@C] = arguments[@C]; return @B;",
    }
}
