//! The expression rules that every other family draws on, one for each rough type.

use crate::generate::grammar::rules;

rules! {
    Expression any else "@leaf" {
        8 operator: "@operation",
        9 condition: "@conditional",
        6 test: "@test",
        8 constant: "@foldable",
        6 builtin: "@builtin",
        5 effect: "@effect",
        5 assignment: "@assignment",
        3 sequence: "(@any, @any)",
        4 member: "@member",
        3 chain: "@chain",
        4 call: "@call",
        3 immediate_call: "@immediate_call",
        3 string: "@str",
        2 number: "@num",
        2 array: "@arr",
        2 object: "@obj",
        2 disguised: "@same‹@any›",
        1 class: "@class_value",
        6 yield_value: "@?yield «yield @any¦yield @any¦(yield)¦yield* @iterable»",
        3 await_value: "@?await await @any",
    }
    Expression leaf {
        10 literal: "@literal",
        18 variable: "@$var",
        6 constant: "@$const",
        4 number: "@$num",
        4 string: "@$str",
        3 array: "@$arr",
        4 object: "@$obj«¦.@key¦.@key»",
        5 logged: "@spy(@id)",
        1 own_property: "@?this this«.¦?.»@key",
        1 private: "@?private @?this this.#p",
        1 argument: "@?arguments arguments«[0]¦[1]¦.length»",
        2 opaque: "«typeof @$opaque:1 == 'number' ? @1 : 1¦!@$opaque¦typeof @$opaque¦@$opaque:1 === @1»",
    }
    // Something the minifier cannot evaluate, and that is likely to be free of effects.
    Expression unknown {
        1 logged: "@spy(@input)",
        12 variable: "@$var",
        2 constant: "@$const",
        1 property: "@$obj.@key",
    }
    // Something to read more than once.
    Expression subject {
        1 logged: "@spy(@input)",
        14 variable: "@$var",
        2 constant: "@$const",
        3 property: "@$obj.@key",
        1 property_of_value: "@$var.@key",
    }
    Expression operation {
        8 arithmetic: "@any «+¦+¦+¦-¦-¦*¦/¦%» @any",
        3 bitwise: "@any «&¦|¦^¦<<¦>>¦>>>» @any",
        1 power: "@any ** @exponent",
        5 unary: "«-¦+¦~¦!¦!!¦~~¦- -¦void ¦typeof »@any",
        4 identity_element: "«@any @operator «0¦1¦-1¦-0¦''¦32»¦«0¦1¦-1¦-0¦''» @operator @any»",
        3 converted_operand: "«+@leaf @operator @num¦@num @operator +@leaf¦+@leaf @operator @any¦
            -@leaf @operator -@leaf¦~@leaf @operator ~@leaf¦@any @operator -@leaf»",
        3 left_nested: "@any @operator:1 @literal «@1¦@1¦@operator» @literal",
        2 constants_around: "@literal @operator:1 @any @1 @literal",
        3 right_nested: "@any @operator:1 (@any «@1¦@1¦@operator» @any)",
        1 both_nested: "(@any @operator:1 @number) @1 (@any @1 @number)",
        1 product_of_quotient: "@leaf * (@leaf «%¦/» @leaf)",
        2 same_operand: "@subject:1 «@operator¦@comparison¦&&¦||» «¦¦~¦-¦!»@1",
        1 sequence_operand: "«(@effect, @any) @operator @any¦@any @operator (@effect, @any)¦-(@effect, @any)»",
        3 read_then_mutate: "«¦+¦+¦-¦~»@$var:1 @operator (@mutation‹@1›, @num)",
        3 convert_then_mutate: "«+@$arr:1¦@$arr:1¦-@$arr:1¦`${@$arr:1}`¦('' + @$arr:1)¦@leaf:1» @operator
            (@$arr.«pop¦shift¦reverse»(), @num)",
        1 integer_twice: "(@any «|¦&¦^¦<<¦>>¦>>>» @leaf) «| 0¦>> 0¦<< 0¦^ 0¦>>> 0¦& 4294967295¦& -1»",
    }
    Syntax operator { 1 binary: "«+¦+¦+¦-¦-¦*¦*¦/¦%¦&¦|¦|¦^¦<<¦>>¦>>>»", }
    Syntax comparison { 1 binary: "«==¦!=¦===¦!==¦==¦===¦<¦>¦<=¦>=»", }
    Syntax equality { 1 binary: "«==¦!=¦===¦!==»", }
    Syntax logical { 1 binary: "«&&¦||¦&&¦||¦??»", }
    Expression num else "«@number¦@number¦@small¦@$num¦+@leaf»" {
        3 arithmetic: "@num «+¦-¦*¦/¦%» @num",
        2 integer: "@any «|¦&¦>>¦>>>¦^¦<<» @num",
        2 converted: "«+¦-¦~»@any",
        1 length: "«@str¦@arr».length",
        2 math: "@math",
        1 after_effect: "(@effect, @num)",
        1 chosen: "@test ? @num : @num",
        2 update: "«@$num++¦--@$num¦@$num += @small»",
    }
    Expression str else "«@string¦@string¦@string¦@$str¦typeof @leaf»" {
        3 concatenation: "«@str + @any¦@any + @str¦@str + @str»",
        3 chain: "«@any + @string + @string¦@string + @any + @string¦@string + (@string + @any)¦
            @any + @string + @number¦@any + '' + @any¦'' + @any + @any»",
        4 template: "@template",
        4 template_join: "«@template + @joined¦@joined + @template¦@template + @template¦@any + @template + @joined»",
        2 concat: "«''¦@string».concat(«@any¦@any, @joined¦@joined, @any, @joined¦...@arr»)«¦¦.concat(@any)»",
        1 converted: "«String(@any)¦@any + ''¦`${@any}`¦typeof @any + ''»",
        2 method: "@string_method",
    }
    Expression template {
        3 one: "`@quasi${@any}@quasi`",
        4 with_constant: "`@quasi${@unknown}@quasi${@joined}@quasi`",
        1 constant_first: "`@quasi${@joined}@quasi${@unknown}`",
    }
    Syntax quasi { 1 text: "«¦¦a¦@characters¦@characters¦\\0¦$¦\\x7b¦1¦@?seldom «\\ud83d¦\\ude00»¦\\\\»", }
    // What can combine with the end of the text before it.
    Expression joined {
        2 fusing: "«'1'¦7¦'{'¦'{a}'¦'$'¦''¦@?seldom '«\\ude00¦\\ud83d»'¦'\\0'¦'\\\\'¦'`'¦'\\r'¦'\\n'»",
        2 string: "@string",
        1 constant: "@constant",
    }
    Expression arr else "«[]¦[@leaf]¦[1, 2]¦[@leaf, @leaf]¦@$arr¦@$arr»" {
        5 literal: "[@elements]",
        1 holes: "[«, @any¦@any, , @any¦@any, ,»]",
        2 spread: "[«¦@any, »...@iterable«¦, @any»]",
        2 constructor: "«new ¦»Array(«¦0¦1¦2¦7¦-1¦1.5¦'2'¦[]¦null¦@any, @any¦@any, ...@iterable¦@small, ...[]¦
            ...[2]¦...[], @small¦@spy(2)»)",
        1 of: "Array.«of(@arguments)¦from(@iterable)»",
        2 concat: "@arr.concat(@arguments)«¦.concat(@arguments)»",
        1 map: "[@leaf, @leaf].«map¦filter¦flatMap»(@~A => (@!arrow @+var:A @any))",
        1 words: "['a', 'b', @string, 'c', '«,¦.¦¦d»', 'e', 'f', 'g'«¦, '', 'h', 'i', 'j', 'k', '1', '2', '3', '4'¦
            , 'h', 'i', 'j', 'k', 'l', 'n', 'o', 'q', 'r', 's', 't', 'u', 'v', 'w', 'x', 'y', 'z', @string»]",
        1 split: "@str.split(«''¦','¦@string»)",
    }
    Syntax elements { 1 list: "«@any¦@any, @any¦@any, @any¦@any, @any, @any»", }
    Syntax arguments {
        2 none: "",
        6 one: "@any",
        4 two: "@any, @any",
        1 spread: "«¦@any, »...@iterable«¦, @any»",
    }
    Expression iterable {
        4 array: "@arr",
        1 sparse: "[«,¦@leaf, , @leaf¦, @leaf»]",
        1 string: "«'ab'¦''¦'😀a'»",
        3 watched: "@watched_iterable",
        3 generator: "@$generator(@arguments)",
        1 arguments: "@?arguments [...arguments]",
        1 unknown: "@unknown",
    }
    Expression member {
        4 named: "@obj.@key",
        2 computed: "@obj[@key_value]",
        2 of_value: "@any«.@key¦.length¦[0]¦['0']¦['length']»",
        3 element: "«@arr¦[@elements]¦@str»[«@small¦@small¦-1¦-0¦1.5¦'0'¦'01'¦'length'¦0n¦@num»]",
        1 length: "«[@elements]¦[...@iterable]¦[, ,]¦@string¦@template».length",
        1 inherited: "@?super super«.@key¦[@key_value]»",
    }
    Expression target {
        1 of_literal: "({}).@key",
        20 variable: "@$var",
        6 property: "@$obj.@key",
        2 computed: "@$obj[@key_value]",
        1 logged_base: "@spy(@$obj).@key",
        1 of_value: "@?PurePropertyWrites @$var.@key",
        1 own: "@?this @?PurePropertyWrites this.@key",
        3 private: "@?private @?this this.#p",
    }
    Expression assignment {
        6 plain: "@target = @any",
        3 compound: "@target @operator= @any",
        2 logical: "@target @logical= @any",
        3 update: "«@target++¦@target--¦++@target¦--@target»",
        4 spelled_out: "@target:1 = «@1 @operator @any¦@any @operator @1¦@1 @logical @any¦@1 «+¦-» 1¦@1 ** 2¦@1»",
        2 by_one: "@target «+¦-»= «1¦1¦-1¦'1'¦true»",
        4 guarded: "@target:1 @logical («¦¦@effect, »@1 = @any)",
        2 nullish_guarded: "«@target:1 == null && ¦@target:1 != null || ¦@target:1 === undefined && »(@1 = @any)",
        2 in_both_branches: "@test ? @target:1 «=¦=¦+=¦||=»:2 @any : @1 @2 @any",
        1 chained: "@target = @target = @any",
        // In parentheses, because V8 rejects some argument lists with a bare pattern in them.
        1 destructuring: "(«[@target, @target] = [@any, @any]¦[@$var:1, @$var:2] = [@2, @1]¦[@target = @any] = @iterable¦
            { @key: @target } = @obj¦[] = @iterable¦{} = @any¦{ @$var = @any } = @obj¦[, ...@target] = @iterable»)",
        1 delete: "delete @obj«.@key¦[@key_value]¦?.@key»",
        1 to_constant: "@$const «=¦+=¦||=» @any",
        2 element: "@$arr[@small] = @primitive",
    }
    // Changes the variable `@it`.
    Expression mutation {
        4 assign: "@it = @literal",
        2 update: "«@it++¦--@it¦@it += 2»",
        1 hidden: "(() => @it = @literal)()",
        1 destructure: "([@it] = [@literal])",
    }
}
