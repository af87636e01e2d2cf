function f() { for (var a = 0 in [0]) console.log(a && 0); }
f();
