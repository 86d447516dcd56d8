//! The prefixes in a container's log.
//!
//! `kubectl logs --prefix` starts a line with `[pod/NAME/CONTAINER] `, and `--timestamps` with an
//! RFC 3339 time and a space. Docker stores a long line in parts of 16 KiB, and stamps every part.

use std::collections::VecDeque;
use std::time::SystemTime;

use bytes::{Buf, BytesMut};
use guestwire_protocol::Timestamp;

use crate::Item;
use crate::frame::Shrinker;
use crate::frame::bom::BOM;

const DOCKER_PART: usize = 16 * 1024;
const MAX_STAMP: usize = "2026-12-25T10:00:00.000000000+00:00 ".len();
/// Kubernetes allows 253 characters in a pod's name and 63 in a container's.
const MAX_POD_PREFIX: usize = "[pod//] ".len() + 253 + 63;

/// Passes the guest's own bytes on to a decoder, and puts that decoder's items back in the log's terms.
#[derive(Debug, Clone, Default)]
pub(crate) struct ContainerLog {
    guest_bytes: BytesMut,
    /// How many bytes of the guest's have been passed on in all.
    passed: u64,
    /// `None` at the start of a line. Otherwise how many bytes may come before the next stamp.
    part_left: Option<usize>,
    /// Where prefixes were cut out of the current line, as offsets in the guest's bytes, with their lengths.
    cuts: VecDeque<(u64, u64)>,
    /// The length of the other cuts in the item that is still open.
    earlier_cuts: u64,
    line_time: Option<SystemTime>,
    /// The time of the line that the open item starts on.
    item_time: Option<SystemTime>,
    /// Where the next item starts in the log, and in the guest's bytes.
    offset: u64,
    guest_offset: u64,
    lines: u64,
    shrinker: Shrinker,
}

impl ContainerLog {
    pub fn next<R>(
        &mut self,
        log: &mut BytesMut,
        eof: bool,
        mut decode: impl FnMut(&mut BytesMut, bool) -> Option<Item<R>>,
    ) -> Option<Item<R>> {
        loop {
            if let Some(item) = decode(&mut self.guest_bytes, eof && log.is_empty()) {
                return Some(self.place(item, eof && log.is_empty()));
            }
            if log.is_empty() {
                return self.last_bare_prefix(eof);
            }
            self.settle_cuts();
            self.shrinker.note(log);
            self.pass_part(log, eof)?;
            self.shrinker.shrink(log);
        }
    }

    /// Sums up the cuts in what the decoder has dropped, so that an endless line takes no memory.
    fn settle_cuts(&mut self) {
        let dropped_until = self.passed - self.guest_bytes.len() as u64;
        let settled = self.cuts.partition_point(|&(at, _)| at < dropped_until);
        self.earlier_cuts += self.cuts.drain(..settled).map(|(_, length)| length).sum::<u64>();
    }

    /// Passes on at most one part of one line, so that every item ends in the line at hand.
    fn pass_part(&mut self, log: &mut BytesMut, eof: bool) -> Option<()> {
        if matches!(self.part_left, None | Some(0)) {
            let longest = BOM.len() + MAX_POD_PREFIX + MAX_STAMP;
            let ahead = &log[..log.len().min(longest)];
            if ahead.len() < longest && !ahead.contains(&b'\n') && !eof {
                return None;
            }
            let cut = match self.part_left {
                None => self.start_line(ahead),
                Some(_) => stamp(ahead).map_or(0, |(length, _)| length),
            };
            if cut > 0 {
                self.cuts.push_back((self.passed, cut as u64));
                log.advance(cut);
            }
            self.part_left = Some(if self.line_time.is_some() { DOCKER_PART } else { usize::MAX });
        }
        let left = self.part_left.unwrap_or_default();
        let part = &log[..log.len().min(left)];
        let line_end = memchr::memchr(b'\n', part);
        let length = line_end.map_or(part.len(), |at| at + 1);
        self.guest_bytes.extend_from_slice(&part[..length]);
        self.passed += length as u64;
        self.part_left = line_end.is_none().then_some(left - length);
        self.lines += u64::from(line_end.is_some());
        log.advance(length);
        Some(())
    }

    /// The length of the line's prefixes.
    fn start_line(&mut self, line: &[u8]) -> usize {
        self.earlier_cuts += self.cuts.drain(..).map(|(_, length)| length).sum::<u64>();
        let mut length = if line.starts_with(BOM) { BOM.len() } else { 0 };
        length += pod_prefix(&line[length..]).unwrap_or(0);
        let stamp = stamp(&line[length..]);
        self.line_time = stamp.map(|(_, time)| time);
        if self.guest_offset == self.passed {
            self.item_time = self.line_time;
        }
        length + stamp.map_or(0, |(length, _)| length)
    }

    fn place<R>(&mut self, mut item: Item<R>, input_ended: bool) -> Item<R> {
        self.guest_offset += item.length;
        let is_last = input_ended && self.guest_offset == self.passed;
        let own_cuts = if is_last {
            self.cuts.len()
        } else {
            self.cuts.partition_point(|&(at, _)| at < self.guest_offset)
        };
        item.length += std::mem::take(&mut self.earlier_cuts);
        item.length += self.cuts.drain(..own_cuts).map(|(_, length)| length).sum::<u64>();
        item.offset = self.offset;
        self.offset += item.length;
        item.logged_at = std::mem::replace(&mut self.item_time, self.line_time);
        item
    }

    /// A log can end with a prefix that nothing follows. Its bytes need an item too.
    fn last_bare_prefix<R>(&mut self, eof: bool) -> Option<Item<R>> {
        (eof && !self.cuts.is_empty()).then(|| {
            let (kind, bytes) =
                (crate::ItemKind::Control(crate::Control::Blank), bytes::Bytes::new());
            self.place(
                Item {
                    kind,
                    line: self.lines + 1,
                    offset: 0,
                    length: 0,
                    recovered: false,
                    bytes,
                    logged_at: None,
                },
                true,
            )
        })
    }
}

fn pod_prefix(line: &[u8]) -> Option<usize> {
    let space = line
        .starts_with(b"[pod/")
        .then(|| line.iter().take(MAX_POD_PREFIX).position(u8::is_ascii_whitespace))??;
    line[..=space].ends_with(b"] ").then_some(space + 1)
}

/// The length of the time and the space that `bytes` starts with. An editor may have trimmed the space.
fn stamp(bytes: &[u8]) -> Option<(usize, SystemTime)> {
    let end = bytes.iter().take(MAX_STAMP).position(u8::is_ascii_whitespace)?;
    let time = Timestamp::from(str::from_utf8(&bytes[..end]).ok()?).instant()?;
    Some((end + usize::from(bytes[end] == b' '), time))
}
