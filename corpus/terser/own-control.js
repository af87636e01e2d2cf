switch_falls_through_default: {
    input: {
        switch (id(3)) {
            case 1:
                fail();
            default:
                console.log("default");
            case 2:
                console.log("two");
        }
    }
    expect_stdout: ["default", "two"]
}

finally_overrides_return: {
    input: {
        function pick() {
            try {
                return "try";
            } finally {
                return "finally";
            }
        }
        console.log(pick());
    }
    expect_stdout: "finally"
}

continue_names_outer_loop: {
    input: {
        rows: for (var row = 0; row < 2; row++) {
            for (;;) continue rows;
        }
        console.log(row);
    }
    expect_stdout: "2"
}

each_lap_has_its_own_let: {
    input: {
        var reads = [];
        for (let lap = 0; lap < 2; lap++) reads.push(() => lap);
        console.log(reads[0](), reads[1]());
    }
    expect_stdout: "0 1"
}

do_while_runs_once: {
    input: {
        do pass();
        while (false);
    }
    expect_stdout: "PASS"
}

var_survives_dead_branch: {
    input: {
        function probe() {
            if (false) {
                var ghost = 1;
            }
            return ghost;
        }
        console.log(probe());
    }
    expect_stdout: "undefined"
}

catch_parameter_shadows_var: {
    input: {
        var cause = "outer";
        try {
            throw "inner";
        } catch (cause) {
            leak(cause);
        }
        console.log(cause);
    }
    expect_stdout: "outer"
}

else_belongs_to_outer_if: {
    input: {
        if (id(false)) {
            if (id(true)) fail();
        } else {
            pass();
        }
    }
    expect_stdout: "PASS"
}

for_in_skips_deleted_key: {
    input: {
        var shelf = { top: 1, bottom: 2 };
        for (var key in shelf) {
            delete shelf.bottom;
            console.log(key);
        }
    }
    expect_stdout: "top"
}
