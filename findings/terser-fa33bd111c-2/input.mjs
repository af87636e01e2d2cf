function p(v) { console.log(v); return v; }
function type() {
let from;
let as = { x: (from = { z: 1, x: from }) == null ? void 0 : from.valueOf.call(from).x, y: (from == 2) ? Array.of(p(from), 0) : Array.of(typeof (get => (get)), 3), m(set) { var get = typeof (typeof (function () { return from; })); (typeof from !== 'number') && p(p(from ? from = p(from) : from)); return [get, from === 1]; } };
var set; set = function (set) { if (typeof set === 'undefined') { from -= set += +((typeof (set => (2))) - false); } return set; };
console.log(p(((get) => ({ x: set(1), y: from }).x)(null, 3)));
console.log(as.m(true));
console.log(from);
}
type();
