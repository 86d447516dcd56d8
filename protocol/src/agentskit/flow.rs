//! The events of a flow.

use crate::wire::{family, wire};
use crate::{Json, Map, Text};

/// One line on the stderr of a flow. Nodes run one at a time, and retries are invisible.
#[wire(tag = "type", shared(flow: Text, run_id: Text))]
pub enum FlowEvent {
    /// The flow begins. A resumed run repeats this with the same id.
    #[wire("flow:start")]
    FlowStart(FlowStart),
    /// A node begins.
    #[wire("node:start")]
    NodeStart(NodeStart),
    /// A node succeeded.
    #[wire("node:success")]
    NodeSuccess(Box<NodeSuccess>),
    /// A node failed. It is the last event: none reports that the flow failed.
    #[wire("node:failure")]
    NodeFailure(Box<NodeFailure>),
    /// Every node succeeded.
    #[wire("flow:done")]
    FlowDone(FlowDone),
}

family! {
    first {
        /// The flow's name.
        #[wire(new)]
        pub flow: Option<Text>,
        /// The run.
        #[wire(new)]
        pub run_id: Option<Text>,
    }

    /// The flow begins.
    pub struct FlowStart {}

    /// A node begins.
    pub struct NodeStart {
        /// The node.
        pub node_id: Text,
    }

    /// A node succeeded.
    pub struct NodeSuccess {
        /// The node.
        pub node_id: Text,
        /// What it returned; absent for nothing.
        pub result: Option<Json>,
    }

    /// A node failed.
    pub struct NodeFailure {
        /// The node.
        #[wire(new)]
        pub node_id: Option<Text>,
        /// The error's message.
        #[wire(new)]
        pub error: Option<Text>,
    }

    /// Every node succeeded.
    pub struct FlowDone {
        /// Each node's result by its id. A node that returned nothing is missing.
        #[wire(new)]
        pub outputs: Option<Map<Json>>,
    }
}
