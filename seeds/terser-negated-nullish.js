function need(own, fallback) { if (!(own ?? fallback)) throw 1; }
try { need(5, 0); need(6, 0); console.log("fine"); } catch { console.log("rejected"); }
