/**
 * The monitor's part that tells why an operator or a built-in threw, from the values that it was given.
 * @param {import("./monitor.js").Tools} tools
 */
export default function watchConversions(tools) {
  "use strict";
  const { note, intercept, isObject, isProxy } = tools;
  /** No engine allocates much more, and a negative or fractional length is another matter. */
  const HUGE_LENGTH = 2 ** 28;
  /** @type {any} */
  const global = globalThis;
  const { apply, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
  const [typeError, rangeError] = [TypeError.prototype, RangeError.prototype];
  const unboxers = [Symbol.prototype.valueOf, BigInt.prototype.valueOf];

  /** @type {Record<string, (left: any, right: any) => unknown>} */
  const BINARY = {
    "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => a / b, "%": (a, b) => a % b,
    "**": (a, b) => a ** b, "|": (a, b) => a | b, "&": (a, b) => a & b, "^": (a, b) => a ^ b,
    "<<": (a, b) => a << b, ">>": (a, b) => a >> b, ">>>": (a, b) => a >>> b,
    "<": (a, b) => a < b, ">": (a, b) => a > b, "<=": (a, b) => a <= b, ">=": (a, b) => a >= b,
    // oxlint-disable-next-line eqeqeq -- these stand for the program's own operators
    "==": (a, b) => a == b, "!=": (a, b) => a != b, in: (a, b) => key(a) in b, "++": (a) => -a,
  };
  /** @type {Record<string, (operand: any) => unknown>} */
  const UNARY = { "+": (a) => +a, "-": (a) => -a, "~": (a) => ~a, text: (a) => `${a}` };

  /** The type of `value`, or of the symbol or BigInt that it boxes. @param {unknown} value */
  function typeOf(value) {
    for (let at = 0; isObject(value) && at < unboxers.length; at++) {
      try {
        return typeof apply(unboxers[at], value, []);
      } catch {
        // It is no such box.
      }
    }
    return typeof value;
  }

  /** How many conversions are under way. */
  let conversions = 0;
  /** @type {<T>(run: () => T) => T} */
  function converting(run) {
    conversions++;
    try {
      return run();
    } finally {
      conversions--;
    }
  }

  /** Notes a value that cannot be converted, and says whether it is one. @param {any} value */
  function isInconvertible(value) {
    if (typeOf(value) === "symbol") return note("no-symbol-coercion"), true;
    try {
      if (isObject(value)) converting(() => `${value}${value < 0}`);
      return false;
    } catch {
      return note("pure-coercion"), true;
    }
  }

  /** @type {(error: any) => unknown} */
  const classOf = (error) => isObject(error) && !isProxy(error) && getPrototypeOf(error);

  /** @type {(operator: string, left: any, right: any) => unknown} */
  function binary(operator, left, right) {
    try {
      const converts = operator !== "in" && (isObject(left) || isObject(right));
      return converts ? converting(() => BINARY[operator](left, right)) : BINARY[operator](left, right);
    } catch (error) {
      if (operator === "in" || isInconvertible(left) || isInconvertible(right)) throw error;
      const hasBigint = typeOf(left) === "bigint" || typeOf(right) === "bigint";
      if (hasBigint) note("no-bigint-errors");
      const grows = hasBigint ? classOf(error) === rangeError && right > 0 : typeof left === "string" || typeof right === "string";
      if (grows) note("no-length-errors");
      throw error;
    }
  }

  /** @type {(operator: string, operand: unknown) => unknown} */
  function unary(operator, operand) {
    try {
      return isObject(operand) ? converting(() => UNARY[operator](operand)) : UNARY[operator](operand);
    } catch (error) {
      if (!isInconvertible(operand)) note("no-bigint-errors");
      throw error;
    }
  }

  /** @type {<T>(value: T) => T} */
  function key(value) {
    if (isObject(value) && typeOf(value) !== "symbol") isInconvertible(value);
    return value;
  }

  let [bigintWasPassed, variableWasPassed] = [false, false];

  /** @type {(run: () => any, values: any[], self?: any) => any} */
  function watched(run, values, self) {
    const hadBigint = bigintWasPassed;
    bigintWasPassed = variableWasPassed = false;
    try {
      return run();
    } catch (error) {
      const isTypeError = classOf(error) === typeError;
      if (isTypeError && hadBigint) note("no-bigint-arguments");
      if (isTypeError && isObject(self) && self !== global) isInconvertible(self);
      for (let at = 0; at < values.length; at++) {
        if (isTypeError) isInconvertible(values[at]);
        else if (!isObject(values[at]) && typeof values[at] !== "symbol" && values[at] >= HUGE_LENGTH) note("no-length-errors");
        if (typeof values[at] === "bigint" && isTypeError) note("no-bigint-errors");
      }
      throw error;
    }
  }

  /** These convert their arguments. The others take objects and symbols as they are. */
  const CONVERTING = /^(Number|String|BigInt|Symbol|Date|RegExp|.*Error|.*Array(Buffer)?|is(NaN|Finite)|parse.*|.*codeURI.*|(un)?escape)$/;
  for (const holder of [Math, String, String.prototype, Number, Number.prototype, BigInt, Date]) {
    for (const name of ownKeys(holder)) {
      const isMethod = typeof getOwnPropertyDescriptor(holder, name)?.value === "function";
      if (isMethod && name !== "constructor" && name !== "toString" && name !== "valueOf") intercept(holder, name, watched);
    }
  }
  for (const name of ownKeys(global)) if (typeof name === "string" && CONVERTING.test(name)) intercept(global, name, watched);
  for (const name of ["join", "at", "slice"]) intercept(Array.prototype, name, watched);
  intercept(Symbol, "for", watched);
  for (const [holder, name] of /** @type {[object, string][]} */ ([[String, "fromCodePoint"], [String, "raw"], [Symbol, "keyFor"]])) {
    intercept(holder, name, (run) => {
      const hadVariable = variableWasPassed;
      variableWasPassed = false;
      try {
        return run();
      } catch (error) {
        if (hadVariable) note("no-unproved-throw");
        throw error;
      }
    });
  }
  /** These convert only a key. @type {[object, string[], number][]} */
  const keyed = [
    [Object, ["hasOwn", "defineProperty", "getOwnPropertyDescriptor"], 1],
    [Reflect, ["has", "get", "set", "deleteProperty", "defineProperty", "getOwnPropertyDescriptor"], 1],
    [Object.prototype, ["hasOwnProperty", "propertyIsEnumerable"], 0],
  ];
  for (const [holder, methods, position] of keyed) {
    for (const name of methods) intercept(holder, name, (run, values) => (key(values[position]), run()));
  }

  return {
    binary, unary, key,
    isConverting: () => conversions > 0,
    text: (/** @type {unknown} */ value) => unary("text", value),
    /** @type {(value: unknown, isConstant: boolean) => unknown} */
    argument(value, isConstant) {
      bigintWasPassed ||= typeOf(value) === "bigint";
      variableWasPassed ||= !isConstant;
      return value;
    },
    /** Tries the operator of a compound assignment. @type {(right: unknown, operator: string, readLeft?: () => unknown) => unknown} */
    rehearse(right, operator, readLeft) {
      try {
        const left = readLeft?.();
        if (!isInconvertible(left) && !isInconvertible(right) && readLeft && !isObject(left) && !isObject(right)) binary(operator, left, right);
      } catch {
        // The program is about to throw the same.
      }
      return right;
    },
    /** A value for the `length` of what may be an array. @param {unknown} value */
    length(value) {
      if (typeof value === "number" && value >>> 0 !== value) note(value >= HUGE_LENGTH ? "no-length-errors" : "pure-property-writes");
      return value;
    },
  };
}
