//! A hook that goes on after `agent_end`, for longer than the drain time, into a run that fails.

use std::time::Duration;

use guestwire_host::pi::Client;
use guestwire_host::{Cause, Outcome, Status, Supervisor};

use crate::model::Move::{Refuse, Say};
use crate::{Pi, run, supervisor};

const HOOK: &str = r#"let hasGoneOn = false;
export default (pi) => pi.on("agent_before_settle", async () => {
  if (hasGoneOn) return;
  hasGoneOn = true;
  await new Promise((resolve) => setTimeout(resolve, 3000));
  const check = { type: "custom_message", customType: "check", content: "Check it.", display: false };
  return { entries: [check], continue: true };
});"#;

fn pi() -> Pi {
    Pi::new(HOOK, vec![Say("Done."), Refuse, Refuse])
}

fn quicker_than_the_hook() -> Supervisor {
    supervisor().with_drain(Duration::from_secs(1))
}

fn assert_failed_after_the_hook(outcome: &Outcome) {
    let ending = (outcome.status, outcome.cause);
    assert_eq!(ending, (Status::Failed, Some(Cause::RateLimit)), "{outcome:?}");
}

#[tokio::test]
#[ignore = "needs Pi; see interop/run"]
async fn a_prompt_waits_for_the_hook() {
    let pi = pi();
    let client =
        Client::builder().with_supervisor(quicker_than_the_hook()).spawn(pi.rpc()).unwrap();
    let outcome = run(&client, "Do it.").await;
    assert_failed_after_the_hook(&outcome);
    client.close().await;
}

#[tokio::test]
#[ignore = "needs Pi; see interop/run"]
async fn json_mode_is_not_stopped_during_the_hook() {
    let pi = pi();
    let guest = quicker_than_the_hook().spawn(pi.command(&["--mode", "json", "Do it."])).unwrap();
    let outcome = guest.outcome().await;
    assert_failed_after_the_hook(&outcome);
}
