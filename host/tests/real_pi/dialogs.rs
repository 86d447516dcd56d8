//! A tool hook that asks a person for permission.

use guestwire_host::Status;
use guestwire_host::pi::{Builder, Client, DialogAnswer};
use guestwire_host::protocol::pi::rpc::Abort;
use tokio::sync::{mpsc, oneshot};
use tokio::time::timeout;

use crate::model::Move::{Bash, Say};
use crate::{LIMIT, Pi, assert_lives_on, run, skip, supervisor};

/// `options` are the dialog's, in JavaScript.
fn permission_hook(options: &str) -> String {
    format!(
        r#"export default (pi) => pi.on("tool_call", async (_, ctx) => {{
  if (!await ctx.ui.confirm("Run it?", "Say so.", {options})) return {{ block: true, reason: "not allowed" }};
}});"#
    )
}

/// A builder whose dialogs nobody answers. For each, it gives a receiver that fails once the future is dropped.
fn unattended() -> (Builder, mpsc::UnboundedReceiver<oneshot::Receiver<()>>) {
    let (opened, dialogs) = mpsc::unbounded_channel();
    let builder = Client::builder().with_supervisor(supervisor()).on_dialog(move |_| {
        let (alive, dropped) = oneshot::channel();
        opened.send(dropped).unwrap();
        async move {
            let _alive = alive;
            std::future::pending().await
        }
    });
    (builder, dialogs)
}

async fn assert_is_dropped(dialog: oneshot::Receiver<()>) {
    assert!(timeout(LIMIT, dialog).await.is_ok(), "the dialog's future is still alive");
}

#[tokio::test]
#[ignore = "needs Pi; see interop/run"]
async fn aborting_cancels_a_dialog_that_is_open_in_a_tool_hook() {
    let pi = Pi::new(&permission_hook("{}"), vec![Bash("true"), Say("Still here.")]);
    let (builder, mut dialogs) = unattended();
    let client = builder.spawn(pi.rpc()).unwrap();
    let abort = async {
        let dialog = dialogs.recv().await.unwrap();
        client.call(Abort::new()).await.unwrap();
        assert_is_dropped(dialog).await;
    };
    let (aborted, ()) = tokio::join!(run(&client, "Run it."), abort);
    assert_eq!(aborted.status, Status::Cancelled, "{aborted:?}");
    assert_lives_on(client).await;
}

#[tokio::test]
#[ignore = "needs Pi; see interop/run"]
async fn a_dialogs_future_is_dropped_at_pis_own_timeout() {
    let moves = vec![Bash("true"), Say("I may not."), Say("Still here.")];
    let pi = Pi::new(&permission_hook("{ timeout: 500 }"), moves);
    let (builder, mut dialogs) = unattended();
    let client = builder.spawn(pi.rpc()).unwrap();
    let blocked = run(&client, "Run it.").await;
    assert_eq!((blocked.status, blocked.tool_errors), (Status::Succeeded, Some(1)), "{blocked:?}");
    assert_is_dropped(dialogs.try_recv().unwrap()).await;
    assert_lives_on(client).await;
}

#[tokio::test]
#[ignore = "needs Pi; see interop/run"]
async fn a_slow_person_is_not_silence() {
    let pi = Pi::new(&permission_hook("{}"), vec![Bash("true"), Say("Done."), Say("Still here.")]);
    let client = Client::builder()
        .with_supervisor(supervisor().with_idle_timeout(LIMIT))
        .on_dialog(|_| async {
            skip(2 * LIMIT).await;
            DialogAnswer::Confirmed(true)
        })
        .spawn(pi.rpc())
        .unwrap();
    let allowed = run(&client, "Run it.").await;
    assert_eq!((allowed.status, allowed.tool_errors), (Status::Succeeded, Some(0)), "{allowed:?}");
    assert_lives_on(client).await;
}
