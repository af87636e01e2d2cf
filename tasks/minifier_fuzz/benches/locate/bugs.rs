//! Real miscompilations of published releases, each as functions to plant in a bundle.

pub struct Bundle {
    pub package: &'static str,
    pub file: &'static str,
    /// What starts a function declaration in the bundle's main scope.
    pub anchor: &'static str,
    /// An expression that makes the bundle, as `it`, do some of its own work.
    pub work: &'static str,
}

const ACORN: Bundle = Bundle {
    package: "acorn@8.15.0",
    file: "acorn/dist/acorn.js",
    anchor: "\n  function ",
    work: "it.parse('for (let [a] of b) c(`${a}`, /d/u)', { ecmaVersion: 2022 })",
};
const REACT_SERVER: Bundle = Bundle {
    package: "react-dom@18.3.1",
    file: "react-dom/cjs/react-dom-server-legacy.node.development.js",
    anchor: "\nfunction ",
    work: "it.renderToString(require('react').createElement('p', { id: 'a' }, 'b'))",
};
const BABEL: Bundle = Bundle {
    package: "@babel/parser@7.26.2",
    file: "@babel/parser/lib/index.js",
    anchor: "\nfunction ",
    work: "it.parse('class A<T> { #b = <C /> }', { plugins: ['jsx', 'flow'] }).program",
};
const LODASH: Bundle = Bundle {
    package: "lodash@4.17.21",
    file: "lodash/lodash.js",
    anchor: "\n    function ",
    work: "it.merge(it.groupBy([1.2, 1.4, 2], Math.floor), { a: it.camelCase('b c') })",
};
const REACT_DOM: Bundle = Bundle {
    package: "react-dom@18.3.1",
    file: "react-dom/cjs/react-dom.development.js",
    anchor: "\nfunction ",
    work: "it.flushSync(() => it.version)",
};
const THREE: Bundle = Bundle {
    package: "three@0.160.0",
    file: "three/build/three.cjs",
    anchor: "\nfunction ",
    work: "new it.BoxGeometry(1, 2, 3).rotateX(1).attributes.position.array",
};

pub struct Bug {
    pub name: &'static str,
    pub flags: &'static str,
    pub bundle: Bundle,
    /// Each is planted at a place of its own. The last one is `planted`.
    pub functions: &'static [&'static str],
    /// The functions that the answer must name. It may name none that was not planted.
    pub culprits: &'static [&'static str],
    /// An expression that shows the bug.
    pub call: &'static str,
}

pub const BUGS: &[Bug] = &[
    Bug {
        name: "conversion moved past a mutation",
        flags: "--minifier oxc",
        bundle: THREE,
        functions: &["function planted(bag) { return +bag * (bag.pop(), 2); }"],
        culprits: &["planted"],
        call: "planted([7])",
    },
    Bug {
        name: "mangler: key of a catch pattern captured",
        flags: "--minifier oxc",
        bundle: REACT_DOM,
        functions: &["function planted(key) { try { throw { p: 2 }; } \
            catch ({ [key]: got }) { let key = [got]; return [key, key]; } }"],
        culprits: &["planted"],
        call: "planted('p')",
    },
    Bug {
        name: "callee gains a receiver",
        flags: "--minifier oxc",
        bundle: BABEL,
        functions: &["function planted(lamp) { return (0, lamp?.own)(); }"],
        culprits: &["planted"],
        call: "planted({ lit: 1, own() { return this?.lit; } })",
    },
    Bug {
        name: "redeclared parameter leaves `arguments`",
        flags: "--minifier oxc",
        bundle: LODASH,
        functions: &["function planted(first) { var first = 'changed'; return arguments[0]; }"],
        culprits: &["planted"],
        call: "planted('given')",
    },
    Bug {
        name: "index after an astral character",
        flags: "--minifier oxc",
        bundle: ACORN,
        functions: &["function planted() { return '\\u{1F319}z'.indexOf('z'); }"],
        culprits: &["planted"],
        call: "planted()",
    },
    Bug {
        name: "two functions: effect of a default dropped",
        flags: "--minifier oxc@0.141.0",
        bundle: REACT_SERVER,
        functions: &[
            "function idle(seed = globalThis.ticks++) {}",
            "function planted() { globalThis.ticks = 0; idle(); idle(); return globalThis.ticks; }",
        ],
        culprits: &["idle", "planted"],
        call: "planted()",
    },
    Bug {
        name: "mangler: shadowed name of a function expression",
        flags: "--minifier oxc@0.126.0 --options no-compress",
        bundle: LODASH,
        functions: &["function planted() { var seed = 5; \
            var make = function again() { var again = [seed]; return again; }; return make(); }"],
        culprits: &["again"],
        call: "planted()",
    },
    Bug {
        name: "constant switch loses a fall-through",
        flags: "--minifier swc@1.16.2",
        bundle: THREE,
        functions: &["function planted(n, seen) { switch (7) { case n: seen.push('dynamic'); \
            case 8: seen.push('fell'); break; case 7: seen.push('literal'); } return seen; }"],
        culprits: &["planted"],
        call: "[planted(7, []), planted(0, [])]",
    },
    Bug {
        name: "optional chain swallows a throw",
        flags: "--minifier swc@1.16.2",
        bundle: REACT_DOM,
        functions: &["function planted() { try { return ({ owner: null })?.owner.id; } \
            catch (error) { return error.name; } }"],
        culprits: &["planted"],
        call: "planted()",
    },
    Bug {
        name: "property written by a pattern taken for constant",
        flags: "--minifier swc@1.16.2",
        bundle: BABEL,
        functions: &["function planted() { const box = { size: 1 }; \
            ({ width: box.size } = { width: 8 }); return box.size; }"],
        culprits: &["planted"],
        call: "planted()",
    },
    Bug {
        name: "two functions: helper inlined in a field",
        flags: "--minifier swc@1.16.2",
        bundle: ACORN,
        functions: &[
            "function lazily(get) { return () => get(); }",
            "function planted(serial) { class Ticket { number = ++serial; \
             show = lazily(() => this.number); } \
             return [new Ticket(), new Ticket()].map(it => it.show()); }",
        ],
        culprits: &["lazily", "planted"],
        call: "planted(0)",
    },
    Bug {
        name: "removed default links `arguments`",
        flags: "--minifier swc@1.16.2",
        bundle: LODASH,
        functions: &["function planted(item = void 0) { item = 'changed'; return arguments[0]; }"],
        culprits: &["planted"],
        call: "planted('given')",
    },
    Bug {
        name: "two functions: argument inlined over a for-of",
        flags: "--minifier swc@1.16.1",
        bundle: REACT_SERVER,
        functions: &[
            "function lastOf(size) { for (var size of [8]) break; return size; }",
            "function planted() { return lastOf(3); }",
        ],
        culprits: &["lastOf", "planted"],
        call: "planted()",
    },
    Bug {
        name: "two functions: identity inlined over a spread",
        flags: "--minifier terser@5.14.2",
        bundle: ACORN,
        functions: &[
            "function itself(value) { return value; }",
            "function planted(...all) { const head = itself(...all); return [head]; }",
        ],
        culprits: &["itself", "planted"],
        call: "planted('x', 'y')",
    },
    Bug {
        name: "`finally` reads the scope of `try`",
        flags: "--minifier terser@5.16.3",
        bundle: REACT_SERVER,
        functions: &["function planted(seen) { let state = 'outer'; \
            try { const state = 'inner'; seen.push(state); } finally { seen.push(state); } return seen; }"],
        culprits: &["planted"],
        call: "planted([])",
    },
    Bug {
        name: "call moved into an optional call",
        flags: "--minifier terser@5.16.3",
        bundle: LODASH,
        functions: &["function planted(listener, seen) { const result = seen.push('work'); \
            listener?.(result); return seen; }"],
        culprits: &["planted"],
        call: "planted(null, [])",
    },
    Bug {
        name: "key of a for-of pattern dropped",
        flags: "--minifier terser@5.16.0",
        bundle: ACORN,
        functions: &["function planted(rows, wanted) { const column = wanted.toLowerCase(); \
            for (const { [column]: cell } of rows) return cell; }"],
        culprits: &["planted"],
        call: "planted([{ id: 7 }], 'ID')",
    },
    Bug {
        name: "equal cases joined across another",
        flags: "--minifier terser@5.9.0",
        bundle: REACT_SERVER,
        functions: &[
            "function planted(n, seen) { switch (true) { case n < 0: seen.push('odd'); break; \
            case n < 10: seen.push('small'); break; case n < 100: seen.push('odd'); break; } return seen; }",
        ],
        culprits: &["planted"],
        call: "[planted(5, []), planted(50, [])]",
    },
    Bug {
        name: "delete of an optional chain",
        flags: "--minifier terser@5.9.0",
        bundle: LODASH,
        functions: &["function planted(record) { delete record?.secret; return record; }"],
        culprits: &["planted"],
        call: "planted({ secret: 1, open: 2 })",
    },
    Bug {
        name: "parentheses that end a chain dropped",
        flags: "--minifier terser@5.16.3",
        bundle: BABEL,
        functions: &["function planted(tree) { try { return (tree?.left()).size; } \
            catch (error) { return 'threw'; } }"],
        culprits: &["planted"],
        call: "planted(null)",
    },
];
