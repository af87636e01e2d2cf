function a(b) { let c = b.pop(); return `${b}-${c}`; } try { console.log(a([1, 2, 3])); } catch (e) { console.log(e); } try { console.log(a([3])); } catch (e) { console.log(e); }
