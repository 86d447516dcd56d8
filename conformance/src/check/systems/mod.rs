//! The rules that belong to one system: the order of its records, and the habits of its consumers.

mod agentctl;
mod agentskit;
mod alineo;
mod claude;
mod codex;
mod compose;
mod gemini;
mod guestwire;
mod opencode;
mod pi;
mod pi_run;
mod thyme;
