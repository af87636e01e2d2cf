function run(c) { if (c) { return /* @__PURE__ */ (() => 64)(); } return c; }
console.log(run(1), run(0));
