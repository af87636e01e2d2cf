var lamp = { own() { return this === lamp; } };
function run() { var loose = lamp.own; return loose`t`; }
console.log(run());
