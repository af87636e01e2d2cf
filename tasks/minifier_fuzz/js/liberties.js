/**
 * The helpers that the edits in `syntax/liberties.rs` call.
 * @param {(value: unknown) => boolean} isNamespace
 */
export default function liberties(isNamespace) {
  /** @type {WeakMap<object, object>} */
  const imitations = new WeakMap();
  const commonJsExports = new WeakSet();
  /** @type {(() => void)[]} */
  const checks = [];

  /** `value`, or if it is a namespace, what a bundler may make of it. @type {(value: any) => unknown} */
  function plain(value) {
    if (!isNamespace(value)) return value;
    if (imitations.has(value)) return imitations.get(value);
    const imitation = Object.defineProperty({}, "__esModule", { value: true });
    imitations.set(value, imitation);
    /** @type {(holder: any) => void} */
    const copyNames = (holder) => {
      for (const key of Object.getOwnPropertyNames(holder).toReversed()) {
        if (!Object.hasOwn(imitation, key)) Object.defineProperty(imitation, key, { enumerable: true, get: () => plain(holder[key]), set() {} });
      }
    };
    copyNames(value);
    try {
      // Node gives a CommonJS file only the names that it can find in the text.
      if (commonJsExports.has(value.default)) copyNames(value.default);
    } catch {
      // A default export that is not yet initialised is no CommonJS.
    }
    return imitation;
  }

  return {
    plain,
    /** @param {{exports: any}} module */
    loaded: (module) => Object(module.exports) === module.exports && commonJsExports.add(module.exports),
    /** @param {any} value */
    unbound: (value) => (isNamespace(value) ? new Proxy({}, { get: (_, key) => value[key]?.bind(undefined) }) : value),
    /** @param {{exports: any}} module */
    watch(module) {
      const read = () => [module.exports, ...Object.values(module.exports ?? {})];
      const before = read();
      checks.push(() => {
        const after = read();
        if (after.length !== before.length || after.some((it, at) => !Object.is(it, before[at]))) console.log("changed");
      });
    },
    /** For the end of a run. A timer would show in the trace by itself. */
    finish: () => checks.splice(0).forEach((check) => check()),
  };
}
