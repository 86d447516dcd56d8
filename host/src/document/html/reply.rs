//! A reply's Markdown as HTML. The guest's raw HTML and images become text, and only web links stay
//! active.

use pulldown_cmark::{Alignment, CodeBlockKind, Event, Options, Parser, Tag, TagEnd, html};

pub fn to_html(markdown: &str) -> String {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    // What each open link or image ends with.
    let mut endings = Vec::new();
    let events = Parser::new_ext(markdown, options).map(|event| match event {
        Event::Html(source) | Event::InlineHtml(source) => Event::Text(source),
        Event::Start(Tag::HtmlBlock | Tag::CodeBlock(_)) => {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented))
        }
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::CodeBlock),
        // An alignment would be an inline style, which the page's policy forbids.
        Event::Start(Tag::Table(columns)) => {
            Event::Start(Tag::Table(vec![Alignment::None; columns.len()]))
        }
        Event::Start(Tag::Link { ref dest_url, .. }) if is_web_link(dest_url) => {
            endings.push(Event::End(TagEnd::Link));
            event
        }
        Event::Start(Tag::Link { .. }) => {
            endings.push(Event::Text("".into()));
            Event::Text("".into())
        }
        Event::Start(Tag::Image { .. }) => {
            endings.push(Event::Text("]".into()));
            Event::Text("[image: ".into())
        }
        Event::End(TagEnd::Link | TagEnd::Image) => endings.pop().unwrap_or(Event::Text("".into())),
        other => other,
    });
    let mut out = String::new();
    html::push_html(&mut out, events);
    out
}

fn is_web_link(url: &str) -> bool {
    url.starts_with("https://") || url.starts_with("http://")
}
