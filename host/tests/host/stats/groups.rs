//! Which group each thing goes to.

use super::*;

fn over_midnight() -> [String; 1] {
    [pi_session(&[("2026-12-24T23:59:00.000Z", "a", 5), ("2026-12-25T00:01:00.000Z", "b", 7)])]
}

#[test]
fn tokens_go_to_the_day_of_their_call_and_a_run_to_that_of_its_start() {
    let report = report(&Query::by([By::Day]), &over_midnight());
    assert_eq!(rows(&report), [("2026-12-24", [1, 0, 5]), ("2026-12-25", [0, 0, 7])]);
}

#[test]
fn tokens_go_to_the_model_of_their_call() {
    let report = report(&Query::by([By::Model]), &over_midnight());
    assert_eq!(rows(&report), [("a", [0, 0, 5]), ("b", [1, 0, 7])]);
}

#[test]
fn a_reply_that_was_cut_off_keeps_its_model() {
    let cut = pi_run("'model':'b','usage':{'input':7}").replace("message_end", "message_start");
    let cut = cut.lines().nth(1).unwrap();
    let log = pi_run("'model':'a','usage':{'input':5}").replace(crate::wire::END, cut);
    let report = report(&Query::by([By::Model]), &[log]);
    assert_eq!(rows(&report), [("a", [1, 0, 5]), ("b", [0, 0, 7])]);
}

#[test]
fn a_period_takes_calls_by_their_own_time_and_counts_the_runs_that_have_none() {
    let midnight = SystemTime::UNIX_EPOCH + Duration::from_secs(1_798_156_800);
    let [session] = over_midnight();
    let logs = [session, pi_run("'usage':{'input':1}")];
    let before = report(&Query::default().with_period(None, Some(midnight)), &logs);
    let after = report(&Query::default().with_period(Some(midnight), None), &logs);
    assert_eq!([figures(&before.total), figures(&after.total)], [[1, 0, 5], [0, 0, 7]]);
    assert_eq!(after.undated_runs, 1);
}

#[test]
fn codexs_stdout_has_the_day_of_its_threads_id() {
    let report = report(&Query::by([By::Day]), &[log("codex/plain-0.177.3")]);
    assert_eq!(rows(&report), [("2026-12-26", [1, 0, 1226])]);
}

#[test]
fn a_model_is_one_row_however_it_is_spelt() {
    let spellings =
        ["claude-x-20250514", "claude-x@20250514", "us.anthropic.claude-x-20250514-v1:0[1m]"];
    let logs = spellings.map(|model| pi_run(&format!("'model':'{model}','usage':{{'input':2}}")));
    assert_eq!(rows(&report(&Query::by([By::Model]), &logs)), [("claude-x-20250514", [3, 0, 6])]);
}

#[test]
fn percentiles_are_by_nearest_rank() {
    let mut kinds = vec![ActivityKind::run_start()];
    for millis in (1..=40).rev() {
        let mut end = ActivityKind::tool_end("c", None, false);
        if let ActivityKind::ToolEnd { duration, .. } = &mut end {
            *duration = Some(Duration::from_millis(millis));
        }
        kinds.extend([ActivityKind::tool_start("c", "read", None), end]);
    }
    kinds.push(ActivityKind::tool_start("open", "read", None));
    kinds.push(ActivityKind::run_end(Outcome::new(Status::Succeeded, "")));
    let mut activities: Vec<_> = kinds.into_iter().map(Activity::new).collect();
    for activity in &mut activities {
        activity.run = Some(RunId::new(1));
    }
    let report = tally(&Query::by([By::Tool]), "log", &activities).into_report();
    assert_eq!(rows(&report), [("read", [1, 41, 0])]);
    let Group { median_duration, p95_duration, .. } = report.groups[0];
    assert_eq!(
        [median_duration, p95_duration],
        [20, 38].map(|millis| Some(Duration::from_millis(millis)))
    );
}

#[test]
fn a_call_that_one_record_tells_of_has_no_duration() {
    let report = report(&Query::by([By::Tool]), &[log("codex/web-search-0.93.0.session")]);
    assert!(report.total.tool_calls > Some(0));
    assert_eq!(report.total.median_duration, None);
}
