'use strict';
function p(v) { console.log(v); return v; }
function a$0(a2, a1) { if (p(1)) { a2 && (a2 = a2.length); } else { a2 && (a2 = a2.length); }
{ ('b' <= '\n2', a2) < [p(2), p(3), a2 ? a2(arguments[1]) : a2?.(a2)][1 % .1]; } return a2; } for (const v of [0, 1]) try { console.log(a$0(v, { x: 2, y: 3 })); } catch (e) { console.log(e); }
