function p(v) { console.log(v)
 return v
 }
try { console.log((function () { /* @__NO_SIDE_EFFECTS__ */ function b() {} [b] = [() => p(1)]
 b()
 })())
 } catch (e) { console.log(e); }
