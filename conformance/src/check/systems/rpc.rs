//! The rules of JSON-RPC: each request gets one response, whose result fits its method.

use guestwire_protocol::rpc::{Envelope, OpenRequests, RequestId, RpcMessage, Side};

use crate::check::finding::{Report, quote};
use crate::check::rule::Rule;

/// No known method is nearly as long.
const MAX_METHOD: usize = 128;

/// The requests of one connection. `T` is what a protocol's own rules keep of each.
#[derive(Debug)]
pub struct Exchange<T> {
    open: OpenRequests<Request<T>>,
    /// Which sides the log shows. A log of one side lacks the responses to that side's requests, so
    /// those must not be reported as missing.
    has_seen_client: bool,
    has_seen_agent: bool,
    has_forgotten: bool,
}

#[derive(Debug)]
struct Request<T> {
    method: String,
    line: u64,
    is_withdrawn: bool,
    note: Option<T>,
}

impl<T> Default for Exchange<T> {
    fn default() -> Self {
        Self {
            open: OpenRequests::new(),
            has_seen_client: false,
            has_seen_agent: false,
            has_forgotten: false,
        }
    }
}

impl<T> Exchange<T> {
    /// Keeps `note` with a request, and gives it back with the response. For a response, `asker` is
    /// the side that must have sent the request, if the response's shape shows that.
    pub fn check<M: RpcMessage>(
        &mut self,
        message: &M,
        note: Option<T>,
        asker: Option<Side>,
        report: &mut Report,
    ) -> Option<T> {
        match message.envelope() {
            Envelope::Request { id, sender } => {
                self.note_sender(sender);
                let method = message.method().chars().take(MAX_METHOD).collect();
                let request = Request { method, line: report.line, is_withdrawn: false, note };
                self.has_forgotten |=
                    self.open.insert(id, sender.unwrap_or(Side::Client), request).is_some();
                None
            }
            Envelope::Notification { sender } => {
                self.note_sender(sender);
                None
            }
            Envelope::Response { id: Some(id), result } if self.has_seen_client => {
                let Some((sender, request)) = self.open.remove(id, asker) else {
                    if self.has_seen_agent && !self.has_forgotten {
                        let id = quote(&id.to_string());
                        report.add(
                            Rule::EndWithoutStart,
                            format_args!("no open request has the id {id}"),
                        );
                    }
                    return None;
                };
                self.note_sender(Some(sender.other()));
                if let Ok(Err(why)) = result.map(|it| M::check_result(&request.method, it)) {
                    report.add(
                        Rule::WrongShape,
                        format_args!(
                            "the result of {} does not fit: {why}",
                            quote(&request.method)
                        ),
                    );
                }
                request.note
            }
            Envelope::Response { .. } | Envelope::Invalid => None,
        }
    }

    /// Takes the response to `initialize`. If the request was not seen, a new process has begun,
    /// and the log lacks its client's side.
    pub fn greet(&mut self, id: &RequestId, report: &mut Report) {
        let request = self.open.remove(id, Some(Side::Client));
        if request.is_none_or(|(_, request)| request.method != "initialize") {
            self.finish(report);
        }
        self.has_seen_agent = true;
    }

    fn note_sender(&mut self, sender: Option<Side>) {
        self.has_seen_client |= sender == Some(Side::Client);
        self.has_seen_agent |= sender == Some(Side::Agent);
    }

    /// Says that a request of the agent's needs no response any more.
    pub fn withdraw(&mut self, id: &RequestId) {
        if let Some((_, request)) = self.open.remove(id, Some(Side::Agent)) {
            self.open.insert(id.clone(), Side::Agent, Request { is_withdrawn: true, ..request });
        }
    }

    /// Ends the connection, and reports the requests that were never answered.
    pub fn finish(&mut self, report: &mut Report) {
        let Self { open, has_seen_client, has_seen_agent, .. } = std::mem::take(self);
        let unanswered = open
            .iter()
            .filter(|(.., request)| has_seen_client && has_seen_agent && !request.is_withdrawn);
        for (_, _, Request { method, line, .. }) in unanswered {
            report.add(
                Rule::NoResponse,
                format_args!("the request {} on line {line} is never answered", quote(method)),
            );
        }
    }
}
