let ok = true;
try { new RegExp("(?i:q)z"); } catch { ok = false; }
console.log(ok);
