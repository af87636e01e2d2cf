function run() { let level = 3; eval("level += 4"); return level; }
console.log(run());
