function p(v) { console.log(v); return v; }
for (const v of [a => { for (const v of [0, 1]) { switch (a) { default: p(1); } p(2); } }, b => (null?.x)(), c => (c?.['x'])['length'], d => ({ d() {} })]) for (const e of [[0, 1], [null, 0], [null, null], [{ x: [2] }, undefined], [1, null]]) try { console.log(v(...e)); } catch (e) { console.log(e); }
