/**
 * Watches one run for broken assumptions, with the probes that `syntax/monitor.rs` adds to the
 * program. It takes over `console.log`, so the trace holds nothing but a line for each breach.
 * @param {string[]} topLevelNames
 * @param {string[]} hostNames The browser globals that the program reads.
 */
export default function watch(topLevelNames, hostNames) {
  "use strict";
  /** @type {any} */
  const global = globalThis;
  const note = console.log;
  const { apply, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
  const { defineProperty, isExtensible } = Object;
  const { has: setHas } = Set.prototype;
  const { exec } = RegExp.prototype;
  const { isPrototypeOf } = Object.prototype;
  /** @type {(set: Set<unknown>, value: unknown) => boolean} */
  const has = (set, value) => apply(setHas, set, [value]);
  /** @type {(pattern: RegExp, text: string) => boolean} */
  const matches = (pattern, text) => apply(exec, pattern, [text]) !== null;
  /** @type {(value: unknown) => boolean} */
  const isObject = (value) => typeof value === "function" || (typeof value === "object" && value !== null);

  /** Only its message tells why an engine threw. Each pattern covers QuickJS and V8. @type {[RegExp, string][]} */
  const CAUSES = [
    [/not initialized|before initialization|Must call super constructor/, "no-tdz-violation"],
    [/cannot convert (a )?symbol/i, "no-symbol-coercion"],
    [/bigint|Division by zero|Exponent must be/i, "no-bigint-errors"],
    [/^parent (class|prototype)|^Class extends value/, "valid-heritage"],
    [/too long|too (large|big)|invalid (string|(typed )?array( buffer)?) length|allocation failed/i, "no-length-errors"],
    [/read.only|not extensible|no setter|only a getter|cannot (set|create) propert/i, "pure-property-writes"],
    [/is not defined$/, "globals-exist"],
    [new RegExp(`^'?(${hostNames.join("|")})'? is not defined$`), "host-globals-exist"],
    [/^Maximum call stack/, "out-of-stack"],
    [/^out of memory/, "out-of-memory"],
  ];
  const engineErrors = new Set();
  const { add } = Set.prototype;
  const errorPrototypes = [TypeError, RangeError, ReferenceError, SyntaxError, URIError].map((type) => type.prototype);
  const ownErrors = new Set();
  let pureDepth = 0;
  let lengthIsModest = false;
  let bigintWasPassed = false;

  /** @param {any} error */
  function caught(error) {
    if (pureDepth > 0) note("truthful-annotations");
    if (!isObject(error) || has(ownErrors, error) || has(engineErrors, error)) return error;
    const message = getOwnPropertyDescriptor(error, "message")?.value;
    let isBuiltIn = getPrototypeOf(error) === global.InternalError?.prototype;
    for (let at = 0; at < errorPrototypes.length; at++) isBuiltIn ||= getPrototypeOf(error) === errorPrototypes[at];
    if (!isBuiltIn || typeof message !== "string") return error;
    apply(add, engineErrors, [error]);
    if (bigintWasPassed && matches(/convert (a )?bigint/i, message)) note("no-bigint-arguments");
    bigintWasPassed = false;
    for (let at = 0; at < CAUSES.length && !lengthIsModest; at++) {
      if (matches(CAUSES[at][0], message)) note(CAUSES[at][1]);
    }
    return error;
  }
  // QuickJS calls this for every error, also those that a promise or `finally` swallows.
  /** @type {any} */ (Error).prepareStackTrace = (/** @type {unknown} */ error) => (caught(error), "");

  /** @type {(holder: any, name: string, before: (self: any, values: any[]) => void) => void} */
  function intercept(holder, name, before) {
    holder[name] = new Proxy(holder[name], {
      apply: (target, self, values) => (before(self, values), apply(target, self, values)),
    });
  }
  // The program's own errors are not the engine's, whatever their class and message.
  for (const prototype of errorPrototypes) {
    const { constructor } = prototype;
    /** @type {(error: object) => object} */
    const own = (error) => (apply(add, ownErrors, [error]), error);
    global[constructor.name] = prototype.constructor = new Proxy(constructor, {
      construct: (target, values, newTarget) => own(Reflect.construct(target, values, newTarget)),
      apply: (target, self, values) => own(apply(target, self, values)),
    });
  }

  // A negative or fractional length gets the same message as a huge one, and is not excused.
  /** @type {(length: unknown, make: () => any) => any} */
  function allocate(length, make) {
    lengthIsModest = typeof length === "number" && length < 2 ** 28;
    try {
      return make();
    } catch (error) {
      throw caught(error);
    } finally {
      lengthIsModest = false;
    }
  }
  for (const name of ownKeys(global)) {
    if (typeof name !== "string" || !/Array(Buffer)?$/.test(name)) continue;
    global[name] = global[name].prototype.constructor = new Proxy(global[name], {
      construct: (target, values, newTarget) => allocate(values[0], () => Reflect.construct(target, values, newTarget)),
      apply: (target, self, values) => allocate(values[0], () => apply(target, self, values)),
    });
  }

  const builtInNames = new Set(ownKeys(global));
  const declaredNames = new Set(topLevelNames);
  const builtIns = new Set();

  /** @type {(object: any, key: unknown) => void} */
  function onRead(object, key) {
    if (typeof object === "function") {
      if (key === "name" && !has(builtIns, object)) note("function-name-unused");
      if (key === "length" && !has(builtIns, object)) note("function-length-unused");
      if (key === "caller" || key === "arguments") note("callee-unused");
    } else if (key === "callee") {
      note("callee-unused");
    } else if (key === "stack" ? apply(isPrototypeOf, Error.prototype, [object]) : key === "message" && isEngineError(object)) {
      note("error-text-unused");
    } else if (object === global && has(declaredNames, key)) {
      note("private-top-level");
    }
  }

  /** @type {(value: unknown) => boolean} */
  const isEngineError = (value) => has(engineErrors, value) && !has(ownErrors, value);

  /** @type {(object: any, key: unknown) => void} */
  function onWrite(object, key) {
    if (object === global ? has(builtInNames, key) : has(builtIns, object)) note("unpatched-builtins");
    if (object === global && has(declaredNames, key)) note("private-top-level");
    if (!isObject(object) || !isExtensible(object)) note("pure-property-writes");
  }

  /** Wraps an accessor or trap that the probes cannot see, as it is not written as one. @type {(assumption: string, value: any) => any} */
  const onCall = (assumption, value) =>
    typeof value === "function"
      ? new Proxy(value, { apply: (target, self, values) => (note(assumption), apply(target, self, values)) })
      : value;

  /** @param {any} descriptor */
  function onDefine(descriptor) {
    if (!isObject(descriptor)) return;
    if (getOwnPropertyDescriptor(descriptor, "get")) note("pure-property-reads");
    if (getOwnPropertyDescriptor(descriptor, "set") || !getOwnPropertyDescriptor(descriptor, "writable")?.value) note("pure-property-writes");
  }

  intercept(Function.prototype, "toString", () => note("function-text-unused"));
  intercept(Error.prototype, "toString", (self) => onRead(self, "message"));
  for (const holder of [Object, Reflect]) {
    intercept(holder, "defineProperty", (_, values) => (onWrite(values[0], values[1]), onDefine(values[2])));
    intercept(holder, "setPrototypeOf", (_, values) => onWrite(values[0], undefined));
    intercept(holder, "getOwnPropertyDescriptor", (_, values) => onRead(values[0], values[1]));
  }
  for (const name of ["assign", "freeze", "defineProperties"]) intercept(Object, name, (_, values) => onWrite(values[0], undefined));
  for (const name of ["set", "deleteProperty"]) intercept(Reflect, name, (_, values) => onWrite(values[0], values[1]));
  intercept(Reflect, "get", (_, values) => onRead(values[0], values[1]));
  global.Proxy = new Proxy(Proxy, {
    construct: (target, values) => (note("pure-property-reads"), note("pure-property-writes"), new target(values[0], values[1])),
  });
  for (const name of ownKeys(console)) global.console[name] = () => void (pureDepth > 0 && note("truthful-annotations"));

  const originals = [...builtInNames].map((name) => ({ name, value: global[name] }));
  for (const { value } of originals) if (isObject(value)) builtIns.add(value).add(value.prototype ?? value);
  for (const iterator of [[].values(), ""[Symbol.iterator](), new Map().keys(), new Set().keys()]) {
    builtIns.add(getPrototypeOf(iterator)).add(getPrototypeOf(/** @type {object} */ (getPrototypeOf(iterator))));
  }
  setTimeout(() => {
    for (let at = 0; at < originals.length; at++) {
      const { name, value } = originals[at];
      if (global[name] !== value && name !== "NaN") note("unpatched-builtins");
    }
    if (pureDepth > 0) note("truthful-annotations");
  }, Number.MAX_SAFE_INTEGER);

  /** @typedef {{object: unknown, written: boolean, outer: Pending | null}} Pending */
  /** @type {Pending | null} Accesses whose computed key is being evaluated. */
  let pending = null;

  const $monitor = {
    note,
    caught,
    onCall,
    Access: class {
      /** @param {unknown} object @param {boolean} written @param {string} [key] */
      constructor(object, written, key) {
        defineProperty(this, "object", { value: object });
        if (key === undefined) pending = { object, written, outer: pending };
        else (written ? onWrite : onRead)(object, key);
      }
    },
    /** @param {unknown} key */
    key(key) {
      if (pending) (pending.written ? onWrite : onRead)(pending.object, key);
      pending = pending && pending.outer;
      return key;
    },
    /** @param {unknown} code */
    evaluated(code) {
      const declares = /(^|[;{}():\s])var\b|(^|[;{}])\s*(async\s+)?function\b/;
      if (typeof code === "string" && matches(declares, code)) note("eval-declares-nothing");
      return code;
    },
    argument: (/** @type {unknown} */ value) => ((bigintWasPassed ||= typeof value === "bigint"), value),
    enterPure: () => (pureDepth++, []),
    leavePure: (/** @type {unknown} */ value) => (pureDepth--, value),
    effect: (/** @type {unknown} */ value) => (pureDepth > 0 && note("truthful-annotations"), value),
  };
  defineProperty(global, "$monitor", { value: $monitor });
}
