var a;
console.log([].concat({ get 0() { a = 0; }, length: 1, [Symbol.isConcatSpreadable]: 1 }).concat(a));
