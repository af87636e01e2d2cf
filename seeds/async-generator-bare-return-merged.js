async function* gen(c) { try { if (c) return; return console.log("x"); } finally { console.log("finally"); } }
gen(1).next(); console.log("sync");
