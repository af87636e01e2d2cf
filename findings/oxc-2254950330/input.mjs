var a = 4294967297; try { { new (class { [a?.valueOf()[0]]() {} }); }
{ const b = a; try { b = b ?? 0; } catch (e) { console.log(e); } console.log(b); } } catch (e) { console.log(e); }
