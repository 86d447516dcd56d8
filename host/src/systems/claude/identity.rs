//! What tells one of Claude Code's model calls from the others, and what changes its price.

use guestwire_protocol::claude::{self, AssistantEntry, AssistantMessage, CacheCreation};
use guestwire_protocol::{Nullable, Text};

use crate::model::{Billing, Usage, clip};
use crate::runs::{KnownBy, Spending};

/// A provider's ids are random, and so at least this long. Anthropic's start with `msg_`.
const MIN_UNIQUE_ID: usize = 20;

/// One model call, as the stream, the saved session and a sub-agent's file all know it.
#[derive(Debug, Clone, Default)]
pub struct ModelCall {
    id: Option<String>,
    /// What a fork's copy of it keeps. Only a saved session is forked.
    original: Option<String>,
    model: Option<String>,
    billing: Billing,
}

impl ModelCall {
    /// The call that `message` is the first block of, in the record `uuid`.
    pub fn new(message: &AssistantMessage, uuid: Option<&Text>) -> Self {
        let is_unique = |id: &&str| id.starts_with("msg_") || id.len() >= MIN_UNIQUE_ID;
        match message.id.as_deref().filter(is_unique) {
            Some(id) => Self { id: Some(clip(id)), ..Self::under_reused_id(message, uuid) },
            None => Self::under_reused_id(message, uuid),
        }
    }

    /// The same, where the message's id does not tell it from other calls.
    pub fn under_reused_id(message: &AssistantMessage, uuid: Option<&Text>) -> Self {
        let id = message.id.as_deref().unwrap_or_default();
        let mut call = Self {
            id: uuid.map(|uuid| clip(&format!("{id}/{uuid}"))),
            original: None,
            model: message.model.as_deref().map(clip),
            billing: Billing::default(),
        };
        call.note_usage(message.usage.as_ref());
        call
    }

    /// Takes the saved entry of its first block. A fork can give entries new `uuid`s, so those tell a
    /// copy only where nothing else does. A gateway can reuse its ids, but not at the same moment.
    pub fn saved_as(mut self, entry: &AssistantEntry) -> Self {
        let Some(id) = entry.message.id.as_deref() else { return self };
        let time = entry.timestamp.as_ref().map(ToString::to_string);
        let mark = match (id.len() >= MIN_UNIQUE_ID, &entry.request_id) {
            (true, Some(request)) if self.id.as_deref() == Some(id) => Some(request.to_string()),
            (false, None) => None,
            _ => time,
        };
        self.original = mark
            .map(|mark| clip(&format!("{id}/{mark}")))
            .or_else(|| entry.uuid.as_deref().map(clip));
        self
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

    /// The report of `usage`, which no earlier part of this call has had.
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
