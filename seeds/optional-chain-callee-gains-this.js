var lamp = { own() { return this === lamp; } };
console.log((0, lamp?.own)());
