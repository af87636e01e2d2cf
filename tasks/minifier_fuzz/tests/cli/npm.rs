//! An application developer's way in: the npm tarballs, on a Vite project with three faults.

use serde_json::{Value, json};

use crate::sandbox::{BINARY, Outcome, Sandbox, column, in_crate};

#[test]
#[ignore = "needs Node.js and npm"]
fn the_installed_tarballs_lead_from_a_broken_vite_build_to_its_source() {
    let (sandbox, tarballs) = (Sandbox::new(), Sandbox::new());
    let shell = |line: &str| {
        let mut command = sandbox.program("sh");
        command.args(["-c", line]).env("PACK", in_crate("../../scripts/npm-pack"));
        Outcome::of(command.env("BINARY", BINARY).env("TARBALLS", tarballs.path("")))
    };
    sandbox.copy("tests/vite-app", ".");
    shell(
        r#""$PACK" "$TARBALLS" "$(node -p 'process.platform + "-" + process.arch')=$BINARY" &&
        npm install --ignore-scripts --no-audit --prefer-offline "$TARBALLS"/*.tgz"#,
    )
    .text(0);

    let answer = shell("npx --no -- minifier-fuzz locate --test 'node test.js' --json").json(1);
    let place = |it: &Value| json!([it["name"], it["file"], it["line"]]);
    let culprits = answer["culprits"].as_array().unwrap();
    assert_eq!(
        Value::from_iter(culprits.iter().map(place)),
        json!([
            ["logIn", "src/lib/account.ts", 3],
            ["(top level)", "src/lib/session.ts", 3],
            ["serveNext", "src/lib/queue.ts", 5],
            ["CartPage", "src/pages/cart.ts", 3],
            ["OrdersPage", "src/pages/orders.ts", 3],
        ])
    );
    assert!(culprits[0]["finding"].is_string() && culprits[1]["after"] == "", "{answer:#}");
    assert!(culprits[2]["after"].as_str().unwrap().starts_with("function "), "{answer:#}");
    assert_eq!(column(&culprits[3]["name_read_at"], "source"), ["  pages.set(page.name, page);"]);
    assert_eq!(
        [&answer["bundler"], &answer["bundler_passes"]],
        [&json!("Vite 8.4.6"), &json!(["treeshake"])]
    );
    assert!(!sandbox.path("dist").exists());

    let pasted = answer["workaround"]["text"].as_str().unwrap();
    let config = sandbox.read("vite.config.ts");
    sandbox.write("own.config.ts", &config);
    let merged = "import { mergeConfig } from 'vite'; import own from './own.config.ts';";
    sandbox.write(
        "vite.config.ts",
        format!("{merged} export default mergeConfig(own, {{ {pasted} }});"),
    );
    shell("npm run build && npm test").text(0);

    sandbox.write("vite.config.ts", config);
    let checked = shell("npx --no -- minifier-fuzz check src/lib/queue.ts --no-shrink");
    assert!(checked.stderr.contains("rolldown 1.6.0 (oxc 0.164.0) in Vite 8.4.6"), "{checked:?}");
    assert!(checked.text(1).starts_with("failed     src/lib/queue.ts"));
}
