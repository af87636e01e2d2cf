import { logIn } from "./lib/account";
import { serveNext } from "./lib/queue";
import { pages } from "./lib/registry";

async function shop(queue: string[]) {
  await Promise.all([import("./pages/cart"), import("./pages/orders")]);
  return [serveNext(queue), logIn("ada"), pages.size];
}

Object.assign(globalThis, { shop, serveNext, logIn });
