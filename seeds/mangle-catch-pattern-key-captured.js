function run(key) { try { throw { p: 2 }; } catch ({ [key]: got }) { let key = [got]; console.log(key, key); } }
run("p");
