var let = {};
for ((let.item) of [8, 9]) console.log(let);
