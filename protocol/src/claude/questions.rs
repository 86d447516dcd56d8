//! The questions that the model puts to the user. They come as a request to use a tool.

use super::{Allow, CanUseToolRequest};
use crate::wire::{self, Encode, wire};
use crate::{Json, Map, Text};

/// One question of an `AskUserQuestion` call. Its other keys are free-form.
#[wire(open)]
pub struct Question {
    /// The question, which is also the key of its answer.
    pub question: Text,
    /// What the user can choose. Any other text is a valid answer too.
    pub options: Option<Vec<QuestionOption>>,
    /// Whether several can be chosen. Their labels are then joined with commas.
    pub multi_select: Option<bool>,
}

/// One choice of a [`Question`]. Its other keys are free-form.
#[wire(open)]
pub struct QuestionOption {
    /// The answer that chooses it.
    pub label: Text,
    /// What it means.
    pub description: Option<Text>,
}

impl Question {
    /// The label of each choice.
    pub fn labels(&self) -> impl Iterator<Item = &str> {
        self.options.iter().flatten().map(|option| option.label.as_str())
    }
}

impl CanUseToolRequest {
    /// The tool with which the model asks the user.
    pub const QUESTION_TOOL: &str = "AskUserQuestion";

    /// The questions of an `AskUserQuestion` call. Any other call has none.
    pub fn questions(&self) -> Vec<Question> {
        let input = self.input.as_ref();
        let input = input.filter(|_| self.tool_name.as_deref() == Some(Self::QUESTION_TOOL));
        let questions = input.and_then(|input| input.get("questions"));
        questions.and_then(|list| wire::decode(list.as_str()).ok()).unwrap_or_default()
    }

    /// Answers an `AskUserQuestion` call. `answers` are keyed by the text of their questions.
    pub fn answer_questions(&self, answers: &Map<Text>) -> Allow {
        let answers = (Text::from("answers"), Json::written(|out| answers.write(out)));
        let input: Map<Json> = self.input.iter().flat_map(Json::members).chain([answers]).collect();
        Allow::new().with_updated_input(Json::written(|out| input.write(out)))
    }
}
