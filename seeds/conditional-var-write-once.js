function make(c) { if (c) { var armed = true; } return () => armed ? "armed" : "idle"; }
console.log(make(0)(), make(1)());
