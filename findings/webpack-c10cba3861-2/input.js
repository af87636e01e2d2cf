function p(v) { console.log(v); return v; }
function a(b) { p(1); for (var c = false in { x: 1 }) console.log(c ? 1 : 2); console.log(c); } { const v = 1; try { console.log(a(v)); } catch (e) { console.log(e); } }
