//! The page and the comment. `interop/export/page.js` opens the page in a browser.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;

use crate::support::run;
use crate::{case, everywhere, read, to_lines};

const HOSTILE: &str = "</pre></title><script>evil()</script><img src=//evil.test onerror=evil()> \"onclick=\"evil()\n\n\
    ![x](https://evil.test/a.png) [y](javascript:evil()) <javascript:evil()> ` ```\n````\n\n# evil\n\n@evil | a\n\n<details>";

fn convert(target: &str, format: &str, stream: String) -> String {
    run(&["convert", "--to", target, "--format", format], stream).quiet_success()
}

#[test]
fn a_guests_markup_is_text_in_the_page() {
    let page = convert("html", "agentctl", everywhere(HOSTILE));
    let tags: Vec<_> = page.split('<').filter_map(|rest| Some(rest.split_once('>')?.0)).collect();
    assert!(page.contains("evil()") && tags.iter().all(|tag| !tag.contains("evil")), "{page}");
    assert_eq!(tags.iter().filter(|tag| tag.starts_with("script")).count(), 1);
    assert!(page.contains("content=\"default-src 'none'; "));
}

#[test]
fn a_reply_is_markdown_in_the_page() {
    let reply = json!({"role": "assistant", "text": "It is **high**. See [the chart](https://example.com/c)."});
    let page = convert("html", "agentctl", to_lines([json!({"type": "message", "data": reply})]));
    assert!(
        page.contains("<strong>high</strong>. See <a href=\"https://example.com/c\">the chart</a>")
    );
}

#[test]
fn a_guests_markup_is_code_in_the_comment() {
    let comment = convert("markdown", "agentctl", everywhere(HOSTILE));
    let mut is_in_code = false;
    for event in Parser::new_ext(&comment, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) => panic!("{comment}"),
            Event::Start(tag) => is_in_code = matches!(tag, Tag::CodeBlock(_)),
            Event::End(_) => is_in_code = false,
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                assert!(is_in_code || !text.contains("evil"), "{comment}");
            }
            _ => {}
        }
    }
    assert!(comment.contains("evil()"));
}

#[test]
fn the_comment_has_the_verdict_and_the_end_of_a_failed_call() {
    let args = ["convert", "--to=markdown", &case("pi-error-at-tail.jsonl")];
    insta::assert_snapshot!(run(&args, "").quiet_success());
}

#[test]
fn calls_that_share_an_id_get_their_own_results_in_the_page() {
    let page = run(&["convert", "--to=html", &case("pi-same-call-id.jsonl")], "").quiet_success();
    let call = |name| {
        page.split("<details")
            .skip(1)
            .find(|call| call.contains(&format!("<b>{name}</b>")))
            .unwrap()
    };
    assert!(call("read").contains("A text") && call("read").starts_with(" class=\"call\">"));
    assert!(!call("bash").contains("A text") && call("bash").starts_with(" class=\"call\" open>"));
}

#[test]
fn long_output_loses_its_middle_and_a_long_run_keeps_its_failure() {
    let call = |id: u32| {
        let text = format!(
            "start of {id}\n{}end of {id}",
            "filler\n".repeat(if id == 0 { 9000 } else { 9 })
        );
        let result = json!({"content": [{"type": "text", "text": text}]});
        json!({"type": "tool_execution_end", "toolCallId": id.to_string(), "toolName": "bash", "result": result, "isError": id == 2500})
    };
    let stream = to_lines((0..5000).map(call));
    let page = convert("html", "pi", stream.clone());
    for part in [
        "start of 0\n",
        "bytes cut]",
        "end of 0<",
        "parts left out",
        "end of 2500<",
        "end of 4999<",
    ] {
        assert!(page.contains(part), "{part}");
    }
    let comment = convert("markdown", "pi", stream);
    assert!(
        comment.len() < 65_536
            && comment.contains("parts left out")
            && comment.contains("end of 2500\n")
    );
}

#[test]
fn replies_without_a_cost_are_ranked_by_their_estimate_which_is_marked() {
    let reply = |(text, input, output): (&str, u64, u64)| {
        let content = json!([{"type": "text", "text": text}]);
        let usage = json!({"input": input, "output": output});
        let message = json!({"role": "assistant", "model": "claude-sonnet-4-6", "content": content, "usage": usage});
        ["message_start", "message_end"].map(|tag| json!({"type": tag, "message": message}))
    };
    let replies = [("Most tokens", 20_000, 0), ("Highest price", 0, 10_000)].map(reply);
    let page = convert("html", "pi", to_lines(replies.concat()));
    let (_, ranking) = page.split_once("Costliest replies").unwrap();
    let places = ["$0.1500 est.", "Highest price", "$0.0600 est.", "Most tokens"];
    assert!(places.map(|part| ranking.find(part).unwrap()).is_sorted(), "{ranking}");

    // Claude Code reports the run's cost at its end, so only its replies are estimates.
    let page = convert("html", "claude", read("claude/tools-2.1.358.jsonl"));
    let edition = guestwire_host::stats::Prices::default().edition().to_owned();
    assert!(page.contains("<dd>$0.0254</dd>") && page.contains(&format!("prices of {edition}")));
}
