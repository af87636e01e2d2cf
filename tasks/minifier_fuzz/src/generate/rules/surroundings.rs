//! Code whose meaning depends on the function or the mode around it, in wrappers that a minifier
//! wants to remove.

use crate::generate::grammar::rules;

rules! {
    Syntax surroundings {
        4 strict_wrapper: "«var¦let» @A = Object.freeze({ x: 1 }); try { @strict_wrapper‹@mode_dependent‹@A›› } catch (e) { console.log(e); }",
        2 sloppy_into_strict: "@?sloppy «var¦let» @A = Object.freeze({ x: 1 }); «const @B = () => @mode_dependent‹@A›;¦
            function @B() { return @mode_dependent‹@A›; }» try { @strict_wrapper‹@B()› } catch (e) { console.log(e); }",
        5 function_context: "function @A() { @!function @carry‹«this¦this?.x¦typeof this¦arguments[0]¦arguments.length¦!new.target¦
            eval('this?.x')»› } @A.call({ x: @id }, @id); «¦new @A(1, 2);»",
        2 method_context: "({ __proto__: { x: @id }, y: @id, m() { @!method @carry‹«super.x¦super['x']¦this.y¦arguments[0]»› } }).m(@id);",
        3 class_context: "«class @A { @static_part }¦(class { @static_part });¦const @A = class extends Object { @static_part };»",
        2 suspended_in_key: "«[...(function* () { @suspending_class‹yield @id› })()];¦(async () => { @suspending_class‹await @id› })()@settle @tick;»",
        1 keyword_as_variable: "@?sloppy (function («yield¦await¦let¦static»:1) { «const @A = () => @1;¦function @A() { return @1; }¦const @A = () => [@1];»
            «console.log([...(function* () { yield @A(); })()]);¦(async () => @A())()@settle¦console.log(new (class { x = @A(); })());» })(@id);",
    }
    // Differs between strict and sloppy code. `@it` is a frozen object.
    Expression mode_dependent {
        2 write: "@?PurePropertyWrites «@it.x = 2¦@it.y = 2¦@it.x++¦delete @it.x¦'a'.x = 1»",
        2 receiver: "(function () { return «typeof this¦!this»; })«()¦.call(1)»",
        1 alias: "(function (v) { v = 2; return arguments[0]; })(1)",
        1 own_name: "(function v() { v = 1; return typeof v; })()",
        1 undeclared: "@?GlobalsExist leaked = 1",
    }
    Syntax strict_wrapper {
        3 immediate: "@use‹(«() =>¦function ()» { 'use strict'; «return ¦»@it; })()›",
        1 named: "function @A() { 'use strict'; return @it; } @use‹@A()›",
        3 class: "«(class { @class_slot‹@it› });¦class @A { @class_slot‹@it› }¦new (class { @class_slot‹@it› })();¦(class extends (@it, Object) {});»",
    }
    Syntax class_slot {
        1 evaluated: "«[@it]() {}¦[@spy(@it)] = 1;¦static [@it];¦static x = @spy(@it);¦x = @spy(@it);¦static { @spy(@it); }¦static #p = @it;»",
    }
    // Logs `@it`, evaluated here but used in another function, or the other way round.
    Syntax carry {
        4 value: "@declarator @A = @it; @elsewhere‹@A›",
        3 thunk: "«const @A = () => @it;¦var @A = () => { return @it; };¦let @A = (v = @it) => v;» @elsewhere‹@A()›",
        1 argument: "(@A => { @elsewhere‹@A› })(@it);",
        1 in_place: "console.log(«(() => @it)()¦((v = @it) => v)()¦[0].map(() => @it)¦Object.keys(new (class { [@it] = 1; })())»);",
    }
    Syntax elsewhere {
        3 function: "console.log(«(function () { return @it; })¦(function (v = @it) { return v; })».call({ x: 0 }«¦, undefined, 1»));",
        2 method: "console.log(«{ x: 0, m() { return @it; } }.m(0)¦{ x: 0, get y() { return @it; } }.y»);",
        2 class: "«new (class { x = @spy(@it); })();¦(class { static x = @spy(@it); });¦(class { static { @spy(@it); } });»",
        1 generator: "console.log([...(function* () { yield @it; })()]);",
        1 here: "console.log(@it);",
    }
    // What a class evaluates while it is defined, which stays when the rest of it is dropped.
    Syntax static_part {
        1 reads_class: "«static y = @id; ¦static #p = @id; static y = this.#p; ¦»«static x = @spy(@static_read);¦static { @spy(@static_read); }¦
            static x = @static_read;¦static #k = @spy(@static_read);¦static { var v = @static_read; @spy(v); }»«¦ static [@spy('z')] = @tick;¦ [@spy('k')]() {}»",
    }
    Expression static_read { 1 own: "«this.y¦typeof this¦typeof super.call¦super.x¦(() => this.y)()¦new.target¦this.y++¦eval('this.y')»", }
    Syntax suspending_class { 1 unused: "«(class { [@it]() {} });¦class @A { static [@it] = @tick; }¦({ [@it]: @tick });¦class @A extends (@it, Object) {}»", }
}
