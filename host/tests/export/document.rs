//! The page and the Markdown, as a host makes them.

use std::time::Duration;

use guestwire_host::{
    Activity, ActivityKind, Document, Outcome, Pipe, Redactor, RunId, Status, Update, Usage,
};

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

#[test]
fn a_document_says_how_many_values_it_masked() {
    let reply = format!("{0} and {0}, then {0}", token()).replace("then ghp_a", "then ghp_b");
    for new in [Document::html, Document::markdown] {
        assert!(with_reply(new(), &[&reply]).finish().contains("2 values were masked"));
        let exact = with_reply(new().with_redactor(None), &[&reply]).finish();
        assert!(exact.contains("Secrets were not masked"));
    }
}

#[test]
fn a_colour_code_is_dropped_wherever_a_chunk_of_output_ends() {
    let output = "a\x1b[1;31mb\x1b(Bc\n";
    for cut in 1..output.len() {
        let mut document = Document::markdown();
        for chunk in [&output[..cut], &output[cut..]] {
            document
                .push(Update::Activity(Activity::new(ActivityKind::output(Pipe::Stdout, chunk))));
        }
        assert!(document.finish().contains("\nabc\n"), "cut at {cut}");
    }
}

#[test]
fn the_totals_of_a_session_hold_the_runs_that_are_left_out() {
    let mut document = Document::markdown();
    for number in 1..=50 {
        let mut outcome = Outcome::new(Status::Succeeded, "done");
        (outcome.usage, outcome.duration) = (Usage::new(1000, 1), Some(Duration::from_secs(3)));
        outcome.usage.cost = (number > 1).then_some(25.0);
        outcome.unpriced_models.extend((number == 1).then_some(None));
        for kind in [ActivityKind::run_start(), ActivityKind::RunEnd(outcome.into())] {
            let mut activity = Activity::new(kind);
            activity.run = Some(RunId::new(number));
            document.push(Update::Activity(activity));
        }
    }
    let comment = document.finish();
    for part in [
        "44 are left out",
        "| 2 min 30 s",
        "$1,225.00 + ? (some tokens have no price)",
        "| 50,050 (",
    ] {
        assert!(comment.contains(part), "{part} in {comment}");
    }
}

#[test]
fn text_that_masking_holds_back_rejoins_its_block() {
    let mut document = Document::markdown().with_redactor(Redactor::new().with_secret("tidewater"));
    for kind in [ActivityKind::reasoning(1, "Check the tide"), ActivityKind::text(1, "High tide")] {
        document.push(Update::Activity(Activity::new(kind)));
    }
    let comment = document.finish();
    assert!(comment.contains("`Check the tide`") && comment.contains("\nHigh tide\n"), "{comment}");
}
