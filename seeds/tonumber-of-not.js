console.log(("00" ? 1 : 0) || 77);
