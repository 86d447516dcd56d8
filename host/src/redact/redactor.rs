//! The filter on a stream of activities.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::fmt;
use std::sync::Arc;

use guestwire_protocol::Json;

use super::exact::ExactValues;
use super::masking::{Masker, OpenText, Secrets};
use crate::model::{Activity, ActivityKind, Outcome, Pipe, RunId, StepId, StepKind, Update};
use crate::recent::Key;

/// Replaces secrets with `[redacted]`, also where one is split between pieces of text, or escaped.
///
/// Put it between a follower and whatever shows, stores or exports the activities. It holds text
/// back only while that could be part of a secret, and numbers the activities anew. Items are the
/// guest's own bytes, and it does not mask them. `docs/sharing.md` says what it cannot catch.
///
/// ```
/// use guestwire_host::{Activity, ActivityKind, Redactor};
///
/// let mut redactor = Redactor::new().with_secret("open sesame");
/// let mut shown = Vec::new();
/// for piece in ["Say open se", "same twice."] {
///     shown.extend(redactor.push(Activity::new(ActivityKind::text(1, piece))));
/// }
/// shown.extend(redactor.finish());
/// let shown: Vec<_> = shown.into_iter().map(|activity| activity.kind).collect();
/// assert_eq!(shown, [ActivityKind::text(1, "Say "), ActivityKind::text(1, "[redacted] twice.")]);
/// ```
#[derive(Clone)]
pub struct Redactor {
    secrets: Secrets,
    /// The values that `with_secret` was given.
    values: Vec<String>,
    masked: HashSet<Key>,
    open: BTreeMap<(Option<RunId>, Channel), OpenChannel>,
    /// The step around each open model call.
    model_calls: BTreeMap<StepId, Option<StepId>>,
    ready: VecDeque<Activity>,
    given: u64,
}

/// A stream in which pieces of text follow one another. A model call's text is keyed by the step
/// around the call, as its tool calls are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Channel {
    Stdout,
    Stderr,
    Reasoning(Option<StepId>),
    Reply(Option<StepId>),
}

#[derive(Clone)]
struct OpenChannel {
    /// The last piece, without its text.
    last: Activity,
    text: OpenText,
}

impl Default for Redactor {
    fn default() -> Self {
        Self::new()
    }
}

impl Redactor {
    /// A redactor that masks the usual shapes of credentials: issuers' tokens, private keys,
    /// passwords in URLs and commands, and what is assigned to a name such as `API_KEY`.
    pub fn new() -> Self {
        Self {
            secrets: Secrets { has_credentials: true, exact: None },
            values: Vec::new(),
            masked: HashSet::new(),
            open: BTreeMap::new(),
            model_calls: BTreeMap::new(),
            ready: VecDeque::new(),
            given: 0,
        }
    }

    /// With `false`, it masks only the values given to [`with_secret`](Self::with_secret).
    #[must_use]
    pub fn with_credentials(mut self, credentials: bool) -> Self {
        self.secrets.has_credentials = credentials;
        self
    }

    /// Masks this value too, without the white space around it, and also in base64 and
    /// percent-encoding. An empty one masks nothing.
    #[must_use]
    pub fn with_secret(mut self, secret: &str) -> Self {
        if !secret.trim().is_empty() {
            self.values.push(secret.trim().into());
            self.secrets.exact = Some(Arc::new(ExactValues::new(&self.values)));
        }
        self
    }

    /// How many different values the redactor has masked in activities so far. It stops counting at
    /// 100,000.
    pub fn masked_values(&self) -> usize {
        self.masked.len()
    }

    fn masker(&mut self) -> Masker<'_> {
        Masker { secrets: &self.secrets, masked: &mut self.masked }
    }

    /// Takes the next activity, and gives those that are ready.
    pub fn push(&mut self, mut activity: Activity) -> impl Iterator<Item = Activity> + use<'_> {
        if let Some(channel) = channel_of(&activity, self.speaker(activity.step)) {
            self.push_piece(channel, activity);
        } else {
            self.finish_texts_before(&activity);
            self.masker().activity(&mut activity.kind);
            self.give(activity);
        }
        self.ready.drain(..)
    }

    /// Like [`push`](Self::push), for any update. [`Update::Finished`] is masked too, and comes
    /// after the text that was still held back. An item passes unmasked.
    pub fn push_update(&mut self, update: Update) -> impl Iterator<Item = Update> + use<> {
        let (activities, last) = match update {
            Update::Activity(activity) => (self.push(activity).collect(), None),
            Update::Finished(outcome) => {
                let outcome = Arc::new(self.outcome(&outcome));
                (self.finish().collect(), Some(Update::Finished(outcome)))
            }
            item @ Update::Item(..) => (Vec::new(), Some(item)),
        };
        activities.into_iter().map(Update::Activity).chain(last)
    }

    /// Gives the text that is still held back, at the end of the stream.
    pub fn finish(&mut self) -> impl Iterator<Item = Activity> + use<'_> {
        while let Some((_, text)) = self.open.pop_first() {
            self.finish_text(text);
        }
        self.ready.drain(..)
    }

    /// Masks an outcome that comes by itself, such as that of `Guest::outcome`.
    pub fn outcome(&self, outcome: &Outcome) -> Outcome {
        let mut outcome = outcome.clone();
        Masker { secrets: &self.secrets, masked: &mut HashSet::new() }.outcome(&mut outcome);
        outcome
    }

    /// Masks a payload, such as the arguments of a call that waits for approval.
    pub fn json(&self, payload: &Json) -> Json {
        Masker { secrets: &self.secrets, masked: &mut HashSet::new() }.json(payload)
    }

    /// Masks a complete text.
    pub fn text(&self, text: &str) -> String {
        Masker { secrets: &self.secrets, masked: &mut HashSet::new() }.masked(text)
    }

    fn push_piece(&mut self, channel: Channel, mut piece: Activity) {
        let text = text_of(&mut piece.kind).map(std::mem::take).unwrap_or_default();
        let message = message_of(&piece.kind);
        if message.is_some() {
            self.finish_replies(piece.run, piece.step, |open| message_of(&open.kind) != message);
        }
        if let Channel::Reply(speaker) = channel {
            self.finish_at((piece.run, Channel::Reasoning(speaker)), |_| true);
        }
        // Plain output goes on from one run to the next.
        let key = (piece.run.filter(|_| message.is_some()), channel);
        let mut open = self.open.remove(&key).map(|open| open.text).unwrap_or_default();
        let decided = open.push(&text, &mut self.masker());
        self.open.insert(key, OpenChannel { last: piece.clone(), text: open });
        self.give_piece(piece, decided);
    }

    /// Ends the texts that cannot go on after `next`.
    fn finish_texts_before(&mut self, next: &Activity) {
        use ActivityKind::{Prompt, RunEnd, StepEnd, StepStart, ToolStart};
        match &next.kind {
            Prompt { .. } | ToolStart { .. } => self.finish_replies(next.run, next.step, |_| true),
            StepStart { id, kind: StepKind::ModelCall, .. } => {
                _ = self.model_calls.insert(*id, next.step)
            }
            StepEnd { id, .. } => {
                self.finish_replies(next.run, Some(*id), |open| open.step == Some(*id));
                self.model_calls.remove(id);
            }
            RunEnd(_) => {
                self.finish_replies(next.run, next.step, |_| true);
                for channel in [Channel::Stdout, Channel::Stderr] {
                    self.finish_at((None, channel), |open| open.run == next.run);
                }
            }
            _ => {}
        }
    }

    fn speaker(&self, step: Option<StepId>) -> Option<StepId> {
        step.and_then(|id| self.model_calls.get(&id).copied()).unwrap_or(step)
    }

    fn finish_replies(
        &mut self,
        run: Option<RunId>,
        step: Option<StepId>,
        is_over: impl Fn(&Activity) -> bool,
    ) {
        let speaker = self.speaker(step);
        self.finish_at((run, Channel::Reasoning(speaker)), &is_over);
        self.finish_at((run, Channel::Reply(speaker)), &is_over);
    }

    fn finish_at(&mut self, key: (Option<RunId>, Channel), is_over: impl Fn(&Activity) -> bool) {
        if self.open.get(&key).is_some_and(|open| is_over(&open.last))
            && let Some(text) = self.open.remove(&key)
        {
            self.finish_text(text);
        }
    }

    fn finish_text(&mut self, OpenChannel { last, text }: OpenChannel) {
        let rest = text.finish(&mut self.masker());
        self.give_piece(last, rest);
    }

    fn give_piece(&mut self, mut piece: Activity, text: String) {
        if let Some(place) = text_of(&mut piece.kind).filter(|_| !text.is_empty()) {
            *place = text;
            self.give(piece);
        }
    }

    fn give(&mut self, activity: Activity) {
        self.ready.push_back(Activity { seq: self.given, ..activity });
        self.given += 1;
    }
}

/// Shows neither the secrets nor the text that is held back.
impl fmt::Debug for Redactor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Redactor").finish_non_exhaustive()
    }
}

fn channel_of(activity: &Activity, speaker: Option<StepId>) -> Option<Channel> {
    match activity.kind {
        ActivityKind::Text { .. } => Some(Channel::Reply(speaker)),
        ActivityKind::Reasoning { .. } => Some(Channel::Reasoning(speaker)),
        ActivityKind::Output { pipe: Pipe::Stdout, .. } => Some(Channel::Stdout),
        ActivityKind::Output { pipe: Pipe::Stderr, .. } => Some(Channel::Stderr),
        _ => None,
    }
}

fn message_of(kind: &ActivityKind) -> Option<u64> {
    match kind {
        ActivityKind::Text { message, .. } | ActivityKind::Reasoning { message, .. } => {
            Some(*message)
        }
        _ => None,
    }
}

fn text_of(kind: &mut ActivityKind) -> Option<&mut String> {
    use ActivityKind::{Output, Reasoning, Text};
    match kind {
        Text { text, .. } | Reasoning { text, .. } | Output { text, .. } => Some(text),
        _ => None,
    }
}
