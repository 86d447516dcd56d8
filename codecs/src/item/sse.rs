//! The fields of a server-sent event. They are read from its bytes on demand, so decoding pays nothing.

use std::borrow::Cow;

use super::{Item, ItemKind};
use crate::frame::{bom, sse};

impl<R> Item<R> {
    /// The `id` that this server-sent event sets, to be sent as `Last-Event-ID`.
    ///
    /// By the WHATWG rules, the last `id` line counts, one with a NUL is ignored, and an empty one
    /// clears the id. `None` leaves the earlier id in force: the event has none, its closing blank
    /// line is missing, it is too long to keep, or the item is no event.
    ///
    /// ```
    /// use guestwire_codecs::{Decoder, protocol::Format};
    ///
    /// let body = b"id: 7\nevent: message\ndata: {}\n\n: ping\n\nid: 8\ndata: {\"ty";
    /// let items: Vec<_> = Decoder::new(Format::AgentctlSse).decode_all(body).collect();
    /// assert_eq!(items[0].sse_event().as_deref(), Some("message"));
    /// assert_eq!(items.iter().rev().find_map(|item| item.sse_id()).as_deref(), Some("7"));
    /// ```
    pub fn sse_id(&self) -> Option<Cow<'_, str>> {
        let lines = self.sse_lines().filter(|lines| sse::is_closed(lines))?;
        sse::values(lines, b"id").filter(|id| !id.contains(&0)).last().map(String::from_utf8_lossy)
    }

    /// The name in this server-sent event's last `event` line. `None` if it has none or that is
    /// empty, where a browser would say `message`, and for an item that is no event.
    pub fn sse_event(&self) -> Option<Cow<'_, str>> {
        let name = sse::values(self.sse_lines()?, b"event").last()?;
        (!name.is_empty()).then(|| String::from_utf8_lossy(name))
    }

    /// The whole lines of an event. In a format of lines, what looks like a field is text.
    fn sse_lines(&self) -> Option<&[u8]> {
        let bytes = bom::skip(&self.bytes);
        let is_event = !matches!(self.kind, ItemKind::Text(_))
            && sse::Line::of(bytes, true) == Some(sse::Line::Field);
        let last_ending = memchr::memrchr2(b'\r', b'\n', bytes).filter(|_| is_event)?;
        Some(&bytes[..=last_ending])
    }
}
