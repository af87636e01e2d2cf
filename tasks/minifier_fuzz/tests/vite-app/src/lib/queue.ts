export type Customer = string;

// Takes the first customer off the queue.

export function serveNext(queue: Customer[]): string {
  const next = queue.shift();
  return `waiting: ${queue}; serving: ${next}`;
}
