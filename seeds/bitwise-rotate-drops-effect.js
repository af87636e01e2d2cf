function run(m) { let hits = 0; const r = (m | 8) | [hits++, 0, 0].length; console.log(r, hits); }
run(16); run(32);
