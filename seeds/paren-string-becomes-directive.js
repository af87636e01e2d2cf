function run() { "note"; ("use strict"); return this === undefined; }
console.log(run());
