function run() { var original = (function () {}); console.log(original.name); }
run();
