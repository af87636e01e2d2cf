'use strict';
function p(v) { console.log(v); 
return v; }
[0].forEach(() => {
var a = p(/*! a */ 1);
const b = { x: 'a/b', y: 3 };
var c = (d) => /* a */ [// a
((f, g, h) => { a += 3; if (!a) { return 'a/b'; } if (d) { return 'a/b'; } 
/** @preserve */
if (function () {}) return 'a/b'; return p(2); })(p(3)), d];
//! a
console.log(c()); /* @license
 */ console.log(c(a, ...p([1, /* a */ 2])));
});
