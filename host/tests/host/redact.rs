//! What a `Redactor` masks, what it leaves, and how long it waits.

use guestwire_host::protocol::{Format, Json};
use guestwire_host::{Activity, ActivityKind, Follower, Pipe, Redactor, StepId, StepKind, Update};

fn redactor() -> Redactor {
    Redactor::new().with_credentials(true).with_secret("open \"sesame\" 😀")
}

/// Texts with a secret, and what becomes of them.
const MASKED: [(&str, &str); 11] = [
    ("key sk-ant-api03-Ab1_cD2-eF3gH4. Next", "key [redacted]. Next"),
    ("(ghp_0123456789abcdefghijABCDEFGHIJ012345)", "([redacted])"),
    ("AKIAABCDEFGH01234567 ", "[redacted] "),
    ("export MY_API_KEY=a1b2c3d4e5\n", "export MY_API_KEY=[redacted]\n"),
    (r#"{\"password\": \"hunter2hunter\"}"#, r#"{\"password\": \"[redacted]\"}"#),
    ("Authorization: Basic dXNlcjpwYXNz", "Authorization: Basic [redacted]"),
    ("postgres://app:s3cret@db/tides", "postgres://app:[redacted]@db/tides"),
    (
        "-----BEGIN RSA PRIVATE KEY-----\nMIIB\nAAAA==\n-----END RSA PRIVATE KEY-----",
        "-----BEGIN RSA PRIVATE KEY-----[redacted]-----END RSA PRIVATE KEY-----",
    ),
    ("say open \"sesame\" 😀!", "say [redacted]!"),
    (r#"open \"sesame\" \ud83d\ude00"#, "[redacted]"),
    (r#"open \\\"sesame\\\" 😀"#, "[redacted]"),
];

fn texts(activities: impl IntoIterator<Item = Activity>) -> String {
    let text = |activity: Activity| match activity.kind {
        ActivityKind::Text { text, .. } => text,
        other => format!("<{}>", other.tag()),
    };
    activities.into_iter().map(text).collect()
}

fn piece(text: &str) -> Activity {
    Activity::new(ActivityKind::text(1, text))
}

#[test]
fn a_secret_is_masked_alike_wherever_it_is_cut() {
    for (text, masked) in MASKED {
        assert_eq!(redactor().text(text), masked);
        let places = || text.char_indices().map(|(place, _)| place);
        for (first, second) in places()
            .flat_map(|first| places().filter(move |it| *it >= first).map(move |it| (first, it)))
        {
            let mut redactor = redactor();
            let pieces = [&text[..first], &text[first..second], &text[second..]];
            let shown = pieces.map(|text| texts(redactor.push(piece(text)))).concat();
            assert_eq!(shown + &texts(redactor.finish()), masked, "{pieces:?}");
        }
    }
}

#[test]
fn ordinary_text_and_code_are_left_alone() {
    for text in [
        "see task-list-for-the-next-release and https://example.com:8080/a@b",
        "let token = lexer.next(); max_tokens: 100000000; secret = None",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8, open sesame, C:\\new\\u12",
    ] {
        assert_eq!(redactor().text(text), text);
    }
}

#[test]
fn only_what_could_start_a_secret_is_held_back() {
    let mut redactor = redactor();
    assert_eq!(texts(redactor.push(piece("It is done. "))), "It is done. ");
    assert_eq!(texts(redactor.push(piece("Use sk-an"))), "Use ");
    assert_eq!(texts(redactor.push(piece("y "))), "sk-any ");
}

#[test]
fn what_is_held_of_a_reply_comes_ahead_of_its_call() {
    let step = StepId::new(1);
    let mut reply = piece("I will open");
    reply.step = Some(step);
    let start = Activity::new(ActivityKind::step_start(step, StepKind::ModelCall, "m"));
    let call = Activity::new(ActivityKind::tool_start("c", "read", None));
    let mut redactor = redactor();
    let shown = [start, reply, call].map(|activity| texts(redactor.push(activity))).concat();
    assert_eq!(shown, "<step_start>I will open<tool_start>");
}

#[test]
fn arguments_stay_json_and_keep_their_numbers() {
    let call = |args| ActivityKind::tool_start("c", "http", Some(Json::from_json(args).unwrap()));
    let secret = call(r#"{"n":1.50,"api_key":"a1b2c3d4e5","q":["\u006fpen \"sesame\" 😀"]}"#);
    let masked: Vec<_> = redactor().push(Activity::new(secret)).map(|it| it.kind).collect();
    assert_eq!(masked, [call(r#"{"n":1.50,"api_key":"[redacted]","q":["[redacted]"]}"#)]);
}

#[test]
fn updates_are_masked_up_to_the_last_outcome() {
    let mut follower = Follower::new(Format::Pi);
    follower.feed(Pipe::Stdout, b"the word is open sesame\n").unwrap();
    follower.finish(None).unwrap();
    let mut redactor = Redactor::new().with_secret("open sesame");
    let masked: Vec<_> =
        follower.updates().flat_map(|update| redactor.push_update(update)).collect();
    let [Update::Item(..), rest @ .., Update::Finished(outcome)] = &masked[..] else {
        panic!("{masked:?}");
    };
    assert!(outcome.to_json().contains("the word is [redacted]"));
    assert!(!rest.is_empty() && !format!("{rest:?}").contains("sesame"));
}
