//! Where the bytes come from, and how they are packed.

use std::io::Write;

use flate2::{Compression, write::GzEncoder};

use crate::support::run;
use crate::{START, START_ITEM};

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn input_is_a_file_or_else_stdin() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(START.as_bytes()).unwrap();
    assert_eq!(run(&["decode", file.path().to_str().unwrap()], "a").quiet_success(), START_ITEM);
    assert_eq!(run(&["decode", "-"], START).quiet_success(), START_ITEM);
}

#[test]
fn a_missing_file_or_a_folder_exits_2_with_its_name() {
    let folder = tempfile::tempdir().unwrap();
    for path in [&folder.path().join("absent.jsonl"), folder.path()] {
        let path = path.to_str().unwrap();
        for command in ["decode", "encode"] {
            run(&[command, "--format", "pi", path], "").assert_exit(2, &[path]);
        }
    }
}

#[test]
fn gzip_is_unpacked_also_when_files_were_joined() {
    let joined = [gzip(&START[..5]), gzip(&START[5..])].concat();
    assert_eq!(run(&["decode"], joined).quiet_success(), START_ITEM);
}

#[test]
fn a_gzip_file_that_is_cut_short_gives_its_items_and_then_exits_2() {
    let packed = gzip(START);
    let run = run(&["decode", "--format", "pi"], &packed[..packed.len() - 4]);
    run.assert_exit(2, &["cannot read <stdin>"]);
    assert_eq!(run.stdout, START_ITEM);
}

#[test]
fn utf16_is_read_by_its_bom() {
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<_> = format!("\u{FEFF}{START}").encode_utf16().flat_map(to_bytes).collect();
        assert!(run(&["decode"], bytes).quiet_success().ends_with("{\"type\":\"turn_start\"}}\n"));
    }
}

#[test]
fn offsets_count_a_utf8_bom_and_invalid_bytes_as_they_are_in_the_file() {
    let input = [b"\xEF\xBB\xBF\xFF\n", START.as_bytes()].concat();
    assert!(run(&["decode"], input).quiet_success().contains(r#""line":2,"offset":5,"#));
}

#[test]
fn encode_reads_items_that_were_saved_with_a_bom() {
    let wire = run(&["encode", "--format", "pi"], format!("\u{FEFF}{START_ITEM}"));
    assert_eq!(wire.quiet_success(), START);
}
