console.log((console.log(1) ? console.log(2) : 1) ? (console.log(3), 0) : 0);
