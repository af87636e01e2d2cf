function run(v, n) { return (n || typeof v === "object") && v !== null; }
console.log(run(0, true), run({}, false), run(null, true));
