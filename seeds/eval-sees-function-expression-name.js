var probe = function selfRef() { return eval("typeof selfRef"); };
console.log(probe());
