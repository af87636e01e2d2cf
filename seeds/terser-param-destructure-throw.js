try { (function ({ width }) { return width; })(); console.log("survived"); } catch (err) { console.log(err.name); }
