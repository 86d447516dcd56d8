//! The lists of the slowest calls and of the costliest replies.

use crate::document::content::{Body, Content, DocumentRun, Rankings, Work};
use crate::document::figures;
use crate::model::Usage;
use crate::transcript::Channel;
use crate::transcript::wording::{self, first_lines, inert};

/// How many blocks are searched for what a reply began with. Other agents' blocks can come between.
const MAX_SEARCHED_BLOCKS: usize = 64;

pub struct RankingList {
    pub heading: &'static str,
    pub places: Vec<Place>,
    pub note: Option<String>,
}

pub struct Place {
    pub figure: String,
    pub name: String,
    /// The HTML id of the row to link to. `None` if the run was left out.
    pub target: Option<String>,
}

impl RankingList {
    pub fn of_run(run: &DocumentRun, content: &Content) -> Vec<Self> {
        Self::both(&run.rankings, run.unassigned, content)
    }

    pub fn of_session(content: &Content) -> Vec<Self> {
        let mut unassigned = Usage::default();
        content.runs.values().for_each(|run| unassigned += run.unassigned);
        Self::both(&content.rankings(), unassigned, content)
    }

    /// A list of one would rank nothing, and is left out.
    fn both(rankings: &Rankings, unassigned: Usage, content: &Content) -> Vec<Self> {
        let place = |work: &Work, figure: Option<String>, name: String| {
            let run = content.runs.get(&work.run);
            let target =
                run.map(|run| format!("r{}-{}", run.id.get(), run.blocks.anchor(work.block)));
            Some(Place { figure: figure?, name: inert(&name).into(), target })
        };
        let calls = rankings.slowest_calls.iter().filter_map(|call| {
            place(call, call.duration.map(wording::duration), call.name.clone())
        });
        let replies = rankings.costliest_replies.iter().filter_map(|reply| {
            let start =
                content.runs.get(&reply.run).and_then(|run| start_of_reply(run, reply.block));
            let model =
                || if reply.name.is_empty() { "A reply".into() } else { reply.name.clone() };
            place(reply, figures::spent(&reply.charge), start.unwrap_or_else(model))
        });
        let note = (unassigned.tokens() > 0).then(|| {
            let tokens = wording::counted(unassigned.tokens(), "token");
            format!("The log does not say which replies spent another {tokens}.")
        });
        let lists = [
            Self { heading: "Slowest calls", places: calls.collect(), note: None },
            Self { heading: "Costliest replies", places: replies.collect(), note },
        ];
        lists.into_iter().filter(|list| list.places.len() > 1).collect()
    }
}

/// The first words or the first call that followed the model call with this block.
fn start_of_reply(run: &DocumentRun, model_call: u64) -> Option<String> {
    let block = run.blocks.get(model_call)?;
    // Without a model's name, the block holds tokens that came after their reply.
    if !matches!(&block.body, Body::ModelCall(call) if !call.model.is_empty()) {
        return None;
    }
    let unbroken = run.blocks.from(model_call + 1).zip(model_call + 1..).take(MAX_SEARCHED_BLOCKS);
    unbroken
        .map_while(|((number, next), expected)| (number == expected).then_some(next))
        .filter(|next| next.parent == block.parent)
        .take_while(|next| !matches!(next.body, Body::ModelCall(_)))
        .find_map(|next| match &next.body {
            Body::Text(Channel::Reply(_), text) => {
                first_lines(&text.to_string(), 1).into_iter().next()
            }
            Body::Call(tool) => Some(format!("{} {}", tool.call.name, tool.call.title)),
            _ => None,
        })
}
