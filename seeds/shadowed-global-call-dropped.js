function run(Object) { Object.keys(); Object.is(); }
run({ keys() { console.log("mine"); }, is() {} }); console.log("end");
