//! The JSON bodies that the bridge takes and gives.
//!
//! `/prompt` and `/bash` answer with a stream of [`Event`](super::Event)s, and `/logs` with plain
//! text. Every other route answers with a [`Reply`]. Most of those stand for one of Pi's commands:
//!
//! ```
//! use guestwire_protocol::alineo::bridge::{Method, Reply, Request};
//! use guestwire_protocol::pi::rpc::{Model, SetModel};
//!
//! let request = Request::for_command(&SetModel::new("mock", "small").into()).unwrap();
//! assert_eq!((request.method, request.path), (Method::Post, "/set-model"));
//! assert_eq!(request.body.unwrap().as_str(), r#"{"provider":"mock","modelId":"small"}"#);
//!
//! let reply = Reply::<Model>::from_json(r#"{"ok":true,"data":{"id":"small"}}"#)?;
//! assert_eq!(reply.data.flatten().unwrap().id, "small");
//! # Ok::<(), guestwire_protocol::DecodeError>(())
//! ```

use super::permission::PermissionResponse;
use crate::pi::Command;
use crate::wire::wire;
use crate::{Json, Map, Nullable, Text, WireForm};

/// The routes that only read, each with its command.
const GET_ROUTES: [(&str, &str); 3] = [
    ("/state", "get_state"),
    ("/messages", "get_messages"),
    ("/available-models", "get_available_models"),
];

/// Each is its command's name with `-` for `_`.
const POST_ROUTES: [&str; 26] = [
    "/prompt",
    "/bash",
    "/abort",
    "/steer",
    "/follow-up",
    "/new-session",
    "/fork",
    "/clone",
    "/switch-session",
    "/set-model",
    "/cycle-model",
    "/set-thinking-level",
    "/cycle-thinking-level",
    "/compact",
    "/set-auto-compaction",
    "/set-auto-retry",
    "/abort-retry",
    "/abort-bash",
    "/get-session-stats",
    "/get-last-assistant-text",
    "/get-fork-messages",
    "/get-commands",
    "/set-session-name",
    "/set-steering-mode",
    "/set-follow-up-mode",
    "/export-html",
];

/// Arguments of Pi's commands that the bridge does not pass on.
const DROPPED_KEYS: [&str; 3] = ["images", "parentSession", "excludeFromContext"];

/// The HTTP method of a route.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// `GET`.
    Get,
    /// `POST`, with a JSON body.
    Post,
}

/// One HTTP request to the bridge.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// The method.
    pub method: Method,
    /// The path, such as `/set-model`.
    pub path: &'static str,
    /// The body of a `POST`.
    pub body: Option<Json>,
}

impl Request {
    /// The request that makes the bridge send `command` to Pi.
    ///
    /// `None` if the bridge has no route for it, or would silently drop one of its arguments
    /// (`images`, `parentSession`, `excludeFromContext`).
    pub fn for_command(command: &Command) -> Option<Self> {
        if let Some(&(path, _)) = GET_ROUTES.iter().find(|(_, name)| *name == command.tag()) {
            return Some(Self::get(path));
        }
        let path = POST_ROUTES.into_iter().find(|path| command_name(path) == command.tag())?;
        let arguments: Vec<_> =
            command.to_json().members().filter(|(key, _)| key != "id" && key != "type").collect();
        let is_whole = arguments.iter().all(|(key, _)| !DROPPED_KEYS.contains(&key.as_str()));
        is_whole.then(|| Self { method: Method::Post, path, body: Some(Json::object(arguments)) })
    }

    /// The command that a request stands for, as a bridge reads it. `None` if the route has no command.
    pub fn to_command(method: Method, path: &str, body: Option<&Json>) -> Option<Command> {
        let name = match method {
            Method::Get => GET_ROUTES.iter().find(|(route, _)| *route == path)?.1.to_owned(),
            Method::Post => command_name(POST_ROUTES.into_iter().find(|route| *route == path)?),
        };
        let arguments = body.into_iter().flat_map(Json::members);
        let arguments = arguments.filter(|(key, _)| {
            key != "id" && key != "type" && !DROPPED_KEYS.contains(&key.as_str())
        });
        let tag = (Text::from("type"), Text::from(name).into());
        Command::from_json(Json::object([tag].into_iter().chain(arguments)).as_str()).ok()
    }

    /// Asks whether Pi is ready. The reply has only `ok`.
    pub fn health() -> Self {
        Self::get("/health")
    }

    /// Asks for the bridge's log, as plain text.
    pub fn logs() -> Self {
        Self::get("/logs")
    }

    /// Restarts Pi with another environment. The reply has only `ok`.
    pub fn reload_env(body: &ReloadEnv) -> Self {
        Self { method: Method::Post, path: "/reload-env", body: Some(body.to_json()) }
    }

    /// Answers a [`PermissionRequest`](super::PermissionRequest). Since alineo 0.4.0.
    pub fn permission_response(body: &PermissionResponse) -> Self {
        Self { method: Method::Post, path: "/permission-response", body: Some(body.to_json()) }
    }

    /// Asks for the permission requests that have no answer yet. Since alineo 0.4.0.
    pub fn pending_permissions() -> Self {
        Self::get("/pending-permissions")
    }

    fn get(path: &'static str) -> Self {
        Self { method: Method::Get, path, body: None }
    }
}

fn command_name(path: &str) -> String {
    path.trim_start_matches('/').replace('-', "_")
}

/// The body of `POST /reload-env`.
#[wire]
pub struct ReloadEnv {
    /// Pi's new environment variables.
    pub env: Map<Text>,
}

/// The body of a JSON reply. `D` is the [`Data`](crate::pi::rpc::Request::Data) of the route's command, or [`Json`].
#[wire]
pub struct Reply<D> {
    /// Whether it worked. Absent after a timeout (504), and while Pi is not ready (503).
    pub ok: Option<bool>,
    /// Pi's data; `null` if Pi gave none.
    pub data: Option<Nullable<D>>,
    /// Why it did not work.
    pub error: Option<Text>,
}
