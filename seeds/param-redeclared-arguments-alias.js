function run(first) { var first = "changed"; return arguments[0]; }
console.log(run("given"));
