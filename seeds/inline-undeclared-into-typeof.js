function run() { var got = neverDeclared; return typeof got; }
try { console.log(run()); } catch (e) { console.log(e.name); }
