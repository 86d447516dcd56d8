//! What a host asks of an agent, and the limits on the answer.

use std::time::Duration;

use crate::model::Budget;

/// Tells apart the prompts of one session.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct TurnId(pub(super) u64);

impl TurnId {
    /// The turn's number, which no other turn or call of the session has.
    pub fn get(self) -> u64 {
        self.0
    }
}

/// A prompt for any agent.
#[derive(Debug, Clone, PartialEq)]
pub struct Prompt {
    pub(super) text: String,
    pub(super) images: Vec<Image>,
    pub(crate) limits: PromptLimits,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Image {
    pub media_type: String,
    pub base64: String,
}

impl Prompt {
    /// A prompt of text alone, with no limits.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), images: Vec::new(), limits: PromptLimits::new() }
    }

    /// Adds an image with a media type such as `image/png`.
    #[must_use]
    pub fn with_image(mut self, media_type: impl Into<String>, bytes: &[u8]) -> Self {
        let base64 = base64::Engine::encode(&base64::prelude::BASE64_STANDARD, bytes);
        self.images.push(Image { media_type: media_type.into(), base64 });
        self
    }

    /// Gives the prompt a deadline or a budget.
    #[must_use]
    pub fn with_limits(self, limits: PromptLimits) -> Self {
        Self { limits, ..self }
    }
}

/// The limits of one prompt. When one is exceeded, the prompt's run is interrupted, and the agent
/// lives on for the next prompt.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct PromptLimits {
    pub(super) timeout: Option<Duration>,
    pub(super) budget: Budget,
}

impl PromptLimits {
    /// No limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Interrupts the run this long after the prompt is given. Its status is then `timed_out`.
    #[must_use]
    pub fn with_timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { timeout: timeout.into(), ..self }
    }

    /// Interrupts the run once it has spent more than this on the prompt. Its status is then
    /// `cancelled`.
    #[must_use]
    pub fn with_budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }
}
