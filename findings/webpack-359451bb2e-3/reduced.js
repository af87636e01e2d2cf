var a;
0;
var b;
//! a
console.log(1);
