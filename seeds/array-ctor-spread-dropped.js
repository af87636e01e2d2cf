function run(rest) { return new Array("head", ...rest); }
console.log(run([1, 2]));
