with ({ Infinity: "shadow" }) console.log(Infinity);
