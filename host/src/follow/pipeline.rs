//! Two pipes of a known format, merged into one engine. An item that the host will see is read only
//! when its update is taken.

use std::sync::Arc;

use guestwire_codecs::{Decoder, Item};
use guestwire_protocol::internal::{Depth, Stderr};
use guestwire_protocol::{AnyRecord, Format};

use super::intervention::Intervention;
use super::pipe::{Flow, ItemPipe, PerPipe, make_plain};
use crate::model::{Exit, Outcome, Pipe, Update};
use crate::runs::{Detail, Engine, HostEvent, Source};

#[derive(Debug, Clone)]
pub struct Pipeline {
    pub pipes: PerPipe<ItemPipe>,
    pub engine: Engine,
    pub intervention: Intervention,
    source: Source,
    stage: Stage,
}

#[derive(Debug, Clone)]
enum Stage {
    Running,
    /// The guest is gone, and items may be left.
    Exited(Option<Exit>),
    /// Activities may be left, ahead of this outcome.
    Concluded(Arc<Outcome>),
    Finished,
}

impl Pipeline {
    pub fn new(decoder: Decoder<Format>) -> Self {
        Self::with_pipes(decoder, PerPipe::default())
    }

    pub fn with_pipes(decoder: Decoder<Format>, mut pipes: PerPipe<ItemPipe>) -> Self {
        let engine = Engine::new(decoder.format());
        pipes.stderr.decoder = Some(decoder.clone());
        pipes.stdout.decoder = Some(decoder);
        let intervention = Intervention::default();
        Self { pipes, engine, intervention, source: Source::Log, stage: Stage::Running }
    }

    pub fn set_source(&mut self, source: Source) {
        self.source = source;
        self.engine.set_source(source);
    }

    pub fn set_detail(&mut self, detail: Detail) {
        self.engine.set_detail(detail);
        if let Some(decoder) = &mut self.pipes.stdout.decoder {
            decoder.set_depth(if detail == Detail::All { Depth::Whole } else { Depth::Skim });
        }
    }

    pub fn feed(&mut self, pipe: Pipe, bytes: &[u8]) {
        if pipe == Pipe::Stdout && self.may_pass_records() {
            let batch = self.pipes.stdout.feed_and_take_typed_lines(bytes);
            self.judge(&batch);
        } else {
            self.pipes.get_mut(pipe).feed(bytes);
        }
    }

    pub fn finish(&mut self, exit: Option<Exit>) {
        self.pipes.stdout.end(Flow::Closed);
        self.pipes.stderr.end(Flow::Closed);
        if let Stage::Running = self.stage {
            self.stage = Stage::Exited(exit);
        }
    }

    /// An open pipe that has no item waiting, unless an update can be had without one.
    #[inline]
    pub fn needs(&mut self) -> Option<Pipe> {
        let is_starved = |pipe: &mut ItemPipe| pipe.is_open() && !pipe.has_item();
        if !self.engine.activities().is_empty() {
            None
        } else if is_starved(&mut self.pipes.stdout) {
            Some(Pipe::Stdout)
        } else {
            (self.source == Source::Process && is_starved(&mut self.pipes.stderr))
                .then_some(Pipe::Stderr)
        }
    }

    /// The pipe that the next item comes from.
    #[inline]
    pub fn next_pipe(&mut self) -> Option<Pipe> {
        let PerPipe { stdout, stderr } = &mut self.pipes;
        let has_stdout_item = stdout.has_item();
        if stderr.has_item() {
            self.engine.next_pipe(stdout.next.as_ref(), stderr.next.as_ref())
        } else {
            has_stdout_item.then_some(Pipe::Stdout)
        }
    }

    #[inline]
    pub fn next_update(&mut self) -> Option<Update> {
        if self.may_pass_records() {
            self.pass_records();
        }
        if let Some(activity) = self.engine.activities().pop_front() {
            return Some(Update::Activity(activity));
        }
        self.intervention.before_item(&mut self.pipes, &mut self.engine);
        let Some(pipe) = self.next_pipe() else { return self.next_without_item() };
        let mut item = self.pipes.get_mut(pipe).next.take()?;
        self.engine.push(pipe, &item);
        if pipe == Pipe::Stderr && self.engine.format().stderr() == Stderr::Text {
            make_plain(&mut item);
        }
        Some(Update::Item(pipe, item))
    }

    /// Gives the engine typed records until it has something to say, unless the host is to see them.
    pub fn pass_records(&mut self) {
        while self.may_pass_records() {
            let batch = self.pipes.stdout.take_typed_lines();
            if batch.is_empty() {
                return;
            }
            self.judge(&batch);
        }
    }

    /// No second pipe or stop may have a place among them.
    #[inline]
    fn may_pass_records(&mut self) -> bool {
        self.engine.detail() != Detail::All
            && self.engine.activities().is_empty()
            && self.source != Source::Process
            && self.intervention.stop.is_none()
            && self.pipes.stderr.fed() == 0
    }

    /// Records come in batches, since a processor's caches hold the code to decode or the code to
    /// judge, but not both.
    fn judge(&mut self, batch: &[Item<AnyRecord>]) {
        self.engine.activities().reserve(batch.len());
        batch.iter().for_each(|item| self.engine.push(Pipe::Stdout, item));
    }

    /// Tells the engine how the input ended, if it has.
    fn next_without_item(&mut self) -> Option<Update> {
        if let Some(error) = self.pipes.stdout.take_error() {
            self.engine.handle(HostEvent::ReadError(error));
        } else if let Some(error) = self.pipes.stderr.take_error() {
            self.engine.handle(match self.engine.format().stderr() {
                Stderr::Records => HostEvent::ReadError(error),
                Stderr::Text => {
                    HostEvent::Warning(format!("stderr could not be read to its end: {error}"))
                }
            });
        } else {
            match &self.stage {
                Stage::Running | Stage::Finished => return None,
                Stage::Exited(exit) => {
                    self.intervention.before_exit(&mut self.engine);
                    self.stage = Stage::Concluded(self.engine.finish(*exit));
                }
                Stage::Concluded(outcome) => {
                    let finished = Update::Finished(Arc::clone(outcome));
                    self.stage = Stage::Finished;
                    return Some(finished);
                }
            }
        }
        self.next_update()
    }
}
