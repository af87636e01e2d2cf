//! Object literals, and objects whose properties a minifier tracks.

use crate::generate::grammar::rules;

rules! {
    Expression obj else "«@$obj¦@$obj¦@$obj¦{ x: @leaf }¦{ x: @leaf, y: @leaf }»" {
        6 literal: "@object_literal",
        3 known: "@$obj",
        2 watched: "@watched",
        1 logged: "@spy(@object_literal)",
    }
    Expression object_literal {
        3 data: "{ x: @any«¦, y: @any» }",
        4 mixed: "{ @property«¦, @property¦, @property, @property» }",
        1 empty: "{}",
        1 watched: "@watched",
    }
    Syntax property {
        6 data: "@key: @any",
        2 computed: "[@key_value]: @any",
        2 odd_key: "«@odd_key¦[@odd_key]¦[@number]»: @leaf",
        1 any_key: "[@any]: @leaf",
        2 shorthand: "«@$var¦@$var:1: @1»",
        4 spread: "...«@obj¦@obj¦{ @property }¦@nullish¦@small¦[@leaf]¦(@test && { y: @leaf })¦(@test ? { x: 1 } : {})¦{ __proto__: { x: 1 } }»",
        1 getter: "@?PurePropertyReads get @key() { return @tick; }",
        1 setter: "@?PurePropertyWrites set @key(v) { @tick; }",
        1 own_proto: "«['__proto__']¦[`__proto__`]¦['__pro' + 'to__']»: { y: @small }",
        1 method: "«k¦['k']¦['__proto__']¦__proto__»() {}",
    }
    Syntax object_scenario {
        3 unused_literal: "@discard‹@object_literal›",
        3 unused_spread: "@discard‹«{ ...@watched }¦{ ...{ ...@watched } }¦{ x: 1, ...@unknown }¦[...@watched_iterable]¦[...@unknown]¦
            { ...@proxy }¦[@effect, ...@iterable, @effect]»›",
        3 unused_read: "@declarator @A = «@watched¦@proxy¦@unknown»; @discard‹«@A.x¦@A?.x¦@A['x']¦@A.x.y¦('x' in @A)¦@A.length»›",
        3 unused_conversion: "@discard‹«`${@any}a${@any}`¦@any + 'a' + @any¦'a' + @any + 'b'¦@any @operator @any¦-@any¦@any < @any¦
            @any instanceof @leaf¦(@leaf in @any)»›",
        4 hoistable: "@declarator @A = { x: @any, y: @leaf«¦, m() { return this.x; }¦, m: () => 1» };
            «@A.x = @any;¦@A.x++;¦delete @A.x;¦@A.z = @leaf;¦(v => v.x = @id)(@A);¦var @B = @A; @B.x = @id;¦@A[@key_value] = @id;¦¦
            [@A.x] = [@id];¦for (@A.x of [@id]);» console.log(@A.x, «@A.y¦@A.z¦@A.m?.()¦@A[@key_value]»);",
        2 array_tracked: "@declarator @A = [@leaf, @leaf]; «@A[0] = @primitive;¦@A.length = «0¦1»;¦@A.push(@primitive);¦@A.reverse();¦¦
            (v => v.pop())(@A);» console.log(@A[«0¦1¦2»], @A.length);",
        3 built_up: "@declarator @A = «{}¦{ x: 1 }¦@watched¦{ __proto__: @watched }»; @A.x = «@any¦@A.y¦@A.x»; @A«.y¦[0]¦['z']¦.x» = @any; console.log(@A);",
        4 write_only: "@?PurePropertyWrites @declarator @A = «{}¦[]¦function () {}¦() => {}¦class {}¦@watched¦{ __proto__: @watched }¦
            class { static set x(v) { @tick; } }¦class extends (class { static set x(v) { @tick; } }) {}¦{ x: {} }¦@unknown¦{ get x() { return 1; } }»;
            try { «@A.x = @any¦@A.x = @any¦@A.x.y = 1¦@A.x++¦@A.x += @effect¦@A.x ||= @effect¦@A[@key_value] = 1¦@A.length = -1¦@A.name = 1¦
            @A.prototype = 1¦@A.caller = 1¦@A[0] = @effect¦@A['length'] = 1.5¦delete @A.prototype»; } catch (e) { console.log(e); }",
        2 setter_installed: "@?PurePropertyWrites const @A = {}; «@A.__proto__ = { set x(v) { @tick; } };¦@A['__proto__'] = @watched;¦
            Object.defineProperty(@A, 'x', { set(v) { @tick; } });¦Object.setPrototypeOf(@A, @watched);¦Object.freeze(@A);¦
            (() => { @A[@spy('__proto__')] = @watched; })();» @A.x = @id;",
        2 prototype_key: "const @A = { «__proto__¦'__proto__'¦['__proto__']»: «{ x: @id }¦null¦1»«¦, ...{ y: 1 }» }, @B = { ...«@A¦{ __proto__: @A }¦
            { ['__proto__']: @A }¦{ __proto__() {} }» }; console.log(@A.x, @B.x, Object.keys(@A), Object.keys(@B));",
        2 duplicate_keys: "console.log({ «x: @effect¦get x() { return 1; }¦set x(v) {}¦x() {}», y: @leaf, «x: @leaf¦[@key_value]: @leaf¦...@obj¦
            get x() { return 2; }¦@?PurePropertyReads ...{ get x() { return @tick; } }¦...{ set x(v) {} }» }«¦.x»);",
        2 odd_key_read: "const @A = { «@odd_key:1¦[@odd_key:1]»: @id }; console.log(@A[@1], @A[@odd_key], Object.keys(@A));",
        1 home_object: "@?seldom const @A = { __proto__: { x: 1 }, m() { return super.x; } };
            console.log(«@A.m()¦{ __proto__: { x: 2 }, ...@A }.m()¦{ __proto__: { x: 3 }, ...{ m() { return super.x; } } }.m()¦(0, @A.m)()»);",
        // Never quoted, computed or listed, so that these names may be mangled.
        3 renamable: "const @A = { one_: @any, two_() { return this.one_; }, get three_() { return @id; }, e: 1, t: 2 };
            «@A.one_ = @any;¦@A.four_ = @leaf;¦const { one_, two_: @B } = @A; console.log(one_);¦
            var four_ = @id; console.log({ four_ }.four_);¦console.log(new (class { one_ = 1; static two_ = 2; })().one_);¦
            var one_; ({ one_ = 1 } = @A); console.log(one_);» console.log(@A.two_(), @A?.three_, @A.four_, @A.e, @A.t);",
        1 stateful_regexp: "@declarator @A = /a/«g¦y»; console.log(@A.test('a'), «@A.test('a')¦@A.lastIndex»);",
        1 template_identity: "const @A = v => v, @B = v => «@A`a${@primitive}`¦v ? @A`a` : @A`a`¦(() => @A`a`)()»; console.log(@B(0) === @B(1), «@B().raw¦@A`a` === @A`a`»);",
    }
}
