console.log((-1) ** Infinity, 1 ** NaN);
