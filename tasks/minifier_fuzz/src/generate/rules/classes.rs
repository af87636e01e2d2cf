//! Classes: fields, private names, static parts and inheritance.

use crate::generate::grammar::rules;

rules! {
    Declaration class_declaration {
        3 declared: "class @A @class_tail@+class:A",
        1 assigned: "@declarator @A = class «¦@B »@class_tail;@+class:A",
        2 instance: "const @A = new (class @class_tail)(@arguments);@+instance:A",
    }
    // What follows the name of a class. Every instance has `m`.
    Syntax class_tail {
        3 base: "{ @!strict «¦@constructor »@class_member m@method }",
        3 with_private: "{ @!strict @private_member @!private m@method «¦@class_member» }",
        4 derived: "extends @$class { @!strict «¦@derived_constructor »«@class_member¦
            m(@A) { @!method @+var:A @simple return super.m(@any); }» }",
        1 derived_inline: "extends (class { constructor(v) { this.x = v; } m() { return @tick; } }) { @!strict @derived_constructor @class_member }",
    }
    Syntax constructor { 1 plain: "@!method constructor(@A) { @+var:A this.@key = @any; «¦@simple» }", }
    Syntax derived_constructor {
        3 plain: "@!method constructor(@A) { @+var:A «¦{ @!before_super @simple } »super((@!before_super @any)); «¦this.@key = @any;¦@effect;» }",
        1 forwarding: "constructor«(...v) { super(...v); }¦() { super(...arguments); }¦() { super(); }¦(v) { super(v); }»",
        1 in_branches: "constructor(v) { «if (v) super(1); else super(2);¦v ? super(1) : super(2);¦(() => super(v))();¦
            const @A = super(v); @A.y = 1;» «¦this;¦this.z = v;» }",
    }
    Syntax private_member {
        4 field: "#p«¦ = @primitive¦ = @tick»;",
        2 accessors: "@?PurePropertyReads @?PurePropertyWrites get #p() { return @tick; } set #p(v) { @spy(v); }",
        1 lone_accessor: "@?PurePropertyReads @?PurePropertyWrites «get #p() { return @tick; }¦set #p(v) { @spy(v); }»",
    }
    Syntax class_member {
        4 field: "«¦¦static »@member_key = @initial_value;",
        1 bare_field: "«¦static »@member_key;",
        2 static_block: "static { @!initializer «¦@statements» }",
        1 getter: "@?PurePropertyReads «¦static »get @key() { return @tick; }",
        1 setter: "@?PurePropertyWrites «¦static »set @key(v) { @tick; }",
        1 method: "«¦static »«¦async ¦*»«k¦[@spy('k')]¦@odd_key»() {}",
        2 unused_private: "«¦static »#@A«¦ = @initial_value¦() {}»;",
    }
    Syntax member_key { 1 any: "«@key¦@key¦[@key_value]¦'@key'¦@odd_key¦[@odd_key]»", }
    Expression initial_value { 1 any: "@!initializer @any", }
    Expression class_value {
        2 instance: "new (class @class_tail)(@arguments)«¦.m(@arguments)¦.@key»",
        2 static_field: "(class { @!strict static x = @initial_value; «¦@class_member» }).x",
    }
    Syntax class_scenario {
        5 unused: "«class @A @unused_class¦(class @unused_class);¦@declarator @A = class «¦@B »@unused_class;»",
        4 used: "class @A @class_tail const @B = new @A(@arguments); console.log(@B.m(@arguments), @B«¦, @A.x»);",
        2 own_name: "@declarator @B = class @A { static x = @id; static y = «@A.x¦this.x¦(() => this.x)()¦typeof @A¦eval('@A.x')»;
            «¦static { @spy(this === @A); }» }; «¦console.log(@B.y);»",
        1 name_is_constant: "class @A { static m() { @A = 1; } } try { «@A.m();¦@A = 2;» } catch (e) { console.log(e); } console.log(typeof @A);",
        3 private_use: "class @A { «¦static »#p«¦ = @tick¦() {}»; static m(v) { «return #p in v;¦v.#p;¦v?.#p;¦return typeof v?.#p;¦v.#p = 1;¦
            (#p in v);¦[v.#p] = [1];¦v.#p ??= 1;¦return new (class { #k = 1; x = #p in v; })();¦return !(#p in v) + 1;» } }
            for (const v of [new @A(), @A, «{}¦null¦1»]) try { console.log(@A.m(v)); } catch (e) { console.log(e); }",
        1 private_shadowed: "console.log(new (class { #p = 1; #k = 2; m(v = this) { return new (class { #p = 3; «¦#z = 4;»
            x = [this.#p, v.#k, #p in v]; })(); } })().m());",
        1 private_receiver: "console.log(new (class { #p() { return typeof this; } m() { return @invoke‹this«.¦?.»#p›; } })().m());",
        2 special_key: "class @A { «¦static »«['constructor']¦['prototype']¦['#p']¦['__proto__']¦[`constructor`]»«() { @tick; }¦ = @tick;» }
            console.log(Object.keys(new @A()), Object.keys(@A));",
        1 constructor_key: "class @A { «'constructor'¦['constructor']¦static constructor¦static 'constructor'»() { @tick; } } new @A();",
        2 order: "class @A extends (@tick, Object) { [@spy('x')] = @tick; static [@spy('y')] = @tick; static { @tick; } [@spy('k')]() {} } «¦new @A();»",
        2 super_member: "@?PurePropertyReads class @A { «¦static »:1m() { return this.x; } @1get y() { return @tick; } } class @B extends @A { @1x = @id;
            @1k() { «return @invoke‹super.m›;¦super.y;¦const @C = super.m; return @C();¦super.z = 1; return this.z;¦
            return (() => super['m']())();» } } console.log((@B.k ? @B : new @B()).k());",
        2 callback_in_super_call: "class @A { constructor(v) { this.y = v().then(console.log, console.log); } } new (class extends @A { constructor() {
            super(async () => { @declarator @B = await @leaf; «this.x = @B; return this.x;¦return [this.x, @B];¦return this.x + @B;» }); } })();",
        1 constructor_result: "class @A«¦ extends Object¦ extends null» { constructor() { return «{ x: 1 }¦undefined¦1¦void @tick¦{}»; } }
            try { «new @A();¦console.log(new @A());» } catch (e) { console.log(e); }",
        1 field_against_setter: "@?PurePropertyWrites class @A { set x(v) { @tick; } } class @B extends @A { «x;¦x = undefined;¦x = 1;¦
            constructor() { super(); this.x = 1; }» } console.log(new @B());",
        1 new_target_read: "@?PurePropertyReads class @A { static get x() { return @tick; } static get url() { return @tick; }
            constructor() { new.target«.x¦.url¦?.x»; } } new @A();",
        1 called_without_new: "class @A {} try { @discard‹@A()› } catch (e) { console.log(e); }",
        2 private_and_temporary: "console.log(new (class { #p = @small; k() { this.#p = @id; return 1; } m(v) { @declarator @A = «this.k()¦this.#p¦v¦(v = {}, 1)»;
            «this.#p += @A;¦v.#p = @A;¦this.#p++; @spy(@A);¦@spy(this.#p + @A);¦@spy(#p in @A);¦v.#p || (v = this, v.#p = @A);» return this.#p; }
            z() { return this.m(this); } })().z());",
        1 stamped: "@?seldom const @A = {}; class @B extends (class { constructor() { return @A; } }) { «#p;¦#p() {}¦x;¦#p; static m() { return #p in @A; }» }
            new @B(); @report‹new @B()›",
        2 static_state: "«let¦var» @B = @small; «class @A¦const @A = class» { static x = «@B¦@B++¦[@B]»; «¦y = @B; ¦static { @B = @id; } ¦[@B++]() {} »}; «@B = @id;¦@spy(@B);»
            console.log(«@A.x¦new @A().y¦new @A()¦@B»);",
        1 static_method: "class @A { static x = @id; static m«() { return this?.x; }¦ = () => this.x;¦ = function () { return this?.x; };» } class @B extends @A { static x = @id; }
            console.log(«@A.m()¦@B.m()¦(0, @A.m)()¦@A.m.call(@B)»);",
    }
    Syntax unused_class {
        1 members: "«¦¦extends Object ¦extends (@tick, Object) ¦extends null ¦extends @$class »{ @!strict @class_member «¦@class_member» }",
    }
}
