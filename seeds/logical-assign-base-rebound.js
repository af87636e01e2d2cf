var cell = {}, first = cell;
cell.val || (cell = {}, cell.val = 8);
console.log(first, cell);
