function p(v) { console.log(v); return v; }
function node(value) { const item = p({ get 0() { return value = 1; }, set x(v) { p(v); }, length: 1, [Symbol.isConcatSpreadable]: true }); return [].concat(item).concat(value); } for (const v of [NaN, true]) try { console.log(node(v)); } catch (e) { console.log(e); }
