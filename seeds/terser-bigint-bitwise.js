function flip(p, q) { return ~(p ^ q); }
function same(p) { return p ^ ~p; }
function keep(p) { return ~~p & p; }
console.log(flip(6n, 3n), same(5n), keep(7n), same(2), keep(3));
