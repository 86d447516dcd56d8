//! The output of `docker logs` or `kubectl logs` as one stream, whichever pods it names.

use bytes::BytesMut;

use super::offsets::OffsetMap;
use super::unwrapper::Unwrapper;
use crate::{Control, Item, ItemKind};

/// Passes the guest's own bytes on to a decoder, and puts that decoder's items back in the log's terms.
#[derive(Debug, Clone)]
pub(crate) struct SingleStream {
    unwrapper: Unwrapper,
    offsets: OffsetMap,
    guest_bytes: BytesMut,
}

impl Default for SingleStream {
    fn default() -> Self {
        let unwrapper = Unwrapper::for_container_log();
        Self { unwrapper, offsets: OffsetMap::new(), guest_bytes: BytesMut::new() }
    }
}

impl SingleStream {
    pub fn next<R>(
        &mut self,
        log: &mut BytesMut,
        eof: bool,
        mut decode: impl FnMut(&mut BytesMut, bool) -> Option<Item<R>>,
    ) -> Option<Item<R>> {
        loop {
            let has_ended = eof && log.is_empty();
            if let Some(mut item) = decode(&mut self.guest_bytes, has_ended) {
                // The decoder's count stands, since in SSE a CR ends a line too.
                let line = item.line;
                self.offsets.place(&mut item);
                return Some(Item { line, ..item });
            }
            if has_ended {
                return self.last_bare_prefix();
            }
            // The decoder drops a line that is over its limit as it comes.
            self.offsets.forget_up_to(self.offsets.pushed() - self.guest_bytes.len() as u64);
            let piece = self.unwrapper.next(log, eof)?;
            self.offsets.push(&piece);
            self.guest_bytes.extend_from_slice(&piece.bytes);
        }
    }

    /// A log can end with a prefix that nothing follows. Its bytes need an item too.
    fn last_bare_prefix<R>(&mut self) -> Option<Item<R>> {
        self.offsets.has_open_item().then(|| {
            let mut item = Item::new(ItemKind::Control(Control::Blank));
            item.offset = self.offsets.pushed();
            self.offsets.place(&mut item);
            item
        })
    }
}
