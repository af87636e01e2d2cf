function p(v) { console.log(v); return v; }
function a(b, c) { { p(1); }
{ (async function* (v) { c = 2; return void (c = 3); })(2).next().then(console.log, console.log); (async () => { for (const v of 'abcd') console.log(await v); })(); } } for (const v of [[1, 2], void 0]) try { console.log(a(v, [7])); } catch (e) { console.log(e); }
