function choose(key) { return { mode: "fixed", [key]: "computed" }.mode; }
console.log(choose("mode"), choose("other"));
