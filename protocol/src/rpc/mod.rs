//! JSON-RPC, as [`acp`](crate::acp) and [`codex::app`](crate::codex::app) use it.
//!
//! Both sides send requests, and each numbers its own, so ids collide. A request's method tells
//! who sent it. A response names no method: [`OpenRequests`] finds its request, and that
//! request's [`Method`] gives the result its type.
//!
//! ```
//! use guestwire_protocol::acp::{Message, PromptParams, StopReason};
//! use guestwire_protocol::rpc::{Envelope, Method, OpenRequests, RpcMessage, Side};
//!
//! let mut open = OpenRequests::new();
//! let request = PromptParams::new("s1", []).into_request(2.into());
//! open.insert(2.into(), Side::Client, request.tag().to_owned());
//!
//! let response = Message::from_json(r#"{"jsonrpc":"2.0","id":2,"result":{"stopReason":"refusal"}}"#)?;
//! let Envelope::Response { id: Some(id), result: Ok(result) } = response.envelope() else { panic!() };
//! assert_eq!(open.remove(id, None), Some((Side::Client, PromptParams::NAME.to_owned())));
//! assert_eq!(PromptParams::read_result(result)?.stop_reason, Some(StopReason::Refusal));
//! # Ok::<(), guestwire_protocol::DecodeError>(())
//! ```

mod declare;
mod id;
mod open_requests;

pub(crate) use declare::messages;
pub use id::RequestId;
pub use open_requests::{OpenRequests, Side};

use crate::wire::{self, Wire, wire};
use crate::{DecodeError, Json, Record, Text};

/// A message of a protocol that is JSON-RPC. Only this crate implements the trait.
pub trait RpcMessage: Record {
    /// What the message is to JSON-RPC.
    fn envelope(&self) -> Envelope<'_>;

    /// The method that it names, whether or not this release knows it. Empty for a response.
    fn method(&self) -> &str;

    /// The response to a request that has succeeded.
    fn success(id: RequestId, result: Json) -> Self;

    /// The response to a request that has failed.
    fn failure(id: RequestId, error: RpcError) -> Self;

    /// Reads `result` as that of a request with this `method`. Any result fits a method without a type.
    ///
    /// # Errors
    ///
    /// If it has another shape than that method's results.
    fn check_result(method: &str, result: &Json) -> Result<(), DecodeError>;
}

/// The parameters of a request, which stand for its method. Only this crate implements the trait.
pub trait Method: Wire + Send + 'static {
    /// The messages of its protocol.
    type Message: RpcMessage;

    /// What a successful response carries.
    type Result: Wire;

    /// The method on the wire.
    const NAME: &'static str;

    /// The request with this `id`.
    fn into_request(self, id: RequestId) -> Self::Message;

    /// Gives the result of a response to this method its type.
    ///
    /// # Errors
    ///
    /// If it has another shape.
    fn read_result(result: &Json) -> Result<Self::Result, DecodeError> {
        wire::decode(result.as_str())
    }
}

/// What a message is to JSON-RPC, whatever its method.
#[derive(Debug, Clone, PartialEq)]
pub enum Envelope<'a> {
    /// It needs a response.
    Request {
        /// What the response repeats.
        id: RequestId,
        /// Who sends this method, if this release knows it.
        sender: Option<Side>,
    },
    /// It needs none.
    Notification {
        /// Who sends this method, if this release knows it and only one side does.
        sender: Option<Side>,
    },
    /// It answers a request.
    Response {
        /// The request's id. `None` if the request could not be read.
        id: Option<&'a RequestId>,
        /// What became of the request.
        result: Result<&'a Json, &'a RpcError>,
    },
    /// It is none of these.
    Invalid,
}

/// Why a request has failed.
#[wire]
pub struct RpcError {
    /// One of JSON-RPC's codes, or one of the sender's own, such as an HTTP status.
    pub code: i64,
    /// What went wrong.
    #[wire(new)]
    pub message: Option<Text>,
    /// Details, in the sender's own form.
    pub data: Option<Json>,
}

impl RpcError {
    /// The code for a method that the receiver does not offer.
    pub const METHOD_NOT_FOUND: i64 = -32601;
}
