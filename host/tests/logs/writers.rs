//! What each tool makes of a guest's output.

use guestwire_host::codecs::log::Wrapper;
use serde_json::json;

use crate::lines;

const STAMP: &str = "2026-12-26T10:00:00.123456789Z";
const DOCKER_PART: usize = 16 * 1024;
const GITLAB_PART: usize = 9 * 1024;
const JOURNAL_PART: usize = 48 * 1024;
/// What a guest writes to stderr between two parts of a line.
const NOISE: &str = "retrying";

/// Numbers that are the same in every run.
pub struct Dice(pub u64);

impl Dice {
    /// A number below `bound`.
    pub fn roll(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }

    /// Cuts `bytes` anywhere, into parts of any scale up to 32 KiB.
    pub fn split<'a>(&mut self, mut bytes: &'a [u8]) -> Vec<&'a [u8]> {
        let (mut parts, longest) = (Vec::new(), 1 << (5 + self.roll(11)));
        while !bytes.is_empty() {
            let length = bytes.len().min(1 + self.roll(longest));
            parts.extend(bytes.split_off(..length));
        }
        parts
    }
}

/// The log of `output`, whose lines all end. `name` is the source's, where the wrapper has one.
pub fn wrap(wrapper: Wrapper, name: &str, output: &[u8], dice: &mut Dice) -> Vec<u8> {
    let has_times = dice.roll(2) == 0;
    let stamped = |line: &[u8]| -> Vec<u8> {
        line.chunks(DOCKER_PART).flat_map(|part| [STAMP.as_bytes(), b" ", part].concat()).collect()
    };
    let named = |prefix: String, line: &[u8]| {
        [prefix.into_bytes(), if has_times { stamped(line) } else { line.into() }].concat()
    };
    let wrap_line = |line: &[u8]| match wrapper {
        Wrapper::DockerFrames => frames(line, dice),
        Wrapper::DockerJson => json_file(line, dice),
        Wrapper::JournalJson => journal_json(name, line),
        Wrapper::Directions => {
            let line = String::from_utf8_lossy(content(line));
            format!("{}\n", json!({"dir": "out", "record": line})).into_bytes()
        }
        Wrapper::Cri => cri(line, dice),
        Wrapper::Kubectl => named(format!("[pod/{name}/main] "), line),
        Wrapper::DockerCompose => named(format!("\x1B[36m{name:9} | \x1B[0m"), line),
        Wrapper::Journal => journal(name, line),
        Wrapper::GitHubActions => {
            [format!("{name}\tRun\t2026-12-26T10:00:00.1234567Z ").as_bytes(), line].concat()
        }
        Wrapper::Timestamps => stamped(line),
        Wrapper::Terminal => [b"\x1B[?25l", content(line), b"\x1B[K\r\n"].concat(),
        Wrapper::GitLab => gitlab(line),
        Wrapper::AwsLogs => {
            [format!("2026-12-26T10:00:00.123000+00:00 {name} ").as_bytes(), line].concat()
        }
        Wrapper::Jenkins => [b"[2026-12-26T10:00:00.123Z] ", line].concat(),
        Wrapper::Ts => [b"Dec 26 10:00:00 ", line].concat(),
        _ => panic!("nothing writes {wrapper}"),
    };
    lines(output).flat_map(wrap_line).collect()
}

fn content(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\n").unwrap()
}

fn frames(line: &[u8], dice: &mut Dice) -> Vec<u8> {
    let frame = |stream, part: &[u8]| {
        [&[stream, 0, 0, 0], &(part.len() as u32).to_be_bytes(), part].concat()
    };
    let parts: Vec<_> = dice.split(line).into_iter().map(|part| frame(1, part)).collect();
    parts.join(&frame(2, format!("{NOISE}\n").as_bytes())[..])
}

fn json_file(line: &[u8], dice: &mut Dice) -> Vec<u8> {
    let entry =
        |stream, log: &str| format!("{}\n", json!({"log": log, "stream": stream, "time": STAMP}));
    let line = String::from_utf8_lossy(line);
    let (start, rest) = line.split_at(line.floor_char_boundary(dice.roll(line.len())));
    let noise = entry("stderr", &format!("{NOISE}\n"));
    [entry("stdout", start), noise, entry("stdout", rest)].concat().into_bytes()
}

fn cri(line: &[u8], dice: &mut Dice) -> Vec<u8> {
    let parts = dice.split(line).into_iter().map(|part| match part.ends_with(b"\n") {
        true => [format!("{STAMP} stdout F ").as_bytes(), part].concat(),
        false => [format!("{STAMP} stdout P ").as_bytes(), part, b"\n"].concat(),
    });
    parts.collect::<Vec<_>>().join(format!("{STAMP} stderr F {NOISE}\n").as_bytes())
}

/// The runner ends a long line of its own accord, and marks what continues it with `+`.
fn gitlab(line: &[u8]) -> Vec<u8> {
    let marks = std::iter::once(b' ').chain(std::iter::repeat(b'+'));
    let parts = content(line).chunks(GITLAB_PART).chain((line == b"\n").then_some(&b""[..]));
    let entry =
        |(part, mark)| [b"2026-12-26T10:00:00.123456Z 01O", &[mark][..], part, b"\n"].concat();
    parts.zip(marks).flat_map(entry).collect()
}

/// The journal strips white space from the end of an entry, and drops one that is empty.
fn journal_entries(line: &[u8]) -> impl Iterator<Item = (&[u8], bool)> {
    let parts = content(line).chunks(JOURNAL_PART);
    let entries = parts.map(|part| (part.trim_ascii_end(), part.len() == JOURNAL_PART));
    entries.filter(|(message, _)| !message.is_empty())
}

fn journal(name: &str, line: &[u8]) -> Vec<u8> {
    let prefix = format!("Dec 26 10:00:00 host {name}[7]: ");
    journal_entries(line)
        .flat_map(|(message, _)| [prefix.as_bytes(), message, b"\n"].concat())
        .collect()
}

fn journal_json(name: &str, line: &[u8]) -> Vec<u8> {
    let entry = |(message, is_cut): (&[u8], bool)| {
        let mut entry =
            json!({"__REALTIME_TIMESTAMP": "1798279200000000", "SYSLOG_IDENTIFIER": name});
        entry["MESSAGE"] = str::from_utf8(message).map_or_else(|_| message.into(), Into::into);
        if is_cut {
            entry["_LINE_BREAK"] = "line-max".into();
        }
        format!("{entry}\n").into_bytes()
    };
    journal_entries(line).flat_map(entry).collect()
}
