//! Generated programs that oxc gets right, to hide a bug among or to fill a large file with.

use crate::tool::Folder;

/// Each keeps its names and exceptions to itself.
pub fn sound_programs(count: usize) -> Vec<String> {
    let folder = Folder::new();
    folder.run(&format!("generate --seeds 0..{} --out .", 3 * count));
    let mut hosts = Vec::new();
    for name in (0..3 * count).map(|seed| format!("{seed}.js")) {
        let Some(source) = folder.read(&name).filter(|it| !it.contains("globalThis")) else {
            continue;
        };
        let host = format!("try {{ (function () {{\n{source}\n}})(); }} catch {{}}\n");
        folder.write(&name, &host);
        hosts.push((name, host));
    }
    let names = hosts.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(" ");
    let checks = ["", "--invariants"]
        .map(|flag| folder.run(&format!("check --mangle --no-shrink {flag} {names}")));
    let is_sound =
        |at: usize| checks.iter().all(|it| it.list("results")[at]["verdict"] == "equivalent");
    let sound = hosts.into_iter().enumerate().filter(|(at, _)| is_sound(*at));
    sound.map(|(_, (_, host))| host).take(count).collect()
}

pub fn filler(hosts: &[String], bytes: usize) -> String {
    let mut text = String::new();
    for host in hosts.iter().cycle() {
        if text.len() >= bytes {
            break;
        }
        text += host;
    }
    text
}
