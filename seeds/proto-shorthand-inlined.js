function run() { const __proto__ = { z: 1 }; return { __proto__ }; }
console.log(Object.keys(run()));
