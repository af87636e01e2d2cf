function p(v) { console.log(v); return v; }
try { console.log((function () { /* @__NO_SIDE_EFFECTS__ */ function value() {} for (var value of [() => p(1)]); value(); })()); } catch (e) { console.log(e); }
