function tag(k) { return `${k}\0${7}`; }
console.log(JSON.stringify(tag("p")), tag("q").length);
