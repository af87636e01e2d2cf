//! Each npm package at a pinned release, and how packages are installed and loaded.

use std::net::TcpListener;

use crate::sandbox::{NEGATIVE_ZERO, Outcome, Running, Sandbox, column, in_crate};

const SOUND: &str = "function outer(parameter) {
  const object = { property_: parameter };
  return [object.property_, typeof this];
}
console.log(outer(1 + 2), outer(4));";

/// The release must get `seed` wrong, and a sound script and module right under every option.
fn exercise(minifier: &str, seed: &str) {
    let module = format!("{SOUND} export const result = outer(5);");
    let sandbox = Sandbox::with(&[("a.js", SOUND), ("a.mjs", &module)]);
    sandbox.write("bug.js", std::fs::read(in_crate(&format!("../../seeds/{seed}.js"))).unwrap());
    let found = sandbox.json(&format!("check bug.js --no-shrink --minifier {minifier}"), 1);
    assert_eq!(found["findings"][0]["confirmed"], true);
    let version = minifier.split_once('@').unwrap().1;
    assert!(found["versions"]["minifier"].as_str().unwrap().ends_with(version));

    for flags in [
        "--mangle --invariants",
        "--options safest,keep-names,es2020",
        "--options dce,toplevel,props",
        "--options no-compress",
    ] {
        let summary =
            sandbox.json(&format!("check a.js a.mjs -j1 --minifier {minifier} {flags}"), 0);
        assert_eq!(summary["equivalent"], 2, "{flags}: {summary:#}");
    }

    // Output is only shown for a failure, so this one fails by logging a mangled name.
    sandbox.write(
        "name.js",
        "(() => { function local() {} console.log([local][Date.now() % 1].name, local); })();",
    );
    let check =
        format!("check name.js --no-assumptions --no-shrink --mangle --minifier {minifier}");
    let mangled = sandbox.json(&check, 1);
    assert!(!column(&mangled["findings"], "minified")[0].contains("local"), "{mangled:#}");
    assert_eq!(sandbox.json(&format!("{check} --options keep-names"), 0)["equivalent"], 1);
}

#[test]
#[ignore = "needs Node.js and npm"]
fn oxc() {
    exercise("oxc@0.157.0", "inline-undeclared-into-typeof");
}

#[test]
#[ignore = "needs Node.js and npm"]
fn terser() {
    exercise("terser@5.51.4", "terser-param-destructure-throw");
}

#[test]
#[ignore = "needs Node.js and npm"]
fn swc() {
    exercise("swc@1.16.32", "swc-undefined-default-removed");
}

#[test]
#[ignore = "needs Node.js and npm"]
fn esbuild() {
    exercise("esbuild@0.27.0", "esbuild-label-moved-into-try");
}

#[test]
#[ignore = "needs Node.js and npm"]
fn what_esbuild_refuses_on_purpose_is_assumed_and_its_panic_is_a_crash() {
    let sandbox = Sandbox::with(&[
        ("in/1.js", "var await = 1;"),
        ("in/2.js", "function await() {} await(0);"),
        ("in/3.js", "const a = 0; if (!Date) a = 1;"),
        ("in/4.js", "function f(await) { return await; } class A { static 0n; }"),
        ("in/5.js", "function f() {} function g() {} g(!f() == !f());"),
    ]);
    let summary = sandbox.json("--corpus in --minifier esbuild@0.28.2 --no-shrink -j1", 1);
    let reasons = column(&summary["results"], "reason");
    let kinds: Vec<_> = reasons.iter().filter_map(|reason| reason.split(':').next()).collect();
    let assumed = ["await-is-reserved", "await-is-reserved", "no-const-assignment"];
    assert_eq!(kinds[..3], assumed);
    assert_eq!(kinds[3..], ["rejected-input", "crash"]);
}

#[test]
#[ignore = "needs Node.js and npm"]
fn uglify() {
    exercise("uglify@3.19.3", "block-function-overwrites-var");
}

#[test]
#[ignore = "needs Node.js and npm"]
fn rolldown_bun_and_webpack_pass_a_sound_program_and_fail_on_their_bugs() {
    for (minifier, bug) in [
        ("rolldown@1.6.0 --options vite", "let a = 0; console.log(delete a);"),
        ("bun@1.5.0 --mangle", "console.log('' + /a/mg);"),
        ("webpack@5.114.3 --options webpack", "function f(a) { a = console.log(1); a = a; } f();"),
    ] {
        let sandbox = Sandbox::with(&[("a.mjs", SOUND), ("bug.js", bug)]);
        let line = format!("check a.mjs bug.js -j1 --no-shrink --minifier {minifier}");
        assert_eq!(column(&sandbox.json(&line, 1)["results"], "verdict"), ["equivalent", "failed"]);
    }
}

#[test]
#[ignore = "needs Node.js and npm"]
fn what_a_tool_does_on_purpose_is_assumed() {
    let sandbox = Sandbox::with(&[
        ("host.js", "document;"),
        ("loader.js", "module;"),
        ("using.mjs", "{ using a = { [Symbol.dispose]() {} }; }"),
        ("tag.mjs", "function f() { console.log(1); } var a = /* @__PURE__ */ f``;"),
    ]);
    for (line, reason) in [
        ("host.js --minifier esbuild@0.28.2", "host-globals-exist"),
        ("loader.js --minifier bun@1.5.0", "loader-unseen"),
        ("using.mjs --minifier bun@1.5.0", "fits-target"),
        ("tag.mjs --minifier swc@1.16.32", "truthful-annotations"),
    ] {
        let summary = sandbox.json(&format!("check {line}"), 0);
        assert_eq!(column(&summary["results"], "reason"), [reason]);
    }
}

#[test]
#[ignore = "needs Node.js and npm"]
fn the_checks_that_only_read_accuse_no_sound_output() {
    let sandbox = Sandbox::with(&[
        ("block.js", "{ function f() {} }"),
        ("default.mjs", "export default function () {}"),
        ("twice.js", "console.log(() => { function f() {} function f() {} return f; });"),
        ("unreached.js", "for (;;) { console.log(a); break; let a; }"),
        ("in/proposal.js", "class A { accessor p; }"),
        ("in/plain.js", "console.log('a program that is longer than the other');"),
    ]);
    for (line, count) in [
        ("block.js default.mjs --minifier bun@1.5.0", ("equivalent", 2)),
        ("twice.js --minifier webpack@5.114.3", ("equivalent", 1)),
        ("unreached.js --minifier rolldown@1.6.0", ("assumed", 1)),
        ("in --minifier swc@1.16.32", ("skipped", 1)),
    ] {
        let summary = sandbox.json(&format!("check {line} --invariants --mangle"), 0);
        assert_eq!(summary[count.0], count.1, "{summary:#}");
    }
}

#[test]
#[ignore = "needs Node.js and npm"]
fn rolldowns_bundler_keeps_its_own_helpers_inside_the_output() {
    let sandbox = Sandbox::with(&[("a.mjs", "console.log(((a) => a.length)`</script`);")]);
    let summary = sandbox.json("check a.mjs --minifier rolldown@1.6.0 --options dce", 0);
    assert_eq!(summary["equivalent"], 1);
}

#[test]
#[ignore = "needs Node.js and npm"]
fn oxc_is_not_blamed_when_rolldown_takes_a_module_for_commonjs() {
    let source = "if (typeof module == 'object') module.exports = 0; console.log(1);";
    let sandbox = Sandbox::with(&[("a.mjs", source)]);
    // No difference shows, and a file that looks for a missing host does not count as a pass.
    let summary = sandbox.json("check a.mjs --minifier rolldown@1.6.0 --options dce", 3);
    assert_eq!([&summary["failed"], &summary["skipped"]], [0, 1]);
}

#[test]
#[ignore = "needs Node.js and npm"]
fn how_rolldowns_bundler_spells_a_value_is_no_captured_name() {
    let sandbox = Sandbox::with(&[("a.mjs", "function f() { return Infinity; } console.log(f);")]);
    let line = "check a.mjs --minifier rolldown@1.6.0 --options dce --mangle --invariants";
    assert_eq!(sandbox.json(line, 0)["equivalent"], 1);
}

#[test]
fn a_command_may_take_files_and_only_modules() {
    let sandbox = Sandbox::with(&[
        ("a.mjs", NEGATIVE_ZERO),
        ("b.mjs", SOUND),
        ("c.js", SOUND),
        ("build.sh", "sed s/-0/0/ \"$1\" > \"$2\""),
    ]);
    let line = "check a.mjs b.mjs c.js --no-shrink --modules-only --minifier 'cmd:sh build.sh {input} {output}'";
    assert_eq!(
        column(&sandbox.json(line, 1)["results"], "verdict"),
        ["failed", "equivalent", "skipped"]
    );
    sandbox
        .run("check b.mjs --options next --minifier oxc")
        .assert_error(2, "is for --minifier swc");
}

#[test]
#[ignore = "needs Node.js and npm"]
fn native_options_reach_the_package() {
    let sandbox = Sandbox::with(&[("a.js", "console.log(1);")]);
    let check = |options| {
        sandbox.run(&format!("check a.js --minifier terser@5.51.4 --minifier-options '{options}'"))
    };
    // The input is run without its call of `console`, so this passes only if the output lacks it too.
    assert!(check(r#"{"compress": {"drop_console": true}}"#).text(0).contains("equivalent a.js"));
    check(r#"{"compres": {}}"#).assert_error(2, "`compres` is not a supported option");
}

#[test]
#[ignore = "needs Node.js"]
fn a_minifier_that_obeys_an_option_wrongly_is_caught() {
    // It also drops the argument of a pure call, and the operator before a defined name.
    let build = "exports.minify = (code) => ({ code: code.replace(/console.info.*|!/g, '').replace('FLAG', 1) });";
    let sandbox = Sandbox::with(&[
        ("build/package.json", r#"{"main": "lib.js"}"#),
        ("build/lib.js", build),
        ("in/1.js", "console.info(console.log(1));"),
        ("in/2.js", "console.log(!FLAG);"),
        ("in/3.js", "console.info(1);\nconsole.log(FLAG);"),
        ("in/4.js", r"var F\u004cAG = 2; console.log(FLAG);"),
    ]);
    let options = r#"{"compress": {"pure_funcs": ["console.info"], "global_defs": {"FLAG": 1}}}"#;
    let line = format!(
        "--corpus in --minifier terser@./build --minifier-options '{options}' --no-shrink -j1"
    );
    let verdicts = ["failed", "failed", "equivalent", "assumed"];
    assert_eq!(column(&sandbox.json(&line, 1)["results"], "verdict"), verdicts);
}

#[test]
#[ignore = "needs Node.js"]
fn the_latest_release_is_read_from_the_list_that_npm_12_gives() {
    let npm = "#!/bin/sh\n[ $1 = view ] && echo '[\"0.1.2\"]' || { echo 'npm error code E404' >&2; exit 1; }";
    let sandbox = Sandbox::with(&[("a.js", "1"), ("bin/npm", npm)]);
    Outcome::of(sandbox.program("chmod").args(["+x", "bin/npm"])).text(0);
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    let mut check = sandbox.command("check a.js --minifier terser");
    check.env("PATH", path).env("MINIFIER_FUZZ_CACHE", "cache");
    Outcome::of(&mut check).assert_error(2, "npm has no terser@0.1.2");
}

#[test]
#[ignore = "needs Node.js"]
fn a_local_build_is_loaded_and_restarted() {
    let build = "exports.minify = (code) => {
      if (code.includes('aborts')) process.abort();
      while (code.includes('hangs'));
      if (code.includes('throws')) null.x;
      console.log('noise');
      return { code: code.replace('-0', '0') };
    };";
    let sandbox = Sandbox::with(&[
        ("my build/package.json", r#"{"main": "lib.js"}"#),
        ("my build/lib.js", build),
        ("in/1.js", "'aborts'"),
        ("in/2.js", "'hangs'"),
        ("in/3.js", "'throws'"),
        ("in/4.js", NEGATIVE_ZERO),
        ("in/5.js", "'works'"),
    ]);
    let line = "--corpus in --minifier 'terser@./my build' --timeout-ms 3000 --no-shrink -j1";
    let summary = sandbox.json(line, 1);
    let reasons = column(&summary["results"], "reason");
    let kinds: Vec<_> = reasons.iter().filter_map(|reason| reason.split(':').next()).collect();
    assert_eq!(kinds, ["crash", "hang", "crash", "wrong-value", ""]);
    sandbox.run("check in/5.js --minifier terser@./in").assert_error(2, "Build the package first");
}

#[test]
#[ignore = "needs Node.js and npm"]
fn overlapping_installs_leave_one_verified_copy() {
    let sandbox = Sandbox::with(&[("a.js", "1")]);
    let check = || {
        let mut command = sandbox.command("check a.js --minifier uglify@3.19.3");
        Running::spawn(command.env("MINIFIER_FUZZ_CACHE", "the cache"))
    };
    for running in [check(), check()] {
        running.finish().text(0);
    }
    assert_eq!(sandbox.list("the cache", ""), ["uglify-js@3.19.3"]);

    let manifest = "the cache/uglify-js@3.19.3/node_modules/uglify-js/package.json";
    sandbox.write(manifest, sandbox.read(manifest).replace("3.19.3", "3.19.2"));
    check().finish().assert_error(2, "it loads version 3.19.2");
}

#[test]
#[ignore = "needs Node.js and npm"]
fn a_release_that_cannot_be_had_says_what_to_do() {
    let sandbox = Sandbox::with(&[("a.js", "1")]);
    sandbox
        .run("check a.js --minifier uglify@3.999.0")
        .assert_error(2, "npm view uglify-js versions");
    sandbox.run("check a.js --minifier terser@5").assert_error(2, "'5' is no version");

    // A registry that hangs up on every request.
    let registry = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", registry.local_addr().unwrap());
    std::thread::spawn(move || registry.incoming().for_each(drop));
    let mut offline = sandbox.command("check a.js --minifier uglify@3.19.3");
    offline.env("npm_config_registry", address).env("npm_config_noproxy", "127.0.0.1");
    offline.env("npm_config_cache", sandbox.path("npm")).env("MINIFIER_FUZZ_CACHE", "cache");
    Outcome::of(&mut offline).assert_error(3, "check the network");
    assert_eq!(sandbox.list("cache", ""), [""; 0]);
}

#[test]
#[ignore = "needs Node.js"]
fn a_release_that_does_not_load_is_not_kept() {
    // Installs as npm does on too old a Node: without the native part.
    let npm = r#"#!/bin/sh
      mkdir -p "$4/node_modules/oxc-minify" && cd "$4/node_modules/oxc-minify"
      echo '{"version": "0.1.0", "engines": {"node": ">=99.1.0"}}' > package.json
      echo 'throw new Error("Cannot find native binding")' > index.js"#;
    let sandbox = Sandbox::with(&[("a.js", "1"), ("bin/npm", npm)]);
    Outcome::of(sandbox.program("chmod").args(["+x", "bin/npm"])).text(0);
    let path = format!("{}:{}", sandbox.path("bin").display(), std::env::var("PATH").unwrap());
    let mut check = sandbox.command("check a.js --minifier oxc@0.1.0");
    check.env("PATH", path).env("MINIFIER_FUZZ_CACHE", "the cache");
    let cause = "(Cannot find native binding), so it was not kept: it needs Node.js >=99.1.0";
    Outcome::of(&mut check).assert_error(2, cause);
    assert_eq!(sandbox.list("the cache", ""), [""; 0]);
}

#[test]
#[ignore = "needs Node.js and npm"]
fn the_users_npm_settings_do_not_get_in_the_way() {
    let sandbox = Sandbox::with(&[("a.js", "1")]);
    let check = |minifier: &str| {
        let mut command = sandbox.command(&format!("check a.js --minifier {minifier}"));
        command.env("npm_config_json", "true").env("npm_config_global", "true");
        Outcome::of(command.env("npm_config_color", "always").env("MINIFIER_FUZZ_CACHE", "cache"))
    };
    check("uglify@latest").text(0);
    check("uglify@3.999.0").assert_error(2, "npm view uglify-js versions");
}
