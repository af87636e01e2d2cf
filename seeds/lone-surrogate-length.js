console.log("\udc21".length, "\udc21".charCodeAt(0));
