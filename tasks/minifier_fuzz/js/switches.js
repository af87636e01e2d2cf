// The switches in a copy of a package. A branch is twice a condition's number, plus 1 if it held.

/** A forced condition can make a loop endless, so a program may pass this many switches, and more for each byte. */
const [TURNS, TURNS_PER_BYTE] = [200_000, 2000];
const LOOPS = "a forced condition loops";

/** For each branch: 1 if it was taken, 2 if it is forced. */
let marks = new Uint8Array(0);
let turnsLeft = Infinity;
/** @type {number[] | undefined} */
let taken;

/** @type {(condition: number, value: unknown) => unknown} */
function $switch(condition, value) {
  const branch = 2 * condition + (value ? 1 : 0);
  // It throws once and then forces nothing, so that `finally` can tidy up for the next program.
  if (--turnsLeft === 0) throw new RangeError(LOOPS);
  if (turnsLeft > 0 && marks[branch ^ 1] === 2) return !value;
  if (taken && marks[branch] === 0) {
    marks[branch] = 1;
    taken.push(branch);
  }
  return value;
}
Object.assign(globalThis, { $switch });

/**
 * The answer with these branches forced. With none, also the branches that were taken.
 * @type {(forced: number[], bytes: number, answer: () => Promise<object>) => Promise<[object, number[]]>}
 */
export async function withSwitches(forced, bytes, answer) {
  if (marks.length === 0) marks = new Uint8Array(1 << 20);
  const recorded = /** @type {number[]} */ ([]);
  if (forced.length === 0) taken = recorded;
  else turnsLeft = TURNS + TURNS_PER_BYTE * bytes;
  for (const branch of forced) marks[branch] = 2;
  const answered = await answer().then((it) => (turnsLeft > 0 ? it : { crashed: LOOPS }));
  for (const branch of [...forced, ...recorded]) marks[branch] = 0;
  [taken, turnsLeft] = [undefined, Infinity];
  return [answered, recorded];
}
