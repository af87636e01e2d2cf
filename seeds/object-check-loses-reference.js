function run(o) { var part = o.part; if (typeof part !== "object" || part === null) console.log("plain"); else console.log("boxed"); }
run({ part: {} }); run({ part: 1 });
