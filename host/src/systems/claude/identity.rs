//! What tells one of Claude Code's model calls from the others, and what changes its price.

use guestwire_protocol::claude::{
    self, Assistant, AssistantEntry, AssistantMessage, CacheCreation,
};
use guestwire_protocol::{Nullable, Text, Timestamp};

use crate::model::{Billing, Usage, clip};
use crate::runs::{KnownBy, Spending};

/// A provider's ids are random, and so at least this long. Anthropic's start with `msg_`.
const MIN_UNIQUE_ID: usize = 20;

/// An id up to this long, such as `msg_1`, is a counter, which starts again in each process.
const MAX_COUNTER_ID: usize = 10;

/// One model call, as the stream, the saved session and a sub-agent's file all know it.
#[derive(Debug, Clone, Default)]
pub struct ModelCall {
    id: Option<String>,
    /// An id that a fork's copy of the call has too.
    original: Option<String>,
    model: Option<String>,
    billing: Billing,
}

/// The ids and the time on the record of a call's first block, whether it is from the stream or
/// from a saved session.
#[derive(Debug, Clone, Copy, Default)]
pub struct FirstBlock<'a> {
    uuid: Option<&'a Text>,
    request: Option<&'a Text>,
    time: Option<&'a Timestamp>,
    /// A sub-agent's first block can be missing from its parent's log.
    is_sub_agents: bool,
    is_saved: bool,
}

impl<'a> FirstBlock<'a> {
    pub fn streamed(record: &'a Assistant) -> Self {
        let Assistant { uuid, request_id, timestamp, parent_tool_use_id, .. } = record;
        let is_sub_agents = matches!(parent_tool_use_id, Some(Some(_)));
        Self {
            uuid: uuid.as_ref(),
            request: request_id.as_ref(),
            time: timestamp.as_ref(),
            is_sub_agents,
            is_saved: false,
        }
    }

    pub fn saved(entry: &'a AssistantEntry, is_sub_agents: bool) -> Self {
        let AssistantEntry { uuid, request_id, timestamp, .. } = entry;
        Self {
            uuid: uuid.as_ref(),
            request: request_id.as_ref(),
            time: timestamp.as_ref(),
            is_sub_agents,
            is_saved: true,
        }
    }

    /// An id that a fork's copy of the call has too. A fork can give entries new `uuid`s, so those
    /// serve only where nothing else does. A gateway can reuse its ids, but not at the same moment.
    fn original(self, id: &str, is_random: bool) -> Option<String> {
        let mark = match (self.request, self.time) {
            (Some(request), _) if is_random => request.to_string(),
            (request, Some(time)) if is_random || request.is_some() => time.to_string(),
            // Only a saved session's `uuid` is used, since the stream of Claude Code 2.0 lacks the
            // request id and the time that its saved session has.
            _ => return self.uuid.filter(|_| self.is_saved).map(|uuid| clip(uuid)),
        };
        Some(clip(&format!("{id}/{mark}")))
    }
}

impl ModelCall {
    /// The call that `message` is the first block of.
    pub fn new(message: &AssistantMessage, block: FirstBlock<'_>) -> Self {
        let call = Self::under_reused_id(message, block);
        let Some(id) = message.id.as_deref() else { return call };
        if id.len() >= MIN_UNIQUE_ID {
            Self { id: Some(clip(id)), original: block.original(id, true), ..call }
        } else if id.starts_with("msg_") && (id.len() > MAX_COUNTER_ID || block.is_sub_agents) {
            Self { id: Some(clip(id)), ..call }
        } else {
            call
        }
    }

    /// Like [`new`](Self::new), for a message whose id other calls can have too.
    pub fn under_reused_id(message: &AssistantMessage, block: FirstBlock<'_>) -> Self {
        let id = message.id.as_deref().unwrap_or_default();
        let mut call = Self {
            id: block.uuid.map(|uuid| clip(&format!("{id}/{uuid}"))),
            original: block.original(id, false),
            model: message.model.as_deref().map(clip),
            billing: Billing::default(),
        };
        call.note_usage(message.usage.as_ref());
        call
    }

    /// The advice that this call asked `model` for.
    pub fn advice(&self, model: Option<&str>, writes: Option<&Nullable<CacheCreation>>) -> Self {
        let of_advisor = |id: &String| format!("{id}/{}", model.unwrap_or("advisor"));
        Self {
            id: self.id.as_ref().map(of_advisor),
            original: self.original.as_ref().map(of_advisor),
            model: model.map(clip),
            billing: Billing { cache_write_1h: for_an_hour(writes), ..Billing::default() },
        }
    }

    /// Takes a later block's counts, which can say more than the first one's.
    pub fn note_usage(&mut self, tokens: Option<&claude::Usage>) {
        let Some(tokens) = tokens else { return };
        let unusual = |word: &Option<Nullable<Text>>| {
            let word = word.as_ref()?.as_deref()?;
            (!matches!(word, "" | "standard" | "global" | "not_available")).then(|| clip(word))
        };
        let searches =
            tokens.server_tool_use.as_ref().and_then(|it| it.as_ref()?.web_search_requests);
        let Billing { cache_write_1h, tier, region, web_searches } = &mut self.billing;
        *cache_write_1h = for_an_hour(tokens.cache_creation.as_ref()).max(*cache_write_1h);
        *tier = unusual(&tokens.speed).or_else(|| unusual(&tokens.service_tier)).or(tier.take());
        *region = unusual(&tokens.inference_geo).or(region.take());
        *web_searches = searches.filter(|count| *count > 0).max(*web_searches);
    }

    pub fn model(&self) -> Option<&str> {
        self.model.as_deref()
    }

    pub fn billing(&self) -> &Billing {
        &self.billing
    }

    /// The report of `usage`, which no earlier report of this call has counted.
    pub fn spending(&self, usage: Usage) -> Spending<'_> {
        Spending {
            usage,
            model: self.model(),
            known_by: self.id.as_deref().map_or(KnownBy::RecordTime, KnownBy::Id),
            original: self.original.as_deref(),
            billing: self.billing.clone(),
            ..Spending::default()
        }
    }
}

fn for_an_hour(writes: Option<&Nullable<CacheCreation>>) -> Option<u64> {
    writes?.as_ref()?.ephemeral_1h_input_tokens.filter(|count| *count > 0)
}
