const host = {};
wire(); host.level = 3;
function wire() { console.log("wire"); host.__proto__ = { set level(v) { console.log("set", v); } }; }
