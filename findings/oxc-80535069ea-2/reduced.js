function f(a) {
  var b = a.pop();
  return `${a}${b}`;
}
console.log(f([0]));
