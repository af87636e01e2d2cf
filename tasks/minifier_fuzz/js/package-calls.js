/**
 * @typedef {object} Calls
 * @property {string[]} roots A module's own exports, or a script's top-level names.
 * @property {Record<string, string[]>} by_name Argument lists, as text, for the function of each name.
 * @property {string[]} others Argument lists for any other function.
 */

/**
 * Makes the function that calls what a file exports, and logs each result, exception and argument.
 * Nothing that a minifier may change, such as a function's name or length, decides what is called.
 * @param {Calls} calls
 * @param {Console} output
 * @param {Set<unknown>} foreign Values that are not to be called.
 * @param {() => unknown} beforeCall
 */
export default function caller(calls, output, foreign, beforeCall) {
  "use strict";
  const MAX_CALLS = 2000;
  /** How many results of one function are explored in turn, and with how many calls. */
  const [MAX_EXPLORED, CALLS_OF_RESULT] = [3, 4];

  const { apply, construct, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
  const { hasOwn, keys } = Object;
  const compile = Function;
  /** @type {(value: any) => boolean} */
  const isObject = (value) => typeof value === "function" || (typeof value === "object" && value !== null);
  for (const name of ownKeys(globalThis)) {
    const value = /** @type {any} */ (globalThis)[name];
    if (isObject(value)) foreign.add(value).add(value.prototype);
  }
  let callsLeft = MAX_CALLS;

  /** @type {(key: string) => string[]} */
  const argumentsFor = (key) => (hasOwn(calls.by_name, key) ? calls.by_name[key] : calls.others);

  /** @type {(label: string, key: string) => string} */
  const member = (label, key) => (/^[a-z_$][\w$]*$/i.test(key) ? `${label}.${key}` : `${label}[${JSON.stringify(key)}]`);

  /**
   * `label` and `text` are code, from which `standalone.rs` makes the same call. Without `text` it is only a read.
   * @type {(label: string, text: string | null, run: (values: unknown[]) => unknown) => any}
   */
  function attempt(label, text, run) {
    if (callsLeft-- <= 0) return;
    const values = text ? compile(`return [${text}]`)() : [];
    beforeCall();
    output.log("calling", label, text);
    try {
      const result = run(values);
      output.log("gave", result, values);
      return result;
    } catch (error) {
      output.log("threw", error, values);
    }
  }

  /** @type {(value: any, key: string) => boolean} */
  function wantsNew(value, key) {
    const field = getOwnPropertyDescriptor(value, "prototype");
    return isObject(field?.value) && (!field?.writable || ownKeys(field.value).length > 1 || /^[A-Z][a-z]/.test(key));
  }

  /** Calls a result, or the methods that it has from this file. @type {(label: string, result: any, round: number) => void} */
  function explore(label, result, round) {
    /** @type {(lists: string[]) => string[]} */
    const share = (lists) => lists.slice(round * CALLS_OF_RESULT, (round + 1) * CALLS_OF_RESULT);
    if (typeof result === "function") {
      for (const text of share(calls.others)) attempt(label, text, (values) => apply(result, undefined, values));
      return;
    }
    for (let holder = result; holder && !foreign.has(holder); holder = getPrototypeOf(holder)) {
      for (const key of ownKeys(holder)) {
        if (typeof key !== "string" || key === "constructor") continue;
        const { value, get } = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(holder, key));
        if (get && holder !== result) attempt(member(label, key), null, () => result[key]);
        if (typeof value !== "function" || !(key === "next" || hasOwn(calls.by_name, key))) continue;
        for (const text of share(argumentsFor(key))) attempt(member(label, key), text, (values) => apply(value, result, values));
      }
    }
    attempt(label, null, () => result);
  }

  /** @type {(label: string, holder: any, key: string, depth: number) => void} */
  function visit(label, holder, key, depth) {
    let value;
    try {
      value = holder[key];
    } catch {
      // It was never initialised, or is a getter that needs more than is there.
      return;
    }
    if (!isObject(value) || foreign.has(value)) return;
    foreign.add(value);
    if (typeof value === "function") {
      const isClass = wantsNew(value, key);
      const receiver = depth > 0 ? holder : undefined;
      let explored = 0;
      for (const text of argumentsFor(key)) {
        const name = isClass ? `new ${label}` : label;
        const result = attempt(name, text, (values) => (isClass ? construct(value, values) : apply(value, receiver, values)));
        if (explored < MAX_EXPLORED && isObject(result) && !Array.isArray(result) && !foreign.has(result)) {
          explore(`${name}(${text})`, result, explored++);
        }
      }
    }
    if (depth === 2) return;
    const isMember = (/** @type {unknown} */ name) => typeof name === "string" && hasOwn(calls.by_name, name);
    const members = typeof value === "function" ? ownKeys(value).filter(isMember) : [];
    for (const name of new Set([...keys(value), .../** @type {string[]} */ (members)])) {
      if (name !== "prototype") visit(member(label, name), value, name, depth + 1);
    }
  }

  /** @type {(module?: {exports: unknown}, namespace?: object) => void} */
  return (module, namespace) => {
    if (module) visit("module.exports", module, "exports", 0);
    // A script's `let`, `const` and `class` are not properties of the global object.
    const holderOf = (/** @type {string} */ name) => namespace ?? compile(`return { get ${name}() { return ${name} } }`)();
    for (const name of calls.roots) visit(namespace ? member("imported", name) : name, holderOf(name), name, 0);
  };
}
