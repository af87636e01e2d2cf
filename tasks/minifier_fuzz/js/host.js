/**
 * Gives a realm the part of a host that most programs expect, with nothing left to chance.
 * @param {(label: string, values: unknown[]) => void} record
 * @param {(error: unknown) => void} threw
 */
export default function supplyHost(record, threw) {
  "use strict";
  const NOW = 1_700_000_000_000;
  const GOLDEN_RATIO = 0.6180339887498949;
  const ERROR_KINDS = ["Type", "Range", "Reference", "Syntax", "URI", "Eval", "Aggregate"];
  const CONSOLE_METHODS = [
    "clear", "count", "countReset", "debug", "dir", "dirxml", "error", "group", "groupCollapsed", "groupEnd", "info",
    "profile", "profileEnd", "table", "time", "timeEnd", "timeLog", "timeStamp", "trace", "warn",
  ];

  /** @type {any} */
  const global = globalThis;
  const { apply, construct } = Reflect;
  const [text, Refusal] = [String, TypeError];

  /** @type {(name: string, value: unknown) => void} */
  function provide(name, value) {
    Object.defineProperty(global, name, { value, writable: true, configurable: true, enumerable: false });
  }

  /** @type {Record<string, (...values: unknown[]) => void>} */
  const console = {
    log: (...values) => record("", values),
    assert: (holds, ...values) => (holds ? undefined : record("console.assert:", values)),
  };
  for (const method of CONSOLE_METHODS) console[method] = (...values) => record(`console.${method}:`, values);
  provide("console", console);

  /** @typedef {{handle: Handle, id: number, due: number, period: number, run: () => void, next: Timer | null}} Timer */
  /** Soonest first. @type {Timer | null} */
  let timers = null;
  /** @type {Timer | null} */
  let running = null;
  let clock = 0;
  let lastId = 0;
  /** A line for each timer, since no log shows how long one waits. */
  let waits = "";

  /** Has Node's methods, and converts to a browser's number. */
  class Handle {
    #id = ++lastId;
    ref() { return this; }
    unref() { return this; }
    hasRef() { return true; }
    [Symbol.toPrimitive]() { return this.#id; }
  }

  /** @param {Timer} timer */
  function enqueue(timer) {
    let before = null;
    for (let other = timers; other && other.due <= timer.due; other = other.next) before = other;
    timer.next = before ? before.next : timers;
    if (before) before.next = timer;
    else timers = timer;
  }

  /** @type {(callback: unknown, wait: number, period: number, values: unknown[]) => Handle} */
  function schedule(callback, wait, period, values) {
    if (typeof callback !== "function") throw new Refusal("the callback is not a function");
    const handle = new Handle();
    waits += `timer ${lastId} = ${period ? "every" : "after"} ${wait} ms\n`;
    enqueue({ handle, id: lastId, due: clock + wait, period, run: () => apply(callback, undefined, values), next: null });
    return handle;
  }

  /** @param {unknown} handle */
  function cancel(handle) {
    if (running && (running.handle === handle || running.id === handle)) running.period = 0;
    for (let timer = timers, before = null; timer; before = timer, timer = timer.next) {
      if (timer.handle !== handle && timer.id !== handle) continue;
      if (before) before.next = timer.next;
      else timers = timer.next;
    }
  }

  /** @type {(delay: any) => number} */
  const waitFor = (delay) => ((delay = +delay) > 1 ? delay : 1);
  /** @type {Record<string, (callback: unknown, ...values: unknown[]) => Handle>} */
  const schedulers = {
    Timeout: (callback, delay, ...values) => schedule(callback, waitFor(delay), 0, values),
    Interval: (callback, delay, ...values) => schedule(callback, (delay = waitFor(delay)), Number(delay), values),
    Immediate: (callback, ...values) => schedule(callback, 1, 0, values),
  };
  for (const name in schedulers) {
    provide(`set${name}`, schedulers[name]);
    provide(`clear${name}`, cancel);
  }
  provide("queueMicrotask", (/** @type {unknown} */ job) => {
    if (typeof job !== "function") throw new Refusal("the callback is not a function");
    void (async () => {
      await undefined;
      try {
        job();
      } catch (error) {
        threw(error);
      }
    })();
  });

  /** How many random numbers and how many times the program has asked for. */
  let draws = [0, 0];
  /** The numbers of the values that its first draws get, or `null` if all get the same. @type {number[][] | null} */
  let picked = [[], []];
  Object.defineProperty(global, "$draws", { value: (/** @type {typeof picked} */ given) => void (picked = given) });
  /** @param {0 | 1} kind */
  function draw(kind) {
    const at = draws[kind]++;
    return !picked ? 0 : at < picked[kind].length ? picked[kind][at] : at;
  }
  Math.random = () => (0.4375 + draw(0) * GOLDEN_RATIO) % 1;
  const now = () => NOW + clock - (clock % 1) + draw(1);

  /** Puts a proxy in place of a global constructor. @type {(name: string, traps: ProxyHandler<any>) => Function} */
  function replace(name, traps) {
    const proxy = (global[name].prototype.constructor = new Proxy(global[name], traps));
    provide(name, proxy);
    return proxy;
  }
  Date.now = now;
  replace("Date", {
    apply: (target) => text(new target(now())),
    construct: (target, values, newTarget) => construct(target, values.length ? values : [now()], newTarget),
  });

  /** The engine makes its errors without these constructors, which is all that tells the two kinds apart. */
  const ownErrors = new WeakSet();
  const { add, has } = WeakSet.prototype;
  /** @type {(error: object) => object} */
  const own = (error) => (apply(add, ownErrors, [error]), error);
  /** @type {ProxyHandler<any>} */
  const noting = {
    apply: (target, self, values) => own(apply(target, self, values)),
    construct: (target, values, newTarget) => own(construct(target, values, newTarget)),
  };
  const base = replace("Error", noting);
  for (const kind of ERROR_KINDS) Object.setPrototypeOf(replace(`${kind}Error`, noting), base);
  delete global.performance;
  /** @type {any} */ (Error).stackTraceLimit = 0;

  return {
    /** Whether the program made `error`, and so chose its message. @param {object} error */
    isOwnError: (error) => apply(has, ownErrors, [error]),
    /** Says what the program asked of the host, and forgets it. */
    finish() {
      const asked = { waits, draws };
      waits = "";
      draws = [0, 0];
      clock = lastId = 0;
      return asked;
    },
    /** Runs the next timer, and says whether there was one. */
    runTimer() {
      const timer = (running = timers);
      if (!timer) return false;
      timers = timer.next;
      clock = timer.due;
      try {
        timer.run();
      } catch (error) {
        threw(error);
      }
      timer.due += timer.period;
      if (timer.period) enqueue(timer);
      running = null;
      return true;
    },
  };
}
