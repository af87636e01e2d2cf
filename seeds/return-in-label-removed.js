function run(n) { outer: { console.log("in", n); return; } console.log("after"); }
run(1); run(2);
