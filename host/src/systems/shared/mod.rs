//! What several systems have in common.

pub mod call_ids;
pub mod codex;
pub mod conversation;
pub mod fields;
pub mod host_input;
pub mod http_status;
pub mod message;
pub mod model_calls;
pub mod pi_reports;
pub mod replay;
pub mod rpc;
