//! Law 6: whatever makes a verdict or a total doubtful is among the errors or warnings.

use proptest::prelude::*;
use proptest::sample::Index;

use crate::log::Log;
use crate::{for_each_format, one_of};

/// The log with the second half of one record missing.
fn torn(log: &Log, record: Index) -> Log {
    let records: Vec<_> = log.records().collect();
    let item = record.get(&records);
    let (start, length) = (item.offset as usize, item.bytes.trim_ascii_end().len());
    let bytes = [&log.bytes[..start + length / 2], &log.bytes[start + length..]].concat();
    log.with_bytes(format_args!("torn on line {}", item.line), bytes)
}

#[test]
fn people_see_a_doubt_wherever_they_see_the_verdict() {
    let strategy = |logs: Vec<Log>| Some((one_of(logs)?, any::<Index>(), 0..2));
    for_each_format(2, strategy, |(log, record, code)| {
        let log = torn(&log, record);
        let runs = log.follow(Some(code)).runs;
        let firsts =
            runs.iter().flat_map(|run| [run.errors.first(), run.warnings.first()]).flatten();
        let starts: Vec<String> = firsts
            .map(|note| {
                note.message.chars().take_while(|c| (' '..='~').contains(c)).take(40).collect()
            })
            .collect();
        for command in ["summary", "view"] {
            let args = [command, "--format", log.format.name(), "--exit-code", &code.to_string()];
            let shown = crate::support::run(&args, &log.bytes).stdout;
            for start in &starts {
                prop_assert!(
                    shown.contains(start.trim()),
                    "`{}` of {:?} lacks: {}",
                    command,
                    log,
                    start
                );
            }
        }
        Ok(())
    });
}
