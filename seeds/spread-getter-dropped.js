({ ...{ get peek() { console.log("peek"); } } });
console.log("end");
