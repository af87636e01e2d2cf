function noop(seed = console.log("default ran")) {}
noop(); noop();
console.log("end");
