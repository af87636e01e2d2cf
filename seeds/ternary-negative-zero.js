function run(c) { return c ? 1 : -0; }
console.log(run(false), run(true));
