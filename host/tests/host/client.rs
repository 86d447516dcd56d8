//! The Pi client against scripted stand-ins. `tests/real_pi` runs it against Pi itself.

use std::time::Duration;

use guestwire_host::pi::{Builder, CallError, Client, DialogAnswer, Prompted};
use guestwire_host::protocol::Format;
use guestwire_host::protocol::pi::rpc::{Abort, ExportHtml, GetLastAssistantText, Prompt};
use guestwire_host::{Exit, Status, Supervisor};
use tokio::time::timeout;

use crate::supervision::{PATIENCE, script};
use crate::wire::{END, END_TO_RETRY, SETTLED, START, assistant};

/// In `body`, `hear` reads a command into `$line` and `$id`, and `reply ID COMMAND REST` answers one.
fn stand_in(builder: Builder, body: &str, arguments: &[&str]) -> Client {
    let hear = r#"hear() { read -r line || exit 0; id=${line#*\"id\":\"}; id=${id%%\"*}; }"#;
    let reply =
        r#"reply() { printf '{"id":"%s","type":"response","command":"%s",%s}\n' "$1" "$2" "$3"; }"#;
    builder.spawn(script(&format!("{hear}; {reply}; {body}; hear"), arguments)).unwrap()
}

async fn soon<T>(future: impl Future<Output = T>) -> T {
    timeout(PATIENCE, future).await.expect("the client hung")
}

async fn status(client: &Client) -> Status {
    match soon(client.prompt(Prompt::new("go"))).await {
        Ok(Prompted::Ran(outcome)) => outcome.status,
        other => panic!("{other:?}"),
    }
}

const STARTED: &str =
    r#"hear; reply "$id" prompt '"success":true,"data":{"disposition":"started"}'"#;

#[tokio::test]
async fn responses_are_matched_by_id_whatever_their_order() {
    let body = r#"hear; a=$id; hear; reply stray abort '"success":true'
        reply "$id" abort '"success":false,"error":"not now"'; reply "$a" get_last_assistant_text '"success":true,"data":{"text":"hi"}'"#;
    let client = stand_in(Client::builder(), body, &[]);
    let (text, abort) = soon(async {
        tokio::join!(biased; client.call(GetLastAssistantText::new()), client.call(Abort::new()))
    })
    .await;
    assert_eq!(text.unwrap().unwrap().text, Some(Some("hi".into())));
    assert_eq!(abort, Err(CallError::Refused("not now".into())));
    assert_eq!(soon(client.close()).await.exit, Some(Exit::Code(0)));
}

#[tokio::test]
async fn a_prompt_resolves_only_when_its_run_has_settled() {
    let parts = [
        [START, &assistant("error"), END_TO_RETRY].concat(),
        [START, &assistant("stop"), END, SETTLED].concat(),
    ];
    let client = stand_in(
        Client::builder(),
        &format!("{STARTED}; put \"$1\"; sleep 0.4; put \"$2\""),
        &[&parts[0], &parts[1]],
    );
    assert_eq!(status(&client).await, Status::Succeeded);
    soon(client.close()).await;
}

#[tokio::test]
async fn pi_may_stay_between_prompts() {
    let supervisor = Supervisor::new(Format::Pi).with_drain(Duration::from_millis(100));
    let run = [START, &assistant("stop"), END, SETTLED].concat();
    let client = stand_in(
        Client::builder().with_supervisor(supervisor),
        &format!("{STARTED}; put \"$1\"; {STARTED}; put \"$1\""),
        &[&run],
    );
    assert_eq!(status(&client).await, Status::Succeeded);
    tokio::time::sleep(Duration::from_millis(400)).await;
    assert_eq!(status(&client).await, Status::Succeeded);
    soon(client.close()).await;
}

#[tokio::test]
async fn an_old_pi_is_asked_whether_its_prompt_is_over() {
    let accepted = r#"hear; reply "$id" prompt '"success":true'"#;
    let state = |streaming| {
        format!(
            r#"hear; reply "$id" get_state '"success":true,"data":{{"isStreaming":{streaming}}}'"#
        )
    };
    let body = format!(
        "{accepted}; {}; put \"$1\"; {}; {accepted}; {}",
        state(true),
        state(false),
        state(false)
    );
    let client = stand_in(Client::builder(), &body, &[&[START, &assistant("error"), END].concat()]);
    assert_eq!(status(&client).await, Status::Failed);
    assert_eq!(soon(client.prompt(Prompt::new("/handled"))).await, Ok(Prompted::Handled));
    soon(client.close()).await;
}

#[tokio::test]
async fn a_dialog_is_cancelled_unless_the_host_answers_it() {
    let dialog = "{\"type\":\"extension_ui_request\",\"id\":\"d1\",\"method\":\"confirm\",\"title\":\"Sure?\"}\n";
    let answering = Client::builder().on_dialog(|_| async { DialogAnswer::Confirmed(true) });
    for (builder, answer) in
        [(Client::builder(), r#""cancelled":true"#), (answering, r#""confirmed":true"#)]
    {
        let client = stand_in(
            builder,
            r#"hear; a=$id; put "$1"; hear; echo "$line" >&2; reply "$a" abort '"success":true'"#,
            &[dialog],
        );
        soon(client.call(Abort::new())).await.unwrap();
        assert_eq!(
            soon(client.close()).await.stderr.head(),
            format!("{{\"type\":\"extension_ui_response\",\"id\":\"d1\",{answer}}}\n")
        );
    }
}

#[tokio::test]
async fn pis_death_ends_its_run_and_fails_every_call() {
    let client =
        stand_in(Client::builder(), &format!("{STARTED}; put \"$1\"; hear; exit 7"), &[START]);
    let (run, pending) = tokio::join!(biased; status(&client), soon(client.call(Abort::new())));
    assert_eq!(run, Status::Failed);
    assert_eq!(pending.unwrap_err().to_string(), "the agent exited with code 7 before it answered");
    assert!(matches!(soon(client.call(Abort::new())).await, Err(CallError::Gone(_))));
}

#[tokio::test]
async fn a_response_that_cannot_be_read_fails_its_call() {
    let body = r#"hear; reply "$id" export_html '"success":true,"data":{"path":'; hear; reply "$id" export_html '"success":true,"data":5'"#;
    let client = stand_in(Client::builder(), body, &[]);
    for _ in 0..2 {
        assert_eq!(soon(client.call(ExportHtml::new())).await, Err(CallError::Unreadable));
    }
    soon(client.close()).await;
}

#[tokio::test]
async fn closing_stops_a_pi_that_does_not_exit() {
    let supervisor = Supervisor::new(Format::Pi).with_drain(Duration::from_millis(100));
    let client = stand_in(Client::builder().with_supervisor(supervisor), "exec sleep 600", &[]);
    assert_eq!(soon(client.close()).await.exit, Some(Exit::Signal(15)));
}
