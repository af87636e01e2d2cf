let ticks = 0;
console.log("moon".charCodeAt(2, ticks++), ticks);
