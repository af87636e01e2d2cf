function make(c) { var slot = "text"; if (c) { function slot() {} } return () => typeof slot; }
console.log(make(1)(), make(0)());
