function see(name, v) { console.log(name, typeof v != 'function' ? v : 'id' in v ? v.id : v(see)); return v; }
(function (foo, bar, baz) {
{ const bar = 1, foo = 2; (function baz(baz) { try { throw { baz: 3 }; } catch ({ baz, bar: foo = 4 }) { see('bar', bar); (function (bar) { see('bar', bar);  })(5);
(function (bar, foo) { see('bar', bar); see('bar', bar);  see('bar', bar); })(see('foo', foo), see('bar', bar));
 }
 see('bar', bar); })(6);
 }

})(7, 8, 9);
