default_reads_earlier_parameter: {
    input: {
        function area(width, height = width) {
            return width * height;
        }
        console.log(area(3), area(3, 4));
    }
    expect_stdout: "9 12"
}

arguments_follows_sloppy_parameter: {
    input: {
        function bump(count) {
            count++;
            return arguments[0];
        }
        console.log(bump(1));
    }
    expect_stdout: "2"
}

arguments_ignores_strict_parameter: {
    input: {
        function bump(count) {
            "use strict";
            count++;
            return arguments[0];
        }
        console.log(bump(1));
    }
    expect_stdout: "1"
}

named_expression_calls_itself: {
    input: {
        var depth = function walk(list) {
            return list ? 1 + walk(list.rest) : 0;
        };
        console.log(depth({ rest: { rest: null } }));
    }
    expect_stdout: "2"
}

arrow_keeps_outer_this: {
    input: {
        var clock = {
            hour: 7,
            read() {
                return (() => this.hour)();
            },
        };
        console.log(clock.read());
    }
    expect_stdout: "7"
}

comma_drops_receiver: {
    input: {
        var owner = {
            isOwn() {
                return this === owner;
            },
        };
        console.log(owner.isOwn(), (0, owner.isOwn)());
    }
    expect_stdout: "true false"
}

unused_argument_is_evaluated: {
    input: {
        function ignore() {}
        ignore(pass());
    }
    expect_stdout: "PASS"
}

closures_share_a_counter: {
    input: {
        function counter() {
            let count = 0;
            return [() => ++count, () => count];
        }
        const [step, read] = counter();
        step();
        step();
        console.log(read());
    }
    expect_stdout: "2"
}

generator_finally_runs_on_break: {
    input: {
        function* pages() {
            try {
                yield 1;
                fail();
            } finally {
                pass();
            }
        }
        for (const page of pages()) break;
    }
    expect_stdout: "PASS"
}

await_yields_to_caller: {
    input: {
        (async () => {
            console.log("first");
            await null;
            console.log("third");
        })();
        console.log("second");
    }
    expect_stdout: ["first", "second", "third"]
}

own_id_replaces_the_global: {
    input: {
        const id = (value) => value + 1;
        console.log(id(1));
    }
    expect_stdout: "2"
}
