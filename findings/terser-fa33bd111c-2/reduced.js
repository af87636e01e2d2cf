function f() {
  let a;
  let b = { x: a = 0, m() { return 0; } };
  console.log(b.m);
}
f();
