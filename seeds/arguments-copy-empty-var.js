function run(c) { "use strict"; if (c) for (var len = arguments.length, copy = [], at = 0; at < len; at++) copy[at] = arguments[at]; }
run(1); console.log("end");
