//! What prompts and messages hold.

use crate::wire::wire;
use crate::{Json, Listed, Text};

/// A part of a prompt, a message or a tool's output.
#[wire(tag = "type")]
pub enum Block {
    /// Text.
    #[wire("text")]
    Text(TextBlock),
    /// An image.
    #[wire("image")]
    Image(Box<ImageBlock>),
    /// Another kind of content.
    #[wire(any_of = "audio resource resource_link skill")]
    Other(Listed<FreeForm>),
}

/// Text.
#[wire]
pub struct TextBlock {
    /// The text, or the next piece of it.
    pub text: Text,
    /// Hints on who it is for.
    #[wire(skim)]
    pub annotations: Option<Json>,
    /// What the sender adds beyond the protocol.
    #[wire("_meta")]
    pub meta: Option<Json>,
}

/// An image. Its other keys are free-form.
#[wire(open)]
pub struct ImageBlock {
    /// The bytes, in Base64.
    #[wire(new, skim)]
    pub data: Option<Text>,
    /// Their type, such as `image/png`.
    #[wire(new)]
    pub mime_type: Option<Text>,
}

/// An object whose keys are all free-form.
#[wire(open)]
pub struct FreeForm {}

impl Block {
    /// The text, if it is text.
    pub fn text(&self) -> Option<&Text> {
        if let Self::Text(block) = self { Some(&block.text) } else { None }
    }
}
