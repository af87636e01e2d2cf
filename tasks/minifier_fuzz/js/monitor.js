/**
 * What a run is watched for.
 * @typedef {object} Names
 * @property {string[]} topLevel The top-level names of the input and of the output.
 * @property {string[]} host The browser globals that the program reads.
 * @property {string[]} mangled The properties that the minifier was told to mangle.
 */

/**
 * What the monitor's parts share.
 * @typedef {object} Tools
 * @property {(breach: string) => void} note
 * @property {(holder: any, name: PropertyKey, around: (run: () => any, values: any[], self?: any) => any) => void} intercept
 * @property {(members?: Iterable<unknown>) => Set<unknown>} setOf
 * @property {(value: any) => boolean} isObject
 * @property {(value: unknown) => boolean} isProxy
 */

/**
 * Watches one run for broken assumptions, with the probes that `syntax/probes` adds to the
 * program. It takes over `console`, so the trace holds nothing but a line for each breach.
 * @param {Names} names
 * @param {typeof import("./monitor-conversions.js").default} watchConversions
 * @param {typeof import("./monitor-texts.js").default} watchTexts
 */
export default function watch(names, watchConversions, watchTexts) {
  "use strict";
  /** @type {any} */
  const global = globalThis;
  /** @type {(breach: string) => void} */
  const note = console.log;
  const { apply, construct, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
  const { isExtensible } = Object;
  const { exec } = RegExp.prototype;
  const [RealProxy, RealObject, { add, has, clear }] = [Proxy, Object, Set.prototype];
  /** A set that no patch of `Set.prototype` reaches. @type {(members?: Iterable<unknown>) => Set<unknown>} */
  const setOf = (members) => RealObject.assign(new Set(members), { add, has, clear });
  /** @type {(value: any) => boolean} */
  const isObject = (value) => typeof value === "function" || (typeof value === "object" && value !== null);
  const builtInNames = setOf(ownKeys(global));
  const [topLevel, fromHost, mangled] = [setOf(names.topLevel), setOf(names.host), setOf(names.mangled)];
  const [builtIns, proxies] = [setOf(), setOf()];

  /** Sends calls of a built-in, and its use with `new`, through `around`. @type {Tools["intercept"]} */
  function intercept(holder, name, around) {
    const original = holder[name];
    const proxy = (holder[name] = new RealProxy(original, {
      apply: (target, self, values) => around(() => apply(target, self, values), values, self),
      construct: (target, values, newTarget) => around(() => construct(target, values, newTarget), values),
    }));
    if (original.prototype?.constructor === original) original.prototype.constructor = proxy;
  }
  const tools = { note, intercept, setOf, isObject, isProxy: (/** @type {unknown} */ value) => proxies.has(value) };
  const conversions = watchConversions(tools);
  const texts = watchTexts(tools);

  /** How many calls that are marked pure are under way, and how many of those are at their arguments. */
  let [pureCalls, atArguments] = [0, 0];
  /** The objects that those calls have made. */
  const freshObjects = setOf();
  /** @type {<T>(value: T) => T} */
  const fresh = (value) => (pureCalls > 0 && freshObjects.add(value), value);
  /** @type {<T>(value?: T) => T | undefined} */
  const effect = (value) => (pureCalls > atArguments && note("truthful-annotations"), value);

  /** The property that a write to `key` meets, if any. @type {(object: any, key: any) => PropertyDescriptor | undefined} */
  function lookUp(object, key) {
    for (; object && !proxies.has(object); object = getPrototypeOf(object)) {
      const field = getOwnPropertyDescriptor(object, key);
      if (field) return field;
    }
  }

  /** @type {(object: any, how: "read" | "write" | "mutate", key?: unknown) => any} */
  function access(object, how, key) {
    if (how !== "read" && !freshObjects.has(object)) effect();
    if (how === "read" && (key === "callee" || (typeof object === "function" && (key === "caller" || key === "arguments")))) {
      note("callee-unused");
    }
    if (how !== "write") return object;
    if (object === global ? builtInNames.has(key) : builtIns.has(object)) note("unpatched-builtins");
    const field = isObject(object) && !isObject(key) && lookUp(object, key);
    if (!isObject(object) || !(proxies.has(object) || isExtensible(object)) || (field && !field.writable && !field.set)) {
      note("pure-property-writes");
    }
    return object;
  }

  /** @param {any} descriptor */
  function onDefine(descriptor) {
    if (!isObject(descriptor)) return;
    if (lookUp(descriptor, "get")) note("pure-property-reads");
    if (lookUp(descriptor, "set")) note("pure-property-writes");
  }

  /** @param {any} object */
  function enumerated(object) {
    const keys = names.mangled.length && isObject(object) && !proxies.has(object) ? ownKeys(object) : [];
    for (let at = 0; at < keys.length; at++) if (mangled.has(keys[at])) note("mangled-properties-unseen");
    return object;
  }

  /** @type {(holder: any, methods: string[], before: (values: any[]) => unknown) => void} */
  function beforeEach(holder, methods, before) {
    for (const name of methods) intercept(holder, name, (run, values) => (before(values), run()));
  }
  for (const holder of [Object, Reflect]) {
    beforeEach(holder, ["defineProperty"], (values) => (access(values[0], "write", values[1]), onDefine(values[2])));
    beforeEach(holder, ["getOwnPropertyDescriptor"], (values) => access(values[0], "read", values[1]));
    beforeEach(holder, ["setPrototypeOf"], (values) => access(values[0], "write"));
  }
  beforeEach(Object, ["assign", "freeze", "defineProperties"], (values) => access(values[0], "write"));
  beforeEach(Object, ["keys", "entries", "getOwnPropertyNames"], (values) => enumerated(values[0]));
  beforeEach(Object, ["create", "defineProperties"], ({ 1: fields }) => {
    const keys = isObject(fields) ? ownKeys(fields) : [];
    for (let at = 0; at < keys.length; at++) onDefine(lookUp(fields, keys[at])?.value);
  });
  beforeEach(Reflect, ["set", "deleteProperty"], (values) => access(values[0], "write", values[1]));
  beforeEach(Reflect, ["get"], (values) => access(values[0], "read", values[1]));
  beforeEach(Reflect, ["ownKeys"], (values) => enumerated(values[0]));
  beforeEach(JSON, ["stringify"], (values) => enumerated(values[0]));
  intercept(Object, "create", (run) => fresh(run()));
  // Every match goes through `exec`, which moves on a global or sticky expression.
  intercept(RegExp.prototype, "exec", (run, _, self) => {
    const [before, match] = [self?.lastIndex, run()];
    if (self.lastIndex !== before) access(self, "mutate");
    return match;
  });
  intercept(global, "Proxy", (run) => {
    const proxy = run();
    proxies.add(proxy);
    note("pure-property-reads");
    note("pure-property-writes");
    return proxy;
  });
  for (const name of ownKeys(console)) {
    // A conversion also runs getters, such as one for `valueOf` or for an element of an array.
    global.console[name] = () => void (effect(), conversions.isConverting() && note("pure-coercion"));
  }

  const originals = [...builtInNames].map((name) => ({ name, value: global[/** @type {string} */ (name)] }));
  for (const { value } of originals) if (isObject(value)) builtIns.add(value).add(/** @type {any} */ (value).prototype ?? value);
  for (const iterator of [[].values(), ""[Symbol.iterator](), new Map().keys(), new Set().keys()]) {
    builtIns.add(getPrototypeOf(iterator)).add(getPrototypeOf(/** @type {object} */ (getPrototypeOf(iterator))));
  }
  setTimeout(() => {
    for (let at = 0; at < originals.length; at++) {
      const { name, value } = originals[at];
      if (name !== "NaN" && lookUp(global, name)?.value !== value) note("unpatched-builtins");
    }
    // A pure call that never returned has thrown.
    effect();
  }, Number.MAX_SAFE_INTEGER);

  /** @typedef {{object: unknown, how: "read" | "write" | "mutate", outer: Pending | null}} Pending */
  /** @type {Pending | null} Accesses whose computed key is being evaluated. */
  let pending = null;
  /** @type {<T>(key: T) => T} */
  const key = (value) => (mangled.has(value) && note("mangled-properties-unseen"), conversions.key(value));

  const $monitor = {
    ...conversions,
    ...texts,
    note, access, effect, enumerated, fresh, key,
    staticKey: (/** @type {unknown} */ value) => (value === "prototype" && note("pure-property-writes"), key(value)),
    second: (/** @type {unknown} */ _, /** @type {unknown} */ value) => value,
    /** @type {(value: any, name?: string) => any} */
    made(value, name) {
      if (pureCalls > 0 && typeof value === "function") fresh(lookUp(fresh(value), "prototype")?.value);
      return texts.made(value, name);
    },
    /** @type {(value: any, name: string) => void} */
    madeClass(value, name) {
      texts.madeMethods(texts.madeMethods($monitor.made(value, name)).prototype);
    },
    /** @type {(error: unknown, beforeBlockFunction: number) => unknown} */
    caught(error, beforeBlockFunction) {
      if (beforeBlockFunction) note("no-block-function-in-try");
      effect();
      return texts.caught(error);
    },
    /** Reads a name that may be in its dead zone. @param {() => unknown} read */
    touch(read) {
      try {
        read();
      } catch {
        note("no-tdz-violation");
      }
    },
    /** @type {(name: string, isSilent: boolean, type: () => string) => void} */
    global(name, isSilent, type) {
      const field = lookUp(global, name);
      if (field?.get && fromHost.has(name)) note("host-globals-exist");
      // `with`, `eval`, an earlier script or the CommonJS wrapper may have declared it.
      if (field || isSilent || type() !== "undefined") return;
      note("globals-exist");
      if (fromHost.has(name)) note("host-globals-exist");
    },
    /** @type {(value: unknown, wanted?: string, newTarget?: unknown) => unknown} */
    self(value, wanted, newTarget) {
      if (value === global && (wanted === undefined || topLevel.has(wanted))) note("private-top-level");
      return newTarget ? fresh(value) : value;
    },
    /** @type {(object: unknown, how: Pending["how"]) => unknown} */
    object: (object, how) => ((pending = { object, how, outer: pending }), object),
    /** @param {unknown} value */
    objectKey(value) {
      if (pending) access(pending.object, pending.how, value);
      pending = pending && pending.outer;
      return key(value);
    },
    /** @param {any} parent */
    heritage(parent) {
      try {
        const prototype = parent === null ? null : (construct(RealObject, [], parent), parent.prototype);
        if (proxies.has(parent) || lookUp(parent, "prototype")?.get || !(prototype === null || isObject(prototype))) throw parent;
      } catch {
        note("valid-heritage");
      }
      return parent;
    },
    /** Wraps a function that the probes cannot see into. @type {(value: any, assumption: string) => any} */
    onCall: (value, assumption) =>
      typeof value === "function"
        ? texts.made(new RealProxy(value, { apply: (target, self, values) => (note(assumption), apply(target, self, values)) }))
        : value,
    /** @param {unknown} code */
    evaluated(code) {
      const declares = /(^|[;{}():\s])var\b|(^|[;{}])\s*(async\s+)?function\b/;
      if (typeof code === "string" && apply(exec, declares, [code])) note("eval-declares-nothing");
      return code;
    },
    enterPure: () => void pureCalls++,
    /** @type {(_: unknown, value: unknown) => unknown} */
    leavePure: (_, value) => (--pureCalls || freshObjects.clear(), value),
    inArguments: (/** @type {number} */ step) => ((atArguments += step), []),
  };
  RealObject.defineProperty(global, "$monitor", { value: $monitor, configurable: true });
}
