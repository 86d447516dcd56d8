//! What the protocols that are JSON-RPC have in common.

use guestwire_codecs::{Item, ItemKind};
use guestwire_protocol::internal::leading_string;
use guestwire_protocol::rpc::{Envelope, Method, RequestId, RpcError, RpcMessage};
use guestwire_protocol::{AnyRecord, Json};

use crate::machine::calls::CallError;
use crate::machine::protocol::Message;
use crate::systems::shared::rpc::{own_id, words};

/// How the session introduces itself.
pub const CLIENT_NAME: &str = "guestwire";
pub const CLIENT_VERSION: &str = env!("CARGO_PKG_VERSION");

/// The result in a response to the method `M`.
pub fn result_of<M: Method>(response: Option<&M::Message>) -> Result<M::Result, CallError> {
    match response.map(RpcMessage::envelope) {
        Some(Envelope::Response { result: Ok(result), .. }) => {
            M::read_result(result).map_err(|_| CallError::Unreadable)
        }
        _ => Err(CallError::Unreadable),
    }
}

/// Turns a question's id back into the id of the agent's request. The question's id is the
/// request's id as JSON text.
pub fn request_id(id: &str) -> RequestId {
    Json::from_json(id).ok().and_then(|json| json.parse().ok()).unwrap_or_else(|| id.into())
}

/// Classifies a message that is neither an approval nor a question. The session offers an agent no
/// file system, terminal or tool, so it refuses every request at once, and the agent never hangs.
pub fn classify<M: RpcMessage>(message: &M, into_record: fn(M) -> AnyRecord) -> Message {
    match message.envelope() {
        Envelope::Response { id: Some(id), result } => {
            let result = result.map(drop).map_err(|error| CallError::Refused(words(error).into()));
            Message::Response(own_id(id), result)
        }
        Envelope::Request { id, .. } => {
            let error =
                RpcError::new(RpcError::METHOD_NOT_FOUND, "The client does not offer this.");
            Message::Refused(Box::new(into_record(M::failure(id, error))))
        }
        _ => Message::Event,
    }
}

/// A response that cannot be read still ends its call, if its first bytes have the id.
pub fn classify_unreadable(item: &Item<AnyRecord>) -> Message {
    let is_response = matches!(&item.kind, ItemKind::Fault(fault) if fault.tag().is_none());
    let id =
        is_response.then(|| leading_string(&String::from_utf8_lossy(&item.bytes), "id")).flatten();
    id.map_or(Message::Event, |id| Message::Response(id.into(), Err(CallError::Unreadable)))
}
