function ping() { console.log("ping"); }
console.log(Number([4, ping()]));
