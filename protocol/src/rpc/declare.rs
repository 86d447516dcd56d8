//! Declaring a protocol's messages from one table of its methods.

/// Declares `Message`, its envelopes, and a [`Method`](super::Method) for each request.
///
/// Every envelope starts with the fields in `first`, and a notification ends with those in `last`.
/// Each entry names who sends it, its method, its variant, its parameters and its result.
macro_rules! messages {
    (
        first { $($first:tt)* }
        last { $($last:tt)* }
        requests { $($(#[$request_doc:meta])* $asker:ident $method:literal $request:ident($params:ty) -> $result:ty;)* }
        notifications { $($(#[$note_doc:meta])* $teller:ident $note_method:literal $note:ident($note_params:ty);)* }
        other_client_methods $client_methods:literal
        other_agent_methods $agent_methods:literal
        $(methods_of_both $shared_methods:literal)?
    ) => {
        /// One message of either side.
        #[$crate::wire::wire(tag = "method")]
        pub enum Message {
            $($(#[$request_doc])* #[wire($method)] $request(Box<Request<$params>>),)*
            $($(#[$note_doc])* #[wire($note_method)] $note(Box<Notification<$note_params>>),)*
            /// Another request or notification of the client's, with free-form parameters.
            #[wire(any_of = $client_methods)]
            OtherFromClient($crate::Listed<Call>),
            /// Another request or notification of the agent's, with free-form parameters.
            #[wire(any_of = $agent_methods)]
            OtherFromAgent($crate::Listed<Call>),
            $(
                /// A request or notification that either side can send, with free-form parameters.
                #[wire(any_of = $shared_methods)]
                OtherFromEither($crate::Listed<Call>),
            )?
            /// A request has failed.
            #[wire(has = "error")]
            Failure(Box<Failure>),
            /// A request has succeeded.
            #[wire(has = "result")]
            Success(Box<Success>),
        }

        /// A request with the parameters `P`.
        #[$crate::wire::wire]
        pub struct Request<P> {
            $($first)*
            /// What the response repeats. Each side numbers its own requests.
            #[wire(before = "method")]
            pub id: $crate::rpc::RequestId,
            /// What is asked.
            pub params: P,
        }

        /// A notification with the parameters `P`.
        #[$crate::wire::wire]
        pub struct Notification<P> {
            $($first)*
            /// What is told.
            pub params: P,
            $($last)*
        }

        /// A request or notification whose method is known only by name.
        #[$crate::wire::wire]
        pub struct Call {
            $($first)*
            /// What the response repeats, if it is a request.
            #[wire(before = "method")]
            pub id: Option<$crate::rpc::RequestId>,
            /// The parameters.
            #[wire(skim)]
            pub params: Option<$crate::Json>,
            $($last)*
        }

        /// The response to a request that has succeeded.
        #[$crate::wire::wire]
        pub struct Success {
            $($first)*
            /// The request's id.
            pub id: $crate::rpc::RequestId,
            /// The result, whose type the request's method gives.
            pub result: $crate::Json,
        }

        /// The response to a request that has failed.
        #[$crate::wire::wire]
        pub struct Failure {
            $($first)*
            /// The request's id, or `null` if the request could not be read.
            pub id: Option<$crate::Nullable<$crate::rpc::RequestId>>,
            /// Why it failed.
            pub error: $crate::rpc::RpcError,
        }

        $(impl $crate::rpc::Method for $params {
            type Message = Message;
            type Result = $result;

            const NAME: &'static str = $method;

            fn into_request(self, id: $crate::rpc::RequestId) -> Message {
                Request::new(id, self).into()
            }
        })*

        impl $crate::rpc::RpcMessage for Message {
            fn envelope(&self) -> $crate::rpc::Envelope<'_> {
                use $crate::rpc::{Envelope, Side};
                let call = |id, sender| match id {
                    Some(id) => Envelope::Request { id, sender },
                    None => Envelope::Notification { sender },
                };
                match self {
                    $(Self::$request(it) => call(Some(it.id.clone()), Some(Side::$asker)),)*
                    $(Self::$note(_) => call(None, Some(Side::$teller)),)*
                    Self::OtherFromClient(it) => call(it.body().id.clone(), Some(Side::Client)),
                    Self::OtherFromAgent(it) => call(it.body().id.clone(), Some(Side::Agent)),
                    Self::Success(it) => Envelope::Response { id: Some(&it.id), result: Ok(&it.result) },
                    Self::Failure(it) => {
                        let id = it.id.as_ref().and_then(Option::as_ref);
                        Envelope::Response { id, result: Err(&it.error) }
                    }
                    other if other.tag().is_empty() => Envelope::Invalid,
                    other => {
                        let id = $crate::WireForm::get(other, "id");
                        let sender = match other.tag() {
                            $($method => Some(Side::$asker),)*
                            $($note_method => Some(Side::$teller),)*
                            _ => None,
                        };
                        call(id.and_then(|id| $crate::wire::decode(id.as_str()).ok()), sender)
                    }
                }
            }

            fn method(&self) -> &str {
                self.tag()
            }

            fn success(id: $crate::rpc::RequestId, result: $crate::Json) -> Self {
                Success::new(id, result).into()
            }

            fn failure(id: $crate::rpc::RequestId, error: $crate::rpc::RpcError) -> Self {
                Failure::new(error).with_id(Some(id)).into()
            }

            fn check_result(method: &str, result: &$crate::Json) -> Result<(), $crate::DecodeError> {
                match method {
                    $($method => <$params as $crate::rpc::Method>::read_result(result).map(drop),)*
                    _ => Ok(()),
                }
            }
        }
    };
}
pub(crate) use messages;
