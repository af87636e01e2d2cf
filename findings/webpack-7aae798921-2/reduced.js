console.log(function f() { try { return 0; } catch ({ q: f, p: a }) {} });
