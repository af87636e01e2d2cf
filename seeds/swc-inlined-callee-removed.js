globalThis.demo = () => { const next = () => echo(5); function echo(v) { return v; } const p = `p${next()}`, q = `q${next()}`; console.log(p, q); };
demo();
