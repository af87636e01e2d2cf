/**
 * The monitor's part for what a minifier may change in functions and errors. Each such property
 * becomes a getter where its owner is made, so that every route to it is seen.
 * @param {import("./monitor.js").Tools} tools
 */
export default function watchTexts(tools) {
  "use strict";
  const { note, intercept, setOf, isObject, isProxy } = tools;
  /** @type {any} */
  const global = globalThis;
  const { apply, defineProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
  const { exec } = RegExp.prototype;
  const NATIVE = /\{\s*\[native code\]\s*\}$/;
  const errorNames = ownKeys(global).filter((name) => typeof name === "string" && name.endsWith("Error"));
  const errorPrototypes = setOf(errorNames.map((name) => global[name].prototype));
  /** The functions and errors that are watched already, and the getters that do it. */
  const [known, getters] = [setOf(), setOf()];
  let isBinding = false;

  /** @type {(owner: object, key: string, value: unknown, assumption: string, writable: boolean) => void} */
  function watch(owner, key, value, assumption, writable) {
    const get = () => (isBinding || note(assumption), value);
    const set = (/** @type {unknown} */ next) => void defineProperty(owner, key, { value: next, writable: true });
    getters.add(get);
    defineProperty(owner, key, { get, set: writable ? set : undefined, configurable: true });
  }

  /** @type {(value: any, inferredName?: string) => any} */
  function made(value, inferredName = "") {
    if (typeof value !== "function" || known.has(value) || isProxy(value)) return value;
    known.add(value);
    const [name, length] = [getOwnPropertyDescriptor(value, "name"), getOwnPropertyDescriptor(value, "length")];
    if (name?.writable === false) {
      const text = name.value || inferredName;
      watch(value, "name", text, text ? "function-name-unused" : "empty-name-unused", false);
    }
    if (length?.writable === false) watch(value, "length", length.value, "function-length-unused", false);
    return value;
  }

  /** @type {<T extends object>(holder: T) => T} */
  function madeMethods(holder) {
    const keys = ownKeys(holder);
    for (let at = 0; at < keys.length; at++) {
      const field = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(holder, keys[at]));
      if (getters.has(field.get)) continue;
      made(field.value ?? field.get);
      made(field.set);
    }
    return holder;
  }

  /** An error that no constructor made is the engine's. @param {any} error */
  function caught(error) {
    if (!isObject(error) || isProxy(error) || known.has(error) || !errorPrototypes.has(getPrototypeOf(error))) return error;
    const message = getOwnPropertyDescriptor(error, "message")?.value;
    if (typeof message !== "string") return error;
    // These are limits of the engine and no breach, and they have no class of their own.
    if (message === "Maximum call stack size exceeded") note("out-of-stack");
    if (message === "out of memory") note("out-of-memory");
    watch(error, "message", message, "error-text-unused", true);
    return watchStack(error);
  }

  /** @param {any} error */
  function watchStack(error) {
    known.add(error);
    if (isObject(error)) watch(error, "stack", "", "error-text-unused", true);
    return error;
  }

  for (const name of errorNames) intercept(global, name, (run) => watchStack(run()));
  if ("captureStackTrace" in Error) intercept(Error, "captureStackTrace", (_, values) => void watchStack(values[0]));
  intercept(Promise.prototype, "then", (run, values) => {
    const handler = values[1];
    if (typeof handler === "function") values[1] = (/** @type {unknown} */ error) => apply(handler, undefined, [caught(error)]);
    return run();
  });
  intercept(Function.prototype, "toString", (run, _, self) => {
    const text = run();
    // No minifier changes the text of a built-in, which libraries read to tell that it is one.
    if (known.has(self) || !apply(exec, NATIVE, [text])) note("function-text-unused");
    return text;
  });
  // It reads the name and length only to hand them on.
  intercept(Function.prototype, "bind", (run) => {
    isBinding = true;
    try {
      return made(run());
    } finally {
      isBinding = false;
    }
  });
  /** @type {(field: any) => unknown} */
  const unmasked = (field) => (field && getters.has(field.get) ? { value: field.get(), writable: !!field.set, enumerable: false, configurable: true } : field);
  for (const holder of [Object, Reflect]) intercept(holder, "getOwnPropertyDescriptor", (run) => unmasked(run()));
  intercept(Object, "getOwnPropertyDescriptors", (run) => {
    const fields = run();
    for (const key in fields) fields[key] = unmasked(fields[key]);
    return fields;
  });

  return { made, madeMethods, caught };
}
