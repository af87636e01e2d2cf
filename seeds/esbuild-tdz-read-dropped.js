try { limit; const limit = 3; console.log("no throw"); } catch (err) { console.log(err.name); }
