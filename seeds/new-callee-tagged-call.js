function outer() { return function () { return class { kind = "made"; }; }; }
console.log(new (outer()`t`)().kind);
