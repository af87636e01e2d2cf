//! Tests, conditional and logical expressions, and optional chains.

use crate::generate::grammar::rules;

rules! {
    Expression test else "«@unknown¦@unknown¦@unknown¦!@unknown¦@leaf¦@unknown @comparison @literal»" {
        5 value: "@any",
        6 comparison: "@any @comparison @any",
        4 negation: "«!¦!¦!!»@test",
        5 logical: "@test @logical @test",
        2 negated_pair: "!(@any @comparison @any «&&¦||» «@any @comparison @any¦!@leaf¦(@leaf == @leaf || @leaf != @leaf)»)",
        2 constant_operand: "«@test «&&¦||» «@truthy¦@falsy»¦@test ? «@truthy¦@falsy» : @test¦@test ? @test : «@truthy¦@falsy»»",
        3 against_boolean: "«@test¦@unknown¦!@any¦(@any < @any)» @equality «@boolean¦@boolean¦0¦1»",
        2 against_zero: "«@num¦(@any «|¦&¦>>>¦>>» @any)¦(@test ? @num : @num)¦(@num @logical @num)¦@unknown» «@equality¦>¦<» 0",
        3 nullish: "@nullish_test‹@subject›",
        1 nullish_pair_apart: "«@test «||¦&&» @subject:1 «===¦!==»:2 null «||¦&&» @1 @2 undefined¦
            @subject @equality:2 null «||¦&&» @subject @2 undefined»",
        1 nullish_assigned: "«(@$var:1 = @any) === null || @1 === void 0¦(@$var:1 = @any) !== undefined && @1 !== null¦
            @$var:1 === null || (@1 = @any) === void 0»",
        3 type: "«typeof @any @comparison @type_name¦@type_name @comparison typeof @subject¦
            typeof @subject:1 @equality typeof «@1¦@subject»¦typeof @subject @equality @literal»",
        1 type_of_missing: "«typeof missing @comparison «'undefined'¦'u'¦@type_name»¦
            @?GlobalsExist «typeof missing @comparison «@type_name¦'u'»¦@type_name @comparison typeof missing» «&& missing¦|| missing¦
            ? missing : 1¦? 1 : missing»»",
        4 is_object: "@object_test‹@subject›",
        1 range: "@subject:1 @comparison @number «&&¦||» @1 @comparison @number",
        1 has: "(@key_value in @obj)",
        3 has_private: "@?private (#p in «@obj¦@?this this¦(@obj @logical @obj)¦(@effect, @obj)»)",
        1 instance: "@any instanceof «Object¦Array¦@$class»",
        1 conversion: "Boolean(@any)",
        1 sequence: "(@effect, @test)",
        2 opaque: "@$opaque «&& 1¦== null¦=== @leaf¦? 1 : 0»",
        2 negated_chain: "«¦!»(«¦!»@unknown «&&¦||» «¦!»@unknown «&&¦||» «!@unknown¦@boolean¦(!@unknown @logical !@leaf)¦typeof @unknown «<¦>» 'u'»)",
        1 same_subject: "@subject:1 @equality @literal «&&¦||» @1 @equality @literal",
    }
    Expression type_name {
        1 literal: "'«undefined¦undefined¦object¦number¦string¦function¦boolean¦bigint¦symbol¦null¦u»'",
    }
    Expression nullish_test {
        3 loose: "«@it @equality @nullish¦@nullish @equality @it»",
        3 pair: "«@it === null || @it === undefined¦@it !== void 0 && @it !== null¦null === @it || void 0 === @it¦
            undefined !== @it && null !== @it»",
        2 near_pair: "@it @equality @nullish «||¦&&» @it @equality @nullish",
        1 by_type: "typeof @it «===¦!==»:1 'undefined' «||¦&&» @it @1 null",
    }
    Expression object_test {
        3 exact: "«typeof @it «===¦==» 'object' && @it «!==¦!=» null¦typeof @it «!==¦!=» 'object' || @it «===¦==» null¦
            @it !== null && typeof @it === 'object'»",
        2 near: "typeof @it @equality «'object'¦'object'¦@type_name» «&&¦||» «@it¦@it¦@subject» @equality @nullish",
        3 in_a_chain: "(@test «&&¦||» typeof @it «===¦!==» 'object') «&&¦||» @it «!==¦===» null",
    }
    Expression conditional {
        5 plain: "@test ? @any : @any",
        6 logical: "@any @logical @any",
        2 nested_logical: "«@any @logical:1 (@any «@1¦@logical» @any)¦(@any @logical @constant) @logical @any»",
        2 repeats_test: "«@subject:1 ? @1 : @any¦@subject:1 ? @any : @1¦!@subject:1 ? @any : @1»",
        2 same_branches: "«@test ? @any:1 : @1¦@test ? @literal : @literal»",
        4 shared_branch: "«@test ? (@test ? @any : @leaf:1) : @1¦@test ? @leaf:1 : @test ? @1 : @any¦
            @test ? @leaf:1 : (@any, @1)¦@test ? (@any, @leaf:1) : @1¦@test ? @any @logical @leaf:1 : @1¦
            @test ? @leaf:1 : @any @logical @1¦@test ? (@test ? @leaf:1 : @any) : @1»",
        4 boolean_branch: "«@test ? @boolean : @boolean¦@test ? @boolean : @any¦@test ? @any : @boolean»",
        3 bit_branches: "@test ? «1¦0¦-0¦1» : «0¦1¦-0¦-1»",
        1 similar_literals: "@test ? «0 : -0¦'1' : 1¦null : undefined¦[] : []¦/a/ : /a/g¦'\\ud800' : '\\ufffdd800'¦NaN : NaN»",
        3 same_callee: "@test ? «@spy¦@$fn¦@$instance.m¦console.log»:1(«¦...»:2[@any]«¦, @leaf»:3) : @1(@2[@any]@3)",
        2 same_callee_plain: "@test ? «@spy¦@$fn¦String»:1(@any) : @1(@any)",
        1 same_callee_spread: "@unknown ? «@spy¦@$fn¦Array.of»:1(...@iterable) : @1(...@unknown)",
        1 same_shape: "«@test ? @leaf:1 @operator:2 @any : @1 @2 @any¦@test ? [@any, @leaf:1] : [@any, @1]¦
            @test ? @obj:1.x : @1.y¦@test ? { x: @any } : { x: @any }»",
        4 defaulted: "«@subject:1 @equality @nullish ? @any : @1¦@nullish @equality @subject:1 ? @1 : @any¦@subject:1 @equality @nullish ? @1 : @any¦
            @subject:1 !== null && @1 !== void 0 ? @1 : @any»",
        2 defaulted_assigned: "«(@$var:1 = @any) == null ? @any : @1¦(@$var:1 = @any) != null ? @1@access : @nullish¦
            (@$var:1 = @any) === null || @1 === void 0 ? void 0 : @1@access»",
        4 guarded_access: "«@subject:1 == null ? @nullish : @1@access¦@subject:1 «!=¦!==» @nullish ? @1@access : undefined¦
            @subject:1 != null && @1@access¦@subject:1 == null || @1@access¦@subject:1 && @1@access¦
            @subject:1 == null ? void 0 : (@1?.x).y¦null == @subject:1 ? void 0 : @1@access¦
            null != @subject:1 && @1@access»",
        2 guarded_call: "«@$fn:1 == null ? void 0 : @1(@any)¦@$fn:1 != null && @1(@any)¦@$instance:1 == null ? void 0 : @1.m(@any)¦
            @subject:1 == null || @1()»",
        2 guarded_effect: "@subject «==¦!=» @nullish «&&¦||» @effect",
        1 same_callee_optional: "@test ? «@subject¦@nullish¦@spy»:1«?.¦?.¦»(@leaf) : @1«?.¦?.¦»(@leaf)",
        1 same_tail: "@test ? («@effect, @effect¦@effect, (@effect, 1)», @leaf:1) : «@1¦(@effect, @1)»",
    }
    Syntax access {
        1 suffix: "«.@key¦.@key¦.x.y¦[@key_value]¦?.@key¦.x?.y¦.length¦.toString()¦.valueOf(@effect)¦.absent?.(@effect)¦
            ?.[@key_value]¦[@key_value]?.x¦(@effect)¦?.(@effect)¦().x»",
    }
    Expression chain {
        4 optional: "«@any¦@subject¦@obj»?.«@key¦@key¦[@key_value]¦x.y¦x?.y¦length¦absent?.(@effect)¦toString()¦valueOf().x»",
        3 known_base: "«@nullish¦@nullish¦(@effect, @nullish)¦(void @effect)¦@known_with_effect¦@literal»?.«@key¦[@effect, 'x']¦x.y¦
            x[@spy('y')]¦absent?.()¦valueOf(@effect)»",
        2 broken_by_parentheses: "(«@subject¦@nullish¦@obj»?.@key)«.y¦?.y¦[@key_value]¦?.toString()»",
        1 optional_call: "«@nullish¦(@effect, null)¦@$fn¦@spy¦String¦(() => 1)»?.(@arguments)«¦.x¦?.x»",
        1 deleted: "delete «@subject¦@nullish¦@obj»?.«@key¦x.y»",
    }
}
