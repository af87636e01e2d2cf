unused_read_runs_getter: {
    input: {
        ({
            get alarm() {
                pass();
            },
        }).alarm;
    }
    expect_stdout: "PASS"
}

later_key_wins: {
    input: {
        console.log({ size: 1, [id("size")]: 2 }.size);
    }
    expect_stdout: "2"
}

pattern_default_is_lazy: {
    input: {
        var { given = fail(), missing = "default" } = { given: null };
        console.log(given, missing);
    }
    expect_stdout: "null default"
}

rest_leaves_named_keys_out: {
    input: {
        var { first, ...others } = { first: 1, second: 2 };
        console.log(Object.keys(others).join());
    }
    expect_stdout: "second"
}

private_names_are_per_class: {
    input: {
        class Safe {
            #code = 1;
            static holds(value) {
                return #code in value;
            }
        }
        class Box {
            #code = 2;
        }
        console.log(Safe.holds(new Safe()), Safe.holds(new Box()));
    }
    expect_stdout: "true false"
}

static_parts_run_in_order: {
    input: {
        class Unused {
            static first = console.log("field");
            static {
                console.log("block");
            }
        }
    }
    expect_stdout: ["field", "block"]
}

super_reads_with_derived_this: {
    input: {
        class Base {
            get label() {
                return this.text;
            }
        }
        class Derived extends Base {
            text = "derived";
            show() {
                return super.label;
            }
        }
        console.log(new Derived().show());
    }
    expect_stdout: "derived"
}
