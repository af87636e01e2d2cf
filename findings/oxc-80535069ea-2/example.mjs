export function describe(queue) {
  const next = queue.shift();
  return `waiting: ${queue}; serving: ${next}`;
}

console.log(describe(["ann", "bob", "cy"]));
