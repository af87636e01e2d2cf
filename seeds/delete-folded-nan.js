console.log(delete (0 / 0), delete (1 / 0));
