//! The Pi client, attached to a scripted Pi on a simulated clock.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use futures_util::StreamExt;
use guestwire_host::pi::{Builder, CallError, Client, DialogAnswer, PromptLimits, Prompted};
use guestwire_host::protocol::Format;
use guestwire_host::protocol::pi::rpc::{Abort, GetState, Prompt};
use guestwire_host::{
    ActivityKind, Budget, Cause, Connection, Exit, Outcome, Status, StopSignal, Supervisor, Update,
};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::remote::{Remote, guest, secs};
use crate::wire::{END, SETTLED, START, assistant};

impl Remote {
    async fn start_run(&mut self) {
        let prompt = self.hear().await;
        assert_eq!(prompt["type"], "prompt");
        self.reply(&prompt, json!({"disposition": "started"})).await;
        self.say(START).await;
    }

    async fn end_run(&mut self, stop_reason: &str) {
        self.say(&[&assistant(stop_reason), END, SETTLED].concat()).await;
    }

    async fn obey_abort(&mut self) {
        let abort = self.hear().await;
        assert_eq!(abort["type"], "abort");
        self.end_run("aborted").await;
        self.reply(&abort, Value::Null).await;
    }

    async fn ask(&mut self, id: &str, timeout: Option<u64>) {
        let mut request = json!({"type": "extension_ui_request", "id": id, "method": "confirm", "title": "Sure?"});
        request
            .as_object_mut()
            .unwrap()
            .extend(timeout.map(|millis| ("timeout".into(), millis.into())));
        self.say(&format!("{request}\n")).await;
    }

    /// Serves one more prompt well, and exits at the end of stdin.
    async fn carry_on(mut self) -> i32 {
        self.start_run().await;
        self.end_run("stop").await;
        assert_eq!(self.hear().await, Value::Null);
        0
    }
}

async fn run(client: &Client, limits: PromptLimits) -> Arc<Outcome> {
    match client.prompt_within(Prompt::new("go"), limits).await {
        Ok(Prompted::Ran(outcome)) => outcome,
        other => panic!("{other:?}"),
    }
}

async fn assert_lives_on(client: Client) {
    assert_eq!(run(&client, PromptLimits::new()).await.status, Status::Succeeded);
    assert_eq!(client.close().await.exit, Some(Exit::Code(0)));
}

/// A builder whose dialogs nobody answers, and the number of their futures that are alive.
fn unattended() -> (Builder, impl Fn() -> usize) {
    let token = Arc::new(());
    let weak = Arc::downgrade(&token);
    let builder = Client::builder().on_dialog(move |_| {
        let token = Arc::clone(&token);
        async move {
            let _alive = token;
            std::future::pending().await
        }
    });
    (builder, move || weak.strong_count() - 1)
}

#[tokio::test(start_paused = true)]
async fn aborting_cancels_the_open_dialogs_and_any_that_follow() {
    let (connection, _) = guest(|mut pi| async move {
        pi.start_run().await;
        pi.ask("d1", None).await;
        let abort = pi.hear().await;
        assert_eq!(
            pi.hear().await,
            json!({"type": "extension_ui_response", "id": "d1", "cancelled": true})
        );
        pi.ask("d2", None).await;
        assert_eq!(pi.hear().await["id"], "d2");
        pi.end_run("aborted").await;
        pi.reply(&abort, Value::Null).await;
        pi.carry_on().await
    });
    let (builder, open_dialogs) = unattended();
    let client = builder.attach(connection).unwrap();
    let abort = async {
        sleep(secs(60)).await;
        assert_eq!(open_dialogs(), 1);
        client.call(Abort::new()).await.unwrap();
    };
    let (outcome, ()) = tokio::join!(run(&client, PromptLimits::new()), abort);
    assert_eq!((outcome.status, open_dialogs()), (Status::Cancelled, 0));
    assert_lives_on(client).await;
}

#[tokio::test(start_paused = true)]
async fn a_dialogs_future_is_dropped_at_pis_timeout_so_that_later_ones_are_still_asked() {
    let (connection, _) = guest(|mut pi| async move {
        for number in 0..100 {
            pi.ask(&number.to_string(), Some(1000)).await;
            sleep(secs(2)).await;
        }
        pi.ask("last", None).await;
        pi.stay().await
    });
    let (builder, open_dialogs) = unattended();
    let _client = builder.attach(connection).unwrap();
    sleep(secs(199) + secs(1) / 2).await;
    assert_eq!(open_dialogs(), 0);
    sleep(secs(1)).await;
    assert_eq!(open_dialogs(), 1);
}

#[tokio::test(start_paused = true)]
async fn one_dialog_too_many_is_cancelled_with_a_warning() {
    let (connection, _) = guest(|mut pi| async move {
        for number in 0..65 {
            pi.ask(&number.to_string(), None).await;
        }
        i32::from(pi.hear().await["id"] != "64")
    });
    let client = unattended().0.attach(connection).unwrap();
    sleep(secs(1)).await;
    let outcome = client.close().await;
    assert_eq!(outcome.exit, Some(Exit::Code(0)));
    assert!(outcome.warnings[0].message.contains("64 others are open"));
}

#[tokio::test(start_paused = true)]
async fn a_request_for_input_has_its_method_and_timeout_and_its_answer_is_an_event() {
    let (connection, _) = guest(|mut pi| async move {
        pi.ask("d1", Some(9000)).await;
        pi.hear().await;
        0
    });
    let mut builder = Client::builder().on_dialog(|_| async { DialogAnswer::Confirmed(true) });
    let updates = builder.updates();
    let _client = builder.attach(connection).unwrap();
    let events = updates.filter_map(async |update| {
        if let Update::Activity(event) = update { Some(event.to_json()) } else { None }
    });
    assert_eq!(
        events.take(2).collect::<Vec<_>>().await,
        [
            r#"{"seq":0,"line":1,"type":"input_request","id":"d1","prompt":"Sure?","method":"confirm","timeout_ms":9000}"#,
            r#"{"seq":1,"line":1,"type":"input_answer","id":"d1","answer":true}"#,
        ]
    );
}

#[tokio::test(start_paused = true)]
async fn waiting_for_a_prompt_or_a_person_is_not_silence() {
    let (connection, _) = guest(|mut pi| async move {
        pi.start_run().await;
        pi.ask("d1", None).await;
        pi.hear().await;
        pi.end_run("stop").await;
        pi.carry_on().await
    });
    let slow_person = |_| async {
        sleep(secs(600)).await;
        DialogAnswer::Confirmed(true)
    };
    let supervisor = Supervisor::new(Format::Pi).with_idle_timeout(secs(5));
    let client = Client::builder()
        .with_supervisor(supervisor)
        .on_dialog(slow_person)
        .attach(connection)
        .unwrap();
    sleep(secs(600)).await;
    assert_eq!(run(&client, PromptLimits::new()).await.status, Status::Succeeded);
    sleep(secs(600)).await;
    assert_lives_on(client).await;
}

#[tokio::test(start_paused = true)]
async fn a_prompt_that_pi_never_answers_is_silence() {
    let (connection, signals) = guest(|mut pi| async move {
        pi.start_run().await;
        pi.end_run("stop").await;
        pi.stay().await
    });
    let supervisor = Supervisor::new(Format::Pi).with_idle_timeout(secs(5));
    let client = Client::builder().with_supervisor(supervisor).attach(connection).unwrap();
    run(&client, PromptLimits::new()).await;
    sleep(secs(100)).await;
    let Err(CallError::Gone(outcome)) = client.prompt(Prompt::new("again")).await else { panic!() };
    assert_eq!(
        (outcome.status, signals.seen()),
        (Status::TimedOut, vec![(StopSignal::Terminate, secs(105))])
    );
}

#[tokio::test(start_paused = true)]
async fn a_prompt_has_its_own_deadline_and_the_session_lives_on() {
    let (connection, _) = guest(|mut pi| async move {
        pi.start_run().await;
        pi.obey_abort().await;
        pi.carry_on().await
    });
    let (client, started) = (Client::builder().attach(connection).unwrap(), Instant::now());
    let outcome = run(&client, PromptLimits::new().with_timeout(secs(30))).await;
    assert_eq!((outcome.status, started.elapsed()), (Status::TimedOut, secs(30)));
    sleep(secs(600)).await;
    assert_lives_on(client).await;
}

#[tokio::test(start_paused = true)]
async fn a_prompt_has_its_own_budget_and_the_session_lives_on() {
    let (connection, _) = guest(|mut pi| async move {
        pi.start_run().await;
        pi.say(&assistant("toolUse").repeat(3)).await;
        pi.obey_abort().await;
        pi.carry_on().await
    });
    let client = Client::builder().attach(connection).unwrap();
    let outcome =
        run(&client, PromptLimits::new().with_budget(Budget::new().with_max_cost(1.0))).await;
    assert_eq!((outcome.status, outcome.cause), (Status::Cancelled, Some(Cause::Limit)));
    assert_lives_on(client).await;
}

#[tokio::test(start_paused = true)]
async fn a_pi_that_ignores_the_abort_at_a_deadline_is_stopped() {
    let (connection, signals) = guest(|mut pi| async move {
        pi.start_run().await;
        pi.stay().await
    });
    let client = Client::builder().attach(connection).unwrap();
    let outcome = run(&client, PromptLimits::new().with_timeout(secs(30))).await;
    assert_eq!(
        (outcome.status, signals.seen()),
        (Status::TimedOut, vec![(StopSignal::Terminate, secs(35))])
    );
}

const UNKNOWN_EVENT: &str = "{\"type\":\"tick\"}\n";

#[tokio::test(start_paused = true)]
async fn a_pi_that_obeys_the_abort_behind_a_slow_stream_lives_on() {
    let (connection, signals) = guest(|mut pi| async move {
        pi.start_run().await;
        pi.say(&UNKNOWN_EVENT.repeat(100)).await;
        pi.obey_abort().await;
        pi.carry_on().await
    });
    let mut builder = Client::builder();
    let updates = builder.updates();
    tokio::spawn(updates.for_each(|_| sleep(secs(1))));
    let client = builder.attach(connection).unwrap();
    let outcome = run(&client, PromptLimits::new().with_timeout(secs(30))).await;
    assert_eq!((outcome.status, signals.seen()), (Status::TimedOut, vec![]));
    assert_eq!(run(&client, PromptLimits::new()).await.status, Status::Succeeded);
}

#[tokio::test(start_paused = true)]
async fn a_pi_that_floods_on_after_the_abort_is_stopped_behind_a_slow_stream() {
    let (connection, signals) = guest(|mut pi| async move {
        pi.start_run().await;
        pi.say(&UNKNOWN_EVENT.repeat(20_000)).await;
        pi.stay().await
    });
    let mut builder = Client::builder();
    let updates = builder.updates();
    tokio::spawn(updates.for_each(|_| sleep(secs(1))));
    let client = builder.attach(connection).unwrap();
    run(&client, PromptLimits::new().with_timeout(secs(30))).await;
    assert!(matches!(signals.seen()[..], [(StopSignal::Terminate, at)] if at < secs(10_000)));
}

#[tokio::test(start_paused = true)]
async fn a_timeout_between_prompts_is_not_the_last_prompts_success() {
    let (connection, _) = guest(|pi| pi.carry_on());
    let supervisor = Supervisor::new(Format::Pi).with_timeout(secs(60));
    let client = Client::builder().with_supervisor(supervisor).attach(connection).unwrap();
    assert_eq!(run(&client, PromptLimits::new()).await.status, Status::Succeeded);
    sleep(secs(600)).await;
    let Err(CallError::Gone(outcome)) = client.call(GetState::new()).await else { panic!() };
    assert_eq!((outcome.status, outcome.cause), (Status::TimedOut, Some(Cause::Timeout)));
}

/// A client whose Pi reads nothing, with 2 MiB waiting for it.
async fn clogged() -> (Client, crate::remote::Signals) {
    let (connection, signals) = guest(|pi| pi.stay());
    let client = Client::builder().attach(connection).unwrap();
    let prompt = client.prompt(Prompt::new("x".repeat(2 << 20)));
    assert!(tokio::time::timeout(secs(1), prompt).await.is_err());
    (client, signals)
}

#[tokio::test(start_paused = true)]
async fn closing_ends_with_a_mebibyte_unwritten() {
    let (client, signals) = clogged().await;
    assert_eq!(client.close().await.exit, Some(Exit::Signal(15)));
    assert_eq!(signals.seen(), [(StopSignal::Terminate, secs(3))]);
}

#[tokio::test(start_paused = true)]
async fn dropping_ends_with_a_mebibyte_unwritten() {
    let (client, signals) = clogged().await;
    drop(client);
    sleep(secs(1)).await;
    assert_eq!(signals.seen(), [(StopSignal::Terminate, secs(1))]);
}

#[tokio::test(start_paused = true)]
async fn a_stream_that_is_not_read_holds_pi_back_and_loses_nothing_to_a_close() {
    let written = Arc::new(AtomicU64::new(0));
    let count = Arc::clone(&written);
    let (connection, _) = guest(|mut pi| async move {
        loop {
            pi.say(&format!("{}\n", "x".repeat(1023))).await;
            count.fetch_add(1, Ordering::Relaxed);
        }
    });
    let mut builder = Client::builder();
    let updates = builder.updates();
    let client = builder.attach(connection).unwrap();
    sleep(secs(600)).await;
    assert!(written.load(Ordering::Relaxed) < 200);

    let outcome = client.close().await;
    let updates: Vec<_> = updates.collect().await;
    let is_line = |update: &&Update| matches!(update, Update::Activity(event) if matches!(event.kind, ActivityKind::Output { .. }));
    assert_eq!(updates.iter().filter(is_line).count() as u64, written.load(Ordering::Relaxed));
    assert_eq!(updates.last(), Some(&Update::Finished(outcome)));
}

#[tokio::test]
async fn a_connection_without_stdin_is_refused() {
    let error = Client::builder().attach(Connection::new(tokio::io::empty())).unwrap_err();
    assert!(error.to_string().contains("no stdin"));
}
