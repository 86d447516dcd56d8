//! The two targets that are server-sent events.

use std::io::Write;

use anyhow::{Result, ensure};
use guestwire_host::export::{AgUi, PiToAlineo};
use guestwire_host::{Pipe, Update};

use crate::input::OpenLog;
use crate::output::Output;

pub fn write_ag_ui(log: &mut OpenLog, out: &mut Output) -> Result<()> {
    let mut exporter = AgUi::new();
    while let Some(update) = log.next(out)? {
        match update {
            Update::Item(_, item) => exporter.seed_ids(&item.bytes),
            Update::Activity(activity) => {
                for frame in exporter.push_frames(&activity) {
                    out.write_all(b"data: ")?;
                    out.json_line(frame.data())?;
                    out.write_all(b"\n")?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

pub fn write_alineo(log: &mut OpenLog, out: &mut Output) -> Result<()> {
    ensure!(
        !log.is_redacted(),
        "--to alineo passes Pi's records on as they are, so it cannot mask secrets; use another target"
    );
    let (mut translator, mut first) = (PiToAlineo::new(), None);
    while let Some(update) = log.next(out)? {
        let stream = (log.source_number(), log.format());
        ensure!(
            *first.get_or_insert(stream) == stream,
            "the log has several sources or formats, and alineo's events cannot tell them apart"
        );
        // Pi has no records on stderr.
        if let Update::Item(Pipe::Stdout, item) = update {
            out.json_lines(&translator.push(&item))?;
        }
    }
    Ok(())
}
