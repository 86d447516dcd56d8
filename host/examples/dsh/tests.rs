use guestwire_conformance::laws::{self, Recording};
use guestwire_fixtures::recording;
use guestwire_host::codecs::{Decoder, Detector};
use guestwire_host::{Budget, Cause, Exit, Follower, Pipe, Status, Supervisor, Update};

use super::DSH;

/// The rows of `outcomes.tsv`: file, format, flags, status, calls, errors, four counts of tokens and cost.
fn rows() -> Vec<Vec<String>> {
    let table = String::from_utf8(recording("dsh/outcomes.tsv").unwrap().bytes).unwrap();
    let cells = |row: &str| row.split('\t').map(String::from).collect();
    table.lines().skip(1).map(cells).collect()
}

#[test]
fn it_keeps_the_laws() {
    let recordings: Vec<_> = rows()
        .iter()
        .map(|row| {
            let mut log = Recording::new(&row[0], recording(&row[0]).unwrap().bytes);
            if let (Ok(input), Ok(output)) = (row[6].parse(), row[7].parse()) {
                log = log.with_tokens(input, output);
            }
            if row[0].contains("unknown-session") { log.without_start() } else { log }
        })
        .collect();
    laws::check(DSH, &recordings).assert_kept();
}

#[test]
fn each_recording_gives_the_values_of_its_row() {
    assert_eq!(rows().len(), 16);
    for row in rows() {
        let exit =
            row[2].strip_prefix("--exit-code ").map(|code| Exit::Code(code.parse().unwrap()));
        let mut follower = Follower::new(DSH);
        follower.feed(Pipe::Stdout, &recording(&row[0]).unwrap().bytes).unwrap();
        follower.finish(exit).unwrap();
        let Some(Update::Finished(run)) = follower.updates().last() else { panic!("no outcome") };

        let usage = run.usage;
        let counts = [
            run.tool_calls,
            run.tool_errors,
            usage.input,
            usage.output,
            usage.cache_read,
            usage.cache_write,
        ];
        let expected: Vec<_> = row[4..10].iter().map(|cell| cell.parse().ok()).collect();
        assert_eq!(
            (run.status.to_string(), counts.to_vec()),
            (row[3].clone(), expected),
            "{}",
            row[0]
        );
    }
}

/// The guest would go on for a minute, and its format is not named.
#[cfg(unix)]
#[tokio::test]
async fn a_budget_stops_it() {
    let log = String::from_utf8(recording("dsh/sigkill-0.2.1-rc.2.jsonl").unwrap().bytes).unwrap();
    let mut command = tokio::process::Command::new("sh");
    command.args(["-c", r#"printf %s "$0"; sleep 60"#, &log]);

    let follower = Follower::detecting_with(Detector::new().with_format(DSH), Decoder::new);
    let supervisor =
        Supervisor::following(follower).with_budget(Budget::new().with_max_tokens(1000));
    let run = supervisor.spawn(command).unwrap().outcome().await;

    assert_eq!(
        (run.format, run.status, run.cause),
        (Some(DSH), Status::Cancelled, Some(Cause::Limit))
    );
    assert_eq!(run.reason, "the tokens reached 1490, past the budget of 1000");
}

#[tokio::test]
async fn a_budget_of_cost_is_refused() {
    let supervisor = Supervisor::new(DSH).with_budget(Budget::new().with_max_cost(1.0));
    let error = supervisor.read(tokio::io::empty()).unwrap_err();
    assert!(error.to_string().contains("`dsh` does not report cost"), "{error}");
}
