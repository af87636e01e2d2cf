//! Statements: branches, loops, switches, labels, exceptions and jumps.

use crate::generate::grammar::rules;
use crate::generate::precedence::Level;
use crate::generate::writer::Writer;

fn statements(writer: &mut Writer) -> Level {
    writer.write("statement");
    for _ in 0..writer.dice.weighted(&[(4, 0), (4, 1), (2, 2), (1, 4)]) {
        if writer.text.len() > writer.length_limit {
            break;
        }
        writer.text.push('\n');
        writer.write("statement");
    }
    Level::Member
}

rules! {
    // Only directly inside braces, since they may declare.
    Declaration statements { 1 list: statements, }
    Declaration statement else "@simple" {
        12 simple: "@simple",
        10 declaration: "@declaration @statement",
        22 compound: "@compound",
        16 scenario: "@scenario",
    }
    // One statement that declares nothing lexical.
    Syntax substatement else "@simple" {
        4 simple: "@simple",
        4 block: "{ @statements }",
        3 compound: "@compound",
        3 jump: "@jump",
        2 effect_then_jump: "{ @effect; @jump }",
        1 empty: "«;¦{}¦{ var @A; }»",
    }
    Syntax simple {
        14 use: "@use‹@any›",
        3 effect: "@effect;",
        3 assignment: "@assignment;",
        2 state: "console.log(@$var, @leaf);",
        1 discarded_call: "try { @discard‹@droppable› } catch (e) { console.log(e); }",
    }
    Syntax compound {
        10 branch: "@branch",
        7 loop: "@loop",
        4 switch: "@switch",
        4 try: "@try",
        3 label: "@labelled",
    }
    Syntax jump {
        1 throw: "throw @any;",
        5 return_value: "@?return return @any;",
        3 return_nothing: "@?return return«¦¦ undefined¦ void @effect»;",
        6 break: "@?break break;",
        6 continue: "@?continue continue;",
        6 break_out: "@?out break out;",
        6 to_loop: "@?again «break¦continue» again;",
    }
    Syntax branch {
        5 plain: "if (@test) @substatement",
        5 with_else: "if (@test) { @statements } else @substatement",
        2 simple_arms: "if (@test) @any; else @any;",
        2 empty_arm: "if (@test) «;¦{}» else @substatement",
        2 nested: "if (@test) «if (@test) @simple¦{ if (@test) @jump } else @simple¦{ if (@test) @simple } else @jump»",
        1 dangling: "if (@test) { «for (var @A of [1])¦@A:¦if (@test) @jump else» if (@test) @jump } else @simple",
        3 early_exit: "{ if (@test) @jump @statements }",
        2 same_exits: "{ if (@test) @jump:1 «¦¦else »if (@test) @1 «¦@1¦@simple» }",
        3 exit_chain: "{ «¦@effect; »if (@test) @jump «¦else »«¦if (@test) @jump »@jump }",
        2 returns: "@?return { if (@test) return«¦ @any»; «¦@effect; ¦if (@test) return @any; »return«¦ @any»; }",
        1 throws: "try { «¦@effect; »if (@test) throw @any; «¦else »throw @any; } catch (e) { console.log(e); }",
        3 constant: "if («@truthy¦@falsy¦@constant») { @statements }«¦ else @substatement»",
        1 same_arms: "if (@test) { @simple:1 } else { «¦@effect; »@1 }",
        1 same_tail: "if (@test) { @effect; @jump:1 } else { @effect; @1 }",
        1 dead_code: "{ @effect; @jump @statements }",
        2 same_blocks: "{ if (@test) { @effect:1; @jump:2 } «¦¦@effect; »if (@test) { @1; @2 } «¦else @simple ¦@simple »}",
        2 exit_after_work: "{ if (@test) { «@simple¦let @A = @any; @spy(@A);¦if (@test) @effect;» @jump } «¦else @simple »@statements }",
    }
    Syntax loop_body {
        4 block: "@!loop { @statements }",
        2 single: "@!loop @substatement",
        4 leading_exit: "@!loop { if (@test) «break;¦break;¦continue;¦break; else @simple¦@effect; else break;¦@jump» «¦@statements» }",
        2 trailing_exit: "@!loop { @statements «break;¦continue;¦if (@test) break;¦if (@test) continue;¦@jump» }",
    }
    Syntax loop {
        5 counted: "for («var¦let» @A = 0; @A < «2¦2¦3¦1¦0»; @A++) «@loop_body¦
            { @!loop const @B = @A; @+const:B @statements }»",
        2 while: "{ «var¦let» @A = 2; while («@A--¦@A-- > 0 && @test¦@A-- && (@effect, 1)») @loop_body }",
        2 do_while: "{ «var¦let» @A = 2; do @loop_body while («--@A¦--@A && @test»); }",
        2 once: "do @loop_body while (@falsy);",
        1 never: "«while (@falsy)¦for (var @A = @any; @falsy; @effect)¦@?seldom for (let @A = @effect; @falsy; )» «{ @!loop @simple }¦{ var @B = @any; }¦@?seldom @loop_body»",
        2 endless: "{ var @A = 0; «for (;;)¦while (@truthy)» { if (@A++ > 1) break; @loop_body } }",
        1 left_at_once: "«for (;;)¦while (@test)¦for (@effect; @test; @effect)» { «¦@simple »break; }",
        1 busy_head: "{ @effect; for (var @A = 0, @B = @any; @A++ < 2; @effect) @+var:B @loop_body }",
        4 for_of: "for (@declarator @A of «[@elements]¦@iterable») @+const:A @loop_body",
        2 for_in: "{ «¦@effect; »for (@declarator @A in «{ x: 1, y: 2 }¦[@leaf]¦'ab'¦@nullish¦(@effect, { x: 1 })»)
            @+const:A @loop_body }",
        1 existing_variable: "{ var @A«¦ = @leaf»; for (@A «of¦in» [@elements]) @+var:A @loop_body console.log(@A); }",
        1 any_target: "for (@target «of¦in» [@leaf, @leaf]) @loop_body",
        1 for_in_initializer: "@?sloppy { @effect; for (var @A = @effect in «{}¦{ x: 1 }¦(@effect, {})») @simple console.log(@A); }",
        2 labelled: "@?!again again: for (const @A of [1, 2]) { @!again @!loop «@loop¦@switch¦@try» @simple }",
        2 closures: "{ const @A = []; for («let¦let¦var» @B = 0; @B < 2; @B++) { @declarator @C = «@B¦@any»;
            @A.push(() => «@B¦@C¦[@B, @C]»); } for (const v of @A) console.log(v()); }",
        2 fresh_each_lap: "for (const @A of [1, 0]) { «var¦let» @B«¦¦ = undefined¦ = void 0»; if (@A) @B = @any; console.log(@B); }",
        1 carried_between_laps: "for (const @A of [1, 0]) { console.log(«@B¦@B ? 1 : 2»); var @B = @literal; }",
        2 head_shadows_earlier_read: "{ «@spy(@$var:1);¦@$var:1 = @any;¦const @A = @$var:1;¦const @A = () => @$var:1; @A();»
            for («let @1 in { x: 1 }¦const @1 of [@id]¦let [@1] in { x: 1 }¦let @1 = @id; @1; @1 = 0») console.log(@1); }",
        1 head_closure: "for (let @A = 0, @B = () => @A«¦++»; @A < 2; «@A++¦@A++, @spy(@B())») { «¦if (@B() > 2) break; »@spy([@A, @B()]); }",
        1 never_with_pattern: "@?seldom for (@declarator «[@A] = @iterable¦{ x: @A } = @obj¦@A = @effect, @B = @effect»; @falsy; ) @simple",
        1 constant_counter: "try { for (const @A «of [1, 2]¦in [1]¦= 0; @A < 1; ») { @spy(@id); «@A++¦@A = 1¦[@A] = [1]»; } } catch (e) { console.log(e); }",
    }
    Syntax switch {
        5 unknown: "switch (@any) { @!break @clause @clause «¦@clause¦@default¦@default @clause» }",
        4 constant: "switch («@small¦@small¦@constant») { @!break @clause «¦@default »@clause «¦@clause» }",
        2 single: "switch (@any) { @!break «@clause¦@default¦@clause @default¦@default @clause» }",
        1 on_true: "switch (true) { @!break case @test: @clause_body case @test: @clause_body }",
        2 same_bodies: "switch (@unknown) { @!break case @label: @clause_body:1 «case @label¦default»: @1 «¦case @label: @1» }",
        1 lexical: "switch (@any) { @!break case @label: «let¦const» @A = @any; console.log(@A); «¦break; »@default }",
        1 hoisted: "switch (@any) { case @label: console.log(typeof @A); break; case @label: «var @A = 1;¦function @A() {}» }",
        1 shadows_earlier_read: "{ @spy(@$var:1); switch («@1¦@small») { «default¦case 1»: let @1 = @id; console.log(@1); } }",
        3 many_clauses: "switch («@unknown¦@unknown¦@small¦@primitive») { @!break @short_clause @short_clause «¦default: @short_body »@short_clause «¦@short_clause» }",
        1 changed_by_label: "{ let @A = @small; switch (@A) { @!break case «@A++¦(@A = @small)¦(@A = 7, 9)»: @short_body case @A: @short_body «¦default: @short_body» } console.log(@A); }",
        1 unmatched_declaration: "{ switch («@small¦@primitive») { @!break case @label: «var @A = @id;¦@spy(@id); var @A;» @short_body «default¦case @label»: @A = @id; @short_body } console.log(@A); }",
    }
    Expression label { 1 case: "«@small¦@small¦@small¦@primitive¦@unknown¦@effect¦@spy(@small)»", }
    Syntax clause { 1 case: "case @label: @clause_body", }
    Syntax default { 1 clause: "default: @clause_body", }
    Syntax clause_body {
        2 empty: "«¦break;»",
        4 closed: "@effect; break;",
        2 open: "@effect;",
        3 any: "@substatement«¦ break;»",
        1 guarded_break: "«if (@test) break;¦{ if (@test) { @effect; break; } }¦try { break; } finally { @effect; }» @effect;",
    }
    Syntax try {
        4 catch: "try { @statements } catch (@A) { @+opaque:A «console.log(@A);¦console.log(@A); @statements¦@statements» }",
        2 finally: "try { @statements } finally { @statements }",
        1 both: "try { @statements } catch«¦ (e)» { @statements } finally { @effect; }",
        2 thrown_value: "try { «¦if (@test) »throw @leaf; } catch (@~A) { @+var:A @statements }",
        2 interrupted: "{ «var¦let» @A = @literal; try { @A = @literal; @throwing; @A = @literal; } catch { @spy(@id); } console.log(@A); }",
        2 overriding: "try { @jump } finally { «@jump¦@effect;¦if (@test) @jump» }",
        1 empty: "try {«¦ var @A; ¦ @literal; »} «catch (e) { @statements }¦finally { @statements }¦
            catch { var @B = 1; } finally { console.log(@B); }¦catch {} finally {}»",
        1 swallowed: "try { @simple } catch«¦ (e)» {}«¦ finally {}»",
        1 pattern: "try { throw «@nullish¦@watched¦@watched_iterable¦@leaf»; } catch («{}¦[]¦{ x: @A }¦[@A]¦{ y: @A = @tick }») { @effect; }",
    }
    Syntax labelled {
        1 unused: "@A: @substatement",
        4 block: "@?!out out: { @!out @statements }",
        3 left_early: "@?!out { out: { @!out «¦@effect; »«if (@test) break out;¦@jump¦@try¦@loop¦@switch» «¦@simple¦@jump» } @effect; }",
        2 always_left: "{ @A: «{ @effect; @jump }¦@jump» @effect; }",
        1 statement: "@?!out out: @!out «@branch¦@loop¦@switch¦@try¦break out;»",
    }
    // Few different bodies, so that neighbours often have the same one.
    Syntax short_clause { 1 case: "case @label: @short_body", }
    Syntax short_body { 1 repeated: "«¦¦break;¦@spy(0);¦@spy(0); break;¦@spy(0); break;¦@spy(1); break;¦@jump¦{ @spy(1); break; }»", }
}
