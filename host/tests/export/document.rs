//! The page and the Markdown, as a host makes them.

use guestwire_host::{Activity, ActivityKind, Document, Redactor, Update};

fn token() -> String {
    format!("ghp_{}", "a1B2c3".repeat(6))
}

fn with_reply(mut document: Document, pieces: &[&str]) -> Document {
    for piece in pieces {
        document.push(Update::Activity(Activity::new(ActivityKind::text(1, *piece))));
    }
    document
}

#[test]
fn a_document_masks_credentials_unless_it_is_told_not_to() {
    let token = token();
    let reply = ["Use ", &token[..9], &token[9..]];
    for new in [Document::html, Document::markdown] {
        let masked = with_reply(new(), &reply).finish();
        assert!(masked.contains("Use [redacted]") && !masked.contains(&token[9..]));
        assert!(with_reply(new().with_redactor(None), &reply).finish().contains(&token));
    }
}

#[test]
fn a_document_that_goes_on_holds_back_the_start_of_a_secret() {
    let document = Document::markdown().with_redactor(Redactor::new().with_secret("open sesame"));
    let document = with_reply(document, &["First line.\n", "Say open se"]);
    assert!(!document.render().contains("open se"));
    assert!(with_reply(document, &["same."]).finish().contains("Say [redacted]."));
}
