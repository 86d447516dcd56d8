//! Rules, golden cases and JSON Schemas for the event streams of sandboxed agents.

pub mod check;
