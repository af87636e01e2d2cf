function f(a) {
  function g() { eval("a=f"); }
  function h() {
    var b = g();
    return [a, b];
  }
  console.log(h());
}
f();
