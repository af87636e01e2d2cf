function ping() { console.log("ping"); }
console.log((ping(), undefined)?.size);
