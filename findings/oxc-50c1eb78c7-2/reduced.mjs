throw 0;
let a;
export { a as p };
