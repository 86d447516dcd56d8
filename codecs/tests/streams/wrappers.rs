//! Each wrapper as its tool writes it, and what it takes for one to count.

use std::time::{Duration, UNIX_EPOCH};

use bytes::BytesMut;
use guestwire_codecs::Decoder;
use guestwire_codecs::log::{LogPipe, OffsetMap, Piece, Unwrapper, Wrapper, WrapperDetector};
use guestwire_codecs::protocol::Format;

const RECORD: &str = r#"{"type":"turn_start"}"#;
const STAMP: &str = "1970-01-01T00:00:07.000000000Z";

fn detect_with(mut detector: WrapperDetector, log: &[u8]) -> Option<Wrapper> {
    let mut bytewise = detector.clone();
    detector.feed(log);
    detector.finish();
    log.chunks(1).for_each(|byte| bytewise.feed(byte));
    bytewise.finish();
    assert_eq!(detector.wrapper(), bytewise.wrapper());
    detector.wrapper()
}

fn detect(log: impl AsRef<[u8]>) -> Option<Wrapper> {
    detect_with(WrapperDetector::new(), log.as_ref())
}

fn unwrap_in_reads(mut unwrapper: Unwrapper, log: &[u8], read: usize) -> Vec<Piece> {
    let (mut pieces, mut buffer) = (Vec::new(), BytesMut::new());
    for chunk in log.chunks(read) {
        buffer.extend_from_slice(chunk);
        pieces.extend(std::iter::from_fn(|| unwrapper.unwrap(&mut buffer)));
    }
    pieces.extend(std::iter::from_fn(|| unwrapper.unwrap_eof(&mut buffer)));
    pieces
}

/// The pieces of a log, which must be detected as `wrapper`, tile it, and not depend on the reads.
#[track_caller]
fn pieces(wrapper: Wrapper, log: impl AsRef<[u8]>) -> Vec<Piece> {
    let log = log.as_ref();
    assert_eq!(detect(log), Some(wrapper));
    let mut detector = WrapperDetector::new();
    detector.feed(log);
    detector.finish();
    let [pieces, bytewise] =
        [usize::MAX, 1].map(|read| unwrap_in_reads(detector.unwrapper().unwrap(), log, read));
    assert!(pieces == bytewise);
    let end = pieces.iter().fold(0, |end, piece| {
        assert_eq!(piece.offset, end);
        end + piece.length
    });
    assert_eq!(end, log.len() as u64);
    pieces
}

/// Asserts each piece as `SOURCE[PROCESS] PIPE @SECONDS: TEXT`, without the parts that it lacks.
#[track_caller]
fn check(wrapper: Wrapper, log: impl AsRef<[u8]>, expected: &[&str]) {
    let describe = |piece: &Piece| {
        let seconds = piece.time.map(|time| time.duration_since(UNIX_EPOCH).unwrap().as_secs_f64());
        let labels = [
            piece.source.as_deref().map(String::from),
            piece.process.map(|process| format!("[{process}]")),
            piece.pipe.map(|pipe| format!("{pipe:?}")),
            seconds.map(|seconds| format!("@{seconds}")),
        ];
        let labels: Vec<_> = labels.into_iter().flatten().collect();
        format!("{}: {}", labels.join(" "), String::from_utf8_lossy(&piece.bytes))
    };
    assert_eq!(pieces(wrapper, log).iter().map(describe).collect::<Vec<_>>(), expected);
}

fn joined(pieces: &[Piece]) -> String {
    pieces.iter().map(|piece| String::from_utf8_lossy(&piece.bytes)).collect()
}

fn frame(stream: u8, payload: &str) -> Vec<u8> {
    [&[stream, 0, 0, 0], &(payload.len() as u32).to_be_bytes(), payload.as_bytes()].concat()
}

#[test]
fn a_frame_gives_its_pipe_and_need_not_end_with_a_line() {
    let log = [frame(1, "a\nb"), frame(2, "ten bytes\n"), frame(1, ""), frame(1, "c\n")].concat();
    let expected = ["Stdout: a\n", "Stdout: b", "Stderr: ten bytes\n", "Stdout: ", "Stdout: c\n"];
    check(Wrapper::DockerFrames, log, &expected);
}

#[test]
fn a_frame_that_is_cut_gives_what_came() {
    check(Wrapper::DockerFrames, &frame(1, "abcdef")[..11], &["Stdout: abc"]);
}

#[test]
fn the_zeros_that_rotation_leaves_are_no_frames() {
    assert_eq!(detect("\0".repeat(20) + RECORD + "\n"), None);
}

#[test]
fn an_entry_of_json_file_without_a_newline_goes_on() {
    let log = r#"{"log":"\u003ca","stream":"stdout","time":"1970-01-01T00:00:01.5Z"}
{"log":"e\n","stream":"stderr","attrs":{"tag":"t"},"time":"1970-01-01T00:00:02Z"}
{"stream":"stdout","time":"1970-01-01T00:00:03Z"}
"#;
    check(Wrapper::DockerJson, log, &["Stdout @1.5: <a", "Stderr @2: e\n", "Stdout @3: "]);
}

#[test]
fn a_log_that_is_cut_anywhere_in_its_last_line_keeps_its_wrapper() {
    let entry = r#"{"log":"{\"a\":1}\n","stream":"stdout","time":"1970-01-01T00:00:01Z"}"#;
    for (wrapper, line) in [
        (Wrapper::DockerJson, entry.to_owned()),
        (Wrapper::Cri, format!("{STAMP} stdout F {RECORD}")),
        (Wrapper::Journal, format!("1970-01-01T00:00:07+00:00 host agent[7]: {RECORD}")),
    ] {
        for cut in 0..line.len() {
            assert_eq!(detect(format!("{line}\n{}", &line[..cut])), Some(wrapper), "{cut}");
        }
    }
}

#[test]
fn cri_marks_a_line_that_goes_on_and_may_add_tags() {
    let log = format!(
        "{STAMP} stdout P a \n{STAMP} stderr F e\n{STAMP} stdout F:x b\n{STAMP} stdout F\n"
    );
    check(
        Wrapper::Cri,
        log,
        &["Stdout @7: a ", "Stderr @7: e\n", "Stdout @7: b\n", "Stdout @7: \n"],
    );
}

#[test]
fn kubectl_names_the_pod_and_its_container() {
    check(Wrapper::Kubectl, "[pod/a/x] 1\n[pod/b/y] \n", &["a/x: 1\n", "b/y: \n"]);
    check(Wrapper::Kubectl, format!("[pod/a/x] {STAMP} 1\r\n"), &["a/x @7: 1\r\n"]);
}

#[test]
fn a_time_behind_a_name_is_the_guests_unless_every_line_has_one() {
    let log = format!("[pod/a/x] {STAMP} {RECORD}\n[pod/a/x] 1\n");
    check(Wrapper::Kubectl, log, &[&format!("a/x: {STAMP} {RECORD}\n"), "a/x: 1\n"]);
}

#[test]
fn compose_pads_and_colours_its_names() {
    let log =
        "db-1     | a\n\x1B[36magent-1  | \x1B[0m b\n\x1B[33mold_1    |\x1B[0m c\ndb-1     |\n";
    check(Wrapper::DockerCompose, log, &["db-1: a\n", "agent-1:  b\n", "old_1: c\n", "db-1: \n"]);
}

#[test]
fn docker_stamps_each_part_of_a_long_line_also_behind_a_name() {
    let part = "x".repeat(16 * 1024);
    for (wrapper, name) in [(Wrapper::Timestamps, ""), (Wrapper::DockerCompose, "a-1  | ")] {
        let pieces = pieces(wrapper, format!("{name}{STAMP} {part}{STAMP} {part}{STAMP} y\n"));
        assert!(joined(&pieces) == format!("{part}{part}y\n"));
    }
}

#[test]
fn journalctl_has_a_time_for_each_short_mode() {
    for (time, seconds) in [
        ("Jan 01 00:00:07", ""),
        ("Jan  1 00:00:07.500000", ""),
        ("déc. 26 00:00:07", ""),
        ("1970-01-01T01:00:07+0100", " @7"),
        ("1970-01-01T00:00:07.500000+00:00", " @7.5"),
        ("Thu 1970-01-01 00:00:07 UTC", " @7"),
        ("Thu 1970-01-01 01:00:07 CET", ""),
        ("[    7.500000]", ""),
        ("[    7.500000 <    0.250000 >]", ""),
        ("7.500000", " @7.5"),
    ] {
        let log = format!("{time} host agent[12]: a\n{time} agent[12]: b\n{time} host sudo: c\n");
        let expected = [("agent [12]", 'a'), ("agent [12]", 'b'), ("sudo", 'c')]
            .map(|(source, text)| format!("{source}{seconds}: {text}\n"));
        check(Wrapper::Journal, log, &expected.each_ref().map(String::as_str));
    }
}

#[test]
fn the_journal_cuts_a_line_at_48_kib_and_strips_the_spaces_there() {
    for spaces in [0, 3] {
        let part = "x".repeat(48 * 1024 - spaces);
        let log = format!("Jan 01 00:00:07 h a[1]: {part}\nJan 01 00:00:07 h a[1]: y\n");
        assert!(joined(&pieces(Wrapper::Journal, log)) == part + &" ".repeat(spaces) + "y\n");
    }
}

#[test]
fn the_blank_line_that_the_journal_dropped_from_an_event_is_put_back() {
    let log = "Jan 01 00:00:07 h a[1]: event: e\nJan 01 00:00:07 h a[1]: data: 1\n";
    assert_eq!(joined(&pieces(Wrapper::Journal, log)), "event: e\ndata: 1\n\n");
}

#[test]
fn an_entry_of_the_journal_has_text_or_bytes_and_says_if_it_goes_on() {
    let log = r#"{"__CURSOR":"c","__REALTIME_TIMESTAMP":"7000000","SYSLOG_IDENTIFIER":"a","_PID":"1","MESSAGE":"x","_LINE_BREAK":"line-max"}
{"MESSAGE":[121,27],"_COMM":"b","__REALTIME_TIMESTAMP":"7500000"}
{"MESSAGE":"z","CONTAINER_NAME":"c","CONTAINER_PARTIAL_MESSAGE":"true","__REALTIME_TIMESTAMP":"0"}
"#;
    check(Wrapper::JournalJson, log, &["a [1] @7: x", "b @7.5: y\x1B\n", "c @0: z"]);
}

#[test]
fn what_journalctl_left_out_is_marked() {
    let omitted = |wrapper, log| {
        pieces(wrapper, log).iter().map(|piece| piece.is_omitted).collect::<Vec<_>>()
    };
    let short =
        "Jan 01 00:00:07 h a[1]: [48.0K blob data]\nJan 01 00:00:07 h a[1]: [52B blob data]\n";
    assert_eq!(omitted(Wrapper::Journal, short), [true, false]);
    assert_eq!(
        omitted(Wrapper::JournalJson, r#"{"__REALTIME_TIMESTAMP":"0","MESSAGE":null}"#),
        [true]
    );
}

#[test]
fn actions_stamps_the_first_line_of_a_message_and_gh_adds_the_job() {
    let stamp = "1970-01-01T00:00:07.0000000Z";
    let log = format!("\u{FEFF}{stamp} ##[group]Run a\n{{\n{stamp} b\n");
    check(Wrapper::GitHubActions, log, &["@7: ##[group]Run a\n", ": {\n", "@7: b\n"]);
    let log = format!("test (1, x)\tRun a\t\u{FEFF}{stamp} b\n");
    check(Wrapper::GitHubActions, log, &["test (1, x) @7: b\n"]);
}

#[test]
fn a_time_that_happens_to_have_seven_decimals_is_not_actions() {
    let log = format!("1970-01-01T00:00:07.1234567Z {RECORD}\n{STAMP} {RECORD}\n");
    assert_eq!(pieces(Wrapper::Timestamps, log)[1].time, Some(UNIX_EPOCH + Duration::from_secs(7)));
}

#[test]
fn a_terminal_leaves_escapes_at_both_ends_and_those_within_stay() {
    let log =
        format!("\x1B]0;title\x07\r\x1B[2K{RECORD}\x1B[0m\x1B(B\r\na\x1B[1mb\r\n{RECORD}\r\n");
    assert_eq!(
        joined(&pieces(Wrapper::Terminal, log)),
        format!("{RECORD}\r\na\x1B[1mb\r\n{RECORD}\r\n")
    );
}

#[test]
fn the_heading_of_script_shows_a_capture_and_coloured_text_does_not() {
    assert_eq!(
        detect(format!("Script started on x\n{RECORD}\r\n\nScript done on x\n")),
        Some(Wrapper::Terminal)
    );
    assert_eq!(detect("\x1B[32mready\x1B[0m\n"), None);
    assert_eq!(detect(format!("\x1B[32mready\x1B[0m\r\n{RECORD}\r\n")), None);
}

#[test]
fn one_line_of_the_sample_without_the_wrapper_rules_it_out() {
    let echo = format!("{STAMP} {RECORD}\n").repeat(199);
    assert_eq!(detect(&echo), Some(Wrapper::Timestamps));
    for other in ["replaying\n", &format!("{RECORD}\n")] {
        assert_eq!(detect(format!("{other}{echo}")), None);
        assert_eq!(detect(format!("{echo}{other}")), None);
    }
    assert_eq!(detect(format!("{echo}{RECORD}")), None);
}

#[test]
fn the_sample_goes_on_until_it_has_a_record() {
    assert_eq!(detect(format!("{STAMP} working\n").repeat(500) + RECORD + "\n"), None);
}

#[test]
fn blank_lines_and_the_notices_of_its_tool_do_not_count_against_a_wrapper() {
    for (wrapper, notice, prefix) in [
        (Wrapper::Kubectl, "Defaulted container \"a\" out of: a, b", "[pod/a/b]"),
        (Wrapper::Timestamps, "$ docker logs -t agent", STAMP),
        (Wrapper::DockerCompose, "\x1B[2Ka-1 exited with code 0", "a-1  |"),
        (Wrapper::Journal, "-- Boot 0a1b --", "Jan 01 00:00:07 h a[1]:"),
    ] {
        assert_eq!(detect(format!("\n{notice}\n{prefix} {RECORD}\n\r\n{notice}\n")), Some(wrapper));
    }
}

#[test]
fn a_plain_stream_is_known_by_its_first_line() {
    for start in ["warming up\n", "data:", &format!("{RECORD}\n")] {
        let mut detector = WrapperDetector::new();
        detector.feed(start.as_bytes());
        assert_eq!((detector.wants_more(), detector.wrapper()), (false, None));
    }
}

#[test]
fn a_pause_ends_a_sample_of_three_lines_with_a_record() {
    let mut detector = WrapperDetector::new();
    for wrapper in [None, None, Some(Wrapper::Kubectl)] {
        detector.feed(format!("[pod/a/b] {RECORD}\n").as_bytes());
        detector.pause();
        assert_eq!(detector.wrapper(), wrapper);
    }
}

#[test]
fn where_a_wrapper_is_expected_the_first_record_decides() {
    let detect = |log: String| detect_with(WrapperDetector::expecting(), log.as_bytes());
    assert_eq!(detect(format!("a\n{STAMP} stdout F {RECORD}\n{RECORD}\n")), Some(Wrapper::Cri));
    assert_eq!(detect(format!("{RECORD}\n{STAMP} stdout F {RECORD}\n")), None);
}

#[test]
fn a_line_without_the_wrapper_has_no_source_or_pipe() {
    let log = format!("{STAMP} stderr F a\nb\n");
    let pieces = unwrap_in_reads(Unwrapper::new(Wrapper::Cri), log.as_bytes(), 1);
    assert_eq!(
        pieces.iter().map(|piece| piece.pipe).collect::<Vec<_>>(),
        [Some(LogPipe::Stderr), None]
    );
    assert_eq!(joined(&pieces), "a\nb\n");
}

#[test]
fn ts_has_a_time_in_each_usual_form() {
    for (time, seconds) in [
        ("Jan 01 00:00:07", ""),
        ("déc.  1 00:00:07.500000", ""),
        ("00:00:07", ""),
        ("7.500000", ""),
        ("1798279200", "@1798279200"),
        ("1798279200.500000", "@1798279200.5"),
        ("1970-01-01T00:00:07", ""),
        ("[1970-01-01 00:00:07.500000]", ""),
        ("1970-01-01T01:00:07+0100", "@7"),
    ] {
        let expected = [RECORD, " a", ""].map(|text| format!("{seconds}: {text}\n"));
        let log = format!("{time} {RECORD}\n{time}  a\n{time}\n");
        check(Wrapper::Ts, log, &expected.each_ref().map(String::as_str));
    }
}

#[test]
fn jenkins_stamps_only_some_steps_of_a_pipeline() {
    let log = "Started by user a\nCloning\n[1970-01-01T00:00:07.500Z] b\n";
    check(Wrapper::Jenkins, log, &[": Started by user a\n", ": Cloning\n", "@7.5: b\n"]);
    for time in ["00:00:07", "7.500"] {
        check(Wrapper::Jenkins, format!("{time}  a\n{time}   b\n"), &[": a\n", ":  b\n"]);
    }
}

#[test]
fn aws_names_the_stream_and_may_colour_it() {
    let time = "1970-01-01T00:00:07.500000+00:00";
    let log = format!("{time} 1970/[$LATEST]a x\ny\n\x1B[32m{time}\x1B[0m \x1B[36mb\x1B[0m z\n");
    let expected = ["1970/[$LATEST]a @7.5: x\n", "1970/[$LATEST]a @7.5: y\n", "b @7.5: z\n"];
    check(Wrapper::AwsLogs, log, &expected);
    assert_eq!(detect(format!("{time} up\n{time} {RECORD}\n")), Some(Wrapper::Timestamps));
}

#[test]
fn dockers_parts_are_joined_where_only_their_length_shows_them() {
    let part = "x ".repeat(8 * 1024);
    let record = format!("{{\"a\":\"{}\"}}", "x".repeat(16 * 1024 - 8));
    for (wrapper, prefix) in [
        (Wrapper::Journal, "Jan 01 00:00:07 h 0123456789ab[1]:"),
        (Wrapper::AwsLogs, "1970-01-01T00:00:07.500000+00:00 a"),
        (Wrapper::Ts, "1970-01-01T00:00:07"),
    ] {
        let log = [&record, &part, &part, "y"].map(|text| format!("{prefix} {text}\n")).concat();
        assert!(joined(&pieces(wrapper, log)) == format!("{record}\n{part}{part}y\n"), "{wrapper}");
    }
}

#[test]
fn the_journal_tells_a_containers_pipes_by_their_priority() {
    let log = ["6", "3"].map(|priority| {
        format!(r#"{{"MESSAGE":"a","CONTAINER_ID":"c","PRIORITY":"{priority}","__REALTIME_TIMESTAMP":"0"}}"#)
    });
    check(Wrapper::JournalJson, log.join("\n"), &["Stdout @0: a\n", "Stderr @0: a\n"]);
}

#[test]
fn gitlab_gives_the_pipe_and_hides_its_sections() {
    let log =
        format!("{STAMP} 00O \x1B[0Ksection_start:7:a[collapsed=true]\r\x1B[0Kb\n{STAMP} 01E c\n");
    check(Wrapper::GitLab, log, &["Stdout @7: b\n", "Stderr @7: c\n"]);
}

#[test]
fn gitlab_marks_the_line_that_continues_a_long_one() {
    let long = "x".repeat(9000);
    let lines = [format!("01O {long}"), "01E e".into(), format!("01O+{long}"), "01O y".into()];
    let log = lines.each_ref().map(|line| format!("{STAMP} {line}\n")).concat();
    let (mut decoder, mut map, mut buffer) =
        (Decoder::new(Format::Pi), OffsetMap::new(), BytesMut::new());
    let mut items = Vec::new();
    for piece in pieces(Wrapper::GitLab, &log).iter().filter(|it| it.pipe == Some(LogPipe::Stdout))
    {
        map.push(piece);
        buffer.extend_from_slice(&piece.bytes);
        while let Some(mut item) = decoder.decode(&mut buffer) {
            map.place(&mut item);
            items.push((item.line, item.offset as usize, item.bytes.len()));
        }
    }
    assert_eq!(items, [(1, 0, 18_001), (4, log.rfind(STAMP).unwrap(), 2)]);
}

#[test]
fn an_indented_record_proves_a_wrapper_and_rules_one_out() {
    let lines = ["[", "  {", "    \"type\": \"turn_start\"", "  }", "]"];
    let mut detector = WrapperDetector::new();
    detector.feed(lines.map(|line| format!("[pod/a/b] {line}\n")).concat().as_bytes());
    detector.pause();
    assert_eq!(detector.wrapper(), Some(Wrapper::Kubectl));

    let mut detector = WrapperDetector::new();
    detector.feed(lines.join("\r\n").as_bytes());
    assert_eq!((detector.wants_more(), detector.wrapper()), (false, None));
}
