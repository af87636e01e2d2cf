var got;
({ "two words": got } = { "two words": 15 });
console.log(got);
