//! The places where an expression can stand. A minifier treats the same one differently in each.

use crate::generate::grammar::rules;

rules! {
    // Evaluates `@it` once, as a statement.
    Syntax use {
        16 logged: "console.log(@it);",
        8 unused: "@discard‹@it›",
        4 tested: "«if (@it) @spy(@id);¦if (!@it) @spy(@id); else @spy(@id);¦console.log(@it ? 1 : 2);¦
            console.log(!@it);¦for (; @it; ) { @spy(@id); break; }¦@it «&&¦||¦??» @spy(@id);»",
        2 typed: "console.log(typeof @it«¦ @equality @type_name»);",
        2 compared: "console.log(@it @comparison @literal);",
        2 operand: "console.log(«@it @operator @leaf¦@leaf @operator @it¦`${@it}`¦-@it¦@it ** 2¦@it?.x¦[@it]¦{ [@it]: 1 }»);",
        1 deleted: "@?seldom console.log(delete @same‹(0, @it)›);",
        3 temporary: "{ @declarator @A = @it; console.log(@A«¦¦, @A»); }",
        3 assigned: "@$var = @it;",
        3 returned: "@?return return @it;",
        1 switched: "switch (@it) { case @literal: @spy(@id); break; default: @spy(@id); }",
    }
    // Evaluates `@it` and drops the result. It need not be a value.
    Syntax discard {
        8 statement: "@it;",
        4 unused_variable: "{ @declarator @A = @it; }",
        1 unread_variable: "{ let @A; @A = @it; }",
        2 operand: "«void @it¦!@it¦typeof @it¦@it === @leaf¦@it ? 1 : 2¦@it @logical @literal¦(@it, @leaf)»;",
        2 element: "«[@it]¦[@leaf, @it, @effect]¦({ x: @it })¦[...[@it]]¦({ ...{ x: @it } })»;",
        1 conditional: "«@test @logical @it¦@test ? @it : @leaf¦@test ? @leaf : @it»;",
        1 before_comma: "console.log((@it, @id));",
        1 empty_branch: "«if (@it) {}¦if (@it); else;¦switch (@it) {}¦switch (@it) { default: }¦for (@it; 0; );»",
        1 argument: "(«() => {}¦function () {}¦v => {}¦(...v) => {}¦v => 1»)(@it);",
    }
    // Has the value of `@it`, but is no longer a reference, and may fold back into one.
    Expression same {
        4 comma: "(«0¦0¦@literal¦@effect», @it)",
        3 logical: "«@truthy && @it¦@falsy || @it¦@nullish ?? @it»",
        3 conditional: "«@truthy ? @it : 0¦@falsy ? 0 : @it¦@unknown ? @it : @it¦(@effect, 1) ? @it : 0»",
        1 element: "«@?seldom «[@it]¦[...[@it]]¦[0, @it].slice(1)»[0]¦{ x: @it }.x»",
        2 returned: "@?!yield @?!await «@?seldom (() => «@it¦{ return @it; }»)()¦(v => v)(@it)»",
        1 twice: "(0, @same‹@it›)",
        1 either_way: "«@unknown ? (@effect, @it) : @it¦@unknown ? @it : (0, @it)¦@unknown && 0 || @it»",
    }
    Syntax declarator { 1 keyword: "«var¦let¦const»", }
    Syntax report { 1 guarded: "try { console.log(@it); } catch (e) { console.log(e); }", }
}
