let laps = 0;
while (laps < 3) { if (typeof helper === "function") break; laps++; function helper() {} }
console.log(laps);
