function run(p, q) { if (p) {} else if (q) { return () => typeof inner; } else function inner() {} }
console.log(run(0, 1)());
