//! `mark`, `list` and `show`.

use crate::sandbox::{Sandbox, column};

const BUILD: &str = "--minifier 'cmd:sed s/-0/0/;s/1n/1/' --engine quickjs";

fn two_findings() -> (Sandbox, [String; 2]) {
    let sandbox = Sandbox::with(&[("a.js", "console.log(-0);"), ("b.js", "console.log(1n);")]);
    sandbox.json(&format!("check a.js b.js {BUILD}"), 1);
    let ids = sandbox.list("findings", "cmd-").try_into().unwrap();
    (sandbox, ids)
}

#[test]
fn mark_takes_several_ids_a_prefix_or_all() {
    let (sandbox, [first, second]) = two_findings();
    let statuses = || column(&sandbox.json("list", 0)["findings"], "status").join(" ");
    for names in [&format!("{first} findings/{second}"), "cmd-", "--all"] {
        sandbox.json(&format!("mark {names} accepted"), 0);
        assert_eq!(statuses(), "accepted accepted");
        sandbox.json("mark --all new", 0);
    }
    for (line, cause) in [
        (&*format!("{first} missing accepted"), "missing is no finding"),
        (&format!("{first} acepted"), "new, reported, accepted"),
        (&first, "give a status"),
        ("accepted", "or give --all"),
        ("cmd- --title Both", "one finding at a time"),
        (&format!("cmd- --duplicate-of {first}"), "name each"),
        (&format!("{first} --link javascript:0"), "https://"),
    ] {
        sandbox.run(&format!("mark {line}")).assert_error(2, cause);
    }
    assert_eq!(statuses(), "new new");
    sandbox.run("show cmd-").assert_error(2, "2 ids start with cmd-");
    let shown = sandbox.run(&format!("show {}", &first[..first.len() - 1])).text(0);
    assert_eq!(shown, sandbox.read(&format!("findings/{first}/issue.md")));
}

#[test]
fn a_withdrawn_finding_stays_known_and_a_duplicate_hands_on_its_link() {
    let (sandbox, [first, second]) = two_findings();
    let link = "https://example.com/1";
    assert_eq!(sandbox.json(&format!("mark {second} --link {link}"), 0)["status"], "new");
    assert_eq!(sandbox.json(&format!("mark {second} --duplicate-of {first}"), 0)["link"], link);
    sandbox.json(&format!("mark {first} --withdraw 'It is documented'"), 0);
    sandbox.json(&format!("check a.js b.js {BUILD}"), 0);
    sandbox.json("mark --all accepted", 0);
    assert!(sandbox.run("list").text(0).contains(" withdrawn "));
    let issue = sandbox.run(&format!("show {first}")).text(0);
    assert!(issue.contains("It is documented") && issue.contains(link), "{issue}");
    assert!(sandbox.json(&format!("mark {first} new"), 0)["withdrawn"].is_null());
}

#[test]
fn a_models_words_are_declared_until_they_are_all_replaced() {
    let (sandbox, [id, _]) = two_findings();
    let is_declared_after = |flags: &str| {
        sandbox.json(&format!("mark {id} {flags}"), 0);
        sandbox.read(&format!("findings/{id}/issue.md")).contains("model-labelled")
    };
    assert!(is_declared_after("--title A --cause B --model-labelled"));
    assert!(is_declared_after("--title C"));
    assert!(!is_declared_after("--title D --cause E"));
}

#[test]
fn a_title_stays_text_and_unknown_fields_stay() {
    let (sandbox, [id, _]) = two_findings();
    let file = format!("findings/{id}/finding.json");
    let mut record = sandbox.read_json(&file);
    (record["later"], record["case"]["options"]["later"]) = (1.into(), 2.into());
    sandbox.write(&file, record.to_string());
    sandbox.json(
        &format!("mark {id} accepted --title '<img src=x>\n# `a < b`' --cause '<script>'"),
        0,
    );
    let record = sandbox.read_json(&file);
    assert_eq!([&record["later"], &record["case"]["options"]["later"]], [1, 2]);
    assert_eq!(sandbox.run("list").text(0).lines().count(), 2);
    sandbox.json("report", 0);
    for view in [&format!("findings/{id}/issue.md"), "findings/report.md"] {
        let text = sandbox.read(view);
        assert!(text.contains(r"\<img src=x> # `a < b`"), "{text}");
        assert!(
            !["<img", "<script"].iter().any(|tag| text.replace(r"\<", "").contains(tag)),
            "{text}"
        );
    }
}

#[test]
fn a_folder_that_cannot_be_read_is_not_taken_for_an_empty_one() {
    // Unlike a lack of permission, a loop stops root too.
    let sandbox = Sandbox::new();
    std::os::unix::fs::symlink("findings", sandbox.path("findings")).unwrap();
    for line in ["list", "report", "show cmd-"] {
        sandbox.run(line).assert_error(2, "symbolic links");
    }
}
