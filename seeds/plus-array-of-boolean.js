console.log(+[true], [false] - 1);
