//! The page and the comment: whatever a guest writes stays text, and its tokens are masked.
#![no_main]

use guestwire_fuzz::activities::follow;
use guestwire_fuzz::{Case, recipe};
use guestwire_host::{Document, Update};
use guestwire_protocol::Format;
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;

const TOKEN_BODY: &str = "0aB1cD2eF3gH4iJ5kL6mN7oP8qR9sT0uV1wX";

/// What the templates and a reply's Markdown can give. None of them loads or runs anything.
const ELEMENTS: &str = "a b blockquote br button code dd del details div dl dt em h1 h2 h3 h4 h5 h6 \
    header hr input li nav ol p polygon pre rect samp section small span strong summary svg \
    table tbody td th thead title tr ul";
const ATTRIBUTES: &str = "aria-label aria-live checked class disabled height hidden href id \
    open points preserveAspectRatio role rx start tabindex title type viewBox width x y";
const COMMENT_TAGS: [&str; 7] =
    ["details", "details open", "/details", "summary", "/summary", "sub", "/sub"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(case) = Case::parse(bytes) else { return };
    let has_token = case.check % 4 < 2;
    let (format, stream) = match has_token {
        true => (Format::Agentctl, in_one_field(&case).into_bytes().into()),
        false => (case.format, recipe::stream(&case)),
    };
    let (mut document, check): (_, fn(&str)) = match case.check % 2 {
        0 => (Document::html(), check_page),
        _ => (Document::markdown(), check_comment),
    };
    for activity in follow(&Case { format, stream: &stream, ..case }) {
        document.push(Update::Activity(activity));
    }
    let text = document.finish();
    check(&text);
    let spells_token = || String::from_utf8_lossy(case.stream).contains(TOKEN_BODY);
    assert!(!text.contains(TOKEN_BODY) || !has_token || spells_token(), "{text}");
});

/// A run that has the case's bytes and a token as one of its texts. Mutated JSON seldom holds markup.
fn in_one_field(case: &Case<'_>) -> String {
    let text = format!("{} ghp_{TOKEN_BODY}", String::from_utf8_lossy(case.stream));
    let (kind, data) = match case.seed % 7 {
        0 => ("session.started", json!({"agentName": text})),
        1 => ("message", json!({"role": "user", "text": text})),
        2 => ("message", json!({"role": "assistant", "text": text})),
        3 => ("tool.call", json!({"callId": "c", "toolName": text})),
        4 => ("tool.call", json!({"callId": "c", "toolName": "bash", "args": {"command": text}})),
        5 => ("tool.result", json!({"callId": "c", "content": text, "isError": true})),
        _ => ("error", json!({"message": text})),
    };
    format!("{}\n", json!({"type": kind, "sessionId": "s", "data": data}))
}

fn check_page(page: &str) {
    let is_among = |list: &str, name: &str| list.split(' ').any(|it| it == name);
    let (_, content) = page.split_once("<main>").unwrap();
    let (content, _) = content.rsplit_once("</main>").unwrap();
    for rest in content.split('<').skip(1) {
        let tag = rest.split_once('>').unwrap().0.trim_matches('/');
        let (element, attributes) = tag.split_once(char::is_whitespace).unwrap_or((tag, ""));
        assert!(is_among(ELEMENTS, element), "<{tag}>");
        let mut parts = attributes.split('"');
        while let Some(names) = parts.next() {
            let value = parts.next().unwrap_or_default();
            for name in names.split_whitespace() {
                assert!(is_among(ATTRIBUTES, name.trim_end_matches('=')), "<{tag}>");
                let is_safe = |start| value.starts_with(start);
                let leads_safely = ["#", "http://", "https://"].into_iter().any(is_safe);
                assert!(name != "href=" || leads_safely, "<{tag}>");
            }
        }
    }
}

fn check_comment(comment: &str) {
    for event in Parser::new_ext(comment, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) => panic!("{comment}"),
            Event::Html(html) | Event::InlineHtml(html) => {
                for rest in html.split('<').skip(1) {
                    let tag = rest.split('>').next().unwrap_or_default();
                    assert!(COMMENT_TAGS.contains(&tag), "{comment}");
                }
            }
            _ => {}
        }
    }
}
