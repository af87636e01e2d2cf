/**
 * Turns values into text without running any of the program's code. The program may patch any
 * built-in, so this code keeps its own copies of those it calls.
 * @param {import("./harness.js").Engine} engine
 * @param {Map<unknown, string>} builtIns The names of the values that the realm started with.
 * @param {(promise: object) => void} onPromise
 * @param {(error: object) => boolean} isOwnError
 */
export default function describer(engine, builtIns, onPromise, isOwnError) {
  "use strict";
  const { isProxy, isError, tracing } = engine;
  /** Deeper objects are described after the value, so that no depth overflows the stack. */
  const MAX_DEPTH = 12;
  const MAX_LINE = 4000;

  const { apply, getOwnPropertyDescriptor, getPrototypeOf, isExtensible, ownKeys } = Reflect;
  const { hasOwn, prototype: plainPrototype } = Object;
  const { propertyIsEnumerable } = plainPrototype;
  const { isArray, prototype: arrayPrototype } = Array;
  const { stringify } = JSON;
  const { imul } = Math;
  const { iterator, keyFor, toStringTag } = Symbol;
  const { charCodeAt, slice } = String.prototype;
  const { exec } = RegExp.prototype;
  const { get, set, clear, forEach: eachEntry } = Map.prototype;
  const [text, Bytes, arrayValues] = [String, Uint8Array, arrayPrototype.values];
  const [functionPrototype, promisePrototype] = [Function.prototype, Promise.prototype];
  /** @type {(map?: Map<any, any>) => Map<any, any>} */
  const guarded = (map = new Map()) => Object.assign(map, { get, set, clear });
  guarded(builtIns);
  /** @type {(holder: object, key: PropertyKey) => Function} */
  const getter = (holder, key) => /** @type {Function} */ (getOwnPropertyDescriptor(holder, key)?.get);
  const typedArrayName = getter(/** @type {object} */ (getPrototypeOf(Bytes.prototype)), toStringTag);

  /** @typedef {(value: any) => string} Reader */
  /** @type {(method: Function) => Reader} */
  const unboxed = (method) => (value) => describe(apply(method, value, []));
  /** @type {(method: Function) => Reader} */
  const listed = (method) => (value) => {
    let entries = "";
    apply(method, value, [(/** @type {unknown} */ item, /** @type {unknown} */ key) => {
      entries += `${entries && ", "}${method === eachEntry ? `${describe(key)} => ` : ""}${describe(item)}`;
    }]);
    return entries;
  };
  const regExpParts = ["source", "hasIndices", "global", "ignoreCase", "multiline", "dotAll", "unicode", "unicodeSets", "sticky"]
    .map((part) => getter(RegExp.prototype, part));
  /** @type {Reader} */
  function readRegExp(value) {
    let parts = `/${apply(regExpParts[0], value, [])}/`;
    for (let at = 1; at < regExpParts.length; at++) if (apply(regExpParts[at], value, [])) parts += " dgimsuvy"[at];
    return parts;
  }
  const bufferLength = getter(ArrayBuffer.prototype, "byteLength");
  /** @type {Reader} */
  function readBuffer(value) {
    const length = apply(bufferLength, value, []);
    const bytes = length && new Bytes(value);
    let used = length;
    while (used > 0 && bytes[used - 1] === 0) used--;
    let parts = `${length} bytes`;
    for (let at = 0; at < used; at++) parts += ` ${bytes[at]}`;
    return parts;
  }
  const viewParts = ["buffer", "byteOffset", "byteLength"].map((part) => unboxed(getter(DataView.prototype, part)));

  /** Classes without a `Symbol.toStringTag`, or with contents. @type {Map<object, {name: string, read?: Reader}>} */
  const classes = guarded();
  for (const [type, read] of /** @type {[Function, Reader?][]} */ ([
    [Error], [TypeError], [RangeError], [ReferenceError], [SyntaxError], [URIError], [EvalError], [AggregateError],
    [RegExp, readRegExp], [ArrayBuffer, readBuffer], [Date, unboxed(Date.prototype.getTime)],
    [DataView, (value) => `${viewParts[0](value)}, ${viewParts[1](value)}, ${viewParts[2](value)}`],
    [Map, listed(eachEntry)], [Set, listed(Set.prototype.forEach)],
    ...[Number, String, Boolean, BigInt, Symbol].map((box) => [box, unboxed(box.prototype.valueOf)]),
  ])) classes.set(type.prototype, { name: type.name, read });

  /** The objects met in this line, numbered from 1. @type {Map<object, number>} */
  const seen = guarded();
  let count = 0;
  let depth = 0;
  /** @type {{value: object, next: any} | null} */
  let postponed = null;

  /** @type {Reader} */
  function describe(value) {
    switch (typeof value) {
      case "number": return value === 0 && 1 / value < 0 ? "-0" : `${value}`;
      case "string": return stringify(value);
      case "bigint": return `${value}n`;
      case "symbol": return keyFor(value) === undefined ? text(value) : `Symbol.for(${keyFor(value)})`;
      case "function":
      case "object": return value === null ? "null" : describeReference(value);
      default: return `${value}`;
    }
  }

  /** @param {object} value */
  function describeReference(value) {
    const builtIn = builtIns.get(value);
    if (builtIn) return builtIn;
    const number = seen.get(value);
    if (number) return `[object ${number} again]`;
    seen.set(value, ++count);
    if (depth > MAX_DEPTH) {
      postponed = { value, next: postponed };
      return "[see below]";
    }
    depth++;
    try {
      return describeObject(value);
    } finally {
      depth--;
    }
  }

  /** @param {object} value */
  function describeObject(value) {
    if (isProxy(value)) return "[proxy]";
    const prototype = getPrototypeOf(value);
    const lock = isExtensible(value) ? "" : "not extensible ";
    if (isArray(value)) return `${lock}${prototype === arrayPrototype ? "" : "derived "}[${describeFields(value, value.length, "length")}]`;
    if (typeof value === "function") return lock + withFields(describeFunction(value, prototype), value, "function");
    if (isError(value)) return lock + withFields(describeClass(value, prototype) + describeMessage(value), value, "error");
    if (prototype === promisePrototype) onPromise(value);
    if (prototype !== plainPrototype) return lock + withFields(describeClass(value, prototype), value, "length");
    if (getOwnPropertyDescriptor(value, iterator)?.value !== arrayValues) return `${lock}{${describeFields(value, 0, "")}}`;
    return `${lock}Arguments{${describeFields(value, 0, "arguments")}}`;
  }

  /** An engine's own messages quote names, which a minifier may change. @param {object} error */
  function describeMessage(error) {
    const field = isOwnError(error) && getOwnPropertyDescriptor(error, "message");
    return field && !field.enumerable ? `(${describeField(field)})` : "";
  }

  /** @type {(tag: string, value: object, implied: string) => string} */
  function withFields(tag, value, implied) {
    const fields = describeFields(value, 0, implied);
    return fields ? `${tag}{${fields}}` : tag;
  }

  /** @type {(prototype: object) => string} */
  function ownTag(prototype) {
    const tag = getOwnPropertyDescriptor(prototype, toStringTag)?.value;
    return typeof tag === "string" ? tag : "";
  }

  /** @type {(value: Function, prototype: object | null) => string} */
  function describeFunction(value, prototype) {
    if (getOwnPropertyDescriptor(value, "prototype")?.writable === false) return "[class]";
    return `[${(prototype !== functionPrototype && prototype && !isProxy(prototype) && ownTag(prototype)) || "function"}]`;
  }

  /** Names only built-in classes, since a minifier may rename the others. @type {(value: object, first: object | null) => string} */
  function describeClass(value, first) {
    if (!first) return "[no prototype]";
    const typed = apply(typedArrayName, value, []);
    if (typed) return typed;
    for (let prototype = /** @type {object | null} */ (first); prototype && !isProxy(prototype); prototype = getPrototypeOf(prototype)) {
      const known = classes.get(prototype);
      if (!known) {
        const tag = ownTag(prototype);
        if (tag) return `${tag}()`;
        continue;
      }
      const name = prototype === first ? known.name : `derived ${known.name}`;
      if (isError(value)) return `<${name}>`;
      try {
        return `${name}(${known.read?.(value) ?? ""})`;
      } catch {
        return `[inherits ${known.name}]`;
      }
    }
    return "Instance";
  }

  /**
   * Whether a property that is not enumerable is left out: the engine makes it, or a minifier may change it.
   * @type {(implied: string, key: PropertyKey, value: any) => boolean}
   */
  function isImplied(implied, key, value) {
    switch (key) {
      case "length": return implied !== "";
      case "name": return implied === "function";
      case "prototype": return implied === "function" && typeof value === "object" && value !== null && isBare(value);
      case "message": case "stack": return implied === "error";
      case "lastIndex": return value === 0;
      case "constructor": return typeof value === "function";
      case "callee": case iterator: return implied === "arguments";
      default: return false;
    }
  }

  /** @param {object} prototype */
  const isBare = (prototype) => !isProxy(prototype) && ownKeys(prototype).length === +hasOwn(prototype, "constructor");

  /** @type {(field: PropertyDescriptor) => string} */
  const describeField = (field) =>
    hasOwn(field, "value") ? describe(field.value) : (field.get ? (field.set ? "[accessor]" : "[getter]") : "[setter]");

  const PLAIN_KEY = /^[\w$]+$/;
  /** @type {(value: object, length: number, implied: string) => string} */
  function describeFields(value, length, implied) {
    const own = ownKeys(value);
    let fields = "";
    let index = 0;
    for (let at = 0; at < own.length; at++) {
      const key = own[at];
      // V8 walks the stack to fill these in.
      if (implied === "function" && (key === "arguments" || key === "caller") && !apply(propertyIsEnumerable, value, [key])) continue;
      const field = /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(value, key));
      if (!field.enumerable && isImplied(implied, key, field.value)) continue;
      if (fields) fields += ", ";
      if (!field.enumerable) fields += "hidden ";
      if (field.writable === false) fields += "readonly ";
      else if (!field.configurable && field.enumerable) fields += "sealed ";
      if (index < length && key === `${index}`) index++;
      else fields += `${typeof key === "string" && apply(exec, PLAIN_KEY, [key]) ? key : describe(key)}: `;
      fields += describeField(field);
    }
    return index < length ? `${fields}${fields && ", "}length: ${length}` : fields;
  }

  /** Continues the hash `seed` over `contents`. @type {(contents: string, seed?: number) => number} */
  function hash(contents, seed = 0) {
    for (let at = 0; at < contents.length; at++) {
      seed = imul(seed ^ apply(charCodeAt, contents, [at]), 0x9e3779b1);
      seed ^= seed >>> 15;
    }
    return seed >>> 0;
  }

  /** Ends a line that `describe` began. Whatever it leaves out goes into a hash. @param {string} line */
  function endLine(line) {
    for (let deep; (deep = postponed); ) {
      postponed = deep.next;
      line += ` below: ${describeObject(deep.value)}`;
    }
    if (count) seen.clear();
    count = 0;
    if (line.length <= MAX_LINE) return `${line}\n`;
    return `${apply(slice, line, [0, MAX_LINE / 4])} [${line.length} characters, hash ${hash(line)}]\n`;
  }

  const shortcut = engine.describer?.([...builtIns.keys()], [...classes].map((entry) => [entry[0], entry[1].name]), [plainPrototype, arrayPrototype, functionPrototype]);

  /** The values of a new line. @param {unknown[]} values */
  function describeAll(values) {
    let line = shortcut?.(values, isOwnError);
    if (line !== undefined) return line;
    tracing?.(true);
    line = "";
    for (let at = 0; at < values.length; at++) line += at ? ` ${describe(values[at])}` : describe(values[at]);
    tracing?.(false);
    return line;
  }

  return { describe, describeAll, describeField, endLine, hash };
}
