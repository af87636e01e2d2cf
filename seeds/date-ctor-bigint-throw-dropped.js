function run() { const spare = new Date(4n); return "quiet"; }
try { console.log(run()); } catch (e) { console.log(e.name); }
