try { String.fromCodePoint(-8); console.log("quiet"); } catch (e) { console.log(e.name); }
