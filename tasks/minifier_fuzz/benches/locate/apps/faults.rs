//! Stored bugs, and broken assumptions, as TypeScript to plant in an application.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Vite,
    ViteWithTerser,
    Webpack,
    WebpackWithTerser,
    Rspack,
}

pub struct Fault {
    /// The finding that it comes from, or the assumption that it breaks.
    pub id: &'static str,
    pub tool: Tool,
    /// Each goes into a module of another lazy chunk. The test sees what they export.
    pub modules: &'static [&'static str],
    /// The answer must have one of these, and nothing outside the modules.
    pub culprits: &'static [&'static str],
    /// An expression that shows the fault, and its right value.
    pub call: &'static str,
    pub expected: &'static str,
}

use Tool::*;

pub const FAULTS: &[Fault] = &[
    Fault {
        id: "oxc-0e3e437561",
        tool: Vite,
        modules: &["let pending: number = 5;
export class Account {
  #balance = 100;
  get balance(): number { this.#balance += pending; pending = 0; return this.#balance; }
  set balance(value: number) { this.#balance = value; }
}
export function matchPending(account: Account): Account {
  const bonus = pending;
  account.balance += bonus;
  return account;
}"],
        culprits: &["matchPending"],
        call: "matchPending(new Account()).balance",
        expected: "110",
    },
    Fault {
        id: "oxc-3617ee4cf3",
        tool: Vite,
        modules: &["export function pathOf(parts: string[]): string {
  return parts + ' -> ' + `${parts.pop()}`;
}"],
        culprits: &["pathOf"],
        call: "pathOf(['usr', 'bin'])",
        expected: "'usr,bin -> bin'",
    },
    Fault {
        id: "oxc-7f9f238ac3",
        tool: Vite,
        modules: &["const Session: any = {};
const state = { user: '' };
Session.current = function () { return state; };
export function logIn(user: string): string {
  Session.current().user = user;
  return state.user;
}"],
        culprits: &["logIn"],
        call: "logIn('ada')",
        expected: "'ada'",
    },
    Fault {
        id: "oxc-80535069ea-2",
        tool: Vite,
        modules: &["export function serveNext(queue: string[]): string {
  const next = queue.shift();
  return `${queue}; ${next}`;
}"],
        culprits: &["serveNext"],
        call: "serveNext(['ann', 'bob'])",
        expected: "'bob; ann'",
    },
    Fault {
        id: "oxc-83c2d2c2d0",
        tool: Vite,
        modules: &["const DEBUG: boolean = false;
export function start(connect: () => any): void {
  const connection = connect();
  const label = /* @__PURE__ */ connection.describe();
  if (DEBUG) console.log(label);
}"],
        culprits: &["start"],
        call: "((seen) => (start(() => (seen++, { describe() {} })), seen))(0)",
        expected: "1",
    },
    Fault {
        id: "oxc-980b6c676e",
        tool: Vite,
        modules: &["export function isRevoked(value: object): boolean {
  try { Array.isArray(value); return false; } catch { return true; }
}"],
        culprits: &["isRevoked"],
        call: "((it) => (it.revoke(), isRevoked(it.proxy)))(Proxy.revocable({}, {}))",
        expected: "true",
    },
    Fault {
        id: "oxc-bea5644bf8",
        tool: Vite,
        modules: &["export function drain(jobs: string[], reserve: (report: () => unknown) => boolean): void {
  while (true) {
    if (!reserve(() => job)) break;
    const job = jobs.shift();
    console.log('started', job);
  }
}"],
        culprits: &["drain"],
        call: "((all) => (drain(['a'], (it) => !all.length && all.push(it)), all[0]()))([])",
        expected: "'a'",
    },
    Fault {
        id: "terser-341c63d9d1",
        tool: ViteWithTerser,
        modules: &["export function separator(escaped: boolean): string {
  return escaped ? String.raw`\\x2f` : String.raw`/`;
}"],
        culprits: &["separator"],
        call: "[separator(true).length, separator(false).length]",
        expected: "[4, 1]",
    },
    Fault {
        id: "terser-72db14a5c0",
        tool: WebpackWithTerser,
        modules: &["export function connector(options: object) {
  return function connect(given: object = options): object {
    var options = { timeout: 10, ...given };
    return [options, options];
  };
}"],
        culprits: &["connect", "connector"],
        call: "connector({ retries: 3 })()[0]",
        expected: "{ timeout: 10, retries: 3 }",
    },
    Fault {
        id: "webpack-0e3e437561",
        tool: Webpack,
        modules: &["export function move(position: number) {
  const previous = position;
  const history = [previous];
  return { position: (position += 1), history };
}"],
        culprits: &["move"],
        call: "move(4)",
        expected: "{ position: 5, history: [4] }",
    },
    Fault {
        id: "webpack-3617ee4cf3",
        tool: Webpack,
        modules: &["export function describe(queue: string[]): string {
  return '' + queue + ` (serving ${queue.pop()})`;
}"],
        culprits: &["describe"],
        call: "describe(['ann', 'bob'])",
        expected: "'ann,bob (serving bob)'",
    },
    Fault {
        id: "webpack-c10cba3861",
        tool: Webpack,
        modules: &["const DEBUG: boolean = false;
export function canEdit(isOwner: () => boolean, isAdmin: boolean): boolean {
  return !(DEBUG || !(isOwner() || isAdmin));
}"],
        culprits: &["canEdit"],
        call: "canEdit(() => false, true)",
        expected: "true",
    },
    Fault {
        id: "webpack-e662d157f9",
        tool: Webpack,
        modules: &["export function reader(isLazy: boolean) {
  if (isLazy) return () => limit ?? Infinity;
  var limit: number = 10;
}"],
        culprits: &["reader", "(anonymous in reader)"],
        call: "reader(true)()",
        expected: "Infinity",
    },
    Fault {
        id: "webpack-f25f00feec",
        tool: Webpack,
        modules: &["export function report(total: number, used: number): void {
  function isFull(free: number) { console.log(!free); }
  isFull({ free: total - used }.free);
}"],
        culprits: &["report", "isFull"],
        call: "((seen) => ((console.log = (it) => seen.push(it)), report(5, 5), seen))([])",
        expected: "[true]",
    },
    Fault {
        id: "swc-c2d4dae608",
        tool: Rspack,
        modules: &["let total: number | undefined;
export const current = () => total;
export function restart(bonus: () => number): number {
  total = 1;
  total = total + bonus();
  return total;
}"],
        culprits: &["restart"],
        call: "restart(current)",
        expected: "2",
    },
    Fault {
        id: "swc-7f89d02092",
        tool: Rspack,
        modules: &["let rules: number = 0;
const css = (parts: TemplateStringsArray) => `.rule${++rules} { ${parts[0]} }`;
export function addRule() {
  const index = rules;
  return [css`color: red`, index];
}"],
        culprits: &["addRule"],
        call: "addRule()[1]",
        expected: "0",
    },
    Fault {
        id: "swc-dc04e568fd",
        tool: Rspack,
        modules: &["export function retry(listeners: Set<Function>): Set<Function> {
  const subscribe = function listener() { listeners.add(listener); };
  for (let attempt = 0; attempt < 3; attempt++) subscribe();
  return listeners;
}"],
        culprits: &["retry", "listener"],
        call: "retry(new Set()).size",
        expected: "1",
    },
    Fault {
        id: "swc-0b989e17d5",
        tool: Rspack,
        modules: &["export function detached(seen: unknown[]): unknown[] {
  var lamp = { own() { seen.push(typeof this); } };
  var own = lamp?.own;
  own();
  return seen;
}"],
        culprits: &["detached", "own"],
        call: "detached([])",
        expected: "['undefined']",
    },
    Fault {
        id: "swc-39b9d24f95",
        tool: Rspack,
        modules: &["export function index(path: any, show: (last: string, table: object) => object) {
  var table = { [path]: 0 };
  return show(path.pop(), table);
}"],
        culprits: &["index"],
        call: "index(['a'], (_, table) => table)",
        expected: "{ a: 0 }",
    },
    Fault {
        id: "swc-bd000bfe77",
        tool: Rspack,
        modules: &["export function limits(seen: unknown[]): unknown[] {
  var fallback: number | undefined;
  function note(limit = fallback = 0) { seen.push(fallback); }
  note(1);
  return seen;
}"],
        culprits: &["limits", "note"],
        call: "limits([])",
        expected: "[undefined]",
    },
    Fault {
        id: "function-name-unused",
        tool: Vite,
        modules: &[
            "class CartPage {}\nexport const addCart = (pages: Map<string, Function>) => pages.set(CartPage.name, CartPage);",
            "class OrdersPage {}\nexport const addOrders = (pages: Map<string, Function>) => pages.set(OrdersPage.name, OrdersPage);",
        ],
        culprits: &["CartPage", "OrdersPage"],
        call: "addOrders(addCart(new Map())).has('OrdersPage')",
        expected: "true",
    },
    Fault {
        id: "function-name-unused",
        tool: ViteWithTerser,
        modules: &[
            "class NotFound extends Error {}\nexport const missing = (): Error => new NotFound();",
            "export function statusOf(error?: Error): number {\n  return error?.constructor.name === 'NotFound' ? 404 : 500;\n}",
        ],
        culprits: &["NotFound"],
        call: "statusOf(missing())",
        expected: "404",
    },
    Fault {
        id: "function-name-unused",
        tool: Webpack,
        modules: &["function onSave(): string { return 'saved'; }
function onLoad(): string { return 'loaded'; }
export function dispatch(event: string) {
  return [onSave, onLoad].find((handler) => handler.name === event)?.();
}"],
        culprits: &["onSave"],
        call: "dispatch('onSave')",
        expected: "'saved'",
    },
    Fault {
        id: "function-name-unused",
        tool: Rspack,
        modules: &["class Model {
  table(): string { const { name } = this.constructor; return name.toLowerCase(); }
}
class Invoice extends Model {}
export const invoice = (): Model => new Invoice();"],
        culprits: &["Invoice"],
        call: "invoice().table()",
        expected: "'invoice'",
    },
    Fault {
        id: "function-text-unused",
        tool: Webpack,
        modules: &["export function controller(router: object, store: object) { return [router, store]; }
export const wanted = (target: Function) => /\\((.*?)\\)/.exec(String(target))![1].split(/, ?/);"],
        culprits: &["controller"],
        call: "wanted(controller)",
        expected: "['router', 'store']",
    },
];
