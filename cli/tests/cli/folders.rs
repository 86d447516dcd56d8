//! `summary` of folders, and of several files.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{GUESTWIRE, Printed};
use crate::{json_lines, read};

pub const GOOD: &str = "claude/text-2.1.358.jsonl";
pub const BAD: &str = "claude/api-401-2.1.358.jsonl";

/// A temporary folder, in which commands run.
pub struct Folder(TempDir);

impl Folder {
    pub fn of(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub fn run(&self, args: &str) -> Printed {
        self.run_with(&[], args)
    }

    pub fn run_with(&self, variables: &[(&str, &str)], args: &str) -> Printed {
        let mut command = Command::new(GUESTWIRE);
        command.args(args.split(' ')).current_dir(&self.0);
        let output =
            command.env_remove("COLUMNS").envs(variables.iter().copied()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Printed {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

/// The value of `key` on each line.
pub fn column(run: &Printed, key: &str) -> Value {
    json_lines(&run.stdout).iter().map(|line| line.pointer(&format!("/{key}")).cloned()).collect()
}

fn night() -> Folder {
    Folder::of(&[
        ("night/a.jsonl", &read(GOOD)),
        ("night/b/cut.jsonl", &read("codex/sigkill-0.177.3.jsonl")),
        ("night/c.jsonl", &read(BAD)),
        ("night/notes.txt", "Ask about the tide tables.\n"),
    ])
}

#[test]
fn people_get_a_line_for_each_run_with_failures_first_and_then_totals() {
    let summary = night().run("summary night");
    summary.assert_exit(1, &[]);
    insta::assert_snapshot!(summary.stdout);
}

#[test]
fn failed_lists_only_failures_and_keeps_the_totals() {
    let folder = night();
    let files = column(&folder.run("summary --failed --json night"), "file");
    assert_eq!(files, json!(["night/b/cut.jsonl", "night/c.jsonl"]));
    let text = folder.run("summary --failed night").stdout;
    assert!(!text.contains("a.jsonl") && text.contains("1 of 3 runs succeeded"), "{text}");
}

#[test]
fn an_entry_is_that_of_its_file_alone_with_the_path_added() {
    let folder = night();
    for mut entry in json_lines(&folder.run("summary --json night").stdout) {
        let file = entry["file"].take();
        let alone = folder.run(&format!("summary --json {}", file.as_str().unwrap()));
        assert_eq!(json_lines(&alone.stdout), [entry]);
    }
}

#[test]
fn entries_come_in_the_order_of_arguments_and_then_of_names() {
    let folder = Folder::of(&[("z", &read(GOOD))]);
    let names: Vec<_> =
        (0..450).map(|number| format!("logs/{:02}/{number:03}", number / 50)).collect();
    for (index, name) in names.iter().enumerate().rev() {
        folder.write(name, read("codex/plain-0.177.3.jsonl") + &"\n".repeat(index % 7 * 300));
    }
    let expected: Vec<_> = ["z".to_owned()].into_iter().chain(names).collect();
    assert_eq!(column(&folder.run("summary --json z logs"), "file"), json!(expected));
}

#[test]
fn many_logs_of_any_size_keep_their_order_and_their_verdicts() {
    const READ_SIZE: usize = 128 << 10;
    let (folder, logs) = (Folder::of(&[]), [(read(GOOD), "succeeded"), (read(BAD), "failed")]);
    let (mut files, mut statuses) = (Vec::new(), Vec::new());
    for number in 0..450 {
        let (log, status) = &logs[usize::from(number % 3 == 0)];
        let length = match number % 100 {
            near @ 1..=3 => READ_SIZE + near - 2,
            50 => 2 * READ_SIZE,
            _ => log.len(),
        };
        let (first, rest) = log.split_once('\n').unwrap();
        let file = format!("logs/{number:03}.jsonl");
        folder.write(&file, format!("{first}{}\n{rest}", " ".repeat(length - log.len())));
        files.push(file);
        statuses.push(*status);
    }
    let summary = folder.run("summary --json logs");
    assert_eq!(column(&summary, "file"), json!(files));
    assert_eq!(column(&summary, "status"), json!(statuses));
}

#[test]
fn a_file_that_is_reached_twice_is_read_once() {
    let summary = night().run("summary --json night/b night night/a.jsonl ./night");
    assert_eq!(
        column(&summary, "file"),
        json!(["night/b/cut.jsonl", "night/a.jsonl", "night/c.jsonl"])
    );
}

#[test]
fn what_holds_no_run_is_skipped_and_counted() {
    let folder = Folder::of(&[
        ("a.jsonl", &read(GOOD)),
        ("a.stdin.jsonl", &read("claude/stdin-multi-2.1.358.stdin.jsonl")),
        ("empty", ""),
        ("agent.meta.json", "{\"agentType\":\"Explore\"}"),
        ("sessions-index.json", "{\n  \"version\": 1,\n  \"entries\": []\n}\n"),
        ("titles.jsonl", "{\"type\":\"heading\",\"heading\":\"Tides\"}\n"),
    ]);
    folder.write("picture.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR");
    for args in ["summary .", "stats ."] {
        let text = folder.run(args).stdout;
        assert!(text.ends_with("read 1 log, skipped 6 other files\n"), "{text}");
    }
    let forced = folder.run("summary --json --format codex .");
    assert!(
        !forced.stdout.contains("meta.json") && !forced.stdout.contains("picture"),
        "{forced:?}"
    );
    folder.run("summary --json .").assert_exit(0, &["skipped 6 other files"]);
}

#[test]
fn a_stream_that_is_one_array_is_a_log_with_a_format_too() {
    let folder = Folder::of(&[]);
    folder.write("logs/a.json", read("claude/json-verbose-2.1.358.jsonl"));
    let summary = folder.run("summary --json --format claude logs");
    assert_eq!(column(&summary, "status"), json!(["succeeded"]));
}

#[test]
fn a_folder_without_a_log_is_an_error() {
    Folder::of(&[("a", "x"), ("b", "y")])
        .run("summary .")
        .assert_exit(2, &["no log among 2 files"]);
}

#[test]
fn an_unreadable_file_is_named_and_loses_nothing_else() {
    let folder = Folder::of(&[("logs/a.jsonl", &read(GOOD)), ("logs/c.jsonl", &read(BAD))]);
    folder.write("logs/b.jsonl.xz", b"\xFD7zXZ\0");
    let summary = folder.run("summary --json logs missing");
    summary.assert_exit(2, &["logs/b.jsonl.xz", "packed with xz", "missing", "2 files could not"]);
    assert_eq!(column(&summary, "status"), json!(["succeeded", "failed"]));
    let stats = folder.run("stats --json logs");
    stats.assert_exit(2, &["logs/b.jsonl.xz"]);
    assert_eq!(column(&stats, "runs"), json!([2]));
}

#[test]
fn stderr_and_exit_files_belong_to_the_log_of_their_stem() {
    let cut = read("codex/sigkill-0.177.3.jsonl");
    let folder = Folder::of(&[
        ("a.stdout", &cut),
        ("a.stderr", "out of memory\n"),
        ("a.exit", "\u{FEFF}signal 9\r\n"),
        ("a.txt", "a note"),
        ("b.v2.jsonl", &cut),
        ("b.v2.exit", "143\nstopped\n"),
        ("c.jsonl", &cut),
    ]);
    let summary = folder.run("summary --json .");
    assert_eq!(column(&summary, "status"), json!(["failed", "cancelled", "incomplete"]));
    assert_eq!(column(&summary, "exit"), json!([{"signal": 9}, {"code": 143}, null]));
    assert_eq!(column(&summary, "stderr")[0], "out of memory\n");

    let named = folder.run("summary --json a.stdout c.jsonl");
    assert_eq!(column(&named, "status"), json!(["failed", "incomplete"]));
    folder.run("summary --exit-code 1 .").assert_exit(2, &["describe one log"]);
}

#[test]
fn a_recording_is_one_log_by_any_of_its_names() {
    let cut = read("codex/sigkill-0.177.3.jsonl");
    let folder = Folder::of(&[("a.stdout", &cut), ("a.stderr", "killed\n"), ("a.exit", "3\n")]);
    for name in ["a", "a.stdout", "a.stderr", "a.exit", "a.exit a.stderr a.stdout"] {
        let summary = folder.run(&format!("summary --json {name}"));
        assert_eq!(column(&summary, "exit"), json!([{"code": 3}]), "{name}");
        assert_eq!(column(&summary, "stderr"), json!(["killed\n"]), "{name}");
    }
    assert!(folder.run("view a").stdout.contains("exited with code 3"));
    assert_eq!(folder.run("decode a").stdout, folder.run("decode a.stdout").stdout);
    let replayed = folder.run("replay a");
    assert_eq!((replayed.code, replayed.stdout, &*replayed.stderr), (Some(3), cut, "killed\n"));
    let overruled = folder.run("summary --json --exit-code 4 a");
    assert_eq!(column(&overruled, "exit"), json!([{"code": 4}]));
}

#[test]
fn a_named_file_without_a_record_is_named_beside_good_ones() {
    let folder = Folder::of(&[("a.jsonl", &read(GOOD)), ("b.jsonl", ""), ("c.jsonl", "no key\n")]);
    for command in ["summary", "stats", "summary --format claude"] {
        folder.run(&format!("{command} a.jsonl b.jsonl")).assert_exit(2, &["b.jsonl", "empty"]);
        folder.run(&format!("{command} a.jsonl c.jsonl")).assert_exit(2, &["c.jsonl"]);
        folder.run(&format!("{command} .")).assert_exit(0, &[]);
    }
    folder.run("summary --format pi a.jsonl").assert_exit(2, &["it looks like `claude`"]);
}

#[test]
fn a_file_in_a_folder_whose_records_cannot_be_read_is_named() {
    let prefixed: String = read(GOOD).lines().map(|line| format!("app says: {line}\n")).collect();
    for (log, cause) in [(&*prefixed, "--recover"), ("{\"type\":\"system\",\"subty", "cut short")] {
        let folder = Folder::of(&[("a.jsonl", &read(GOOD)), ("b.jsonl", log)]);
        folder.run("summary .").assert_exit(2, &["b.jsonl", cause]);
    }
}

#[test]
fn check_takes_folders_and_ends_with_a_report_that_has_no_values() {
    let drift = "{\"type\":\"novel\",\"note\":\"private\"}\n{\"type\":\"turn_start\",\"mood\":\"private\"}\n";
    let log = format!("{{\"type\":\"agent_start\"}}\n{drift}");
    let folder = Folder::of(&[("a.jsonl", &log), ("in/b.jsonl", &log), ("notes.txt", "text")]);
    let text = folder.run("check .").quiet_success();
    let report = "       2  pi novel: unknown type\n       2  pi turn_start/mood: unknown field\n";
    assert!(text.contains("read 2 logs, skipped 1 other file") && text.ends_with(report), "{text}");
    assert!(!text.contains("private"), "{text}");
    assert_eq!(column(&folder.run("check --json in"), "file")[0], "in/b.jsonl");
}

#[test]
fn a_damaged_exit_file_is_named_and_its_log_is_still_read() {
    let summary =
        Folder::of(&[("a.jsonl", &read(GOOD)), ("a.exit", "fine")]).run("summary --json .");
    summary.assert_exit(2, &["a.exit", "no exit code"]);
    assert_eq!(column(&summary, "status"), json!(["succeeded"]));
}

#[test]
fn a_guest_that_died_before_its_first_record_is_a_failed_run() {
    let folder =
        Folder::of(&[("a.stdout", ""), ("a.stderr", "Not a repository\n"), ("a.exit", "1\n")]);
    let summary = folder.run("summary .");
    summary.assert_exit(1, &[]);
    let line = "./a.stdout: the guest exited with code 1 before its first record: Not a repository";
    assert!(summary.stdout.contains(line), "{summary:?}");
    assert_eq!(column(&folder.run("stats --by cause --json ."), "cause"), json!(["crash"]));
}

#[test]
fn a_pi_log_that_is_only_a_header_is_an_incomplete_run() {
    let session = read("pi/json-tools-1.10.0.session.jsonl");
    let summary = Folder::of(&[("a", session.lines().next().unwrap())]).run("summary --json .");
    assert_eq!((summary.code, column(&summary, "status")), (Some(1), json!(["incomplete"])));
}

#[test]
fn a_log_whose_only_record_is_torn_is_not_skipped() {
    let summary = Folder::of(&[("a", "__WORKFLOW_RESULT__{\"runId\":")]).run("summary --json .");
    assert_eq!((summary.code, column(&summary, "status")), (Some(1), json!(["incomplete"])));
}

#[test]
fn the_totals_say_how_many_of_the_listed_runs_are_copies() {
    let folder = Folder::of(&[
        ("parent", &read("claude/resume-2-resumed-2.0.76.session.jsonl")),
        ("fork", &read("claude/resume-3-forked-2.0.76.session.jsonl")),
    ]);
    let text = folder.run("summary .").quiet_success();
    assert!(text.contains("3 of 3 runs succeeded\n  copies  2 runs left out"), "{text}");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::symlink;
    use std::os::unix::net::UnixListener;

    use super::*;

    #[test]
    fn no_loop_of_links_fifo_socket_or_device_is_read() {
        let folder = Folder::of(&[("in/a.jsonl", &read(GOOD)), ("out/b.jsonl", &read(GOOD))]);
        let inside = |name| folder.0.path().join("in").join(name);
        let links = [
            (".", "loop"),
            ("../in", "again"),
            ("a.jsonl", "latest"),
            ("../out", "more"),
            ("/dev/zero", "zero"),
        ];
        for (target, name) in links {
            symlink(target, inside(name)).unwrap();
        }
        assert!(
            Command::new("mkfifo")
                .args([inside("pipe"), inside("a.stderr")])
                .status()
                .unwrap()
                .success()
        );
        let _socket = UnixListener::bind(inside("socket")).unwrap();
        let summary = folder.run("summary --json in");
        summary.assert_exit(0, &["skipped 4 other files"]);
        assert_eq!(column(&summary, "file"), json!(["in/a.jsonl", "in/more/b.jsonl"]));
    }

    #[test]
    fn a_link_that_leads_nowhere_is_named() {
        let folder = Folder::of(&[("a.jsonl", &read(GOOD))]);
        for (target, name) in [("gone", "dangling"), ("itself", "itself")] {
            symlink(target, folder.0.path().join(name)).unwrap();
        }
        let summary = folder.run("summary --json .");
        summary.assert_exit(2, &["cannot read ./dangling", "cannot read ./itself"]);
        assert_eq!(column(&summary, "status"), json!(["succeeded"]));
    }

    #[test]
    fn a_files_name_cannot_act_on_the_terminal() {
        let folder = Folder::of(&[("a\u{1b}[2J\nb", &read(BAD))]);
        for args in ["summary .", "stats --by file .", "stats --by cause ."] {
            let text = folder.run(args).stdout;
            assert!(
                text.contains("[2J") && !text.contains('\u{1b}') && !text.contains("\nb"),
                "{text}"
            );
        }
    }
}
