try { console.log(({ owner: null })?.owner.id); } catch (err) { console.log(err.name); }
