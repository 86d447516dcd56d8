//! The two targets that are server-sent events.

use std::io::Write;

use anyhow::{Result, ensure};
use guestwire_codecs::Item;
use guestwire_host::export::{AgUi, PiToAlineo};
use guestwire_host::{Activity, LogSource, Pipe};
use guestwire_protocol::AnyRecord;

use crate::input::{Observer, Recorded};
use crate::output::Output;

pub fn write_ag_ui(recorded: Recorded, out: &mut Output) -> Result<()> {
    recorded.follow(&mut ToAgUi { exporter: AgUi::new(), out })
}

pub fn write_alineo(recorded: Recorded, out: &mut Output) -> Result<()> {
    ensure!(
        !recorded.is_redacted(),
        "--to alineo passes Pi's records on as they are, so it cannot mask secrets; use another target"
    );
    recorded.follow(&mut ToAlineo { translator: PiToAlineo::new(), source: None, out })
}

struct ToAgUi<'a> {
    exporter: AgUi,
    out: &'a mut Output,
}

impl Observer for ToAgUi<'_> {
    fn item(&mut self, _: Pipe, item: &Item<AnyRecord>) -> Result<()> {
        self.exporter.seed_ids(&item.bytes);
        Ok(())
    }

    fn activity(&mut self, activity: Activity) -> Result<()> {
        for frame in self.exporter.push_frames(&activity) {
            self.out.write_all(b"data: ")?;
            self.out.json_line(frame.data())?;
            self.out.write_all(b"\n")?;
        }
        Ok(())
    }

    fn pause(&mut self) -> Result<()> {
        Ok(self.out.flush()?)
    }
}

struct ToAlineo<'a> {
    translator: PiToAlineo,
    source: Option<u64>,
    out: &'a mut Output,
}

impl Observer for ToAlineo<'_> {
    fn turn_to(&mut self, source: LogSource<'_>) -> Result<()> {
        ensure!(
            *self.source.get_or_insert(source.number) == source.number,
            "the log has several sources, and alineo's events cannot tell them apart"
        );
        Ok(())
    }

    fn item(&mut self, pipe: Pipe, item: &Item<AnyRecord>) -> Result<()> {
        // Pi has no records on stderr.
        if pipe == Pipe::Stdout {
            self.out.json_lines(&self.translator.push(item))?;
        }
        Ok(())
    }

    fn activity(&mut self, _: Activity) -> Result<()> {
        Ok(())
    }

    fn pause(&mut self) -> Result<()> {
        Ok(self.out.flush()?)
    }
}
