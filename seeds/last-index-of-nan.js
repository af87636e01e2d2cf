console.log("stop".lastIndexOf("p", NaN));
