function keep(item = undefined) { item = "changed"; return arguments[0]; }
console.log(keep("given"));
