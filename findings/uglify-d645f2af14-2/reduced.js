async function f() { console.log(await 0); }
async function* g() { return void 0; }
g().next().then(console.log), f();
