function run(k) { return (2n + -5n) ** k; }
console.log(run(2n), run(3n));
