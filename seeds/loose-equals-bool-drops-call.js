function ping() { console.log("ping"); }
function run(v) { return v == ![ping()]; }
console.log(run(0), run(2));
