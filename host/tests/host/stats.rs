//! Totals over many logs. True values are from the recordings' `outcomes.tsv`.

use std::time::{Duration, SystemTime};

use guestwire_host::stats::{By, Group, Prices, Query, Report, Stats, Tally};
use guestwire_host::{Activity, ActivityKind, Follower, Outcome, Pipe, RunId, Status, Usage};

use crate::outcome_table::take_activities;
use crate::{outcomes, recording};

const PRICES: &str = r#"{
    "claude-sonnet-4-6": {"input_cost_per_token": 1, "output_cost_per_token": 1},
    "gemini-2.5-pro": {"input_cost_per_token": 1, "output_cost_per_token": 1, "input_cost_per_token_above_1k_tokens": 9},
    "m": {"input_cost_per_token": 1, "output_cost_per_token": 10, "cache_read_input_token_cost": 0.5,
          "input_cost_per_token_above_1k_tokens": 2, "input_cost_per_token_batches": 99},
    "reseller/m": {"input_cost_per_token": 3},
    "painter": {"output_cost_per_image": 0.04}
}"#;

fn log(name: &str) -> String {
    String::from_utf8(recording(&format!("{name}.jsonl"))).unwrap()
}

pub fn follow(mut follower: Follower, log: &[u8]) -> Vec<Activity> {
    follower.feed(Pipe::Stdout, log).unwrap();
    follower.finish(None).unwrap();
    take_activities(&mut follower)
}

pub fn tally(query: &Query, file: &str, activities: &[Activity]) -> Stats {
    let mut tally = Tally::new(query, file);
    for activity in activities {
        tally.add(activity);
    }
    tally.finish()
}

/// The logs are named `0`, `1` and so on. It checks that their order changes nothing.
#[track_caller]
fn report(query: &Query, logs: &[String]) -> Report {
    let tally = |(index, log): (usize, &String)| {
        tally(query, &index.to_string(), &follow(Follower::detecting(), log.as_bytes()))
    };
    let mut tallies: Vec<_> = logs.iter().enumerate().map(tally).collect();
    let merge = |tallies: &[Stats]| {
        let mut stats = Stats::default();
        for tally in tallies {
            stats.merge(tally.clone());
        }
        stats.into_report()
    };
    let report = merge(&tallies);
    tallies.reverse();
    for _ in logs {
        assert_eq!(merge(&tallies), report);
        tallies.rotate_left(1);
    }
    report
}

fn total(logs: &[String]) -> Group {
    report(&Query::default(), logs).total
}

/// Runs, tool calls and input tokens.
fn figures(group: &Group) -> [u64; 3] {
    [group.runs, group.tool_calls.unwrap_or(0), group.usage.input.unwrap_or(0)]
}

fn rows(report: &Report) -> Vec<(&str, [u64; 3])> {
    report
        .groups
        .iter()
        .map(|group| (group.keys[0].as_deref().unwrap_or("-"), figures(group)))
        .collect()
}

fn with_prices() -> Query {
    Query::default().with_prices(PRICES.parse().unwrap())
}

/// A Pi run of one reply with these members.
fn pi_run(reply: &str) -> String {
    let message = format!("{{'role':'assistant','stopReason':'stop',{reply}}}");
    let records =
        format!("{{'type':'agent_start'}}\n{{'type':'message_end','message':{message}}}\n");
    records.replace('\'', "\"") + crate::wire::END
}

/// A Pi session of one run, with a reply of each model at each time.
fn pi_session(replies: &[(&str, &str, u64)]) -> String {
    let start = "'timestamp':'2026-12-24T23:58:00.000Z'";
    let mut entries = vec![
        format!("{{'type':'session','version':3,'id':'s',{start},'cwd':'/'}}"),
        format!("{{'type':'message',{start},'message':{{'role':'user','content':'Go'}}}}"),
    ];
    entries.extend(replies.iter().map(|(time, model, input)| {
        let reply = format!("'model':'{model}','stopReason':'stop','usage':{{'input':{input}}}");
        format!(
            "{{'type':'message','timestamp':'{time}','message':{{'role':'assistant',{reply}}}}}"
        )
    }));
    entries.join("\n").replace('\'', "\"")
}

#[test]
fn the_groups_of_any_recording_add_up_to_its_outcomes() {
    let query = Query::by(By::ALL.iter().copied().filter(|key| *key != By::Tool));
    for recording in guestwire_fixtures::recordings().filter(|file| !file.path.contains("long-run"))
    {
        let Some(format) = recording.format else { continue };
        let format: guestwire_host::protocol::Format = format.parse().unwrap();
        let activities = follow(Follower::new(format), &recording.bytes);
        let runs = outcomes(&activities);
        let inputs = activities.iter().filter_map(|activity| match &activity.kind {
            ActivityKind::Usage { usage, .. } => usage.input,
            _ => None,
        });
        let calls = runs.iter().filter_map(|run| run.tool_calls).sum();
        let expected = [runs.len() as u64, calls, inputs.sum()];

        let Report { groups, total, .. } = tally(&query, "log", &activities).into_report();
        let sums = [0, 1, 2].map(|at| groups.iter().map(|group| figures(group)[at]).sum::<u64>());
        assert_eq!((figures(&total), sums), (expected, expected), "{}", recording.path);
        let errors: u64 = runs.iter().filter_map(|run| run.tool_errors).sum();
        assert_eq!(total.tool_errors.unwrap_or(0), errors, "{}", recording.path);
    }
}

mod copies {
    use super::*;

    const PARENT: &str = "claude/bare-resume-2-resumed-2.1.358.session";
    const FORK: &str = "claude/bare-resume-3-forked-2.1.358.session";

    #[test]
    fn a_claude_fork_adds_only_its_own_run() {
        let first = log("claude/bare-resume-1-first-2.1.358.session");
        assert_eq!(figures(&total(&[first, log(PARENT), log(FORK)])), [3, 1, 670]);
        let old = ["2-resumed", "3-forked"]
            .map(|step| log(&format!("claude/resume-{step}-2.0.76.session")));
        assert_eq!(figures(&total(&old)), [3, 1, 710]);
    }

    #[test]
    fn history_goes_to_the_parents_file_whatever_the_names() {
        let report = report(&Query::by([By::File]), &[log(FORK), log(PARENT)]);
        assert_eq!(rows(&report), [("0", [1, 0, 187]), ("1", [2, 1, 483])]);
    }

    #[test]
    fn a_fork_with_new_entry_ids_is_known_by_its_replies() {
        let fork = log(FORK).replace("\"uuid\":\"", "\"uuid\":\"new-");
        assert_eq!(figures(&total(&[log(PARENT), fork])), [3, 1, 670]);
    }

    #[test]
    fn a_copy_that_begins_in_mid_run_is_no_further_run() {
        let whole = log("claude/bare-tools-2.1.358.session");
        let rest = whole.lines().skip_while(|line| !line.contains("\"tool_result\""));
        let rest = rest.skip_while(|line| !line.contains("\"type\":\"assistant\""));
        let rest = rest.collect::<Vec<_>>().join("\n");
        assert!(total(std::slice::from_ref(&rest)).usage.input > Some(0));
        assert_eq!(total(&[rest, whole.clone()]), total(&[whole]));
    }

    #[test]
    fn a_backup_cut_anywhere_after_the_first_prompt_changes_no_verdict_or_total() {
        let sessions = [
            "claude/tools-2.0.76",
            "claude/stdin-interrupt-2.0.76",
            "claude/bare-resume-2-resumed-2.1.358",
            "codex/commands-0.177.3",
            "codex/sigint-resumed-0.177.3",
            "codex/resume-second-0.93.0",
            "codex/subagent-0.93.0.child",
            "pi/json-tools-1.10.0",
        ];
        let query = Query::by([By::Status, By::Model]);
        let groups = |logs: &[String]| -> Vec<_> {
            let groups = report(&query, logs).groups.into_iter();
            groups.map(|it| (figures(&it), it.tool_errors, it.warned, it.usage, it.keys)).collect()
        };
        for name in sessions {
            let whole = log(&format!("{name}.session"));
            let alone = groups(std::slice::from_ref(&whole));
            let activities = follow(Follower::detecting(), whole.as_bytes());
            let prompt =
                activities.iter().find(|it| matches!(it.kind, ActivityKind::Prompt { .. }));
            for (end, _) in whole.match_indices('\n').skip(prompt.unwrap().line as usize) {
                for cut in [end + 1, end - 1] {
                    assert_eq!(
                        groups(&[whole[..cut].into(), whole.clone()]),
                        alone,
                        "{name}:{cut}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_copy_that_lost_a_call_without_an_id_does_not_shift_the_others() {
        let whole = log("codex/commands-0.177.3.session");
        let first_call = |line: &&str| line.contains(r#""response_id":"resp_1""#);
        let damaged = whole.replace(whole.lines().find(first_call).unwrap(), "");
        let damaged = damaged.replace(r#""token_count""#, r#""other""#);
        let alone = total(std::slice::from_ref(&whole)).usage;
        assert!(total(std::slice::from_ref(&damaged)).usage.output < alone.output);
        assert_eq!(total(&[damaged, whole]).usage, alone);
    }

    #[test]
    fn a_copy_that_lost_a_calls_failure_gives_way_to_the_whole_one() {
        let whole = log("codex/patch-0.177.3.session");
        let line = whole.lines().find(|line| line.contains("verification failed")).unwrap();
        let damaged = whole.replace(line, &line[..line.len() / 2]);
        assert_eq!(total(std::slice::from_ref(&damaged)).tool_errors, Some(1));
        let both = total(&[damaged, whole]);
        assert_eq!((both.tool_errors, both.warned), (Some(2), 0));
    }

    #[test]
    fn a_copy_with_a_banner_and_other_line_endings_is_still_one() {
        for name in ["pi/json-tools-1.10.0.session", "codex/commands-0.177.3.session"] {
            let copy = format!("saved on Friday\n\n{}", log(name)).replace('\n', "\r\n");
            assert_eq!(total(&[log(name), copy]), total(&[log(name)]));
        }
    }

    #[test]
    fn a_sub_agents_file_counts_beside_its_parents() {
        let families = [
            ["claude/subagent-2.0.76", "claude/subagent-2.0.76.agent-afc319d"],
            ["codex/subagent-0.93.0", "codex/subagent-0.93.0.child"],
            ["codex/subagent-v2-0.177.3", "codex/subagent-v2-0.177.3.child"],
        ];
        for family in families {
            let [parent, child] = family.map(|name| log(&format!("{name}.session")));
            let [of_parent, of_child] =
                [&parent, &child].map(|log| figures(&total(std::slice::from_ref(log))));
            let expected = [0, 1, 2].map(|at| of_parent[at] + of_child[at]);
            assert_eq!(figures(&total(&[parent, child.clone(), child])), expected, "{family:?}");
        }
    }

    #[test]
    fn a_codex_fork_adds_only_its_own_turn() {
        let rollouts =
            |names: [&str; 2]| names.map(|name| log(&format!("codex/{name}-0.177.3.session")));
        assert_eq!(figures(&total(&rollouts(["resume-second", "fork"]))), [3, 2, 3782 + 1128]);
        assert_eq!(
            figures(&total(&rollouts(["legacy-resumed", "legacy-fork"]))),
            [4, 0, 3190 + 1112]
        );
    }

    #[test]
    fn in_a_codex_fork_without_marks_a_pause_ends_the_copies() {
        let parent = log("codex/plain-0.93.0.session");
        let at = |time: &str, line: &str| {
            let rest = line.split_once("Z\",").unwrap().1;
            format!("{{\"timestamp\":\"2026-12-27T08:00:{time}Z\",{rest}\n")
        };
        let header: serde_json::Value =
            serde_json::from_str(parent.lines().next().unwrap()).unwrap();
        let payload = serde_json::json!({
            "id": "fork", "forked_from_id": header["payload"]["id"], "timestamp": "2026-12-27T08:00:00.000Z",
        });
        let mut fork = format!("{{\"type\":\"session_meta\",\"payload\":{payload}}}\n");
        fork.extend(parent.lines().map(|line| at("00.020", line)));
        let own = log("codex/resume-first-0.93.0.session");
        fork.extend(own.lines().skip(1).map(|line| at("09.000", line)));
        let alone = figures(&total(std::slice::from_ref(&parent)));
        assert_eq!(figures(&total(&[parent, fork])), [2, 1, alone[2] + 1745]);
    }

    #[test]
    fn a_pi_fork_adds_only_its_own_run() {
        let parent = pi_session(&[("2026-12-24T23:59:00.000Z", "m", 5)]);
        let header = r#"{"type":"session","id":"f","timestamp":"2026-12-25T00:00:00.000Z","parentSession":"s"}"#;
        let entries = parent.split_once('\n').unwrap().1;
        let fork = [header, entries, &entries.replace("12-24", "12-25")].join("\n");
        assert_eq!(figures(&total(&[parent, fork])), [2, 0, 10]);
    }

    #[test]
    fn a_stream_counts_each_time_that_it_is_read() {
        for name in ["pi/json-tools-1.10.0", "claude/tools-2.1.358", "codex/commands-0.177.3"] {
            let once = figures(&total(&[log(name)]));
            assert_eq!(figures(&total(&[log(name), log(name)])), once.map(|figure| 2 * figure));
        }
    }

    #[test]
    fn a_session_that_is_also_read_as_a_stream_is_pointed_out() {
        let names = ["claude/text-2.0.76", "claude/text-2.0.76.session", "claude/tools-2.0.76"];
        assert_eq!(report(&Query::default(), &names.map(log)).doubled_sessions, 1);
    }

    #[test]
    fn a_resumed_codex_stream_leaves_out_what_another_log_has() {
        let logs = ["codex/resume-second-0.177.3", "codex/resume-first-0.177.3"].map(log);
        let report = report(&Query::by([By::File]), &logs);
        assert_eq!(rows(&report), [("0", [1, 1, 2037]), ("1", [1, 1, 1745])]);
    }

    #[test]
    fn a_codex_threads_runs_can_be_spread_over_logs_in_any_way() {
        let run = |ending: &str| {
            format!(
                "{{'type':'thread.started','thread_id':'t'}}\n{{'type':'turn.started'}}\n{ending}\n"
            )
            .replace('\'', "\"")
        };
        let up_to =
            |input| run(&format!("{{'type':'turn.completed','usage':{{'input_tokens':{input}}}}}"));
        assert_eq!(total(&[up_to(10) + &up_to(60), up_to(30)]).usage.input, Some(60));

        let overflow = log("codex/overflow-0.177.3");
        let overflow = run(&overflow.lines().last().unwrap().replace('\'', ""));
        assert_eq!(total(&[up_to(10), overflow, up_to(30)]).usage.input, Some(40));
    }
}

mod groups {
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
        let logs = [session, log("codex/plain-0.177.3")];
        let before = report(&Query::default().with_period(None, Some(midnight)), &logs);
        let after = report(&Query::default().with_period(Some(midnight), None), &logs);
        assert_eq!([figures(&before.total), figures(&after.total)], [[1, 0, 5], [0, 0, 7]]);
        assert_eq!(after.undated_runs, 1);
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
}

mod cost {
    use super::*;

    fn estimate(reply: &str) -> Option<f64> {
        report(&with_prices(), &[pi_run(reply)]).total.estimated_cost
    }

    #[test]
    fn an_unknown_cost_is_not_zero_beside_a_run_that_spent_nothing() {
        let free = pi_run("'model':'m','usage':{'input':0,'cost':{'total':0}}");
        assert_eq!(total(std::slice::from_ref(&free)).usage.cost, Some(0.0));
        let both = total(&[free, pi_run("'model':'m','usage':{'input':5}")]);
        assert_eq!((both.usage.cost, both.unpriced_models), (None, vec![Some("m".into())]));
    }

    #[test]
    fn a_reported_cost_stays_apart_from_estimates_and_unknowns() {
        let logs = [
            pi_run("'model':'m','usage':{'input':5,'cost':{'total':0.25}}"),
            pi_run("'model':'m','usage':{'input':5,'output':2}"),
            pi_run("'model':'painter','usage':{'input':5}"),
        ];
        let total = report(&with_prices(), &logs).total;
        assert_eq!((total.usage.cost, total.estimated_cost), (Some(0.25), Some(25.0)));
        assert_eq!(total.unpriced_models, [Some("painter".into())]);
    }

    #[test]
    fn calls_whose_cost_comes_with_claudes_result_are_not_priced_again() {
        let whole = log("claude/tools-partial-2.1.358");
        let paid = report(&with_prices(), std::slice::from_ref(&whole)).total;
        assert!(paid.usage.cost > Some(0.0));
        assert_eq!((paid.estimated_cost, paid.unpriced_models.len()), (None, 0));

        let cut = whole.trim_end().rsplit_once('\n').unwrap().0;
        let unpaid = report(&with_prices(), &[cut.into()]).total;
        assert_eq!((unpaid.usage.cost, unpaid.estimated_cost), (None, Some(tokens(unpaid.usage))));
    }

    #[test]
    fn cached_tokens_without_a_price_cost_as_much_as_input() {
        assert_eq!(estimate("'model':'m','usage':{'cacheRead':8,'cacheWrite':3}"), Some(4.0 + 3.0));
    }

    #[test]
    fn a_long_prompt_has_its_own_price() {
        assert_eq!(estimate("'model':'m','usage':{'input':1000}"), Some(1000.0));
        assert_eq!(estimate("'model':'m','usage':{'input':999,'cacheRead':2}"), Some(1999.0));
    }

    #[test]
    fn a_sum_of_calls_is_no_long_prompt() {
        let total = report(&with_prices(), &[log("gemini/tools-0.72.0")]).total;
        assert!(total.usage.cache_read > Some(1000));
        assert_eq!(total.estimated_cost, Some(tokens(total.usage)));
    }

    #[test]
    fn a_providers_price_comes_first_and_must_cover_the_call() {
        assert_eq!(estimate("'provider':'reseller','model':'m','usage':{'input':2}"), Some(6.0));
        assert_eq!(estimate("'provider':'reseller','model':'m','usage':{'output':2}"), None);
    }

    #[test]
    fn other_json_is_no_price_file() {
        for text in [
            "",
            "[]",
            "{}",
            r#"{"m":{"input_cost_per_token":"free"}}"#,
            r#"{"m":{"input_cost_per_token":-1}}"#,
        ] {
            assert!(text.parse::<Prices>().is_err(), "{text}");
        }
    }

    fn tokens(Usage { input, output, cache_read, cache_write, .. }: Usage) -> f64 {
        [input, output, cache_read, cache_write].into_iter().flatten().sum::<u64>() as f64
    }
}
