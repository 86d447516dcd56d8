//! Takes a real agent through all that a session does, and checks each result.
//!
//! `interop/agents/tours.py` runs it in a scratch folder, against a scripted model that obeys
//! prompts such as `run: COMMAND` and `say: TEXT`.
//!
//! Usage: `session_tour FORMAT OTHER_MODEL PROGRAM [ARGUMENT]...`

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use guestwire_host::protocol::Format;
use guestwire_host::session::{Agent, Approval, Builder, Event, Session, ToolKind, Turn};
use guestwire_host::{Cause, Exit, Outcome, Status};
use serde_json::json;
use tokio::time::sleep;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Enough for a loaded machine.
const PATIENCE: Duration = Duration::from_secs(120);

#[tokio::main]
async fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [format, other_model, program, arguments @ ..] = &arguments[..] else {
        return Err("usage: session_tour FORMAT OTHER_MODEL PROGRAM [ARGUMENT]...".into());
    };
    let format: Format = format.parse()?;
    let builder = || {
        let mut command = Command::new(program);
        command.args(arguments);
        let supervisor = guestwire_host::Supervisor::new(format).with_timeout(5 * PATIENCE);
        Session::builder(Agent::new(format, command))
            .with_supervisor(supervisor.with_grace(PATIENCE).with_drain(PATIENCE))
    };
    tour(builder, other_model).await
}

/// Nothing in it depends on which agent it drives.
async fn tour(builder: impl Fn() -> Builder, other_model: &str) -> Result<()> {
    let session = builder().with_recording("first").spawn().await?;
    for word in ["heron", "petrel"] {
        let outcome = turn(&session, &format!("say: {word}"), drop).await?;
        assert_eq!((outcome.status, outcome.text.as_deref()), (Status::Succeeded, Some(word)));
    }

    let allowed = turn(&session, "run: touch allowed", |approval| {
        let call = approval.call();
        assert_eq!((call.kind, call.id.is_some()), (ToolKind::Execute, true));
        assert!(call.args.as_ref().is_some_and(|args| args.as_str().contains("touch allowed")));
        approval.allow();
    });
    assert_eq!((allowed.await?.tool_errors, exists("allowed")), (Some(0), true));

    let denied = turn(&session, "run: touch denied", |approval| approval.deny("Not now.")).await?;
    assert_eq!((denied.tool_errors, exists("denied")), (Some(1), false));

    let mut was_edited = false;
    let edit = |approval: Approval| {
        was_edited = approval.allow_with(json!({"command": "touch edited"})).is_ok()
    };
    turn(&session, "run: touch original", edit).await?;
    assert_eq!((exists("original"), exists("edited")), (false, was_edited));

    let (mut asked, mut was_remembered) = (0, false);
    for _ in 0..2 {
        let remember = |approval: Approval| {
            asked += 1;
            was_remembered = approval.allow_for_session().is_ok();
        };
        turn(&session, "run: touch again", remember).await?;
    }
    assert_eq!((asked, exists("again")), (if was_remembered { 1 } else { 2 }, was_remembered));

    let interrupted = in_mid_tool(&session, "interrupted").await?;
    interrupted.interrupt();
    assert_eq!(interrupted.outcome().await.status, Status::Cancelled);

    session.set_model(other_model).await?;
    let alive = turn(&session, "say: still here", drop).await?;
    assert_eq!(alive.text.as_deref(), Some("still here"));
    let id = session.id().ok_or("the session has no id")?;
    assert_eq!(session.close().await.exit, Some(Exit::Code(0)));

    let session = builder().with_resume(&id).with_recording("resumed").spawn().await?;
    assert_eq!(turn(&session, "recall: heron", drop).await?.text.as_deref(), Some("remembered"));
    assert_eq!(session.id(), Some(id));

    let crashed = in_mid_tool(&session, "crashed").await?;
    let agent = session.process_id().ok_or("the agent has no process")?;
    Command::new("sh").args(["-c", &format!("kill -s KILL {agent}")]).status()?;
    assert_eq!(crashed.outcome().await.cause, Some(Cause::Crash));
    session.close().await;

    std::fs::write("go-on", "")?;
    sleep(Duration::from_secs(2)).await;
    assert!(!exists("interrupted.after") && !exists("crashed.after"), "a tool lived on");
    Ok(())
}

async fn turn(
    session: &Session,
    prompt: &str,
    mut approve: impl FnMut(Approval),
) -> Result<Arc<Outcome>> {
    let mut turn = session.prompt(prompt).with_timeout(PATIENCE).start().await?;
    while let Some(event) = turn.next().await {
        if let Event::Approval(approval) = event {
            approve(approval);
        }
    }
    Ok(turn.outcome().await)
}

/// A turn whose tool is running. If that lives until the file `go-on` appears, it makes `NAME.after`.
async fn in_mid_tool(session: &Session, name: &str) -> Result<Turn> {
    let wait = "until test -e go-on; do sleep 0.2; done";
    let prompt = format!("run: touch {name}.started; {wait}; touch {name}.after");
    let mut turn = session.prompt(prompt).with_timeout(PATIENCE).start().await?;
    while !exists(&format!("{name}.started")) {
        tokio::select! {
            event = turn.next() => match event {
                Some(Event::Approval(approval)) => approval.allow(),
                Some(_) => {}
                None => return Err("the turn ended before its tool began".into()),
            },
            () = sleep(Duration::from_millis(50)) => {}
        }
    }
    Ok(turn)
}

fn exists(file: &str) -> bool {
    Path::new(file).exists()
}
