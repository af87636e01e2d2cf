function run(bag) { return +bag * (bag.pop(), 2); }
console.log(run([7]));
