negative_zero_keeps_its_sign: {
    input: {
        console.log(1 / (0 * -1), 1 / (0 - 0));
    }
    expect_stdout: "-Infinity Infinity"
}

sum_order_decides_the_type: {
    input: {
        console.log(1 + 2 + "3", "1" + 2 + 3);
    }
    expect_stdout: "33 123"
}

nullish_keeps_falsy_values: {
    input: {
        console.log(id(0) ?? "absent", id(0) || "absent");
    }
    expect_stdout: "0 absent"
}

exponent_groups_to_the_right: {
    input: {
        console.log(2 ** 3 ** 2, (-2) ** id(2));
    }
    expect_stdout: "512 4"
}

shift_count_wraps: {
    input: {
        console.log(1 << 33, -1 >>> 28);
    }
    expect_stdout: "2 15"
}

hole_is_not_undefined: {
    input: {
        console.log(0 in [, 1], 0 in [undefined, 1]);
    }
    expect_stdout: "false true"
}

optional_chain_skips_arguments: {
    input: {
        console.log(id(null)?.call(fail()));
    }
    expect_stdout: "undefined"
}

compound_assignment_reads_first: {
    input: {
        var total = 1;
        total += total = 10;
        console.log(total);
    }
    expect_stdout: "11"
}

typeof_tolerates_missing_global: {
    input: {
        console.log(typeof nowhere, typeof global);
    }
    expect_stdout: "undefined object"
}

tag_sees_raw_text: {
    input: {
        console.log(((parts) => parts.raw[0].length)`\n`);
    }
    expect_stdout: "2"
}

input_may_be_a_template: {
    input: `console.log("a}b".length);`
    expect_stdout: "3"
}

prepended_code_runs_first: {
    prepend_code: "var given = 5;"
    input: {
        console.log(given);
    }
    expect_stdout: "5"
}
