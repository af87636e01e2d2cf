function f() { /* @__NO_SIDE_EFFECTS__ */
  function g() {}
  g = () => console.log(1);
  g();
}
f();
