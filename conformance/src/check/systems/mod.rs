//! The rules that belong to one system: the order of its records, and the habits of its consumers.

mod acp;
mod agentctl;
mod agentskit;
mod alineo;
mod claude;
mod codex;
mod codex_app;
mod compose;
mod gemini;
mod guestwire;
mod opencode;
mod pi;
mod pi_run;
mod rpc;
mod thyme;
