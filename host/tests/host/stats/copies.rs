//! What several logs hold counts once.

use super::*;

const PARENT: &str = "claude/bare-resume-2-resumed-2.1.358.session";
const FORK: &str = "claude/bare-resume-3-forked-2.1.358.session";

#[test]
fn a_claude_fork_adds_only_its_own_run() {
    let first = log("claude/bare-resume-1-first-2.1.358.session");
    assert_eq!(figures(&total(&[first, log(PARENT), log(FORK)])), [3, 1, 670]);
    let old =
        ["2-resumed", "3-forked"].map(|step| log(&format!("claude/resume-{step}-2.0.76.session")));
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
        let prompt = activities.iter().find(|it| matches!(it.kind, ActivityKind::Prompt { .. }));
        for (end, _) in whole.match_indices('\n').skip(prompt.unwrap().line as usize) {
            for cut in [end + 1, end - 1] {
                assert_eq!(groups(&[whole[..cut].into(), whole.clone()]), alone, "{name}:{cut}");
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
    assert_eq!(figures(&total(&rollouts(["legacy-resumed", "legacy-fork"]))), [4, 0, 3190 + 1112]);
}

#[test]
fn in_a_codex_fork_without_marks_a_pause_ends_the_copies() {
    let parent = log("codex/plain-0.93.0.session");
    let at = |time: &str, line: &str| {
        let rest = line.split_once("Z\",").unwrap().1;
        format!("{{\"timestamp\":\"2026-12-27T08:00:{time}Z\",{rest}\n")
    };
    let header: serde_json::Value = serde_json::from_str(parent.lines().next().unwrap()).unwrap();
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
    let header =
        r#"{"type":"session","id":"f","timestamp":"2026-12-25T00:00:00.000Z","parentSession":"s"}"#;
    let entries = parent.split_once('\n').unwrap().1;
    let fork = [header, entries, &entries.replace("12-24", "12-25")].join("\n");
    assert_eq!(figures(&total(&[parent, fork])), [2, 0, 10]);
}

/// What must not depend on how often, or in which form, a run is read.
fn counts(group: &Group) -> [u64; 7] {
    let Usage { input, output, cache_read, cache_write, .. } = group.usage;
    let (runs, failed) = (Some(group.runs), Some(group.failed));
    [runs, failed, group.tool_calls, input, output, cache_read, cache_write]
        .map(Option::unwrap_or_default)
}

fn cost(group: &Group) -> f64 {
    group.usage.cost.unwrap_or(0.0) + group.estimated_cost.unwrap_or(0.0)
}

#[test]
fn a_stream_beside_its_saved_session_counts_once() {
    let mut wrong = Vec::new();
    let names = [
        "claude/api-401-2.0.76",
        "claude/text-2.0.76",
        "claude/tools-2.0.76",
        "claude/max-turns-2.0.76",
        "claude/compact-auto-2.0.76",
        "claude/thinking-partial-2.0.76",
        "claude/stdin-interrupt-2.0.76",
        "claude/bare-tools-2.1.358",
        "claude/bare-compact-auto-2.1.358",
        "claude/bare-stdin-multi-2.1.358",
        "codex/plain-0.177.3",
        "codex/commands-0.177.3",
        "codex/plain-0.93.0",
        "pi/json-tools-1.10.0",
    ];
    for name in names {
        let stream = total(&[log(name)]);
        let both = total(&[log(name), log(&format!("{name}.session")), log(name)]);
        let is_same_cost =
            stream.usage.cost.is_none() || (cost(&both) - cost(&stream)).abs() < 1e-9;
        if counts(&both) != counts(&stream) || !is_same_cost {
            wrong.push((name, counts(&both), counts(&stream), cost(&both), cost(&stream)));
        }
    }
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn a_sub_agents_file_adds_nothing_to_the_stream_that_has_its_tokens() {
    let name = |ending: &str| log(&format!("claude/subagent-2.0.76{ending}"));
    let stream = total(&[name("")]);
    let files = [
        "",
        ".session",
        ".agent-afc319d.session",
        ".agent-a1a1179.session",
        ".agent-a85f19d.session",
    ];
    let all = total(&files.map(name));
    assert_eq!((all.usage, all.tool_calls), (stream.usage, stream.tool_calls));
    assert_eq!(all.estimated_cost, None);
}

#[test]
fn the_stream_of_a_codex_fork_has_its_past_taken_out_by_its_rollout() {
    let [stream, saved] = ["", ".session"].map(|it| log(&format!("codex/fork-0.177.3{it}")));
    assert_eq!(figures(&total(&[stream, saved])), [1, 0, 1128]);
}

#[test]
fn a_stream_that_goes_further_than_a_backup_adds_the_rest() {
    let logs = ["codex/resume-first-0.177.3.session", "codex/resume-second-0.177.3"].map(log);
    assert_eq!(figures(&total(&logs)), [2, 2, 3782]);
}

#[test]
fn a_stream_adds_its_own_run_to_a_saved_session_that_lacks_it() {
    let pair = |names: [&str; 2]| total(&names.map(|name| log(&format!("claude/{name}"))));
    let resumed = pair(["bare-resume-1-first-2.1.358.session", "bare-resume-2-resumed-2.1.358"]);
    assert_eq!(counts(&resumed), [2, 0, 1, 483, 267, 7581, 1197]);
    assert_eq!(
        pair(["resume-2-resumed-2.0.76", "resume-2-resumed-2.0.76.session"]).usage.input,
        Some(829)
    );
    assert_eq!(
        figures(&pair(["bare-resume-1-first-2.1.358", "bare-resume-3-forked-2.1.358.session"])),
        [3, 1, 670]
    );
}

#[test]
fn a_stream_finds_its_saved_run_whatever_their_verdicts() {
    let logs =
        |names: &[&str]| names.iter().map(|name| log(&format!("codex/{name}"))).collect::<Vec<_>>();
    let mixed =
        logs(&["subagent-0.93.0", "subagent-0.93.0.session", "subagent-0.93.0.child.session"]);
    assert_eq!(figures(&total(&mixed))[..2], [3, 7]);
    assert_eq!(
        figures(&total(&logs(&["sigint-0.177.3", "sigint-resumed-0.177.3.session"])))[..2],
        [2, 2]
    );
}

#[test]
fn a_saved_session_gives_its_streams_facts_their_project_and_model() {
    for name in ["codex/commands-0.177.3", "pi/rpc-compaction-1.10.0"] {
        let logs = [log(name), log(&format!("{name}.session"))];
        let report = report(&Query::by([By::Project, By::Session]), &logs);
        assert!(
            report.groups.iter().all(|group| group.keys.iter().all(Option::is_some)),
            "{report:?}"
        );
    }
}

#[test]
fn a_copy_that_has_lost_its_start_or_one_line_raises_no_total() {
    for name in [
        "codex/commands-0.177.3.session",
        "codex/resume-second-0.93.0.session",
        "pi/json-tools-1.10.0.session",
    ] {
        let whole = log(name);
        let (lines, alone) =
            (whole.split_inclusive('\n').collect::<Vec<_>>(), total(std::slice::from_ref(&whole)));
        for at in (1..lines.len() - 4).step_by(3) {
            let torn =
                [&lines[..at], &[&lines[at][..40], "\n"], &lines[at + 1..]].concat().concat();
            assert_eq!(
                counts(&total(&[torn, whole.clone()])),
                counts(&alone),
                "{name}, torn at {at}"
            );
            let tail = total(&[lines[at..].concat(), whole.clone()]);
            assert_eq!(counts(&tail)[3..], counts(&alone)[3..], "{name}, from {at}");
        }
    }
}

#[test]
fn a_batch_of_lines_that_comes_again_changes_no_outcome() {
    for (name, batch) in [
        ("codex/commands-0.177.3", 15..18),
        ("claude/tools-2.1.358", 1..5),
        ("claude/hooks-2.0.76.session", 3..8),
        ("opencode/tools-1.19.5", 2..9),
    ] {
        let whole = log(name);
        let lines: Vec<_> = whole.split_inclusive('\n').collect();
        let end = batch.end.min(lines.len());
        let again = [&lines[..end], &lines[batch.start.min(end - 2)..]].concat().concat();
        let runs = |log: &str| -> Vec<_> {
            let activities = follow(Follower::detecting(), log.as_bytes());
            outcomes(&activities)
                .iter()
                .map(|run| (run.status, run.tool_calls, run.usage))
                .collect()
        };
        assert_eq!(runs(&again), runs(&whole), "{name}");
    }
}

#[test]
fn a_failure_of_one_line_is_a_run_beside_any_other_format() {
    let failed = log("opencode/error-401-1.19.5");
    for name in
        ["claude/text-2.0.76", "codex/plain-0.177.3", "gemini/tools-0.72.0", "pi/json-text-1.10.0"]
    {
        for joined in [log(name) + &failed, failed.clone() + &log(name)] {
            assert_eq!(counts(&total(&[joined]))[..2], [2, 1], "{name}");
        }
    }
}

#[test]
fn a_thread_that_fails_alike_on_each_night_has_a_run_for_each() {
    let night = |day| {
        log("codex/overflow-0.177.3")
            .lines()
            .map(|line| format!("2026-12-0{day}T03:00:00Z {line}\n"))
            .collect::<String>()
    };
    let (query, mut stats) = (Query::default(), Stats::default());
    for (file, log) in [1, 2, 2].map(night).iter().enumerate() {
        let follower =
            Follower::new(guestwire_host::protocol::Format::Codex).with_container_log(true);
        stats.merge(tally(&query, &file.to_string(), &follow(follower, log.as_bytes())));
    }
    assert_eq!(stats.into_report().total.failed, 2);
}

#[test]
fn two_sessions_behind_a_gateway_that_reuses_ids_are_two() {
    let session = |id: &str| {
        let entry = |kind: &str, message: &str| {
            format!(
                "{{'type':'{kind}','sessionId':'{id}','parentUuid':null,'uuid':'{id}-{kind}','message':{message}}}\n"
            )
        };
        let reply = "{'id':'msg_1','role':'assistant','content':[{'type':'text','text':'Done.'}],'usage':{'input_tokens':7}}";
        (entry("user", "{'role':'user','content':'Go'}") + &entry("assistant", reply))
            .replace('\'', "\"")
    };
    assert_eq!(figures(&total(&[session("a"), session("b"), session("a")])), [2, 0, 14]);
}

#[test]
fn a_warning_of_a_sub_agent_stands_only_while_its_file_is_missing() {
    for [parent, child] in [
        ["claude/subagent-2.0.76", "claude/subagent-2.0.76.agent-afc319d"],
        ["codex/subagent-v2-0.177.3", "codex/subagent-v2-0.177.3.child"],
    ] {
        let [parent, child] = [parent, child].map(|name| log(&format!("{name}.session")));
        let alone = total(std::slice::from_ref(&parent));
        assert!(alone.warnings.contains(&(WarningCode::SubAgentMissing, 1)));
        assert_eq!(alone.bound_on_tokens(), Bound::AtLeast);
        let both = total(&[parent, child]).warnings;
        assert!(both.iter().all(|(code, _)| *code != WarningCode::SubAgentMissing), "{both:?}");
    }
}

#[test]
fn a_saved_sessions_own_totals_add_its_compaction() {
    let total = total(&[log("claude/bare-compact-auto-2.1.358.session")]);
    assert_eq!(counts(&total)[3..], [885, 495, 195_991, 2155]);
    assert!((cost(&total) - 0.076_958_55).abs() < 1e-9, "{total:?}");
    assert_eq!(total.bound_on_tokens(), Bound::Exact);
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
