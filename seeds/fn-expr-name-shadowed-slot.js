function run() { var seed = 5; var make = function again() { var again = [seed]; return again; }; return make(); }
console.log(JSON.stringify(run()));
