//! What set off a run.

use crate::Text;
use crate::wire::wire;

/// What set off a run.
#[wire(tag = "type")]
pub enum Trigger {
    /// A cron schedule.
    #[wire("cron")]
    Cron(CronTrigger),
    /// A fixed interval.
    #[wire("interval")]
    Interval(IntervalTrigger),
    /// A person.
    #[wire("manual")]
    Manual(ManualTrigger),
    /// An HTTP request.
    #[wire("webhook")]
    Webhook(WebhookTrigger),
    /// A log on a chain.
    #[wire("event")]
    Event(Box<EventTrigger>),
}

/// A cron schedule started the task.
#[wire]
pub struct CronTrigger {}

/// A fixed interval started the task.
#[wire]
pub struct IntervalTrigger {}

/// A person started the task.
#[wire]
pub struct ManualTrigger {}

/// An HTTP request started the task.
#[wire]
pub struct WebhookTrigger {
    /// The webhook's name.
    pub name: Option<Text>,
}

/// A log on a chain.
#[wire]
pub struct EventTrigger {
    /// The chain.
    pub chain_id: u64,
    /// The event's name; may be empty.
    pub event_name: Option<Text>,
    /// Its signature, such as `event Name(...)`; may be empty.
    pub event_signature: Option<Text>,
    /// The log.
    pub log: ChainLog,
    /// The block's time, in seconds since 1970.
    pub block_timestamp: u64,
}

/// A log on a chain started the task. Its strings are `0x` and hex digits.
#[wire]
pub struct ChainLog {
    /// The contract.
    pub address: Option<Text>,
    /// Up to four topics of 32 bytes.
    pub topics: Vec<Text>,
    /// The arguments that are not indexed.
    pub data: Option<Text>,
    /// The block.
    pub block_number: u64,
    /// The block's hash.
    pub block_hash: Option<Text>,
    /// The transaction's hash.
    pub transaction_hash: Option<Text>,
    /// The transaction's place in the block.
    pub transaction_index: Option<u64>,
    /// The log's place in the block.
    pub log_index: Option<u64>,
}
