//! `codex app-server`: requests get responses, and turns and items end after they start.

use guestwire_protocol::codex::app::{InitializeParams, Message};
use guestwire_protocol::rpc::Method;
use guestwire_protocol::{AnyRecord, format};

use super::rpc::Exchange;
use crate::check::finding::Report;
use crate::check::framing::Consumer;
use crate::check::memory::Spans;
use crate::check::system::{HasRules, System, skips_text};

impl HasRules for format::CodexApp {
    fn rules() -> impl System {
        AppServer::default()
    }
}

#[derive(Debug, Default)]
struct AppServer {
    exchange: Exchange<()>,
    spans: Spans,
}

impl System for AppServer {
    fn consumer(&self) -> Consumer {
        skips_text()
    }

    fn record(&mut self, record: &AnyRecord, report: &mut Report) {
        let AnyRecord::CodexApp(message) = record else { return };
        match message {
            Message::Initialize(_) => self.exchange.finish(report),
            Message::Success(it) if InitializeParams::read_result(&it.result).is_ok() => {
                return self.exchange.greet(&it.id, report);
            }
            Message::Resolved(it) => self.exchange.withdraw(&it.params.request_id),
            Message::TurnStarted(it) => self.spans.start("turn", it.params.turn.id.as_str()),
            Message::TurnCompleted(it) => {
                self.spans.expect_end("turn", it.params.turn.id.as_str(), report)
            }
            Message::ItemStarted(it) => {
                self.spans
                    .start("item", (it.params.thread_id.as_str(), it.params.item.id().as_deref()));
            }
            Message::ItemCompleted(it) => {
                let id = it.params.item.id();
                self.spans.expect_end(
                    "item",
                    (it.params.thread_id.as_str(), id.as_deref()),
                    report,
                );
            }
            _ => {}
        }
        self.exchange.check(message, None, None, report);
    }

    fn finish(&mut self, report: &mut Report) {
        self.exchange.finish(report);
    }
}
