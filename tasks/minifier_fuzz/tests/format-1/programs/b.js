console.log(delete +undefined);
