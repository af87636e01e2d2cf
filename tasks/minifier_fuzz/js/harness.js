/**
 * Prepares a realm to run a program and record its trace. The same text runs in both engines.
 * The program may patch any built-in, so this code keeps its own copies of those it calls.
 * @param {(value: unknown) => boolean} isProxy
 * @param {(value: unknown) => boolean} isError
 * @param {(starts: boolean) => void} [tracing] Lets the engine time the describing of logged values.
 */
export default function install(isProxy, isError, tracing) {
  "use strict";
  const MAX_LOG_LENGTH = 1 << 22;
  const MAX_OBJECTS_PER_VALUE = 2000;
  const MAX_DEPTH = 12;
  const NOW = 1_700_000_000_000;

  /** @type {any} */
  const global = globalThis;
  const { apply, construct, deleteProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
  const { defineProperty, hasOwn, keys } = Object;
  const { isArray } = Array;
  const { sort } = Array.prototype;
  const { stringify } = JSON;
  const { get: lookUp, forEach: eachEntry } = Map.prototype;
  const { forEach: eachMember } = Set.prototype;
  const text = String;

  /** @type {(method: Function) => (value: object) => string} */
  const unboxed = (method) => (value) => describe(apply(method, value, []));
  /** @type {(method: Function) => (value: object) => string} */
  const listed = (method) => (value) => {
    let entries = "";
    apply(method, value, [(/** @type {unknown} */ item, /** @type {unknown} */ key) => {
      entries += `${entries && ", "}${method === eachEntry ? `${describe(key)} => ` : ""}${describe(item)}`;
    }]);
    return entries;
  };
  const regExpParts = ["source", "global", "ignoreCase", "multiline", "dotAll", "unicode", "sticky"].map(
    (part) => /** @type {Function} */ (getOwnPropertyDescriptor(RegExp.prototype, part)?.get),
  );
  /** @param {object} value */
  function describeRegExp(value) {
    let parts = `/${apply(regExpParts[0], value, [])}/`;
    for (let at = 1; at < regExpParts.length; at++) if (apply(regExpParts[at], value, [])) parts += " gimsuy"[at];
    return parts;
  }

  /** @type {Map<object, {name: string, contents?: (value: object) => string}>} */
  const classes = new Map();
  for (const [type, contents] of /** @type {[Function, ((value: object) => string)?][]} */ ([
    [Error], [TypeError], [RangeError], [ReferenceError], [SyntaxError], [URIError], [EvalError], [AggregateError],
    [Promise], [WeakMap], [WeakSet], [ArrayBuffer], [RegExp, describeRegExp],
    [Map, listed(eachEntry)], [Set, listed(eachMember)], [Date, unboxed(Date.prototype.getTime)],
    ...[Number, String, Boolean, BigInt, Symbol].map((box) => [box, unboxed(box.prototype.valueOf)]),
  ])) classes.set(type.prototype, { name: type.name, contents });

  /** @typedef {{value: object, parent: Path | null, depth: number}} Path */
  /** @type {Path | null} The objects being described, innermost first. */
  let path = null;
  let objectsLeft = 0;

  /** @type {(value: any) => string} */
  function describe(value) {
    switch (typeof value) {
      case "number": return value === 0 && 1 / value < 0 ? "-0" : `${value}`;
      case "string": return stringify(value);
      case "bigint": return `${value}n`;
      case "function": return "[function]";
      case "object": return value === null ? "null" : describeObject(value);
      default: return text(value);
    }
  }

  /** @param {object} value */
  function describeObject(value) {
    if (value === global) return "globalThis";
    if (isProxy(value)) return "[proxy]";
    for (let outer = path; outer; outer = outer.parent) if (outer.value === value) return "[cycle]";
    if (!path) objectsLeft = MAX_OBJECTS_PER_VALUE;
    else if (path.depth > MAX_DEPTH || --objectsLeft < 0) return "[object]";
    const parent = path;
    path = { value, parent, depth: parent ? parent.depth + 1 : 0 };
    try {
      if (isArray(value)) return `[${describeFields(value, value.length)}]`;
      const tag = describeClass(value);
      const fields = describeFields(value, 0);
      return tag && !fields ? tag : `${tag}{${fields}}`;
    } finally {
      path = parent;
    }
  }

  /** Names only built-in classes, since a minifier may rename the others. @param {object} value */
  function describeClass(value) {
    let prototype = getPrototypeOf(value);
    if (!prototype) return "[no prototype]";
    for (; prototype && !isProxy(prototype); prototype = getPrototypeOf(prototype)) {
      const known = apply(lookUp, classes, [prototype]);
      if (!known) continue;
      if (isError(value)) return `<${known.name}>`;
      try {
        return `${known.name}(${known.contents?.(value) ?? ""})`;
      } catch {
        return `[inherits ${known.name}]`;
      }
    }
    return "";
  }

  /** @type {(field: PropertyDescriptor) => string} */
  const describeField = (field) => (hasOwn(field, "value") ? describe(field.value) : "[accessor]");

  /** @type {(value: object, length: number) => string} */
  function describeFields(value, length) {
    const own = ownKeys(value);
    let fields = "";
    let index = 0;
    for (let at = 0; at < own.length; at++) {
      const name = own[at];
      const field = getOwnPropertyDescriptor(value, name);
      if (!field?.enumerable) continue;
      if (fields) fields += ", ";
      if (index < length && name === `${index}`) index++;
      else fields += `${text(name)}: `;
      fields += describeField(field);
    }
    return index < length ? `${fields}${fields && ", "}length: ${length}` : fields;
  }

  let log = "";
  let ending = "";
  /** Why the run is inconclusive, if it is. */
  let exhausted = "";
  /** @typedef {{due: number, run: () => void, next: Timer | null}} Timer */
  /** @type {Timer | null} */
  let timers = null;
  let clock = 0;

  /** @param {unknown[]} values */
  function record(...values) {
    if (log.length > MAX_LOG_LENGTH) {
      exhausted = "too-much-output";
      return;
    }
    tracing?.(true);
    let line = values.length ? describe(values[0]) : "";
    for (let at = 1; at < values.length; at++) line += " " + describe(values[at]);
    log += line + "\n";
    tracing?.(false);
  }

  /** @param {any} error */
  function threw(error) {
    const message = isError(error) && getOwnPropertyDescriptor(error, "message")?.value;
    if (message === "Maximum call stack size exceeded") exhausted = "out-of-stack";
    if (message === "out of memory") exhausted = "out-of-memory";
    ending ||= `threw ${describe(error)}`;
  }

  /** @type {(callback: Function, delay?: unknown, ...values: unknown[]) => void} */
  function schedule(callback, delay, ...values) {
    const due = clock + (typeof delay === "number" && delay > 1 ? delay : 1);
    let before = null;
    for (let timer = timers; timer && timer.due <= due; timer = timer.next) before = timer;
    /** @type {Timer} */
    const timer = { due, run: () => apply(callback, undefined, values), next: before ? before.next : timers };
    if (before) before.next = timer;
    else timers = timer;
  }

  /** @type {(name: string, value: unknown) => void} */
  function provide(name, value) {
    defineProperty(global, name, { value, writable: true, configurable: true, enumerable: false });
  }

  const settled = Promise.resolve();
  const RealDate = Date;
  RealDate.now = () => NOW;
  RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: () => text(new RealDate(NOW)),
    construct: (target, values, newTarget) => construct(target, values.length ? values : [NOW], newTarget),
  });
  provide("Date", RealDate.prototype.constructor);
  provide("console", { log: record, info: record, warn: record, error: record, debug: record });
  provide("setTimeout", schedule);
  provide("queueMicrotask", (/** @type {Function} */ job) => void settled.then(() => job()).catch(threw));
  // A constant, because a minifier may drop an unused call and so shift a sequence.
  Math.random = () => 0.4375;
  delete global.performance;
  /** @type {any} */ (Error).stackTraceLimit = 0;

  /** @type {string[]} The names that were described last. */
  let names = [];

  /** The exports of `namespace`, or else the globals that a script made, sorted. @param {object} [namespace] */
  function describeBindings(namespace) {
    const holder = namespace ?? global;
    let bindings = "";
    try {
      names = keys(holder);
      if (names.length > 1) apply(sort, names, []);
      for (let at = 0; at < names.length; at++) {
        const field = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(holder, names[at]));
        bindings += `${namespace ? "export" : "global"} ${names[at]} = ${describeField(field)}\n`;
      }
    } catch {
      // A module that did not reach its end leaves exports uninitialised, and its ending says so.
    }
    return bindings;
  }

  return {
    threw,
    /** Runs the next timer, and says whether there was one. */
    runTimer() {
      const timer = timers;
      if (!timer) return false;
      timers = timer.next;
      clock = timer.due;
      try {
        timer.run();
      } catch (error) {
        threw(error);
      }
      return true;
    },
    /** Returns the trace and forgets it. @param {object} [namespace] */
    finish(namespace) {
      const trace = [log, ending, describeBindings(namespace), exhausted];
      log = ending = exhausted = "";
      if (namespace) names = keys(global);
      return trace;
    },
    /** After `finish`, removes the program's globals and says whether the realm can be used again. */
    clean() {
      for (let at = 0; at < names.length; at++) if (!deleteProperty(global, names[at])) return false;
      return true;
    },
  };
}
