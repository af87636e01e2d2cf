//! Calls of built-ins: those that minifiers evaluate, and those that they drop when unused.

use crate::generate::grammar::rules;

rules! {
    Expression builtin {
        8 string: "@string_method",
        5 math: "@math",
        2 number_test: "«Number.«isFinite¦isNaN¦isInteger¦isSafeInteger»¦isNaN¦isFinite»(«@number¦@number@surplus¦@constant¦»)",
        3 parse: "«¦¦Number.»«parseInt(@parsed«¦¦, @radix»)¦parseFloat(@parsed)»",
        3 uri: "«encodeURI¦encodeURIComponent¦decodeURI¦decodeURIComponent¦escape¦unescape»(«@string¦@constant¦
            '«%41¦%2f%23¦%25¦%¦%4¦%zz¦%C3%A9¦%c3¦%F0%9F%98%80¦%ED%A0%80¦%C0%80¦a b;/?:&=+$,#¦-_.!~*()[]»'»@surplus)",
        2 from_code: "String.«fromCharCode¦fromCodePoint»(«¦65¦@number¦@number, @number¦@constant¦0xd83d, 0xde00»)",
        3 to_string: "«@number.toString(«¦¦10¦undefined»)¦(«0¦7¦35¦255¦-255¦-0¦NaN¦4294967296¦0.5»).toString(@radix)¦
            @constant.toString()¦@constant.valueOf()»",
        1 format: "@number.«toFixed¦toPrecision¦toExponential»(«¦0¦1¦2¦101»)",
        3 conversion: "«Number¦String¦Boolean»(«¦@any¦@any¦@any, @effect¦...@iterable»)",
        3 array: "«[@constant, @constant]¦@arr¦[@any, @literal, , @any]».«join(«¦@string¦@constant»)¦indexOf(@literal)¦
            includes(@literal)¦at(@index)¦slice(@index)¦toString()¦flat()»",
        2 object: "«Object.keys(@any)¦Object.is(@any, @any)¦Object.hasOwn(@obj, @key_value)¦Array.isArray(@any)¦
            @obj.hasOwnProperty(@key_value)¦Object.assign({}, @obj)¦Object(@any)¦new Object(«¦@any»)¦Object()¦
            Object.prototype.hasOwnProperty.call(@obj, 'x')¦JSON.stringify(@literal)»",
        1 regexp: "«@regexp.test(@str)¦@str.«match¦search¦split»(@regexp)¦@str.replace(@regexp, @string)¦
            «new ¦»RegExp(@pattern_arguments).«source¦flags¦test('a')»»",
        1 typed_array: "new «Int8¦Uint8¦Uint8Clamped¦Int32¦Float64»Array(«¦0¦0¦-0¦2¦[1]¦0, @effect»).length",
        2 constructed: "«typeof ¦!¦void »@droppable",
        1 joined: "[«@primitive¦@constant¦@nullish¦@unknown», «@primitive¦[@primitive, @nullish]¦...[@primitive]¦@string»«¦, @string¦, ,»].join(«¦''¦@primitive¦@string¦@unknown»)",
    }
    Syntax surplus {
        8 none: "",
        1 effect: ", @effect",
        1 spread: ", ...@iterable",
    }
    Expression radix { 1 edge: "«2¦8¦10¦16¦16¦36¦0¦1¦37¦-1¦2.5¦NaN¦'16'¦undefined¦null¦4294967312»", }
    Expression parsed {
        3 string: "@string",
        1 constant: "@constant",
        3 edge: "«'0x'¦'0X1F'¦'-0x10'¦'+7'¦'--1'¦'1e-2x'¦'.e1'¦'-.5'¦'-'¦'1_1'¦'Infinityx'¦'+Infinity'¦'z'¦'077'¦
            '\\ufeff1'¦'1e1000'¦'1e2_0'¦'1.5_1'¦'1e+'¦'1e1.5'¦'1e2e3'¦'1.2.3'¦'12345678901234567'¦1e21¦1e-7¦-0»",
    }
    Expression receiver {
        4 plain: "'«abc¦abab¦a,b¦ a ¦aXbX¦»'",
        3 wide: "'«😀a¦a😀b¦éa¦@?seldom \\ud83da¦@?seldom a\\ude00¦ßİ¦aΣ¦\\x85a\\ufeff¦\\u180ea\\u2028»'",
        3 literal: "@string",
        1 computed: "«@str¦(@effect, 'abc')»",
    }
    Expression needle {
        5 present: "'«a¦b¦ab¦c¦X¦¦😀¦@?seldom «\\ud83d¦\\ude00»»'",
        1 any: "«@string¦@constant»",
    }
    Expression string_method {
        4 character: "@receiver.«charAt¦charCodeAt¦charAt¦charCodeAt¦codePointAt¦at»(«¦@index@surplus¦@index@surplus¦@index»)",
        5 search: "@receiver.«indexOf¦lastIndexOf¦indexOf¦lastIndexOf¦startsWith¦endsWith¦includes»(«¦@needle¦@needle¦
            @needle, @index¦@needle, @index@surplus»)",
        4 part: "@receiver.«substring¦slice¦substring¦slice¦substr»(«¦@index¦@index, @index¦@index, @index@surplus»)",
        1 computed_name: "«@receiver['«charAt¦indexOf¦slice¦concat¦trim»'](@small)¦Math['«abs¦max»'](@number)¦[@leaf]['concat'](@leaf)¦
            @$const.toString()¦@$str.«trim¦toUpperCase»()»",
        1 spread_argument: "@receiver.«charAt¦charCodeAt¦indexOf¦lastIndexOf¦slice¦substring¦replace¦startsWith»(«¦@needle, »...«[]¦[1]¦@iterable»)",
        3 normalize: "@receiver«.¦.¦?.»«toLowerCase¦toUpperCase¦trim¦trimStart¦trimEnd¦toString»(«¦¦¦@effect»)",
        3 replace: "@receiver.«replace¦replaceAll»(@needle, «@string¦@string¦'«$&¦$$¦$`¦$\\'¦$1¦$»'¦@constant¦() => @tick»@surplus)",
        2 property: "@receiver«.length¦['length']¦[@small]¦[@small]»",
        1 grow: "@receiver.«repeat(«0¦2¦-1»)¦padStart(5, @needle)¦padEnd(4)¦split(@needle«¦, @small»)»",
    }
    Expression math {
        5 unary: "Math.«abs¦ceil¦floor¦round¦round¦fround¦trunc¦sign¦clz32¦sqrt»(«@number¦@number@surplus¦@constant¦@any¦»)",
        3 variadic: "Math.«min¦max¦imul»(«¦@constant¦@number, @number¦@number, @number¦@constant, @constant, @number¦
            @any, @any¦...@iterable»)",
        2 power: "Math.pow(«@number¦@any¦@any», @exponent@surplus)",
        1 root: "@?seldom Math.cbrt(«¦¦-»«0¦1¦8¦27¦NaN¦Infinity»)",
    }
    Syntax pattern_arguments {
        4 valid: "«'a'¦''¦'[a-z]+'¦'/'¦'\\n'¦/a/g¦'(?<n>a)'¦'(?<!a)'¦'\\\\p{L}'»«¦¦, 'g'¦, 'u'¦, 'v'¦, 'sy'¦, 'd'¦, undefined»",
        3 invalid: "«'('¦'['¦'*'¦'a', 'gg'¦'a', 'x'¦/a/, 'uv'¦'\\\\-', 'u'¦'{', 'u'¦/\\-/, 'u'¦'[b-a]'¦'a', null»",
        1 recent: "«'(?i:a)'¦'(?<n>a)|(?<n>b)'»",
        1 unknown: "@unknown",
    }
    // Not values. Each may be dropped when unused, unless its arguments make it throw or run code.
    Expression droppable {
        5 collection: "«new ¦new ¦new ¦»«Set¦Map¦WeakSet¦WeakMap»(«¦@nullish¦[]¦[@literal]¦[[@literal, @literal]]¦[[]]¦[{}]¦
            [[{}, 1]]¦[,]¦[@effect]¦@literal¦@iterable¦[...@iterable]¦[@watched]»)",
        6 wrapper: "«new ¦new ¦»«Date¦Date¦Number¦String¦Boolean¦Object¦Symbol¦Symbol¦BigInt¦BigInt»(@suspect_arguments)",
        3 error: "«new ¦»«Error¦TypeError¦RangeError¦SyntaxError¦EvalError¦URIError¦ReferenceError¦AggregateError»(«@suspect_arguments¦
            @?seldom @?PurePropertyReads 'a', { get cause() { return @tick; } }¦@iterable»)",
        3 buffer: "«new ¦new ¦»«ArrayBuffer¦Uint8Array¦Float32Array¦BigInt64Array¦DataView¦Array»(«¦0¦2¦-1¦1.5¦'a'¦null¦[1]¦[1n]¦1n¦
            NaN¦@watched_iterable»)",
        3 regexp: "«new ¦»RegExp(@pattern_arguments)",
        1 needs_arguments: "«new ¦»«Promise¦Proxy¦WeakRef¦Function¦Math¦JSON¦parseInt¦Math.abs»(«¦{}¦1¦{}, {}»)",
        5 object_method: "Object.«keys¦values¦entries¦create¦is¦hasOwn¦freeze¦isFrozen¦isSealed¦isExtensible¦getPrototypeOf¦fromEntries¦
            getOwnPropertyNames¦getOwnPropertySymbols¦getOwnPropertyDescriptor¦getOwnPropertyDescriptors»(«¦@literal¦@nullish¦
            {}, @literal¦[@unknown]¦@watched¦@proxy¦null, { x: @literal }»)",
        5 static_method: "«String.fromCodePoint¦String.fromCodePoint¦String.fromCharCode¦String.raw¦Symbol.for¦Symbol.keyFor¦Date.UTC¦
            Date.parse¦Date.now¦Array.of¦Array.isArray¦ArrayBuffer.isView¦Math.sin¦Math.hypot¦Math.max¦Math.random¦Number.parseInt¦
            Number.isNaN¦JSON.parse¦JSON.stringify¦Reflect.ownKeys¦decodeURI¦encodeURIComponent¦isNaN¦parseFloat»(@suspect_arguments)",
        1 bigint_method: "BigInt.«asIntN¦asUintN»(«¦8, 1n¦8, 1¦-1, 1n¦8»)",
        2 global_read: "«Math.PI¦Math.absent¦Object.prototype¦Symbol.iterator¦JSON.parse¦Reflect.get¦globalThis.absent¦Math.absent.x¦Math['PI']¦Reflect.«has¦set¦ownKeys»¦
            Object.prototype.hasOwnProperty¦Map.prototype.size¦Symbol.prototype.description¦Function.prototype.caller¦
            Array.prototype.slice¦Uint8Array.prototype.length¦RegExp.prototype.flags¦console.log¦Promise¦globalThis»",
        2 proxy_use: "«@proxy.x¦('x' in @proxy)¦{ ...@proxy }¦@proxy instanceof Object¦delete @proxy.x¦Object.create(@proxy).x¦
            { __proto__: @proxy }.x»",
        2 annotated: "/* #__PURE__ */ «new Map(«[[@any, 1]]¦[]»)¦new Object(@effect, @any)¦Array.of(...@iterable)¦Array.of?.(@effect)»",
        1 tagged: "String.raw`a${@any}`",
        2 method_of_literal: "«[]¦[1]¦'a'¦(/a/)¦(1)¦({})¦(1n)».«map(@leaf)¦forEach(@spy)¦reduce(@spy)¦concat(@effect)¦test(@any)¦toFixed(@number)¦
            toString(@radix)¦repeat(-1)¦normalize('a')¦absent()¦startsWith(/a/)¦replaceAll(/a/, '')¦at(1n)¦includes()»",
        2 nested_construction: "@?seldom new «Set¦Map¦WeakSet¦WeakMap¦AggregateError¦Date¦DataView¦Uint8Array¦Number»(new «Set¦Map¦Number¦String¦Object¦Date¦Error¦ArrayBuffer»(«¦1¦[1]¦'a'»))",
        1 typed_static: "«Uint8Array¦BigInt64Array¦Float64Array».«of¦from»(@suspect_arguments)",
    }
    Syntax suspect_arguments {
        2 none: "",
        5 literal: "@literal",
        2 number: "@number",
        4 bigint: "@bigint",
        2 any: "@any",
        1 two: "@literal, «@literal¦@bigint¦@effect»",
        1 spread: "...@iterable",
        1 symbol: "@?NoSymbolCoercion «Symbol()¦Symbol.iterator»",
    }
}
