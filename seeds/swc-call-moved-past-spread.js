function tally(list) { const seen = []; function note(v) { seen.push(v); return v * 2; } const doubled = list.map(v => note(v)); return { seen: [...seen], doubled }; }
console.log(JSON.stringify(tally([1, 2])));
