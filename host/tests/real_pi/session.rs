//! A session of several prompts, and the limits of one.

use guestwire_host::codecs::ItemKind;
use guestwire_host::pi::{CallError, Client, DialogAnswer, PromptLimits, Prompted};
use guestwire_host::protocol::WireForm;
use guestwire_host::protocol::pi::rpc::{Abort, GetLastAssistantText, Prompt, SetModel};
use guestwire_host::{ActivityKind, Budget, Cause, Exit, Pipe, Status, Update};
use tokio::sync::mpsc;

use crate::model::Move::{Bash, Refuse, Say, Stall};
use crate::{LIMIT, NO_EXTENSION, Pi, assert_lives_on, run, run_within, skip, supervisor};

const EXTENSION: &str = r#"export default (pi) => pi.registerCommand("ask", {
  handler: async (_, ctx) => ctx.ui.notify(`answered ${await ctx.ui.confirm("Go on?", "Say so.")}`),
});"#;

#[tokio::test]
#[ignore = "needs Pi; see interop/run"]
async fn the_client_drives_pi_through_a_tool_call_a_retry_an_abort_and_a_dialog() {
    let pi = Pi::new(
        EXTENSION,
        vec![
            Bash("echo 140 bolts"),
            Say("There are 140."),
            Refuse,
            Say("Second try."),
            Refuse,
            Refuse,
            Stall,
            Bash("sleep 600"),
        ],
    );
    let (seen, mut activities) = mpsc::unbounded_channel();
    let (faulty, mut faults) = mpsc::unbounded_channel();
    let client = Client::builder()
        .with_supervisor(supervisor())
        .on_dialog(|_| async { DialogAnswer::Confirmed(true) })
        .on_update(move |update| match update {
            Update::Activity(activity) => _ = seen.send(activity.kind.clone()),
            Update::Item(Pipe::Stdout, item) if !matches!(&item.kind, ItemKind::Record(record) if record.drift().is_empty()) => _ = faulty.send(item.to_json()),
            _ => {}
        })
        .spawn(pi.rpc())
        .unwrap();
    let mut wait_for = async |wanted: fn(&ActivityKind) -> bool| {
        while !wanted(&activities.recv().await.expect("Pi is gone")) {}
    };

    let counted = run(&client, "Count the bolts.").await;
    assert_eq!(
        (counted.status, counted.text.as_deref()),
        (Status::Succeeded, Some("There are 140."))
    );
    assert_eq!(
        (counted.tool_calls, counted.usage.input, counted.usage.output),
        (Some(1), Some(200), Some(14))
    );
    wait_for(|kind| matches!(kind, ActivityKind::ToolEnd { output: Some(output), .. } if output == "140 bolts\n")).await;

    let retried = run(&client, "Try again.").await;
    assert_eq!((retried.status, retried.errors.len()), (Status::Succeeded, 1));
    assert_eq!(
        client.call(GetLastAssistantText::new()).await.unwrap().unwrap().text,
        Some(Some("Second try.".into()))
    );

    let refused = run(&client, "Try until it fails.").await;
    assert_eq!((refused.status, refused.errors.len()), (Status::Failed, 2));

    let in_text: fn(&ActivityKind) -> bool =
        |kind| matches!(kind, ActivityKind::Text { text, .. } if text == "Let me think");
    for moment in [in_text, |kind| matches!(kind, ActivityKind::ToolStart { .. })] {
        let abort = async {
            wait_for(moment).await;
            client.call(Abort::new()).await.unwrap();
        };
        let (aborted, ()) = tokio::join!(run(&client, "Take your time."), abort);
        assert_eq!(aborted.status, Status::Cancelled, "{aborted:?}");
    }

    assert_eq!(client.prompt(Prompt::new("/ask")).await, Ok(Prompted::Handled));
    wait_for(
        |kind| matches!(kind, ActivityKind::Log { message, .. } if message == "answered true"),
    )
    .await;
    assert!(matches!(
        client.call(SetModel::new("mock", "absent")).await,
        Err(CallError::Refused(_))
    ));

    assert_eq!(client.close().await.exit, Some(Exit::Code(0)));
    assert_eq!(faults.try_recv().ok(), None, "all that Pi wrote must be typed");
}

#[tokio::test]
#[ignore = "needs Pi; see interop/run"]
async fn a_prompt_has_its_own_deadline_and_the_session_lives_on() {
    let pi = Pi::new(NO_EXTENSION, vec![Stall, Say("Still here.")]);
    let mut builder = Client::builder().with_supervisor(supervisor());
    let mut updates = builder.updates();
    let client = builder.spawn(pi.rpc()).unwrap();
    let stall = async move {
        let is_text = |update| matches!(update, Update::Activity(event) if matches!(event.kind, ActivityKind::Text { .. }));
        while !is_text(updates.next().await.expect("Pi is gone")) {}
        drop(updates);
        skip(LIMIT).await;
    };
    let limits = PromptLimits::new().with_timeout(LIMIT);
    let (late, ()) = tokio::join!(run_within(&client, "Take your time.", limits), stall);
    assert_eq!((late.status, late.cause), (Status::TimedOut, Some(Cause::Timeout)), "{late:?}");
    assert_lives_on(client).await;
}

#[tokio::test]
#[ignore = "needs Pi; see interop/run"]
async fn a_prompt_has_its_own_budget_and_the_session_lives_on() {
    let pi = Pi::new(NO_EXTENSION, vec![Bash("true"), Bash("sleep 600"), Say("Still here.")]);
    let client = Client::builder().with_supervisor(supervisor()).spawn(pi.rpc()).unwrap();
    // Each answer of the model is 107 tokens.
    let limits = PromptLimits::new().with_budget(Budget::new().with_max_tokens(200));
    let spent = run_within(&client, "Spend.", limits).await;
    assert_eq!((spent.status, spent.cause), (Status::Cancelled, Some(Cause::Limit)), "{spent:?}");
    assert_lives_on(client).await;
}

#[tokio::test]
#[ignore = "needs Pi; see interop/run"]
async fn the_wait_for_the_first_prompt_is_not_silence() {
    let pi = Pi::new(NO_EXTENSION, vec![Say("Still here.")]);
    let supervisor = supervisor().with_idle_timeout(LIMIT);
    let client = Client::builder().with_supervisor(supervisor).spawn(pi.rpc()).unwrap();
    // Once while it starts, and once when it is known to be up.
    skip(LIMIT).await;
    client.call(GetLastAssistantText::new()).await.unwrap();
    skip(LIMIT).await;
    assert_lives_on(client).await;
}
