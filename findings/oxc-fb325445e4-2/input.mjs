function p(v) { console.log(v); return v; }
try { (v => 1)(Number.parseInt([0, '.10'], 3n)); { var a1 = p(p(1) ^ p(2), p(3)); } } catch (e) { console.log(e); }
