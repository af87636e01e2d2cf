//! Minifiers that misbehave, processes that are killed, and disks that fill up.

use serde_json::Value;

use crate::sandbox::{BINARY, NEGATIVE_ZERO, Outcome, PLANTED, Running, Sandbox};
use crate::sandbox::{column, results_of, signal, wait_until};

/// Leaves programs alone, but for those that name a fault.
const FAULTY: &str = r#"source=$(cat)
case $source in
  *aborts*) kill -ABRT $$ ;;
  *wrapped*) sh -c 'kill -SEGV $$'; exit $? ;;
  *hangs*) exec sleep 600 ;;
  *lingers*) exec sleep 600 >&- ;;
  *floods*) exec yes ;;
  *garbage*) printf '\377\000 ) (' ;;
  *refuses*) echo no >&2; exit 1 ;;
  *) printf %s "$source" ;;
esac"#;

#[test]
fn each_fault_of_a_minifier_is_a_finding_for_that_case_alone() {
    let sandbox = Sandbox::with(&[("faulty.sh", FAULTY)]);
    let expected = [
        ("aborts", "crash: killed by signal 6"),
        ("floods", "crash: floods its output"),
        ("garbage", "invalid-output"),
        ("hangs", "hang"),
        ("lingers", "hang"),
        ("refuses", "rejected-input"),
        ("works", ""),
        ("wrapped", "crash: exit status 139"),
    ];
    for (fault, _) in expected {
        sandbox.write(&format!("in/{fault}.js"), format!("console.log('{fault}');"));
    }
    let flags = "--minifier 'cmd:sh faulty.sh' --timeout-ms 300 --no-shrink --jobs 2";
    let summary = sandbox.json(&format!("--corpus in {flags}"), 1);
    assert_eq!((&summary["failed"], &summary["equivalent"]), (&7.into(), &1.into()));
    for (reason, (fault, start)) in column(&summary["results"], "reason").iter().zip(expected) {
        assert!(reason.starts_with(start), "{fault}: {reason}");
    }
}

#[test]
fn a_crash_is_reduced_to_what_causes_it() {
    let program = "function f(a) { return a + 1; }\nconsole.log(f(1), aborts, f(2));";
    let sandbox = Sandbox::with(&[("faulty.sh", FAULTY), ("a.js", program)]);
    let reduced = sandbox.run("reduce a.js --minifier 'cmd:sh faulty.sh'").text(1);
    assert!(reduced.contains("aborts") && reduced.len() < 25, "{reduced}");
}

/// The planted minifier, which waits at the third case for as long as the file `hold` exists.
const HELD: &str = r#"source=$(cat)
case $source in *unused*) touch judged ;; esac
case $source in *third*) touch waiting; while [ -e hold ]; do sleep 0.05; done ;; esac
case $source in *second*) [ ! -e hold ] || sleep 1.2 ;; esac
printf %s "$source" | sed s/-0/0/"#;
const HELD_CAMPAIGN: &str = "--corpus in --minifier 'cmd:sh held.sh' --jobs 1 --timeout-ms 600000";

/// A campaign that has found a bug and passed a checkpoint, and what it gives when left alone.
fn held_campaign(last: &str) -> (Sandbox, Running, Value) {
    let sandbox = Sandbox::with(&[
        ("held.sh", HELD),
        ("in/1.js", NEGATIVE_ZERO),
        ("in/2.js", "'second'"),
        ("in/3.js", "'third'"),
        ("in/4.js", last),
    ]);
    let undisturbed = results_of(sandbox.json(&format!("{HELD_CAMPAIGN} --out whole"), 1));
    std::fs::remove_file(sandbox.path("waiting")).unwrap();
    sandbox.write("hold", "");
    let running = sandbox.start(HELD_CAMPAIGN);
    let done = |state: String| sandbox.read_json(&state)["done"].as_u64();
    wait_until(|| sandbox.path("waiting").exists());
    wait_until(|| sandbox.state_file("findings").and_then(done) > Some(0));
    (sandbox, running, undisturbed)
}

#[test]
fn resuming_after_a_kill_loses_nothing_and_counts_nothing_twice() {
    let (sandbox, running, undisturbed) = held_campaign("console.log(-0);");
    #[cfg(target_os = "linux")]
    let workers = workers::of(running.id());
    drop(running);
    #[cfg(target_os = "linux")]
    {
        assert!(workers.len() >= 2, "{workers:?}");
        wait_until(|| workers.iter().all(|worker| workers::parent(*worker).is_none()));
    }
    assert_eq!(sandbox.list("findings", "cmd-").len(), 1);
    sandbox.run("merge findings --out merged").assert_error(2, "finish it with --resume");

    std::fs::remove_file(sandbox.path("hold")).unwrap();
    std::fs::remove_file(sandbox.path("judged")).unwrap();
    assert_eq!(results_of(sandbox.json(&format!("{HELD_CAMPAIGN} --resume"), 1)), undisturbed);
    assert!(!sandbox.path("judged").exists(), "the first case was judged again");
}

#[test]
fn an_interrupted_check_is_inconclusive() {
    let sandbox =
        Sandbox::with(&[("held.sh", HELD), ("hold", ""), ("a.js", "'third'"), ("b.js", "2")]);
    let running =
        sandbox.start("check a.js b.js --minifier 'cmd:sh held.sh' --jobs 1 --timeout-ms 600000");
    wait_until(|| sandbox.path("waiting").exists());
    signal(running.id(), libc::SIGINT);
    std::thread::sleep(std::time::Duration::from_millis(300));
    std::fs::remove_file(sandbox.path("hold")).unwrap();
    running.finish().text(3);
}

#[test]
fn a_command_that_varies_is_nondeterministic() {
    let varying = "if [ -e odd ]; then rm odd; cat; else touch odd; sed s/-0/0/; fi";
    let sandbox = Sandbox::with(&[("vary.sh", varying), ("a.js", NEGATIVE_ZERO), ("odd", "")]);
    let summary = sandbox.json("check a.js --minifier 'cmd:sh vary.sh'", 1);
    assert_eq!(column(&summary["findings"], "kind"), ["nondeterminism"]);
}

#[test]
fn a_finding_is_stored_again_once_its_damaged_record_is_removed() {
    let sandbox = Sandbox::with(&[("a.js", NEGATIVE_ZERO)]);
    let check = format!("check a.js {PLANTED}");
    let first = results_of(sandbox.json(&check, 1));
    let record = format!("findings/{}/finding.json", column(&first["findings"], "id")[0]);
    sandbox.write(&record, "{");
    sandbox.run(&check).assert_error(2, "restore or remove it");
    std::fs::remove_file(sandbox.path(&record)).unwrap();
    assert_eq!(results_of(sandbox.json(&check, 1)), first);
}

#[test]
fn an_interrupt_keeps_what_was_found() {
    let sandbox = Sandbox::new();
    let running = sandbox.start("--mangle --time 1h --jobs 1 --batch-size 8");
    wait_until(|| !sandbox.list("findings", "oxc-").is_empty());
    signal(running.id(), libc::SIGINT);
    let summary = running.finish().text(1);
    assert!(summary.contains("Stopped early"), "{summary}");
    let state = sandbox.read_json(&sandbox.state_file("findings").unwrap());
    let counted: Vec<String> = state["findings"].as_object().unwrap().keys().cloned().collect();
    assert_eq!(counted, sandbox.list("findings", "oxc-"));
}

#[test]
fn a_campaign_goes_on_after_its_finding_is_deleted() {
    let (sandbox, running, _) = held_campaign("");
    drop(running);
    let id = &sandbox.list("findings", "cmd-")[0];
    std::fs::remove_dir_all(sandbox.path(&format!("findings/{id}"))).unwrap();
    std::fs::remove_file(sandbox.path("hold")).unwrap();
    assert_eq!(sandbox.json(&format!("{HELD_CAMPAIGN} --resume"), 0)["cases"], 4);
}

#[test]
fn a_truncated_state_file_is_named_and_costs_no_finding() {
    let sandbox = Sandbox::with(&[("in/a.js", NEGATIVE_ZERO)]);
    let campaign = format!("--corpus in {PLANTED}");
    let first = results_of(sandbox.json(&campaign, 1));
    let state = sandbox.state_file("findings").unwrap();
    sandbox.write(&state, &sandbox.read(&state)[..200]);
    sandbox.run(&format!("{campaign} --resume")).assert_error(2, &format!("{state} is damaged"));
    assert_eq!(sandbox.json(&format!("replay {PLANTED}"), 1)["failed"], 1);
    assert_eq!(results_of(sandbox.json(&campaign, 1)), first);
}

#[test]
fn a_failed_write_stops_the_run_and_leaves_the_store_whole() {
    let large = format!("/*{}*/ console.log([-0]);", " ".repeat(100_000));
    let sandbox = Sandbox::with(&[("small.js", NEGATIVE_ZERO), ("large.js", &large)]);
    sandbox.json(&format!("check small.js {PLANTED}"), 1);
    let before = sandbox.list("findings", "");
    // A limit on file size fails a write as a full disk does, and needs no privileges.
    let script = format!("trap '' XFSZ; ulimit -f 64; \"$0\" check large.js {PLANTED} --no-shrink");
    let outcome = Outcome::of(sandbox.program("sh").args(["-c", &script, BINARY]));
    outcome.assert_error(3, "cannot write findings/cmd-");
    assert_eq!(sandbox.list("findings", ""), before);
    assert_eq!(sandbox.json(&format!("replay {PLANTED}"), 1)["failed"], 1);
}

#[cfg(target_os = "linux")]
mod workers {
    use std::fs;
    use std::time::Duration;

    use super::*;

    /// `None` once the process has ended.
    pub fn parent(process: u32) -> Option<u32> {
        let status = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
        let mut fields = status.rsplit_once(") ")?.1.split(' ');
        fields.next().filter(|state| *state != "Z").and(fields.next()?.parse().ok())
    }

    pub fn of(campaign: u32) -> Vec<u32> {
        let entries = fs::read_dir("/proc").unwrap().flatten();
        let processes = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        processes.filter(|process| parent(*process) == Some(campaign)).collect()
    }

    #[test]
    fn killing_them_at_random_changes_no_result() {
        let sandbox = Sandbox::new();
        let campaign = "--mangle --seeds 0..1000 --batch-size 8 --jobs 2 --engine quickjs";
        let undisturbed = results_of(sandbox.json(&format!("{campaign} --out whole"), 1));
        // Its summary goes to a file, as nothing reads a pipe until it ends.
        let script = format!("exec \"$0\" {campaign} --json > summary.json");
        let mut running = Running::spawn(sandbox.program("sh").args(["-c", &script, BINARY]));
        let mut kills = 0;
        while kills < 12 && !running.has_ended() {
            let workers = of(running.id());
            if !workers.is_empty() {
                signal(workers[kills * 7 % workers.len()], libc::SIGKILL);
                kills += 1;
            }
            std::thread::sleep(Duration::from_millis(40));
        }
        running.finish().text(1);
        assert!(kills > 0);
        assert_eq!(results_of(sandbox.read_json("summary.json")), undisturbed);
    }
}
