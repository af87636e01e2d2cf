function run() { let acc; acc = [acc, 2]; console.log(acc, acc.length); }
run();
