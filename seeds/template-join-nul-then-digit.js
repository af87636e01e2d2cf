function run(k) { return `${k}\0` + "7"; }
console.log(JSON.stringify(run("p") + run("q")));
