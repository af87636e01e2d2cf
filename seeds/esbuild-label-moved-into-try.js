function scan(items) { outer: { inner: { try { while (true) { if (items.pop().ok) break outer; } } catch { break inner; } } return "failed"; } return "found"; }
console.log(scan([{ ok: 1 }]), scan([]));
