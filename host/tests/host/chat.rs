//! `Session` and its handles, attached to a scripted agent on a simulated clock. `machine` tests the rules.

use guestwire_host::protocol::Format;
use guestwire_host::session::{Agent, Approval, CallError, Event, Session, Turn};
use guestwire_host::{Exit, Status, StopSignal};
use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use tokio::time::sleep;

use crate::remote::{Remote, Signals, guest, secs};
use crate::wire::claude::{self, INIT, INTERRUPTED};

async fn session<F>(script: impl FnOnce(Remote) -> F) -> (Session, Signals)
where
    F: Future<Output = i32> + Send + 'static,
{
    let (connection, signals) = guest(script);
    (Session::builder(Agent::attached(Format::Claude, connection)).spawn().await.unwrap(), signals)
}

/// Begins a run, and gives the behaviour that the host answers its approval with.
async fn ask_in_run(claude: &mut Remote) -> Value {
    assert_eq!(claude.hear().await["type"], "user");
    claude.say(&[INIT, &claude::approval("q1")].concat()).await;
    claude.hear().await
}

async fn next_approval(turn: &mut Turn) -> Approval {
    loop {
        if let Event::Approval(approval) = turn.next().await.unwrap() {
            return approval;
        }
    }
}

async fn exit_when_closed(mut claude: Remote) -> i32 {
    assert_eq!(claude.hear().await, Value::Null);
    0
}

type Handler = fn(Approval);

#[tokio::test(start_paused = true)]
async fn an_approval_is_denied_unless_it_is_allowed() {
    let (session, _) = session(|mut claude| async move {
        for _ in 0..4 {
            let answer = ask_in_run(&mut claude).await;
            claude
                .say(&claude::result(answer["response"]["response"]["behavior"].as_str().unwrap()))
                .await;
        }
        exit_when_closed(claude).await
    })
    .await;
    let handlers: [(Option<Handler>, _); 4] = [
        (Some(Approval::allow), "allow"),
        (Some(drop), "deny"),
        (Some(|approval| assert!(approval.allow_with(json!("no object")).is_err())), "deny"),
        (None, "deny"),
    ];
    for (handle, behavior) in handlers {
        let mut turn = session.prompt("go").start().await.unwrap();
        if let Some(handle) = handle {
            handle(next_approval(&mut turn).await);
        }
        assert_eq!(turn.outcome().await.text.as_deref(), Some(behavior));
    }
    assert_eq!(session.id().as_deref(), Some("s1"));
    assert_eq!(session.close().await.exit, Some(Exit::Code(0)));
    assert!(matches!(session.prompt("more").start().await, Err(CallError::Gone(_))));
}

#[tokio::test(start_paused = true)]
async fn dropping_a_turn_interrupts_it_and_withdraws_its_approval() {
    let (session, signals) = session(|mut claude| async move {
        assert_eq!(ask_in_run(&mut claude).await["request"]["subtype"], "interrupt");
        claude
            .say(
                &["{\"type\":\"control_cancel_request\",\"request_id\":\"q1\"}\n", INTERRUPTED]
                    .concat(),
            )
            .await;
        assert_eq!(claude.hear().await["type"], "user");
        claude.say(&[INIT, &claude::result("Still here.")].concat()).await;
        exit_when_closed(claude).await
    })
    .await;
    let mut turn = session.prompt("go").start().await.unwrap();
    let approval = next_approval(&mut turn).await;
    drop(turn);
    approval.withdrawn().await;
    approval.allow();
    let next = session.prompt("there?").start().await.unwrap().outcome().await;
    assert_eq!((next.text.as_deref(), signals.seen()), (Some("Still here."), vec![]));
    assert_eq!(session.close().await.exit, Some(Exit::Code(0)));
}

#[tokio::test(start_paused = true)]
async fn a_call_completes_while_nobody_reads_and_what_came_meanwhile_opens_the_next_turn() {
    let (session, _) = session(|mut claude| async move {
        let request = claude.hear().await;
        claude.say(&"noise\n".repeat(1000)).await;
        claude.say(&claude::response(&request, json!({}))).await;
        claude.hear().await;
        claude.say(&[INIT, &claude::result("Done.")].concat()).await;
        claude.stay().await
    })
    .await;
    session.set_model("small").await.unwrap();
    let (mut turn, mut items) = (session.prompt("go").start().await.unwrap(), 0);
    while let Some(event) = turn.next().await {
        items += usize::from(matches!(event, Event::Item(..)));
    }
    assert_eq!((items, turn.outcome().await.status), (1003, Status::Succeeded));
}

#[tokio::test(start_paused = true)]
async fn what_comes_between_turns_has_a_stream_that_ends_with_the_session() {
    let (session, _) = session(|mut claude| async move {
        claude.say(&claude::approval("q1")).await;
        i32::from(claude.hear().await["response"]["response"]["behavior"] != "allow")
    })
    .await;
    let (mut events, mut exit) = (session.events(), None);
    while let Some(event) = events.next().await {
        match event {
            Event::Approval(approval) => approval.allow(),
            Event::Finished(outcome) => exit = outcome.exit,
            _ => {}
        }
    }
    assert_eq!(exit, Some(Exit::Code(0)));
}

#[tokio::test(start_paused = true)]
async fn dropping_the_session_stops_the_agent() {
    let (session, signals) = session(Remote::stay).await;
    sleep(secs(7)).await;
    drop(session);
    sleep(secs(1)).await;
    assert_eq!(signals.seen(), [(StopSignal::Terminate, secs(7))]);
}

#[tokio::test(start_paused = true)]
async fn an_agent_that_dies_in_its_handshake_is_an_error_that_says_why() {
    let (connection, _) = guest(|mut pi| async move {
        pi.stderr.write_all(b"No session found\n").await.unwrap();
        1
    });
    let error =
        Session::builder(Agent::attached(Format::Pi, connection)).spawn().await.unwrap_err();
    assert_eq!(error.to_string(), "the session did not begin: No session found");
}

#[tokio::test]
async fn a_format_without_sessions_and_an_id_that_is_an_option_are_refused() {
    let builder = |format| Session::builder(Agent::new(format, std::process::Command::new("true")));
    for builder in [builder(Format::Thyme), builder(Format::Claude).with_resume("--help")] {
        assert_eq!(builder.spawn().await.unwrap_err().kind(), std::io::ErrorKind::InvalidInput);
    }
}
