console.log("🌙z".indexOf("z"));
