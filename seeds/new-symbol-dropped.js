function run() { const spare = new Symbol(); return "quiet"; }
try { console.log(run()); } catch (e) { console.log(e.name); }
