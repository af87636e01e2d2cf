function p(v) { console.log(v); return v; }
function b(c, d) { try { do { if ((('symbol' >= typeof missing ? missing : 1) ? (p(1), p(2)) : p(2)) === (p(``) ? 2 : 'a%41$'.length)) break; console.log(d, p(3));
[null, ' '].join(''); } while (false); } finally { { var f = undefined; console.log(f); } } } for (const v of [{ valueOf: () => 1, toString: () => 'a' }, ``]) try { console.log(b(v, { x: { y: 2 }, y: 0 })); } catch (e) { console.log(e); }
