/**
 * Gives a realm the part of a host that most programs expect, with nothing left to chance.
 * @param {(label: string, values: unknown[]) => void} record
 * @param {(error: unknown) => void} threw
 */
export default function supplyHost(record, threw) {
  "use strict";
  const NOW = 1_700_000_000_000;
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

  const RealDate = Date;
  RealDate.now = () => NOW;
  RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: () => text(new RealDate(NOW)),
    construct: (target, values, newTarget) => construct(target, values.length ? values : [NOW], newTarget),
  });
  provide("Date", RealDate.prototype.constructor);
  // A constant, because a minifier may drop an unused call and so shift a sequence.
  Math.random = () => 0.4375;
  delete global.performance;
  /** @type {any} */ (Error).stackTraceLimit = 0;

  return {
    /** Runs the next timer, and says whether there was one. */
    runTimer() {
      const timer = (running = timers);
      if (!timer) {
        clock = lastId = 0;
        return false;
      }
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
