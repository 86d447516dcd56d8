//! Fills a corpus folder from the recordings, and writes a dictionary of every marker, key and name.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs, io};

use guestwire_codecs::Decoder;
use guestwire_fuzz::{Case, Move, SESSION_FORMATS};
use guestwire_protocol::internal::{ChosenBy, Shape};
use guestwire_protocol::{Format, Record, WireForm};

const MAX_SEED: usize = 2048;
const STAMP: &str = "2026-12-25T10:00:00.000000000Z ";

/// What stands around a line in a stored log.
const WRAPPERS: [(&str, &str); 8] = [
    (STAMP, "\n"),
    ("2026-12-25T10:00:00Z stdout F ", "\n2026-12-25T10:00:00Z stderr P x\n"),
    ("[pod/a/b] ", "\n[pod/c/d] x\n"),
    ("\x1B[36ma-1  | \x1B[0m", "\n"),
    ("Dec 25 10:00:00 host a[1]: ", "\n"),
    ("2026-12-25T10:00:00+0000 host a[1]: ", "\n"),
    ("job\tstep\t2026-12-25T10:00:00.0000000Z ", "\n"),
    ("\x1B[?25l", "\x1B[K\r\n"),
];

const SYNTAX: [&str; 29] = [
    "<script>",
    "![a](https://a.test)",
    "[a](javascript:a)",
    "\n```\n",
    "\n|a|\n|-|\n",
    "\u{FEFF}",
    "\u{2028}",
    "\r\n",
    "\n\n",
    "\x1B[0m",
    "\x1B]0;",
    "data: ",
    "event: ",
    "retry",
    ": ping",
    "[DONE]",
    "[pod/a/b] ",
    STAMP,
    "__THYME_",
    r"\ud83e",
    r"\udd8b",
    r"\u0074",
    "null",
    "true",
    "-0",
    "1e999",
    "18446744073709552000",
    "\"__proto__\":",
    r#"{"a":[1],"b":[1.0]}"#,
];

fn main() -> io::Result<()> {
    let corpus = PathBuf::from(env::args_os().nth(1).expect("usage: seed FOLDER"));
    let mut count = 0;
    let mut save = |target: &str, header: [u8; 3], body: &[u8]| {
        count += 1;
        fs::create_dir_all(corpus.join(target))?;
        fs::write(corpus.join(format!("{target}/seed-{count}")), [&header, body].concat())
    };
    for (index, name) in (0..).zip(["docker-attach.bin", "docker-json-file.log"]) {
        save("log", [index, 0, 3], guestwire_fixtures::log(name).expect(name))?;
    }
    save("log", [2, 0, 3], br#"{"__REALTIME_TIMESTAMP":"1","_PID":"1","MESSAGE":"data: {}"}"#)?;
    let mut wrappers = WRAPPERS.iter().cycle();
    let (mut checks, mut moves) = ((0..9).cycle(), Move::ALL.iter().cycle());
    let mut sizes_seen = BTreeSet::new();
    for recording in guestwire_fixtures::recordings() {
        let Some(index) = Format::ALL.iter().position(|it| Some(it.name()) == recording.format)
        else {
            continue;
        };
        let (format, index) = (Format::ALL[index], index as u8);
        let lines: Vec<_> = recording.bytes.split_inclusive(|&byte| byte == b'\n').collect();
        let mut save_for_hosts = |seed: u8, body: &[u8]| {
            let first_byte = index + checks.next().unwrap_or(0) * Format::ALL.len() as u8;
            ["document", "engine", "export", "redact"]
                .iter()
                .try_for_each(|target| save(target, [first_byte, 0, seed], body))
        };
        save_for_hosts(0, &recording.bytes[..recording.bytes.len().min(MAX_SEED)])?;
        save_for_hosts(128, &recording.bytes[..recording.bytes.len().min(64)])?;
        let pieces = lines.chunks(6).map(<[_]>::concat).filter(|few| few.len() <= MAX_SEED);
        pieces.clone().try_for_each(|few| save_for_hosts(7, &few))?;
        pieces.clone().try_for_each(|few| save("stream", [index, 0, 3], &few))?;
        if let Some(protocol) = SESSION_FORMATS.iter().position(|it| *it == format) {
            for (few, next) in pieces.zip(&mut moves) {
                let play = [&Move::Prompt.line()[..], &few, &next.line(), lines[lines.len() - 1]];
                save("session", [protocol as u8, 0, 10], &play.concat())?;
            }
        }
        let stamped = lines.iter().take(3).flat_map(|line| [STAMP.as_bytes(), line]);
        save("stream", [index, Case::CONTAINER_LOG, 3], &stamped.collect::<Vec<_>>().concat())?;
        if let Some((ahead, behind)) = wrappers.next() {
            let wrap = |line: &&[u8]| {
                [ahead.as_bytes(), line.trim_ascii_end(), behind.as_bytes()].concat()
            };
            save(
                "log",
                [index, 0, 3],
                &lines.iter().take(4).flat_map(wrap).take(MAX_SEED).collect::<Vec<_>>(),
            )?;
        }

        for record in
            Decoder::new(format).decode_all(&recording.bytes).filter_map(|it| it.into_record())
        {
            let json = record.to_json();
            let marker = format.shapes().iter().position(|(marker, _)| *marker == record.marker());
            if json.as_str().len() <= MAX_SEED && sizes_seen.insert((index, json.as_str().len())) {
                save("json", [index, 0, marker.unwrap_or(0) as u8], json.as_str().as_bytes())?;
            }
        }
    }
    fs::write(corpus.join("dictionary"), dictionary())
}

fn dictionary() -> String {
    let mut words = BTreeSet::from(SYNTAX.map(String::from));
    let mut pending = Vec::new();
    for (marker, shape) in Format::ALL.iter().flat_map(|format| format.shapes()) {
        words.extend(marker.map(String::from));
        pending.push(shape);
    }
    let mut defined = BTreeSet::new();
    while let Some(shape) = pending.pop() {
        match shape {
            Shape::Names { values, .. } => {
                words.extend(values.iter().map(|it| format!("\"{it}\"")))
            }
            Shape::List(inner) | Shape::Map(inner) => pending.push(*inner),
            Shape::Either(shapes) => pending.extend(shapes),
            Shape::Object(members) => {
                words.extend(members.iter().map(|member| format!("\"{}\":", member.key)));
                pending.extend(members.into_iter().map(|member| member.shape));
            }
            Shape::Choice { tag, variants } => {
                for variant in variants {
                    if let (Some(tag), ChosenBy::Tag(name)) = (tag, variant.chosen_by) {
                        words.insert(format!("\"{tag}\":\"{name}\""));
                    }
                    pending.push(variant.shape);
                }
            }
            // A generic type has one name and many shapes, so names cannot tell what was seen.
            Shape::Named { define, .. } if defined.insert(format!("{:?}", define())) => {
                pending.push(define())
            }
            _ => {}
        }
    }
    let hex = |word: &String| word.bytes().map(|byte| format!("\\x{byte:02x}")).collect::<String>();
    words.iter().map(|word| format!("\"{}\"\n", hex(word))).collect()
}
