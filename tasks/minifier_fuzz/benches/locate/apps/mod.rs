//! Generated Vite, webpack and Rspack applications in TypeScript, each with one fault.

mod faults;

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;
use serde_json::{Value, json};

use self::faults::{FAULTS, Fault, Tool};

const MAX_TEST_RUNS: u64 = 45;
const MODULES_PER_FEATURE: usize = 8;
const DEPENDENCIES: &str =
    "acorn@8.15.0 marked@15.0.12 preact@10.27.2 preact-render-to-string@6.6.3";
/// Each is a lazy chunk: its imports, and a use of them.
const FEATURES: &[(&str, &str, &str)] = &[
    ("editor", "import { parse } from 'acorn';", "parse('a = 1', { ecmaVersion: 2022 }).end"),
    ("help", "import { marked } from 'marked';", "marked('# a')"),
    (
        "view",
        "import { h } from 'preact';\nimport { render } from 'preact-render-to-string';",
        "render(h('p', null))",
    ),
    ("orders", "", "0"),
];
/// Sound code. `N` is a number of its own.
const FILLERS: &[&str] = &[
    "export function totalN(prices: number[] = [N]): number {\n  return prices.reduce((sum, it) => sum + it, N);\n}",
    "interface RowN {\n  id: number;\n}\n\nexport const labelN = (row: RowN = { id: N }): string => `row ${row.id}`;",
    "class StoreN<T> {\n  private items: T[] = [];\n  add(item: T): number {\n    return this.items.push(item);\n  }\n}\nexport const fillN = () => new StoreN<number>().add(N);",
    "enum LevelN { Low, High }\nexport function levelN(size: number = N): LevelN {\n  return size > 9 ? LevelN.High : LevelN.Low;\n}",
];

impl Tool {
    /// Its command, and the packages that it needs.
    fn bundler(self) -> (&'static str, &'static str) {
        match self {
            Self::Vite | Self::ViteWithTerser => {
                ("vite", "vite@8.4.6 rolldown@1.6.0 terser@5.51.4")
            }
            Self::Rspack => ("rspack", "@rspack/core@2.3.7 @rspack/cli@2.3.7"),
            _ => (
                "webpack",
                "webpack@5.114.3 webpack-cli@6.0.1 ts-loader@9.5.4 typescript@5.9.3 \
                 terser-webpack-plugin@5.6.1 terser@5.51.4",
            ),
        }
    }

    /// Its configuration, with `pasted` after its own fields.
    fn config(self, pasted: &str) -> String {
        let common = "mode: 'production', target: 'node', entry: './src/main.ts', resolve: { extensions: ['.ts', '...'] }";
        let vite = |minify: &str| {
            format!(
                "import {{ mergeConfig }} from 'vite';\nexport default mergeConfig({{ build: {{ minify: '{minify}', modulePreload: false, \
                 rolldownOptions: {{ input: 'src/main.ts', output: {{ entryFileNames: 'main.js' }} }} }} }}, {{ {pasted} }});"
            )
        };
        let webpack = |own: &str| {
            format!(
                "const TerserPlugin = require('terser-webpack-plugin');\nmodule.exports = {{ {common}, {own} module: {{ rules: \
                 [{{ test: /\\.ts$/, loader: 'ts-loader', options: {{ transpileOnly: true }} }}] }},\n{pasted} }};"
            )
        };
        match self {
            Self::Vite => vite("oxc"),
            Self::ViteWithTerser => vite("terser"),
            Self::Webpack => webpack(""),
            Self::WebpackWithTerser => {
                webpack("optimization: { minimizer: [new TerserPlugin()] },")
            }
            Self::Rspack => format!(
                "const {{ rspack }} = require('@rspack/core');\nmodule.exports = {{ {common}, module: {{ rules: [{{ test: /\\.ts$/, loader: 'builtin:swc-loader', \
                 options: {{ jsc: {{ target: 'es2022', parser: {{ syntax: 'typescript' }} }} }} }}] }},\n{pasted} }};"
            ),
        }
    }
}

fn shell(folder: &Path, command: &str) -> Output {
    Command::new("sh").args(["-c", command]).current_dir(folder).output().unwrap()
}

fn write(folder: &Path, name: &str, text: &str) {
    fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
    fs::write(folder.join(name), text).unwrap();
}

/// Writes the application, and returns the files that hold the fault.
fn generate(folder: &Path, number: usize, fault: &Fault) -> Vec<String> {
    let mut rng = Pcg64Mcg::seed_from_u64(number as u64);
    let (mut planted, mut serial, mut loads) = (Vec::new(), 0, Vec::new());
    let modules = Vec::from_iter(0..MODULES_PER_FEATURE);
    for (at, (feature, imports, work)) in FEATURES.iter().enumerate() {
        let (mut index, chosen) = (format!("{imports}\n"), *modules.choose(&mut rng).unwrap());
        for module in 0..MODULES_PER_FEATURE {
            let mut parts = Vec::from_iter((0..3).map(|_| {
                serial += 1;
                FILLERS.choose(&mut rng).unwrap().replace('N', &serial.to_string())
            }));
            let file = format!("src/{feature}/part{module}.ts");
            if let Some(code) =
                fault.modules.get((at + number) % FEATURES.len()).filter(|_| module == chosen)
            {
                parts.insert(2, (*code).to_owned());
                planted.push(file.clone());
            }
            write(folder, &file, &(parts.join("\n\n") + "\n"));
            index += &format!("export * from './part{module}';\n");
        }
        write(
            folder,
            &format!("src/{feature}/index.ts"),
            &format!("{index}export const {feature} = () => {work};\n"),
        );
        loads.push(format!("import('./{feature}')"));
    }
    let main = format!(
        "(globalThis as any).features = Promise.all([{}]);\nexport {{}};\n",
        loads.join(", ")
    );
    write(folder, "src/main.ts", &main);
    let Fault { call, expected, .. } = fault;
    let test = format!(
        "import {{ deepEqual }} from 'node:assert/strict';\nimport './dist/main.js';\n\
         for (const feature of await features) Object.assign(globalThis, feature);\n\
         deepEqual([editor(), help(), view()], [5, '<h1>a</h1>\\n', '<p></p>']);\ndeepEqual({call}, {expected});\n"
    );
    write(folder, "test.mjs", &test);
    planted
}

/// Whether it has the right function, and whether its workaround holds when it is pasted.
fn measure(number: usize, fault: &Fault, root: &Path) -> [bool; 3] {
    let (bundler, packages) = fault.tool.bundler();
    let folder = &root.join(bundler);
    let kind = if bundler == "vite" { "module" } else { "commonjs" };
    let manifest = json!({"type": kind, "scripts": {"build": format!("{bundler} build")}});
    write(folder, "package.json", &manifest.to_string());
    // It ends the search for the root of the project.
    fs::create_dir_all(folder.join(".git")).unwrap();
    if !folder.join("node_modules").exists() {
        let install =
            format!("npm install --no-save --ignore-scripts --no-audit {packages} {DEPENDENCIES}");
        assert!(shell(folder, &install).status.success());
    }
    shell(folder, "rm -rf dist findings src");
    let options = json!({"target": "es2022", "module": "esnext", "moduleResolution": "bundler"});
    write(folder, "tsconfig.json", &json!({"compilerOptions": options}).to_string());
    let config = format!("{bundler}.config.js");
    write(folder, &config, &fault.tool.config(""));
    let planted = generate(folder, number, fault);

    let mut locate = Command::new(env!("CARGO_BIN_EXE_minifier_fuzz"));
    let output = locate
        .args(["locate", "--test", "node test.mjs", "--json"])
        .current_dir(folder)
        .output()
        .unwrap();
    let answer = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| {
        eprintln!("{}", String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or_default());
        Value::Null
    });
    let is_at_its_line = |it: &Value| {
        let (file, name) = (it["file"].as_str().unwrap(), it["name"].as_str().unwrap());
        let line = fs::read_to_string(folder.join(file)).unwrap_or_default();
        let line = line.lines().nth(it["line"].as_u64().unwrap() as usize - 1).unwrap_or_default();
        fault.culprits.contains(&name) && line.contains(name)
    };
    let is_right = super::culprits(&answer)
        .all(|it| planted.iter().any(|file| it["file"] == **file))
        && super::culprits(&answer).any(is_at_its_line);
    let workaround = &answer["workaround"];
    let holds = workaround["text"].as_str().is_some_and(|text| {
        write(folder, &config, &fault.tool.config(text));
        shell(folder, "npm run build && node test.mjs").status.success()
    });
    let [before, after] =
        ["bytes_before", "bytes_after"].map(|it| workaround[it].as_f64().unwrap_or(1.0));
    let (runs, first) = (answer["test_runs"].as_u64().unwrap_or_default(), &answer["culprits"][0]);
    let shows = answer["complete"] != true || first.is_object();
    println!(
        "| app{number} | {} | {:?} | {runs} | {} | {is_right} | {} | {} | {holds} | {:+.1}% | {} |",
        fault.id,
        fault.tool,
        if shows { super::names(&answer).join(", ") } else { "(the build passes)".to_owned() },
        answer["bundler_passes"],
        first["switch"].as_str().unwrap_or_default(),
        100.0 * (after / before - 1.0),
        first["finding"].as_str().unwrap_or_default(),
    );
    [is_right, holds, (1..=MAX_TEST_RUNS).contains(&runs)]
}

pub fn measure_all(root: &Path, is_wanted: impl Fn(&str) -> bool) {
    let is_picked =
        |(number, _): &(usize, _)| is_wanted("apps") || is_wanted(&format!("app{number}"));
    let picked = Vec::from_iter(FAULTS.iter().enumerate().filter(is_picked));
    if picked.is_empty() {
        return;
    }
    println!(
        "| | Fault | Build | Test runs | Named | Right | Passes | Switch | Workaround | Cost | Finding |"
    );
    println!("|---|---|---|--:|---|---|---|---|---|--:|---|");
    let results =
        Vec::from_iter(picked.into_iter().map(|(number, fault)| measure(number, fault, root)));
    let [right, cured, quick] = [0, 1, 2].map(|at| results.iter().filter(|it| it[at]).count());
    println!(
        "\nOf {}: {right} right, {cured} with a workaround, {quick} within {MAX_TEST_RUNS} test runs\n",
        results.len()
    );
}
